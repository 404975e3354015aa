// where: a reducer that sees only some of the elements.
#pragma once

#include <seethru/meta/maybe.hpp>
#include <seethru/meta/room_for.hpp>
#include <seethru/platform/real_math.hpp>
#include <seethru/reducer/reducer.hpp>

namespace seethru::detail {

/// The inner operation's state over the elements that passed. It has none while `count` is 0.
template <class State, class Count>
struct passed {
  room_for<State> state;
  Count count;
};

/// The same with the number of the first that passed, which is the inner accumulator's element 0.
template <class State>
struct passed_from {
  room_for<State> state;
  int count;
  int first;
};

/// It holds `Inner` and does not derive from it, so that it shows none of the members by which a CPU's loops
/// would go round the predicate.
template <class Predicate, class Inner>
struct operation_where {
  using filtered = Inner;
  using accumulator = std::conditional_t<Inner::keyed, passed_from<typename Inner::accumulator>,
                                         passed<typename Inner::accumulator, int>>;
  /// Unless `Inner` needs the count, a partial's says only whether any passed.
  using count_type = std::conditional_t<Inner::counts, index_t, int>;
  using partial = passed<typename Inner::partial, count_type>;
  using result = typename Inner::result;
  static constexpr bool commutes = Inner::commutes;
  static constexpr bool keyed = Inner::keyed;
  static constexpr bool counts = false;
  static constexpr bool adds = false;
  static constexpr bool pivots = pivoting<Inner>;
  /// A sum of numbers can start from zero, so its first element needs no code of its own.
  static constexpr bool starts_at_zero = Inner::adds && std::is_arithmetic_v<typename Inner::accumulator>;
  /// If no function of the user's comes first, a CPU adds a zero for a rejected element, and needs no branch.
  static constexpr bool adds_zeros = starts_at_zero && !mapping<Inner>;

  Inner op;
  Predicate predicate;
  empty_t<Inner> of_none;

  template <class T>
  SEETHRU_INLINE bool passes(const T& x) const {
    return detail::passes(predicate, x);
  }

  template <class T>
  SEETHRU_INLINE accumulator start(const T& x) const {
    accumulator kept{};
    if constexpr (starts_at_zero) kept.state.emplace(zero<typename Inner::accumulator>());
    extend(kept, x, 0);
    return kept;
  }
  template <class T>
  SEETHRU_INLINE void extend(accumulator& kept, const T& x, int k) const {
    const bool is_kept = passes(x);
    if constexpr (adds_zeros && !SEETHRU_DEVICE_PASS) {
      op.extend(*kept.state, term_of(x, is_kept), k);
    } else if (is_kept) {
      if (!starts_at_zero && kept.count == 0) {
        kept.state.emplace(op.start(x));
        if constexpr (keyed) kept.first = k;
      } else {
        op.extend(*kept.state, x, k - first_of(kept));
      }
    }
    kept.count += static_cast<int>(is_kept);
  }

  SEETHRU_INLINE partial close(const accumulator& kept, index_t key, index_t step) const {
    if (kept.count == 0) return {};
    return holding(op.close(*kept.state, key + (first_of(kept) * step), step), kept.count);
  }
  SEETHRU_INLINE partial combine(const partial& a, const partial& b) const {
    if (a.count == 0) return b;
    if (b.count == 0) return a;
    return holding(op.combine(*a.state, *b.state), a.count + b.count);
  }
  SEETHRU_INLINE partial rebased(const partial& total, index_t by) const {
    if (!keyed || total.count == 0) return total;
    return holding(op.rebased(*total.state, by), total.count);
  }
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE result finish(const partial& total, index_t /*count*/) const {
    if (total.count == 0) return finish_empty(of_none);
    return op.finish(*total.state, total.count);
  }
  empty_t<Inner> empty() const { return of_none; }
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE result finish_empty(const empty_t<Inner>& none) const {
    return detail::finish_empty(op, none);
  }

  /// From `Inner`'s partial of `count` elements that passed.
  SEETHRU_INLINE static partial holding(const typename Inner::partial& inner, count_type count) {
    partial total{};
    total.state.emplace(inner);
    total.count = Inner::counts ? count : 1;
    return total;
  }

  /// What `x` adds to a sum that `adds_zeros`.
  template <class T>
  SEETHRU_INLINE typename Inner::accumulator term_of(const T& x, bool is_kept) const {
    return detail::blend(is_kept, op.start(x), zero<typename Inner::accumulator>());
  }

  SEETHRU_INLINE static int first_of([[maybe_unused]] const accumulator& kept) {
    if constexpr (keyed) {
      return kept.first;
    } else {
      return 0;
    }
  }

  /// Adding -0 changes no number, where +0 would change -0.
  template <class Number>
  SEETHRU_INLINE static Number zero() {
    return static_cast<Number>(std::is_floating_point_v<Number> ? -0.0F : 0.0F);
  }
};

template <class P, class Reducer>
struct reducer_where : reducer_base {
  held<P> predicate;
  Reducer inner;

  template <class T, class Site>
  auto bind() const {
    static_assert(predicate_of<P, const T&>, "seethru: where's predicate cannot take the elements");
    using operation = operation_t<Reducer, T, Site>;
    const operation op = inner.template bind<T, Site>();
    // A kernel cannot throw, so a reducer that has no result for no elements is refused whatever the data.
    return operation_where<function<P, Site>, operation>{
        op, {predicate}, detail::needed_empty("where: it may be that no element passes", op)};
  }
};

namespace no_adl {

/// `inner`, which sees and counts only the elements for which `predicate(element)`. Positions count all.
template <std::copy_constructible P, reducer Reducer>
reducer_where<P, Reducer> where(P predicate, Reducer inner) {
  return {{}, held<P>(predicate), inner};
}

}  // namespace no_adl
}  // namespace seethru::detail
