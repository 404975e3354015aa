// Writing x to element i calls f(i, x).
#pragma once

#include <seethru/iterator/facade.hpp>
#include <seethru/source/kinds.hpp>

namespace seethru {

template <std::copy_constructible F>
class tabulate_output_iterator
    : public detail::iterator_facade<tabulate_output_iterator<F>,
                                     detail::node<detail::output_kind<detail::tabulating_writer>,
                                                  detail::function<F>, detail::leaf<detail::positions>>> {
 public:
  tabulate_output_iterator() = default;
  SEETHRU_INLINE constexpr explicit tabulate_output_iterator(const std::type_identity_t<F>& f,
                                                             index_t index = 0)
      : tabulate_output_iterator::facade(detail::make_node<detail::output_kind<detail::tabulating_writer>>(
                                             detail::hold(f), detail::leaf<detail::positions>{}),
                                         index) {}

  SEETHRU_INLINE constexpr index_t index() const { return this->position(); }
};

template <class F>
SEETHRU_GUIDE tabulate_output_iterator(F, index_t = 0) -> tabulate_output_iterator<F>;

SEETHRU_ANY_CALLEE
template <std::copy_constructible F>
SEETHRU_INLINE constexpr auto make_tabulate_output_iterator(F f, index_t index = 0) {
  return tabulate_output_iterator<F>(f, index);
}

}  // namespace seethru
