// A small program that uses one of each kind of kernel, for targets that cannot afford the whole suite.
// It has no `double`, so that its SYCL kernels can be checked for needing none.
#include <algorithm>

#include "support/device.hpp"
#include "support/layouts.hpp"

namespace tests {
namespace {

using Sample = needs_device;

struct normalise {
  SEETHRU_FN float operator()(std::uint8_t pixel, float mean) const {
    return (static_cast<float>(pixel) - mean) * 0.5F;
  }
};

TEST_F(Sample, NormalisesBytesReadThroughATexture) {
  for_each_layout(
      [](const layout& l) {
        const auto pixels = random_objects<std::uint8_t>(l.n);
        const auto means = random_values<float>(l.n, 0, 255);
        device_array<std::uint8_t> in(pixels, l.offset[0]);
        device_array<float> mean(means, l.offset[1]);
        auto out = zeros<float>(l.n, l.offset[2]);
        const st::texture<std::uint8_t> texture(device(), in.data(), l.n);
        st::copy(device(), st::map(normalise{}, st::view(texture.begin(), l.n), mean.view()), out.view());
        const auto expected = [&](index_t i) { return normalise{}(pixels[i], means[i]); };
        EXPECT_TRUE(same(out.read(), tabulate<float>(l.n, expected)));
      },
      10'000);
}

struct keep_right {
  SEETHRU_FN float operator()(float, float right) const { return right; }
};

TEST_F(Sample, ReducesFloats) {
  const auto values = random_values<float>(65'536, 0, 100);
  device_array<float> in(values, 1);
  const auto [mean, highest] = st::reduce(device(), in.view(), st::together(st::mean, st::argmax));
  float total = 0;
  for (const float value : values) total += value;
  EXPECT_EQ(mean, total / 65'536);
  EXPECT_EQ(highest.key, std::max_element(values.begin(), values.end()) - values.begin());
  EXPECT_EQ(st::reduce(device(), in.view(), st::fold(keep_right{})), values.back());
}

TEST_F(Sample, SumsMaskedIntegers) {
  device_array<std::uint8_t> flags({1, 0, 0, 1, 1});
  EXPECT_EQ(st::reduce(device(), st::masked(st::iota(5), flags.view())), 7);
}

struct is_over {
  float limit;
  SEETHRU_FN bool operator()(float x) const { return x > limit; }
};

TEST_F(Sample, ScansSelectsAndCounts) {
  constexpr index_t n = 100'000;
  device_array<float> ones(std::vector<float>(n, 1));
  st::inclusive_scan(device(), ones.view(), ones.view());
  auto out = zeros<int>(3);
  EXPECT_EQ(st::select_if(device(), ones.view(), is_over{n - 3}, out.view()), 3);
  EXPECT_EQ(out.read(), (ints{n - 2, n - 1, n}));
  st::histogram(device(), ones.view(), 0, 150'000, out.view());
  EXPECT_EQ(out.read(), (ints{49'999, 50'000, 1}));
}

TEST_F(Sample, TransposesAndGoesDownColumns) {
  constexpr index_t rows = 301;
  constexpr index_t columns = 131;
  const auto values = random_values<float>(rows * columns, 0, 100);
  device_array<float> in(values, 1);
  const auto matrix = in.view().reshape(rows, columns);
  auto out = zeros<float>(rows * columns);
  st::copy(device(), matrix.transpose(), out.view().reshape(columns, rows));
  EXPECT_TRUE(same(out.read(), tabulate<float>(rows * columns, [&](index_t i) {
                     return values[i % rows * columns + i / rows];
                   })));

  auto sums = values;
  for (index_t i = columns; i < rows * columns; ++i) sums[i] += sums[i - columns];
  st::inclusive_scan(device(), st::along(matrix, 0), out.view());
  EXPECT_TRUE(same(out.read(), sums));
  auto totals = zeros<float>(columns);
  st::reduce_into(device(), st::along(matrix, 0), totals.view());
  EXPECT_TRUE(same(totals.read(), {sums.end() - columns, sums.end()}));
}

struct add_three {
  SEETHRU_FN float operator()(float a, float b, float c) const { return a + b + c; }
};

TEST_F(Sample, AddsNeighboursAndScansFewColumns) {
  constexpr index_t rows = 9'001;
  const auto values = random_values<float>((rows + 2) * 4, 0, 100);
  device_array<float> in(values);
  const auto from = [&](index_t row) { return in.view().reshape(-1, 4).box({row, 0}, {rows, 3}); };
  auto out = zeros<float>(rows * 3);
  const auto matrix = out.view().reshape(rows, 3);
  st::copy(device(), st::map(add_three{}, from(0), from(1), from(2)), matrix);
  st::inclusive_scan(device(), st::along(matrix, 0), out.view());
  float totals[3] = {};
  EXPECT_TRUE(same(out.read(), tabulate<float>(rows * 3, [&](index_t i) {
                     const float* const first = &values[i + i / 3];
                     return totals[i % 3] += first[0] + first[4] + first[8];
                   })));
}

struct add_diagonal {
  SEETHRU_FN int operator()(const st::patch<std::uint8_t, 2, 2>& near) const {
    return near(0, 0) + near(1, 1);
  }
};

TEST_F(Sample, PadsAndLooksAtNeighbours) {
  constexpr index_t rows = 70;
  constexpr index_t columns = 203;
  const auto values = random_values<std::uint8_t>(rows * columns, 0, 100);
  device_array<std::uint8_t> in(values, 1);
  const auto padded = st::pad(in.view().reshape(rows, columns), {0, 0}, {1, 1}, st::border::wrap);
  const auto at = [&](index_t i, int down, int across) {
    return values[(i / columns + down) % rows * columns + (i + across) % columns];
  };
  auto out = zeros<std::uint8_t>(rows * columns);
  st::copy(device(), st::map(add_diagonal{}, st::patches<2, 2>(padded)), out.view().reshape(rows, columns));
  EXPECT_TRUE(same(out.read(), tabulate<std::uint8_t>(rows * columns,
                                                      [&](index_t i) { return at(i, 0, 0) + at(i, 1, 1); })));
  st::reduce_into(device(), st::along(st::windows(padded, {2, 2}), 2, 3), out.view(), st::max);
  EXPECT_TRUE(same(out.read(), tabulate<std::uint8_t>(rows * columns, [&](index_t i) {
                     return std::max({at(i, 0, 0), at(i, 0, 1), at(i, 1, 0), at(i, 1, 1)});
                   })));
}

TEST_F(Sample, ReducesSegmentsAndRuns) {
  constexpr int count = 400;
  ints keys;
  for (int k = 1; k <= count; ++k) keys.insert(keys.end(), k, k);
  device_array<int> in(keys);
  device_array<int> offsets(tabulate<int>(count + 1, [](index_t k) { return k * (k + 1) / 2; }));
  const auto squares = tabulate<int>(count, [](index_t k) { return (k + 1) * (k + 1); });
  auto out = zeros<int>(count);
  st::reduce_into(device(), st::segments(in.view(), offsets.view()), out.view());
  EXPECT_EQ(out.read(), squares);
  auto by_key = zeros<int>(count);
  EXPECT_EQ(st::reduce_by_key(device(), in.view(), in.view(), out.view(), by_key.view()), count);
  EXPECT_EQ(by_key.read(), squares);
  EXPECT_EQ(out.read(), tabulate<int>(count, [](index_t k) { return k + 1; }));
}

TEST_F(Sample, TransformsGroups) {
  constexpr index_t n = 60'000;
  const ints values = random_values<int>(n, -9, 9);
  device_array<int> in(values);
  auto out = zeros<int>(n);
  const auto expect_less_sums = [&](auto group_of) {
    ints sums(n);
    for (index_t i = 0; i < n; ++i) sums[group_of(i)] += values[i];
    EXPECT_TRUE(same(out.read(), tabulate<int>(n, [&](index_t i) { return values[i] - sums[group_of(i)]; })));
  };
  for (const index_t columns : {3, 100, 30'000}) {
    for (const int axis : {0, 1}) {
      st::transform_groups(device(), st::along(in.view().reshape(-1, columns), axis), out.view(), st::sum,
                           st::minus{});
      expect_less_sums([&](index_t i) { return axis == 0 ? i % columns : i / columns; });
    }
  }
  device_array<int> offsets(tabulate<int>((n / 6) + 1, [](index_t k) { return 6 * k; }));
  st::transform_groups(device(), st::segments(in.view(), offsets.view()), out.view(), st::sum, st::minus{});
  expect_less_sums([](index_t i) { return i / 6; });
}

TEST_F(Sample, SortsRowsAndSegments) {
  constexpr index_t n = 12'000;
  const ints values = random_values<int>(n, -40'000, 40'000);
  device_array<int> in(values);
  auto out = zeros<int>(n);
  const auto sorted_in = [&](index_t length) {
    ints sorted = values;
    for (index_t first = 0; first < n; first += length) std::sort(&sorted[first], &sorted[first] + length);
    return sorted;
  };
  for (const index_t columns : {100, 6'000, 12'000}) {
    st::sort(device(), st::along(in.view().reshape(-1, columns), 1), out.view());
    EXPECT_TRUE(same(out.read(), sorted_in(columns)));
  }
  device_array<int> offsets({0, 4'000, 8'000, 12'000});
  st::sort(device(), st::segments(in.view(), offsets.view()), out.view());
  EXPECT_TRUE(same(out.read(), sorted_in(4'000)));
}

TEST_F(Sample, ChoosesAndSearches) {
  constexpr index_t n = 12'000;
  device_array<int> in(tabulate<int>(n, [](index_t i) { return i * 7'919 % n; }));
  auto out = zeros<int>(3);
  st::top_k(device(), in.view(), 3, out.view(), st::discard);
  EXPECT_EQ(out.read(), (ints{n - 1, n - 2, n - 3}));
  st::top_k(device(), st::view(in.data(), 5), 3, out.view(), st::discard);
  EXPECT_EQ(out.read(), (ints{11'757, 7'919, 7'676}));
  st::kth(device(), in.view(), 5'000, st::view(out.data(), 1));
  st::upper_bound(device(), st::iota(n), out.view(), out.view());
  EXPECT_EQ(out.read(), (ints{5'001, 7'920, 7'677}));
}

TEST_F(Sample, GroupsByIndex) {
  constexpr index_t n = 6'000;
  const auto values = random_values<float>(n, -9, 9);
  device_array<float> in(values);
  for (const index_t groups : {5, 40, 20'000}) {
    const ints names = random_values<int>(n, -1, groups);
    std::vector<float> sums(groups);
    for (index_t i = 0; i < n; ++i) {
      if (0 <= names[i] && names[i] < groups) sums[names[i]] += values[i];
    }
    device_array<int> indices(names);
    auto out = zeros<float>(groups);
    st::reduce_into(device(), st::by_index(in.view(), indices.view(), groups), out.view(),
                    st::any_order(st::sum));
    EXPECT_EQ(out.read(), sums);
  }

  device_array<int> offsets({0, 2, 1'500});
  auto bags = zeros<int>(8);
  st::reduce_into(device(), st::segments(st::iota(6'000).reshape(-1, 4), offsets.view(), 0), bags.view(),
                  st::max);
  EXPECT_EQ(bags.read(), (ints{4, 5, 6, 7, 5'996, 5'997, 5'998, 5'999}));
}

TEST(SampleOnTheHost, TheCpuExecutorIsThereUnderEveryCompiler) {
  const ints values{1, 2, 3};
  ints out(3);
  st::transform(st::cpu_executor{}, values, out, [](int x) { return x * x; });
  EXPECT_EQ(st::reduce(st::cpu_executor{}, out), 14);
  st::exclusive_scan(st::cpu_executor{}, out, out, st::fold([](int a, int b) { return a + b; }));
  EXPECT_EQ(out, (ints{0, 1, 5}));
  st::sort(st::cpu_executor{}, out, out, [](int a, int b) { return a > b; });
  EXPECT_EQ(out, (ints{5, 1, 0}));
  const auto row = st::by_index(st::map([](int x) { return -x; }, values).reshape(1, 3), st::repeat(0, 1), 1);
  st::update_groups(st::cpu_executor{}, row, out, st::sum,
                    [](int& x, std::int64_t total) { x += static_cast<int>(total); });
  EXPECT_EQ(out, (ints{4, -1, -3}));
}

}  // namespace
}  // namespace tests
