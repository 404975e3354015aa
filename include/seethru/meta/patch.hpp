// A small array of several axes, such as the neighbourhood of a pixel.
#pragma once

#include <seethru/meta/array.hpp>

namespace seethru {

/// Holds its values, and is a row-major range of them.
template <class T, index_t... Sizes>
  requires(sizeof...(Sizes) > 0 && ((Sizes > 0) && ...))
struct patch {
  T elements[(Sizes * ...)];

  using value_type = T;
  using iterator = T*;
  using const_iterator = const T*;

  /// Unchecked. Indices count from 0.
  template <integer... Indices>
    requires(sizeof...(Indices) == sizeof...(Sizes))
  SEETHRU_INLINE constexpr const T& operator()(Indices... indices) const {
    return elements[position_of(indices...)];
  }
  template <integer... Indices>
    requires(sizeof...(Indices) == sizeof...(Sizes))
  SEETHRU_INLINE constexpr T& operator()(Indices... indices) {
    return elements[position_of(indices...)];
  }

  SEETHRU_INLINE static constexpr std::size_t size() { return (Sizes * ...); }
  SEETHRU_INLINE constexpr T& operator[](integer auto i) { return elements[static_cast<index_t>(i)]; }
  SEETHRU_INLINE constexpr const T& operator[](integer auto i) const {
    return elements[static_cast<index_t>(i)];
  }
  SEETHRU_INLINE constexpr T* data() { return elements; }
  SEETHRU_INLINE constexpr const T* data() const { return elements; }
  SEETHRU_INLINE constexpr T* begin() { return elements; }
  SEETHRU_INLINE constexpr const T* begin() const { return elements; }
  SEETHRU_INLINE constexpr T* end() { return elements + size(); }
  SEETHRU_INLINE constexpr const T* end() const { return elements + size(); }

  SEETHRU_INLINE constexpr bool operator==(const patch& other) const
    requires std::equality_comparable<T>
  {
    for (std::size_t k = 0; k < size(); ++k) {
      if (!(elements[k] == other.elements[k])) return false;
    }
    return true;
  }

 private:
  SEETHRU_INLINE static constexpr index_t position_of(auto... indices) {
    index_t position = 0;
    ((position = (position * Sizes) + static_cast<index_t>(indices)), ...);
    return position;
  }
};

}  // namespace seethru
