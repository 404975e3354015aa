// The two doors through which users' code is called.
#pragma once

#include <seethru/platform/config.hpp>

namespace seethru::detail {

#if SEETHRU_NVCC && defined(__CUDACC_EXTENDED_LAMBDA__)
template <class F>
inline constexpr bool is_device_lambda = __nv_is_extended_device_lambda_closure_type(F);
/// The host is told that such a lambda returns `int`, whatever it does return.
template <class F>
inline constexpr bool hides_result_type =
    is_device_lambda<F> && !__nv_is_extended_device_lambda_with_preserved_return_type(F);
/// On the host such a lambda is called through a pointer, which nothing inlines.
template <class F>
inline constexpr bool is_wrapped_lambda = __nv_is_extended_host_device_lambda_closure_type(F);
#else
template <class F>
inline constexpr bool is_device_lambda = false;
template <class F>
inline constexpr bool hides_result_type = false;
template <class F>
inline constexpr bool is_wrapped_lambda = false;
#endif

/// `std::invoke` for a pointer to a member, which a kernel could not call.
SEETHRU_ANY_CALLEE
template <class Member, class Class, class Object, class... Args>
SEETHRU_INLINE constexpr decltype(auto) call_member(Member Class::* member, Object&& object, Args&&... args) {
  using plain = std::remove_cvref_t<Object>;
  if constexpr (!std::is_same_v<Class, plain> && !std::is_base_of_v<Class, plain>) {
    return detail::call_member(member, *std::forward<Object>(object), std::forward<Args>(args)...);
  } else if constexpr (std::is_function_v<Member>) {
    return (std::forward<Object>(object).*member)(std::forward<Args>(args)...);
  } else {
    return (std::forward<Object>(object).*member);
  }
}

/// For iterators, views and CPU loops: takes host-only functions too.
struct anywhere {
  SEETHRU_ANY_CALLEE
  template <class F, class... Args>
  SEETHRU_INLINE static constexpr std::invoke_result_t<F&, Args...> call(F& f, Args&&... args) {
    if constexpr (std::is_member_pointer_v<F>) {
      return detail::call_member(f, std::forward<Args>(args)...);
    } else {
      return f(std::forward<Args>(args)...);
    }
  }
};

/// For kernels: naming a function here makes a host-only one a compile error, not an empty kernel.
struct device_only {
  template <class F, class... Args>
  SEETHRU_DEVICE static std::invoke_result_t<F&, Args...> call(F& f, Args&&... args) {
    static_assert(!std::is_pointer_v<F> && !std::is_member_function_pointer_v<F>,
                  "seethru: a function pointer cannot run on a GPU; pass a SEETHRU_FN lambda that calls it");
    if constexpr (requires { typename F::has_device_twin; }) {
      return F::on_device(std::forward<Args>(args)...);
    } else if constexpr (requires { typename F::calls_through_site; }) {
      return f.call_through(device_only{}, std::forward<Args>(args)...);
    } else if constexpr (std::is_member_pointer_v<F>) {
      return detail::call_member(f, std::forward<Args>(args)...);
    } else {
      return f(std::forward<Args>(args)...);
    }
  }
};

}  // namespace seethru::detail

// Gives one of the library's function objects its body twice: a call operator that takes any operands, and a
// twin for `device_only`, so that a host-only operator of the operands' type is refused in a kernel too.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SEETHRU_CALL_OPERATOR(head, parameters, ...)                                                 \
  using has_device_twin = void;                                                                      \
  SEETHRU_ANY_CALLEE                                                                                 \
  head SEETHRU_INLINE constexpr auto operator()                                                      \
      parameters const->std::remove_cvref_t<decltype(__VA_ARGS__)> {                                 \
    return __VA_ARGS__;                                                                              \
  }                                                                                                  \
  head SEETHRU_DEVICE static auto on_device parameters->std::remove_cvref_t<decltype(__VA_ARGS__)> { \
    return __VA_ARGS__;                                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)
