// Integers, and lists of them, as types.
#pragma once

#include <seethru/platform/number_types.hpp>

namespace seethru {

template <index_t N>
struct number {
  static constexpr index_t value = N;
  SEETHRU_INLINE constexpr operator index_t() const { return N; }  // NOLINT(*-explicit-*)
};

template <index_t... Is>
struct sequence {
  SEETHRU_INLINE static constexpr index_t size() { return sizeof...(Is); }
};

// clang-format off
template <index_t A, index_t B> SEETHRU_INLINE constexpr number<A + B> operator+(number<A>, number<B>) { return {}; }
template <index_t A, index_t B> SEETHRU_INLINE constexpr number<A - B> operator-(number<A>, number<B>) { return {}; }
template <index_t A, index_t B> SEETHRU_INLINE constexpr number<A * B> operator*(number<A>, number<B>) { return {}; }
template <index_t A, index_t B> SEETHRU_INLINE constexpr auto operator/(number<A>, number<B>) { return number<A / B>{}; }
template <index_t A, index_t B> SEETHRU_INLINE constexpr auto operator%(number<A>, number<B>) { return number<A % B>{}; }
template <index_t A> SEETHRU_INLINE constexpr number<-A> operator-(number<A>) { return {}; }
// clang-format on

namespace detail {

template <class T>
inline constexpr bool is_number = false;
template <index_t N>
inline constexpr bool is_number<number<N>> = true;

}  // namespace detail

/// What a size, stride, axis or position may be given as.
template <class T>
concept integer = detail::built_in_integer<T> || detail::is_number<std::remove_cv_t<T>> ||
                  (std::is_enum_v<T> && std::convertible_to<T, index_t>);

namespace detail {

/// A 128-bit value that does not fit becomes one that no range check passes, and that is safe to add to.
template <integer Integer>
SEETHRU_INLINE constexpr index_t to_index(Integer value) {
  if constexpr (integer_128<Integer>) {
    if (static_cast<Integer>(static_cast<index_t>(value)) != value) return INT64_MIN / 2;
  }
  return static_cast<index_t>(value);
}

}  // namespace detail

}  // namespace seethru
