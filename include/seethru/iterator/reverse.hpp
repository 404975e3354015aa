// Element i is it[-1 - i].
#pragma once

#include <seethru/iterator/adaptor.hpp>

namespace seethru {

template <random_access It>
class reverse_iterator;

template <class It>
inline constexpr bool detail::steps_back<reverse_iterator<It>> = true;

template <random_access It>
class reverse_iterator
    : public detail::iterator_adaptor<reverse_iterator<It>,
                                      detail::stepped_t<detail::source_t<It>, number<-1>>, It> {
 public:
  using reverse_iterator::iterator_adaptor::iterator_adaptor;
  reverse_iterator() = default;
  /// It starts at position 1, since its first element is one step back from `it`.
  SEETHRU_INLINE constexpr explicit reverse_iterator(const std::type_identity_t<It>& it)
      : reverse_iterator::adaptor(detail::stepped(detail::source_of(it), 0, number<-1>{}), it, -1, 1) {}

  /// The underlying iterator, one past the element that this one is at.
  SEETHRU_INLINE constexpr It base() const { return this->base_at(this->position() - 1); }
};

template <class It>
SEETHRU_GUIDE reverse_iterator(It) -> reverse_iterator<It>;

SEETHRU_ANY_CALLEE
template <random_access It>
SEETHRU_INLINE constexpr auto make_reverse_iterator(It it) {
  return reverse_iterator<It>(it);
}

}  // namespace seethru
