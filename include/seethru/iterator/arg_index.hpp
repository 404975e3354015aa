// Element i is key_value_pair{first + i, it[i]}.
#pragma once

#include <seethru/iterator/facade.hpp>
#include <seethru/source/kinds.hpp>

namespace seethru {

template <random_access It, class Difference = std::ptrdiff_t,
          class Value = detail::source_value_t<detail::source_t<It>>>
class arg_index_iterator
    : public detail::iterator_facade<arg_index_iterator<It, Difference, Value>,
                                     detail::map_node<detail::pair_with_key<Difference, Value>,
                                                      detail::source_t<It>, detail::leaf<detail::positions>>,
                                     Difference> {
 public:
  using arg_index_iterator::iterator_facade::iterator_facade;
  arg_index_iterator() = default;
  SEETHRU_INLINE constexpr explicit arg_index_iterator(const std::type_identity_t<It>& it, index_t first = 0)
      : arg_index_iterator::facade(detail::make_node<detail::map_kind>(
            detail::hold(detail::pair_with_key<Difference, Value>{}), detail::source_of(it),
            detail::leaf<detail::positions>{{}, first})) {}

  /// Restarts the key at 0 where the iterator stands.
  SEETHRU_INLINE constexpr arg_index_iterator& normalize() {
    auto here = this->source();
    detail::slot_at<1>(here.children).offset = 0;
    this->restart(here);
    return *this;
  }
};

template <class It>
SEETHRU_GUIDE arg_index_iterator(It, index_t = 0) -> arg_index_iterator<It>;

SEETHRU_ANY_CALLEE
template <random_access It, class Difference = std::ptrdiff_t,
          class Value = detail::source_value_t<detail::source_t<It>>>
SEETHRU_INLINE constexpr auto make_arg_index_iterator(It it, index_t first = 0) {
  return arg_index_iterator<It, Difference, Value>(it, first);
}

}  // namespace seethru
