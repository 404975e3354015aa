// select, select_if, nonzero, unique and partition.
#include <iterator>

#include "support/device.hpp"
#include "support/functions.hpp"
#include "support/guarded_pages.hpp"
#include "support/layouts.hpp"
#include "support/lengths.hpp"

namespace tests {
namespace {

using Select = needs_device;
using bytes = std::vector<std::uint8_t>;

/// None, a few, half, nearly all or all of them are nonzero.
bytes random_flags(index_t n) {
  const index_t per_thousand = std::array{0, 1, 60, 500, 990, 1'000}[random_between(0, 5)];
  return tabulate<std::uint8_t>(
      n, [&](index_t i) { return random_between(0, 999) < per_thousand ? 1 + i % 255 : 0; });
}

TEST_F(Select, PartitionKeepsOrderInBoth) {
  for_each_layout([](const layout& l) {
    const ints values = random_objects<int>(l.n);
    const bytes chosen = random_flags(l.n);
    ints expected[2];
    for (index_t i = 0; i < l.n; ++i) expected[chosen[i] != 0 ? 0 : 1].push_back(values[i]);
    device_array<int> in(values, l.offset[0]);
    device_array<std::uint8_t> flags(chosen, l.offset[1]);
    auto kept = zeros<int>(std::ssize(expected[0]), l.offset[2]);
    auto rest = zeros<int>(std::ssize(expected[1]), l.offset[3]);
    EXPECT_EQ(st::partition(device(), in.view(), flags.view(), kept.view(), rest.view()),
              std::ssize(expected[0]));
    EXPECT_TRUE(same(kept.read(), expected[0]));
    EXPECT_TRUE(same(rest.read(), expected[1]));
  });
}

TEST_F(Select, PartitionNamesTheOutputThatIsTooSmall) {
  device_array<int> in({1, 2, 3});
  device_array<std::uint8_t> flags({0, 1, 0});
  auto kept = zeros<int>(1);
  auto rest = zeros<int>(1);
  EXPECT_TRUE(refuses([&] { st::partition(device(), in.view(), flags.view(), kept.view(), rest.view()); },
                      {"rest needs 2", "has 1"}));
  EXPECT_EQ(rest.read(), ints{1});
}

TEST_F(Select, AnOutputThatIsTooSmallGetsWhatFitsEvenInPlace) {
  for_each_layout([](const layout& l) {
    const index_t one_in = random_between(0, 1) == 0 ? 2 : 100;
    ints values =
        tabulate<int>(l.n, [&](index_t i) { return 2 * i + (random_between(1, one_in) == 1 ? 1 : 0); });
    ints odd;
    std::copy_if(values.begin(), values.end(), std::back_inserter(odd), is_odd{});
    const index_t room = random_between(0, std::ssize(odd));
    device_array<int> memory(values, l.offset[0]);
    device_array<index_t> count({-1});
    st::select_if_into(device(), memory.view(), is_odd{}, st::view(memory.data(), room), count.view());
    EXPECT_EQ(count.read()[0], std::ssize(odd));
    std::copy_n(odd.begin(), room, values.begin());
    EXPECT_TRUE(same(memory.read(), values));
  });
}

TEST_F(Select, RefusesWrongSizes) {
  device_array<int> in({1, 3, 4, 5});
  auto out = zeros<int>(2);
  EXPECT_TRUE(
      refuses([&] { st::select_if(device(), in.view(), is_odd{}, out.view()); }, {"needs 3", "has 2"}));
  EXPECT_EQ(out.read(), (ints{1, 3}));
  auto counts = zeros<index_t>(2);
  EXPECT_TRUE(refuses([&] { st::select_if_into(device(), in.view(), is_odd{}, out.view(), counts.view()); },
                      {"count must have one element", "(2)"}));
}

/// Counts its calls on 0, in place of dividing by it.
struct divides_100 {
  int* faults;
  SEETHRU_FN int operator()(int x) const { return x == 0 ? ++*faults : 100 / x; }
};

TEST_F(Select, RunsNoFunctionOnARejectedElement) {
  device_array<int> in({1, 0, 4});
  device_array<float> flags({0.5F, 0, -1});
  auto faults = zeros<int>(1);
  auto out = zeros<int>(2);
  const auto quotients = st::map(divides_100{faults.data()}, in.view());
  EXPECT_EQ(st::select(device(), quotients, flags.view(), out.view()), 2);
  EXPECT_EQ(out.read(), (ints{100, 25}));
  EXPECT_EQ(faults.read()[0], 0);
  EXPECT_TRUE(refuses([&] { st::select(device(), quotients, st::view(flags.data(), 2), out.view()); },
                      {"flags", "(2)", "(3)"}));
}

TEST_F(Select, NonzeroGivesRowMajorPositionsInAnyBox) {
  for_random_extents(120, [](const indices& extents) {
    const random_box box(extents, true);
    const bytes chosen = random_flags(box.span);
    const indices offsets = box.offsets();
    ints expected;
    for (index_t i = 0; i < product(extents); ++i) {
      if (chosen[offsets[i]] != 0) expected.push_back(static_cast<int>(i));
    }
    device_array<std::uint8_t> flags(chosen, random_between(0, 15));
    auto out = zeros<int>(std::ssize(expected));
    EXPECT_EQ(st::nonzero(device(), box.over(flags.data()), out.view()), std::ssize(expected)) << box;
    EXPECT_TRUE(same(out.read(), expected)) << box;
  });
}

TEST_F(Select, UniqueKeepsTheFirstOfEachRun) {
  for_each_mix([](const indices& offsets) {
    ints keys = keys_for(offsets);
    device_array<int> in(keys, random_between(0, 3));
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    auto out = zeros<int>(std::ssize(keys));
    EXPECT_EQ(st::unique(device(), in.view(), out.view()), std::ssize(keys));
    EXPECT_TRUE(same(out.read(), keys));
  });
}

TEST_F(Select, UniqueReadsNothingOutsideItsInput) {
  if (SEETHRU_DEFAULT_SYCL && device_is_gpu()) GTEST_SKIP() << "the guard pages are the host's";
  const guarded_pages pages(5'001 * sizeof(int));
  for (const index_t n : {10, 5'001}) {
    for (const bool at_end : {false, true}) {
      device_array<int> out({7});
      EXPECT_EQ(st::unique(device(), st::view(pages.place<int>(n, at_end), n), out.view()), 1);
      EXPECT_EQ(out.read(), ints{0});
    }
  }
}

TEST_F(Select, TakesWholeRowsByBroadcastFlags) {
  for (const index_t columns : {2, 7, 32, 100, 5'001}) {
    const index_t rows = 3 + 60'000 / columns;
    const auto flags = random_values<std::uint8_t>(rows, 0, 1);
    device_array<std::uint8_t> keep(flags);
    ints expected;
    for (index_t i = 0; i < rows * columns; ++i) {
      if (flags[i / columns] != 0) expected.push_back(static_cast<int>(i));
    }
    auto out = zeros<int>(std::ssize(expected));
    EXPECT_EQ(st::select(device(), st::iota(rows * columns).reshape(rows, columns),
                         keep.view().reshape(rows, 1), out.view()),
              std::ssize(expected));
    EXPECT_TRUE(same(out.read(), expected)) << columns << " columns";
  }
}

// In so large a call one position stands for a whole row, or for an even part of one.
TEST_F(Select, PartitionsManyRowsAndGivesWhatFits) {
  for (const index_t columns : {3, 12, 101, 4'096}) {
    const index_t rows = 2'400'000 / columns;
    const auto flags = random_values<std::uint8_t>(rows, 0, 1);
    device_array<std::uint8_t> keep(flags);
    ints expected[2];
    for (index_t i = 0; i < rows * columns; ++i) expected[flags[i / columns]].push_back(static_cast<int>(i));
    const index_t kept = std::ssize(expected[1]);
    expected[1].resize(kept - columns - 1);

    auto chosen = zeros<int>(std::ssize(expected[1]));
    auto rest = zeros<int>(std::ssize(expected[0]));
    auto count = zeros<index_t>(1);
    st::partition_into(device(), st::iota(rows * columns).reshape(rows, columns),
                       keep.view().reshape(rows, 1), chosen.view(), rest.view(), count.view());
    EXPECT_EQ(count.read()[0], kept);
    EXPECT_TRUE(same(chosen.read(), expected[1])) << columns << " columns";
    EXPECT_TRUE(same(rest.read(), expected[0])) << columns << " columns";
  }
}

}  // namespace
}  // namespace tests
