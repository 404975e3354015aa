// What `ascending` means for each type. It agrees with the type's radix key, where there is one.
#pragma once

#include <seethru/order/radix_key.hpp>
#include <seethru/reducer/nan.hpp>

namespace seethru::detail {

template <class T>
consteval bool has_natural_order() {
  if constexpr (tuple_like<T> && std::ranges::range<T>) {
    return has_natural_order<std::ranges::range_value_t<T>>();
  } else if constexpr (tuple_like<T>) {
    return []<std::size_t... Is>(std::index_sequence<Is...> /*parts*/) {
      return (has_natural_order<value_t<element_t<Is, const T&>>>() && ...);
    }(indices_of<T>{});
  } else {
    return narrow_float<T> || std::invocable<less<>, const T&, const T&>;
  }
}

/// Whether it, or any part of it, is a `std::array` or `std::tuple`.
template <class T>
consteval bool has_std_container() {
  if constexpr (is_std_container<T> || !tuple_like<T>) {
    return is_std_container<T>;
  } else if constexpr (std::ranges::range<T>) {
    return has_std_container<std::ranges::range_value_t<T>>();
  } else {
    return []<std::size_t... Is>(std::index_sequence<Is...> /*parts*/) {
      return (has_std_container<value_t<element_t<Is, const T&>>>() || ...);
    }(indices_of<T>{});
  }
}

template <class Site, class T>
SEETHRU_INLINE bool precedes(const T& a, const T& b);

/// By the parts of two tuple-likes, from number `Nth` on.
SEETHRU_ANY_CALLEE
template <class Site, std::size_t Nth, class T>
SEETHRU_INLINE bool precedes_from([[maybe_unused]] const T& a, [[maybe_unused]] const T& b) {
  if constexpr (Nth == size_of_tuple<T>) {
    return false;
  } else {
    using part = value_t<element_t<Nth, const T&>>;
    const part& x = detail::element<Nth>(a);
    const part& y = detail::element<Nth>(b);
    return detail::precedes<Site>(x, y) ||
           (!detail::precedes<Site>(y, x) && detail::precedes_from<Site, Nth + 1>(a, b));
  }
}

/// Whether `a` comes strictly before `b`. A NaN comes after all else, and tuple-likes go part by part.
SEETHRU_ANY_CALLEE
template <class Site, class T>
SEETHRU_INLINE bool precedes(const T& a, const T& b) {
  if constexpr (own_tuple<T> && std::ranges::range<T>) {
    for (std::size_t k = 0; k < size_of_tuple<T>; ++k) {
      if (detail::precedes<Site>(a[k], b[k])) return true;
      if (detail::precedes<Site>(b[k], a[k])) return false;
    }
    return false;
  } else if constexpr (tuple_like<T>) {
    return detail::precedes_from<Site, 0>(a, b);
  } else if constexpr (narrow_float<T>) {
    return detail::precedes<Site>(static_cast<float>(a), static_cast<float>(b));
  } else if constexpr (std::floating_point<T>) {
    return !(a >= b) && a == a;
  } else {
    const less<> is_less;
    return detail::is_nan<Site>(b) ? !detail::is_nan<Site>(a) : static_cast<bool>(Site::call(is_less, a, b));
  }
}

}  // namespace seethru::detail
