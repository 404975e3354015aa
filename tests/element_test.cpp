// Elements that are not plain numbers: classes with their own assignment, classes that are numbers, and
// 128-bit integers.
#include <cmath>

#include "support/class_elements.hpp"
#include "support/device.hpp"

#if SEETHRU_DEFAULT_CUDA
#include <cuda_fp8.h>
#endif

namespace tests {
namespace {

using OwnAssignment = needs_device;
using NumberClass = needs_device;
using WideInteger = needs_device;

constexpr float no_number = std::numeric_limits<float>::quiet_NaN();

TEST_F(OwnAssignment, KeepsWhatItKeeps) {
  constexpr index_t n = 5'003;
  const auto before = random_objects<pixel>(2 * n);
  device_array<int> ones(ints(n, 1));
  for (const index_t stride : {1, 2}) {
    device_array<pixel> copied(before);
    device_array<pixel> scanned(before);
    st::copy(device(), ones.view(), copied.strided(n, stride));
    st::inclusive_scan(device(), ones.view(), st::zip(scanned.strided(n, stride), st::discard),
                       st::together(st::sum, st::any));
    auto expected = before;
    for (index_t i = 0; i < n; ++i) expected[i * stride] = 1;
    EXPECT_TRUE(same(copied.read(), expected));
    for (int i = 0; i < n; ++i) expected[i * stride] = i + 1;
    EXPECT_TRUE(same(scanned.read(), expected));
  }
}

struct add_both {
  SEETHRU_FN labelled operator()(labelled a, labelled b) const {
    return {a.value + b.value, a.label + b.label};
  }
};

TEST_F(OwnAssignment, RunsForOutputsAndNowhereElse) {
  device_array<labelled> in(std::vector<labelled>(1'000, {1, 2}));
  device_array<labelled> out(std::vector<labelled>(1'000, {0, 9}));
  st::copy(device(), in.view(), out.view());
  EXPECT_TRUE(same(out.read(), std::vector<labelled>(1'000, {1, 9})));
  EXPECT_TRUE(same(st::download(device(), out.view().flip(0)), out.read()));
  EXPECT_EQ(st::reduce(device(), in.view(), st::fold(add_both{})).label, 2'000);
}

struct holds_a_pair {
  std::pair<int, int> both;
};

TEST_F(OwnAssignment, OfAStandardTypeWorksInAKernel) {
  const auto values = random_objects<holds_a_pair>(100);
  device_array<holds_a_pair> in(values);
  auto out = zeros<holds_a_pair>(100);
  st::copy(device(), in.view(), out.view());
  EXPECT_TRUE(same(out.read(), values));
}

/// It converts to and from a float, but is none.
class saturating_byte {
 public:
  saturating_byte() = default;
  explicit saturating_byte(float value) : value_(static_cast<std::uint8_t>(std::min(value, 255.0F))) {}
  explicit operator float() const { return value_; }
  saturating_byte operator+(saturating_byte other) const {
    return saturating_byte(static_cast<float>(value_ + other.value_));
  }

 private:
  std::uint8_t value_ = 0;
};

TEST(SmallNumberClass, KeepsItsOwnOperators) {
  const std::vector values{saturating_byte(200), saturating_byte(100)};
  const saturating_byte total = st::reduce(st::cpu_executor{}, values);
  EXPECT_EQ(static_cast<float>(total), 255);
}

template <class T>
void check_narrow_float() {
  device_array<T> with_nan({T(1.0F), T(no_number), T(3.0F)});
  device_array<T> ones(std::vector<T>(100'000, T(1.0F)));
  const auto reducer = st::together(st::min, st::argmax, st::sum, st::mean);
  const auto [lowest, highest, total, mean] = st::reduce(device(), with_nan.view(), reducer);
  EXPECT_TRUE(std::isnan(static_cast<float>(lowest)));
  EXPECT_EQ(highest.key, 1);
  const auto of_ones = st::reduce(device(), ones.view(), reducer);
  EXPECT_EQ(static_cast<float>(st::get<0>(of_ones)), 1);
  EXPECT_EQ(st::get<2>(of_ones), 100'000);
  EXPECT_EQ(st::get<3>(of_ones), 1);

  auto on_host = std::vector<T>(3, T(2.0F));
  st::inclusive_scan(st::cpu_executor{}, on_host, on_host);
  EXPECT_EQ(static_cast<float>(on_host[2]), 6);
}

TEST_F(NumberClass, OfSixteenBitsOrFewerIsWorkedOnAsAFloat) {
  check_narrow_float<short_float>();
#if SEETHRU_DEFAULT_CUDA
  check_narrow_float<__nv_fp8_e4m3>();
#endif
}

struct score {
  float points;

  SEETHRU_FN bool operator<(score other) const { return points < other.points; }
};

TEST_F(NumberClass, AQuantityHasAMeanAndItsNanWins) {
  device_array<metres> lengths({metres(1), metres(5), metres(no_number), metres(3)});
  const auto reducer = st::together(st::max, st::argmin, st::mean);
  const auto [longest, shortest, mean] = st::reduce(device(), lengths.view(), reducer);
  EXPECT_TRUE(std::isnan(longest.count()));
  EXPECT_EQ(shortest.key, 2);
  EXPECT_EQ(st::get<2>(st::reduce(device(), st::view(lengths.data(), 2), reducer)).count(), 3);

  const std::vector<score> scores{{1}, {no_number}, {3}};
  EXPECT_EQ(st::reduce(st::cpu_executor{}, scores, st::argmax).key, 1);
}

#if !SEETHRU_DEFAULT_SYCL  // Its kernels have no such type.
TEST_F(WideInteger, KeepsItsUpperHalf) {
  constexpr __int128_t two_to_64 = __int128_t{1} << 64;
  device_array<__int128_t> in({two_to_64 + 1, 2 * two_to_64 + 2, 1});
  const auto [total, mean, highest] =
      st::reduce(device(), in.view(), st::together(st::sum, st::mean, st::max));
  EXPECT_TRUE(total == 3 * two_to_64 + 4);
  EXPECT_EQ(mean, 0x1p64);
  EXPECT_TRUE(highest == 2 * two_to_64 + 2);

  auto bins = zeros<int>(2);
  st::histogram(device(), in.view(), 0, 4, bins.view());
  EXPECT_EQ(bins.read(), (ints{1, 0}));
  st::inclusive_scan(device(), in.view(), in.view());
  EXPECT_TRUE(in.read()[1] == 3 * two_to_64 + 3);

  EXPECT_TRUE(st::make_counting_iterator(two_to_64, two_to_64)[2] == 3 * two_to_64);
  EXPECT_TRUE(refuses([&] { st::iota(two_to_64 + 3); }, {"64 bits"}));
  EXPECT_TRUE(refuses([&] { st::iota(9).slice(0, 0, two_to_64 + 3); }, {"slice"}));
}
#endif

TEST(Masked, TakesAnArrayForARangeAndAStringForAValue) {
  bool data[] = {true, false, true};
  bool otherwise[] = {false, true, false};
  const ints flags{0, 0, 1};
  EXPECT_EQ(elements(st::masked(data, flags, otherwise)), (ints{0, 1, 1}));
  const std::vector<std::string> words{"a", "b", "c"};
  EXPECT_EQ(elements<std::string>(st::masked(words, flags, "no")),
            (std::vector<std::string>{"no", "no", "c"}));
}

}  // namespace
}  // namespace tests
