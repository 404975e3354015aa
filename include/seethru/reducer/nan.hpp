// Tells a NaN, in built-in numbers and in classes that hold one.
#pragma once

#include <seethru/meta/functional.hpp>
#include <seethru/meta/reference.hpp>

namespace seethru::detail {

/// A class that is made from one `Real`, and has room for nothing else.
template <class T, class Real>
concept wraps = plain_bytes<T> && sizeof(T) == sizeof(Real) && requires { T{only<Real>{}}; };

/// No other class is asked whether it equals itself: its `==` may be slow, or may not run on a device.
template <class T>
concept real_number_class =
    std::is_class_v<T> && (std::numeric_limits<T>::has_quiet_NaN || wraps<T, float> || wraps<T, double>);

struct is_at_most {
  SEETHRU_CALL_OPERATOR(template <class T>, (const T& a, const T& b), a <= b)
};

template <class Real, class T>
SEETHRU_INLINE bool holds_nan(const T& x) {
  Real inside = 0;
  detail::copy_bytes(&inside, detail::address_of(x), sizeof(Real));
  return inside != inside;
}

template <class Site = anywhere, class T>
SEETHRU_INLINE bool is_nan([[maybe_unused]] const T& x) {
  if constexpr (!std::is_class_v<T> && !std::is_union_v<T> && !std::is_enum_v<T> && !built_in_integer<T>) {
    return x != x;
  } else if constexpr (!real_number_class<T>) {
    return false;
  } else if constexpr (std::is_aggregate_v<T> && (wraps<T, float> || wraps<T, double>)) {
    return detail::holds_nan<std::conditional_t<wraps<T, float>, float, double>>(x);
  } else {
    using test = std::conditional_t<std::invocable<equal_to<>, T, T>, equal_to<>, is_at_most>;
    if constexpr (std::invocable<test, T, T>) {
      const test holds;
      return !Site::call(holds, x, x);
    } else {
      return false;
    }
  }
}

}  // namespace seethru::detail
