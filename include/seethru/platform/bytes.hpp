// Types that stand for the bytes of an object, and may alias it.
#pragma once

#include <seethru/platform/intrinsics.hpp>

namespace seethru::detail {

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

  SEETHRU_INLINE void set(const T& value) {
    unaligned_raw bytes;
    detail::copy_bytes(&bytes, detail::address_of(value), sizeof(T));
    *this = bytes;
  }
  SEETHRU_INLINE T get() const {
    const unaligned_raw bytes = *this;
    T value;
    detail::copy_bytes(detail::address_of(value), &bytes, sizeof(T));
    return value;
  }
};

/// The same with T's own alignment, which a copy of bytes would hide from the compiler.
template <class T>
struct __attribute__((aligned(alignof(T)), may_alias)) raw : unaligned_raw<T> {};

/// What one access moves, of any power of two up to 16 bytes.
template <int Bytes>
using piece = std::conditional_t<(Bytes < 4), raw<unsigned_t<Bytes>>, chunk<(Bytes < 4 ? 4 : Bytes)>>;

}  // namespace seethru::detail
