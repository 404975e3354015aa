// Where tallies go. Such an output is called with a result's number and its tally, at most once for each.
// Unless it `takes_empty` ones, a kernel may leave those out.
#pragma once

#include <seethru/program/actions.hpp>
#include <seethru/reducer/tallying.hpp>

namespace seethru::detail {

/// Gives each result to `output(number, result)`.
template <class Operation, class Output>
struct giving_results {
  static constexpr bool takes_empty = true;

  finishing_tallies<Operation> finish;
  Output output;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void operator()(index_t number, const tally_of<Operation>& tally) const {
    output(number, finish(tally));
  }
};

/// The same, but only where there were members.
template <class Operation, class Output>
struct giving_present_results {
  static constexpr bool takes_empty = false;

  tallying<Operation> op;
  Output output;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void operator()(index_t number, const tally_of<Operation>& tally) const {
    if (tally) output(number, op.finish(*tally));
  }
};

}  // namespace seethru::detail
