// Element i is f(it[i]).
#pragma once

#include <seethru/iterator/adaptor.hpp>
#include <seethru/source/kinds.hpp>

namespace seethru {

namespace detail {

template <class It, class F>
using transformed_value_t = source_value_t<map_node<F, source_t<It>>>;

/// The map, under a conversion if the user named another value type.
template <class Value, class It, class F>
SEETHRU_INLINE constexpr auto transformed(const It& it, const F& f) {
  auto mapped = detail::make_node<map_kind>(detail::hold(f), detail::source_of(it));
  if constexpr (std::same_as<Value, transformed_value_t<It, F>>) {
    return mapped;
  } else {
    return detail::make_node<map_kind>(detail::hold(convert_to<Value>{}), mapped);
  }
}

}  // namespace detail

/// Writable when `f` returns a reference into a writable element.
template <random_access It, detail::takes_elements_of<detail::source_t<It>> F,
          class Value = detail::transformed_value_t<It, F>>
class transform_iterator
    : public detail::iterator_adaptor<
          transform_iterator<It, F, Value>,
          decltype(detail::transformed<Value>(std::declval<It>(), std::declval<F>())), It> {
 public:
  using transform_iterator::iterator_adaptor::iterator_adaptor;
  transform_iterator() = default;
  SEETHRU_INLINE constexpr transform_iterator(const std::type_identity_t<It>& it,
                                              const std::type_identity_t<F>& f)
      : transform_iterator::adaptor(detail::transformed<Value>(it, f), it) {}
};

template <class It, class F>
SEETHRU_GUIDE transform_iterator(It, F) -> transform_iterator<It, F>;

SEETHRU_ANY_CALLEE
template <random_access It, detail::takes_elements_of<detail::source_t<It>> F>
SEETHRU_INLINE constexpr auto make_transform_iterator(It it, F f) {
  return transform_iterator<It, F>(it, f);
}

}  // namespace seethru
