// The 16-bit float that has a float's range: the vendor's type where there is one, and otherwise our own.
#pragma once

#include <seethru/platform/number_types.hpp>

#if SEETHRU_HAS_CUDA
#include <cuda_bf16.h>
namespace seethru {
using bfloat16 = __nv_bfloat16;
}
#elif SEETHRU_HAS_HIP
#include <hip/hip_bfloat16.h>
namespace seethru {
using bfloat16 = hip_bfloat16;  // In ROCm 5.7, `__hip_bfloat16` has no conversions.
}
#elif SEETHRU_HAS_SYCL && __has_include(<sycl/ext/oneapi/bfloat16.hpp>)
#include <sycl/sycl.hpp>
namespace seethru {
using bfloat16 = sycl::ext::oneapi::bfloat16;
}
#else

namespace seethru {

/// The upper half of a float. Numbers round to the nearest, and ties to even. Arithmetic is done in `float`.
class bfloat16 {
 public:
  bfloat16() = default;

  // NOLINTBEGIN(*-explicit-*): the vendors' types convert both ways too
  constexpr bfloat16(float value) : bits_(nearest(value)) {}
  template <detail::built_in_arithmetic Number>
  constexpr bfloat16(Number value) : bits_(nearest(rounded_to_odd(value))) {}
  constexpr operator float() const { return __builtin_bit_cast(float, std::uint32_t{bits_} << 16U); }
  // NOLINTEND(*-explicit-*)

  constexpr bfloat16& operator+=(float other) { return *this = *this + other; }
  constexpr bfloat16& operator-=(float other) { return *this = *this - other; }
  constexpr bfloat16& operator*=(float other) { return *this = *this * other; }
  constexpr bfloat16& operator/=(float other) { return *this = *this / other; }

 private:
  /// It has no branch, so that loops of it are vectorised. A NaN is made quiet, or it might become infinity.
  static constexpr std::uint16_t nearest(float value) {
    const auto bits = __builtin_bit_cast(std::uint32_t, value);
    const bool is_nan = static_cast<std::int32_t>(bits & 0x7fffffffU) > 0x7f800000;
    const std::uint32_t rounded = bits + 0x7fffU + ((bits >> 16U) & 1U);
    return static_cast<std::uint16_t>((is_nan ? bits | 0x400000U : rounded) >> 16U);
  }

  /// Of the floats on each side of `value`, the odd one. The nearest might be a tie that `value` is not.
  template <class Number>
  static constexpr float rounded_to_odd(Number value) {
    if constexpr (sizeof(Number) <= 2) {
      return static_cast<float>(value);
    } else {
      using wide =
          std::conditional_t<sizeof(Number) == 4 || std::same_as<Number, double>, double, long double>;
      const auto exact = static_cast<wide>(value);
      const auto near = static_cast<float>(exact);
      const bool is_above = near > exact;
      const bool is_below = near < exact;
      const bool is_further_from_zero = exact < 0 ? is_below : is_above;
      const std::uint32_t truncated =
          __builtin_bit_cast(std::uint32_t, near) - (is_further_from_zero ? 1U : 0U);
      return __builtin_bit_cast(float, truncated | (is_above || is_below ? 1U : 0U));
    }
  }

  std::uint16_t bits_;
};

}  // namespace seethru

template <>
struct std::numeric_limits<seethru::bfloat16> : std::numeric_limits<float> {
  static constexpr bool is_iec559 = false;
  static constexpr bool has_signaling_NaN = false;  // NOLINT(readability-identifier-naming)
  static constexpr int digits = 8;
  static constexpr int digits10 = 2;
  static constexpr int max_digits10 = 4;

  static constexpr seethru::bfloat16 min() noexcept { return 0x1p-126F; }
  static constexpr seethru::bfloat16 max() noexcept { return 0x1.fep127F; }
  static constexpr seethru::bfloat16 lowest() noexcept { return -0x1.fep127F; }
  static constexpr seethru::bfloat16 epsilon() noexcept { return 0x1p-7F; }
  static constexpr seethru::bfloat16 round_error() noexcept { return 0.5F; }
  static constexpr seethru::bfloat16 denorm_min() noexcept { return 0x1p-133F; }
  static constexpr seethru::bfloat16 infinity() noexcept { return numeric_limits<float>::infinity(); }
  // NOLINTNEXTLINE(readability-identifier-naming)
  static constexpr seethru::bfloat16 quiet_NaN() noexcept { return numeric_limits<float>::quiet_NaN(); }
};

#endif
