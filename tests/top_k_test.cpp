// top_k and kth, against std::stable_sort.
#include "support/metered_memory.hpp"
#include "support/sorting.hpp"

namespace tests {
namespace {

using TopK = needs_device;

struct choice {
  index_t outer;
  index_t length;
  index_t inner;
  index_t k;
};

/// Short rows, long ones with few and many wanted, and columns of each.
std::vector<choice> choices() {
  std::vector<choice> all{{1, 1, 1, 1},       {700, 8, 1, 2},       {40, 256, 1, 8},      {3, 100, 5, 100},
                          {2, 1'000, 1, 700}, {3, 4'096, 1, 20},    {2, 5'003, 2, 1},     {2, 20'011, 1, 50},
                          {1, 9'000, 1, 600}, {1, 9'000, 2, 3'000}, {1, 6'000, 1, 6'000}, {5, 40, 1, 0},
                          {1, 30'000, 1, 130}};
  if (!SEETHRU_DEFAULT_SYCL)
    all.insert(all.end(), {{1, 300'001, 1, 1'000},
                           {1, 1'500'000, 1, 300},
                           {1, 60'000, 1, 1'000},
                           {2, 200'003, 1, 2'500},
                           {1, 2'000'001, 1, 2'000},
                           {1, 100'000, 1, 40'000}});
  return all;
}

template <class T, class Order, class Less>
void expect_choices(Order order, Less less) {
  for (int round = 0; round < (SEETHRU_DEFAULT_SYCL ? 1 : 4); ++round) {
    for (const choice& c : choices()) {
      SCOPED_TRACE(testing::Message() << c.k << " of " << c.outer << " x " << c.length << " x " << c.inner
                                      << ", round " << round);
      const std::vector<T> keys = random_keys_of<T>(c.outer * c.length * c.inner);
      const index_t place = random_between(0, c.length - 1);
      std::vector<T> best;
      std::vector<T> placed;
      ints positions;
      for (index_t group = 0; group < c.outer * c.inner; ++group) {
        const auto members = tabulate<index_t>(c.length, [&](index_t j) {
          return (group / c.inner * c.length + j) * c.inner + group % c.inner;
        });
        const auto ranks = sorted_ranks(keys, members, less);
        for (index_t j = 0; j < c.k; ++j) best.push_back(keys[members[ranks[j]]]);
        positions.insert(positions.end(), ranks.begin(), ranks.begin() + c.k);
        placed.push_back(keys[members[ranks[place]]]);
      }

      device_array<T> in(keys, 1);
      const auto groups = st::along(in.view().reshape(c.outer, c.length, c.inner), 1);
      auto out = zeros<T>(std::ssize(best));
      auto found = zeros<int>(std::ssize(best));
      st::top_k(device(), groups, c.k, out.view(), found.view(), order);
      ASSERT_TRUE(same(found.read(), positions));
      ASSERT_TRUE(same(out.read(), best));
      auto one = zeros<T>(std::ssize(placed));
      st::kth(device(), groups, place, one.view(), order);
      ASSERT_TRUE(same(one.read(), placed)) << "at " << place;
    }
  }
}

struct by_high_bits {
  SEETHRU_FN bool operator()(std::uint16_t a, std::uint16_t b) const { return a / 64 < b / 64; }
};

TEST_F(TopK, Floats) { expect_choices<float>(st::descending, plainly_greater{}); }
TEST_F(TopK, ByAnyFunction) { expect_choices<std::uint16_t>(by_high_bits{}, by_high_bits{}); }

TEST_F(TopK, TiesDoNotDependOnK) {
  device_array<float> keys({6, 8, 8});
  for (const ints& expected : {ints{1}, ints{1, 2}}) {
    auto out = zeros<float>(std::ssize(expected));
    auto positions = zeros<int>(std::ssize(expected));
    st::top_k(device(), st::along(keys.view().reshape(1, 3, 1), 1), expected.size(), out.view(),
              positions.view());
    EXPECT_EQ(positions.read(), expected);
  }
}

TEST_F(TopK, AThousandthTakesLittleScratchWhateverTheData) {
  const index_t n = SEETHRU_DEFAULT_SYCL ? 131'072 : 65'536'000;
  st::buffer<std::uint16_t> keys(device(), n);
  st::copy(device(), st::iota(n), keys);
  auto out = zeros<std::uint16_t>(n / 1024);
  auto positions = zeros<int>(n / 1024);
  metered_memory memory;
  st::top_k(memory.executor(), st::along(st::view(keys, 1, n, 1), 1), n / 1024, out.view(), positions.view(),
            by_high_bits{});
  EXPECT_TRUE(
      same(positions.read(), tabulate<int>(n / 1024, [](index_t j) { return j / 64 * 65'536 + j % 64; })));
  EXPECT_LT(memory.most, std::max<index_t>(n * 2 / 10, 4 << 20));
}

TEST_F(TopK, ABadOrderEndsInsideTheGroup) {
  for (const choice& c : choices()) {
    const auto keys = st::map(st::identity<unsigned>{}, st::iota(c.outer * c.length));
    auto positions = zeros<int>(c.outer * c.k);
    st::top_k(device(), st::along(keys.reshape(c.outer, c.length), 1), c.k, st::discard, positions.view(),
              erratic{});
    for (const int position : positions.read()) ASSERT_TRUE(0 <= position && position < c.length);
  }
}

TEST_F(TopK, RefusesAKOutsideTheGroup) {
  auto keys = zeros<float>(6);
  auto positions = zeros<int>(6);
  const auto rows = st::along(keys.view().reshape(2, 3, 1), 1);
  EXPECT_TRUE(
      refuses([&] { st::top_k(device(), rows, 4, keys.view(), positions.view()); }, {"top_k", "4", "3"}));
  EXPECT_TRUE(
      refuses([&] { st::top_k(device(), rows, -1, keys.view(), positions.view()); }, {"top_k", "-1"}));
  EXPECT_TRUE(
      refuses([&] { st::top_k(device(), rows, 2, keys.view(), positions.view()); }, {"out needs 4", "6"}));
  EXPECT_TRUE(
      refuses([&] { st::kth(device(), rows, 3, st::view(keys.data(), 2), st::descending); }, {"kth", "3"}));
}

}  // namespace
}  // namespace tests
