// What a reducer is. `reducer.bind<T, Site>()` gives the operation on elements of type T. An operation has no
// identity, so an operator sees only real data.
#pragma once

#include <seethru/meta/assign.hpp>
#include <seethru/meta/functional.hpp>
#include <seethru/platform/error.hpp>
#include <seethru/source/node.hpp>

namespace seethru {

template <class R>
concept reducer = std::remove_cvref_t<R>::is_reducer;  // seethru: pass a reducer, such as sum or fold(op)

namespace detail {

/// Joins two partials, of which `b`'s elements come later. A partial is the state over any nonempty part of a
/// group.
template <class T>
concept combining = requires(const T& op, const typename T::partial& a) { op.combine(a, a); };

/// An operation. `start(x)` makes an accumulator of element 0 of a few evenly spaced ones,
/// `extend(accumulator, x, k)` adds element `k`, and `empty()`, on the host, gives what `finish_empty`
/// below makes the result for none from.
template <class T>
concept reducing = combining<T> && requires(const T& op, const typename T::accumulator& state,
                                            const typename T::partial& total, index_t n) {
  op.close(state, n, n);  // its partial, given that element k has position key + k * step in its group
  op.rebased(total, n);   // the same partial, were its elements that much later
  op.finish(total, n);    // the `result` of so many elements
  requires std::same_as<decltype(T::commutes), const bool>;  // partials may be combined in any order
  requires std::same_as<decltype(T::keyed), const bool>;     // it needs each element's position
  requires std::same_as<decltype(T::counts), const bool>;    // `finish` needs the count
  requires std::same_as<decltype(T::adds), const bool>;      // the accumulator is the sum of the elements
};

// An operation may also show what it is made of, so that a CPU can give each step a vectorised loop of its
// own.

/// It is `inner`, over `mapped(x)`.
template <class T>
concept mapping = reducing<T> && reducing<typename T::inner>;

/// It finds the first place of the result of `of_values`, which is a `compared`. Its partial is `{position,
/// value}`, and `extend_in_lane` is an `extend` with no branch.
template <class T>
concept searching = reducing<T> && reducing<typename T::of_values> &&
                    std::is_arithmetic_v<typename T::compared> && requires { &T::extend_in_lane; };

/// It is several side by side. `from_each(f)` makes its partial from `f(operation)` of each.
template <class T>
concept joint = reducing<T> && T::is_joint;

/// It is `op`, a `filtered`, over the elements that `passes(x)`. `holding(partial, count)` makes its partial
/// from that one's.
template <class T>
concept filtering = reducing<T> && reducing<typename T::filtered>;

/// It is faster or more accurate if it may read its elements twice, in `start_many` (many.hpp).
template <class T>
concept rereading = reducing<T> && T::rereads;

/// Its accumulator measures from its first element, and loses accuracy if that is an outlier and `extend`
/// then takes it past `longest_pivoted` elements.
template <class T>
concept pivoting = reducing<T> && T::pivots;
inline constexpr int longest_pivoted = 64;

/// Its `extend` is safe on an element of another group, and so long that a compiler would branch round it. A
/// kernel does better to call it for every element, and drop the outcome where a group starts.
template <class T>
concept speculating = reducing<T> && T::speculates;

/// What `empty()` gives. It is the result itself, unless a function that may run only on the executor's
/// device has still to be applied, as under `then`.
template <class Operation>
using empty_t = decltype(std::declval<const Operation&>().empty());

template <class Operation>
concept finishes_on_device = !std::same_as<empty_t<Operation>, typename Operation::result>;

/// The result for no elements, from what `empty()` gave. Call it where `finish` would be called.
SEETHRU_ANY_CALLEE
template <class Operation, class Empty>
SEETHRU_INLINE decltype(auto) finish_empty([[maybe_unused]] const Operation& op, const Empty& none) {
  if constexpr (std::same_as<Empty, typename Operation::result>) {
    return none;
  } else {
    return op.finish_empty(none);
  }
}

/// `op.empty()`, for a call that cannot tell on the host whether it will be used.
template <class Operation>
empty_t<Operation> needed_empty(const char* why_needed, const Operation& op) {
  return detail::attempt(
      [&] { return op.empty(); },
      [&](const char* /*cause*/) -> empty_t<Operation> {
        fail(why_needed, ", and the reducer has no result for no elements of this type; use fold(init, op)");
      });
}

/// No accumulator takes more elements, so 32 bits hold a sum of 16-bit integers.
inline constexpr int longest_accumulation = 1 << 15;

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
template <class Join, class Site, bool Commutes, class Result, class Partial = Result,
          class Accumulator = Partial>
struct joining {
  using accumulator = Accumulator;
  using partial = Partial;
  using result = Result;
  static constexpr bool commutes = Commutes;
  static constexpr bool keyed = false;
  static constexpr bool counts = false;
  static constexpr bool adds = false;

  function<Join, Site> join{};

  template <class T>
  SEETHRU_INLINE static accumulator start(const T& x) {
    return detail::convert<accumulator, Site>(x);
  }
  template <class T>
  SEETHRU_INLINE void extend(accumulator& state, const T& x, int /*k*/) const {
    detail::replace(
        state, detail::convert<accumulator, Site>(join(static_cast<const accumulator&>(state), start(x))));
  }
  SEETHRU_INLINE static partial close(const accumulator& state, index_t /*key*/, index_t /*step*/) {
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

  SEETHRU_FN static accumulator start(const auto& /*x*/) { return 0; }
  SEETHRU_FN static void extend(accumulator& /*state*/, const auto& /*x*/, int /*k*/) {}
  SEETHRU_FN static result finish(partial /*total*/, index_t /*count*/) { __builtin_unreachable(); }
  static result empty() { __builtin_unreachable(); }
};

template <bool Fits, class Operation>
using unless_refused = std::conditional_t<Fits, Operation, refused_operation<typename Operation::result>>;

}  // namespace detail
}  // namespace seethru
