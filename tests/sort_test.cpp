// sort, argsort and sort_by_key, against std::stable_sort.
#include <limits>

#include "support/metered_memory.hpp"
#include "support/sorting.hpp"

namespace tests {
namespace {

using Sort = needs_device;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// Around the ends of threads' shares, of tiles, and of the CPU's buffers.
const std::vector<index_t>& sorted_lengths() {
  static const std::vector<index_t> all{
      0,   1,   2,     3,     15,    16,    17,    33,     100,
      511, 513, 2'048, 2'049, 4'096, 4'353, 9'000, 20'011, SEETHRU_DEFAULT_SYCL ? 30'000 : 300'001};
  return all;
}

template <class T, class Order, class Less>
void expect_whole_sorts(Order order, Less less) {
  for (const index_t n : sorted_lengths()) {
    for (int round = 0; round < (SEETHRU_DEFAULT_SYCL ? 1 : 6); ++round) {
      std::vector<T> keys = random_keys_of<T>(n);
      device_array<T> in(keys, round % 3);
      device_array<T> out = zeros<T>(n, round % 2);
      const bool is_in_place = random_between(0, 1) == 0;
      st::sort(device(), in.view(), is_in_place ? in.view() : out.view(), order);
      std::stable_sort(keys.begin(), keys.end(), less);
      ASSERT_TRUE(same(is_in_place ? in.read() : out.read(), keys)) << n << " keys, round " << round;
    }
  }
}

TEST_F(Sort, Floats) { expect_whole_sorts<float>(st::ascending, plainly_less{}); }
TEST_F(Sort, BytesDescending) { expect_whole_sorts<std::int8_t>(st::descending, plainly_greater{}); }
TEST_F(Sort, LongIntegers) { expect_whole_sorts<std::int64_t>(st::ascending, plainly_less{}); }
TEST_F(Sort, Halves) { expect_whole_sorts<st::half>(st::descending, plainly_greater{}); }

#if !SEETHRU_DEFAULT_SYCL
enum class wide_name : __int128_t {};  // NOLINT(performance-enum-size)

TEST_F(Sort, EnumerationsOf128Bits) {
  auto names = tabulate<wide_name>(
      9'000, [](index_t i) { return __int128_t{i * 7'919 % 1'000 - 500} * (__int128_t{1} << i % 90); });
  device_array<wide_name> data(names);
  st::sort(device(), data.view(), data.view());
  std::sort(names.begin(), names.end());
  EXPECT_TRUE(same(data.read(), names));
}
#endif

template <class A, class B>
int on(const A& /*a*/, const B& /*b*/) {
  return 7;
}

TEST(SortNames, AProgramsOwnAreStillFound) { EXPECT_EQ(on(st::iota(3), plainly_less{}), 7); }

struct by_low_bits {
  SEETHRU_FN bool operator()(unsigned a, unsigned b) const { return a % 1024 < b % 1024; }
};

TEST_F(Sort, ByAnyFunction) { expect_whole_sorts<unsigned>(by_low_bits{}, by_low_bits{}); }

struct reading {
  double value;
  std::int16_t station;
  std::int16_t spare[3];
};

TEST_F(Sort, BySeveralPartsInTurn) {
  const auto order =
      st::together(st::on(&reading::station, st::descending), st::on(&reading::value, st::ascending));
  expect_whole_sorts<reading>(order, [](const reading& a, const reading& b) {
    return a.station != b.station ? a.station > b.station : plainly_less{}(a.value, b.value);
  });
}

TEST_F(Sort, LargeElementsGoPartByPart) {
  using row = st::array<std::int16_t, 20>;
  expect_whole_sorts<row>(st::ascending, [](const row& a, const row& b) {
    return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());
  });
}

template <class Groups>
ints argsorted(const Groups& groups, index_t n, auto order) {
  auto out = zeros<int>(n);
  st::argsort(device(), groups, out.view(), order);
  return out.read();
}

TEST_F(Sort, ZerosAreEqualAndNaNsComeLast) {
  device_array<float> zeroes({+0.0F, -0.0F, +0.0F});
  EXPECT_EQ(argsorted(zeroes.view(), 3, st::ascending), (ints{0, 1, 2}));
  device_array<float> some({2, -not_a_number, 1});
  st::sort(device(), some.view(), some.view());
  EXPECT_TRUE(same(some.read(), {1, 2, -not_a_number}));
}

TEST_F(Sort, DescendingIsStable) {
  device_array<float> keys({5, 7, 5});
  EXPECT_EQ(argsorted(keys.view(), 3, st::descending), (ints{1, 0, 2}));
}

TEST_F(Sort, ZippedColumnsCompareInTurn) {
  const index_t n = 10'000;
  const auto first = random_values<std::int8_t>(n, -3, 3);
  const auto second = random_keys_of<float>(n);
  device_array<std::int8_t> a(first);
  device_array<float> b(second);
  st::sort(device(), st::zip(a.view(), b.view()), st::zip(a.view(), b.view()));

  const auto all = tabulate<index_t>(n, std::identity{});
  const auto ranks = sorted_ranks(all, all, [&](index_t i, index_t j) {
    return first[i] != first[j] ? first[i] < first[j] : plainly_less{}(second[i], second[j]);
  });
  EXPECT_TRUE(same(a.read(), tabulate<std::int8_t>(n, [&](index_t i) { return first[ranks[i]]; })));
  EXPECT_TRUE(same(b.read(), tabulate<float>(n, [&](index_t i) { return second[ranks[i]]; })));
}

/// Sorts `groups(view of the keys)` with and without values. `members` lists each group's positions.
template <class Groups>
void expect_sorted_groups(const std::vector<float>& keys, const std::vector<std::vector<index_t>>& members,
                          const Groups& groups) {
  const index_t n = std::ssize(keys);
  std::vector<float> sorted = keys;
  auto positions = tabulate<std::int16_t>(n, std::identity{});
  ints ranks(n);
  const auto names = positions;
  for (const auto& group : members) {
    const auto order = sorted_ranks(keys, group, plainly_less{});
    for (std::size_t j = 0; j < group.size(); ++j) {
      sorted[group[j]] = keys[group[order[j]]];
      positions[group[j]] = names[group[order[j]]];
      ranks[group[j]] = static_cast<int>(order[j]);
    }
  }

  device_array<float> in(keys, 1);
  ASSERT_TRUE(same(argsorted(groups(in.view()), n, st::ascending), ranks));
  device_array<float> alone(keys);
  st::sort(device(), groups(alone.view()), alone.view());
  ASSERT_TRUE(same(alone.read(), sorted));
  device_array<std::int16_t> values(names);
  st::sort_by_key(device(), groups(in.view()), groups(values.view()).elements, in.view(), values.view());
  ASSERT_TRUE(same(in.read(), sorted));
  ASSERT_TRUE(same(values.read(), positions));
}

TEST_F(Sort, RowsAndColumns) {
  for (const index_t length : sorted_lengths()) {
    for (const index_t inner : {1, 3}) {
      const index_t outer = random_between(1, 1 + 12'000 / (length * inner + 1));
      std::vector<std::vector<index_t>> members(outer * inner);
      for (index_t group = 0; group < outer * inner; ++group)
        members[group] = tabulate<index_t>(
            length, [&](index_t j) { return (group / inner * length + j) * inner + group % inner; });
      SCOPED_TRACE(testing::Message() << outer << " x " << length << " x " << inner);
      expect_sorted_groups(random_keys_of<float>(outer * length * inner), members, [&](const auto& view) {
        return st::along(view.reshape(outer, length, inner), 1);
      });
    }
  }
}

TEST_F(Sort, SegmentsOfAnyMixOfLengths) {
  for (const int longest_bits : {0, 3, 7, 11, 13, SEETHRU_DEFAULT_SYCL ? 14 : 18}) {
    std::vector<index_t> offsets{random_between(0, 5'000)};
    std::vector<std::vector<index_t>> members;
    while (offsets.back() < std::max(12'000, 3 << longest_bits)) {
      const index_t length = random_between(0, index_t{1} << random_between(0, longest_bits));
      members.push_back(tabulate<index_t>(length, [&](index_t j) { return offsets.back() + j; }));
      offsets.push_back(offsets.back() + length);
    }
    device_array<index_t> bounds(offsets);
    SCOPED_TRACE(longest_bits);
    expect_sorted_groups(random_keys_of<float>(offsets.back() + random_between(0, 40)), members,
                         [&](const auto& view) { return st::segments(view, bounds.view()); });
  }
}

TEST_F(Sort, UncoveredPositionsStay) {
  device_array<float> keys({9, 4, 3, 1});
  device_array<index_t> offsets({1, 3});
  st::sort(device(), st::segments(keys.view(), offsets.view()), keys.view());
  EXPECT_TRUE(same(keys.read(), {9, 3, 4, 1}));
}

TEST_F(Sort, LargeValuesMoveWithComputedKeys) {
  using parcel = st::array<int, 30>;
  const index_t n = 9'001;
  const auto parcels = random_objects<parcel>(n);
  device_array<parcel> values(parcels);
  st::sort_by_key(device(), st::map(st::multiplies{}, st::iota(n), -1), values.view(), st::discard,
                  values.view());
  EXPECT_TRUE(same(values.read(), {parcels.rbegin(), parcels.rend()}));
}

TEST_F(Sort, AnOutputMayOverlapItsInputAnywhere) {
  const index_t n = 20'000;
  std::vector<float> keys = random_values<float>(n + 7, 0, 1'000);
  device_array<float> data(keys);
  st::sort(device(), st::view(data.data(), n), st::view(data.data() + 7, n));
  std::vector<float> sorted(keys.begin(), keys.begin() + n);
  std::sort(sorted.begin(), sorted.end());
  std::copy(sorted.begin(), sorted.end(), keys.begin() + 7);
  EXPECT_TRUE(same(data.read(), keys));
}

TEST_F(Sort, ABadOrderEndsAndGivesOnlyRealElements) {
  for (const index_t n : {100, 30'000}) {
    device_array<unsigned> keys(tabulate<unsigned>(n, [](index_t i) { return i + 1; }));
    st::sort(device(), keys.view(), keys.view(), erratic{});
    for (const unsigned key : keys.read()) ASSERT_TRUE(1 <= key && key <= n) << key;
  }
}

TEST_F(Sort, ScratchIsTwoCopiesAndRunningOutLeavesTheInput) {
  const index_t n = SEETHRU_DEFAULT_SYCL ? 40'000 : 4'000'000;
  const std::vector<float> keys = random_values<float>(n, 0, 1 << 24);
  device_array<float> data(keys);
  metered_memory memory;
  for (int granted = 0;; ++granted) {
    memory.refusal = granted;
    if (!refuses([&] { st::sort(memory.executor(), data.view(), data.view()); }, {"memory"})) break;
    ASSERT_TRUE(same(data.read(), keys)) << "after " << granted << " allocations";
  }
  const std::vector<float> sorted = data.read();
  EXPECT_TRUE(std::is_sorted(sorted.begin(), sorted.end()));
  EXPECT_LE(memory.most, n * 4 * 21 / 10 + (4 << 20));
  EXPECT_EQ(memory.held, 0);
}

TEST_F(Sort, RefusesOutputsAndValuesThatDoNotFit) {
  auto keys = zeros<float>(6);
  auto values = zeros<std::int16_t>(6);
  const auto rows = st::along(keys.view().reshape(1, 2, 3), 1);
  EXPECT_TRUE(
      refuses([&] { st::sort(device(), keys.view(), st::view(keys.data(), 5)); }, {"sort", "out", "6", "5"}));
  EXPECT_TRUE(refuses(
      [&] { st::sort_by_key(device(), rows, values.view().reshape(1, 3, 2), keys.view(), values.view()); },
      {"sort_by_key", "(1, 3, 2)", "(1, 2, 3)"}));
}

#if SEETHRU_DEFAULT_CPU
TEST_F(Sort, ManyThreadsTakeNoMoreScratch) {
  std::vector<std::uint8_t> keys(1 << 20);
  metered_memory memory(st::cpu_executor(64));
  st::sort(memory.executor(), st::along(st::view(keys, 4, -1), 1), keys);
  EXPECT_LE(memory.most, std::ssize(keys) * 21 / 10 + (4 << 20));
}

TEST_F(Sort, StringsOnTheCpu) {
  auto words = tabulate<std::string>(
      40'000, [](index_t i) { return std::string(i % 40, 'x') + std::to_string(i * 7'919 % 1'000); });
  auto sorted = words;
  const auto shorter = [](const std::string& a, const std::string& b) { return a.size() < b.size(); };
  std::stable_sort(sorted.begin(), sorted.end(), shorter);
  st::sort(device(), words, words,
           st::on([](const std::string& word) { return word.size(); }, st::ascending));
  EXPECT_EQ(words, sorted);
  std::stable_sort(sorted.begin(), sorted.end());
  st::sort(device(), words, words);
  EXPECT_EQ(words, sorted);
}
#endif

}  // namespace
}  // namespace tests
