// How a source holds a user's function, and calls a predicate.
#pragma once

#include <seethru/meta/maybe.hpp>
#include <seethru/meta/reference.hpp>
#include <seethru/platform/call.hpp>

namespace seethru::detail {

/// A user's function, called through `Site`. Functions are pure, so a call operator need not be const.
template <class F, class Site = anywhere>
struct function {
  held<F> callable;

  SEETHRU_ANY_CALLEE
  template <class... Args>
  SEETHRU_INLINE constexpr std::invoke_result_t<F&, Args...> operator()(Args&&... args) const {
    return Site::call(const_cast<F&>(*callable), std::forward<Args>(args)...);  // NOLINT(*-const-cast)
  }
};

template <class F>
SEETHRU_INLINE constexpr function<F> hold(const F& f) {
  return {held<F>(f)};
}

/// A predicate may take its arguments as `int&` or `auto&`, though it must not change them.
template <class F, class... Args>
concept predicate_of = std::is_invocable_v<F&, Args...> || std::is_invocable_v<F&, value_t<Args>&...>;

SEETHRU_ANY_CALLEE
template <class Predicate, class... Values>
SEETHRU_INLINE constexpr bool passes_copies(const Predicate& p, Values... copies) {
  return static_cast<bool>(p(copies...));
}

/// Every call of a predicate. One that needs mutable arguments gets copies of those that are not.
SEETHRU_ANY_CALLEE
template <class Predicate, class... Args>
SEETHRU_INLINE constexpr bool passes(const Predicate& p, Args&&... args) {
  if constexpr (std::is_invocable_v<const Predicate&, Args...>) {
    return static_cast<bool>(p(std::forward<Args>(args)...));
  } else {
    return detail::passes_copies<Predicate, value_t<Args>...>(p, std::forward<Args>(args)...);
  }
}

/// For functions whose result type matters.
template <class F>
struct shows_result_type : std::true_type {
  static_assert(
      !hides_result_type<F>,
      "seethru: nvcc hides a __device__ lambda's return type from the host; mark the lambda SEETHRU_FN "
      "instead, or give it a trailing return type");
};

struct no_function {};

}  // namespace seethru::detail
