// A thread's bytes as 32-bit registers: wide loads and stores, and moving bytes between registers.
// Every index here is known once loops are unrolled, so nothing goes to local memory.
#pragma once

#include <seethru/meta/array.hpp>
#include <seethru/platform/bytes.hpp>

namespace seethru::detail {

template <int Bytes>
using words = array<std::uint32_t, Bytes / 4>;

/// Copies a T's bytes an access at a time. Clang would keep a whole structure in memory.
template <class T>
SEETHRU_DEVICE void copy_pieces(void* to, const void* from) {
  using part = piece<(alignof(T) < 16 ? alignof(T) : 16)>;
  SEETHRU_UNROLL
  for (unsigned k = 0; k < sizeof(T) / sizeof(part); ++k)
    static_cast<part*>(to)[k] = static_cast<const part*>(from)[k];
}

SEETHRU_DEVICE unsigned misalignment(const void* address, int alignment) {
  return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address)) &
         static_cast<unsigned>(alignment - 1);
}

template <int Width, int Bytes, bool Streams = false>
SEETHRU_DEVICE void load_chunks(std::uint32_t* to, const void* from) {
  SEETHRU_UNROLL
  for (int c = 0; c < Bytes / Width; ++c) {
    if (Streams && Width == 16 && load_streaming(to + (4 * c), static_cast<const chunk<Width>*>(from) + c))
      continue;
    const chunk<Width> loaded = static_cast<const chunk<Width>*>(from)[c];
    SEETHRU_UNROLL
    for (int w = 0; w < Width / 4; ++w) to[(c * Width / 4) + w] = loaded.word[w];
  }
}

template <int Width, int Bytes, bool Streams = false>
SEETHRU_DEVICE void store_chunks(void* to, const std::uint32_t* from) {
  SEETHRU_UNROLL
  for (int c = 0; c < Bytes / Width; ++c) {
    if (Streams && Width == 16 && store_streaming(static_cast<chunk<Width>*>(to) + c, from + (4 * c)))
      continue;
    chunk<Width> stored;
    SEETHRU_UNROLL
    for (int w = 0; w < Width / 4; ++w) stored.word[w] = from[(c * Width / 4) + w];
    static_cast<chunk<Width>*>(to)[c] = stored;
  }
}

template <int Bytes>
SEETHRU_DEVICE void store_piece(unsigned char* to, const std::uint32_t* from) {
  if constexpr (Bytes < 4) {
    reinterpret_cast<raw<unsigned_t<Bytes>>*>(to)->part[0] = static_cast<unsigned_t<Bytes>>(from[0]);
  } else {
    detail::store_chunks<Bytes, Bytes>(to, from);
  }
}

/// Drops the first `Bytes` of `held`, if `drops`.
template <int Bytes, std::size_t Count>
SEETHRU_DEVICE void drop_front(array<std::uint32_t, Count>& held, bool drops) {
  SEETHRU_UNROLL
  for (int w = 0; w + (Bytes / 4) < static_cast<int>(Count); ++w) {
    const std::uint32_t near = held[w];
    const std::uint32_t next = held[w + 1 < static_cast<int>(Count) ? w + 1 : w];
    const std::uint32_t far = Bytes < 4 ? funnel_shift(near, next, 8 * Bytes) : held[w + (Bytes / 4)];
    held[w] = drops ? far : near;
  }
}

/// Stores the first `count` bytes of a chunk, fewer than all and a multiple of `Unit`, in aligned pieces.
/// Either `to` is aligned and the pieces shrink, or `to + count` is and they grow.
template <int Width, int Unit, bool Growing, int Piece = Growing ? Unit : Width / 2>
SEETHRU_DEVICE void store_part(unsigned char* to, words<Width> held, unsigned count) {
  if constexpr (Unit <= Piece && Piece < Width) {
    const bool wanted = (count & static_cast<unsigned>(Piece)) != 0;
    if (wanted) detail::store_piece<Piece>(to, held.data());
    detail::drop_front<Piece>(held, wanted);
    detail::store_part<Width, Unit, Growing, Growing ? Piece * 2 : Piece / 2>(to + (wanted ? Piece : 0), held,
                                                                              count);
  }
}

/// The `Bytes` that start `shift` bytes into `window`. The shift is below `Width`, and a multiple of `Unit`.
template <int Width, int Bytes, int Unit>
SEETHRU_DEVICE words<Bytes> shifted(words<Bytes + Width> window, unsigned shift) {
  if constexpr (Width > 8) detail::drop_front<8>(window, (shift & 8U) != 0);
  if constexpr (Width > 4 && Unit <= 4) detail::drop_front<4>(window, (shift & 4U) != 0);
  words<Bytes> result;
  SEETHRU_UNROLL
  for (int w = 0; w < Bytes / 4; ++w)
    result[w] = Unit < 4 ? funnel_shift(window[w], window[w + 1], 8 * (shift % 4)) : window[w];
  return result;
}

/// For elements of 1 or 2 bytes, or whole words.
template <int Size, int Bytes>
SEETHRU_DEVICE words<Bytes> reversed(const words<Bytes>& forward) {
  constexpr int count = Bytes / 4;
  constexpr int group = Size < 4 ? 1 : Size / 4;
  words<Bytes> result;
  SEETHRU_UNROLL
  for (int w = 0; w < count; ++w) {
    const std::uint32_t word = forward[count - group - (w / group * group) + (w % group)];
    result[w] = Size >= 4 ? word : select_bytes(word, word, Size == 1 ? 0x0123 : 0x1032);
  }
  return result;
}

/// Elements 0, 2, 4... of 1 or 2 bytes each.
template <int Size, int Bytes>
SEETHRU_DEVICE words<Bytes> every_other(const words<2 * Bytes>& all) {
  words<Bytes> result;
  SEETHRU_UNROLL
  for (int w = 0; w < Bytes / 4; ++w)
    result[w] = select_bytes(all[2 * w], all[(2 * w) + 1], Size == 1 ? 0x6420 : 0x5410);
  return result;
}

}  // namespace seethru::detail
