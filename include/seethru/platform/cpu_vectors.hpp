// The few uses of a CPU's vector registers that compilers do not find by themselves. Each has a plain form
// too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <seethru/platform/intrinsics.hpp>

#if !SEETHRU_NVCC && !SEETHRU_DEVICE_PASS && (defined(__clang__) || __GNUC__ >= 12)
#define SEETHRU_CPU_VECTORS 1
#else
#define SEETHRU_CPU_VECTORS 0
#endif

namespace seethru::detail {

/// Before Sapphire Rapids, and on AMD's processors, gather instructions are often slower than single loads.
#ifdef __AVX512FP16__
inline constexpr bool has_fast_gathers = true;
#else
inline constexpr bool has_fast_gathers = false;
#endif

/// Bit `k` is `flags[k]`, of 32.
inline unsigned bits_of_flags(const bool* flags) {
#if SEETHRU_CPU_VECTORS && defined(__AVX2__)
  char __attribute__((vector_size(32))) all;
  copy_bytes(&all, flags, sizeof(all));
  return static_cast<unsigned>(__builtin_ia32_pmovmskb256(-all));
#else
  unsigned bits = 0;
  for (unsigned first = 0; first < 32; first += 8) {
    std::uint64_t some = 0;
    copy_bytes(&some, flags + first, sizeof(some));
    bits |= static_cast<unsigned>((some * 0x0102040810204080U) >> 56U) << first;  // little-endian
  }
  return bits;
#endif
}

/// Transposes a square of `Word`s whose rows have 16 bytes. `Ks` counts them. Pitches are in bytes.
template <class Word, std::size_t... Ks>
inline void transpose_square(char* to, index_t to_pitch, const char* from, index_t from_pitch,
                             std::index_sequence<Ks...> /*indices*/) {
  constexpr int side = sizeof...(Ks);
#if SEETHRU_CPU_VECTORS
  // NOLINTNEXTLINE(modernize-use-using): that would drop the attribute
  typedef Word __attribute__((vector_size(16))) row;
  const auto load = [&](index_t k) {
    row words;
    copy_bytes(&words, from + (k * from_pitch), sizeof(row));
    return words;
  };
  const auto interleave = [](auto is_upper, row a, row b) -> row {
    return __builtin_shufflevector(a, b,
                                   ((Ks / 2) + (Ks % 2 * side) + (decltype(is_upper)::value * side / 2))...);
  };
  // Interleaving its halves, once for each bit of its side, transposes it.
  row rows[] = {load(Ks)...};
#pragma GCC unroll 4
  for (int bit = 1; bit < side; bit *= 2) {
    const row mixed[] = {
        interleave(std::integral_constant<int, Ks % 2>{}, rows[Ks / 2], rows[(Ks / 2) + (side / 2)])...};
    ((rows[Ks] = mixed[Ks]), ...);
  }
  (copy_bytes(to + (index_t{Ks} * to_pitch), &rows[Ks], sizeof(row)), ...);
#else
  constexpr index_t size = sizeof(Word);
  for (int k = 0; k < side; ++k)
    (copy_bytes(to + (k * to_pitch) + (Ks * size), from + (index_t{Ks} * from_pitch) + (k * size), size),
     ...);
#endif
}

/// For a short loop, where a vectoriser's tests would cost more than they save.
inline void keep_loop_scalar() { asm volatile(""); }

/// Into the second-level cache. Without the `asm`, g++ drops calls of a function that only prefetches.
inline void prefetch_far(const char* address) {
  __builtin_prefetch(address, 0, 2);
  asm volatile("");
}

}  // namespace seethru::detail

#undef SEETHRU_CPU_VECTORS
