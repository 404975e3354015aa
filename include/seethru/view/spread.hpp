// Lets a function take the parts of a tuple-like as separate arguments.
#pragma once

#include <seethru/view/make.hpp>

namespace seethru::detail {

template <class F>
struct spread_function {
  using calls_through_site = void;

  function<F> inner;

  SEETHRU_ANY_CALLEE
  template <class Site, std::size_t... Is, class Tuple, class... Rest>
  SEETHRU_INLINE constexpr auto call_parts(Site /*site*/, std::index_sequence<Is...> /*indices*/,
                                           Tuple&& parts, Rest&&... rest) const
      -> std::invoke_result_t<F&, element_t<Is, Tuple>..., Rest...> {
    // NOLINTNEXTLINE(*-const-cast, bugprone-use-after-move): functions are pure, and each part moves once
    return Site::call(const_cast<F&>(*inner.callable), detail::element<Is>(std::forward<Tuple>(parts))...,
                      std::forward<Rest>(rest)...);
  }

  /// The site is an argument, since nvcc with g++ 13 cannot take it as an explicit template argument.
  template <class Site, class Tuple, class... Rest>
  SEETHRU_INLINE constexpr decltype(auto) call_through(Site site, Tuple&& parts, Rest&&... rest) const {
    return call_parts(site, indices_of<Tuple>{}, std::forward<Tuple>(parts), std::forward<Rest>(rest)...);
  }

  template <tuple_like Tuple, class... Rest>
  SEETHRU_INLINE constexpr auto operator()(Tuple&& parts, Rest&&... rest) const
      -> decltype(this->call_parts(anywhere{}, indices_of<Tuple>{}, std::forward<Tuple>(parts),
                                   std::forward<Rest>(rest)...)) {
    return call_through(anywhere{}, std::forward<Tuple>(parts), std::forward<Rest>(rest)...);
  }
};

template <class F>
inline constexpr bool is_device_lambda<spread_function<F>> = is_device_lambda<F>;
template <class F>
inline constexpr bool hides_result_type<spread_function<F>> = hides_result_type<F>;
template <class F>
inline constexpr bool is_wrapped_lambda<spread_function<F>> = is_wrapped_lambda<F>;

namespace no_adl {

/// `spread(f)(t, rest...)` is `f(the parts of t..., rest...)`. Parts that are references stay writable.
template <std::copy_constructible F>
SEETHRU_INLINE constexpr spread_function<F> spread(F f) {
  return {detail::hold(f)};
}

}  // namespace no_adl
}  // namespace seethru::detail
