// Reducers made from other reducers.
#pragma once

#include <seethru/meta/slots.hpp>
#include <seethru/meta/tuple.hpp>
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

  slots<Operations...> parts;

  template <class T>
  SEETHRU_INLINE accumulator start(const T& x) const {
    return accumulator(detail::slot_at<Is>(parts).start(x)...);
  }
  template <class T>
  SEETHRU_INLINE void extend(accumulator& state, const T& x, int k) const {
    (detail::slot_at<Is>(parts).extend(seethru::get<Is>(state), x, k), ...);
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
  result empty() const { return result(detail::slot_at<Is>(parts).empty()...); }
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
