// bucket, expand, and segments along an axis, against plain loops.
#include "support/affine.hpp"
#include "support/functions.hpp"
#include "support/indexing.hpp"
#include "support/lengths.hpp"
#include "support/metered_memory.hpp"

namespace tests {
namespace {

using Bucket = needs_device;
using Expand = needs_device;
using RowSegments = needs_device;

template <class T>
void expect_buckets(const ints& names, index_t buckets) {
  const auto values = random_objects<T>(std::ssize(names));
  const bool is_in_place = random_between(0, 1) == 0;
  std::vector<T> expected = is_in_place ? values : random_objects<T>(std::ssize(names));
  device_array<T> in(values, 1);
  device_array<int> keys(names);
  device_array<T> out(expected);
  auto offsets = zeros<int>(buckets + 1);
  st::bucket(device(), is_in_place ? out.view() : in.view(), keys.view(), out.view(), offsets.view());

  ints ends{0};
  for (const auto& members : members_of(names, buckets)) {
    ends.push_back(ends.back());
    for (const index_t i : members) expected[ends.back()++] = values[i];
  }
  EXPECT_TRUE(same(offsets.read(), ends));
  EXPECT_TRUE(same(out.read(), expected));
}

TEST_F(Bucket, IsStableAndLeavesOutOtherIndices) {
  for_each_spread(expect_buckets<int>);
  for_each_spread(expect_buckets<record<int, 9>>, 9'000);
}

TEST_F(Bucket, TakesAnyCountRoundTheLimitsOfItsKernels) {
  for (const index_t buckets : {15, 16, 255, 256}) {
    for (const index_t n : {4'096, 8'193, SEETHRU_DEFAULT_SYCL ? 20'000 : 2'500'000})
      expect_buckets<int>(random_indices(n, buckets), buckets);
  }
}

TEST_F(Bucket, RefusesWhatDoesNotFit) {
  auto all = zeros<int>(6);
  const auto bucket_of = [&](index_t names, index_t out, index_t offsets) {
    return [=, first = all.data()] {
      st::bucket(device(), st::view(first, 3), st::view(first, names), st::view(first, out),
                 st::view(first + 4, offsets));
    };
  };
  EXPECT_TRUE(refuses(bucket_of(2, 3, 2), {"indices needs 3", "has 2"}));
  EXPECT_TRUE(refuses(bucket_of(3, 4, 2), {"out needs 3", "has 4"}));
  EXPECT_TRUE(refuses(bucket_of(3, 3, 0), {"offsets is empty"}));
}

struct plus_position {
  SEETHRU_FN int operator()(int value, index_t j) const { return value + static_cast<int>(j); }
};

TEST_F(Expand, FillsSegmentsOfAnyMixOfLengthsAndNothingElse) {
  for_each_mix([](indices offsets) {
    const index_t margin = random_between(0, 2) * random_between(1, 5'000);
    for (index_t& offset : offsets) offset += margin;
    const ints values = random_values<int>(std::ssize(offsets) - 1, -1'000'000, 1'000'000);
    ints expected = random_values<int>(offsets.back() + margin, 0, 9);
    device_array<int> in(values);
    device_array<index_t> bounds(offsets);
    device_array<int> out(expected, random_between(0, 3));
    st::expand(device(), in.view(), bounds.view(), out.view(), plus_position{});
    for (index_t k = 0; k < std::ssize(values); ++k) {
      for (index_t i = offsets[k]; i < offsets[k + 1]; ++i)
        expected[i] = plus_position{}(values[k], i - offsets[k]);
    }
    EXPECT_TRUE(same(out.read(), expected));
  });
}

TEST_F(Expand, RepeatsValuesOverTheirOwnMemory) {
  device_array<int> data({7, 8, 9, 0, 0, 0});
  device_array<int> offsets({0, 3, 3, 5});
  st::expand(device(), st::view(data.data(), 3), offsets.view(), data.view());
  EXPECT_EQ(data.read(), (ints{7, 7, 7, 9, 9, 0}));
  EXPECT_TRUE(refuses([&] { st::expand(device(), st::view(data.data(), 2), offsets.view(), data.view()); },
                      {"offsets needs 3", "has 4"}));
}

/// Sheets of rows of columns, with segments of the rows.
struct sheets_case {
  index_t sheets;
  index_t rows;
  index_t columns;
  indices offsets;

  index_t size() const { return sheets * rows * columns; }
  index_t results() const { return sheets * (std::ssize(offsets) - 1) * columns; }

  /// Calls `visit(result's number, its elements' positions)`.
  void for_groups(const std::function<void(index_t, const indices&)>& visit) const {
    const index_t segments = std::ssize(offsets) - 1;
    for (index_t i = 0; i < results(); ++i) {
      const index_t k = i / columns % segments;
      visit(i, tabulate<index_t>(offsets[k + 1] - offsets[k], [&](index_t j) {
              return (i / columns / segments * rows + offsets[k] + j) * columns + i % columns;
            }));
    }
  }
};

void for_each_sheets_case(const std::function<void(const sheets_case&)>& check) {
  for_each_mix([&](indices offsets) {
    const index_t items = offsets.back() + std::ssize(offsets);
    if (items > (SEETHRU_DEFAULT_SYCL ? 9'000 : 80'000)) return;
    const index_t margin = random_between(0, 2) * random_between(1, 100);
    for (index_t& offset : offsets) offset += margin;
    check({random_between(1, 2), offsets.back() + margin,
           random_between(items > 100 ? 1 : 0, items > 2'000 ? 5 : 40), offsets});
  });
}

struct position_of_best {
  SEETHRU_FN index_t operator()(st::key_value_pair<index_t, std::uint32_t> best) const { return best.key; }
};

struct after_result {
  SEETHRU_FN affine operator()(affine x, affine result) const { return compose{}(result, x); }
};

TEST_F(RowSegments, ReduceInOrderWithPositionsFromTheirStart) {
  for_each_sheets_case([](const sheets_case& c) {
    const auto values = random_values<std::uint32_t>(c.size(), 0, 1'000);
    device_array<std::uint32_t> in(values, random_between(0, 3));
    device_array<index_t> bounds(c.offsets);
    const auto groups = st::segments(in.view().reshape(c.sheets, c.rows, c.columns), bounds.view(), -2);
    auto folds = zeros<affine>(c.results());
    auto places = zeros<index_t>(c.results());
    st::reduce_into(device(), groups, folds.view(), st::on(make_affine{}, st::fold(affine{3, 5}, compose{})));
    st::reduce_into(device(), groups, places.view(), st::then(st::argmax, position_of_best{}));

    std::vector<affine> totals(c.results(), affine{3, 5});
    indices best(c.results(), -1);
    c.for_groups([&](index_t i, const indices& members) {
      for (index_t j = 0; j < std::ssize(members); ++j) {
        totals[i] = compose{}(totals[i], make_affine{}(values[members[j]]));
        if (j == 0 || values[members[j]] > values[members[best[i]]]) best[i] = j;
      }
    });
    EXPECT_TRUE(same(folds.read(), totals));
    EXPECT_TRUE(same(places.read(), best));
  });
}

TEST_F(RowSegments, ScanAndTransformInPlace) {
  for_each_sheets_case([](const sheets_case& c) {
    const auto values =
        tabulate<affine>(c.size(), [](index_t) { return make_affine{}(random_between(0, 1 << 30)); });
    device_array<index_t> bounds(c.offsets);
    const auto in_place = [&](const auto& call) {
      device_array<affine> data(values);
      call(st::segments(data.view().reshape(c.sheets, c.rows, c.columns), bounds.view(), 1), data.view());
      return data.read();
    };
    std::vector<affine> through = values;
    std::vector<affine> before = values;
    std::vector<affine> transformed = values;
    std::vector<affine> totals(c.results(), affine{3, 5});
    c.for_groups([&](index_t i, const indices& members) {
      for (const index_t m : members) {
        before[m] = totals[i];
        through[m] = totals[i] = compose{}(totals[i], values[m]);
      }
      for (const index_t m : members) transformed[m] = after_result{}(values[m], totals[i]);
    });

    const auto fold = st::fold(affine{3, 5}, compose{});
    auto results = zeros<affine>(c.results());
    EXPECT_TRUE(same(
        in_place([&](auto groups, auto out) { st::inclusive_scan(device(), groups, out, fold); }), through));
    EXPECT_TRUE(same(
        in_place([&](auto groups, auto out) { st::exclusive_scan(device(), groups, out, fold); }), before));
    EXPECT_TRUE(same(in_place([&](auto groups, auto out) {
                       st::transform_groups(device(), groups, out, results.view(), fold, after_result{});
                     }),
                     transformed));
    EXPECT_TRUE(same(results.read(), totals));
  });
}

TEST_F(RowSegments, SumRowsThatAreWeightedJoinedAndStrided) {
  for_each_sheets_case([](const sheets_case& drawn) {
    const sheets_case c{1, drawn.rows, drawn.columns, drawn.offsets};
    const index_t left = random_between(0, c.columns);
    const ints values = random_values<int>(c.size(), -9, 9);
    const ints weights = random_values<int>(c.rows, -9, 9);
    device_array<int> in(values, random_between(0, 1));
    device_array<int> by(weights);
    device_array<index_t> bounds(c.offsets);
    auto out = zeros<int>(c.results());
    const auto joined = st::concat(1, st::view(in.data(), c.rows, left),
                                   st::view(in.data() + c.rows * left, c.columns - left, c.rows).transpose());
    st::reduce_into(
        device(),
        st::segments(st::map(st::multiplies{}, joined, by.view().reshape(c.rows, 1)), bounds.view(), 0),
        out.view());

    ints sums(c.results());
    c.for_groups([&](index_t i, const indices& members) {
      for (const index_t m : members) {
        const index_t row = m / c.columns;
        const index_t column = m % c.columns;
        sums[i] += weights[row] * values[column < left ? row * left + column : column * c.rows + row];
      }
    });
    EXPECT_TRUE(same(out.read(), sums));
  });
}

struct is_above {
  SEETHRU_FN bool operator()(std::uint8_t x, double mean) const { return x > mean; }
};

TEST_F(RowSegments, ALongTransformTakesLittleScratch) {
  constexpr index_t rows = SEETHRU_DEFAULT_SYCL ? 20'000 : 2'000'003;
  constexpr index_t columns = 16;
  const indices offsets{5, 70, rows / 3, rows / 3 + 1'500, rows};
  auto values = tabulate<std::uint8_t>(rows * columns, [](index_t i) { return i * i % 251; });
  device_array<std::uint8_t> data(values);
  device_array<index_t> bounds(offsets);
  auto means = zeros<double>(4 * columns);
  metered_memory memory;
  st::transform_groups(memory.executor(), st::segments(data.view().reshape(rows, columns), bounds.view(), 0),
                       data.view(), means.view(), st::mean, is_above{});
  EXPECT_LT(memory.most, 4 << 20);

  std::vector<double> expected(4 * columns);
  sheets_case{1, rows, columns, offsets}.for_groups([&](index_t i, const indices& members) {
    for (const index_t m : members) expected[i] += values[m];
    expected[i] /= static_cast<double>(members.size());
    for (const index_t m : members) values[m] = values[m] > expected[i] ? 1 : 0;
  });
  EXPECT_TRUE(same(means.read(), expected));
  EXPECT_TRUE(same(data.read(), values));
}

TEST_F(RowSegments, AverageBagsOfTakenRows) {
  device_array<float> table(tabulate<float>(3 * 12, [](index_t i) { return i; }));
  device_array<int> tokens({2, 0, 1, 1, 2});
  device_array<int> offsets({0, 2, 5});
  auto out = zeros<float>(2 * 12);
  const auto bags = st::segments(st::take(table.view().reshape(3, 12), tokens.view()), offsets.view(), 0);
  st::reduce_into(device(), bags, out.view(), st::mean);
  EXPECT_EQ(out.read(), tabulate<float>(2 * 12, [](index_t i) { return (i < 12 ? 12 : 16) + i % 12; }));
  EXPECT_TRUE(
      refuses([&] { st::reduce_into(device(), bags, table.view(), st::mean); }, {"needs 24", "has 36"}));
  EXPECT_TRUE(refuses([&] { st::segments(table.view(), offsets.view(), 1); }, {"axis"}));
}

}  // namespace
}  // namespace tests
