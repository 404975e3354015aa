// Copies between boxes of any layout, which go by rows or through tiles.
#include "support/boxes.hpp"
#include "support/device.hpp"
#include "support/functions.hpp"

namespace tests {
namespace {

using BoxCopy = needs_device;

/// Random values in a random box, at a random alignment.
template <class T>
struct boxed {
  random_box box;
  indices offsets = box.offsets();
  std::vector<T> values = random_objects<T>(box.span);
  device_array<T> memory{values, random_between(0, 1) * random_between(0, 15)};

  auto view() { return box.over(memory.data()); }
  /// The host's copy of the element at a row-major position.
  T& operator[](index_t i) { return values[offsets[i]]; }
  /// Whether the device agrees with the host, gaps and all.
  testing::AssertionResult agrees() const { return same(memory.read(), values) << " in " << box; }
};

template <class T>
boxed<T> input(const indices& extents) {
  return {{extents, true}};
}

template <class T>
boxed<T> output(const indices& extents) {
  return {{extents, false}};
}

template <class T>
void check_copies(int cases) {
  for_random_extents(cases, [](const indices& extents) {
    auto in = input<T>(extents);
    auto out = output<T>(extents);
    st::copy(device(), in.view(), out.view());
    for (index_t i = 0; i < product(extents); ++i) out[i] = in[i];
    EXPECT_TRUE(out.agrees()) << " from " << in.box;
  });
}

TEST_F(BoxCopy, Bytes) { check_copies<std::uint8_t>(300); }
TEST_F(BoxCopy, Integers) { check_copies<int>(200); }
TEST_F(BoxCopy, ElementsOf6Bytes) { check_copies<record<std::uint16_t, 3>>(60); }

struct mix {
  SEETHRU_FN auto operator()(std::uint8_t a, std::uint32_t b, index_t position) const {
    return st::make_tuple(static_cast<std::uint16_t>(a + position), b ^ a);
  }
};

TEST_F(BoxCopy, ThroughAFunctionAndAZipWhoseArraysAllDisagree) {
  for_random_extents(100, [](const indices& extents) {
    auto a = input<std::uint8_t>(extents);
    auto b = input<std::uint32_t>(extents);
    auto x = output<std::uint16_t>(extents);
    auto y = output<std::uint32_t>(extents);
    const auto positions = st::iota(product(extents)).reshape(a.view().shape());
    st::copy(device(), st::map(mix{}, a.view(), b.view(), positions), st::zip(x.view(), y.view()));
    for (index_t i = 0; i < product(extents); ++i) {
      x[i] = static_cast<std::uint16_t>(a[i] + i);
      y[i] = b[i] ^ a[i];
    }
    EXPECT_TRUE(x.agrees()) << " from " << a.box;
    EXPECT_TRUE(y.agrees()) << " from " << a.box << " and " << b.box;
  });
}

TEST_F(BoxCopy, AMaskedOutputKeepsItsRejectedElements) {
  for_random_extents(40, [](const indices& extents) {
    auto in = input<int>(extents);
    auto flags = input<int>(extents);
    auto out = output<int>(extents);
    st::copy(device(), in.view(), st::masked(out.view(), st::map(is_odd{}, flags.view())));
    for (index_t i = 0; i < product(extents); ++i) out[i] = is_odd{}(flags[i]) ? in[i] : out[i];
    EXPECT_TRUE(out.agrees()) << " from " << in.box << " and " << flags.box;
  });
}

TEST_F(BoxCopy, FromItsOwnIteratorIntoAnotherShape) {
  for_random_extents(60, [](const indices& extents) {
    auto in = input<int>(extents);
    auto out = output<int>({extents.rbegin(), extents.rend()});
    st::copy(device(), st::view(in.view().begin(), out.view().shape()), out.view());
    for (index_t i = 0; i < product(extents); ++i) out[i] = in[i];
    EXPECT_TRUE(out.agrees()) << " from " << in.box;
  });
}

TEST_F(BoxCopy, BetweenBoxesOfOneArray) {
  for_random_extents(60, [](const indices& extents) {
    const random_box from(extents, true);
    const random_box to(extents, false);
    const index_t shift = random_between(0, 1) * random_between(0, from.span);
    const ints values = random_objects<int>(std::max(from.span, shift + to.span));
    device_array<int> memory(values);
    st::copy(device(), from.over(memory.data()), to.over(memory.data() + shift));
    ints expected = values;
    const indices sources = from.offsets();
    const indices targets = to.offsets();
    for (index_t i = 0; i < product(extents); ++i) expected[shift + targets[i]] = values[sources[i]];
    EXPECT_TRUE(same(memory.read(), expected)) << from << " to " << to << " at " << shift;
  });
}

TEST_F(BoxCopy, ARepeatedShapeFollowsItsNewArrays) {
  constexpr index_t rows = 131;
  constexpr index_t columns = 77;
  const ints values = random_objects<int>(2 * rows * columns);
  device_array<int> in(values);
  for (const index_t first : {0, 4, 8, 1, 5'000}) {
    auto out = zeros<int>(rows * columns);
    st::copy(device(), st::view(in.data() + first, rows, columns).transpose(),
             out.view().reshape(columns, rows));
    const auto expected = [&](index_t i) { return values[first + i % rows * columns + i / rows]; };
    EXPECT_TRUE(same(out.read(), tabulate<int>(rows * columns, expected))) << "from " << first;
  }
}

TEST_F(BoxCopy, AShapeMistakeLeavesTheOutputUntouched) {
  device_array<int> in(ints(6, 1));
  auto out = zeros<int>(6);
  const auto copy_to = [&](st::strided_view<int, 2> target) {
    return [&, target] { st::copy(device(), in.view().reshape(2, 3), target); };
  };
  EXPECT_TRUE(refuses(copy_to(out.view().reshape(3, 2)), {"(2, 3)", "(3, 2)"}));
  EXPECT_TRUE(refuses(copy_to(st::view(out.data(), 3).broadcast(2, 3)), {"stride 0"}));
  EXPECT_EQ(out.read(), ints(6));
}

using Pixels = needs_device;

TEST_F(Pixels, OfAnySizeTurnAQuarter) {
  constexpr index_t rows = 70;
  constexpr index_t columns = 133;
  for (const index_t size : {2, 3, 4, 5, 9, 16, 17, 32, 33}) {
    const auto values = random_objects<std::uint8_t>(2 * rows * columns * size);
    device_array<std::uint8_t> in(values, 1);
    auto out = zeros<std::uint8_t>(std::ssize(values));
    st::copy(device(), in.view().reshape(2, rows, columns, size).permute(0, 2, 1, 3).flip(1),
             out.view().reshape(2, columns, rows, size));
    const indices from = offsets_of({2, columns, rows, size},
                                    {rows * columns * size, -size, columns * size, 1}, (columns - 1) * size);
    EXPECT_TRUE(same(out.read(),
                     tabulate<std::uint8_t>(std::ssize(values), [&](index_t k) { return values[from[k]]; })))
        << size << " bytes";
  }
}

using Stencil = needs_device;

struct weigh {
  SEETHRU_FN int operator()(int a, int b, int c, int d) const { return a + 1'000 * b + 1'000'000 * c - d; }
};

TEST_F(Stencil, ReadsShiftedBoxesOfOneArray) {
  for (const indices& extents :
       {indices{1, 3, 70}, indices{2, 1'301, 5}, indices{3, 37, 131}, indices{1, 1'203, 1'001}}) {
    const index_t row = extents[2] + 1;
    const index_t plane = (extents[1] + 1) * row;
    const ints values = random_values<int>((extents[0] + 1) * plane, 0, 999);
    device_array<int> in(values, 1);
    const st::shape<3> inner(extents);
    const auto at = [&](int z, int y, int x) {
      return in.view().reshape(-1, extents[1] + 1, row).box({z, y, x}, inner);
    };
    const auto stencil = st::map(weigh{}, at(0, 0, 0), at(0, 0, 1), at(0, 1, 0), at(1, 0, 0));
    const indices offsets = offsets_of(extents, {plane, row, 1});
    const auto weighed = [&](index_t k) {
      const int* const first = &values[offsets[k]];
      return weigh{}(first[0], first[1], first[row], first[plane]);
    };
    auto out = zeros<int>(product(extents));
    st::copy(device(), stencil, out.view().reshape(inner));
    EXPECT_TRUE(same(out.read(), tabulate<int>(product(extents), weighed)))
        << testing::PrintToString(extents);
  }
}

}  // namespace
}  // namespace tests
