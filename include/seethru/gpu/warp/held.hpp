// Elements that shared memory keeps while their block waits for earlier tiles, so they are read once.
#pragma once

#include <seethru/gpu/warp/tile_loader.hpp>

namespace seethru::detail {

/// One vector on its way to or from an array in shared memory that has a place for each position.
template <class T, lane_vector Vector>
class held_vector {
  static constexpr int bytes = Vector::size * sizeof(T);
  static constexpr int width = alignment_of(bytes);

 public:
  SEETHRU_DEVICE const T& operator()(int k) const { return *reinterpret_cast<const T*>(&elements_[k]); }

  SEETHRU_DEVICE held_vector(void* held, const Vector& vector) { move<false>(elements_, held, vector); }

  SEETHRU_DEVICE static void store(void* held, const auto& program, const Vector& vector) {
    raw<T> elements[Vector::size] = {};
    SEETHRU_UNROLL
    for (int k = 0; k < Vector::size; ++k) {
      if (!vector.has(k)) continue;
      const T value = detail::read(program, vector.at(k));
      detail::copy_bytes(&elements[k], detail::address_of(value), sizeof(T));
    }
    move<true>(elements, held, vector);
  }

 private:
  template <bool Stores>
  SEETHRU_DEVICE static void move(raw<T>* elements, void* held, const Vector& vector) {
    raw<T>* const place = static_cast<raw<T>*>(held) + vector.first;
    if constexpr (Vector::fills_round && width >= 4) {
      if (detail::misalignment(place, width) == 0) {
        words<bytes> all;
        Stores ? detail::copy_bytes(all.data(), elements, bytes)
               : detail::load_chunks<width, bytes>(all.data(), place);
        return Stores ? detail::store_chunks<width, bytes>(place, all.data())
                      : detail::copy_bytes(elements, all.data(), bytes);
      }
    }
    SEETHRU_UNROLL
    for (int k = 0; k < Vector::size; ++k) {
      if (vector.has(k))
        detail::copy_pieces<T>((Stores ? place : elements) + k, (Stores ? elements : place) + k);
    }
  }

  raw<T> elements_[Vector::size] = {};
};

/// The elements at a warp tile's heads, in shared memory that has `Bytes` for each position. It is complete
/// only if they all fit.
template <class T, int Bytes>
struct head_list {
  raw<T>* elements;
  int capacity;

  SEETHRU_DEVICE head_list(void* held, const tile_range& range)
      : elements(reinterpret_cast<raw<T>*>(static_cast<unsigned char*>(held) + (range.begin * Bytes))),
        capacity((range.end - range.begin) * Bytes / static_cast<int>(sizeof(T))) {}

  SEETHRU_DEVICE const T& operator[](int k) const { return *reinterpret_cast<const T*>(elements + k); }

  /// Puts the elements that `bits` names from `place` on.
  template <class Program, lane_vector Vector>
  SEETHRU_DEVICE void add(int place, unsigned bits, const Program& program, const Vector& vector) const {
    if (place + bit_count(bits) > capacity) return;
    raw<T>* next = elements + place;
    SEETHRU_UNROLL
    for (int k = 0; k < Vector::size; ++k) {
      if (((bits >> k) & 1U) != 0) ::new (static_cast<void*>(next++)) T(detail::read(program, vector.at(k)));
    }
  }
};

}  // namespace seethru::detail
