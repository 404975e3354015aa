// Reducers made from other reducers.
#pragma once

#include <seethru/meta/slots.hpp>
#include <seethru/meta/tuple.hpp>
#include <seethru/reducer/many.hpp>
#include <seethru/reducer/reducer.hpp>

namespace seethru {
namespace detail {

template <class Function, class Value, class Inner>
struct operation_on : Inner {
  using inner = Inner;

  Function f;

  template <class T>
  SEETHRU_INLINE Value mapped(const T& x) const {
    return static_cast<Value>(f(x));
  }
  template <class T>
  SEETHRU_INLINE typename Inner::accumulator start(const T& x) const {
    return Inner::start(mapped(x));
  }
  template <class T>
  SEETHRU_INLINE void extend(typename Inner::accumulator& state, const T& x, int k) const {
    Inner::extend(state, mapped(x), k);
  }
  SEETHRU_ANY_CALLEE
  template <class Get, class Pass>
  SEETHRU_INLINE typename Inner::accumulator start_many(const Get& get, const Pass& pass) const {
    return Inner::start_many([&](auto k) { return mapped(get(k)); }, pass);
  }
};

template <class F, class Reducer>
struct reducer_on : reducer_base {
  held<F> f;
  Reducer inner;

  template <class T, class Site>
  auto bind() const {
    static_assert(shows_result_type<F>::value && std::is_invocable_v<F&, const T&>,
                  "seethru: on's function cannot take the elements");
    using value = value_t<std::invoke_result_t<F&, const T&>>;
    return operation_on<function<F, Site>, value, operation_t<Reducer, value, Site>>{
        inner.template bind<value, Site>(), {f}};
  }
};

/// A type of its own, so that it cannot be taken for the result.
template <class Empty>
struct before_then {
  Empty inner;
};

/// Only its last step differs from `Inner`'s, so whatever that shows of its partials holds for this too.
template <class Function, class Result, class Inner>
struct operation_then : Inner {
  using result = Result;

  Function g;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE Result finish(const typename Inner::partial& total, index_t count) const {
    return static_cast<Result>(g(Inner::finish(total, count)));
  }
  before_then<empty_t<Inner>> empty() const { return {Inner::empty()}; }
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE Result finish_empty(const before_then<empty_t<Inner>>& none) const {
    using inner_result = typename Inner::result;
    return static_cast<Result>(
        g(inner_result(detail::finish_empty(static_cast<const Inner&>(*this), none.inner))));
  }
};

template <class Reducer, class G>
struct reducer_then : reducer_base {
  Reducer inner;
  held<G> g;

  template <class T, class Site>
  auto bind() const {
    using operation = operation_t<Reducer, T, Site>;
    static_assert(shows_result_type<G>::value && std::is_invocable_v<G&, typename operation::result>,
                  "seethru: then's function cannot take the reducer's result");
    using returned = std::invoke_result_t<G&, typename operation::result>;
    static_assert(!std::is_void_v<returned>, "seethru: then's function must return a value");
    using result =
        value_t<std::conditional_t<std::is_void_v<returned>, typename operation::result, returned>>;
    return operation_then<function<G, Site>, result, operation>{inner.template bind<T, Site>(), {g}};
  }
};

template <class Indices, class... Operations>
struct joint_operation;

template <std::size_t... Is, class... Operations>
struct joint_operation<std::index_sequence<Is...>, Operations...> {
  using accumulator = tuple<typename Operations::accumulator...>;
  using partial = tuple<typename Operations::partial...>;
  using result = tuple<typename Operations::result...>;
  static constexpr bool commutes = (Operations::commutes && ...);
  static constexpr bool keyed = (Operations::keyed || ...);
  static constexpr bool counts = (Operations::counts || ...);
  static constexpr bool adds = false;
  static constexpr bool is_joint = true;
  static constexpr bool rereads = (rereading<Operations> || ...);
  static constexpr bool pivots = (pivoting<Operations> || ...);

  slots<Operations...> parts;

  template <class T>
  SEETHRU_INLINE accumulator start(const T& x) const {
    return accumulator(detail::slot_at<Is>(parts).start(x)...);
  }
  template <class T>
  SEETHRU_INLINE void extend(accumulator& state, const T& x, int k) const {
    (detail::slot_at<Is>(parts).extend(seethru::get<Is>(state), x, k), ...);
  }
  template <class Get, class Pass>
  SEETHRU_INLINE accumulator start_many(const Get& get, const Pass& pass) const {
    return accumulator(detail::start_many(detail::slot_at<Is>(parts), get, pass)...);
  }
  SEETHRU_INLINE partial close(const accumulator& state, index_t key, index_t step) const {
    return partial(detail::slot_at<Is>(parts).close(seethru::get<Is>(state), key, step)...);
  }
  SEETHRU_INLINE partial combine(const partial& a, const partial& b) const {
    return partial(detail::slot_at<Is>(parts).combine(seethru::get<Is>(a), seethru::get<Is>(b))...);
  }
  SEETHRU_INLINE partial rebased(const partial& total, index_t by) const {
    return partial(detail::slot_at<Is>(parts).rebased(seethru::get<Is>(total), by)...);
  }
  SEETHRU_INLINE result finish(const partial& total, index_t count) const {
    return result(detail::slot_at<Is>(parts).finish(seethru::get<Is>(total), count)...);
  }
  /// A partial made of `partial_of(each operation)`.
  template <class PartialOf>
  partial from_each(const PartialOf& partial_of) const {
    return partial(partial_of(detail::slot_at<Is>(parts))...);
  }
  tuple<empty_t<Operations>...> empty() const {
    return tuple<empty_t<Operations>...>(detail::slot_at<Is>(parts).empty()...);
  }
  SEETHRU_INLINE result finish_empty(const tuple<empty_t<Operations>...>& none) const {
    return result(detail::finish_empty(detail::slot_at<Is>(parts), seethru::get<Is>(none))...);
  }
};

template <class... Reducers>
struct joint_reducer : reducer_base {
  slots<Reducers...> parts;

  template <class T, class Site>
  auto bind() const {
    return bind_each<T, Site>(std::index_sequence_for<Reducers...>{});
  }

  template <class T, class Site, std::size_t... Is>
  auto bind_each(std::index_sequence<Is...> indices) const {
    return joint_operation<decltype(indices), operation_t<Reducers, T, Site>...>{
        {{detail::slot_at<Is>(parts).template bind<T, Site>()}...}};
  }
};

namespace no_adl {

/// `g` of the result of `inner`. It runs only on the executor's device, even where there are no elements.
template <reducer Reducer, std::copy_constructible G>
reducer_then<Reducer, G> then(Reducer inner, G g) {
  return {{}, inner, held<G>(g)};
}

}  // namespace no_adl
}  // namespace detail

/// `inner`, over `f(element)`.
template <std::copy_constructible F, reducer Reducer>
detail::reducer_on<F, Reducer> on(F f, Reducer inner) {
  return {{}, detail::held<F>(f), inner};
}

/// A tuple of the results, from one pass.
template <reducer... Reducers>
  requires(sizeof...(Reducers) > 0)
detail::joint_reducer<Reducers...> together(Reducers... parts) {
  return {{}, {{parts}...}};
}

}  // namespace seethru
