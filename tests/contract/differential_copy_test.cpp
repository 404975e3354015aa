// Random copies and selections, against plain loops.
#include "elements.hpp"

namespace tests {
namespace {

using Differential = differential_test;

template <class T>
void copy_box(random_case& drawn) {
  const auto in = drawn.input<T>(random_case::extents(sizeof(T)));
  const auto out = drawn.output<T>(in.box.extents, in);
  auto expected = random_case::expect(out);
  const std::vector<T> values = in.values();
  for (index_t i = 0; i < in.size(); ++i) expected.set(i, values[i]);
  st::copy(drawn.ex, in.view(), out.view());
  drawn.ex.wait();
  EXPECT_TRUE(expected.holds()) << "from " << in.box;
}

TEST_F(Differential, CopiesBytes) { for_cases(copy_box<std::uint8_t>); }
TEST_F(Differential, CopiesThreeBytes) { for_cases(copy_box<three_bytes>); }
TEST_F(Differential, CopiesTwelveBytes) { for_cases(copy_box<twelve_bytes>); }
TEST_F(Differential, CopiesKilobytes) { for_cases(copy_box<kilobyte>); }

struct sum_and_product {
  SEETHRU_FN auto operator()(std::uint16_t a, std::uint64_t b) const { return st::make_tuple(a + b, a * b); }
};

void map_to_zip(random_case& drawn) {
  const auto a = drawn.input<std::uint16_t>(random_case::extents(8));
  const auto b = drawn.input<std::uint64_t>(a.box.extents);
  const auto sums = drawn.output<std::uint8_t>(a.box.extents, a);
  const auto products = drawn.output<std::uint64_t>(a.box.extents, b);
  auto expected_sums = random_case::expect(sums);
  auto expected_products = random_case::expect(products);
  const auto left = a.values();
  const auto right = b.values();
  for (index_t i = 0; i < a.size(); ++i) {
    expected_sums.set(i, static_cast<std::uint8_t>(left[i] + right[i]));
    expected_products.set(i, left[i] * right[i]);
  }
  st::copy(drawn.ex, st::map(sum_and_product{}, a.view(), b.view()), st::zip(sums.view(), products.view()));
  drawn.ex.wait();
  EXPECT_TRUE(expected_sums.holds());
  EXPECT_TRUE(expected_products.holds());
}

TEST_F(Differential, MapsTwoArraysToTwo) { for_cases(map_to_zip); }

void copy_to_pixels(random_case& drawn) {
  const auto in = drawn.input<std::uint16_t>(random_case::extents(2));
  const auto out = drawn.output<pixel>(in.box.extents, in);
  auto expected = random_case::expect(out);
  const auto values = in.values();
  auto pixels = out.values();
  for (index_t i = 0; i < in.size(); ++i) expected.set(i, pixels[i] = values[i]);

  st::copy(drawn.ex, in.view(), out.view());
  drawn.ex.wait();
  EXPECT_TRUE(expected.holds()) << "from " << in.box;
}

TEST_F(Differential, CopiesToElementsWithTheirOwnAssignment) { for_cases(copy_to_pixels); }

void gather_and_scatter(random_case& drawn) {
  const auto data = drawn.dense_input<std::uint32_t>(1 + random_case::length(8));
  const indices all = random_order(data.size());
  const index_t n = random_between(0, data.size()) >> random_between(0, 6);
  const auto from = drawn.dense_input(random_values<index_t>(n, 0, data.size() - 1));
  const auto to = drawn.dense_input(indices(all.begin(), all.begin() + n));
  const auto out = drawn.dense_output<std::uint32_t>(data.size(), data);
  auto expected = random_case::expect(out);
  for (index_t i = 0; i < n; ++i) expected.set(all[i], data.lowest[from.lowest[i]]);

  st::copy(drawn.ex, st::gather(data.dense(), from.dense()), st::gather(out.dense(), to.dense()));
  drawn.ex.wait();
  EXPECT_TRUE(expected.holds());
}

TEST_F(Differential, GathersAndScatters) { for_cases(gather_and_scatter); }

/// Each is set with the same odds, from never to always.
std::vector<std::uint8_t> random_flags(index_t n) {
  const index_t share = std::array<index_t, 5>{0, 1, 128, 255, 256}[random_between(0, 4)];
  return tabulate<std::uint8_t>(n, [&](index_t) { return random_between(0, 255) < share ? 2 : 0; });
}

void gather_under_mask(random_case& drawn) {
  const index_t n = random_case::length(4);
  const auto data = drawn.dense_input<std::uint32_t>(1 + random_case::length(4));
  const auto places = drawn.dense_input(random_values<int>(n, 0, data.size() - 1));
  const auto flags = drawn.dense_input(random_flags(n));
  const auto out = drawn.dense_output<std::uint32_t>(n, data);
  auto expected = random_case::expect(out);
  for (index_t i = 0; i < n; ++i) {
    if (flags.lowest[n - 1 - i] != 0) expected.set(i, data.lowest[places.lowest[i]]);
  }
  st::copy(drawn.ex, st::gather(data.dense(), places.dense()),
           st::masked(out.dense(), flags.dense().flip(0)));
  drawn.ex.wait();
  EXPECT_TRUE(expected.holds());
}

TEST_F(Differential, GathersUnderAMask) { for_cases(gather_under_mask); }

void partition_box(random_case& drawn) {
  const auto in = drawn.input<three_bytes>(random_case::extents(3));
  const auto flags = drawn.dense_input(random_flags(in.size()));
  const auto kept = drawn.dense_output<three_bytes>(random_between(0, 2 * in.size()), in);
  const auto rest = drawn.dense_output<three_bytes>(random_between(0, 2 * in.size()));
  const auto count = drawn.dense_output<index_t>(1);
  std::array expected{random_case::expect(rest), random_case::expect(kept)};
  std::array<index_t, 2> counts{};
  const auto values = in.values();
  for (index_t i = 0; i < in.size(); ++i)
    expected[flags.lowest[i] / 2].set(counts[flags.lowest[i] / 2]++, values[i]);
  st::partition_into(drawn.ex, in.view(), flags.dense().reshape(in.view().shape()), kept.dense(),
                     rest.dense(), count.dense());
  drawn.ex.wait();
  EXPECT_EQ(*count.lowest, counts[1]);
  EXPECT_TRUE(expected[0].holds());
  EXPECT_TRUE(expected[1].holds());
}

TEST_F(Differential, PartitionsIntoOutputsOfAnySize) { for_cases(partition_box); }

/// Both outputs cover the array that is read, one from each end, and only their results stay apart.
void partition_in_place(random_case& drawn) {
  const auto data = drawn.input<std::uint32_t>(random_case::line(random_case::length(4)));
  if (data.box.repeats()) return;
  const index_t n = data.size();
  const auto order = drawn.dense_input(random_order(n));
  const auto flags = drawn.dense_input(random_flags(n));
  auto expected = random_case::expect(data);
  const auto values = data.values();
  index_t kept = 0;
  for (index_t i = 0; i < n; ++i)
    expected.set(flags.lowest[i] != 0 ? kept++ : n - 1 - (i - kept), values[order.lowest[i]]);

  const auto line =
      st::view(data.lowest + data.box.first, st::shape{n}, st::strides{data.box.strides.back()});
  const auto in = st::view(st::make_permutation_iterator(line.begin(), order.lowest), n);
  EXPECT_EQ(st::partition(drawn.ex, in, flags.dense(), line, line.flip(0)), kept);
  EXPECT_TRUE(expected.holds());
}

TEST_F(Differential, PartitionsIntoOutputsThatAlias) { for_cases(partition_in_place); }

struct is_below {
  std::uint32_t limit;
  SEETHRU_FN bool operator()(const twelve_bytes& x) const { return x.word[1] / 2 < limit; }
};

void select_records(random_case& drawn) {
  const auto in = drawn.dense_input<twelve_bytes>(random_case::length(12));
  const is_below keeps{1U << random_between(23, 31)};
  const auto out = drawn.dense_output<twelve_bytes>(in.size(), in);
  auto expected = random_case::expect(out);
  index_t count = 0;
  for (const twelve_bytes& value : in.values()) {
    if (keeps(value)) expected.set(count++, value);
  }
  EXPECT_EQ(st::select_if(drawn.ex, in.dense(), keeps, out.dense()), count);
  EXPECT_TRUE(expected.holds());
}

TEST_F(Differential, SelectsTwelveBytes) { for_cases(select_records); }

void count_in_bins(random_case& drawn) {
  const auto in = drawn.input<std::int16_t>(random_case::extents(2));
  const auto bins = drawn.dense_output<std::uint32_t>(1 + random_case::length(64), in);
  const index_t low = random_between(-40'000, 10'000);
  const index_t high = low + random_between(1, 80'000);
  auto expected = random_case::expect(bins);
  std::vector<std::uint32_t> counts(bins.size());
  for (const index_t x : in.values()) {
    if (low <= x && x < high) ++counts[(x - low) * bins.size() / (high - low)];
  }
  for (index_t k = 0; k < bins.size(); ++k) expected.set(k, counts[k]);
  st::histogram(drawn.ex, in.view(), low, high, bins.dense());
  drawn.ex.wait();
  EXPECT_TRUE(expected.holds());
}

TEST_F(Differential, CountsInBins) { for_cases(count_in_bins); }

}  // namespace
}  // namespace tests
