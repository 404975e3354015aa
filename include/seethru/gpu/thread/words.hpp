// A thread's bytes as 32-bit registers: wide loads and stores, and moving bytes between registers.
// Every index here is known once loops are unrolled, so nothing goes to local memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <seethru/meta/array.hpp>
#include <seethru/platform/intrinsics.hpp>

namespace seethru::detail {

template <int Bytes>
using words = array<std::uint32_t, Bytes / 4>;

template <int Bytes>
using unsigned_t = std::conditional_t<Bytes == 1, std::uint8_t,
                                      std::conditional_t<Bytes == 2, std::uint16_t, std::uint32_t>>;

/// What one access moves: 4, 8 or 16 bytes.
template <int Bytes>
struct __attribute__((aligned(Bytes), may_alias)) chunk {
  std::uint32_t word[Bytes / 4];
};

/// A T's bytes, in pieces of up to a word.
template <class T>
struct __attribute__((may_alias)) unaligned_raw {
  using part_type = unsigned_t<alignof(T)>;
  part_type part[sizeof(T) / sizeof(part_type)];

  SEETHRU_DEVICE static unaligned_raw of(const T& value) {
    unaligned_raw bytes;
    copy_bytes(&bytes, detail::address_of(value), sizeof(T));
    return bytes;
  }
};

/// The same with T's own alignment, which a copy of bytes would hide from the compiler.
template <class T>
struct __attribute__((aligned(alignof(T)), may_alias)) raw : unaligned_raw<T> {};

/// What one access moves, of any power of two up to 16 bytes.
template <int Bytes>
using piece = std::conditional_t<(Bytes < 4), raw<unsigned_t<Bytes>>, chunk<(Bytes < 4 ? 4 : Bytes)>>;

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

template <int Width, int Bytes>
SEETHRU_DEVICE void load_chunks(std::uint32_t* to, const void* from) {
  SEETHRU_UNROLL
  for (int c = 0; c < Bytes / Width; ++c) {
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
    store_chunks<Bytes, Bytes>(to, from);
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
    if (wanted) store_piece<Piece>(to, held.data());
    drop_front<Piece>(held, wanted);
    store_part<Width, Unit, Growing, Growing ? Piece * 2 : Piece / 2>(to + (wanted ? Piece : 0), held, count);
  }
}

/// The `Bytes` that start `shift` bytes into `window`. The shift is below `Width`, and a multiple of `Unit`.
template <int Width, int Bytes, int Unit>
SEETHRU_DEVICE words<Bytes> shifted(words<Bytes + Width> window, unsigned shift) {
  if constexpr (Width > 8) drop_front<8>(window, (shift & 8U) != 0);
  if constexpr (Width > 4 && Unit <= 4) drop_front<4>(window, (shift & 4U) != 0);
  words<Bytes> result;
  SEETHRU_UNROLL
  for (int w = 0; w < Bytes / 4; ++w)
    result[w] = Unit < 4 ? funnel_shift(window[w], window[w + 1], 8 * (shift % 4)) : window[w];
  return result;
}

template <int Bytes>
SEETHRU_DEVICE words<Bytes> words_at(const std::uint32_t* first) {
  words<Bytes> part;
  SEETHRU_UNROLL
  for (int w = 0; w < Bytes / 4; ++w) part[w] = first[w];
  return part;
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

/// `value` as lane `lane` of the warp holds it.
template <class Block, class T>
SEETHRU_DEVICE T shuffled(const Block& block, const T& value, int lane) {
  constexpr int count = (sizeof(T) + 3) / 4;
  std::uint32_t parts[count] = {};
  copy_bytes(parts, detail::address_of(value), sizeof(T));
  if constexpr (count <= 32) {
    SEETHRU_UNROLL
    for (int w = 0; w < count; ++w) parts[w] = block.shuffle(parts[w], lane);
  } else {
    SEETHRU_NO_UNROLL
    for (int w = 0; w < count; ++w) parts[w] = block.shuffle(parts[w], lane);
  }
  T result = value;
  copy_bytes(detail::address_of(result), parts, sizeof(T));
  return result;
}

}  // namespace seethru::detail
