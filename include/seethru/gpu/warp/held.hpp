// Elements that a GPU keeps in shared memory while it waits for earlier tiles.
#pragma once

#include <new>
#include <numeric>

#include <seethru/gpu/block/tile_memory.hpp>
#include <seethru/source/node.hpp>

namespace seethru::detail {

/// Whether a GPU keeps such elements. The CPU finds them in its cache, and larger ones would leave tiles too
/// short.
template <class T>
inline constexpr bool is_worth_holding = plain_bytes<T> && sizeof(T) <= 16;

/// One pack's elements on their way to or from `tile_memory::held`.
template <class T, int Size>
class held_pack {
  static constexpr int bytes = Size * sizeof(T);
  static constexpr int width = std::gcd(bytes, 16);

 public:
  SEETHRU_INLINE const T& operator[](int k) const { return *reinterpret_cast<const T*>(&elements_[k]); }
  SEETHRU_INLINE void set(int k, T value) {
    detail::copy_bytes(&elements_[k], detail::address_of(value), sizeof(T));
  }

  template <class Pack>
  SEETHRU_INLINE void load(const tile_memory& memory, const Pack& pack) {
    const raw<T>* const place = static_cast<raw<T>*>(memory.held) + pack.first;
    if constexpr (Pack::fills_round && width >= 4) {
      if (pack.first % Size == 0) {
        words<bytes> all;
        load_chunks<width, bytes>(all.data(), place);
        return detail::copy_bytes(elements_, all.data(), bytes);
      }
    }
    copy_each(elements_, place, pack);
  }

  template <class Pack>
  SEETHRU_INLINE void store(const tile_memory& memory, const Pack& pack) const {
    raw<T>* const place = static_cast<raw<T>*>(memory.held) + pack.first;
    if constexpr (Pack::fills_round && width >= 4) {
      if (pack.first % Size == 0) {
        words<bytes> all;
        detail::copy_bytes(all.data(), elements_, bytes);
        return store_chunks<width, bytes>(place, all.data());
      }
    }
    copy_each(place, elements_, pack);
  }

 private:
  template <class Pack>
  SEETHRU_INLINE static void copy_each(raw<T>* to, const raw<T>* from, const Pack& pack) {
    SEETHRU_UNROLL
    for (int k = 0; k < Size; ++k) {
      if (pack.has(k)) detail::copy_pieces<T>(to + k, from + k);
    }
  }

  raw<T> elements_[Size] = {};
};

/// The elements at a stretch's heads, in `tile_memory::held`, which has `Bytes` for each position. It is
/// complete only if they all fit.
template <class T, int Bytes>
struct head_list {
  raw<T>* elements;
  int capacity;

  SEETHRU_INLINE head_list(const tile_memory& memory, const stretch& part)
      : elements(reinterpret_cast<raw<T>*>(static_cast<unsigned char*>(memory.held) + (part.begin * Bytes))),
        capacity((part.end - part.begin) * Bytes / static_cast<int>(sizeof(T))) {}

  SEETHRU_INLINE const T& operator[](int k) const { return *reinterpret_cast<const T*>(elements + k); }

  /// Puts the elements that `bits` names from `place` on.
  template <class Program, class Pack>
  SEETHRU_INLINE void add(int place, unsigned bits, const Program& program, const Pack& pack) const {
    if (place + bit_count(bits) > capacity) return;
    raw<T>* next = elements + place;
    SEETHRU_UNROLL
    for (int k = 0; k < Pack::size; ++k) {
      if (((bits >> k) & 1U) != 0) ::new (static_cast<void*>(next++)) T(detail::read(program, pack.at(k)));
    }
  }
};

/// Keeps the elements of `pack`, if `stream` is one that does.
template <class Stream, class Pack>
SEETHRU_INLINE void hold_pack([[maybe_unused]] const tile_memory& memory,
                              [[maybe_unused]] const Stream& stream, [[maybe_unused]] const Pack& pack) {
  if constexpr (Stream::held_bytes > 0) {
    held_pack<typename Stream::value, Pack::size> elements;
    SEETHRU_UNROLL
    for (int k = 0; k < Pack::size; ++k) {
      if (pack.has(k)) elements.set(k, detail::read(stream.program, pack.at(k)));
    }
    elements.store(memory, pack);
  }
}

}  // namespace seethru::detail
