// What the reducers share that work in the floating-point type of `mean`.
#pragma once

#include <seethru/platform/real_math.hpp>
#include <seethru/reducer/arithmetic.hpp>

namespace seethru::detail {

/// The base of their operations. Its partials hold no positions, and may be combined in any order.
template <std::floating_point Real, class Site>
struct real_operation {
  using real = Real;
  static constexpr bool commutes = true;
  static constexpr bool keyed = false;
  static constexpr bool counts = false;
  static constexpr bool adds = false;
  static constexpr bool rereads = true;

  template <class T>
  SEETHRU_INLINE static Real real_of(const T& x) {
    if constexpr (widens_by_bits<const T&> && !SEETHRU_DEVICE_PASS) {
      return detail::widened(x);
    } else {
      return detail::convert<Real, Site>(x);
    }
  }
  template <class Partial>
  SEETHRU_INLINE static const Partial& rebased(const Partial& total, index_t /*by*/) {
    return total;
  }
};

/// `Operation<mean's type, Site>`, if the elements are numbers.
template <template <class, class> class Operation, class T, class Site>
auto if_real() {
  constexpr bool fits = built_in_number<T>;
  static_assert(fits,
                "seethru: variances, logsumexp and max_and_sum_exp need elements that are numbers; map them "
                "to numbers");
  return unless_refused<fits, Operation<std::conditional_t<fits, mean_t<T>, float>, Site>>{};
}

}  // namespace seethru::detail
