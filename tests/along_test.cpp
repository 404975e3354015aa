// Reductions along axes, over boxes of any layout.
#include <span>

#include "support/affine.hpp"
#include "support/boxes.hpp"
#include "support/device.hpp"

namespace tests {
namespace {

using Along = needs_device;

/// Random values in a random box, and a random list of its axes.
template <class T>
struct grouped {
  random_box box;
  std::vector<T> values = random_values<T>(box.span, 0, 100);
  device_array<T> memory{values, random_between(0, 1) * random_between(0, 15)};
  indices axes = random_order(st::max_rank);
  indices group_offsets;
  indices member_offsets;

  explicit grouped(const indices& extents) : box(extents, true) {
    axes.resize(random_between(1, st::max_rank));
    indices kept = extents;
    indices reduced(st::max_rank, 1);
    for (const index_t axis : axes) std::swap(kept[axis], reduced[axis]);
    group_offsets = offsets_of(kept, box.strides, box.first);
    member_offsets = offsets_of(reduced, box.strides);
  }

  index_t count() const { return std::ssize(group_offsets); }
  auto view() { return box.over(memory.data()); }

  /// `f(members)` for each group.
  template <class Result, class F>
  std::vector<Result> each(F f) const {
    return tabulate<Result>(count(), [&](index_t group) {
      return f(tabulate<T>(std::ssize(member_offsets),
                           [&](index_t k) { return values[group_offsets[group] + member_offsets[k]]; }));
    });
  }

  friend std::ostream& operator<<(std::ostream& out, const grouped& groups) {
    return out << groups.box << " along " << testing::PrintToString(groups.axes);
  }
};

const auto plain_group_sum = [](const auto& members) {
  index_t total = 0;
  for (const auto member : members) total += static_cast<index_t>(member);
  return total;
};

TEST_F(Along, SumsBytes) {
  for_random_extents(400, [](const indices& extents) {
    grouped<std::uint8_t> in(extents);
    auto out = zeros<index_t>(in.count());
    st::reduce_into(device(), st::along(in.view(), in.axes), out.view());
    EXPECT_TRUE(same(out.read(), in.each<index_t>(plain_group_sum))) << in;
  });
}

TEST_F(Along, FindsTheFirstMaximumAndTheMeanTogether) {
  for_random_extents(200, [](const indices& extents) {
    grouped<float> in(extents);
    auto positions = zeros<index_t>(in.count());
    auto means = zeros<float>(in.count());
    st::reduce_into(device(), st::along(in.view(), in.axes),
                    st::zip(st::zip(positions.view(), st::discard), means.view()),
                    st::together(st::argmax, st::mean));
    const auto first_maximum = [](const auto& members) {
      return std::ranges::max_element(members) - members.begin();
    };
    EXPECT_TRUE(same(positions.read(), in.each<index_t>(first_maximum))) << in;
    const auto totals = in.each<float>(plain_group_sum);
    const auto actual = means.read();
    for (index_t k = 0; k < in.count(); ++k)
      ASSERT_NEAR(actual[k], totals[k] / static_cast<float>(in.member_offsets.size()), 0.004) << in;
  });
}

TEST_F(Along, AFoldKeepsRowMajorOrderHoweverTheAxesAreListed) {
  for_random_extents(150, [](const indices& extents) {
    constexpr affine init{3, 5};
    grouped<std::uint32_t> in(extents);
    auto out = zeros<affine>(in.count());
    st::reduce_into(device(), st::along(st::map(make_affine{}, in.view()), in.axes), out.view(),
                    st::fold(init, compose{}));
    const auto in_order = [&](const auto& members) {
      affine total = init;
      for (const std::uint32_t x : members) total = compose{}(total, make_affine{}(x));
      return total;
    };
    EXPECT_TRUE(same(out.read(), in.each<affine>(in_order))) << in;
  });
}

TEST_F(Along, SumsProductsOfArraysThatDisagree) {
  for_random_extents(60, [](const indices& extents) {
    grouped<int> a(extents);
    grouped<std::uint8_t> b(extents);
    auto out = zeros<index_t>(a.count());
    st::reduce_into(device(), st::along(st::map(st::multiplies{}, a.view(), b.view()), a.axes),
                    out.view().flip(0));

    indices group_steps(st::max_rank);
    for (index_t axis = st::max_rank - 1, step = 1; axis >= 0; --axis) {
      if (std::count(a.axes.begin(), a.axes.end(), axis) == 0)
        group_steps[axis] = -std::exchange(step, step * extents[axis]);
    }
    const indices groups = offsets_of(extents, group_steps, a.count() - 1);
    const indices in_a = a.box.offsets();
    const indices in_b = b.box.offsets();
    indices expected(a.count());
    for (index_t i = 0; i < product(extents); ++i)
      expected[groups[i]] += a.values[in_a[i]] * b.values[in_b[i]];
    EXPECT_TRUE(same(out.read(), expected)) << a << " and " << b.box;
  });
}

TEST_F(Along, SumsCroppedRowsOfARoundPitch) {
  constexpr index_t rows = 700;
  for (const index_t pitch : {32, 128, 512}) {
    const auto values = random_objects<std::uint8_t>(rows * pitch);
    device_array<std::uint8_t> in(values);
    for (const index_t first : {0, 1, 3}) {
      const index_t last = pitch - random_between(1, 3);
      auto out = zeros<index_t>(rows);
      st::reduce_into(device(), st::along(in.view().reshape(rows, pitch).slice(1, first, last), 1),
                      out.view());
      const auto row_sum = [&](index_t row) {
        return plain_group_sum(std::span(values).subspan((row * pitch) + first, last - first));
      };
      EXPECT_TRUE(same(out.read(), tabulate<index_t>(rows, row_sum)))
          << first << " to " << last << " of " << pitch;
    }
  }
}

// A large GPU joins these in two levels, the second time with the tickets that the first left.
TEST_F(Along, SumsFewLongColumns) {
  for (const index_t columns : {23, 85, 150}) {
    const index_t rows = (device_is_gpu() ? 40'000'000 : 400'000) / columns;
    const auto values = random_objects<std::uint8_t>(rows * columns);
    device_array<std::uint8_t> in(values);
    indices expected(columns);
    for (index_t i = 0; i < rows * columns; ++i) expected[i % columns] += values[i];
    for (int turn = 0; turn < 2; ++turn) {
      auto out = zeros<index_t>(columns);
      st::reduce_into(device(), st::along(in.view().reshape(rows, columns), 0), out.view());
      EXPECT_TRUE(same(out.read(), expected)) << columns << " columns";
    }
  }
}

// On a GPU these need more scratch than the one before, and then less, with nothing waited for between.
TEST_F(Along, SumsOfOtherWidthsFollowEachOther) {
  const index_t size = device_is_gpu() ? 1 << 25 : 1 << 16;
  const auto values = random_objects<std::uint8_t>(size);
  device_array<std::uint8_t> in(values);
  const indices widths{2, 32, 128, 256, 4'096, 128, 2};
  auto out = zeros<index_t>(std::ssize(widths) * 4'096);
  indices expected(widths.size() * 4'096);
  for (index_t k = 0; k < std::ssize(widths); ++k) {
    st::reduce_into(device(), st::along(in.view().reshape(-1, widths[k]), 0),
                    st::view(out.data() + (k * 4'096), widths[k]));
  }
  for (index_t k = 0; k < std::ssize(widths); ++k) {
    for (index_t i = 0; i < size; ++i) expected[(k * 4'096) + (i & (widths[k] - 1))] += values[i];
  }
  EXPECT_TRUE(same(out.read(), expected));
}

TEST_F(Along, MayWriteOverItsInput) {
  constexpr index_t side = 304;
  const auto values = random_objects<std::uint8_t>(side * side);
  device_array<std::uint8_t> memory(values);
  const auto sums = st::view(reinterpret_cast<index_t*>(memory.data()), side);
  st::reduce_into(device(), st::along(memory.view().reshape(side, side), 0), sums);
  indices expected(side);
  for (index_t i = 0; i < side * side; ++i) expected[i % side] += values[i];
  EXPECT_TRUE(same(st::download(device(), sums), expected));
}

TEST_F(Along, HandlesNoGroupsEmptyGroupsAndTheWrongCount) {
  device_array<std::uint8_t> in({1, 2, 3, 4, 5, 6});
  device_array<index_t> out({7, 7});
  const auto sum_into = [&](st::shape<2> extents, int axis, index_t count) {
    st::reduce_into(device(), st::along(st::view(in.data(), extents), axis), st::view(out.data(), count));
  };
  sum_into({0, 2}, 1, 0);
  EXPECT_TRUE(refuses([&] { sum_into({3, 2}, 1, 2); }, {"(3, 2)", "3 elements", "has 2"}));
  EXPECT_EQ(out.read(), (indices{7, 7}));
  sum_into({0, 2}, 0, 2);
  EXPECT_EQ(out.read(), (indices{0, 0}));
}

}  // namespace
}  // namespace tests
