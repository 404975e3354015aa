// Overlap that strides alone do not describe, and what it may cost.
#include <atomic>
#include <memory>
#include <memory_resource>
#include <numeric>
#include <tuple>

#include "support/guarded_pages.hpp"
#include "support/metered_memory.hpp"

namespace tests {
namespace {

using IndirectOverlap = needs_device;
using OverlapCost = needs_device;
using RepeatedOutput = needs_device;

auto permuted(int* data, device_array<int>& indices) {
  return st::view(st::make_permutation_iterator(data, indices.data()), indices.view().size());
}

TEST_F(IndirectOverlap, OutputsThatShareAnArrayAreWrittenAsideTogether) {
  device_array<int> backwards({3, 2, 1, 0});
  device_array<int> flags({1, 0, 1, 0});
  device_array<int> d({10, 11, 12, 13});
  const auto partition = [&](st::strided_view<int> kept, st::strided_view<int> rest) {
    EXPECT_EQ(st::partition(device(), permuted(d.data(), backwards), flags.view(), kept, rest), 2);
    return d.read();
  };
  EXPECT_EQ(partition(d.view(), d.view().flip(0)), (ints{13, 11, 10, 12}));
  EXPECT_EQ(partition(d.view().slice(0, 2, 4), d.view().slice(0, 0, 2)), (ints{10, 13, 12, 11}));
  EXPECT_EQ(partition(d.view().slice(0, 0, 4, 2), d.view().slice(0, 1, 4, 2)), (ints{11, 12, 13, 10}));
}

TEST_F(IndirectOverlap, APermutationIteratorOnEachSide) {
  device_array<int> forwards({0, 1, 2, 3});
  device_array<int> backwards({3, 2, 1, 0});
  device_array<int> d({1, 2, 3, 4, 5});
  st::copy(device(), permuted(d.data(), backwards), permuted(d.data(), forwards));
  EXPECT_EQ(d.read(), (ints{4, 3, 2, 1, 5}));
  st::copy(device(), permuted(d.data(), forwards), permuted(d.data() + 1, forwards));
  EXPECT_EQ(d.read(), (ints{4, 4, 3, 2, 1}));
  st::copy(device(), d.view().slice(0, 1, 5), permuted(d.data(), backwards));
  EXPECT_EQ(d.read(), (ints{1, 2, 3, 4, 1}));
  st::inclusive_scan(device(), permuted(d.data(), forwards), permuted(d.data(), backwards));
  EXPECT_EQ(d.read(), (ints{10, 6, 3, 1, 1}));
}

using int_pair = std::pair<int, int>;

struct tie_swapped {
  template <class Pair>
  SEETHRU_FN auto operator()(Pair& p) const {
    return st::tie(p.second, p.first);
  }
};

TEST_F(IndirectOverlap, ReferencesIntoTheElementThatIsOverwritten) {
  device_array<int_pair> pairs({{1, 2}});
  st::copy(device(), pairs.view(), st::map_output(pairs.view(), tie_swapped{}));
  EXPECT_EQ(pairs.read()[0], int_pair(2, 1));

  std::vector<int_pair> on_host{{1, 2}};
  const auto with_std_tie = [](auto& p) { return std::tie(p.second, p.first); };
  st::copy(st::cpu_executor{}, on_host, st::map_output(on_host, with_std_tie));
  EXPECT_EQ(on_host[0], int_pair(2, 1));
  st::copy(st::cpu_executor{}, on_host, st::map(with_std_tie, on_host));
  EXPECT_EQ(on_host[0], int_pair(1, 2));
}

struct first_if_third_is_zero {
  SEETHRU_FN int& operator()(int& first, int& second, int& third) const {
    return third == 0 ? first : second;
  }
};

TEST_F(IndirectOverlap, AWritableMapReadsItsArgumentsBeforeAnyIsWritten) {
  for (const index_t n : {5, 100'003}) {
    auto a = zeros<int>(n + 1);
    auto b = zeros<int>(n);
    st::fill(device(),
             st::map(first_if_third_is_zero{}, st::view(a.data() + 1, n), b.view(), st::view(a.data(), n)),
             7);
    EXPECT_TRUE(same(a.read(), tabulate<int>(n + 1, [](index_t i) { return i == 0 ? 0 : 7; })));
    EXPECT_TRUE(same(b.read(), ints(n)));
  }
}

TEST_F(IndirectOverlap, RejectedElementsAreNotCopiedAside) {
  if (SEETHRU_DEFAULT_SYCL && device_is_gpu()) GTEST_SKIP() << "the device may not reach host pages";
  const guarded_pages pages(64);
  int* const a = pages.place<int>(5, false);
  device_array<int> all_but_first({0, 1, 1, 1, 1});
  const auto masked = [&](int* first) {
    return st::view(st::make_mask_iterator(first, all_but_first.data()), 5);
  };

  std::iota(a, a + 5, 1);
  st::copy(device(), masked(a - 1), st::view(a, 5));
  device().wait();
  EXPECT_EQ(first_n(a, 5), (ints{0, 1, 2, 3, 4}));
  st::copy(device(), masked(a), masked(a - 1));
  device().wait();
  EXPECT_EQ(first_n(a, 5), (ints{1, 2, 3, 4, 4}));
}

TEST_F(OverlapCost, IsInProportionToTheCall) {
  constexpr index_t side = 1'024;
  const ints values = tabulate<int>(side * side, std::identity{});
  device_array<int> data(values);
  device_array<int> indices({5, 1'000'000, 70'000, 3});
  metered_memory memory;
  ints expected = values;

  const auto gathered = st::gather(data.view(), indices.view());
  st::copy(memory.executor(), gathered.flip(0), gathered);
  std::swap(expected[5], expected[3]);
  std::swap(expected[1'000'000], expected[70'000]);
  st::copy(memory.executor(), gathered, data.view().slice(0, 2, 6));
  std::ranges::copy(ints{3, 70'000, 1'000'000, 5}, expected.begin() + 2);
  EXPECT_LT(memory.most, 1'024);

  const auto column = data.view().reshape(side, side).index(1, 9);
  st::copy(memory.executor(), column.flip(0), column);
  for (index_t row = 0; row < side / 2; ++row)
    std::swap(expected[row * side + 9], expected[(side - 1 - row) * side + 9]);
  EXPECT_EQ(memory.most, 4 * side);
  EXPECT_TRUE(same(data.read(), expected));
}

TEST_F(OverlapCost, IsNoneForBoxesThatLieSideBySide) {
  constexpr index_t rows = 60'000;
  auto data = zeros<int>(rows * 8);
  const auto matrix = data.view().reshape(rows, 8);
  metered_memory memory;
  for (const index_t step : {1, 2, 3}) {
    st::copy(memory.executor(), matrix.slice(0, 0, rows * 2 / 3, 2).slice(1, 0, 4),
             matrix.slice(0, 0, rows / 3 * step, step).slice(1, 4, 8));
  }
  EXPECT_LE(memory.most, SEETHRU_DEFAULT_SYCL ? 4'096 : 0) << "only SYCL's arguments may need any";
}

TEST(IndirectOverlapOnTheHost, ValuesThatReferToTheInputAreReadInTime) {
  ints data{1, 2, 3, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
  const ints forwards{0, 1, 2, 3};
  const ints backwards{3, 2, 1, 0};
  st::transform(st::cpu_executor{}, st::gather(data, backwards), st::gather(data, forwards),
                [](const int& x) { return std::cref(x); });
  EXPECT_EQ(first_n(data.begin(), 4), (ints{4, 3, 2, 1}));
}

TEST(IndirectOverlapOnTheHost, IsNoBarToValuesThatCannotBeCopied) {
  const ints values{5, 6};
  const ints backwards{1, 0};
  std::vector<std::unique_ptr<int>> owners(2);
  st::transform(st::cpu_executor{}, st::gather(values, backwards), st::gather(owners, backwards),
                [](int x) { return std::make_unique<int>(x); });
  EXPECT_EQ(*owners[0], 5);
  const std::vector<std::atomic<int>> counters(2);
  ints out{1, 1};
  st::copy(st::cpu_executor{}, st::gather(counters, backwards), st::gather(out, backwards));
  EXPECT_EQ(out, (ints{0, 0}));
}

TEST(RepeatedOutputOnTheHost, IsFoundInAScatter) {
  ints out(4);
  const ints indices{3, 2, 1, 0};
  EXPECT_TRUE(refuses([&] { st::fill(st::cpu_executor{}, st::gather(out, indices).broadcast(3, 4), 1); },
                      {"share one place"}));
}

TEST(OverlapCostOnTheHost, MayComeFromAStandardPool) {
  std::pmr::unsynchronized_pool_resource pool;
  const auto ex = st::cpu_executor{}.with_memory(pool);
  for (index_t n = 2; n < 400; ++n) {
    st::buffer<int> data(ex, n);
    st::copy(ex, st::iota(n), data);
    st::copy(ex, st::view(data).flip(0), data);
    ASSERT_EQ(data.data()[0], n - 1);
  }
}

TEST_F(RepeatedOutput, IsFoundUnderAReshape) {
  auto out = zeros<int>(4);
  const auto repeated = out.view().broadcast(3, 4).reshape(12);
  const auto fill = [&](index_t first, index_t last, index_t step) {
    return [=] { st::fill(device(), repeated.slice(0, first, last, step), 1); };
  };
  EXPECT_TRUE(refuses(fill(0, 12, 1), {"share one place"}));
  EXPECT_TRUE(refuses(fill(2, 7, 1), {"share one place"}));
  EXPECT_TRUE(refuses(fill(1, 12, 4), {"share one place"}));
  EXPECT_EQ(out.read(), ints(4));
  fill(2, 6, 1)();
  EXPECT_EQ(out.read(), ints(4, 1));
}

}  // namespace
}  // namespace tests
