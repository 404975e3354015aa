// What the sweep and the mix share: drawing cases, timing them from a cold cache, and summing them up.
#pragma once

#include <algorithm>
#include <array>
#include <iomanip>
#include <random>
#include <sstream>
#include <vector>

#include "harness/registry.hpp"
#include "harness/trial.hpp"

namespace bench {

// The same seed gives the same cases with any standard library.
class dice {
 public:
  explicit dice(std::uint64_t seed) : engine_(seed) {}
  index_t below(index_t limit) { return static_cast<index_t>(engine_() % static_cast<std::uint64_t>(limit)); }
  double fraction() { return static_cast<double>(1 + below(1 << 20)) / (1 << 20); }

 private:
  std::mt19937_64 engine_;
};

struct read_all {
  int* zeros;
  BENCH_FN void operator()(index_t i) const {
    if (zeros[8 * i] != 0) zeros[8 * i] = 0;
  }
};

struct zero {
  BENCH_FN int operator()(index_t /*position*/) const { return 0; }
};

// Reads more than any cache holds before each timed run.
class cold_timer {
 public:
  cold_timer() { generate(zeros_, words, zero{}); }

  // The speed of `launch` over that of `baseline`. They take turns, so that any drift falls on both.
  [[nodiscard]] double speed_ratio(const launcher& launch, const launcher& baseline) const {
    std::array<double, 5> ratios{};
    for (double& ratio : ratios) ratio = cold_seconds(baseline) / cold_seconds(launch);
    std::sort(ratios.begin(), ratios.end());
    return ratios[ratios.size() / 2];
  }

 private:
  [[nodiscard]] double cold_seconds(const launcher& launch) const {
    device::for_each_index(words / 8, read_all{zeros_});
    return device::seconds(launch);
  }

  static constexpr index_t words = index_t{1} << 26;
  trial memory_;
  int* zeros_ = memory_.allocate<int>(words);
};

// A memcpy whose reads and writes come to `bytes`.
inline launcher copy_moving(trial& arrays, index_t bytes) {
  const index_t half_bytes = bytes / 512 * 256;
  char* const memory = arrays.allocate<char>(2 * half_bytes);
  const launcher copy = [=] { device::copy(memory + half_bytes, memory, half_bytes); };
  copy();
  return copy;
}

inline std::string summary_of(std::vector<double> shares) {
  std::ranges::sort(shares);
  std::ostringstream text;
  text << std::fixed << std::setprecision(1) << "median " << shares[shares.size() / 2]
       << ", fifth percentile " << shares[shares.size() / 20] << ", worst " << shares.front();
  return text.str();
}

}  // namespace bench
