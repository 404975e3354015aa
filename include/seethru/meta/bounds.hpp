// Small arithmetic on sizes and positions, for host and device. With plain loops it stands in for
// `<algorithm>`, which is slow to compile.
#pragma once

#include <seethru/platform/config.hpp>
#include <seethru/platform/std.hpp>

namespace seethru::detail {

inline constexpr index_t largest_index = INT64_MAX;
inline constexpr int widest_access = 16;  ///< In bytes.

/// The lowest and highest offsets of a nonempty array.
struct offset_range {
  index_t lowest;
  index_t highest;
};

SEETHRU_INLINE constexpr index_t magnitude(index_t x) { return x < 0 ? -x : x; }
SEETHRU_INLINE constexpr index_t smaller(index_t a, index_t b) { return b < a ? b : a; }
SEETHRU_INLINE constexpr index_t larger(index_t a, index_t b) { return a < b ? b : a; }
template <class T>
SEETHRU_INLINE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}
template <class T>
SEETHRU_INLINE constexpr T larger(T a, T b) {
  return a < b ? b : a;
}
SEETHRU_INLINE constexpr index_t clamped(index_t x, index_t low, index_t high) {
  return smaller(larger(x, low), high);
}
/// Whether `0 <= index < count`, in one comparison.
template <class Index>
SEETHRU_INLINE constexpr bool is_within(Index index, Index count) {
  return static_cast<std::make_unsigned_t<Index>>(index) < static_cast<std::make_unsigned_t<Index>>(count);
}
/// For `count >= 0` and `size > 0`.
SEETHRU_INLINE constexpr index_t ceil_div(index_t count, index_t size) {
  return (count / size) + (count % size != 0 ? 1 : 0);
}
/// `ceil_div` by 2^bits.
SEETHRU_INLINE constexpr int ceil_shift(int count, int bits) { return ((count - 1) >> bits) + 1; }

/// The least power of two that is at least `count`.
SEETHRU_INLINE constexpr index_t power_of_two_from(index_t count) {
  index_t power = 1;
  while (power < count) power *= 2;
  return power;
}

/// The greatest that is at most `count`, or 1.
SEETHRU_INLINE constexpr int power_of_two_up_to(index_t count) {
  return static_cast<int>(power_of_two_from(larger(count, 1) + 1) / 2);
}

/// The greatest power of two that divides `bytes`, up to `most`.
SEETHRU_FN constexpr int alignment_of(int bytes, int most = widest_access) {
  return (bytes | most) & -(bytes | most);
}

/// The place of the first largest element from `first` up to `last`.
template <class List>
constexpr int place_of_largest(const List& list, int first, int last) {
  int best = first;
  for (int k = first + 1; k < last; ++k) best = list[best] < list[k] ? k : best;
  return best;
}

/// Whether any of a list's first `count` elements passes.
template <class List, class Test>
constexpr bool any_of(const List& list, int count, const Test& test) {
  for (int k = 0; k < count; ++k) {
    if (test(list[k])) return true;
  }
  return false;
}

}  // namespace seethru::detail
