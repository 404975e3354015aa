// What code that was written for other libraries' iterators expects of ours, on the host.
#include <algorithm>
#include <deque>
#include <memory>
#include <ranges>

#include "support/functions.hpp"

namespace tests {
namespace {

int doubled(int x) { return 2 * x; }

TEST(Porting, ArraysAndFunctionsDecay) {
  int data[] = {1, 2, 3};
  int places[] = {2, 0};
  EXPECT_EQ(st::transform_iterator(data, doubled)[2], 6);
  EXPECT_EQ(st::strided_iterator(data, 2)[1], 3);
  EXPECT_EQ(st::permutation_iterator(data, places)[0], 3);
  EXPECT_EQ(static_cast<int>(st::predicate_iterator(data, places, is_odd{})[0]), 0);
  EXPECT_EQ(st::arg_index_iterator(data)[1].value, 2);
  EXPECT_EQ(st::get<1>(st::zip_iterator(data, places)[0]), 2);
  EXPECT_EQ(st::reverse_iterator(data).base(), data);
  st::transform_output_iterator(data, doubled)[0] = 4;
  EXPECT_EQ(data[0], 8);
}

TEST(Porting, PointersToMembersAreFunctions) {
  std::vector<point> points{{1, 2}, {3, 4}};
  st::copy(st::cpu_executor{}, st::map(&point::x, points), st::map(&point::y, points));
  EXPECT_EQ(points[1], (point{3, 3}));
  const std::vector<std::string> words{"a", "bcd"};
  EXPECT_EQ(st::reduce(st::cpu_executor{}, words, st::on(&std::string::length, st::sum)), 4U);
}

TEST(Porting, APredicateMayTakeAMutableReference) {
  ints data{1, 1, 2, 3};
  ints out(4);
  const auto is_large = [](int& x) { return x > 1; };
  const auto is_small = [](auto& x) { return x < 2; };
  EXPECT_EQ(first_n(st::make_predicate_iterator(data.begin(), is_large), 4), (ints{0, 0, 2, 3}));
  EXPECT_EQ(first_n(st::make_predicate_iterator(data.begin(), st::make_counting_iterator(0), is_small), 4),
            (ints{1, 1, 0, 0}));
  EXPECT_EQ(st::select_if(st::cpu_executor{}, st::iota(4), is_small, out), 2);
  EXPECT_EQ(st::select_if(st::cpu_executor{}, std::as_const(data), is_large, out), 2);
  EXPECT_EQ(st::unique(st::cpu_executor{}, data, out, [](int& a, int& b) { return a == b; }), 3);
}

TEST(Porting, AnIteratorNeedsNoOlderTraits) {
  const auto numbers = std::views::iota(0L, 100L);
  ints data{5, 6, 7};
  EXPECT_EQ(st::get<0>(st::make_zip_iterator(numbers.begin(), data.begin())[2]), 2);
  EXPECT_EQ(st::reduce(st::cpu_executor{}, numbers), 4'950);
}

TEST(Porting, AdaptorsGiveBackTheirParts) {
  ints data(9);
  const ints places{4, 7};
  const auto first = data.begin();
  EXPECT_EQ((st::make_transform_iterator(first, square{}) + 2).base(), first + 2);
  EXPECT_EQ((st::make_transform_output_iterator(first, square{}) + 2).base(), first + 2);
  EXPECT_EQ((st::make_reverse_iterator(first + 5) + 2).base(), first + 3);
  const auto strided = st::make_strided_iterator(first, 3) + 2;
  EXPECT_EQ(strided.base(), first + 6);
  EXPECT_EQ(strided.stride(), 3);
  const auto permuted = st::make_permutation_iterator(first, places.begin()) + 1;
  EXPECT_EQ(permuted.base(), first);
  EXPECT_EQ(permuted.index(), 7);
  EXPECT_EQ((st::make_constant_iterator(1, 4) + 2).index(), 6);
  EXPECT_EQ((st::make_discard_iterator(4) + 2).index(), 6);
  EXPECT_EQ((st::make_tabulate_output_iterator(store_plus_position{}, 4) + 2).index(), 6);
}

template <class Make, class Container>
void check_gains_const(const Make& make, Container data) {
  const auto of_mutable = make(data.begin()) + 1;
  const decltype(make(data.cbegin())) of_const = of_mutable;
  static_assert(!std::is_convertible_v<decltype(of_const), decltype(of_mutable)>);
  EXPECT_TRUE(of_const == make(data.cbegin()) + 1);
  EXPECT_TRUE(of_const == of_mutable && of_mutable - 1 < of_const);
  EXPECT_EQ(of_mutable - (of_const - 1), 1);
}

TEST(Porting, AnIteratorGainsConst) {
  const ints data{0, 1, 2, 3, 4};
  check_gains_const([](auto it) { return st::make_transform_iterator(it, square{}); }, data);
  check_gains_const([](auto it) { return st::make_strided_iterator(it, 2); }, data);
  check_gains_const([](auto it) { return st::make_strided_iterator(it, 2); }, std::deque<int>(5));
  check_gains_const([](auto it) { return st::make_reverse_iterator(it + 3); }, data);
  check_gains_const([](auto it) { return st::make_permutation_iterator(it, it); }, data);
  check_gains_const([](auto it) { return st::make_mask_iterator(it, it); }, data);
  check_gains_const([](auto it) { return st::make_arg_index_iterator(it); }, data);
  check_gains_const([](auto it) { return st::make_zip_iterator(it, st::make_strided_iterator(it, 2)); },
                    data);
  check_gains_const([](auto it) { return st::view(it, 2, 2).transpose().begin(); }, data);
}

TEST(Porting, AZipMovesAndSwapsItsParts) {
  ints keys{2, 1};
  std::vector<std::unique_ptr<int>> owners;
  for (const int key : keys) owners.push_back(std::make_unique<int>(10 * key));
  const auto rows = st::make_zip_iterator(keys.begin(), owners.begin());
  static_assert(is<decltype(iter_move(rows)), st::tuple<int&&, std::unique_ptr<int>&&>>);

  iter_swap(rows, rows + 1);
  EXPECT_EQ(*owners[0], 10);
  std::iter_value_t<decltype(rows)> taken = std::ranges::iter_move(rows);
  EXPECT_EQ(owners[0], nullptr);
  rows[0] = iter_move(rows + 1);
  rows[1] = std::move(taken);
  EXPECT_EQ(keys, (ints{2, 1}));
  EXPECT_EQ(*owners[1], 10);
}

TEST(PortingDeathTest, AnEndPartOfAStrideAwayMustNotMove) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  ints v{0, 1, 2, 3, 4, 5, 6, 7};
  const auto first = st::make_strided_iterator(v.data(), 3);
  const auto last = st::make_strided_iterator(v.data() + 8, 3);
  EXPECT_EQ(ints(first, last), (ints{0, 3, 6}));
  EXPECT_EQ(ints(first, last - 1), (ints{0, 3}));
#ifndef NDEBUG
  EXPECT_DEATH(std::reverse(first, last), "part of a stride");
  EXPECT_DEATH(std::reverse(st::make_zip_iterator(first), st::make_zip_iterator(last)), "part of a stride");
  EXPECT_DEATH(ints(st::make_reverse_iterator(last), st::make_reverse_iterator(first)), "part of a stride");
  EXPECT_DEATH((void)(st::make_counting_iterator(8, 3) - 1 < st::make_counting_iterator(0, 3)),
               "part of a stride");
#endif
}

}  // namespace
}  // namespace tests
