// Random sorts, choices, merges and searches, against the standard library's.
#include "../support/sorting.hpp"
#include "elements.hpp"

namespace tests {
namespace {

using Differential = differential_test;

// An ordering has an `element`, the library's `order()`, and `less` in plain form.

struct rising_floats {
  using element = float;
  static auto order() { return st::ascending; }
  static bool less(float a, float b) { return plainly_less{}(a, b); }
};

struct falling_low_bits {
  using element = std::uint16_t;
  static auto order() { return st::on(low_bits<std::uint8_t>{}, st::descending); }
  static bool less(element a, element b) { return a % 16 > b % 16; }
};

template <class Record>
struct by_first_word {
  using element = Record;
  SEETHRU_FN bool operator()(const Record& a, const Record& b) const {
    return a.word[0] % 64 < b.word[0] % 64;
  }
  static auto order() { return by_first_word{}; }
  static bool less(const Record& a, const Record& b) { return order()(a, b); }
};

template <class Ordering, class Grouping>
void sort_with_values(random_case& drawn) {
  using element = typename Ordering::element;
  const auto in = drawn.input<element>(random_case::extents(sizeof(element)));
  const Grouping groups(drawn, in.box.extents);
  const auto out = drawn.output<element>(in.box.extents, in);
  const auto moved = drawn.dense_output<int>(in.size());

  auto expected = random_case::expect(out);
  auto expected_moved = random_case::expect(moved);
  const std::vector<element> keys = in.values();
  for (const indices& members : groups.members) {
    const indices ranks = sorted_ranks(keys, members, Ordering::less);
    for (std::size_t j = 0; j < members.size(); ++j) {
      expected.set(members[j], keys[members[ranks[j]]]);
      expected_moved.set(members[j], static_cast<int>(members[ranks[j]]));
    }
  }
  const auto positions = st::view(st::counting_iterator<int>(0), in.view().shape());
  st::sort_by_key(drawn.ex, groups.of(in.view()), positions, out.view(),
                  st::map_output(moved.dense(), owning_identity{}), Ordering::order());
  drawn.ex.wait();
  EXPECT_TRUE(expected.holds()) << "from " << in.box;
  EXPECT_TRUE(expected_moved.holds()) << "from " << in.box;
  EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Differential, SortsFloatsAlongAxes) { for_cases(sort_with_values<rising_floats, by_axes>); }
TEST_F(Differential, SortsSegmentsByAFunction) {
  for_cases(sort_with_values<by_first_word<three_bytes>, by_segments>);
}
TEST_F(Differential, SortsKilobytes) { for_cases(sort_with_values<by_first_word<kilobyte>, as_a_whole>); }

void choose_along_axes(random_case& drawn) {
  using element = falling_low_bits::element;
  const auto in = drawn.input<element>(random_case::extents(sizeof(element)));
  if (in.size() == 0) return;
  const by_axes groups(drawn, in.box.extents);
  const index_t count = std::ssize(groups.members);
  const index_t k = 1 + (random_between(0, std::ssize(groups.members[0]) - 1) >> random_between(0, 8));
  const auto best = drawn.dense_output<element>(count * k, in);
  const auto positions = drawn.dense_output<int>(count * k);
  const auto last = drawn.dense_output<element>(count);

  auto expected = random_case::expect(best);
  auto expected_positions = random_case::expect(positions);
  auto expected_last = random_case::expect(last);
  const std::vector<element> keys = in.values();
  for (index_t group = 0; group < count; ++group) {
    const indices& members = groups.members[group];
    const indices ranks = sorted_ranks(keys, members, falling_low_bits::less);
    for (index_t j = 0; j < k; ++j) {
      expected.set(group * k + j, keys[members[ranks[j]]]);
      expected_positions.set(group * k + j, static_cast<int>(ranks[j]));
    }
    expected_last.set(group, keys[members[ranks[k - 1]]]);
  }
  st::kth(drawn.ex, groups.of(in.view()), k - 1, last.dense(), falling_low_bits::order());
  st::top_k(drawn.ex, groups.of(in.view()), k, best.dense(), positions.dense(), falling_low_bits::order());
  drawn.ex.wait();
  EXPECT_TRUE(expected.holds() && expected_positions.holds()) << k << " from " << in.box;
  EXPECT_TRUE(expected_last.holds()) << k << " from " << in.box;
}

TEST_F(Differential, ChoosesAlongAxes) { for_cases(choose_along_axes); }

void merge_and_search(random_case& drawn) {
  const auto sorted_input = [&] {
    std::vector<float> keys = random_keys_of<float>(random_case::length(8));
    std::stable_sort(keys.begin(), keys.end(), plainly_less{});
    return drawn.dense_input(keys);
  };
  const auto a = sorted_input();
  const auto b = sorted_input();
  const auto merged = drawn.dense_output<float>(a.size() + b.size(), a);
  const auto bounds = drawn.dense_output<int>(b.size());

  auto expected = random_case::expect(merged);
  auto expected_bounds = random_case::expect(bounds);
  const std::vector<float> first = a.values();
  std::vector<float> both = first;
  for (const float needle : b.values()) {
    const auto bound = std::upper_bound(first.begin(), first.end(), needle, plainly_less{}) - first.begin();
    expected_bounds.set(std::ssize(both) - a.size(), static_cast<int>(bound));
    both.push_back(needle);
  }
  std::inplace_merge(both.begin(), both.begin() + a.size(), both.end(), plainly_less{});
  for (index_t i = 0; i < merged.size(); ++i) expected.set(i, both[i]);
  st::upper_bound(drawn.ex, a.dense(), b.dense(), bounds.dense());
  st::merge(drawn.ex, a.dense(), b.dense(), merged.dense());
  drawn.ex.wait();
  EXPECT_TRUE(expected_bounds.holds());
  EXPECT_TRUE(expected.holds());
}

TEST_F(Differential, MergesAndSearches) { for_cases(merge_and_search); }

}  // namespace
}  // namespace tests
