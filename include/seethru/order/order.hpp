// Orders. `bind_order<T, Site>(order)` gives a comparison of elements of type T, which has:
//
//   less(a, b)        whether `a` comes strictly first
//   bits, radix(x)    a radix key of so many bits that compares alike; there is none if they are 0
//   calls_functions   whether that key comes from a user's function
//   is_invertible     if so, `inverse(radix(x))` is each `x` that `is_exact`, as in radix_key.hpp
#pragma once

#include <seethru/order/natural.hpp>
#include <seethru/reducer/compose.hpp>
#include <seethru/view/groups.hpp>

namespace seethru {

namespace detail {

/// It may be called, as far as can be told without its arguments. A program's own `on` or `together` of
/// anything else must not meet ours.
template <class T>
concept like_a_function =
    std::copy_constructible<T> &&
    (std::is_class_v<T> || std::is_member_pointer_v<T> || std::is_function_v<std::remove_pointer_t<T>>) &&
    !reducer<T> && !scan_grouping<T> && !tuple_like<T> && !std::input_or_output_iterator<T> &&
    !requires { typename T::backend_type; };

}  // namespace detail

/// `ascending`, `descending`, the result of `on` or `together`, or a function `less(a, b)`.
template <class T>
concept sort_order = detail::like_a_function<T>;

namespace detail {

template <class T, class Site, bool Descending>
struct natural_comparison {
  using traits = radix_traits<T>;
  static constexpr int bits = traits::bits;
  static constexpr bool is_invertible = traits::is_invertible;
  static constexpr bool calls_functions = false;
  using key = radix_key_t<bits>;

  SEETHRU_INLINE static bool less(const T& a, const T& b) {
    return Descending ? detail::precedes<Site>(b, a) : detail::precedes<Site>(a, b);
  }
  SEETHRU_INLINE static key radix(const T& x) { return turned(traits::of(x)); }
  SEETHRU_INLINE static bool is_exact(const T& x) { return traits::is_exact(x); }
  SEETHRU_INLINE static T inverse(key k) { return traits::inverse(turned(k)); }

 private:
  SEETHRU_INLINE static key turned(key k) {
    return Descending ? static_cast<key>(k ^ detail::lowest_bits<key>(bits)) : k;
  }
};

template <class Function>
struct function_comparison {
  static constexpr int bits = 0;
  static constexpr bool calls_functions = false;
  static constexpr bool is_invertible = false;

  Function f;

  template <class T>
  SEETHRU_INLINE bool less(const T& a, const T& b) const {
    return detail::passes(f, a, b);
  }
};

template <class Function, class Value, class Inner>
struct comparison_on {
  static constexpr int bits = Inner::bits;
  static constexpr bool calls_functions = true;
  static constexpr bool is_invertible = false;

  Function f;
  Inner inner;

  SEETHRU_ANY_CALLEE
  template <class T>
  SEETHRU_INLINE bool less(const T& a, const T& b) const {
    return inner.less(static_cast<const Value&>(f(a)), static_cast<const Value&>(f(b)));
  }
  SEETHRU_ANY_CALLEE
  template <class T>
  SEETHRU_INLINE radix_key_t<bits> radix(const T& x) const {
    return inner.radix(static_cast<const Value&>(f(x)));
  }
};

template <class First, class Rest>
struct comparison_in_turn {
  static constexpr int bits = joined_bits<First::bits, Rest::bits>;
  static constexpr bool calls_functions = First::calls_functions || Rest::calls_functions;
  static constexpr bool is_invertible = false;

  First first;
  Rest rest;

  template <class T>
  SEETHRU_INLINE bool less(const T& a, const T& b) const {
    return first.less(a, b) || (!first.less(b, a) && rest.less(a, b));
  }
  template <class T>
  SEETHRU_INLINE radix_key_t<bits> radix(const T& x) const {
    return detail::joined_key<First::bits, Rest::bits>(first.radix(x), rest.radix(x));
  }
};

/// Stands in for the comparison of an order that does not fit, so that there is only one error.
struct no_comparison {
  static constexpr int bits = 0;
  static constexpr bool calls_functions = false;
  static constexpr bool is_invertible = false;

  SEETHRU_INLINE static bool less(const auto& /*a*/, const auto& /*b*/) { return false; }
};

template <bool Descending>
struct natural_order {};

template <class F, class Order>
struct order_on {
  held<F> f;
  held<Order> inner;
};

template <class First, class Rest>
struct order_in_turn {
  held<First> first;
  held<Rest> rest;
};

template <class Order>
struct order_binder {
  template <class T, class Site>
  static auto bind([[maybe_unused]] const Order& less) {
    constexpr bool fits = std::is_invocable_r_v<bool, Order&, const T&, const T&> ||
                          std::is_invocable_r_v<bool, Order&, T&, T&>;
    static_assert(fits,
                  "seethru: an order must be ascending, descending, on, together, or take two elements and "
                  "give a bool");
    if constexpr (fits) {
      return function_comparison<function<Order, Site>>{{held<Order>(less)}};
    } else {
      return no_comparison{};
    }
  }
};

template <class T, class Site, class Order>
auto bind_order(const Order& order) {
  return order_binder<Order>::template bind<T, Site>(order);
}

template <bool Descending>
struct order_binder<natural_order<Descending>> {
  template <class T, class Site>
  static auto bind(natural_order<Descending> /*order*/) {
    static_assert(has_natural_order<T>(),
                  "seethru: the elements have no operator<; pass an order, such as on(f, ascending)");
    static_assert(!(SEETHRU_STD_IS_HOST_ONLY && std::same_as<Site, device_only> && has_std_container<T>()),
                  "seethru: under nvcc, std::array and std::tuple need --expt-relaxed-constexpr; or use "
                  "st::array or st::tuple");
    return std::conditional_t<has_natural_order<T>(), natural_comparison<T, Site, Descending>,
                              no_comparison>{};
  }
};

template <class F, class Order>
struct order_binder<order_on<F, Order>> {
  template <class T, class Site>
  static auto bind([[maybe_unused]] const order_on<F, Order>& order) {
    constexpr bool fits = shows_result_type<F>::value && std::is_invocable_v<F&, const T&>;
    static_assert(fits, "seethru: on's function cannot take the elements");
    if constexpr (fits) {
      using value = value_t<std::invoke_result_t<F&, const T&>>;
      auto inner = detail::bind_order<value, Site>(*order.inner);
      return comparison_on<function<F, Site>, value, decltype(inner)>{{order.f}, inner};
    } else {
      return no_comparison{};
    }
  }
};

template <class First, class Rest>
struct order_binder<order_in_turn<First, Rest>> {
  template <class T, class Site>
  static auto bind(const order_in_turn<First, Rest>& order) {
    auto first = detail::bind_order<T, Site>(*order.first);
    auto rest = detail::bind_order<T, Site>(*order.rest);
    return comparison_in_turn<decltype(first), decltype(rest)>{first, rest};
  }
};

}  // namespace detail

inline constexpr detail::natural_order<false> ascending{};
inline constexpr detail::natural_order<true> descending{};

/// Compares `f(element)` by `order`.
template <detail::like_a_function F, sort_order Order>
detail::order_on<F, Order> on(F f, Order order) {
  return {detail::held<F>(f), detail::held<Order>(order)};
}

/// Compares by each order in turn, until one tells the elements apart.
template <sort_order First, sort_order... Rest>
auto together(First first, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    using others = decltype(seethru::together(rest...));
    return detail::order_in_turn<First, others>{detail::held<First>(first),
                                                detail::held<others>(seethru::together(rest...))};
  }
}

}  // namespace seethru
