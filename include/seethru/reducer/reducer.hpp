// What a reducer is. `reducer.bind<T, Site>()` gives the operation on elements of type T, which has:
//
//   run       the state over a few evenly spaced elements; it may be narrower than a partial
//   partial   the state over any nonempty part of a group
//   result
//   commutes  partials may be combined in any order
//   keyed     it needs each element's position in its group
//   counts    `finish` needs the count
//   adds      if it is there, a run of small integers is their sum
//
//   start(x), extend(run, x, k)   a run of element 0, then element k of it
//   close(run, key, step)         its partial, given that element k has position key + k * step
//   combine(a, b)
//   rebased(partial, by)          the same, were its elements that much later in their group
//   finish(partial, count)
//   empty()                       the result for no elements; host only
//
// There is no identity, so an operator sees only real data.
#pragma once

#include <type_traits>

#include <seethru/meta/assign.hpp>
#include <seethru/meta/functional.hpp>
#include <seethru/source/node.hpp>

namespace seethru {

template <class R>
concept reducer = std::remove_cvref_t<R>::is_reducer;  // seethru: pass a reducer, such as sum or fold(op)

namespace detail {

/// No run is longer, so 32 bits hold a sum of 16-bit integers.
inline constexpr int longest_run = 1 << 15;

struct reducer_base {
  static constexpr bool is_reducer = true;
};

template <class Reducer, class T, class Site = anywhere>
using operation_t = decltype(std::declval<const Reducer&>().template bind<T, Site>());

/// A conversion that may be a user's, and so goes through `Site`.
SEETHRU_ANY_CALLEE
template <class To, class Site, class From>
SEETHRU_INLINE To convert(const From& value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (narrow_float<From> && std::is_arithmetic_v<To> && !std::is_same_v<To, float>) {
    return static_cast<To>(detail::convert<float, Site>(value));
  } else {
    const convert_to<To> conversion;
    return Site::call(conversion, value);
  }
}

/// The operation of every reducer that converts its elements and joins them two at a time.
template <class Join, class Site, bool Commutes, class Result, class Partial = Result, class Run = Partial>
struct joining {
  using run = Run;
  using partial = Partial;
  using result = Result;
  static constexpr bool commutes = Commutes;
  static constexpr bool keyed = false;
  static constexpr bool counts = false;

  function<Join, Site> join{};

  template <class T>
  SEETHRU_INLINE static run start(const T& x) {
    return detail::convert<run, Site>(x);
  }
  template <class T>
  SEETHRU_INLINE void extend(run& state, const T& x, int /*k*/) const {
    detail::replace(state, detail::convert<run, Site>(join(static_cast<const run&>(state), start(x))));
  }
  SEETHRU_INLINE static partial close(const run& state, index_t /*key*/, index_t /*step*/) {
    return detail::convert<partial, Site>(state);
  }
  SEETHRU_INLINE partial combine(const partial& a, const partial& b) const {
    return detail::convert<partial, Site>(join(a, b));
  }
  SEETHRU_INLINE static const partial& rebased(const partial& total, index_t /*by*/) { return total; }
  SEETHRU_INLINE static result finish(const partial& total, index_t /*count*/) {
    return detail::convert<result, Site>(total);
  }
};

/// Stands in for an operation that a `static_assert` has refused, so that no more errors follow that one.
template <class Result>
struct refused_operation : joining<plus<>, anywhere, true, int> {
  using result = Result;

  SEETHRU_FN static run start(const auto& /*x*/) { return 0; }
  SEETHRU_FN static void extend(run& /*state*/, const auto& /*x*/, int /*k*/) {}
  SEETHRU_FN static result finish(partial /*total*/, index_t /*count*/) { __builtin_unreachable(); }
  static result empty() { __builtin_unreachable(); }
};

template <bool Fits, class Operation>
using unless_refused = std::conditional_t<Fits, Operation, refused_operation<typename Operation::result>>;

}  // namespace detail
}  // namespace seethru
