// What counts as a number. The standard's traits leave out some, and depend on the dialect for others.
#pragma once

#include <seethru/platform/config.hpp>

namespace seethru::detail {

template <class T, class... Options>
concept one_of = (std::same_as<T, Options> || ...);

/// `std::integral` holds for these under -std=gnu++20, but not under -std=c++20.
template <class T>
concept integer_128 = one_of<std::remove_cv_t<T>, __int128_t, __uint128_t>;

template <class T>
concept built_in_integer = std::integral<T> || integer_128<T>;

template <class T>
concept built_in_arithmetic = std::is_arithmetic_v<T> || integer_128<T>;

/// An unsigned type of at least 64 bits that holds every `T`, in which overflow wraps alike everywhere.
template <class T>
using wrapping_integer_t = std::conditional_t<integer_128<T>, __uint128_t, std::uint64_t>;

/// Converts to `T` and to nothing else, so it shows what a constructor really takes.
template <class T>
struct only {
  template <std::same_as<T> Same>
  SEETHRU_FN operator Same() const;  // NOLINT(*-explicit-*)
};

}  // namespace seethru::detail
