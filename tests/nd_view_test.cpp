// Views of several axes, read on the host and in a user's kernel.
#include <span>

#include "support/functions.hpp"
#include "support/model.hpp"
#include "support/own_kernel.hpp"

namespace tests {
namespace {

/// Checks a random chain from `start`, and returns its end.
template <class View>
auto follow_chain(const View& start, model& m) {
  auto v = start.transpose().transpose();
  expect_agreement(v, m);
  for (int link = 0; link < 4; ++link) {
    change_at_random(v, m);
    expect_agreement(v, m);
  }
  return v;
}

template <int Rank>
void check_chains() {
  for (int chain = 0; chain < 100 && !testing::Test::HasFailure(); ++chain) {
    SCOPED_TRACE(testing::Message() << "rank " << Rank << ", chain " << chain);
    model m{random_values<index_t>(Rank, 1, Rank > 4 ? 3 : 8), {}};
    const indices values = random_values<index_t>(product(m.extents), 0, 1'000'000);
    m.values = values;
    const auto part = follow_chain(st::view(values.data(), st::shape<Rank>(m.extents)), m);

    const index_t axis = random_between(0, Rank - 1);
    const index_t i = random_between(0, m.extents[axis] - 1);
    expect_agreement(part.index(axis, i), m.indexed(axis, i));

    // The chain goes on through a reshape, and then through a broadcast function.
    const index_t width = std::gcd(part.size(), index_t{12});
    m.extents = {part.size() / width, 1, width};
    const auto reshaped = follow_chain(part.reshape(-1, 1, width), m);

    m.values = tabulate<index_t>(2 * reshaped.size(), [&](index_t k) {
      return m.values[k % reshaped.size()] + k % reshaped.extent(2);
    });
    m.extents.insert(m.extents.begin(), 2);
    follow_chain(st::map(st::plus{}, reshaped.broadcast(2, -1, -1, -1), st::iota(reshaped.extent(2))), m);
  }
}

TEST(Chains, OfRank2) { check_chains<2>(); }
TEST(Chains, OfRank4) { check_chains<4>(); }
TEST(Chains, OfRank8) { check_chains<8>(); }

TEST(Axes, IndexInRowMajorOrderOrByStrides) {
  ints values = tabulate<int>(6, std::identity{});
  const st::dense_view<int, 2> dense = st::view(values, 2, std::uint8_t{3});
  const st::strided_view<const int, 2> strided = dense;
  EXPECT_EQ(&dense(1, 2), &values[5]);
  EXPECT_EQ(&strided.transpose()(0, 1), &values[3]);
  EXPECT_EQ(elements(st::view(&values[3], st::shape{2, 3}, st::strides{-3, 1})), (ints{3, 4, 5, 0, 1, 2}));
  EXPECT_EQ(elements(dense.box({0, 3}, {2, 0})), ints{});
  EXPECT_EQ(elements(dense.permute(-1, 0)), (ints{0, 3, 1, 4, 2, 5}));
}

TEST(Axes, CombinatorsBroadcastAsNumPyDoes) {
  const auto column = st::iota(2).reshape(2, 1);
  const ints row{10, 20, 30};
  EXPECT_EQ(elements(st::map(st::plus{}, column, row)), (ints{10, 20, 30, 11, 21, 31}));
  EXPECT_EQ(elements(st::masked(row, column, -1)), (ints{-1, -1, -1, 10, 20, 30}));
  EXPECT_TRUE(st::zip(column, row)(1, 2) == st::make_tuple(index_t{1}, 30));
  EXPECT_EQ(st::enumerate(st::repeat(7, 2, 3).transpose())(2, 0).key, 4);
  EXPECT_EQ(elements(st::gather(st::iota(6).reshape(2, 3).transpose(), column)), (ints{0, 3}));
}

TEST(Axes, ABoxsIteratorPasses32Bits) {
  constexpr index_t side = 3'000'017;
  const auto it = st::iota(side * side).reshape(side, side).box({1, 2}, {side - 1, side - 5}).begin();
  for (const index_t i : {index_t{0}, side - 6, side - 5, index_t{1} << 32, (side - 1) * (side - 5) - 1})
    EXPECT_EQ(it[i], (1 + i / (side - 5)) * side + 2 + i % (side - 5));
}

TEST(Axes, BracesListIntegersOfAnyTypes) {
  std::vector<int> values{0, 1, 2, 3, 4, 5};
  const std::size_t two = 2;
  const auto matrix = st::view(values, {two, -1});
  EXPECT_EQ(matrix.shape(), (st::shape{2, 3}));
  EXPECT_EQ(matrix.reshape({3, two})(1, 0), 2);
  EXPECT_EQ(matrix.broadcast({4, two, -1})(3, 1, 2), 5);
  EXPECT_EQ(st::view(values.data(), {3, two}, {1, two + 1})(2, 1), 5);
  EXPECT_EQ(st::view(values.data(), matrix.shape(), {1, two})(1, 2), 5);
  EXPECT_EQ(st::repeat(7, {two, 5}).size(), 10);
  EXPECT_EQ(st::along(matrix, {-1}).axes, st::along(matrix, 1).axes);
}

TEST(Axes, OnlyAStrideMayWrapBelowZero) {
  std::vector<int> values{0, 1, 2, 3, 4, 5};
  const std::size_t wrapped = values.size() - 7;
  const auto matrix = st::view(values, 2, 3);
  EXPECT_TRUE(refuses([&] { st::view(values, wrapped, 2); }, {"unsigned", "18446744073709551615"}));
  EXPECT_TRUE(refuses([&] { matrix.reshape({wrapped, 2}); }, {"unsigned"}));
  EXPECT_TRUE(refuses([&] { matrix.broadcast(std::vector<std::size_t>{2, wrapped}); }, {"unsigned"}));
  EXPECT_TRUE(refuses([&] { matrix.flip(wrapped); }, {"unsigned"}));
  EXPECT_TRUE(refuses([&] { matrix.permute(wrapped, 0); }, {"unsigned"}));
  EXPECT_TRUE(refuses([&] { st::along(matrix, wrapped); }, {"unsigned"}));
  EXPECT_EQ(st::view(&values[5], st::shape{6}, st::strides{wrapped})[2], 3);
}

TEST(Axes, MistakesNameTheFigures) {
  EXPECT_TRUE(refuses([] { st::iota(6).reshape(-1, -1); }, {"one extent may be -1", "(-1, -1)"}));
  EXPECT_TRUE(refuses([] { st::zip(st::repeat(0, 2, 3), st::repeat(0, 3, 2)); }, {": (2, 3) (3, 2)"}));
  const auto v = st::iota(17 * 23).reshape(17, 23);
  EXPECT_TRUE(refuses([&] { (void)v.box({1, 2}, {5, 22}); }, {"box", "(5, 22)", "(17, 23)"}));
  EXPECT_TRUE(refuses([&] { (void)v.box({-1, 0}, {1, 1}); }, {"box", "-1"}));
  EXPECT_TRUE(refuses([&] { (void)v.index(0, 19); }, {"index", "19", "17"}));
  EXPECT_TRUE(refuses([&] { (void)v.permute(1, -1); }, {"repeated"}));
  EXPECT_TRUE(refuses([&] { (void)v.permute(indices{0, 1, 2}); }, {"3", "2"}));
  EXPECT_TRUE(refuses([&] { (void)v.reshape(5, 7); }, {"(17, 23)", "(5, 7)"}));
  EXPECT_TRUE(refuses([&] { (void)v.reshape(-1, 7); }, {"391", "7"}));
  EXPECT_TRUE(refuses([&] { (void)v.reshape(-1, -1); }, {"-1"}));
  EXPECT_TRUE(refuses([&] { (void)v.broadcast(4, 17, 24); }, {"(17, 23)", "(4, 17, 24)"}));
  EXPECT_TRUE(refuses([&] { (void)st::zip(v, v.transpose()); }, {"(17, 23)", "(23, 17)"}));
  EXPECT_TRUE(refuses([&] { (void)st::repeat(0, INT32_MAX, INT32_MAX, 9); }, {"overflow"}));
  EXPECT_TRUE(refuses([&] { (void)st::along(v, 0, -2); }, {"repeated"}));
  EXPECT_TRUE(refuses([&] { (void)st::along(v, 2); }, {"axis", "2"}));
}

using ViewInKernel = needs_device;

struct sum_of_column {
  st::dense_view<int, 2> matrix;
  SEETHRU_FN int operator()(int column) const {
    int total = matrix.transpose()(column, 0);
    for (const int value : st::map(square{}, matrix.box({1, column}, {2, 1}).flip(0))) total += value;
    return total;
  }
};

TEST_F(ViewInKernel, IsCutIndexedAndIterated) {
  device_array<int> matrix(tabulate<int>(12, std::identity{}));
  EXPECT_EQ(results_in_kernel(4, sum_of_column{matrix.view().reshape(3, 4)}),
            tabulate<int>(4, [](index_t c) { return c + (4 + c) * (4 + c) + (8 + c) * (8 + c); }));
}

}  // namespace
}  // namespace tests
