// reduce and reduce_into, with every reducer.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "support/device.hpp"
#include "support/functions.hpp"
#include "support/layouts.hpp"

namespace tests {
namespace {

using Sum = needs_device;
using Reducer = needs_device;
using Fold = needs_device;
using ReduceInto = needs_device;
using floats = std::vector<float>;

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

template <class T, class Reducer>
auto reduced(const std::vector<T>& values, Reducer reducer, index_t offset = 0) {
  device_array<T> in(values, offset);
  return st::reduce(device(), in.view(), reducer);
}

template <class Total, class T>
Total plain_sum(const std::vector<T>& values) {
  return std::accumulate(values.begin(), values.end(), Total{});
}

TEST_F(Sum, OfBytesIsUnsigned64Bit) {
  for_each_layout([](const layout& l) {
    const auto values = random_objects<std::uint8_t>(l.n);
    const auto total = reduced(values, st::sum, l.offset[0]);
    static_assert(is<decltype(total), const std::uint64_t>);
    EXPECT_EQ(total, plain_sum<std::uint64_t>(values));
  });
}

TEST_F(Sum, OfSaturatedBytesOverflowsNoPartialSum) {
  constexpr index_t n = 40'000'003;
  EXPECT_EQ(reduced(std::vector<std::uint8_t>(n, 255), st::sum), std::uint64_t{255} * n);
}

TEST_F(Sum, IsTheDefaultAndTakesAnyStride) {
  for_each_layout(
      [](const layout& l) {
        for (const index_t stride : {1, -1, 2, 3, 0}) {
          const ints values = random_objects<int>(strided_span(l.n, stride));
          device_array<int> in(values, l.offset[0]);
          const auto total = st::reduce(device(), in.strided(l.n, stride));
          static_assert(is<decltype(total), const std::int64_t>);
          std::int64_t expected = 0;
          for (index_t i = 0; i < l.n; ++i) expected += values[strided_position(i, l.n, stride)];
          EXPECT_EQ(total, expected) << "stride " << stride;
        }
      },
      400'000);
}

TEST_F(Sum, OfAMaskedProductOfMixedWidths) {
  for_each_layout([](const layout& l) {
    const auto a = random_objects<std::int8_t>(l.n);
    const ints b = random_values<int>(l.n, -1'000'000, 1'000'000);
    const auto flags = random_values<std::int16_t>(l.n, -1, 1);
    device_array<std::int8_t> in_a(a, l.offset[0]);
    device_array<int> in_b(b, l.offset[1]);
    device_array<std::int16_t> mask(flags, l.offset[2]);
    std::int64_t expected = 0;
    for (index_t i = 0; i < l.n; ++i) expected += flags[i] != 0 ? a[i] * b[i] : 0;
    const auto products = st::map(st::multiplies{}, in_a.view(), in_b.view());
    EXPECT_EQ(st::reduce(device(), st::masked(products, mask.view())), expected);
  });
}

TEST_F(Sum, OfHalvesDoesNotSaturate) {
  const auto total = reduced(std::vector<st::half>(20'000, static_cast<st::half>(1.0F)), st::sum, 1);
  static_assert(is<decltype(total), const float>);
  EXPECT_EQ(total, 20'000.0F);
}

TEST_F(Sum, OfFloatsStaysAccurateHoweverLong) {
  constexpr double tolerance = 1.0 / (1 << 15);
  floats values(5'000'011, 0.1F);
  values[0] = 1 << 24;  // Added to this, one at a time, all the rest would vanish.
  const auto exact = plain_sum<double>(values);
  EXPECT_NEAR(reduced(values, st::sum), exact, exact * tolerance);

  const index_t n = device_is_gpu() ? index_t{1} << 36 : index_t{1} << 27;
  const double exact_repeat = double{0.1F} * static_cast<double>(n);
  EXPECT_NEAR(st::reduce(device(), st::repeat(0.1F, n)), exact_repeat, exact_repeat * tolerance);
}

TEST_F(Sum, RepeatsBitForBit) {
  const auto magnitudes = random_values<double>(250'000, -1'000'000, 1'000'000);
  const auto varied = tabulate<double>(250'000, [&](index_t i) { return magnitudes[i] / 7; });
  for (const auto& values : {std::vector<double>(250'000, 0.1), varied}) {
    device_array<double> in(values, 1);
    const double first = st::reduce(device(), in.view());
    EXPECT_NEAR(first, plain_sum<double>(values), 1e-3);
    for (int run = 0; run < 100; ++run) {
      ASSERT_EQ(std::bit_cast<std::uint64_t>(st::reduce(device(), in.view())),
                std::bit_cast<std::uint64_t>(first));
    }
  }
}

/// Cannot be copied, so a function over it must be given the element itself.
struct move_only {  // NOLINT(*-special-member-functions)
  int value;
  move_only() = default;
  move_only(move_only&&) = default;
};

struct value_of {
  SEETHRU_FN const int& operator()(const move_only& owner) const { return owner.value; }
};

TEST_F(Sum, OfAMemberOfMoveOnlyObjects) {
  device_array<int> values({1, 2, 3});
  const auto owners = st::view(reinterpret_cast<const move_only*>(values.data()), 3);
  EXPECT_EQ(st::reduce(device(), st::map(value_of{}, owners)), 6);
}

TEST_F(Reducer, ProductIs64Bit) {
  for_each_layout(
      [](const layout& l) {
        std::vector<std::int8_t> values(l.n, -1);
        for (int i = 0; i < 8 && l.n > 0; ++i) values[random_between(0, l.n - 1)] = 101;
        const auto product = reduced(values, st::product, l.offset[0]);
        static_assert(is<decltype(product), const std::int64_t>);
        EXPECT_EQ(product, std::accumulate(values.begin(), values.end(), std::int64_t{1}, std::multiplies{}));
      },
      100'000);
}

TEST_F(Reducer, MeanOfIntegersIsDouble) {
  static_assert(is<decltype(reduced(ints{}, st::mean)), double>);
  EXPECT_EQ(reduced(ints{1, 2}, st::mean), 1.5);
  EXPECT_EQ(reduced(ints(50'021, INT32_MAX), st::mean), INT32_MAX);
  EXPECT_TRUE(std::isnan(reduced(ints{}, st::mean)));
}

TEST_F(Reducer, AnyAndAllNoticeOneElementAnywhere) {
  static_assert(is<decltype(reduced(ints{}, st::any)), bool> && is<decltype(reduced(ints{}, st::all)), bool>);
  for_each_layout(
      [](const layout& l) {
        ints none(l.n, 0);
        ints every(l.n, 256);
        EXPECT_FALSE(reduced(none, st::any, l.offset[0]));
        EXPECT_TRUE(reduced(every, st::all, l.offset[0]));
        if (l.n == 0) return;
        const index_t odd_one = l.offset[0] % 2 == 0 ? l.n - 1 : random_between(0, l.n - 1);
        std::swap(none[odd_one], every[odd_one]);
        EXPECT_TRUE(reduced(none, st::any, l.offset[0]));
        EXPECT_FALSE(reduced(every, st::all, l.offset[0]));
      },
      100'000);
}

TEST_F(Reducer, MinAndMaxKeepTheElementType) {
  static_assert(is<decltype(reduced(std::vector<std::int8_t>{}, st::max)), std::int8_t>);
  for_each_layout([](const layout& l) {
    if (l.n == 0) return;
    // The signs are chosen so that a zero taken for the identity would win.
    const floats positive = random_values<float>(l.n, 1, 10'000'000);
    auto negative = random_values<std::int8_t>(l.n, -128, -10);
    negative[random_between(0, l.n - 1)] = -3;
    EXPECT_EQ(reduced(positive, st::min, l.offset[0]), *std::min_element(positive.begin(), positive.end()));
    EXPECT_EQ(reduced(negative, st::max, l.offset[1]), -3);
  });
}

TEST_F(Reducer, ArgminAndArgmaxFindTheFirstOfEquals) {
  for_each_layout([](const layout& l) {
    if (l.n == 0) return;
    const floats values = random_values<float>(l.n, 1, l.n / 4 + 1);
    const auto lowest = reduced(values, st::argmin, l.offset[0]);
    const auto highest = reduced(values, st::argmax, l.offset[0]);
    static_assert(is<decltype(lowest), const st::key_value_pair<index_t, float>>);
    ASSERT_EQ(lowest.key, std::min_element(values.begin(), values.end()) - values.begin());
    ASSERT_EQ(highest.key, std::max_element(values.begin(), values.end()) - values.begin());
    EXPECT_EQ(lowest.value, values[lowest.key]);
    EXPECT_EQ(highest.value, values[highest.key]);
  });
  EXPECT_EQ(reduced(floats{2, 3, 0, 3, 3}, st::argmax).key, 1);
}

TEST_F(Reducer, TheFirstNanWins) {
  EXPECT_EQ(reduced(floats{1, not_a_number, 3, not_a_number}, st::argmax).key, 1);
  for_each_layout(
      [](const layout& l) {
        if (l.n == 0) return;
        floats values = random_values<float>(l.n, -1000, 1000);
        const index_t first = random_between(0, l.n - 1);
        values[first] = values[random_between(first, l.n - 1)] = not_a_number;
        EXPECT_TRUE(std::isnan(reduced(values, st::min, l.offset[0])));
        EXPECT_EQ(reduced(values, st::argmin, l.offset[0]).key, first);
        EXPECT_EQ(reduced(values, st::argmax, l.offset[0]).key, first);
      },
      100'000);
}

TEST_F(Reducer, InfinitiesAreOrdinaryElements) {
  EXPECT_EQ(reduced(floats(10, infinity), st::min), infinity);
  EXPECT_EQ(reduced(floats(10, infinity), st::argmin).key, 0);
  EXPECT_EQ(reduced(floats(5'003, -infinity), st::argmax, 1).key, 0);
}

TEST_F(Reducer, ResultsForNoElements) {
  EXPECT_EQ(reduced(floats{}, st::min), infinity);
  EXPECT_EQ(reduced(std::vector<std::int8_t>{}, st::max), INT8_MIN);
  EXPECT_EQ(reduced(floats{}, st::argmin).key, -1);
  EXPECT_EQ(reduced(floats{}, st::argmax).key, -1);
}

TEST_F(Reducer, HalvesHaveInfinitiesAndNans) {
  const auto statistics = [](const floats& values) {
    const auto [low, high, mean] =
        reduced(elements<st::half>(values), st::together(st::min, st::max, st::mean));
    static_assert(is<decltype(low), const st::half> && is<decltype(mean), const float>);
    return floats{static_cast<float>(low), static_cast<float>(high), mean};
  };
  EXPECT_EQ(statistics({-3, -1, -8}), (floats{-8, -1, -4}));
  EXPECT_EQ(statistics({})[0], infinity);
  EXPECT_EQ(statistics({})[1], -infinity);
  for (const float result : statistics({1, not_a_number, 3})) EXPECT_TRUE(std::isnan(result));
}

struct keep_right {
  SEETHRU_FN int operator()(int, int right) const { return right; }
};

TEST_F(Reducer, TogetherGivesEachItsOwnResult) {
  const auto reducers = st::together(st::on(square{}, st::sum), st::on(is_odd{}, st::sum), st::argmin,
                                     st::fold(-7, keep_right{}));
  for_each_layout([&](const layout& l) {
    const ints values = random_values<int>(l.n, -40'000, 40'000);
    const auto [squares, odd, lowest, last] = reduced(values, reducers, l.offset[0]);
    static_assert(is<decltype(odd), const std::int64_t>);
    EXPECT_EQ(squares, std::inner_product(values.begin(), values.end(), values.begin(), std::int64_t{0}));
    EXPECT_EQ(odd, std::count_if(values.begin(), values.end(), is_odd{}));
    EXPECT_EQ(lowest.key, l.n == 0 ? -1 : std::min_element(values.begin(), values.end()) - values.begin());
    EXPECT_EQ(last, l.n == 0 ? -7 : values.back());
  });
}

TEST_F(Fold, KeepsOperandsInOrder) {
  EXPECT_EQ(st::reduce(device(), st::view(st::make_counting_iterator(1), 100'000), 0, keep_right{}), 100'000);
}

/// The integers [first, last), in 12 bytes. Joining any but neighbours in order breaks it for good.
struct interval {
  int first;
  int last;
  int whole;
};

struct join {
  SEETHRU_FN interval operator()(interval a, interval b) const {
    return {a.first, b.last, a.whole == 1 && b.whole == 1 && a.last == b.first ? 1 : 0};
  }
};

ints fields(interval i) { return {i.first, i.last, i.whole}; }

TEST_F(Fold, JoinsOnlyRealNeighboursWithInitFirstAndOnce) {
  for_each_layout([](const layout& l) {
    const int n = static_cast<int>(l.n);
    for (const index_t stride : {1, -1}) {
      std::vector<interval> units(n);
      for (int i = 0; i < n; ++i) units[strided_position(i, n, stride)] = {i, i + 1, 1};
      device_array<interval> in(units, l.offset[0]);
      const interval joined =
          st::reduce(device(), in.strided(n, stride), st::fold(interval{-5, 0, 1}, join{}));
      EXPECT_EQ(fields(joined), (ints{-5, n, 1})) << "stride " << stride;
    }
  });
}

/// A byte as the map x -> ax + b, with a and b in the halves of a word. Composing maps does not commute.
struct as_affine_map {
  SEETHRU_FN std::uint32_t operator()(std::uint8_t byte) const {
    return (2U * byte + 1) << 16 | (byte ^ 0x55U);
  }
};

struct compose_packed {
  SEETHRU_FN std::uint32_t operator()(std::uint32_t f, std::uint32_t g) const {
    return (f >> 16) * (g >> 16) << 16 | (((f & 0xFFFF) * (g >> 16) + g) & 0xFFFF);
  }
};

TEST_F(Fold, WithoutInitStartsFromTheFirstElement) {
  for_each_layout([](const layout& l) {
    const auto bytes = random_objects<std::uint8_t>(l.n);
    std::uint32_t expected = 0;
    for (index_t i = 0; i < l.n; ++i) {
      expected = i == 0 ? as_affine_map{}(bytes[i]) : compose_packed{}(expected, as_affine_map{}(bytes[i]));
    }
    EXPECT_EQ(reduced(bytes, st::on(as_affine_map{}, st::fold(compose_packed{})), l.offset[0]), expected);
  });
}

TEST_F(Fold, WorksInTheTypeThatTheOperatorReturns) {
  const auto total = reduced(std::vector<std::uint8_t>(260, 1), st::fold(std::uint8_t{1}, st::plus{}));
  static_assert(is<decltype(total), const int>);
  EXPECT_EQ(total, 261);
}

/// Adds positive numbers. Anything else, such as padding or an invented zero, spoils the total.
struct add_real_data {
  SEETHRU_FN index_t operator()(index_t a, index_t b) const { return a > 0 && b > 0 ? a + b : -1; }
};

TEST_F(Fold, UnorderedSeesOnlyRealDataAndInitOnce) {
  for_each_layout([](const layout& l) {
    const auto values = random_values<std::int16_t>(l.n, 1, INT16_MAX);
    EXPECT_EQ(reduced(values, st::unordered_fold(index_t{1000}, add_real_data{}), l.offset[0]),
              1000 + plain_sum<index_t>(values));
  });
}

using kibibyte = record<std::uint32_t, 256>;

struct add_words {
  SEETHRU_FN kibibyte operator()(const kibibyte& a, const kibibyte& b) const {
    kibibyte total = a;
    for (int i = 0; i < 256; ++i) total.word[i] += b.word[i];
    return total;
  }
};

TEST_F(Fold, ElementsOf1024Bytes) {
  for (const index_t n : {0, 1, 33, 257, 5'003}) {
    const auto values = random_objects<kibibyte>(n);
    const kibibyte expected = std::accumulate(values.begin(), values.end(), kibibyte{}, add_words{});
    EXPECT_TRUE(same<kibibyte>({reduced(values, st::fold(add_words{}))}, {expected})) << "length " << n;
  }
}

struct add_standard_pairs {
  using pair = std::pair<int, float>;
  SEETHRU_FN pair operator()(pair a, const pair& b) const {
    a.first += b.first;
    a.second += b.second;
    return a;
  }
};

TEST_F(Fold, StandardPairs) {
  using pair = std::pair<int, float>;
  EXPECT_EQ(reduced(std::vector<pair>(5'003, {2, 0.5F}), st::fold(pair{1, 1.0F}, add_standard_pairs{}), 1),
            (pair{10'007, 2502.5F}));
}

/// Made from an `int`, and of no use as a working type.
struct wrapped {
  int value;
  wrapped() = default;
  SEETHRU_FN wrapped(int v) : value(v) {}
};

TEST_F(ReduceInto, ConvertsOnlyTheResultToTheOutputType) {
  device_array<int> in({8, 6, 7, 5, 3, 0, 9});
  auto out = zeros<wrapped>(3);
  const index_t offsets[] = {0, 3, 3, 7};
  for (int k = 0; k < 3; ++k) {
    const auto part = st::view(in.data() + offsets[k], offsets[k + 1] - offsets[k]);
    st::reduce_into(device(), part, st::view(out.data() + k, 1), st::min);
  }
  EXPECT_TRUE(same(out.read(), {6, INT32_MAX, 0}));
}

TEST_F(ReduceInto, WritesATupleThroughAZip) {
  device_array<int> in({4, 9, 2});
  auto low = zeros<std::int8_t>(1, 1);
  auto total = zeros<float>(1, 1);
  st::reduce_into(device(), in.view(), st::zip(low.view(), total.view()), st::together(st::min, st::sum));
  EXPECT_EQ(low.read()[0], 2);
  EXPECT_EQ(total.read()[0], 15.0F);
}

TEST_F(ReduceInto, QueuedCallsRunInOrderAndMayOverwriteTheirInput) {
  constexpr index_t n = 300'007;
  device_array<index_t> values(std::vector<index_t>(n, 1));
  for (int call = 0; call < 20; ++call)
    st::reduce_into(device(), values.view(), st::view(values.data() + 9, 1));
  EXPECT_EQ(values.read()[9], 1 + 20 * (n - 1));
}

TEST_F(ReduceInto, RefusesAnOutputOfTheWrongSize) {
  device_array<index_t> in({1, 2, 3});
  auto out = zeros<index_t>(17);
  EXPECT_TRUE(refuses([&] { st::reduce_into(device(), in.view(), out.view()); }, {"out", "17"}));
  EXPECT_TRUE(refuses([&] { st::reduce_into(device(), in.view(), st::view(out.data(), 0)); }, {"out", "0"}));
  EXPECT_TRUE(same(out.read(), std::vector<index_t>(17)));
}

}  // namespace
}  // namespace tests
