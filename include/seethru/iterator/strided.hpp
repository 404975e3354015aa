// Element i is it[i * stride].
#pragma once

#include <seethru/iterator/adaptor.hpp>

namespace seethru {

namespace detail {

/// A `number` stays one, so that the compiler knows it.
template <class Stride>
using stride_t = std::conditional_t<is_number<Stride>, Stride, index_t>;

}  // namespace detail

template <random_access It, integer Stride = index_t>
class strided_iterator
    : public detail::iterator_adaptor<strided_iterator<It, Stride>,
                                      detail::stepped_t<detail::source_t<It>, detail::stride_t<Stride>>, It> {
 public:
  using strided_iterator::iterator_adaptor::iterator_adaptor;
  strided_iterator() = default;
  SEETHRU_INLINE constexpr strided_iterator(const std::type_identity_t<It>& it, Stride stride)
      : strided_iterator::adaptor(
            detail::stepped(detail::source_of(it), 0, static_cast<detail::stride_t<Stride>>(stride)), it,
            static_cast<index_t>(stride)) {}

  SEETHRU_INLINE constexpr index_t stride() const { return this->step(); }
};

template <class It, class Stride>
SEETHRU_GUIDE strided_iterator(It, Stride) -> strided_iterator<It, detail::stride_t<Stride>>;

SEETHRU_ANY_CALLEE
template <random_access It, integer Stride>
SEETHRU_INLINE constexpr auto make_strided_iterator(It it, Stride stride) {
  return strided_iterator<It, detail::stride_t<Stride>>(it, static_cast<detail::stride_t<Stride>>(stride));
}

}  // namespace seethru
