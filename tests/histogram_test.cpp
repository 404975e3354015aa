// histogram. The arithmetic of bins alone is in even_bins_test.cpp.
#include <cmath>

#include "support/boxes.hpp"
#include "support/device.hpp"
#include "support/layouts.hpp"

namespace tests {
namespace {

using Histogram = needs_device;

template <class T, class Bound>
ints histogram_of(const std::vector<T>& values, Bound low, Bound high, index_t bins, index_t offset = 0) {
  device_array<T> in(values, offset);
  device_array<int> out(ints(bins, -1));
  st::histogram(device(), in.view(), low, high, out.view());
  return out.read();
}

TEST_F(Histogram, CountsBytesInAnyBox) {
  for_random_extents(60, [](const indices& extents) {
    const random_box box(extents, true);
    const auto values = random_values<std::int8_t>(box.span, random_between(0, 1) == 0 ? -128 : 127, 127);
    const index_t low = random_between(-200, 0);
    const index_t high = random_between(1, 256);
    ints expected(random_between(1, 300));
    for (const index_t offset : box.offsets()) {
      if (low <= values[offset] && values[offset] < high)
        ++expected[(values[offset] - low) * std::ssize(expected) / (high - low)];
    }
    device_array<std::int8_t> in(values, random_between(0, 15));
    auto out = zeros<int>(std::ssize(expected));
    st::histogram(device(), box.over(in.data()), low, high, out.view());
    EXPECT_TRUE(same(out.read(), expected)) << box;
  });
}

TEST_F(Histogram, TakesFewOrVeryManyBins) {
  for_each_layout([](const layout& l) {
    const auto values =
        random_values<std::int16_t>(l.n, random_between(0, 2) == 0 ? 30'000 : -32'768, 30'000);
    const index_t bins = std::array{1, 7, 1'000, 10'000, 70'000}[random_between(0, 4)];
    ints expected(bins);
    for (const int value : values) {
      if (value >= -30'000) ++expected[(value + 30'000) * bins / 60'001];
    }
    EXPECT_TRUE(same(histogram_of(values, -30'000, 30'001, bins, l.offset[0]), expected));
  });
}

TEST_F(Histogram, CountsALongInputInMoreBinsThanABlockHolds) {
  const auto values = tabulate<float>(SEETHRU_DEFAULT_SYCL ? 50'000 : 4'000'000,
                                      [](index_t i) { return i * i % 50'021 - 9; });
  ints expected(50'000);
  for (const float value : values) {
    if (0 <= value && value < 50'000) ++expected[static_cast<index_t>(value)];
  }
  EXPECT_TRUE(same(histogram_of(values, 0, 50'000, 50'000), expected));
}

TEST_F(Histogram, BinsMayLieOverTheInput) {
  device_array<int> direct(ints{2, 0, 2, 2, 1, 0});
  st::histogram(device(), direct.view(), 0, 3, direct.view().slice(0, 0, 3));
  EXPECT_TRUE(same(direct.read(), ints{2, 1, 3, 2, 1, 0}));

  // A copy would refuse this: bins with gaps, over data of unknown size.
  device_array<int> data(ints{2, 0, 2, 2, 1, 0});
  device_array<int> indices(ints{0, 4, 4, 2, 3});
  const auto looked_up = st::view(st::make_permutation_iterator(data.data(), indices.data()), 5);
  st::histogram(device(), looked_up, 0, 3, data.view().slice(0, 0, 6, 2));
  EXPECT_TRUE(same(data.read(), ints{0, 0, 2, 2, 3, 0}));
}

TEST_F(Histogram, IsExactAtTheEdgesOfBins) {
  using shorts = std::vector<std::int16_t>;
  EXPECT_EQ(histogram_of(shorts{2, 6, 7, 2, 3, 0, 2, 2, 6, 999}, 0, 12, 7), (ints{1, 5, 0, 2, 1, 0, 0}));
  ints expected(100);
  expected[0] = expected[50] = expected[99] = 1;
  EXPECT_EQ(histogram_of(shorts{-32'768, 0, 32'766}, -32'768, 32'767, 100), expected);
}

TEST_F(Histogram, PutsAFloatOnAnEdgeInTheUpperBin) {
  EXPECT_TRUE(
      same(histogram_of(tabulate<float>(50'000, std::identity{}), 0, 50'000, 50'000), ints(50'000, 1)));
}

TEST_F(Histogram, LeavesOutNanAndTheUpperBound) {
  const std::vector<float> values{0, 0.25F, std::nextafter(1.0F, 0.0F), 1, -1e-30F, NAN, INFINITY};
  EXPECT_EQ(histogram_of(values, 0, 1, 4), (ints{1, 1, 0, 1}));
  EXPECT_TRUE(refuses([&] { histogram_of(values, 1, 1, 4); }, {"low must be less than high"}));
  EXPECT_TRUE(refuses([&] { histogram_of(values, 0, 1, 0); }, {"bins is empty"}));
}

}  // namespace
}  // namespace tests
