// Single instructions that C++ has no portable spelling for.
#pragma once

#include <seethru/platform/config.hpp>

namespace seethru::detail {

/// `&object`, whatever operators its class has, and untyped, as `copy_bytes` and placement new want it.
template <class T>
SEETHRU_INLINE void* address_of(T& object) {
  return static_cast<void*>(__builtin_addressof(object));
}

template <class T>
SEETHRU_INLINE const void* address_of(const T& object) {
  return static_cast<const void*>(__builtin_addressof(object));
}

SEETHRU_INLINE void copy_bytes(void* to, const void* from, std::size_t bytes) {
#if SEETHRU_NVIDIA_PASS
  memcpy(to, from, bytes);
#else
  __builtin_memcpy(to, from, bytes);
#endif
}

/// The number of the lowest bit that is set in `bits`, which is not 0.
template <std::integral Word>
SEETHRU_INLINE int lowest_bit(Word bits) {
#if SEETHRU_NVIDIA_PASS
  return (sizeof(Word) > 4 ? __ffsll(static_cast<long long>(bits)) : __ffs(static_cast<int>(bits))) - 1;
#else
  return sizeof(Word) > 4 ? __builtin_ctzll(bits) : __builtin_ctz(static_cast<unsigned>(bits));
#endif
}

/// The same for the highest.
template <std::unsigned_integral Word>
SEETHRU_INLINE int highest_bit(Word bits) {
#if SEETHRU_NVIDIA_PASS
  return sizeof(Word) > 4 ? 63 - __clzll(static_cast<long long>(bits)) : 31 - __clz(static_cast<int>(bits));
#else
  return 63 - __builtin_clzll(bits);
#endif
}

template <std::unsigned_integral Word>
SEETHRU_INLINE int bit_count(Word bits) {
#if SEETHRU_NVIDIA_PASS
  return sizeof(Word) > 4 ? __popcll(bits) : __popc(static_cast<unsigned>(bits));
#else
  return __builtin_popcountll(bits);
#endif
}

/// Whether `extreme_or_nan` may be called.
#if SEETHRU_NVIDIA_PASS && __CUDA_ARCH__ >= 800
inline constexpr bool has_extreme_or_nan = true;
#else
inline constexpr bool has_extreme_or_nan = false;
#endif

/// The greater or the lesser in one instruction, or a NaN if either is one.
template <bool Max>
SEETHRU_INLINE float extreme_or_nan(float a, [[maybe_unused]] float b) {
#if SEETHRU_NVIDIA_PASS
  if constexpr (Max) asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  if constexpr (!Max) asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
#endif
  return a;
}

#if SEETHRU_NVIDIA_PASS
/// The lanes of `among` whose `word` agrees with this one's in a `bit` and the next higher. The compiler's
/// own code for it is half as long again.
SEETHRU_DEVICE std::uint32_t lanes_like_this(std::uint32_t among, std::uint32_t word, std::uint32_t bit) {
  std::uint32_t lanes[2] = {};
  SEETHRU_UNROLL
  for (int k = 0; k < 2; ++k) {
    asm volatile(
        "{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
        "  vote.sync.ballot.b32 %0, set, 0xffffffff; @!set sub.s32 %0, -1, %0; }"
        : "=r"(lanes[k])
        : "r"(word), "r"(bit << k));
  }
  asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(among) : "r"(lanes[0]), "r"(lanes[1]));
  return among;
}
#endif

/// Hints, which never fault.
SEETHRU_INLINE void prefetch_to_l1([[maybe_unused]] const void* address) {
#if SEETHRU_NVIDIA_PASS
  asm volatile("prefetch.L1 [%0];" ::"l"(address));
#endif
}
SEETHRU_INLINE void prefetch_to_l2([[maybe_unused]] const void* address) {
#if SEETHRU_NVIDIA_PASS
  asm volatile("prefetch.L2 [%0];" ::"l"(address));
#endif
}

/// Stores four words to aligned global memory, to be the first to leave the cache. Returns false, having done
/// nothing, where there is no such store.
SEETHRU_INLINE bool store_streaming([[maybe_unused]] void* to, [[maybe_unused]] const std::uint32_t* words) {
#if SEETHRU_NVIDIA_PASS
  asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(__cvta_generic_to_global(to)),
               "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3])
               : "memory");
#endif
  return SEETHRU_NVIDIA_PASS != 0;
}

/// The same for a load of words that will not be needed again.
SEETHRU_INLINE bool load_streaming([[maybe_unused]] std::uint32_t* words, [[maybe_unused]] const void* from) {
#if SEETHRU_NVIDIA_PASS
  asm volatile("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
               : "l"(__cvta_generic_to_global(from)));
#endif
  return SEETHRU_NVIDIA_PASS != 0;
}

/// The upper half of the full product.
SEETHRU_INLINE constexpr std::uint32_t multiply_high(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::uint32_t>((std::uint64_t{a} * b) >> 32U);
}

SEETHRU_INLINE constexpr std::uint64_t multiply_high(std::uint64_t a, std::uint64_t b) {
#if defined(__SIZEOF_INT128__) && !(SEETHRU_HAS_SYCL && SEETHRU_DEVICE_PASS)
  return static_cast<std::uint64_t>((static_cast<__uint128_t>(a) * b) >> 64U);
#else
  constexpr std::uint64_t low = 0xffffffff;
  const std::uint64_t cross = ((a >> 32U) * (b & low)) + (((a & low) * (b & low)) >> 32U);
  const std::uint64_t carry = ((a & low) * (b >> 32U)) + (cross & low);
  return ((a >> 32U) * (b >> 32U)) + (cross >> 32U) + (carry >> 32U);
#endif
}

/// The 32 bits that start `bits` (0 to 31) into the pair.
SEETHRU_INLINE std::uint32_t funnel_shift(std::uint32_t low, std::uint32_t high, unsigned bits) {
#if SEETHRU_NVIDIA_PASS
  return __funnelshift_r(low, high, bits);
#else
  return static_cast<std::uint32_t>(((std::uint64_t{high} << 32U) | low) >> (bits & 31U));
#endif
}

/// Byte `i` of the result is the byte of the pair that hex digit `i` of `digits` names, from 0 to 7.
SEETHRU_INLINE std::uint32_t select_bytes(std::uint32_t low, std::uint32_t high, unsigned digits) {
#if SEETHRU_NVIDIA_PASS
  return __byte_perm(low, high, digits);
#else
  const std::uint64_t pair = (std::uint64_t{high} << 32U) | low;
  std::uint32_t result = 0;
  SEETHRU_UNROLL
  for (unsigned i = 0; i < 4; ++i)
    result |= static_cast<std::uint32_t>((pair >> (8 * ((digits >> (4 * i)) & 7U))) & 0xffU) << (8 * i);
  return result;
#endif
}

/// One instruction on NVIDIA, where a shift and a mask are up to three.
SEETHRU_INLINE unsigned char byte_of(std::uint32_t word, unsigned which) {
#if SEETHRU_NVIDIA_PASS
  const std::uint32_t byte = __byte_perm(word, 0, 0x4440 + which);
  __builtin_assume(byte < 256);
  return static_cast<unsigned char>(byte);
#else
  return static_cast<unsigned char>(word >> (8 * which));
#endif
}

/// `a * b + c` with both roundings. Left alone, only some back ends would fuse them, and answers would
/// differ.
template <std::floating_point T>
SEETHRU_INLINE constexpr T unfused_multiply_add(T a, T b, T c) {
#ifdef __clang__
#pragma clang fp contract(off)
#endif
#if SEETHRU_NVIDIA_PASS
  if (!__builtin_is_constant_evaluated()) {
    if constexpr (std::same_as<T, float>) return __fadd_rn(__fmul_rn(a, b), c);
    if constexpr (std::same_as<T, double>) return __dadd_rn(__dmul_rn(a, b), c);
  }
#elif defined(__FP_FAST_FMA) && !defined(__clang__)
  // GCC has no pragma for this. Adding -0 changes no value, and leaves no product to fuse.
  if (!__builtin_is_constant_evaluated()) {
    if constexpr (std::same_as<T, float>) return __builtin_fmaf(a, b, -0.0F) + c;
    if constexpr (std::same_as<T, double>) return __builtin_fma(a, b, -0.0) + c;
  }
#endif
  return (a * b) + c;
}

/// Hides how `value` was made. Constants that are added to it then become parts of instructions, where nvcc
/// would otherwise regroup the sums and keep each in a register.
template <std::integral T>
SEETHRU_INLINE T opaque(T value) {
#if SEETHRU_NVIDIA_PASS
  if constexpr (sizeof(T) == 8) asm("" : "+l"(value));
  if constexpr (sizeof(T) == 4) asm("" : "+r"(value));
#endif
  return value;
}

/// Leaves the lesser in `a`. For 64 bits nvcc would compare twice.
template <class Word>
SEETHRU_INLINE void put_in_order(Word& a, Word& b) {
#if SEETHRU_NVIDIA_PASS
  if constexpr (std::same_as<Word, std::uint64_t>) {
    asm("{ .reg .pred swaps; .reg .b64 low; setp.lt.u64 swaps, %1, %0;"
        "  selp.b64 low, %1, %0, swaps; selp.b64 %1, %0, %1, swaps; mov.b64 %0, low; }"
        : "+l"(a), "+l"(b));
  } else
#endif
  {
    const Word low = b < a ? b : a;
    b = b < a ? a : b;
    a = low;
  }
}

/// Loads `value` here and now. Clang would otherwise choose between its address and another's, and on AMD
/// that moves a kernel's arguments to scratch memory.
template <class T>
SEETHRU_INLINE constexpr void keep_in_register([[maybe_unused]] T& value) {
#if SEETHRU_AMD_PASS
  if constexpr (std::is_trivially_copyable_v<T> && sizeof(T) <= 8) {
    if (std::is_constant_evaluated()) return;
    std::conditional_t<(sizeof(T) > 4), std::uint64_t, std::uint32_t> bits = 0;
    detail::copy_bytes(&bits, detail::address_of(value), sizeof(T));
    asm("" : "+v"(bits));
    detail::copy_bytes(detail::address_of(value), &bits, sizeof(T));
  }
#endif
}

}  // namespace seethru::detail
