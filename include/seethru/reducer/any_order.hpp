// any_order: leave to combine in an order that varies from run to run.
#pragma once

#include <seethru/reducer/reducer.hpp>

namespace seethru::detail {

template <class Inner>
struct operation_in_any_order : Inner {
  static constexpr bool takes_any_order = true;
};

/// Its partial is a sum that atomic additions may make: their order cannot show, or the user allows it to.
template <class Operation, class Sum = typename Operation::partial>
concept adds_in_any_order = Operation::adds && !Operation::counts && std::is_arithmetic_v<Sum> &&
                            (std::integral<Sum> || Operation::takes_any_order);

/// It needs only the number of its elements.
template <class Operation>
concept only_counts = Operation::ignores_elements;

template <class Reducer>
struct reducer_in_any_order : reducer_base {
  Reducer inner;

  template <class T, class Site>
  operation_in_any_order<operation_t<Reducer, T, Site>> bind() const {
    return {inner.template bind<T, Site>()};
  }
};

namespace no_adl {

/// `inner`, whose floating-point results may then differ between runs. What depends on positions or on the
/// order of operands, such as `argmax` or `fold`, is unchanged.
template <reducer Reducer>
reducer_in_any_order<Reducer> any_order(Reducer inner) {
  return {{}, inner};
}

}  // namespace no_adl
}  // namespace seethru::detail
