// Reductions of segments and of runs of keys.
#include <climits>
#include <numeric>

#include "support/affine.hpp"
#include "support/device.hpp"
#include "support/lengths.hpp"

namespace tests {
namespace {

using Segments = needs_device;

TEST_F(Segments, KeepOrderAndApplyInitOnceInAnyMixOfLengths) {
  for_each_mix([](indices offsets) {
    constexpr affine init{3, 5};
    const index_t margin = random_between(0, 2) * random_between(1, 5'000);
    for (index_t& offset : offsets) offset += margin;
    const index_t count = std::ssize(offsets) - 1;
    const auto values = random_objects<std::uint32_t>(offsets.back() + margin);
    device_array<std::uint32_t> in(values, random_between(0, 3));
    device_array<int> bounds(ints(offsets.begin(), offsets.end()));
    auto out = zeros<affine>(count);
    st::reduce_into(device(), st::segments(st::map(make_affine{}, in.view()), bounds.view()), out.view(),
                    st::fold(init, compose{}));
    const auto in_order = [&](index_t k) {
      affine total = init;
      for (index_t i = offsets[k]; i < offsets[k + 1]; ++i)
        total = compose{}(total, make_affine{}(values[i]));
      return total;
    };
    EXPECT_TRUE(same(out.read(), tabulate<affine>(count, in_order)));
  });
}

struct made_from_int {
  int value = 0;
  made_from_int() = default;
  SEETHRU_FN made_from_int(int given) : value(given) {}  // NOLINT(*-explicit-*)
};

/// Of [8, 6, 7, 5, 3, 0, 9].
ints minima(const ints& offsets, index_t count) {
  device_array<int> in({8, 6, 7, 5, 3, 0, 9});
  device_array<int> bounds(offsets);
  auto out = zeros<made_from_int>(count);
  st::reduce_into(device(), st::segments(in.view(), bounds.view()), out.view(), st::min);
  const auto results = out.read();
  return tabulate<int>(count, [&](index_t k) { return results[k].value; });
}

TEST_F(Segments, WorkInTheElementsTypeAndNotTheOutputs) {
  EXPECT_EQ(minima({0, 3, 3, 7}, 3), (ints{6, INT_MAX, 0}));
}

TEST_F(Segments, NeedOneMoreOffsetThanResults) {
  EXPECT_EQ(minima({4}, 0), ints{});
  EXPECT_TRUE(refuses([] { minima({0, 3, 7}, 3); }, {"needs 2", "has 3"}));
  EXPECT_TRUE(refuses([] { minima({}, 0); }, {"offsets is empty"}));
}

/// A GPU prints the message and faults, and the exception that reports it ends a program that does not catch
/// it.
void run_to_the_end(const ints& offsets) noexcept {  // NOLINT(bugprone-exception-escape)
  minima(offsets, std::ssize(offsets) - 1);
}

using SegmentsDeathTest = needs_device;

TEST_F(SegmentsDeathTest, BadOffsetsStopTheProgram) {
  if (SEETHRU_DEFAULT_SYCL) GTEST_SKIP() << "SYCL leaves assertions to the implementation";
  EXPECT_DEATH(run_to_the_end({0, 5, 3, 7}), "offsets must not decrease");
  EXPECT_DEATH(run_to_the_end({0, 8}), "offsets must not decrease");
}

using ReduceByKey = needs_device;

/// The mean of each run, and where its least element is.
index_t summarise(st::strided_view<int, 1> keys, st::dense_view<float, 1> in, st::dense_view<int, 1> keys_out,
                  st::dense_view<float, 1> means, st::dense_view<int, 1> lowest) {
  return st::reduce_by_key(device(), keys, in, keys_out, st::zip(means, st::zip(lowest, st::discard)),
                           st::together(st::mean, st::argmin));
}

TEST_F(ReduceByKey, GivesEachRunItsFirstKeyAndItsResult) {
  for_each_mix([](indices offsets) {
    offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
    const index_t count = std::ssize(offsets) - 1;
    const auto values = random_values<float>(offsets.back(), 0, 100);
    device_array<int> keys(keys_for(offsets), random_between(0, 3));
    device_array<float> in(values, random_between(0, 3));
    auto keys_out = zeros<int>(count);
    auto means = zeros<float>(count);
    auto lowest = zeros<int>(count);
    EXPECT_EQ(summarise(keys.view(), in.view(), keys_out.view(), means.view(), lowest.view()), count);

    EXPECT_TRUE(same(keys_out.read(), tabulate<int>(count, [](index_t k) { return k % 3; })));
    const auto start = [&](index_t k) { return values.begin() + offsets[k]; };
    const auto least = [&](index_t k) { return std::min_element(start(k), start(k + 1)) - start(k); };
    EXPECT_TRUE(same(lowest.read(), tabulate<int>(count, least)));
    const auto found = means.read();
    for (index_t k = 0; k < count; ++k)
      ASSERT_NEAR(found[k], std::accumulate(start(k), start(k + 1), 0.0) / (start(k + 1) - start(k)), 1e-4);
  });
}

TEST_F(ReduceByKey, GivesWhatFitsAndThenThrows) {
  device_array<int> keys({4, 4, 5, 6, 6});
  device_array<float> in({3, 1, 7, 2, 4});
  auto means = zeros<float>(2);
  auto lowest = zeros<int>(2);
  const auto over_its_keys = [&] {
    summarise(keys.view(), in.view(), keys.view(), means.view(), lowest.view());
  };
  EXPECT_TRUE(refuses(over_its_keys, {"out needs 3", "has 2"}));
  EXPECT_EQ(keys.read(), (ints{4, 5, 6, 6, 6}));
  EXPECT_EQ(means.read(), (std::vector<float>{2, 7}));
  EXPECT_EQ(lowest.read(), (ints{1, 0}));
}

TEST_F(ReduceByKey, BroadcastsItsKeys) {
  device_array<int> keys({4, 9});
  device_array<float> in({3, 1, 8});
  auto keys_out = zeros<int>(1);
  auto means = zeros<float>(1);
  auto lowest = zeros<int>(1);
  const auto with_keys = [&](index_t count) {
    return summarise(st::view(keys.data(), count), in.view(), keys_out.view(), means.view(), lowest.view());
  };
  EXPECT_EQ(with_keys(1), 1);
  EXPECT_EQ(means.read()[0], 4);
  EXPECT_TRUE(refuses([&] { with_keys(2); }, {"keys", "(2)", "(3)"}));
}

TEST_F(Segments, CountPositionsFromTheirOwnStarts) {
  const auto check = [](const indices& offsets) {
    const index_t count = std::ssize(offsets) - 1;
    const auto values = random_values<std::int16_t>(offsets.back(), 0, 300);
    device_array<std::int16_t> in(values, random_between(0, 7));
    device_array<index_t> bounds(offsets);
    auto out = zeros<int>(count);
    st::reduce_into(device(), st::segments(in.view(), bounds.view()), st::zip(out.view(), st::discard),
                    st::argmax);
    const auto first_maximum = [&](index_t k) -> index_t {
      const auto first = values.begin() + offsets[k];
      return offsets[k] == offsets[k + 1] ? -1
                                          : std::max_element(first, values.begin() + offsets[k + 1]) - first;
    };
    EXPECT_TRUE(same(out.read(), tabulate<int>(count, first_maximum)));
  };
  for_each_mix(check);
  // Many short ones, and now and then a long one.
  indices offsets{0};
  while (offsets.back() < 50'000)
    offsets.push_back(offsets.back() + (random_between(0, 200) == 0 ? 100 : random_between(0, 9)));
  check(offsets);
}

TEST_F(Segments, CountTheirElementsAcrossRowsOfAnyLength) {
  for (const index_t columns : {3, 20, 700, 5'000'000}) {
    const index_t rows = 1 + 40'000 / columns;
    const auto values = random_values<std::uint8_t>(rows * (columns + 1), 0, 255);
    indices offsets{1};
    while (offsets.back() < rows * columns)
      offsets.push_back(
          std::min(offsets.back() + random_between(1, 2 << random_between(0, 10)), rows * columns));
    const index_t count = std::ssize(offsets) - 1;

    device_array<std::uint8_t> in(values);
    device_array<index_t> bounds(offsets);
    auto out = zeros<float>(count);
    const auto cropped = in.view().reshape(rows, columns + 1).slice(1, 0, columns);
    st::reduce_into(device(), st::segments(cropped, bounds.view()), out.view(), st::mean);
    const auto mean = [&](index_t k) {
      double sum = 0;
      for (index_t i = offsets[k]; i < offsets[k + 1]; ++i) sum += values[i + i / columns];
      return sum / static_cast<double>(offsets[k + 1] - offsets[k]);
    };
    EXPECT_TRUE(same(out.read(), tabulate<float>(count, mean))) << columns << " columns";
  }
}

}  // namespace
}  // namespace tests
