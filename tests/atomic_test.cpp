// The portable atomics, under contention.
#include <cmath>

#include "support/device.hpp"

namespace tests {
namespace {

using Atomics = needs_device;

/// `totals` holds a count, a least, a greatest, and a count that is made by compare-exchange.
template <class T>
struct contend {
  T* totals;
  T* tickets;

  SEETHRU_FN void operator()(index_t i) const {
    tickets[i] = st::atomic_add(totals[0], 1);
    st::atomic_min(totals[1], 50 + i * 37 % 101);
    st::atomic_max(totals[2], i * 37 % 101);
    for (T guess = 0, seen = 0; i % 1'000 == 0; guess = seen) {
      seen = st::atomic_compare_exchange(totals[3], guess, guess + 1);
      if (seen == guess) break;
    }
  }
};

template <class T>
void expect_atomic() {
  constexpr index_t n = 100'000;
  device_array<T> totals({0, 1'000, std::is_signed_v<T> ? static_cast<T>(-5) : T{0}, 0});
  auto tickets = zeros<T>(n);
  st::for_each(device(), st::iota(n), contend<T>{totals.data(), tickets.data()});
  EXPECT_EQ(totals.read(), (std::vector<T>{n, 50, 100, 100}));
  std::vector<T> taken = tickets.read();
  std::ranges::sort(taken);
  EXPECT_TRUE(same(taken, tabulate<T>(n, [](index_t i) { return i; })));
}

TEST_F(Atomics, LoseNoUpdateAndReturnTheOldValue) {
  expect_atomic<int>();
  expect_atomic<std::uint64_t>();
  expect_atomic<float>();
  expect_atomic<double>();
}

struct with_nans {
  float* x;

  SEETHRU_FN void operator()(float offer) const {
    st::atomic_max(x[0], offer);
    st::atomic_min(x[1], offer);
    st::atomic_add(x[2], offer);
    st::atomic_compare_exchange(x[3], NAN, 7);
    st::atomic_compare_exchange(x[4], 0.0F, 7);
  }
};

TEST_F(Atomics, ANaNWinsAndBitsAreCompared) {
  device_array<float> offers({2, NAN, 1});
  device_array<float> x({0, 0, 0, NAN, -0.0F});
  st::for_each(device(), offers.view(), with_nans{x.data()});
  const std::vector<float> after = x.read();
  EXPECT_TRUE(std::isnan(after[0]) && std::isnan(after[1]) && std::isnan(after[2]));
  EXPECT_EQ(after[3], 7);
  EXPECT_TRUE(after[4] == 0 && std::signbit(after[4]));
}

}  // namespace
}  // namespace tests
