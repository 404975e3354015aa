// merge, lower_bound and upper_bound, against the standard library's.
#include <limits>

#include "support/device.hpp"
#include "support/sorting.hpp"

namespace tests {
namespace {

using Merge = needs_device;
using Search = needs_device;

constexpr std::pair<index_t, index_t> size_pairs[] = {{0, 0},       {0, 5},           {5, 0},
                                                      {1, 1},       {256, 9'000},     {9'000, 3},
                                                      {8'193, 100}, {20'011, 30'000}, {70'000, 9'000}};

template <class T, class Less>
std::vector<T> sorted_keys(index_t n, Less less) {
  std::vector<T> keys = random_keys_of<T>(n);
  std::stable_sort(keys.begin(), keys.end(), less);
  return keys;
}

template <class T, class Order, class Less>
void expect_merges(Order order, Less less) {
  for (const auto& [m, n] : size_pairs) {
    std::vector<T> both = random_keys_of<T>(m + n);
    std::stable_sort(both.begin(), both.begin() + m, less);
    std::stable_sort(both.begin() + m, both.end(), less);
    device_array<T> in(both, 1);
    auto out = zeros<T>(m + n);
    T* const target = m % 2 == 0 ? out.data() : in.data();
    st::merge(device(), st::view(in.data(), m), st::view(in.data() + m, n), st::view(target, m + n), order);
    std::inplace_merge(both.begin(), both.begin() + m, both.end(), less);
    ASSERT_TRUE(same(m % 2 == 0 ? out.read() : in.read(), both)) << m << " and " << n;
  }
}

using wide_row = st::array<std::uint8_t, 40>;
struct by_first_byte {
  SEETHRU_FN bool operator()(const wide_row& a, const wide_row& b) const { return a[0] < b[0]; }
};

TEST_F(Merge, Floats) { expect_merges<float>(st::descending, plainly_greater{}); }
TEST_F(Merge, LargeElementsByAnyFunction) { expect_merges<wide_row>(by_first_byte{}, by_first_byte{}); }

TEST_F(Merge, ComparesInTheCommonType) {
  device_array<float> halves({0.5F, 1, 2.5F});
  auto out = zeros<float>(6);
  st::merge(device(), st::iota(3), halves.view(), out.view());
  EXPECT_TRUE(same(out.read(), {0, 0.5F, 1, 1, 2, 2.5F}));
  EXPECT_TRUE(
      refuses([&] { st::merge(device(), st::iota(4), halves.view(), out.view()); }, {"merge", "7", "6"}));
}

TEST_F(Merge, UnsortedInputsGiveOnlyTheirOwnElements) {
  device_array<float> in(random_values<float>(50'000, 1, 1'000));
  auto out = zeros<float>(50'000);
  st::merge(device(), st::view(in.data(), 20'000), st::view(in.data() + 20'000, 30'000), out.view(),
            st::descending);
  for (const float x : out.read()) ASSERT_TRUE(1 <= x && x <= 1'000);
}

template <class T, class Order, class Less>
void expect_bounds(Order order, Less less) {
  for (const auto& [m, n] : size_pairs) {
    for (const bool are_sorted : {false, true}) {
      const std::vector<T> entries = sorted_keys<T>(m, less);
      std::vector<T> needles = random_keys_of<T>(n);
      for (index_t i = 0; i < n && m > 0; i += 2) needles[i] = entries[random_between(0, m - 1)];
      if (are_sorted) std::sort(needles.begin(), needles.end(), less);
      const auto each = [&](const auto& find) {
        return tabulate<int>(std::ssize(needles),
                             [&](index_t i) { return find(needles[i]) - entries.begin(); });
      };

      device_array<T> sorted(entries);
      device_array<T> wanted(needles, 1);
      auto out = zeros<int>(n);
      st::lower_bound(device(), sorted.view(), wanted.view(), out.view(), order);
      ASSERT_TRUE(same(out.read(), each([&](const T& x) {
                         return std::lower_bound(entries.begin(), entries.end(), x, less);
                       })))
          << n << " in " << m;
      st::upper_bound(device(), sorted.view(), wanted.view(), out.view(), order);
      ASSERT_TRUE(same(out.read(), each([&](const T& x) {
                         return std::upper_bound(entries.begin(), entries.end(), x, less);
                       })))
          << n << " in " << m;
    }
  }
}

TEST_F(Search, Floats) { expect_bounds<float>(st::ascending, plainly_less{}); }
TEST_F(Search, LargeElementsByAnyFunction) { expect_bounds<wide_row>(by_first_byte{}, by_first_byte{}); }

TEST_F(Search, AgreesWithSortOnNaN) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  device_array<float> sorted({1, 4, nan});
  device_array<float> needles({5, nan});
  auto out = zeros<int>(2);
  st::lower_bound(device(), sorted.view(), needles.view(), out.view());
  EXPECT_EQ(out.read(), (ints{2, 2}));
}

#if SEETHRU_DEFAULT_CPU
TEST_F(Search, ComputedStringsOutliveTheirComparison) {
  const std::string start(40, 'x');
  const std::vector<std::string> words{start + "0", start + "2"};
  const std::vector<std::string_view> sorted(words.begin(), words.end());
  ints out(4);
  st::lower_bound(device(), sorted,
                  st::map([&](index_t i) { return start + std::to_string(i); }, st::iota(4)), out);
  EXPECT_EQ(out, (ints{0, 1, 1, 2}));
}
#endif

TEST_F(Search, AnUnsortedInputGivesPositionsInIt) {
  device_array<float> in(random_values<float>(30'000, 1, 1'000));
  auto out = zeros<int>(30'000);
  st::lower_bound(device(), in.view(), in.view(), out.view());
  for (const int position : out.read()) ASSERT_TRUE(0 <= position && position <= 30'000);
}

}  // namespace
}  // namespace tests
