// Element i is one value.
#pragma once

#include <seethru/iterator/facade.hpp>

namespace seethru {

template <std::copy_constructible T, class Difference = std::ptrdiff_t>
class constant_iterator : public detail::iterator_facade<constant_iterator<T, Difference>,
                                                         detail::leaf<detail::constant<T>>, Difference> {
 public:
  constant_iterator() = default;
  SEETHRU_INLINE constexpr explicit constant_iterator(const T& value, index_t index = 0)
      : constant_iterator::facade(detail::constant_leaf(value, index)) {}

  SEETHRU_INLINE constexpr index_t index() const { return this->source().offset; }
};

template <class T>
SEETHRU_GUIDE constant_iterator(T, index_t = 0) -> constant_iterator<T>;

template <std::copy_constructible T, class Difference = std::ptrdiff_t>
SEETHRU_INLINE constexpr auto make_constant_iterator(T value, index_t index = 0) {
  return constant_iterator<T, Difference>(value, index);
}

}  // namespace seethru
