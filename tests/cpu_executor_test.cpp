// What the CPU executor promises beyond the others.
#include <bit>
#include <cmath>
#include <deque>
#include <functional>
#include <memory_resource>
#include <numeric>
#include <span>

#include "support/functions.hpp"

namespace tests {
namespace {

struct account {
  std::vector<int> entries;
};
index_t reduce(const st::executor auto& ex, const account& book) { return st::reduce(ex, book.entries); }

TEST(CpuExecutor, DoesNotHideAUsersFunctionOfTheSameName) {
  account book{{1, 2}};
  book.entries.push_back(4);
  EXPECT_EQ(reduce(st::cpu_executor{}, book), 7);
}

TEST(CpuExecutor, TakesAThreadCount) {
  EXPECT_GE(st::cpu_executor{}.threads(), 1);
  EXPECT_EQ(st::cpu_executor(1).threads(), 1);
  EXPECT_TRUE(refuses([] { (void)st::cpu_executor(-2); }, {"thread", "-2"}));
}

TEST(CpuExecutor, ThreadCountChangesNoBit) {
  for (const index_t n : {1'000, 65'537, 3'000'017}) {
    const auto whole = random_values<float>(n, -1'000'000, 1'000'000);
    const auto values = tabulate<float>(n, [&](index_t i) { return whole[i] / 7; });
    const auto bits = [&](int threads) {
      const st::cpu_executor executor(threads);
      return std::vector{std::bit_cast<int>(st::reduce(executor, values)),
                         std::bit_cast<int>(st::reduce(executor, values, 0.0F, st::plus{}))};
    };
    for (const int threads : {2, 3, 7})
      EXPECT_EQ(bits(threads), bits(1)) << threads << " threads, length " << n;
  }
}

// As a compiler does when it fuses a multiplication and an addition in only some loops.
TEST(CpuExecutor, ArgmaxSurvivesAFunctionThatRoundsDifferentlyEachTime) {
  for (const index_t n : {1'000, 9'000}) {
    index_t calls = 0;
    const auto wobbling = [&](index_t i) {
      return (i == 777 ? 5 : 1) + 1e-12 * static_cast<double>(++calls);
    };
    EXPECT_EQ(st::reduce(st::cpu_executor(1), st::map(wobbling, st::iota(n)), st::argmax).key, 777);
  }
}

// Rows of floats take a different loop for each range of lengths.
TEST(CpuExecutor, SumsRowsOfEveryLengthAndTheirGathers) {
  constexpr index_t rows = 5;
  constexpr index_t longest = 1'100;
  const st::cpu_executor executor;
  const auto values = random_values<float>(rows * longest, 1, 1'000);
  const auto places = random_values<int>(rows * longest, 0, rows * longest - 1);
  for (index_t length = 1; length <= longest; ++length) {
    std::vector<float> sums(rows);
    std::vector<float> expected(rows);
    for (index_t i = 0; i < rows * length; ++i) expected[i / length] += values[i];
    st::reduce_into(executor, st::along(st::view(values.data(), rows, length), 1), sums);
    ASSERT_EQ(sums, expected) << length;

    float gathered = 0;
    for (index_t i = 0; i < length; ++i) gathered += values[places[i]];
    ASSERT_EQ(st::reduce(executor, st::gather(values, st::view(places.data(), length))), gathered) << length;
  }
}

TEST(CpuExecutor, EqualRowsHaveEqualSums) {
  constexpr index_t rows = 7;
  const st::cpu_executor executor;
  const std::vector values(rows * 300, 0.1F);
  std::vector<float> sums(rows);
  for (index_t length = 1; length <= 300; ++length) {
    const auto matrix = st::view(values.data(), rows, length);
    st::reduce_into(executor, st::along(matrix, 1), sums);
    ASSERT_EQ(sums, std::vector(rows, sums[0])) << length;
    st::reduce_into(executor, st::along(st::map([](float x) { return -x; }, matrix), 1), sums);
    ASSERT_EQ(sums, std::vector(rows, sums[0])) << length << ", mapped";
  }
}

TEST(CpuExecutor, ReadsEveryHalf) {
  for (unsigned bits = 0; bits < 65'536; ++bits) {
    const std::vector halves(64, std::bit_cast<st::half>(static_cast<std::uint16_t>(bits)));
    const float expected = 64 * static_cast<float>(halves[0]);
    const float total = st::reduce(st::cpu_executor{}, halves);
    ASSERT_TRUE(std::isnan(expected) ? std::isnan(total) : total == expected) << bits;
  }
}

TEST(CpuExecutor, RoundsFloatsToHalvesAsACastDoes) {
  // Every pattern of the bits that a half keeps, with the others on and beside each tie.
  std::vector<float> floats;
  for (std::uint32_t kept = 0; kept < 1U << 19U; ++kept) {
    for (const std::uint32_t rest : {0U, 1U, 0xfffU, 0x1000U, 0x1001U, 0x1fffU})
      floats.push_back(std::bit_cast<float>((kept << 13U) | rest));
  }
  std::vector<st::half> halves(floats.size());
  st::copy(st::cpu_executor{}, floats, halves);
  for (std::size_t k = 0; k < floats.size(); ++k) {
    const auto expected = static_cast<st::half>(floats[k]);
    ASSERT_EQ(std::bit_cast<std::uint16_t>(halves[k]), std::bit_cast<std::uint16_t>(expected)) << floats[k];
  }
}

TEST(CpuExecutor, ReadsAndWritesVolatileElements) {
  std::vector<int> in{3, 1, 4};
  std::vector<int> out(3);
  const auto as_volatile = [](std::vector<int>& data) {
    return st::view(static_cast<volatile int*>(data.data()), 3);
  };
  st::copy(st::cpu_executor{}, as_volatile(in), as_volatile(out));
  EXPECT_EQ(out, in);
  EXPECT_EQ(st::reduce(st::cpu_executor{}, as_volatile(in)), 8);

  st::transform(st::cpu_executor{}, std::span<volatile int>(in), std::span<volatile int>(out), std::negate{});
  EXPECT_EQ(out, (std::vector{-3, -1, -4}));
}

TEST(CpuExecutor, TakesContainersAndPlainLambdasAndFinishesBeforeItReturns) {
  std::deque<int> in(300'007);
  std::iota(in.begin(), in.end(), 0);
  ints out(in.size());
  st::transform(st::cpu_executor{}, in, out, [offset = 3](auto x) { return x + offset; });
  EXPECT_TRUE(same(out, tabulate<int>(300'007, [](index_t i) { return i + 3; })));
}

TEST(CpuExecutor, WorksInsideAParallelRegion) {
#ifdef _OPENMP
  const ints ones(1'200'011, 1);
  std::vector<index_t> totals(4);
#pragma omp parallel for num_threads(4)
  for (int t = 0; t < 4; ++t) {
    ints own(ones.size());
    st::transform(st::cpu_executor{}, ones, own, add{t});
    totals[t] = st::reduce(st::cpu_executor{}, own);
  }
  EXPECT_EQ(totals, tabulate<index_t>(4, [](index_t t) { return 1'200'011 * (t + 1); }));
#else
  GTEST_SKIP() << "built without OpenMP";
#endif
}

TEST(CpuExecutorDeathTest, ABadGatherIndexStopsADebugBuild) {
#ifdef NDEBUG
  GTEST_SKIP() << "built with NDEBUG";
#else
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const ints data{1, 2, 3};
  for (const int bad : {3, -1}) {
    const ints indices{0, bad};
    EXPECT_DEATH((void)st::reduce(st::cpu_executor{}, st::gather(data, indices)), "index");
  }
#endif
}

TEST(CpuExecutor, ScansStringsButRefusesToCopyThemAside) {
  using strings = std::vector<std::string>;
  const st::cpu_executor cpu;
  strings words{"a", "b", "c"};
  EXPECT_TRUE(refuses([&] { st::copy(cpu, st::view(words).flip(0), words); }, {"overlaps", "as bytes"}));
  st::inclusive_scan(cpu, words, words);
  EXPECT_EQ(words, (strings{"a", "ab", "abc"}));
}

/// Half of the address space is more than any machine has.
TEST(CpuExecutor, ReportsThatTheHostHasNoMemory) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer stops the program at such a request";
#endif
  constexpr index_t vast = index_t{1} << 46;
  const auto anywhere = st::view(st::make_discard_iterator(), vast);
  EXPECT_TRUE(
      refuses([&] { st::histogram(st::cpu_executor{}, st::iota(3), 0, 3, anywhere); }, {"out of memory"}));
  EXPECT_TRUE(refuses([&] { st::reduce(st::cpu_executor{}, st::iota(vast << 14)); }, {"out of memory"}));
  EXPECT_TRUE(refuses([&] { st::inclusive_scan(st::cpu_executor{}, st::iota(vast << 14), st::discard); },
                      {"out of memory"}));
  const int one = 1;
  EXPECT_TRUE(refuses([&] { st::download(st::cpu_executor{}, st::view(&one, vast)); }, {"out of memory"}));
}

TEST(CpuExecutor, TakesAStandardMemoryResource) {
  const auto ex = st::cpu_executor(3).with_memory(*std::pmr::null_memory_resource());
  EXPECT_EQ(ex.threads(), st::cpu_executor(3).threads());
  EXPECT_EQ(st::reduce(ex, st::iota(4)), 6);
  EXPECT_TRUE(refuses([&] { st::reduce(ex, st::iota(1'000'000)); }, {"memory resource"}));
}

TEST(CpuExecutor, SaysWhyItNeedsAResultForNoElements) {
  const std::vector<std::string> words{"a", "b"};
  const ints offsets{0, 2};
  struct no_default {
    explicit no_default(const std::string& /*word*/) {}
  };
  const auto made = st::map([](const std::string& word) { return no_default(word); }, words);
  const auto first = st::fold([](no_default a, no_default /*b*/) { return a; });
  EXPECT_TRUE(
      refuses([&] { st::reduce_into(st::cpu_executor{}, st::segments(made, offsets), st::discard, first); },
              {"a segment may be empty", "fold(init, op)"}));
}

TEST(CpuExecutor, AGroupsResultMayOwnMemory) {
  const std::string long_word(40, 'a');
  std::vector<std::string> words{long_word, "b", "c", "d"};
  const auto append = [](const std::string& word, const std::string& all) { return word + ":" + all; };
  std::vector<std::string> out(4);
  st::transform_groups(st::cpu_executor{}, st::along(st::view(words, 2, 2), 0), out, st::fold(std::plus<>{}),
                       append);
  EXPECT_EQ(out[3], "d:bd");
  const ints offsets{0, 0, 3};
  st::transform_groups(st::cpu_executor{}, st::segments(words, offsets), words, st::fold(std::plus<>{}),
                       append);
  EXPECT_EQ(words, (std::vector<std::string>{long_word + ":" + long_word + "bc", "b:" + long_word + "bc",
                                             "c:" + long_word + "bc", "d"}));
}

}  // namespace
}  // namespace tests
