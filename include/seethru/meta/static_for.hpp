// Loops that the compiler unrolls, whose index is a type.
#pragma once

#include <seethru/meta/number.hpp>

namespace seethru {
namespace detail {

SEETHRU_ANY_CALLEE
template <index_t Begin, index_t Step, class F, index_t... Is>
SEETHRU_INLINE constexpr void call_in_order([[maybe_unused]] F& f,
                                            std::integer_sequence<index_t, Is...> /*steps*/) {
  // A braced list, since Clang limits a fold expression to 256 terms.
  [[maybe_unused]] const bool done[] = {true, (static_cast<void>(f(number<Begin + (Is * Step)>{})), true)...};
}

/// Folds indices Begin up to End into `total`. Halving keeps the template depth logarithmic.
SEETHRU_ANY_CALLEE
template <index_t Begin, index_t End, class Total, class F, class Op>
SEETHRU_INLINE constexpr auto fold_in_order(Total total, [[maybe_unused]] F& f, [[maybe_unused]] Op& op) {
  if constexpr (Begin == End) {
    return total;
  } else if constexpr (Begin + 1 == End) {
    return op(std::move(total), f(number<Begin>{}));
  } else {
    constexpr index_t middle = (Begin + End) / 2;
    return fold_in_order<middle, End>(fold_in_order<Begin, middle>(std::move(total), f, op), f, op);
  }
}

}  // namespace detail

/// Calls `f(number<I>{})` for I = Begin, Begin + Step, ... short of End.
template <index_t Begin, index_t End, index_t Step = 1, class F>
SEETHRU_INLINE constexpr void static_for(F&& f) {  // NOLINT(*-missing-std-forward): called many times
  constexpr bool lands_on_end = Step != 0 && (End - Begin) % (Step != 0 ? Step : 1) == 0;
  static_assert(lands_on_end, "seethru: static_for's step must be nonzero and divide End - Begin");
  if constexpr (lands_on_end) {
    constexpr index_t steps = (End - Begin) / Step;
    detail::call_in_order<Begin, Step>(f, std::make_integer_sequence<index_t, (steps > 0 ? steps : 0)>{});
  }
}

/// `op(op(f(0), f(1)), f(2))...` over N indices, each a `number`.
SEETHRU_ANY_CALLEE
template <index_t N, class F, class Op>
  requires(N >= 1)
SEETHRU_INLINE constexpr auto static_reduce(F&& f, Op&& op) {  // NOLINT(*-missing-std-forward)
  return detail::fold_in_order<1, N>(f(number<0>{}), f, op);
}

}  // namespace seethru
