// Floating-point functions for reducers, each in the form that is fastest on the target. On a CPU those of
// `float` have no branch and call nothing, so that loops of them are vectorised.
#pragma once

#include <seethru/platform/half.hpp>
#include <seethru/platform/intrinsics.hpp>

namespace seethru::detail {

/// `condition ? a : b`. Given that, g++ moves the arithmetic of each side under a branch, and then does not
/// vectorise it, since it might trap.
template <class T>
SEETHRU_INLINE T blend(bool condition, T a, T b) {
#if !SEETHRU_DEVICE_PASS && !SEETHRU_NVCC
  if constexpr (one_of<T, float, double>) {
    using word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    const word mask = -static_cast<word>(condition);
    return __builtin_bit_cast(T,
                              (__builtin_bit_cast(word, a) & mask) | (__builtin_bit_cast(word, b) & ~mask));
  }
#endif
  return condition ? a : b;
}

/// `a - b`, which is 0 if they are equal and finite. If either is a product, a GPU's compiler would otherwise
/// fuse it with the subtraction, and leave its rounding error.
template <std::floating_point Real>
SEETHRU_INLINE Real unfused_difference(Real a, Real b) {
#ifdef __clang__
#pragma clang fp contract(off)
#endif
#if SEETHRU_NVIDIA_PASS
  if constexpr (std::same_as<Real, float>) {
    return __fsub_rn(a, b);
  } else {
    return __dsub_rn(a, b);
  }
#else
  return a - b;
#endif
}

/// The greater, or a NaN if either is one.
template <std::floating_point Real>
SEETHRU_INLINE Real greater_or_nan(Real a, Real b) {
  if constexpr (std::same_as<Real, float> && has_extreme_or_nan) return detail::extreme_or_nan<true>(a, b);
  const Real greater = b > a ? b : a;
  return b != b ? b : greater;
}

/// `a / count` for a count of at least 1, to within two units in the last place.
template <std::floating_point Real>
SEETHRU_INLINE Real quick_quotient(Real a, Real count) {
#if SEETHRU_NVIDIA_PASS
  if constexpr (std::same_as<Real, float>) return __fdividef(a, count);
#endif
  return a / count;
}

inline constexpr float log2_of_e = 1.44269504F;  // NOLINT(*-use-std-numbers): NVRTC has no <numbers>

/// `decay` from a polynomial, to within three units in the last place.
inline float polynomial_decay(float distance) {
  constexpr std::int32_t bits_of_88 = 0x42b00000;  // from here the power of two below has the bits of 0
  const std::int32_t bits = __builtin_bit_cast(std::int32_t, distance) & INT32_MAX;
  const auto size = __builtin_bit_cast(float, bits < bits_of_88 ? bits : bits_of_88);
  // exp(-size) = exp(r) / 2^halvings. ln 2 is in two parts, so that the product with the first is exact.
  constexpr float short_ln_2 = 355.0F / 512;
  const auto halvings =
      static_cast<std::int32_t>((size * log2_of_e) + 0.5F);  // NOLINT(*-incorrect-roundings)
  const auto whole = static_cast<float>(halvings);
  const float r = ((whole * short_ln_2) - size) - (whole * 2.12194440e-4F);
  const float tail = (1.0F / 24) + (r * ((1.0F / 120) + (r * (1.0F / 720))));
  const float series = 1 + (r * (1 + (r * (0.5F + (r * ((1.0F / 6) + (r * tail)))))));
  return series * __builtin_bit_cast(float, (127 - halvings) << 23);
}

/// `exp(-|distance|)`: exactly 1 at 0, and 0 at infinity. It may give 0 for a subnormal result, and anything
/// for a NaN.
template <std::floating_point Real>
SEETHRU_INLINE Real decay(Real distance) {
  if constexpr (std::same_as<Real, float>) {
#if SEETHRU_NVIDIA_PASS
    float result = 0;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(fabsf(distance) * -log2_of_e));
    return result;
#elif SEETHRU_AMD_PASS
    return __builtin_amdgcn_exp2f(__builtin_fabsf(distance) * -log2_of_e);
#elif SEETHRU_DEVICE_PASS
    return sycl::exp2(sycl::fabs(distance) * -log2_of_e);
#else
    return polynomial_decay(distance);
#endif
  } else {
#if SEETHRU_NVIDIA_PASS || SEETHRU_AMD_PASS
    return ::exp(-::fabs(distance));
#elif SEETHRU_DEVICE_PASS
    return sycl::exp(-sycl::fabs(distance));
#else
    if constexpr (std::same_as<Real, double>) return __builtin_exp(-__builtin_fabs(distance));
    return static_cast<Real>(__builtin_expl(-__builtin_fabsl(distance)));
#endif
  }
}

/// `exp(-|a - b|)`, or some finite number if both are the same infinity. It may give anything for a NaN.
template <std::floating_point Real>
SEETHRU_INLINE Real decay_between(Real a, Real b) {
  const Real distance = detail::unfused_difference(a, b);
#if SEETHRU_NVIDIA_PASS
  // One instruction turns a NaN into 0.
  if constexpr (std::same_as<Real, float>) return __saturatef(detail::decay(distance));
#endif
  return detail::decay(detail::blend<Real>(a == b, 0, distance));
}

template <std::floating_point Real>
SEETHRU_INLINE Real logarithm(Real x) {
#if SEETHRU_NVIDIA_PASS || SEETHRU_AMD_PASS
  if constexpr (std::same_as<Real, float>) {
    return ::logf(x);
  } else {
    return ::log(x);
  }
#elif SEETHRU_DEVICE_PASS
  return sycl::log(x);
#else
  if constexpr (std::same_as<Real, float>) return __builtin_logf(x);
  if constexpr (std::same_as<Real, double>) return __builtin_log(x);
  return static_cast<Real>(__builtin_logl(x));
#endif
}

}  // namespace seethru::detail
