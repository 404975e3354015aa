// An operation for kernels whose groups' members lie anywhere, so that each comes with its own position.
#pragma once

#include <seethru/reducer/totals.hpp>

namespace seethru::detail {

template <class Partial>
struct with_count {
  Partial inner;
  index_t count;
};

/// Where `Operation` needs a count, a partial carries its own. A `total_of` this is called a tally.
template <class Operation>
struct tallying {
  using partial = std::conditional_t<Operation::counts, with_count<typename Operation::partial>,
                                     typename Operation::partial>;
  using result = typename Operation::result;
  static constexpr bool commutes = Operation::commutes;

  Operation op;

  /// From `Operation`'s own partial of `count` elements.
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE static partial counted_as(const typename Operation::partial& inner,
                                           [[maybe_unused]] index_t count) {
    if constexpr (Operation::counts) {
      return {inner, count};
    } else {
      return inner;
    }
  }

  /// The partial of one element.
  SEETHRU_ANY_CALLEE
  template <class T>
  SEETHRU_INLINE partial lift(const T& x, index_t position) const {
    return counted_as(op.close(op.start(x), position, 1), 1);
  }

  /// `b`'s elements come later.
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE partial combine(const partial& a, const partial& b) const {
    if constexpr (Operation::counts) {
      return {op.combine(a.inner, b.inner), a.count + b.count};
    } else {
      return op.combine(a, b);
    }
  }

  /// The same partial, were its elements that much later.
  partial rebased(const partial& total, index_t by) const {
    if constexpr (Operation::counts) {
      return {op.rebased(total.inner, by), total.count};
    } else {
      return op.rebased(total, by);
    }
  }

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE result finish(const partial& total) const {
    if constexpr (Operation::counts) {
      return op.finish(total.inner, total.count);
    } else {
      return op.finish(total, 0);
    }
  }
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE result finish_empty(const empty_t<Operation>& none) const {
    return detail::finish_empty(op, none);
  }
};

template <class Operation>
using tally_of = total_of<tallying<Operation>>;

/// `Operation`, but its result is its tally.
template <class Operation>
struct giving_tallies : Operation {
  using result = tally_of<Operation>;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE static result finish(const typename Operation::partial& total, index_t count) {
    result tally;
    tally.emplace(tallying<Operation>::counted_as(total, count));
    return tally;
  }
  static result empty() { return {}; }
};

/// Makes a tally into its result. `none` is from the operation's `empty()`.
template <class Operation>
struct finishing_tallies {
  tallying<Operation> op;
  empty_t<Operation> none;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE typename Operation::result operator()(const tally_of<Operation>& tally) const {
    if (tally) return op.finish(*tally);
    return op.finish_empty(none);
  }
};

}  // namespace seethru::detail
