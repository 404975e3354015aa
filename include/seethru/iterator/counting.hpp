// Element i is start + i * step, computed afresh, so that floating-point errors do not build up.
#pragma once

#include <seethru/iterator/facade.hpp>

namespace seethru {

namespace detail {

template <class T>
concept countable = built_in_arithmetic<T>;

/// The start's type, unless only the step is floating-point.
template <class Start, class Step>
using count_t = std::conditional_t<built_in_integer<Start> && std::floating_point<Step>, Step, Start>;

}  // namespace detail

template <detail::countable T, class Difference = std::ptrdiff_t>
class counting_iterator : public detail::iterator_facade<counting_iterator<T, Difference>,
                                                         detail::leaf<detail::counter<T>>, Difference> {
  using step_type = decltype(detail::counter<T>::step);

 public:
  counting_iterator() = default;
  template <std::convertible_to<step_type> Step = step_type>
  SEETHRU_INLINE constexpr explicit counting_iterator(T start, Step step = 1)
      : counting_iterator::facade(detail::leaf<detail::counter<T>>{{start, static_cast<step_type>(step)}}) {}
};

template <class Start, class Step = int>
SEETHRU_GUIDE counting_iterator(Start, Step = 1) -> counting_iterator<detail::count_t<Start, Step>>;

template <detail::countable Start, class Difference = std::ptrdiff_t, std::convertible_to<Start> Step = int>
SEETHRU_INLINE constexpr auto make_counting_iterator(Start start, Step step = 1) {
  using count = detail::count_t<Start, Step>;
  return counting_iterator<count, Difference>(static_cast<count>(start), step);
}

}  // namespace seethru
