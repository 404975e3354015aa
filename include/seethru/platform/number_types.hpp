// What counts as a number. The standard's traits leave out some, and depend on the dialect for others.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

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

/// A class of one or two bytes that stands for a real number, as `Eigen::half` and `__nv_fp8_e4m3` do.
template <class T>
concept narrow_float_class =
    std::is_class_v<T> && sizeof(T) <= 2 && std::is_constructible_v<T, float> &&
    requires(const T& x) { x.operator float(); } && !std::numeric_limits<T>::is_exact;

/// One of the compiler's own 16-bit floats, such as `_Float16` and `__bf16`.
template <class T>
concept narrow_built_in_float =
    !std::is_class_v<T> && !std::is_enum_v<T> && !std::integral<T> && sizeof(T) == 2 &&
    requires { requires static_cast<float>(static_cast<T>(0.5F)) > 0; };

template <class T>
concept narrow_float = narrow_float_class<T> || narrow_built_in_float<T>;

/// The type that arithmetic and comparisons on a `T` are done in.
template <class T>
using working_t = std::conditional_t<narrow_float<T>, float, T>;

}  // namespace seethru::detail
