// Padding, windows, rolls, concatenation, taking and bits, read on the host and in a user's kernel.
#include "support/functions.hpp"
#include "support/own_kernel.hpp"
#include "support/rearranging.hpp"

namespace user {
namespace {

int take(const st::dense_view<int>& values, const std::vector<long>& ids) { return values[ids[0]]; }
int roll(st::dense_view<int> values, double shift, double /*axis*/) {
  return values[0] + static_cast<int>(shift);
}

TEST(Rearranging, AProgramsOwnFunctionsOfTheSameNamesAreStillCalled) {
  std::vector<int> values{5, 6};
  std::vector<long> ids{1};
  auto view = st::view(values);
  EXPECT_EQ(take(view, ids), 6);
  EXPECT_EQ(roll(view, 2, 0), 7);
}

}  // namespace
}  // namespace user

namespace tests {
namespace {

template <class View>
modelled<View> checked(const modelled<View>& both) {
  expect_agreement(both.view, both.plain);
  return both;
}

TEST(Chains, OfRearrangements) {
  for (int chain = 0; chain < 150 && !testing::Test::HasFailure(); ++chain) {
    SCOPED_TRACE(testing::Message() << "chain " << chain);
    const indices extents = random_values<index_t>(3, chain % 8 == 0 ? 0 : 1, 5);
    const auto values = random_values<std::uint8_t>(product(extents), 0, 255);
    const auto start =
        with_model(st::view(values.data(), st::shape<3>(extents)), {extents, {values.begin(), values.end()}});

    const auto bordered = checked(restrided(checked(padded(restrided(start), random_border()))));
    const auto filled = checked(padded(checked(reshaped(checked(rolled(bordered)))), 7, 2));
    checked(restrided(checked(weighed_patches<2, 1, 2>(filled))));
    checked(restrided(checked(windowed(filled, {random_between(1, 2), 2}, {random_between(1, 3), 1}))));

    const auto mixed = checked(restrided(checked(reordered(start))));
    const index_t axis = random_between(0, 2);
    const index_t extent = mixed.plain.extents[axis];
    const indices chosen =
        random_values<index_t>(extent == 0 ? 0 : random_between(0, 6), 0, std::max<index_t>(extent - 1, 0));
    const auto rows = checked(taken(mixed, axis, chosen, chosen));
    checked(packed<2>(checked(restrided(checked(unpacked<4>(rows))))));
    checked(unpacked<2>(checked(packed<1>(checked(restrided(checked(unpacked<1>(start))))))));
  }
}

TEST(Pad, MayBeLongerThanTheData) {
  const ints values{1, 2, 3};
  EXPECT_EQ(elements(st::pad(values, {1}, {5}, st::border::wrap)), (ints{3, 1, 2, 3, 1, 2, 3, 1, 2}));
  EXPECT_EQ(elements(st::pad(values, {1}, {7}, st::border::reflect)),
            (ints{2, 1, 2, 3, 2, 1, 2, 3, 2, 1, 2}));
  EXPECT_EQ(elements(st::pad(values, {4}, {2}, st::border::symmetric)), (ints{3, 3, 2, 1, 1, 2, 3, 3, 2}));
  EXPECT_EQ(elements(st::pad(values, {2}, {1}, st::border::clamp)), (ints{1, 1, 1, 2, 3, 3}));
  EXPECT_EQ(elements(st::pad(values, {1}, {0})), (ints{0, 1, 2, 3}));
  EXPECT_EQ(elements(st::pad(st::iota(0), {1}, {1}, 2.5)), (ints{2, 2}));
  constexpr index_t far = index_t{3} << 40;
  EXPECT_EQ(st::pad(values, {far}, {far}, st::border::wrap)[2 * far + 1], 2);
  static_assert(is<decltype(st::pad(std::declval<ints&>(), {1}, {1}))::reference, int>);
}

TEST(Pad, TakesClassesAndRunsNoFunctionForAValue) {
  const std::vector<std::string> words{"a"};
  EXPECT_EQ(elements<std::string>(st::pad(words, {1}, {0}, "-")), (std::vector<std::string>{"-", "a"}));
  int calls = 0;
  const auto counted = st::map([&](index_t x) { return x + calls++; }, st::iota(1));
  EXPECT_EQ(elements(st::pad(counted, {2}, {2}, 9)), (ints{9, 9, 0, 9, 9}));
  EXPECT_EQ(calls, 1);
}

TEST(Roll, TakesAnyShiftAndAnEmptyAxis) {
  ints values{1, 2, 3};
  EXPECT_EQ(elements(st::roll(st::iota(0), -1, 0)), ints{});
  EXPECT_EQ(elements(st::roll(values, INT64_MIN, 0)), (ints{3, 1, 2}));
  EXPECT_EQ(&st::roll(values, std::uint8_t{200}, -1)[0], &values[1]);
}

TEST(Concat, IsWritableIfEveryPartIs) {
  ints first{1, 2};
  ints second{3, 4};
  const ints flags{0, 1};
  EXPECT_EQ(&st::concat(0, first, second)[2], second.data());
  const auto mixed = st::concat(0, first, st::masked(second, flags, -1));
  EXPECT_EQ(elements(mixed), (ints{1, 2, -1, 4}));
  std::fill(mixed.begin(), mixed.end(), 7);
  EXPECT_EQ(elements(st::concat(0, first, second, flags)), (ints{7, 7, 3, 7, 0, 1}));
  static_assert(is<decltype(st::concat(0, first, flags))::reference, int>);
}

TEST(Take, PutsTheAxesOfItsIndicesInPlace) {
  const std::vector<std::uint8_t> narrow{200};
  EXPECT_EQ(elements(st::take(st::iota(256), narrow)), ints{200});
  const ints chosen{2, 0, 1, 1};
  const auto picked = st::take(st::iota(12).reshape(2, 3, 2), st::view(chosen, 2, 2), -2);
  EXPECT_EQ(picked.shape(), (st::shape{2, 2, 2, 2}));
  EXPECT_EQ(elements(picked), (ints{4, 5, 0, 1, 2, 3, 2, 3, 10, 11, 6, 7, 8, 9, 8, 9}));
}

TEST(TakeAlong, BroadcastsBothViews) {
  ints values{0, 1, 2, 3, 4, 5};
  const ints chosen{2, 0};
  EXPECT_EQ(elements(st::take_along(st::view(values, 2, 3), st::view(chosen, 2, 1), 1)), (ints{2, 3}));
  EXPECT_EQ(elements(st::take_along(st::view(values, 2, 3), st::view(chosen, 1, 2), -1)), (ints{2, 0, 5, 3}));
  EXPECT_EQ(elements(st::take_along(st::view(values, 6, 1), st::view(chosen, 1, 2), 0)), (ints{2, 0}));
  EXPECT_EQ(&st::take_along(st::view(values, 2, 3).transpose(), st::view(chosen, 1, 2), 0)(0, 1), &values[3]);
}

TEST(Patches, AreIndexedFromTheirCorner) {
  const auto all = st::patches<2, 3>(st::iota(24).reshape(2, 3, 4));
  EXPECT_EQ(all.shape(), (st::shape{2, 2, 2}));
  const st::patch<index_t, 2, 3> last = all(1, 1, 1);
  EXPECT_TRUE(last == all(1, 1, 1) && last != all(1, 1, 0));
  EXPECT_EQ(last(1, 0), 21);
  EXPECT_EQ(elements(last), (ints{17, 18, 19, 21, 22, 23}));
  EXPECT_EQ((st::patches<11, 11>(st::iota(144).reshape(12, 12))(1, 1)(10, 10)), 143);
  EXPECT_EQ(elements(st::windows(st::iota(6), {3}, {2})), (ints{0, 1, 2, 2, 3, 4}));
}

TEST(Bits, ComeLowestFirst) {
  const std::vector<std::uint32_t> words{~0U, 0xffU};
  EXPECT_EQ(elements(st::unpack_bits(words).slice(0, 30, 36)), ints(6, 1));
  EXPECT_EQ(elements(st::unpack_bits<4>(st::repeat(std::uint16_t{0x1234}, 1))), (ints{4, 3, 2, 1}));
  const std::vector<float> values{0.5F, 0, -0.0F, -3, 0, 0, 0, 0, 256};
  EXPECT_EQ(elements(st::pack_bits(values)), (ints{9, 1}));
  EXPECT_EQ(elements(st::pack_bits<4>(st::repeat(-2, 3))), (ints{0xee, 0xe}));
}

TEST(Coordinates, AreEachElementsIndices) {
  const auto grid = st::coordinates(2, 3, 4);
  EXPECT_TRUE(grid[23] == (st::array<index_t, 3>{1, 2, 3}));
  EXPECT_TRUE(grid.transpose().flip(0)(0, 1, 0) == (st::array<index_t, 3>{0, 1, 3}));
  EXPECT_EQ(st::coordinates({5, std::size_t{2}}).shape(), (st::shape{5, 2}));
}

TEST(Numbers, AreRepeatedAmongViews) {
  const ints values{1, 2};
  EXPECT_EQ(elements<float>(st::map(st::multiplies{}, values, 1.5F)), (std::vector{1.5F, 3.0F}));
  EXPECT_EQ(elements(st::map(st::minus{}, 10, values)), (ints{9, 8}));
  EXPECT_EQ(elements(st::map(st::plus{}, values, st::number<2>{})), (ints{3, 4}));
  EXPECT_TRUE(st::zip(true, values)[1] == st::make_tuple(true, 2));
}

TEST(Spread, PassesPartsAndKeepsThemWritable) {
  ints left{1, 2};
  ints right{10, 20};
  const auto add_to = st::spread([](int& a, int b, int c) { a += b * c; });
  add_to(st::zip(left, right)[1], 2);
  EXPECT_EQ(left, (ints{1, 42}));
  EXPECT_EQ(elements(st::map(st::spread(st::plus{}), st::coordinates(2, 2))), (ints{0, 1, 1, 2}));
  st::map(st::spread([](int&, int& b) -> int& { return b; }), st::zip(left, right))[0] = 5;
  EXPECT_EQ(right, (ints{5, 20}));
}

TEST(Rearranging, MistakesNameTheFigures) {
  const auto v = st::iota(6).reshape(2, 3);
  EXPECT_TRUE(refuses([&] { st::pad(v, {0, -4}, {1, 1}); }, {"pad", "negative", "(0, -4)"}));
  EXPECT_TRUE(refuses([&] { st::pad(v, {0, INT64_MAX}, {0, 0}); }, {"pad", "overflows"}));
  EXPECT_TRUE(refuses([&] { st::pad(st::iota(3LL << 60), {2}, {2}, st::border::symmetric); }, {"overflows"}));
  EXPECT_TRUE(refuses([&] { st::pad(v, indices{1}, {0, 0}); }, {"one integer an axis"}));
  EXPECT_TRUE(refuses([&] { st::pad(st::iota(0), {1}, {0}, st::border::wrap); }, {"empty axis", "(0)"}));
  EXPECT_TRUE(refuses([&] { st::windows(v, {4}); }, {"size", "(4)", "(2, 3)"}));
  EXPECT_TRUE(refuses([&] { st::windows(v, {0, 1}); }, {"size", "(0, 1)"}));
  EXPECT_TRUE(refuses([&] { st::windows(v, {2}, {0}); }, {"step", "(0)"}));
  EXPECT_TRUE(refuses([&] { st::patches<3, 3>(v); }, {"(3, 3)", "(2, 3)"}));
  EXPECT_TRUE(refuses([&] { st::roll(v, 1, 2); }, {"axis", "2"}));
  EXPECT_TRUE(refuses([&] { st::concat(0, v, v.transpose()); }, {"concat", "(2, 3)", "(3, 2)"}));
  EXPECT_TRUE(refuses([&] { st::take(v, v, -3); }, {"axis", "-3"}));
  EXPECT_TRUE(refuses([&] { st::take_along(v, v.transpose(), 0); }, {"take_along", "(2, 3)", "(3, 2)"}));
  EXPECT_TRUE(refuses([&] { st::coordinates(2, -1); }, {"negative"}));
}

TEST(RearrangingDeathTest, AnIndexOutsideItsAxisStops) {
  const auto v = st::iota(6).reshape(2, 3);
  EXPECT_DEATH(st::take(v, st::repeat(3, 1), 1)[0], "take: an index is outside the axis");
  EXPECT_DEATH(st::take_along(v, st::repeat(-1, 1, 1), 1)[1], "take_along: an index is outside the axis");
}

using RearrangingInKernel = needs_device;

struct sum_round {
  st::dense_view<int> values;
  SEETHRU_FN int operator()(int i) const {
    const auto ring = st::concat(0, st::roll(values, 1, 0), st::take(values, st::repeat(i, 1)));
    const auto near = st::patches<2>(st::pad(ring, {1}, {0}, st::border::wrap))[i];
    return st::spread(st::plus{})(st::make_tuple(near(0)), near(1)) +
           st::unpack_bits(st::pack_bits(values))[i];
  }
};

TEST_F(RearrangingInKernel, ViewsAreMadeAndRead) {
  device_array<int> values({10, 0, 30});
  EXPECT_EQ(results_in_kernel(3, sum_round{values.view()}), (ints{10 + 30 + 1, 30 + 10, 10 + 0 + 1}));
}

}  // namespace
}  // namespace tests
