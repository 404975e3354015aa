// A fixed-size array that works in kernels.
#pragma once

#include <seethru/meta/tuple_like.hpp>

namespace seethru {

template <class T, std::size_t N>
struct array {
  T elements[N > 0 ? N : 1];

  using value_type = T;
  using iterator = T*;
  using const_iterator = const T*;

  SEETHRU_INLINE static constexpr std::size_t size() { return N; }
  SEETHRU_INLINE constexpr T& operator[](integer auto i) { return elements[static_cast<index_t>(i)]; }
  SEETHRU_INLINE constexpr const T& operator[](integer auto i) const {
    return elements[static_cast<index_t>(i)];
  }
  SEETHRU_INLINE constexpr T* data() { return elements; }
  SEETHRU_INLINE constexpr const T* data() const { return elements; }
  SEETHRU_INLINE constexpr T* begin() { return elements; }
  SEETHRU_INLINE constexpr const T* begin() const { return elements; }
  SEETHRU_INLINE constexpr T* end() { return elements + N; }
  SEETHRU_INLINE constexpr const T* end() const { return elements + N; }

  static constexpr bool is_seethru_tuple = true;
  template <std::size_t Nth, class Self>
  SEETHRU_INLINE static constexpr auto&& element(Self&& self) {  // NOLINT(*-missing-std-forward)
    if constexpr (std::is_lvalue_reference_v<Self>) {
      return self.elements[Nth];
    } else {
      return std::move(self.elements[Nth]);
    }
  }
};

template <class T, std::same_as<T>... Rest>
SEETHRU_GUIDE array(T, Rest...) -> array<T, 1 + sizeof...(Rest)>;

}  // namespace seethru

template <class T, SEETHRU_STD::size_t N>
struct SEETHRU_STD::tuple_size<seethru::array<T, N>>
    : SEETHRU_STD::integral_constant<SEETHRU_STD::size_t, N> {};
template <SEETHRU_STD::size_t Nth, class T, SEETHRU_STD::size_t N>
struct SEETHRU_STD::tuple_element<Nth, seethru::array<T, N>> : SEETHRU_STD::type_identity<T> {};
