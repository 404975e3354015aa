// Keys to sort, and what the standard library makes of them.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "checks.hpp"

namespace tests {

/// Whole numbers below 2^`bits`: many distinct ones, few, skewed ones, or sorted, reversed or all equal.
inline std::vector<std::uint64_t> random_keys(index_t n, int bits) {
  const index_t kind = random_between(0, 7);
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - bits);
  const std::uint64_t centre =
      random_between(0, 1) == 0 ? random_engine()() : mask / 2 * random_between(0, 2);
  const std::uint64_t spread = mask >> random_between(0, bits - 1);
  auto keys = tabulate<std::uint64_t>(n, [&](index_t /*position*/) {
    const std::uint64_t any = random_engine()();
    if (kind == 0) return centre & mask;
    if (kind == 1) return (centre * (any % 5)) & mask;
    if (kind == 2) return (any & mask) >> (any * 0x9e3779b97f4a7c15U >> 58U) % bits;
    return (kind <= 4 ? centre + (any & spread) - spread / 2 : any) & mask;
  });
  if (kind == 4 || kind == 5) std::sort(keys.begin(), keys.end());
  if (kind >= 4 && kind <= 5 && random_between(0, 1) == 0) std::reverse(keys.begin(), keys.end());
  return keys;
}

/// The same as bits of any type, so floats include infinities, NaNs and both zeros.
template <class T>
std::vector<T> random_keys_of(index_t n) {
  const std::vector<std::uint64_t> keys = random_keys(n, 8 * std::min<int>(sizeof(T), 8));
  std::vector<T> values(n);
  for (index_t i = 0; i < n; ++i) {
    for (std::size_t done = 0; done < sizeof(T); done += 8) {
      const std::uint64_t word = keys[done == 0 ? i : (i * 7 + static_cast<index_t>(done)) % n];
      std::memcpy(reinterpret_cast<char*>(&values[i]) + done, &word,
                  std::min<std::size_t>(sizeof(T) - done, 8));
    }
  }
  return values;
}

/// `ascending` for numbers, written out.
struct plainly_less {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    if constexpr (std::is_integral_v<T>) {
      return a < b;
    } else {
      const auto x = static_cast<std::conditional_t<sizeof(T) == 8, double, float>>(a);
      const auto y = static_cast<decltype(x)>(b);
      return std::isnan(y) ? !std::isnan(x) : x < y;
    }
  }
};

struct plainly_greater {
  bool operator()(const auto& a, const auto& b) const { return plainly_less{}(b, a); }
};

/// The ranks of a group's `members`, which are positions in `keys`, in their sorted order.
template <class T, class Less>
std::vector<index_t> sorted_ranks(const std::vector<T>& keys, const std::vector<index_t>& members,
                                  Less less) {
  std::vector<index_t> ranks(members.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::stable_sort(ranks.begin(), ranks.end(),
                   [&](index_t a, index_t b) { return less(keys[members[a]], keys[members[b]]); });
  return ranks;
}

/// An order that contradicts itself.
struct erratic {
  SEETHRU_FN bool operator()(std::uint32_t a, std::uint32_t b) const {
    return (a * 2654435761U + b * 40503U) >> 31U != 0;
  }
};

}  // namespace tests
