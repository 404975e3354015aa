// Which bin a value falls in, on the host.
#include <cmath>
#include <limits>

#include "support/checks.hpp"

namespace tests {
namespace {

using st::detail::even_bins;

TEST(EvenBins, AreExactOnBothSidesOfEveryEdgeOfAnySpan) {
  for (int k = 0; k < 20'000; ++k) {
    const index_t low = random_between(INT64_MIN, 0) >> random_between(0, 63);
    const index_t high = 1 + (random_between(0, INT64_MAX - 1) >> random_between(0, 62));
    const index_t bins = random_between(1, index_t{1} << random_between(0, 40));
    const __int128_t span = __int128_t{high} - low;
    const auto bin_of = even_bins<index_t>(low, high, bins);
    const auto edge = static_cast<index_t>(low + (random_between(0, bins - 1) * span / bins));
    for (const index_t x : {low, edge, edge + 1, high - 1, high}) {
      const auto expected = x < high ? static_cast<index_t>((__int128_t{x} - low) * bins / span) : -1;
      ASSERT_EQ(bin_of(x), expected) << x << " in " << bins << " bins on " << low << " to " << high;
    }
  }
}

TEST(EvenBins, AreExactForEveryShortInteger) {
  for (int k = 0; k < 100; ++k) {
    const index_t low = 32'767 - random_between(0, index_t{1} << random_between(0, 31));
    const index_t high =
        std::max<index_t>(low, -32'768) + random_between(1, index_t{1} << random_between(0, 30));
    const index_t bins = random_between(1, 1 << random_between(0, 16));
    const auto bin_of = even_bins<std::int16_t>(low, high, bins);
    ASSERT_TRUE(bin_of.is_quick);
    for (int x = -32'768; x <= 32'767; ++x) {
      ASSERT_EQ(bin_of.quickly(static_cast<std::int16_t>(x)),
                low <= x && x < high ? (x - low) * bins / (high - low) : -1)
          << x << " in " << bins << " bins on " << low << " to " << high;
    }
  }
}

TEST(EvenBins, CompareSignedAndUnsignedByValue) {
  EXPECT_EQ(even_bins<unsigned>(-10, 10, 2)(UINT32_MAX), -1);
  EXPECT_EQ(even_bins<unsigned>(-10, 10, 2)(0), 1);
  EXPECT_EQ(even_bins<int>(0U, UINT32_MAX, 2)(-5), -1);
  EXPECT_EQ(even_bins<std::uint8_t>(300, 400, 2)(44), -1);
  EXPECT_EQ(even_bins<bool>(0, 2, 2)(true), 1);
  EXPECT_EQ(even_bins<std::uint64_t>(0, UINT64_MAX, 3)(UINT64_MAX - 1), 2);
  EXPECT_TRUE(refuses([] { even_bins<int>(-1, UINT64_MAX, 3); }, {"2^64"}));
}

TEST(EvenBins, PutAFloatOnAnEdgeInTheUpperBin) {
  for (const int bins : {49, 50'000, 65'535}) {
    const auto bin_of = even_bins<float>(0, bins, bins);
    for (int x = 1; x < bins; ++x) {
      ASSERT_EQ(bin_of(static_cast<float>(x)), x);
      ASSERT_EQ(bin_of.quickly(static_cast<float>(x)), x);
      ASSERT_EQ(bin_of(std::nextafter(static_cast<float>(x), 0.0F)), x - 1);
    }
  }
}

TEST(EvenBins, DoNotRoundElementsOrBoundsToEachOthersType) {
  constexpr index_t big = 1'700'000'000'000'000'000;
  const auto of_integers = even_bins<index_t>(1.7e18, 1.7e18 + 1'024, 4);
  for (index_t past = -2; past < 1'026; ++past)
    EXPECT_EQ(of_integers(big + past), past < 0 || past >= 1'024 ? -1 : past / 256);

  EXPECT_EQ(even_bins<float>(20'000'000, 20'000'001, 1)(2e7F), 0);
  const auto of_floats = even_bins<float>(20'000'001, 20'000'005, 4);
  EXPECT_EQ(of_floats(2e7F), -1);
  EXPECT_EQ(of_floats(20'000'002.0F), 1);
  EXPECT_EQ(of_floats(20'000'004.0F), 3);
  EXPECT_EQ(even_bins<double>(big + 1, big + 257, 2)(1.7e18), -1);
  EXPECT_EQ(even_bins<double>(big + 1, big + 257, 2)(1.7e18 + 256), 1);
  EXPECT_EQ(even_bins<index_t>(big + 1, 1.7e18 + 256, 1)(big), -1);
  EXPECT_EQ(even_bins<std::uint64_t>(-0.5, 0x1p64, 2)(UINT64_MAX), 1);
  EXPECT_EQ(even_bins<int>(0.25, 0.75, 2)(0), -1);
}

TEST(EvenBins, TakeTheWholeRangeOfFloats) {
  constexpr float most = std::numeric_limits<float>::max();
  const auto bin_of = even_bins<float>(-most, most, 4);
  EXPECT_EQ(bin_of(-most), 0);
  EXPECT_EQ(bin_of(0.0F), 2);
  EXPECT_EQ(bin_of(most * 0.75F), 3);
}

TEST(EvenBins, AreExactForIntegersBetweenWholeFloatingBounds) {
  const auto bin_of = even_bins<int>(0.0F, 49.0F, 49);
  for (int x = 0; x < 49; ++x) EXPECT_EQ(bin_of(x), x);
}

TEST(EvenBins, AreExactBesideAnEdgeThatNoFloatHolds) {
  for (int k = 0; k < 20'000; ++k) {
    const auto high = static_cast<float>(random_between(1, 1 << 24));
    const index_t bins = random_between(1, index_t{1} << random_between(0, 23));
    const auto x =
        static_cast<float>(static_cast<double>(high) * static_cast<double>(random_between(0, bins - 1)) /
                           static_cast<double>(bins));
    const auto expected = static_cast<index_t>(static_cast<long double>(x) * bins / high);
    ASSERT_EQ(even_bins<float>(0.0F, high, bins)(x), x < high ? expected : -1)
        << x << " of " << high << " in " << bins;
  }
}

TEST(EvenBins, AreTheSameWhenFoundQuickly) {
  const auto check = [](const auto& bin_of, auto x) {
    ASSERT_TRUE(bin_of.is_quick);
    ASSERT_EQ(bin_of.quickly(x), bin_of(x)) << x;
  };
  for (int k = 0; k < 20'000 && !HasFailure(); ++k) {
    const index_t low = random_between(INT32_MIN, INT32_MAX) >> random_between(0, 31);
    const index_t high = low + 1 + (random_between(0, UINT32_MAX) >> random_between(0, 31));
    const index_t bins = random_between(1, index_t{1} << random_between(0, 20));
    const index_t edge = low + (random_between(0, bins) * (high - low) / bins);
    for (const index_t x : {edge - 1, edge, edge + 1}) check(even_bins<index_t>(low, high, bins), x);

    const auto scaled = [](index_t x) { return static_cast<double>(x) * 0.37; };
    const auto of_floats = even_bins<float>(static_cast<float>(scaled(low >> 8)),
                                            static_cast<float>(scaled((high >> 8) + 9)), bins);
    const auto x = static_cast<float>(scaled(low >> 8) + (scaled((high >> 8) + 9 - (low >> 8)) *
                                                          static_cast<double>(random_between(0, bins)) /
                                                          static_cast<double>(bins)));
    for (const float near : {std::nextafter(x, -INFINITY), x, std::nextafter(x, INFINITY), NAN})
      check(of_floats, near);
  }
}

}  // namespace
}  // namespace tests
