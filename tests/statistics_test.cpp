// element_count, the variances, the exponential reducers, where, then, and bfloat16.
#include <bit>
#include <cmath>
#include <limits>

#include "support/affine.hpp"
#include "support/device.hpp"

namespace tests::statistics {
namespace {

using Statistics = needs_device;
using Where = needs_device;
using Then = needs_device;
using Bfloat16 = needs_device;
using floats = std::vector<float>;
using exact = long double;

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// Equal if either is not finite, and otherwise within `tolerance` times the larger of `expected` and
/// `floor`.
testing::AssertionResult near(exact actual, exact expected, exact tolerance, exact floor = 0) {
  const bool agrees = std::isfinite(expected)
                          ? std::abs(actual - expected) <= tolerance * std::max(std::abs(expected), floor)
                          : actual == expected || (std::isnan(actual) && std::isnan(expected));
  if (agrees) return testing::AssertionSuccess();
  return testing::AssertionFailure() << actual << " should be " << expected;
}

struct is_positive {
  SEETHRU_FN bool operator()(float x) const { return x > 0; }
};

struct plus_one {
  template <class T>
  SEETHRU_FN T operator()(T x) const {
    return x + 1;
  }
};

/// What `summarising` gives for a group.
struct summary {
  index_t count;
  float variance;
  float max;
  float sum_exp;
  index_t positives_and_one;
  index_t lowest_positive;
  float positive_mean;
};

struct to_summary {
  template <class Results>
  SEETHRU_FN summary operator()(const Results& results) const {
    const auto& [count, variance, exponentials, positive] = results;
    return {count,
            variance,
            st::get<0>(exponentials),
            st::get<1>(exponentials),
            st::get<0>(positive),
            st::get<1>(positive).key,
            st::get<2>(positive)};
  }
};

/// One reducer with every new part, since each more would compile every kernel again.
auto summarising() {
  const auto positive = st::together(st::then(st::element_count, plus_one{}), st::argmin, st::mean);
  return st::then(
      st::together(st::element_count, st::variance, st::max_and_sum_exp, st::where(is_positive{}, positive)),
      to_summary{});
}

/// The same results from plain loops.
struct plain_summary {
  index_t count = 0;
  exact squares = 0;
  exact max = -HUGE_VALL;
  exact sum_exp = 0;
  index_t positives = 0;
  index_t lowest_positive = -1;
  exact positive_sum = 0;

  explicit plain_summary(const floats& group) : count(std::ssize(group)) {
    exact sum = 0;
    for (index_t i = 0; i < count; ++i) {
      const float x = group[i];
      sum += exact{x} - group[0];
      if (std::isnan(x) || x > max) max = x;
      if (!(x > 0)) continue;
      if (positives++ == 0 || x < group[lowest_positive]) lowest_positive = i;
      positive_sum += x;
    }
    for (const float x : group) {
      const exact distance = exact{x} - group[0] - (sum / count);
      squares += distance * distance;
      if (x != -infinity) sum_exp += std::exp(x - max);
    }
  }

  exact variance(int lost = 0) const { return count > lost ? squares / (count - lost) : not_a_number; }
  exact logsumexp() const { return std::isfinite(max) ? max + std::log(sum_exp) : max; }
};

constexpr exact tolerance = 0x1p-15;
/// An outlier at the start of an accumulator multiplies its rounding errors.
constexpr exact variance_tolerance = 2e-4;

testing::AssertionResult summarises(const summary& actual, const floats& group) {
  const plain_summary plain(group);
  const std::pair<const char*, testing::AssertionResult> checks[] = {
      {"count", near(actual.count, plain.count, 0)},
      {"variance", near(actual.variance, plain.variance(), variance_tolerance)},
      {"max", near(actual.max, plain.max, 0)},
      {"sum_exp", near(plain.max < HUGE_VALL ? actual.sum_exp : plain.sum_exp, plain.sum_exp, tolerance)},
      {"positives", near(actual.positives_and_one, plain.positives + 1, 0)},
      {"lowest positive", near(actual.lowest_positive, plain.lowest_positive, 0)},
      {"positive mean", near(actual.positive_mean, plain.positive_sum / plain.positives, tolerance)}};
  for (const auto& [name, check] : checks) {
    if (!check)
      return testing::AssertionFailure() << name << " of " << group.size() << ": " << check.message();
  }
  return testing::AssertionSuccess();
}

/// Calls `check(values)` with `n` values of each kind that is hard for one of the reducers.
void for_each_kind(index_t n, const std::function<void(const floats&)>& check) {
  const auto noise = [] { return static_cast<float>(random_between(-4000, 4000)) / 1000; };
  const auto rarely = [&](float odd) { return random_between(0, n / 3) == 0 ? odd : noise(); };
  const std::pair<const char*, std::function<float(index_t)>> kinds[] = {
      {"noise", [&](index_t) { return noise(); }},
      {"large mean", [&](index_t) { return 1e6F + noise(); }},
      {"outlier first", [&](index_t i) { return i == 0 ? 1234567.0F : 0.1F; }},
      {"rising", [&](index_t i) { return static_cast<float>(i) / 64; }},
      {"constant", [&](index_t) { return -1e9F; }},
      {"lowest", [&](index_t) { return std::numeric_limits<float>::lowest(); }},
      {"masked", [&](index_t i) { return i % 97 < 90 ? -1e9F : noise(); }},
      {"masked by infinity", [&](index_t i) { return i < n - n / 8 ? -infinity : noise(); }},
      {"infinities", [&](index_t) { return rarely(infinity); }},
      {"NaNs", [&](index_t) { return rarely(not_a_number); }}};
  for (const auto& [name, value_at] : kinds) {
    SCOPED_TRACE(name);
    check(tabulate<float>(n, value_at));
  }
}

floats piece(const floats& values, index_t first, index_t count, index_t step = 1) {
  return tabulate<float>(count, [&](index_t i) { return values[first + (i * step)]; });
}

TEST_F(Statistics, OfAWholeArray) {
  for (const index_t n : {0, 1, 2, 63, 64, 191, 2049, 70'001}) {
    for_each_kind(n, [&](const floats& values) {
      device_array<float> in(values, n % 3);
      EXPECT_TRUE(summarises(st::reduce(device(), in.view(), summarising()), values));
    });
  }
}

const std::pair<index_t, index_t> matrices[] = {{3, 0}, {70, 1}, {5, 190}, {600, 37}, {3, 9001}, {2000, 3}};

TEST_F(Statistics, OfRowsAndColumns) {
  for (const auto& [rows, columns] : matrices) {
    for_each_kind(rows * columns, [rows = rows, columns = columns](const floats& values) {
      device_array<float> in(values);
      for (const int axis : {0, 1}) {
        auto out = zeros<summary>(axis == 0 ? columns : rows);
        st::reduce_into(device(), st::along(st::view(in.data(), rows, columns), axis), out.view(),
                        summarising());
        index_t k = 0;
        for (const summary& result : out.read()) {
          ASSERT_TRUE(summarises(
              result, axis == 0 ? piece(values, k, rows, columns) : piece(values, k * columns, columns)));
          ++k;
        }
      }
    });
  }
}

TEST_F(Statistics, OfSegmentsAndRuns) {
  const std::vector<index_t> offsets{0, 0, 1, 3, 3, 70, 200, 201, 9000, 9000, 9005};
  const index_t count = std::ssize(offsets) - 1;
  device_array<index_t> bounds(offsets);
  device_array<int> keys(tabulate<int>(
      offsets.back(), [&](index_t i) { return std::ranges::upper_bound(offsets, i) - offsets.begin(); }));
  for_each_kind(offsets.back(), [&](const floats& values) {
    device_array<float> in(values);
    auto of_segments = zeros<summary>(count);
    auto of_runs = zeros<summary>(count);
    st::reduce_into(device(), st::segments(in.view(), bounds.view()), of_segments.view(), summarising());
    st::reduce_by_key(device(), keys.view(), in.view(), st::discard, of_runs.view(), summarising());
    const auto segments = of_segments.read();
    const auto runs = of_runs.read();
    for (index_t k = 0, run = 0; k < count; ++k) {
      const floats group = piece(values, offsets[k], offsets[k + 1] - offsets[k]);
      EXPECT_TRUE(summarises(segments[k], group));
      if (group.empty()) continue;
      EXPECT_TRUE(summarises(runs[run++], group));
    }
  });
}

TEST_F(Statistics, InScans) {
  constexpr index_t n = 9001;
  for_each_kind(n, [&](const floats& values) {
    device_array<float> in(values);
    auto out = zeros<summary>(n);
    st::exclusive_scan(device(), in.view(), out.view(), summarising());
    const auto results = out.read();
    for (index_t i = 0; i < n; i += 1 + (i / 8)) ASSERT_TRUE(summarises(results[i], piece(values, 0, i)));
  });
}

TEST_F(Statistics, OfWindows) {
  constexpr index_t n = 700;
  for (const index_t size : {1, 5, 100}) {
    for_each_kind(n, [&](const floats& values) {
      device_array<float> in(values);
      auto out = zeros<summary>(n - size + 1);
      st::reduce_into(device(), st::along(st::windows(in.view(), {size}), 1), out.view(), summarising());
      index_t first = 0;
      for (const summary& result : out.read()) ASSERT_TRUE(summarises(result, piece(values, first++, size)));
    });
  }
}

/// Its product is rounded, and a compiler may fuse it with what follows.
struct scaled {
  SEETHRU_FN float operator()(float x) const { return x * 0.3F; }
};

// With no positions to keep, these take the paths that read elements twice.
TEST_F(Statistics, OfRowsOfBfloat16UnderAFunction) {
  const auto reducer =
      st::on(scaled{}, st::together(st::sample_variance, st::logsumexp, st::max_and_sum_exp));
  for (const auto& [rows, columns] : matrices) {
    for_each_kind(rows * columns, [&, rows = rows, columns = columns](floats values) {
      for (float& x : values) x = std::isinf(x) ? x : std::max(x, -3e38F);
      const auto narrow = tabulate<st::bfloat16>(rows * columns, [&](index_t i) { return values[i]; });
      values = tabulate<float>(rows * columns, [&](index_t i) { return scaled{}(narrow[i]); });
      device_array<st::bfloat16> in(narrow);
      auto variances = zeros<float>(rows);
      auto logs = zeros<float>(rows);
      auto sums = zeros<float>(rows);
      st::reduce_into(device(), st::along(st::view(in.data(), rows, columns), 1),
                      st::zip(variances.view(), logs.view(), st::zip(st::discard, sums.view())), reducer);
      const floats results[] = {variances.read(), logs.read(), sums.read()};
      for (index_t k = 0; k < rows; ++k) {
        const plain_summary plain(piece(values, k * columns, columns));
        ASSERT_TRUE(near(results[0][k], plain.variance(1), variance_tolerance));
        ASSERT_TRUE(near(results[1][k], plain.logsumexp(), tolerance, 1));
        if (!(plain.max < HUGE_VALL)) continue;
        ASSERT_TRUE(near(results[2][k], plain.sum_exp, tolerance));
      }
    });
  }
}

TEST_F(Statistics, OfIntegersAreDoubles) {
  device_array<int> in(tabulate<int>(1000, [](index_t i) { return 2'000'000'000 + (i % 2); }));
  const auto results = st::reduce(device(), in.view(), st::together(st::variance, st::logsumexp));
  static_assert(is<decltype(results), const st::tuple<double, double>>);
  EXPECT_NEAR(st::get<0>(results), 0.25, 1e-12);
  EXPECT_NEAR(st::get<1>(results), 2e9 + std::log(500 * (1 + std::exp(1.0))), 1e-6);
}

TEST_F(Statistics, CasesThatOtherLibrariesGotWrong) {
  const auto summary_of = [](const floats& values) {
    return st::reduce(device(), device_array<float>(values).view(), summarising());
  };
  floats masked(4096, -infinity);
  masked.push_back(0);
  EXPECT_EQ(summary_of(masked).max, 0);
  EXPECT_EQ(summary_of(masked).sum_exp, 1);
  EXPECT_EQ(summary_of({9999, 10'001}).variance, 1);

  const auto scanned = [](const floats& values) {
    device_array<float> data(values);
    st::inclusive_scan(device(), data.view(), data.view(), st::logsumexp);
    return data.read();
  };
  EXPECT_EQ(scanned({infinity, 1, infinity}), (floats{infinity, infinity, infinity}));
  EXPECT_EQ(scanned({-infinity, -infinity, 0}), (floats{-infinity, -infinity, 0}));
}

struct is_odd {
  SEETHRU_FN bool operator()(int x) const { return x % 2 != 0; }
};

struct is_not_zero {
  SEETHRU_FN bool operator()(int& x) const { return x != 0; }
};

struct share_of_840 {
  SEETHRU_FN int operator()(int x) const { return 840 / x; }
};

TEST_F(Where, NestsAndShowsItsReducerOnlyWhatPasses) {
  const auto shares =
      st::on(share_of_840{}, st::together(st::sum, st::max, st::where(is_odd{}, st::element_count)));
  const auto reducer = st::together(st::where(is_not_zero{}, shares), st::where(is_odd{}, st::sum),
                                    st::on(plus_one{}, st::where(is_odd{}, st::element_count)));
  for (const index_t n : {0, 1, 70, 300, 100'003}) {
    for (const index_t most : {0, 8}) {
      const ints values = random_values<int>(n, -most, most);
      st::tuple<st::tuple<index_t, int, index_t>, index_t, index_t> expected{};
      auto& [of_shares, odd_sum, evens] = expected;
      auto& [sum, max, odd_shares] = of_shares;
      max = std::numeric_limits<int>::lowest();
      for (const int x : values) {
        odd_sum += is_odd{}(x) ? x : 0;
        evens += is_odd{}(x) ? 0 : 1;
        if (x == 0) continue;
        sum += 840 / x;
        max = std::max(max, 840 / x);
        odd_shares += is_odd{}(840 / x) ? 1 : 0;
      }
      EXPECT_TRUE(st::reduce(device(), device_array<int>(values).view(), reducer) == expected) << n;
    }
  }
}

struct has_low_bit {
  SEETHRU_FN bool operator()(const affine& f) const { return (f.term & 1U) != 0; }
};

TEST_F(Where, KeepsTheOrderOfAFoldAndUsesItsInitOnce) {
  const affine init{3, 5};
  const auto reducer = st::where(has_low_bit{}, st::fold(init, compose{}));
  for (const index_t n : {0, 1, 2, 300, 50'001}) {
    const auto maps = random_objects<affine>(n);
    affine total = init;
    const auto running = tabulate<affine>(
        n, [&](index_t i) { return total = has_low_bit{}(maps[i]) ? compose{}(total, maps[i]) : total; });
    device_array<affine> data(maps);
    EXPECT_TRUE(same(std::vector{st::reduce(device(), data.view(), reducer)}, {total}));
    st::inclusive_scan(device(), data.view(), data.view(), reducer);
    EXPECT_TRUE(same(data.read(), running));
  }
}

struct no_default {
  int value;
  SEETHRU_FN explicit no_default(int x) : value(x) {}
};

struct to_no_default {
  SEETHRU_FN no_default operator()(int x) const { return no_default(x); }
};

struct keep_later {
  SEETHRU_FN no_default operator()(no_default /*earlier*/, no_default later) const { return later; }
};

TEST_F(Where, RefusesAReducerWithNoResultForNoElements) {
  device_array<int> in({1, 3, 4});
  const auto last_odd = st::where(is_odd{}, st::on(to_no_default{}, st::fold(keep_later{})));
  EXPECT_TRUE(refuses([&] { st::reduce(device(), in.view(), last_odd); }, {"where", "fold(init, op)"}));
}

/// So large that a GPU's kernels keep it in a box.
struct wide_count {
  int counts[40];
};

struct to_wide_count {
  SEETHRU_FN wide_count operator()(int /*x*/) const { return {{1}}; }
};

struct add_counts {
  SEETHRU_FN wide_count operator()(const wide_count& a, const wide_count& b) const {
    return {{a.counts[0] + b.counts[0]}};
  }
};

struct count_plus_ten {
  SEETHRU_FN int operator()(const wide_count& total) const { return total.counts[0] + 10; }
};

TEST_F(Then, TakesLargeTotals) {
  const auto counting = st::then(st::on(to_wide_count{}, st::fold(add_counts{})), count_plus_ten{});
  device_array<int> in({1, 2, 3});
  for (const index_t n : {0, 3})
    EXPECT_EQ(st::reduce(device(), st::view(in.data(), n), st::where(is_odd{}, counting)), n == 0 ? 10 : 12);
}

/// Adds a number that only the device can read, and says whether a device pass compiled it.
struct add_on_device {
  const int* addend;
  SEETHRU_FN st::tuple<index_t, bool> operator()(index_t x) const {
    return {x + *addend, SEETHRU_DEVICE_PASS != 0};
  }
};

TEST_F(Then, RunsOnTheDeviceEvenForNoElements) {
  device_array<int> in({7, 2});
  for (const index_t n : {0, 2}) {
    const auto [total, was_on_device] =
        st::reduce(device(), st::view(in.data(), n), st::then(st::sum, add_on_device{in.data()}));
    EXPECT_EQ(total, n == 0 ? 7 : 16);
    EXPECT_EQ(was_on_device, !SEETHRU_DEFAULT_CPU);
  }
}

// A program's own functions of these names must stay the only ones that its calls find.
template <class A, class B>
int where(A /*a*/, B /*b*/) {
  return 1;
}
template <class A, class B>
int then(A /*a*/, B /*b*/) {
  return 1;
}
static_assert(is<decltype(where(is_odd{}, st::sum) + then(st::sum, plus_one{})), int>);

TEST_F(Bfloat16, EveryValueWidensAndEveryTieRoundsToEven) {
  constexpr index_t patterns = 1 << 16;
  const auto all = tabulate<std::uint16_t>(patterns, [](index_t i) { return i; });
  device_array<std::uint16_t> bits(all);
  const auto narrow = st::view(reinterpret_cast<st::bfloat16*>(bits.data()), patterns);
  auto wide = zeros<float>(patterns);
  st::copy(device(), narrow, wide.view());
  const floats widened = wide.read();
  for (std::uint32_t i = 0; i < patterns; ++i)
    ASSERT_TRUE(near(widened[i], std::bit_cast<float>(i << 16U), 0)) << i;

  for (const std::uint32_t low : {0U, 1U, 0x7fffU, 0x8000U, 0x8001U, 0xffffU}) {
    const auto values = tabulate<float>(patterns, [&](index_t i) {
      return std::bit_cast<float>((static_cast<std::uint32_t>(i) << 16U) | low);
    });
    st::copy(device(), device_array<float>(values).view(), narrow);
    const auto rounded = bits.read();
    for (std::uint32_t i = 0; i < patterns; ++i) {
      const bool rises = low > 0x8000 || (low == 0x8000 && i % 2 != 0);
      if (std::isnan(values[i])) {
        ASSERT_GT(rounded[i] & 0x7fffU, 0x7f80U) << i;
      } else {
        ASSERT_EQ(rounded[i], i + (rises ? 1 : 0)) << i << " and " << low;
      }
    }
  }
}

#if SEETHRU_DEFAULT_CPU
TEST_F(Bfloat16, WiderNumbersAreRoundedOnce) {
  EXPECT_EQ(st::bfloat16(1 + 0x1p-8 + 0x1p-40), 1 + 0x1p-7F);
  EXPECT_EQ(st::bfloat16(-1 - 0x3p-8 + 0x1p-40), -1 - 0x1p-7F);
  EXPECT_EQ(st::bfloat16((1 << 30) + (1 << 22) + 1), 0x1.02p30F);
  EXPECT_EQ(st::bfloat16((index_t{1} << 62) + (index_t{1} << 54) + 1), 0x1.02p62F);
  EXPECT_EQ(st::bfloat16(1e300), infinity);
  EXPECT_EQ(st::bfloat16(1e-300), 0);
  EXPECT_EQ(std::bit_cast<std::uint16_t>(std::numeric_limits<st::bfloat16>::max()), 0x7f7f);
}
#endif

TEST_F(Bfloat16, IsTotalledAndCountedAsAFloat) {
  device_array<st::bfloat16> in(
      tabulate<st::bfloat16>(1001, [](index_t i) { return i == 600 ? 3.0F : 1.0F; }));
  const auto reducer = st::together(st::sum, st::mean, st::min, st::argmax);
  const auto [sum, mean, min, highest] = st::reduce(device(), in.view(), reducer);
  static_assert(is<decltype(sum), const float> && is<decltype(min), const st::bfloat16>);
  EXPECT_EQ(sum, 1003);
  EXPECT_FLOAT_EQ(mean, 1003.0F / 1001);
  EXPECT_EQ(static_cast<float>(min), 1);
  EXPECT_EQ(highest.key, 600);

  auto bins = zeros<int>(2);
  st::histogram(device(), in.view(), 0, 4, bins.view());
  EXPECT_EQ(bins.read(), (ints{1000, 1}));
}

}  // namespace
}  // namespace tests::statistics
