// Where a leaf's elements come from. An origin answers `at(offset)`, and `distance_from` another of its type.
#pragma once

#include <seethru/meta/maybe.hpp>
#include <seethru/platform/call.hpp>
#include <seethru/platform/intrinsics.hpp>
#include <seethru/platform/texture_unit.hpp>
#include <seethru/source/leaf.hpp>
#include <seethru/source/proxies.hpp>

namespace seethru::detail {

template <class T>
struct memory {
  using reference = T&;
  T* address = nullptr;

  SEETHRU_INLINE constexpr T& at(index_t offset) const { return address[offset]; }
  SEETHRU_INLINE constexpr distance distance_from(const memory& other) const {
    return {address - other.address};
  }
};

template <class Origin>
inline constexpr bool is_memory = false;
template <class T>
inline constexpr bool is_memory<memory<T>> = true;

template <class T>
struct texels {
  using reference = T;
  const T* address = nullptr;
  texture_binding binding;

  SEETHRU_INLINE T at(index_t offset) const { return detail::fetch_texels(binding, address, offset); }
  SEETHRU_INLINE distance distance_from(const texels& other) const { return {address - other.address}; }
};

template <class Origin>
inline constexpr bool is_texture = false;
template <class T>
inline constexpr bool is_texture<texels<T>> = true;

/// For origins that lie nowhere: their leaves differ by their offsets alone.
struct placeless {
  SEETHRU_INLINE static constexpr distance distance_from(const placeless& /*other*/) { return {}; }
};

struct positions : placeless {
  using reference = index_t;
  SEETHRU_INLINE static constexpr index_t at(index_t offset) { return offset; }
};

template <class T>
struct constant : placeless {
  using reference = T;
  held<T> value;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE constexpr T at(index_t /*offset*/) const { return *value; }
};

template <class Origin>
inline constexpr bool is_constant = false;
template <class T>
inline constexpr bool is_constant<constant<T>> = true;

template <class T>
SEETHRU_INLINE constexpr leaf<constant<T>> constant_leaf(const T& value, index_t index = 0) {
  return {{{}, held<T>(value)}, index};
}

/// `FitsAnyShape` marks the `discard` view, which takes its shape from what is written to it.
template <bool FitsAnyShape>
struct sink : placeless {
  using reference = discard_reference;
  SEETHRU_INLINE static constexpr discard_reference at(index_t /*offset*/) { return {}; }
};

/// Integers wrap, as unsigned ones do.
template <class T>
struct counter {
  using reference = T;
  T start{};
  std::conditional_t<integer_128<T>, __int128_t, index_t> step = 1;

  SEETHRU_INLINE constexpr T at(index_t offset) const {
    return static_cast<T>(wide(start) + (wide(offset) * wide(step)));
  }
  SEETHRU_INLINE constexpr distance distance_from(const counter& other) const {
    return distance{static_cast<index_t>(wide(start) - wide(other.start))}.in_steps_of(
        static_cast<index_t>(step));
  }

 private:
  SEETHRU_INLINE static constexpr auto wide(auto value) { return static_cast<wrapping_integer_t<T>>(value); }
};

template <std::floating_point T>
struct counter<T> {
  using reference = T;
  T start{};
  T step = 1;

  SEETHRU_INLINE constexpr T at(index_t offset) const {
    return detail::unfused_multiply_add(static_cast<T>(offset), step, start);
  }
  SEETHRU_INLINE static constexpr distance distance_from(const counter& /*other*/) { return {}; }
};

/// The element of another library's discard iterator, which is its own value type.
template <class Reference>
concept takes_anything =
    std::is_empty_v<Reference> && std::is_assignable_v<const Reference&, const unreadable&>;

/// A C++20 iterator may have no C++17 traits, or those of an output iterator.
template <class It>
struct foreign_value : std::type_identity<typename std::iterator_traits<It>::value_type> {};

template <class It>
  requires requires { typename std::indirectly_readable_traits<It>::value_type; } &&
           (!requires { requires !std::is_void_v<typename std::iterator_traits<It>::value_type>; })
struct foreign_value<It> : std::type_identity<typename std::indirectly_readable_traits<It>::value_type> {};

/// What a foreign iterator's element is handed on as.
template <class It>
consteval auto foreign_reference_type() {
  using reference = decltype(*std::declval<It&>());
  using value = typename foreign_value<It>::type;
  if constexpr (std::is_reference_v<reference>) {
    // A counting iterator may return a reference into itself, and the one that we ask is a temporary.
    constexpr bool is_const_scalar =
        std::is_const_v<std::remove_reference_t<reference>> && std::is_scalar_v<value>;
    return std::type_identity<std::conditional_t<is_const_scalar, value, reference>>{};
  } else if constexpr (std::is_void_v<value>) {
    return std::type_identity<foreign_reference<reference, unreadable>>{};
  } else if constexpr ((std::same_as<std::remove_cv_t<reference>, value> && !takes_anything<reference>) ||
                       requires(reference bit) { bit.flip(); }) {
    return std::type_identity<value>{};  // std::vector<bool> is read-only: threads would share its words
  } else {
    return std::type_identity<foreign_reference<reference, value>>{};
  }
}

template <class It>
using foreign_reference_t = typename decltype(foreign_reference_type<It>())::type;

template <class It>
struct foreign_element {
  using has_device_twin = void;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE constexpr foreign_reference_t<It> operator()(const It& it, index_t offset) const {
    return static_cast<foreign_reference_t<It>>(*(it + static_cast<std::iter_difference_t<It>>(offset)));
  }
  SEETHRU_DEVICE static foreign_reference_t<It> on_device(const It& it, index_t offset) {
    return static_cast<foreign_reference_t<It>>(*(it + static_cast<std::iter_difference_t<It>>(offset)));
  }
};

/// Any other random-access iterator: a black box, read an element at a time.
template <class It, class Site = anywhere>
struct foreign {
  using reference = foreign_reference_t<It>;
  held<It> iterator;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE constexpr reference at(index_t offset) const {
    const foreign_element<It> element;
    return Site::call(element, *iterator, offset);
  }
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE constexpr distance distance_from(const foreign& other) const {
    return {static_cast<index_t>(*iterator - *other.iterator)};
  }
};

template <class Origin>
inline constexpr bool is_foreign = false;
template <class It, class Site>
inline constexpr bool is_foreign<foreign<It, Site>> = true;

}  // namespace seethru::detail
