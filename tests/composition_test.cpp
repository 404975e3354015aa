// copy through every combinator and kind of iterator, on either side.
#include <algorithm>
#include <iterator>

#include "support/iterator_kinds.hpp"
#include "support/layouts.hpp"
#include "support/own_kernel.hpp"

namespace tests {

/// Another library's iterator, which hides its memory: element `i` is `first[i ^ 1]`.
struct swapped_pairs {  // NOLINT(misc-use-internal-linkage): nvcc would then warn of the operators that go
                        // unused
  using iterator_category = std::random_access_iterator_tag;
  using value_type = int;
  using difference_type = std::ptrdiff_t;
  using pointer = int*;
  using reference = int&;
  using self = swapped_pairs;

  int* first = nullptr;
  difference_type at = 0;

  SEETHRU_FN int& operator*() const { return first[at ^ 1]; }
  SEETHRU_FN int operator[](difference_type i) const { return *(*this + i); }  // A copy, as C++17 allows.
  SEETHRU_FN self operator+(difference_type i) const { return {first, at + i}; }
  SEETHRU_FN self operator-(difference_type i) const { return {first, at - i}; }
  SEETHRU_FN difference_type operator-(self other) const { return at - other.at; }
  SEETHRU_FN self& operator+=(difference_type i) { return *this = *this + i; }
  SEETHRU_FN self& operator++() { return *this += 1; }
  SEETHRU_FN bool operator==(self other) const { return at == other.at; }
  SEETHRU_FN bool operator<(self other) const { return at < other.at; }
};

namespace {

using Composition = needs_device;

constexpr index_t longest = 70'000;

ints random_permutation(index_t n) {
  ints indices = elements(st::iota(n));
  std::shuffle(indices.begin(), indices.end(), random_engine());
  return indices;
}

struct multiply_add {
  SEETHRU_FN float operator()(std::uint8_t a, std::int16_t b, float c) const {
    return static_cast<float>(a * b) + c;
  }
};

TEST_F(Composition, MapOfMixedWidths) {
  for_each_layout([](const layout& l) {
    const auto a = random_values<std::uint8_t>(l.n, 0, 255);
    const auto b = random_values<std::int16_t>(l.n, -1000, 1000);
    const auto c = random_values<float>(random_between(0, 3) == 0 ? 1 : l.n, -1000, 1000);  // May broadcast.
    device_array<std::uint8_t> in_a(a, l.offset[0]);
    device_array<std::int16_t> in_b(b, l.offset[1]);
    device_array<float> in_c(c, l.offset[2]);
    auto out = zeros<float>(l.n, l.offset[3]);
    st::copy(device(), st::map(multiply_add{}, in_a.view(), in_b.view(), in_c.view()), out.view());
    const auto expected = [&](index_t i) { return multiply_add{}(a[i], b[i], c[i % c.size()]); };
    EXPECT_TRUE(same(out.read(), tabulate<float>(l.n, expected)));
  });
}

struct split {
  SEETHRU_FN st::tuple<int, int, int> operator()(int x) const { return st::make_tuple(x & 0xFF, 0, x >> 8); }
};

TEST_F(Composition, ZipOfMixedWidthsAndADiscardAsOutput) {
  for_each_layout([](const layout& l) {
    const ints values = random_values<int>(l.n, 0, INT32_MAX);
    device_array<int> in(values, l.offset[0]);
    auto low = zeros<std::uint8_t>(l.n, l.offset[1]);
    auto high = zeros<std::int64_t>(l.n, l.offset[2]);
    st::transform(device(), in.view(), st::zip(low.view(), st::discard, high.view()), split{});
    EXPECT_TRUE(same(low.read(), elements<std::uint8_t>(values)));
    EXPECT_TRUE(same(high.read(), tabulate<std::int64_t>(l.n, [&](index_t i) { return values[i] >> 8; })));
  });
}

TEST_F(Composition, EnumerateIntoMapOutput) {
  for_each_layout(
      [](const layout& l) {
        const ints values = random_values<int>(l.n, -1000, 1000);
        device_array<int> in(values, l.offset[0]);
        auto keys = zeros<index_t>(l.n, l.offset[1]);
        auto squares = zeros<int>(l.n, l.offset[2]);
        st::copy(device(), st::enumerate(in.view()),
                 st::zip(keys.view(), st::map_output(squares.view(), square{})));
        EXPECT_TRUE(same(keys.read(), tabulate<index_t>(l.n, [](index_t i) { return i; })));
        EXPECT_TRUE(
            same(squares.read(), tabulate<int>(l.n, [&](index_t i) { return values[i] * values[i]; })));
      },
      longest);
}

TEST_F(Composition, MapAsOutputWritesOnlyTheMember) {
  for_each_layout(
      [](const layout& l) {
        auto points = random_objects<point>(l.n);
        device_array<point> out(points, l.offset[0]);
        st::copy(device(), st::view(st::make_counting_iterator(3, 2), l.n), st::map(y_of{}, out.view()));
        for (int i = 0; i < l.n; ++i) points[i].y = 3 + 2 * i;
        EXPECT_TRUE(same(out.read(), points));
      },
      longest);
}

/// `100 / x`, which raises the alarm at zero.
struct divide_100 {
  int* alarm;
  SEETHRU_FN int operator()(int x) const {
    if (x == 0) *alarm = 1;
    return x == 0 ? 0 : 100 / x;
  }
};

TEST_F(Composition, MaskedRunsNoFunctionForARejectedElement) {
  auto alarm = zeros<int>(1);
  for_each_layout(
      [&](const layout& l) {
        const ints values = random_values<int>(l.n, 0, 3);
        device_array<int> in(values, l.offset[0]);
        device_array<std::uint8_t> flags(elements<std::uint8_t>(values), l.offset[1]);
        auto out = zeros<int>(l.n, l.offset[2]);
        st::copy(device(), st::masked(st::map(divide_100{alarm.data()}, in.view()), flags.view(), -1),
                 out.view());
        const auto expected = [&](index_t i) { return values[i] != 0 ? 100 / values[i] : -1; };
        EXPECT_TRUE(same(out.read(), tabulate<int>(l.n, expected)));
        EXPECT_EQ(alarm.read(), ints{0});
      },
      longest);
}

TEST_F(Composition, MaskedFollowsNoIndexForARejectedElement) {
  constexpr index_t n = 5'003;
  const auto flags = random_values<std::uint8_t>(n, 0, 1);
  const auto index_at = [&](index_t i) { return flags[i] != 0 ? i % 2 : index_t{1} << 45; };
  device_array<int> data({10, 11});
  device_array<index_t> indices(tabulate<index_t>(n, index_at));
  device_array<std::uint8_t> mask(flags);
  auto out = zeros<int>(n);
  st::copy(device(), st::masked(st::gather(data.view(), indices.view()), mask.view()), out.view());
  EXPECT_TRUE(same(out.read(), tabulate<int>(n, [&](index_t i) { return flags[i] != 0 ? 10 + i % 2 : 0; })));
}

TEST_F(Composition, MaskedAsOutputDropsRejectedWrites) {
  for_each_layout(
      [](const layout& l) {
        const auto values = random_objects<std::int16_t>(l.n);
        const auto flags = random_values<std::uint8_t>(l.n, 0, random_between(0, 40));
        auto expected = random_objects<std::int16_t>(l.n);
        device_array<std::int16_t> in(values, l.offset[0]);
        device_array<std::uint8_t> mask(flags, l.offset[1]);
        device_array<std::int16_t> out(expected, l.offset[2]);
        st::copy(device(), in.view(), st::masked(out.view(), mask.view()));
        for (index_t i = 0; i < l.n; ++i) {
          if (flags[i] != 0) expected[i] = values[i];
        }
        EXPECT_TRUE(same(out.read(), expected));
      },
      longest);
}

TEST_F(Composition, GatherOutOfPlaceAndOverItsOwnData) {
  for_each_layout(
      [](const layout& l) {
        const ints values = random_objects<int>(l.n);
        const ints positions = random_permutation(l.n);
        const ints expected = tabulate<int>(l.n, [&](index_t i) { return values[positions[i]]; });
        device_array<int> data(values, l.offset[0]);
        device_array<int> indices(positions, l.offset[1]);
        auto out = zeros<int>(l.n, l.offset[2]);
        st::copy(device(), st::gather(data.view(), indices.view()), out.view());
        EXPECT_TRUE(same(out.read(), expected));
        st::copy(device(), st::gather(data.view(), indices.view()), data.view());
        EXPECT_TRUE(same(data.read(), expected));
      },
      longest);
}

TEST_F(Composition, ResultsMayBeScatteredOverTheirOwnIndices) {
  const auto check = [](const auto& store_sevens) {
    device_array<int> memory(ints{2, 1, 0, -1, -1, -1, -1, -1});
    const auto first_three = st::view(memory.data(), 3);
    store_sevens(st::gather(first_three, first_three));
    EXPECT_TRUE(same(memory.read(), ints{7, 7, 7, -1, -1, -1, -1, -1}));
  };
  check([](const auto& out) { st::histogram(device(), st::iota(21), 0, 21, out); });
  check([](const auto& out) {
    st::reduce_into(device(), st::along(st::view(static_cast<const int*>(nullptr), 0, 3), 0), out,
                    st::fold(7, st::plus{}));
  });
}

TEST_F(Composition, ScatterOutOfPlaceAndOverItsOwnInput) {
  for_each_layout(
      [](const layout& l) {
        const ints values = random_objects<int>(l.n);
        const ints positions = random_permutation(l.n);
        ints expected(l.n);
        for (index_t i = 0; i < l.n; ++i) expected[positions[i]] = values[i];
        device_array<int> in(values, l.offset[0]);
        device_array<int> indices(positions, l.offset[1]);
        auto out = zeros<int>(l.n, l.offset[2]);
        st::copy(device(), in.view(), st::gather(out.view(), indices.view()));
        EXPECT_TRUE(same(out.read(), expected));
        st::copy(device(), in.view(), st::gather(in.view(), indices.view()));
        EXPECT_TRUE(same(in.read(), expected));
      },
      longest);
}

TEST_F(Composition, OneWriteWinsWhereAScatterMeetsItself) {
  device_array<int> in(random_values<int>(5'003, 100, 199));
  device_array<int> indices(ints(5'003, 1));
  auto out = zeros<int>(3);
  st::copy(device(), in.view(), st::gather(out.view(), indices.view()));
  const ints result = out.read();
  EXPECT_EQ((ints{result[0], result[1] / 100, result[2]}), (ints{0, 1, 0}));
}

TEST_F(Composition, PickEachOnBothSides) {
  using rgb = st::array<std::uint8_t, 3>;
  using rgba = st::array<std::uint8_t, 4>;
  for_each_layout(
      [](const layout& l) {
        const auto pixels = random_objects<rgb>(l.n);
        auto expected = random_objects<rgba>(l.n);
        device_array<rgb> in(pixels, l.offset[0]);
        device_array<rgba> out(expected, l.offset[1]);
        st::copy(device(), st::pick_each<2, 0>(in.view()), st::pick_each<0, 3>(out.view()));
        for (index_t i = 0; i < l.n; ++i) {
          expected[i][0] = pixels[i][2];
          expected[i][3] = pixels[i][0];
        }
        EXPECT_TRUE(same(out.read(), expected));
      },
      longest);
}

struct count_matching_write {
  int* visits;
  SEETHRU_FN void operator()(index_t i, index_t x) const {
    if (x == i) count_visit(visits[i]);
  }
};

TEST_F(Composition, AWritingFunctionRunsExactlyOnceAnElement) {
  for_each_layout([](const layout& l) {
    auto visits = zeros<int>(l.n);
    const auto out = st::make_tabulate_output_iterator(count_matching_write{visits.data()});
    st::copy(device(), st::iota(l.n), st::view(out, l.n));
    EXPECT_TRUE(same(visits.read(), ints(l.n, 1)));
  });
}

/// Copies several kinds in one call, since each call compiles its own kernels.
template <class... Kinds>
void check_copies_kinds() {
  kinds::storage<device_array<int>> storage;
  for (const int first : {0, 1, 7}) {
    const int n = kinds::length - first;
    std::vector<device_array<int>> outs;
    outs.reserve(sizeof...(Kinds));
    for (std::size_t k = 0; k < sizeof...(Kinds); ++k) outs.push_back(zeros<int>(n));

    const auto in =
        st::zip(st::map(kinds::as_int{}, st::view(Kinds::make(storage.pointers()) + first, n))...);
    [&]<std::size_t... K>(std::index_sequence<K...>) {
      st::copy(device(), in, st::zip(outs[K].view()...));
    }(std::index_sequence_for<Kinds...>{});

    std::size_t k = 0;
    for (int (*expected)(int) : {&Kinds::expected...}) {
      const auto at = [&](index_t i) { return expected(first + static_cast<int>(i)); };
      EXPECT_TRUE(same(outs[k].read(), tabulate<int>(n, at))) << "kind " << k << ", from element " << first;
      ++k;
    }
  }
}

TEST_F(Composition, ComputedIterators) {
  check_copies_kinds<kinds::constant, kinds::counting_down, kinds::counting_floats, kinds::arg_index>();
}

TEST_F(Composition, ConditionalIterators) {
  check_copies_kinds<kinds::predicate, kinds::predicate_on_itself, kinds::mask, kinds::permutation>();
}

TEST_F(Composition, StridedIterators) {
  check_copies_kinds<kinds::strided<-2>, kinds::strided<0>, kinds::strided_by_number, kinds::reverse>();
}

TEST_F(Composition, NestedIterators) { check_copies_kinds<kinds::zip, kinds::nested, kinds::of_a_view>(); }

TEST_F(Composition, ForeignIteratorsOnBothSides) {
  constexpr index_t n = 5'002;
  const ints values = random_objects<int>(n + 2);
  device_array<int> in(values);
  auto out = zeros<int>(n);
  st::copy(device(), st::view(swapped_pairs{in.data(), 1}, n), st::view(swapped_pairs{out.data(), 0}, n));
  EXPECT_TRUE(same(out.read(), tabulate<int>(n, [&](index_t i) { return values[((i ^ 1) + 1) ^ 1]; })));
}

}  // namespace
}  // namespace tests
