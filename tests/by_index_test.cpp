// reduce_into and update_groups by index, against plain loops.
#include <cmath>
#include <string>

#include "support/affine.hpp"
#include "support/functions.hpp"
#include "support/indexing.hpp"
#include "support/metered_memory.hpp"

namespace tests {
namespace {

using ByIndex = needs_device;

/// `expected(a group's elements in one column, their positions)` gives each result. Without `Rows` there is
/// one column, and no axis for it.
template <class Result, bool Rows = false, class T, class Reducer, class Expected>
void expect_by_index(const std::vector<T>& values, const ints& indices, index_t groups, Reducer reducer,
                     Expected expected, index_t columns = 1) {
  device_array<T> in(values, random_between(0, 3));
  device_array<int> names(indices, random_between(0, 3));
  device_array<Result> out(random_objects<Result>(groups * columns));
  if constexpr (Rows) {
    st::reduce_into(device(), st::by_index(in.view().reshape(indices.size(), columns), names.view(), groups),
                    out.view(), reducer);
  } else {
    st::reduce_into(device(), st::by_index(in.view(), names.view(), groups), out.view(), reducer);
  }
  const auto members = members_of(indices, groups);
  EXPECT_TRUE(same(out.read(), tabulate<Result>(groups * columns, [&](index_t i) {
                     const auto& own = members[i / columns];
                     return expected(
                         tabulate<T>(std::ssize(own),
                                     [&](index_t j) { return values[own[j] * columns + i % columns]; }),
                         own);
                   })));
}

const auto plain_sum = [](const auto& elements, const auto& /*positions*/) {
  index_t total = 0;
  for (const auto x : elements) total += static_cast<index_t>(x);
  return total;
};

const auto composed = [](const std::vector<std::uint32_t>& elements, const auto& /*positions*/) {
  affine total{3, 5};
  for (const std::uint32_t x : elements) total = compose{}(total, make_affine{}(x));
  return total;
};

auto composing() { return st::on(make_affine{}, st::fold(affine{3, 5}, compose{})); }

struct key_of {
  SEETHRU_FN index_t operator()(st::key_value_pair<index_t, int> best) const { return best.key; }
};

const auto first_greatest = [](const ints& elements, const std::vector<index_t>& positions) {
  return elements.empty() ? -1 : positions[std::ranges::max_element(elements) - elements.begin()];
};

TEST_F(ByIndex, SumsAndCounts) {
  for_each_spread([](const ints& indices, index_t groups) {
    const auto floats = random_values<float>(std::ssize(indices), -50, 50);
    expect_by_index<float>(floats, indices, groups, st::sum, plain_sum);
    expect_by_index<float>(floats, indices, groups, st::any_order(st::sum), plain_sum);
    expect_by_index<int>(floats, indices, groups, st::element_count,
                         [](const auto& all, const auto& /*positions*/) { return all.size(); });
    expect_by_index<index_t>(random_values<int>(std::ssize(indices), INT32_MIN, INT32_MAX), indices, groups,
                             st::sum, plain_sum);
  });
}

TEST_F(ByIndex, AFoldKeepsItsOrder) {
  for_each_spread([](const ints& indices, index_t groups) {
    expect_by_index<affine>(random_objects<std::uint32_t>(std::ssize(indices)), indices, groups,
                            st::any_order(composing()), composed);
  });
}

TEST_F(ByIndex, PositionsAreThoseInTheIndices) {
  for_each_spread([](const ints& indices, index_t groups) {
    expect_by_index<index_t>(random_values<int>(std::ssize(indices), 0, 20), indices, groups,
                             st::then(st::argmax, key_of{}), first_greatest);
  });
}

struct count_and_sum {
  SEETHRU_FN index_t operator()(const st::tuple<index_t, std::int64_t>& both) const {
    return st::get<0>(both) * 1'000'000'007 + st::get<1>(both);
  }
};

TEST_F(ByIndex, ReducersCompose) {
  for_each_spread([](const ints& indices, index_t groups) {
    expect_by_index<index_t>(
        random_values<int>(std::ssize(indices), 0, 20), indices, groups,
        st::then(st::together(st::element_count, st::where(is_odd{}, st::sum)), count_and_sum{}),
        [](const ints& elements, const auto& /*positions*/) {
          index_t total = 0;
          for (const int x : elements) total += 1'000'000'007 + x % 2 * x;
          return total;
        });
  });
}

TEST_F(ByIndex, RowsGiveARowOfResults) {
  for_each_spread(
      [](const ints& indices, index_t groups) {
        const index_t columns =
            groups > 1'000 ? random_between(1, 3) : std::array{0, 1, 5, 8, 36, 131}.at(random_between(0, 5));
        const index_t size = std::ssize(indices) * columns;
        expect_by_index<float, true>(random_values<float>(size, -50, 50), indices, groups, st::sum, plain_sum,
                                     columns);
        expect_by_index<affine, true>(random_objects<std::uint32_t>(size), indices, groups, composing(),
                                      composed, columns);
        expect_by_index<index_t, true>(random_values<int>(size, 0, 20), indices, groups,
                                       st::then(st::argmax, key_of{}), first_greatest, columns);
      },
      20'000);
}

struct add_to {
  SEETHRU_FN void operator()(int& weight, float gradient) const { weight += 1 + static_cast<int>(gradient); }
};

TEST_F(ByIndex, UpdatesOnlyTheGroupsWithMembers) {
  for_each_spread([](const ints& indices, index_t groups) {
    const auto values = random_values<float>(std::ssize(indices), -50, 50);
    ints expected = random_values<int>(groups, -9, 9);
    device_array<float> in(values);
    device_array<int> names(indices);
    device_array<int> out(expected);
    st::update_groups(device(), st::by_index(in.view(), names.view(), groups), out.view(), st::sum, add_to{});
    const auto members = members_of(indices, groups);
    for (index_t k = 0; k < groups; ++k) {
      expected[k] += members[k].empty() ? 0 : 1;
      for (const index_t i : members[k]) expected[k] += static_cast<int>(values[i]);
    }
    EXPECT_TRUE(same(out.read(), expected));
  });
}

TEST_F(ByIndex, AGroupWhoseSumIsZeroHasMembers) {
  device_array<float> in({-0.0F, 2, -2, 0});
  device_array<int> names({0, 1, 1, 3});
  auto out = zeros<int>(4);
  st::update_groups(device(), st::by_index(in.view(), names.view(), 4), out.view(), st::sum, add_to{});
  EXPECT_EQ(out.read(), (ints{1, 1, 0, 1}));
}

struct add_with_bias {
  SEETHRU_FN void operator()(int& out, int bias, std::int64_t sum) const {
    out += bias + static_cast<int>(sum);
  }
};

TEST_F(ByIndex, UpdatesGroupsAlongAnAxisOnceEachEvenOverTheirInput) {
  for (const auto& [rows, columns] : {std::pair{1, 70'000}, {3, 5}, {300, 77}, {9'000, 4}, {4, 0}}) {
    for (const int axis : {0, 1}) {
      const int groups = axis == 0 ? columns : rows;
      ints expected = random_values<int>(rows * columns + groups, -9, 9);
      const ints biases = random_values<int>(groups, -9, 9);
      device_array<int> data(expected);
      device_array<int> bias(biases);
      const int first = random_between(0, 1) == 0 ? 0 : rows * columns;
      st::update_groups(
          device(), st::along(st::view(data.data(), rows, columns), axis),
          st::zip(st::view(data.data() + first, groups), st::dense_view<const int>(bias.view())), st::sum,
          st::spread(add_with_bias{}));

      ints sums = biases;
      for (int i = 0; i < rows * columns; ++i) sums[axis == 0 ? i % columns : i / columns] += expected[i];
      for (int k = 0; k < groups && columns > 0; ++k) expected[first + k] += sums[k];
      EXPECT_TRUE(same(data.read(), expected)) << rows << " x " << columns << " along " << axis;
    }
  }
}

TEST_F(ByIndex, OnlyAConstantPartOfWhatIsUpdatedMayRepeat) {
  device_array<int> in({1, 2, 3, 4, 5, 6});
  device_array<int> data({10, 20, 30, 40});
  const auto update = [&](index_t outputs, index_t biases) {
    const int* const bias = data.data();
    st::update_groups(device(), st::along(in.view().reshape(3, 2), 1),
                      st::zip(st::view(data.data() + 1, outputs), st::view(bias, biases)), st::sum,
                      st::spread(add_with_bias{}));
  };
  EXPECT_TRUE(refuses([&] { update(1, 3); }, {"stride 0"}));
  update(3, 3);
  EXPECT_EQ(data.read(), (ints{10, 33, 57, 81}));
  update(3, 1);
  EXPECT_EQ(data.read(), (ints{10, 46, 74, 102}));
}

struct add_to_both {
  SEETHRU_FN void operator()(st::tuple<int&, int&> weights, std::int64_t gradient) const {
    st::get<0>(weights) += static_cast<int>(gradient);
    st::get<1>(weights) += 1;
  }
};

TEST_F(ByIndex, UpdatesRowsOfAZipWhereTheyOverlapTheInput) {
  device_array<int> table({1, 2, 3, 4, 5, 6});
  auto visits = zeros<int>(6);
  device_array<int> names({2, 0, 2});
  const auto rows = table.view().reshape(3, 2);
  st::update_groups(device(), st::by_index(rows, names.view(), 3), st::zip(rows, visits.view().reshape(3, 2)),
                    st::sum, add_to_both{});
  EXPECT_EQ(table.read(), (ints{4, 6, 3, 4, 11, 14}));
  EXPECT_EQ(visits.read(), (ints{1, 1, 0, 0, 1, 1}));
}

/// It reads far outside `table` unless `x` is 0.
struct look_up {
  const float* table;
  SEETHRU_FN float operator()(int x) const { return table[index_t{x} << 28]; }
};

TEST_F(ByIndex, NoFunctionRunsOnAnElementThatIsLeftOut) {
  for_each_spread([](const ints& indices, index_t groups) {
    device_array<float> one({1.0F});
    device_array<int> names(indices);
    device_array<int> traps(tabulate<int>(std::ssize(indices), [&](index_t i) {
      return 0 <= indices[i] && indices[i] < groups ? 0 : 1 << 20;
    }));
    auto out = zeros<float>(groups);
    st::reduce_into(device(), st::by_index(st::map(look_up{one.data()}, traps.view()), names.view(), groups),
                    out.view());
    const auto members = members_of(indices, groups);
    EXPECT_TRUE(same(out.read(), tabulate<float>(groups, [&](index_t k) { return members[k].size(); })));
  });
}

TEST_F(ByIndex, NoIndexIsFollowedForAnElementThatIsLeftOut) {
  device_array<int> table({10, 20, 30});
  device_array<int> tokens(tabulate<int>(4'000, [](index_t i) { return i % 4 == 3 ? INT32_MAX : i % 4; }));
  for (const index_t groups : {3, 1'000'000}) {
    auto out = zeros<float>(groups);
    st::reduce_into(device(), st::by_index(st::take(table.view(), tokens.view()), tokens.view(), groups),
                    out.view(), st::mean);
    const std::vector<float> means = out.read();
    EXPECT_EQ(std::vector(means.begin(), means.begin() + 3), (std::vector<float>{10, 20, 30}));
  }
}

struct later_if_unset {
  SEETHRU_FN int& operator()(int& later, int& other, const int& earlier) const {
    return earlier == 0 ? later : other;
  }
};

TEST_F(ByIndex, FindsEveryTargetBeforeItUpdatesAny) {
  auto chain = zeros<int>(6);
  auto others = zeros<int>(5);
  const auto out =
      st::map(later_if_unset{}, st::view(chain.data() + 1, 5), others.view(), st::view(chain.data(), 5));
  st::update_groups(device(), st::by_index(st::repeat(6.0F, 4), st::iota(4), 5), out, st::sum, add_to{});
  EXPECT_EQ(chain.read(), (ints{0, 7, 7, 7, 7, 0}));
}

TEST_F(ByIndex, FloatSumsRepeatAndStayAccurate) {
  const index_t n = SEETHRU_DEFAULT_SYCL ? 100'000 : 3'000'000;
  device_array<float> tenths(std::vector<float>(n, 0.1F));
  for (const index_t groups : {3, 1'000, 100'000}) {
    device_array<int> names(
        tabulate<int>(n, [&](index_t i) { return i % 50 == 0 ? random_between(1, groups - 1) : 0; }));
    auto out = zeros<float>(groups);
    const auto sums = [&] {
      st::reduce_into(device(), st::by_index(tenths.view(), names.view(), groups), out.view());
      return out.read();
    };
    const std::vector<float> first = sums();
    EXPECT_NEAR(first[0], 0.098 * n, 0.098 * n * 0x1p-15);
    EXPECT_TRUE(same(sums(), first));
  }
}

TEST_F(ByIndex, NarrowTypesAndNaN) {
  device_array<std::uint8_t> ends({255, 0});
  auto counts = zeros<int>(256);
  st::reduce_into(device(), st::by_index(st::repeat(1, 2), ends.view(), 256), counts.view());
  EXPECT_EQ(counts.read(), tabulate<int>(256, [](index_t k) { return k % 255 == 0; }));

  auto one = zeros<float>(1);
  st::reduce_into(device(), st::by_index(st::repeat(st::bfloat16(1.0F), 1'000), st::repeat(0, 1'000), 1),
                  one.view(), st::any_order(st::sum));
  EXPECT_EQ(one.read()[0], 1'000);
  device_array<float> with_nan({NAN, 1});
  st::reduce_into(device(), st::by_index(with_nan.view(), st::repeat(0, 2), 1), one.view(),
                  st::any_order(st::max));
  EXPECT_TRUE(std::isnan(one.read()[0]));
}

TEST_F(ByIndex, ScratchFollowsTheMembersAndRunningOutWritesNothing) {
  constexpr index_t n = 20'000;
  for (const index_t groups : {500, 15'000, 3'000'000}) {
    device_array<float> in(random_values<float>(n, 1, 9));
    device_array<int> names(random_values<int>(n, 0, groups - 1));
    auto out = zeros<float>(groups);
    for (int granted = 0;; ++granted) {
      metered_memory memory;
      memory.refusal = granted;
      const bool ran_out = refuses(
          [&] {
            st::reduce_into(memory.executor(), st::by_index(in.view(), names.view(), groups), out.view());
          },
          {});
      EXPECT_EQ(memory.held, 0);
      EXPECT_LT(memory.most, 4 << 20);
      if (!ran_out) break;
      ASSERT_TRUE(same(out.read(), std::vector<float>(groups)));
    }
  }
}

TEST_F(ByIndex, RefusesWhatDoesNotFit) {
  auto in = zeros<float>(6);
  auto names = zeros<int>(6);
  const auto rows = in.view().reshape(3, 2);
  EXPECT_TRUE(refuses([&] { st::by_index(rows, names.view(), 2); }, {"by_index", "(6)", "(3, 2)"}));
  EXPECT_TRUE(refuses([&] { st::by_index(in.view(), names.view(), -1); }, {"by_index", "-1"}));
  EXPECT_TRUE(refuses([&] { st::reduce_into(device(), st::by_index(in.view(), names.view(), 5), in.view()); },
                      {"needs 5", "has 6"}));
}

#if SEETHRU_DEFAULT_CPU
TEST_F(ByIndex, TheThreadCountChangesNoBit) {
  constexpr index_t n = 400'000;
  const auto values = tabulate<float>(n, [](index_t i) { return std::sin(static_cast<double>(i)); });
  for (const index_t groups : {5, 20'000, 1'000'000}) {
    const ints names =
        tabulate<int>(n, [&](index_t) { return random_between(0, groups) >> random_between(0, 20); });
    std::vector<float> alone(groups);
    std::vector<float> shared(groups);
    st::reduce_into(st::cpu_executor(1), st::by_index(values, names, groups), alone);
    st::reduce_into(st::cpu_executor(5), st::by_index(values, names, groups), shared);
    EXPECT_TRUE(same(shared, alone));
  }
}

TEST_F(ByIndex, JoinsStrings) {
  const auto letters =
      tabulate<std::string>(3'000, [](index_t i) { return std::string(1, static_cast<char>('a' + i % 26)); });
  const ints names = random_values<int>(3'000, -1, 1);
  std::vector<std::string> joined(3, "stale");
  st::reduce_into(device(), st::by_index(letters, names, 3), joined);
  std::vector<std::string> expected(3);
  for (int i = 0; i < 3'000; ++i) {
    if (names[i] >= 0) expected[names[i]] += letters[i];
  }
  EXPECT_EQ(joined, expected);
}
#endif

}  // namespace
}  // namespace tests
