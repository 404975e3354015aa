// Writing x to element i does it[i] = f(x).
#pragma once

#include <seethru/iterator/adaptor.hpp>
#include <seethru/source/kinds.hpp>

namespace seethru {

template <random_access It, std::copy_constructible F>
  requires detail::shows_result_type<F>::value
class transform_output_iterator
    : public detail::iterator_adaptor<transform_output_iterator<It, F>,
                                      detail::node<detail::output_kind<detail::transforming_writer>,
                                                   detail::function<F>, detail::source_t<It>>,
                                      It> {
 public:
  transform_output_iterator() = default;
  SEETHRU_INLINE constexpr transform_output_iterator(const std::type_identity_t<It>& it,
                                                     const std::type_identity_t<F>& f)
      : transform_output_iterator::adaptor(
            detail::make_node<detail::output_kind<detail::transforming_writer>>(detail::hold(f),
                                                                                detail::source_of(it)),
            it) {}
};

template <class It, class F>
SEETHRU_GUIDE transform_output_iterator(It, F) -> transform_output_iterator<It, F>;

SEETHRU_ANY_CALLEE
template <random_access It, std::copy_constructible F>
SEETHRU_INLINE constexpr auto make_transform_output_iterator(It it, F f) {
  return transform_output_iterator<It, F>(it, f);
}

}  // namespace seethru
