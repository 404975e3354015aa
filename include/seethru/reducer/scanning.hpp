// An operation for kernels that go through elements in order, and do not know where each group began.
#pragma once

#include <seethru/reducer/boxed.hpp>
#include <seethru/reducer/reducer.hpp>
#include <seethru/reducer/totals.hpp>

namespace seethru::detail {

/// Where `Operation` needs positions or a count, a partial carries its own length.
template <class Operation>
struct scanning {
  static constexpr bool is_measured = Operation::keyed || Operation::counts;
  static constexpr bool commutes = Operation::commutes && !Operation::keyed;

  struct measured {
    typename Operation::partial inner;
    index_t count;
  };
  using partial = std::conditional_t<is_measured, measured, typename Operation::partial>;
  using result = typename Operation::result;

  Operation op;

  /// From `Operation`'s own partial of `count` elements, whose positions start at 0.
  SEETHRU_INLINE static partial measured_as(const typename Operation::partial& inner,
                                            [[maybe_unused]] index_t count) {
    if constexpr (is_measured) {
      return {inner, count};
    } else {
      return inner;
    }
  }

  /// The partial of one element.
  template <class T>
  SEETHRU_INLINE partial lift(const T& x) const {
    return measured_as(op.close(op.start(x), 0, 1), 1);
  }

  /// `b`'s elements come straight after `a`'s.
  SEETHRU_INLINE partial combine(const partial& a, const partial& b) const {
    if constexpr (is_measured) {
      return {op.combine(a.inner, op.rebased(b.inner, a.count)), a.count + b.count};
    } else {
      return op.combine(a, b);
    }
  }

  SEETHRU_INLINE result finish(const partial& total) const {
    if constexpr (is_measured) {
      return op.finish(total.inner, total.count);
    } else {
      return op.finish(total, 0);
    }
  }

  empty_t<Operation> empty() const { return op.empty(); }
  SEETHRU_INLINE result finish_empty(const empty_t<Operation>& none) const {
    return detail::finish_empty(op, none);
  }
};

template <class Site, class T, class Reducer>
auto scanning_with(const Reducer& reducer) {
  const auto op = detail::operation_for<Site, T>(reducer);
  return scanning<std::remove_const_t<decltype(op)>>{op};
}

}  // namespace seethru::detail
