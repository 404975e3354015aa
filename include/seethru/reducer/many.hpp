// Makes an accumulator from several elements at once, for code that can read them twice.
#pragma once

#include <seethru/reducer/reducer.hpp>

namespace seethru::detail {

/// A *pass* goes over elements 0 to `count` - 1: `pass(term, join)` joins every `term(k)`, in an order of its
/// own that never varies. This one is for elements in registers.
template <int Count>
struct unrolled_pass {
  static constexpr int count = Count;

  template <class Term, class Join>
  SEETHRU_INLINE auto operator()(const Term& term, const Join& join) const {
    auto even = term(0);
    if constexpr (Count == 1) {
      return even;
    } else {
      // Two totals, so that each instruction need not wait for the last.
      auto odd = term(1);
      SEETHRU_UNROLL
      for (int k = 2; k < Count; ++k) {
        if (k % 2 == 0) {
          even = join(even, term(k));
        } else {
          odd = join(odd, term(k));
        }
      }
      return join(even, odd);
    }
  }
};

/// The accumulator of the elements `get(k)` that `pass` goes over.
SEETHRU_ANY_CALLEE
template <reducing Operation, class Get, class Pass>
SEETHRU_INLINE typename Operation::accumulator start_many(const Operation& op, const Get& get,
                                                          const Pass& pass) {
  if constexpr (rereading<Operation>) {
    return op.start_many(get, pass);
  } else {
    auto state = op.start(get(0));
    SEETHRU_UNROLL
    for (int k = 1; k < Pass::count; ++k) op.extend(state, get(k), k);
    return state;
  }
}

/// The accumulator of `get(0)` to `get(Count - 1)`, as from `start` and `extend`. It may call `get` more than
/// once for an element, and in any order.
template <int Count, reducing Operation, class Get>
  requires(Count > 0 && Count <= longest_accumulation)
SEETHRU_INLINE typename Operation::accumulator start_many(const Operation& op, const Get& get) {
  return detail::start_many(op, get, unrolled_pass<Count>{});
}

}  // namespace seethru::detail
