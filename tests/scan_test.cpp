// Scans of whole views, of axes, of segments and of runs.
#include <numeric>

#include "support/affine.hpp"
#include "support/device.hpp"
#include "support/functions.hpp"
#include "support/guarded_pages.hpp"
#include "support/layouts.hpp"
#include "support/lengths.hpp"

namespace tests {
namespace {

using Scan = needs_device;

void running_sum(st::strided_view<std::uint8_t, 1> in, st::strided_view<std::uint64_t, 1> out) {
  st::inclusive_scan(device(), in, out);
}

TEST_F(Scan, WidensBytesAtAnyLengthStrideAndAlignment) {
  for_each_layout([](const layout& l) {
    const index_t stride = std::array{1, 1, -1, 2, 3}[random_between(0, 4)];
    const index_t out_stride = std::array{1, 1, 1, -1, 2}[random_between(0, 4)];
    const auto values = random_objects<std::uint8_t>(strided_span(l.n, stride));
    device_array<std::uint8_t> in(values, l.offset[0]);
    auto out = zeros<std::uint64_t>(strided_span(l.n, out_stride), l.offset[1]);
    running_sum(in.strided(l.n, stride), out.strided(l.n, out_stride));
    std::vector<std::uint64_t> expected(strided_span(l.n, out_stride));
    std::uint64_t total = 0;
    for (index_t i = 0; i < l.n; ++i)
      expected[strided_position(i, l.n, out_stride)] = total += values[strided_position(i, l.n, stride)];
    EXPECT_TRUE(same(out.read(), expected)) << "strides " << stride << " and " << out_stride;
  });
}

TEST_F(Scan, ReadsNothingOutsideItsInput) {
  if (SEETHRU_DEFAULT_SYCL && device_is_gpu()) GTEST_SKIP() << "the guard pages are the host's";
  const guarded_pages pages(20'000);
  for (const index_t n : boundary_lengths(20'000)) {
    for (const bool at_end : {false, true}) {
      auto* const ones = pages.place<std::uint8_t>(n, at_end);
      std::fill_n(ones, n, 1);
      auto out = zeros<std::uint64_t>(n, n % 2);
      running_sum(st::view(ones, n), out.view());
      ASSERT_TRUE(same(out.read(), tabulate<std::uint64_t>(n, [](index_t i) { return i + 1; })));
    }
  }
}

TEST_F(Scan, RefusesAnOutputOfAnotherSize) {
  device_array<std::uint8_t> in({1, 2, 3});
  device_array<std::uint64_t> out({7, 7});
  EXPECT_TRUE(refuses([&] { running_sum(in.view(), out.view()); }, {"inclusive_scan", "needs 3", "has 2"}));
  EXPECT_EQ(out.read(), (std::vector<std::uint64_t>{7, 7}));
}

TEST_F(Scan, WorksInPlaceAndOverlapping) {
  device_array<int> digits({3, 1, 4, 1, 5, 9, 2, 6});
  st::exclusive_scan(device(), digits.view(), digits.view());
  EXPECT_EQ(digits.read(), (ints{0, 3, 4, 8, 9, 14, 23, 25}));

  for_each_layout([](const layout& l) {
    ints values = random_values<int>(l.n + l.offset[1], -100, 100);
    device_array<int> memory(values, l.offset[0]);
    st::exclusive_scan(device(), st::view(memory.data(), l.n), st::view(memory.data() + l.offset[1], l.n));
    const ints before = values;
    std::exclusive_scan(before.begin(), before.begin() + l.n, values.begin() + l.offset[1], 0);
    EXPECT_TRUE(same(memory.read(), values));
  });
}

// The longest has three levels of tiles on a GPU.
TEST_F(Scan, KeepsOperandsInOrder) {
  for (const index_t n : {1, 130, 4'097, 140'000, 4'400'000}) {
    const auto maps = tabulate<affine>(n, [](index_t) { return make_affine{}(random_engine()()); });
    device_array<affine> in(maps, n % 2);
    st::inclusive_scan(device(), in.view(), in.view(), st::fold(compose{}));
    std::vector<affine> expected(n);
    std::inclusive_scan(maps.begin(), maps.end(), expected.begin(), compose{});
    EXPECT_TRUE(same(in.read(), expected));
  }
}

// Both are past the 64 bytes that scans treat as small. SYCL's CPU device compiles the larger for a minute.
constexpr int wide_words = SEETHRU_DEFAULT_SYCL ? 17 : 64;
using wide = record<std::uint32_t, wide_words>;

struct add_words {
  SEETHRU_FN wide operator()(wide a, const wide& b) const {
    for (int w = 0; w < wide_words; ++w) a.word[w] += b.word[w];
    return a;
  }
};

TEST_F(Scan, TakesLargeAccumulators) {
  const auto values = random_objects<wide>(2'500);
  device_array<wide> in(values);
  st::inclusive_scan(device(), in.view(), in.view(), st::fold(add_words{}));
  std::vector<wide> expected(values.size());
  std::inclusive_scan(values.begin(), values.end(), expected.begin(), add_words{});
  EXPECT_TRUE(same(in.read(), expected));
}

#if SEETHRU_DEFAULT_CUDA
struct add_pairs {
  SEETHRU_FN __half2 operator()(__half2 a, __half2 b) const { return __hadd2(a, b); }
};

// It has a copy constructor of its own.
TEST_F(Scan, TakesHalf2) {
  constexpr index_t n = 1'000;
  auto halves = st::upload(
      device(), tabulate<st::half>(2 * n, [](index_t i) { return static_cast<float>(1 + i % 2); }));
  const auto pairs = st::view(reinterpret_cast<__half2*>(halves.data()), n);
  const __half2 total = st::reduce(device(), pairs, st::fold(add_pairs{}));
  EXPECT_EQ(static_cast<float>(total.y), 2 * n);
  st::inclusive_scan(device(), pairs, pairs, st::fold(add_pairs{}));
  EXPECT_TRUE(same(st::download(device(), halves), tabulate<st::half>(2 * n, [](index_t i) {
                     return static_cast<float>((i / 2 + 1) << (i % 2));
                   })));
}
#endif

TEST_F(Scan, GoesAlongAnyAxesOfAnyBox) {
  const auto check = [](const random_box& box, const indices& axes) {
    constexpr affine init{3, 5};
    const auto values = random_objects<std::uint32_t>(box.span);
    device_array<std::uint32_t> in(values, random_between(0, 3));
    auto out = zeros<affine>(product(box.extents), random_between(0, 1));
    st::exclusive_scan(device(), st::along(st::map(make_affine{}, box.over(in.data())), axes), out.view(),
                       st::fold(init, compose{}));

    indices group_steps(st::max_rank);
    index_t groups = 1;
    for (index_t axis = 0; axis < st::max_rank; ++axis) {
      if (std::count(axes.begin(), axes.end(), axis) == 0)
        group_steps[axis] = std::exchange(groups, groups * box.extents[axis]);
    }
    const indices group_of = offsets_of(box.extents, group_steps);
    const indices offsets = box.offsets();
    std::vector<affine> totals(groups, init);
    const auto next = [&](index_t i) {
      affine& total = totals[group_of[i]];
      return std::exchange(total, compose{}(total, make_affine{}(values[offsets[i]])));
    };
    EXPECT_TRUE(same(out.read(), tabulate<affine>(product(box.extents), next)))
        << box << " along " << testing::PrintToString(axes);
  };
  for_random_extents(120, [&](const indices& extents) {
    indices axes = random_order(st::max_rank);
    axes.resize(random_between(1, st::max_rank));
    check(random_box(extents, true), axes);
  });
  // Few long columns look back, or are cut into splits. Planes put groups side by side that are not
  // neighbours.
  for (const index_t columns : {2, 3, 11, 32, 33})
    check(random_box({1, 1, 1, 1, 1, 1, 200'000 / columns, columns}, true), {6});
  check(random_box({1, 1, 1, 1, 1, 3, 9'001, 5}, true), {6});
  // Strips widen once there are columns enough to fill the device.
  for (const index_t columns : {300, 7'001, 27'001, 110'001})
    check(random_box({1, 1, 1, 1, 1, 1, (300'000 / columns) + 33, columns}, true), {6});
}

TEST_F(Scan, OfSegmentsCountsFromEachStartAndLeavesTheRest) {
  for_each_mix([](indices offsets) {
    const index_t margin = random_between(0, 2) * random_between(1, 5'000);
    for (index_t& offset : offsets) offset += margin;
    const auto values = random_values<float>(offsets.back() + margin, 0, 1'000);
    device_array<float> in(values);
    device_array<index_t> bounds(offsets);
    ints expected(values.size(), -7);
    device_array<int> out(expected, 1);
    st::inclusive_scan(device(), st::segments(in.view(), bounds.view()), st::zip(out.view(), st::discard),
                       st::argmax);
    for (std::size_t k = 1; k < offsets.size(); ++k) {
      for (index_t i = offsets[k - 1], best = i; i < offsets[k]; ++i) {
        if (values[i] > values[best]) best = i;
        expected[i] = static_cast<int>(best - offsets[k - 1]);
      }
    }
    EXPECT_TRUE(same(out.read(), expected));
  });
}

struct same_tens {
  SEETHRU_FN bool operator()(double a, double b) const {
    return static_cast<int>(a / 10) == static_cast<int>(b / 10);
  }
};

TEST_F(Scan, OfRunsMayBeWrittenOverItsKeys) {
  for_each_mix([](const indices& offsets) {
    const ints tens = keys_for(offsets);
    const index_t n = offsets.back();
    const auto values = random_values<double>(n, 0, 100);
    device_array<double> keys(tabulate<double>(n, [&](index_t i) { return 10 * tens[i] + i % 10; }));
    device_array<double> in(values, 1);
    st::inclusive_scan(device(), st::runs(in.view(), keys.view(), same_tens{}), keys.view());
    std::vector<double> expected = values;
    for (index_t i = 1; i < n; ++i) expected[i] += tens[i] == tens[i - 1] ? expected[i - 1] : 0;
    EXPECT_TRUE(same(keys.read(), expected));
  });
}

TEST_F(Scan, GivesTheSameBitsEveryTime) {
  constexpr index_t n = 250'000;
  device_array<double> in(std::vector<double>(n, 0.1));
  auto keys = zeros<double>(n);
  auto out = zeros<double>(n);
  const auto scan = [&] {
    st::inclusive_scan(device(), st::runs(in.view(), keys.view(), same_tens{}), out.view());
    return out.read();
  };
  const auto first = scan();
  EXPECT_NEAR(first.back(), 25'000, 1e-9);
  for (int run = 0; run < (device_is_gpu() ? 100 : 5); ++run) ASSERT_TRUE(same(scan(), first));
}

TEST_F(Scan, RunsBackwardThroughFlippedRowsOfAnyLength) {
  for (const index_t columns : {1, 5, 31, 64, 200, 777, 20'000}) {
    const index_t rows = 1 + 40'000 / columns;
    const index_t pitch = columns + random_between(0, 1) * random_between(1, 9);
    const auto values = random_objects<std::uint16_t>(rows * pitch);
    device_array<std::uint16_t> in(values, random_between(0, 7));
    auto expected = values;
    device_array<std::uint16_t> out(expected, random_between(0, 7));
    const auto flipped = [&](auto& array) {
      return array.view().reshape(rows, pitch).slice(1, 0, columns).flip(1);
    };
    st::inclusive_scan(device(), flipped(in), flipped(out));
    std::uint16_t total = 0;
    for (const index_t i : offsets_of({rows, columns}, {pitch, -1}, columns - 1))
      expected[i] = total += values[i];
    EXPECT_TRUE(same(out.read(), expected)) << columns << " columns, " << pitch << " apart";
  }
}

}  // namespace
}  // namespace tests
