// Counts and offsets past 2^32.
#include <cmath>

#include "../support/boxes.hpp"
#include "../support/device.hpp"

namespace tests {
namespace {

class Beyond32Bits : public needs_device {
 protected:
  void SetUp() override {
    needs_device::SetUp();
    if (!IsSkipped() && SEETHRU_DEFAULT_SYCL && !device_is_gpu())
      GTEST_SKIP() << "too slow on SYCL's CPU device";
  }

  static constexpr index_t two_to_32 = index_t{1} << 32;
};

TEST_F(Beyond32Bits, ArgmaxOfIota) {
  const auto highest = st::reduce(device(), st::iota(two_to_32), st::argmax);
  EXPECT_EQ(highest.key, 4'294'967'295);
  EXPECT_EQ(highest.value, 4'294'967'295);
}

/// 1001, 999, 1001 and so on.
struct about_a_thousand {
  SEETHRU_FN float operator()(index_t i) const { return i % 2 == 0 ? 1001.0F : 999.0F; }
};

struct is_above_a_thousand {
  SEETHRU_FN bool operator()(float x) const { return x > 1000; }
};

TEST_F(Beyond32Bits, Statistics) {
  constexpr index_t n = two_to_32 + 6;
  const auto [count, high, variance, log_sum] =
      st::reduce(device(), st::map(about_a_thousand{}, st::iota(n)),
                 st::together(st::element_count, st::where(is_above_a_thousand{}, st::element_count),
                              st::variance, st::logsumexp));
  EXPECT_EQ(count, n);
  EXPECT_EQ(high, n / 2);
  EXPECT_NEAR(variance, 1, 1e-4);
  EXPECT_NEAR(log_sum, 1001 + std::log(0.5 * n * (1 + std::exp(-2.0))), 2e-4);
}

/// Keeps the values written from position `first` on.
struct keep_ending {
  index_t first;
  index_t* ending;
  SEETHRU_FN void operator()(index_t i, index_t x) const {
    if (i >= first) ending[i - first] = x;
  }
};

TEST_F(Beyond32Bits, CopyReachesTheLastPosition) {
  constexpr index_t first = two_to_32 - 2;
  auto ending = zeros<index_t>(5);
  const auto out = st::make_tabulate_output_iterator(keep_ending{first, ending.data()});
  st::copy(device(), st::iota(first + 5), st::view(out, first + 5));
  EXPECT_TRUE(same(ending.read(), tabulate<index_t>(5, [](index_t i) { return first + i; })));
}

TEST_F(Beyond32Bits, TransformsOneGroup) {
  constexpr index_t n = two_to_32 + 3;
  auto ending = zeros<index_t>(5);
  const auto out = st::view(st::make_tabulate_output_iterator(keep_ending{n - 5, ending.data()}), n);
  st::transform_groups(device(), st::iota(n), out, st::element_count, st::minus{});
  EXPECT_EQ(ending.read(), (indices{-5, -4, -3, -2, -1}));
}

TEST_F(Beyond32Bits, OffsetsInMemory) {
  constexpr index_t n = two_to_32 + 21;
  st::buffer<std::uint8_t> bytes(device(), n);
  // A host writes three far-apart bytes, and so commits few pages. A GPU writes them all.
  const index_t stride = device_is_gpu() ? 1 : n / 2;
  const auto written = st::view(bytes).slice(0, 0, n, stride);
  st::fill(device(), written, std::uint8_t{1});
  st::fill(device(), st::view(bytes).slice(0, n - 1, n, 1), std::uint8_t{5});
  EXPECT_EQ(st::reduce(device(), written), static_cast<std::uint64_t>(written.size() + 4));
}

TEST_F(Beyond32Bits, OffsetsOfATransposedBox) {
  constexpr index_t side = 99;
  constexpr index_t pitch = two_to_32 / 64;
  st::buffer<std::uint8_t> bytes(device(), side * pitch);
  const auto box = st::view(bytes, side, pitch).slice(1, 0, side);
  const auto values = random_objects<std::uint8_t>(side * side);
  device_array<std::uint8_t> in(values);
  st::copy(device(), in.view().reshape(side, side).transpose(), box);
  EXPECT_TRUE(same(st::download(device(), box.transpose()), values));
  EXPECT_EQ(st::download(device(), st::view(bytes.data() + (side - 1) * pitch, 1))[0], values[side - 1]);
}

#if SEETHRU_HAS_CUDA  // Too slow on a CPU, and NVIDIA is where it can run.
struct eighth_of {
  SEETHRU_FN int operator()(index_t i) const { return static_cast<int>(i >> 29); }
};

struct is_from {
  index_t first;
  SEETHRU_FN bool operator()(index_t i) const { return i >= first; }
};

TEST_F(Beyond32Bits, PassesInOrderAndHistograms) {
  constexpr index_t n = two_to_32 + 3;
  const auto ones = st::repeat(1, n);
  auto out = zeros<index_t>(5);
  const auto ending = st::view(st::make_tabulate_output_iterator(keep_ending{n - 5, out.data()}), n);
  const indices last_positions{n - 5, n - 4, n - 3, n - 2, n - 1};

  st::exclusive_scan(device(), ones, ending);
  EXPECT_EQ(out.read(), last_positions);
  st::fill(device(), out.view(), 0);
  EXPECT_EQ(st::select_if(device(), st::iota(n), is_from{n - 5}, out.view()), 5);
  EXPECT_EQ(out.read(), last_positions);
  st::histogram(device(), ones, 0, 5, out.view());
  EXPECT_EQ(out.read(), (indices{0, n, 0, 0, 0}));
  device_array<index_t> offsets({0, 1, 1, n - 1, n, n});
  st::reduce_into(device(), st::segments(ones, offsets.view()), out.view());
  EXPECT_EQ(out.read(), (indices{1, 0, n - 2, 1, 0}));

  auto sums = zeros<index_t>(9);
  EXPECT_EQ(st::reduce_by_key(device(), st::map(eighth_of{}, st::iota(n)), ones, st::discard, sums.view()),
            9);
  EXPECT_EQ(sums.read(), tabulate<index_t>(9, [](index_t k) { return k < 8 ? 1 << 29 : 3; }));
}

struct low_byte {
  SEETHRU_FN std::uint8_t operator()(index_t i) const { return static_cast<std::uint8_t>(i % 251); }
};
struct differs {
  SEETHRU_FN bool operator()(std::uint8_t a, std::uint8_t b) const { return a != b; }
};
struct add_one {
  SEETHRU_FN void operator()(std::uint8_t& x) const { ++x; }
};

TEST_F(Beyond32Bits, AxesOfAMatrixInMemory) {
  constexpr index_t rows = 251 * 262;
  constexpr index_t columns = rows + 1;  // so that each row and column starts with its own number
  static_assert(rows * columns > two_to_32);
  const auto expected = st::map(low_byte{}, st::iota(rows * columns).reshape(rows, columns));
  st::buffer<std::uint8_t> in(device(), rows * columns);
  st::buffer<std::uint8_t> out(device(), rows * columns);
  const auto matrix = st::view(in, rows, columns);
  st::copy(device(), expected, matrix);
  st::copy(device(), matrix.transpose(), st::view(out, columns, rows));
  EXPECT_EQ(st::reduce(device(), st::map(differs{}, st::view(out, columns, rows), expected.transpose())), 0);

  constexpr index_t laps = 262 * (250 * 251 / 2);
  auto sums = zeros<index_t>(columns);
  st::reduce_into(device(), st::along(matrix, 0), sums.view());
  EXPECT_TRUE(same(sums.read(), indices(columns, laps)));
  st::reduce_into(device(), st::along(matrix, 1), st::view(sums.data(), rows));
  EXPECT_TRUE(same(sums.read(),
                   tabulate<index_t>(columns, [](index_t k) { return laps + (k < rows ? k % 251 : 0); })));

  const auto last_of = [&](index_t k) {
    return st::download(device(), st::view(out.data() + out.size() - 1 - k, 1))[0];
  };
  st::inclusive_scan(device(), st::along(matrix, 0), out);
  EXPECT_EQ(last_of(0), laps % 256);
  st::inclusive_scan(device(), st::along(matrix, 1), out);
  st::for_each(device(), out, add_one{});
  EXPECT_EQ(last_of(0), (laps + 250 + 1) % 256);
  EXPECT_EQ(last_of(1), (laps + 1) % 256);
}

TEST_F(Beyond32Bits, SelectionsInMemory) {
  constexpr index_t n = two_to_32 + 5;
  st::buffer<std::uint8_t> bytes(device(), n);
  st::buffer<std::uint8_t> rest(device(), n);
  st::fill(device(), bytes, std::uint8_t{0});
  st::fill(device(), st::view(bytes.data() + n - 3, 2), std::uint8_t{7});
  auto out = zeros<index_t>(3);
  EXPECT_EQ(st::nonzero(device(), bytes, out.view()), 2);
  EXPECT_EQ(out.read(), (indices{n - 3, n - 2, 0}));
  EXPECT_EQ(st::unique(device(), bytes, out.view()), 3);
  EXPECT_EQ(out.read(), (indices{0, 7, 0}));
  EXPECT_EQ(st::partition(device(), st::iota(n), bytes, out.view(), rest), 2);
  EXPECT_EQ(st::download(device(), st::view(rest.data() + n - 4, 2)), (std::vector<std::uint8_t>{1, 4}));
  EXPECT_EQ(st::select(device(), st::iota(n), st::repeat(true, 1), rest), n);
  EXPECT_EQ(st::download(device(), st::view(rest.data() + n - 2, 2)), (std::vector<std::uint8_t>{3, 4}));

  const auto ending = st::view(st::make_tabulate_output_iterator(keep_ending{n - 3, out.data()}), n);
  st::exclusive_scan(device(), st::runs(st::repeat(1, n), bytes), ending);
  EXPECT_EQ(out.read(), (indices{0, 1, 0}));
  device_array<index_t> offsets({1, n - 1, n});
  st::inclusive_scan(device(), st::segments(st::repeat(1, n), offsets.view()), ending);
  EXPECT_EQ(out.read(), (indices{n - 3, n - 2, 1}));
}

/// 65,535, 0, 1, 2 and so on, round and round.
struct one_less {
  SEETHRU_FN std::uint16_t operator()(index_t i) const { return static_cast<std::uint16_t>(i - 1); }
};
struct comes_before {
  SEETHRU_FN bool operator()(std::uint16_t a, std::uint16_t b) const { return a < b; }
};

struct last_two_apart {
  index_t n;
  SEETHRU_FN int operator()(index_t i) const { return i < n - 2 ? 0 : INT32_MAX; }
};

struct note_position {
  index_t* positions;
  SEETHRU_FN void operator()(index_t group, st::key_value_pair<index_t, index_t> best) const {
    positions[group > 0 ? 1 : 0] = best.key;
  }
};

TEST_F(Beyond32Bits, MembersAndGroupsByIndex) {
  constexpr index_t n = two_to_32 + 5;
  auto out = zeros<index_t>(2);
  const auto names = st::map(last_two_apart{n}, st::iota(n));
  st::reduce_into(device(), st::by_index(st::iota(n), names, 2), out.view(), st::element_count);
  EXPECT_EQ(out.read(), (indices{n - 2, 0}));

  // No memory and no time is spent on the groups that have no members.
  const auto few = st::by_index(st::iota(9), st::map(last_two_apart{9}, st::iota(9)), index_t{1} << 31);
  st::update_groups(device(), few, st::iota(index_t{1} << 31), st::argmax, note_position{out.data()});
  EXPECT_EQ(out.read(), (indices{6, 8}));
}

TEST_F(Beyond32Bits, SortsChoicesAndSearches) {
  constexpr index_t n = two_to_32 + 3;
  const auto keys = st::map(one_less{}, st::iota(n));
  auto out = zeros<index_t>(3);
  const auto ending = st::view(st::make_tabulate_output_iterator(keep_ending{n - 3, out.data()}), n);
  st::argsort(device(), st::map(low_byte{}, st::iota(n)), ending);
  constexpr index_t last_highest = n - n % 251 - 1;
  EXPECT_EQ(out.read(), (indices{last_highest - 502, last_highest - 251, last_highest}));

  // Each key is there 65,536 times, and three once more.
  st::buffer<std::uint16_t> sorted(device(), n);
  device_array<std::uint16_t> needles({1, 30'000, 65'535});
  const auto expect_sorted = [&] {
    st::upper_bound(device(), sorted, needles.view(), out.view());
    EXPECT_EQ(out.read(), (indices{2 * 65'537, index_t{30'001} * 65'536 + 2, n}));
    const auto all = st::view(sorted);
    EXPECT_EQ(st::reduce(device(), st::map(comes_before{}, all.slice(0, 1, n), all.slice(0, 0, n - 1))), 0);
    st::fill(device(), sorted, std::uint16_t{0});
  };
  st::sort(device(), keys, sorted);
  expect_sorted();
  st::sort(device(), keys, sorted, comes_before{});
  expect_sorted();

  st::top_k(device(), st::iota(n), 3, st::discard, out.view());
  EXPECT_EQ(out.read(), (indices{n - 1, n - 2, n - 3}));
  st::kth(device(), st::iota(n), n - 2, st::view(out.data(), 1));
  EXPECT_EQ(out.read()[0], n - 2);
  st::merge(device(), st::iota(n - 1), st::repeat(n - 3, 1), ending);
  EXPECT_EQ(out.read(), (indices{n - 3, n - 3, n - 2}));
}
#endif

}  // namespace
}  // namespace tests
