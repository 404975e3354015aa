// The 16-bit floating-point types of each back end.
#pragma once

#include <seethru/platform/bfloat16.hpp>
#include <seethru/platform/number_types.hpp>

#if SEETHRU_HAS_CUDA
#include <cuda_fp16.h>
#elif SEETHRU_HAS_HIP
#include <hip/hip_fp16.h>
#elif SEETHRU_HAS_SYCL
#include <sycl/sycl.hpp>
#endif

// Except on x86, g++ 12 defines the limits of `_Float16` but keeps the type to C.
#if defined(__FLT16_MAX__) && (defined(__clang__) || defined(__x86_64__) || __GNUC__ >= 13)
#define SEETHRU_HAS_FLOAT16 1
#else
#define SEETHRU_HAS_FLOAT16 0
#endif

// Declared only: their headers take seconds to compile, and whoever has such data has included them.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
struct __half;
struct __nv_bfloat16;
struct __hip_bfloat16;
struct hip_bfloat16;
struct __half2;
struct __nv_bfloat162;
struct __hip_bfloat162;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace seethru {

/// The default back end's 16-bit float. Absent only where a CPU compiler has no `_Float16`.
#if SEETHRU_HAS_CUDA || SEETHRU_HAS_HIP
using half = __half;
#elif SEETHRU_HAS_SYCL
using half = sycl::half;
#elif SEETHRU_HAS_FLOAT16
using half = _Float16;
#endif

namespace detail {

template <class T>
concept brain_float = one_of<T, bfloat16, __nv_bfloat16, __hip_bfloat16, hip_bfloat16>;

template <class T>
concept half_precision = brain_float<T> || std::same_as<T, __half>
#if SEETHRU_HAS_SYCL
                         || std::same_as<T, sycl::half>
#endif
#if SEETHRU_HAS_FLOAT16 && !SEETHRU_NVCC
                         || std::same_as<T, _Float16>
#endif
    ;

template <class T>
concept has_own_operators =
    requires(const T& x) { x.operator+(x); } || requires(const T& x) { operator+(x, x); } ||
    requires(const T& x) { x.operator<(x); } || requires(const T& x) { operator<(x, x); } ||
    requires(const T& x) { x.operator<=>(x); } || requires(const T& x) { operator<=>(x, x); };

/// A class of one or two bytes that is a floating-point number, as `Eigen::half` and `__nv_fp8_e4m3` are. One
/// with operators must say so, since it might be fixed-point, or saturate.
template <class T>
concept narrow_float_class = std::is_class_v<T> && sizeof(T) <= 2 && std::is_constructible_v<T, float> &&
                             requires(const T& x) { x.operator float(); } &&
                             (std::numeric_limits<T>::has_quiet_NaN || !has_own_operators<T>);

/// One of the compiler's own 16-bit floats, such as `_Float16` and `__bf16`.
template <class T>
concept narrow_built_in_float =
    !std::is_class_v<T> && !std::is_enum_v<T> && !std::integral<T> && sizeof(T) == 2 &&
    requires { requires static_cast<float>(static_cast<T>(0.5F)) > 0; };

template <class T>
concept narrow_float =
    half_precision<std::remove_cv_t<T>> || narrow_float_class<T> || narrow_built_in_float<T>;

/// The type that arithmetic and comparisons on a `T` are done in.
template <class T>
using working_t = std::conditional_t<narrow_float<T>, float, T>;

/// These declare a copy constructor, though it only copies the bytes.
template <class T>
concept half_pair = one_of<T, __half2, __nv_bfloat162, __hip_bfloat162>;

/// Halves in memory, on a CPU whose compiler would convert them one at a time.
template <class Reference>
inline constexpr bool widens_by_bits = false;
#if SEETHRU_HAS_FLOAT16 && !SEETHRU_NVCC && defined(__x86_64__) && !(defined(__clang__) && defined(__F16C__))
template <>
inline constexpr bool widens_by_bits<const _Float16&> = true;
#endif

/// A conversion to `working_t` that a CPU's compiler can vectorise.
template <class T>
working_t<T> widened(const T& value) {
  if constexpr (widens_by_bits<const T&>) {
    std::uint16_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof(bits));
    const std::int32_t size = (bits & 0x7fff) << 13;
    const std::int32_t is_subnormal = -static_cast<std::int32_t>(size < (1 << 23));
    const std::int32_t is_infinite_or_nan = -static_cast<std::int32_t>(size >= (31 << 23));
    const std::int32_t biased =
        size + (112 << 23) + (is_infinite_or_nan & (112 << 23)) + (is_subnormal & (1 << 23));
    const float positive =
        __builtin_bit_cast(float, biased) - __builtin_bit_cast(float, is_subnormal & (113 << 23));
    return __builtin_bit_cast(float, __builtin_bit_cast(std::uint32_t, positive) | ((bits & 0x8000U) << 16U));
  } else {
    return static_cast<working_t<T>>(value);
  }
}

/// The bits of the nearest half, in steps that a CPU's compiler can vectorise.
inline std::uint16_t narrowed_bits(float value) {
  const auto bits = __builtin_bit_cast(std::uint32_t, value);
  const std::uint32_t size = bits & 0x7fffffffU;
  const auto only_if = [](bool condition, std::uint32_t word) {
    return -static_cast<std::uint32_t>(condition) & word;
  };
  // Beside 0.5, a float's last bit is worth the least half, so the addition rounds a subnormal.
  const std::uint32_t subnormal =
      __builtin_bit_cast(std::uint32_t, __builtin_bit_cast(float, size) + 0.5F) - (126U << 23U);
  const std::uint32_t rounded = (size - (112U << 23U) + 0xfffU + ((size >> 13U) & 1U)) >> 13U;
  const std::uint32_t normal = rounded < 0x7c00U ? rounded : 0x7c00U;
  const std::uint32_t nan = only_if(size > (255U << 23U), 0x200U | ((size >> 13U) & 0x3ffU));
  const bool is_subnormal = size < (113U << 23U);
  return static_cast<std::uint16_t>(only_if(is_subnormal, subnormal) | only_if(!is_subnormal, normal) | nan |
                                    ((bits >> 16U) & 0x8000U));
}

}  // namespace detail
}  // namespace seethru
