// Scans a piece of one row on the CPU.
#pragma once

#include <seethru/program/actions.hpp>
#include <seethru/reducer/totals.hpp>
#include <seethru/tuning/cpu.hpp>

namespace seethru::detail {

/// Writes a result for each of `count` elements, which follow the total `earlier`, and returns their own
/// total. `Program` is an assigning node.
template <class Operation, class Form, class Program, class Row>
inline typename Operation::partial scan_piece(const Operation& op, const Form& form, const Program& program,
                                              const Row& row, index_t first, int count,
                                              const total_of<Operation>& earlier) {
  using partial = typename Operation::partial;
  constexpr int few = cpu_tuning::scan_unrolling;
  const auto lifted = [&](index_t k) {
    return op.lift(detail::read(detail::input_of(program), row.at(first + k)));
  };
  const auto write = [&](index_t k, const total_of<Operation>& before, const partial& after) {
    detail::assign(detail::output_of(program).at(row.at(first + k)), form(op, false, before, after));
  };
  // Sums among a few elements wait for nothing earlier, so the processor works on several such at once.
  const auto scan_few = [&](index_t start, auto length, const total_of<Operation> above) {
    total_of<Operation> own;
    total_of<Operation> before = above;
    for (int k = 0; k < length; ++k) {
      detail::append(op, own, lifted(start + k));
      const partial after = above ? op.combine(*above, *own) : *own;
      write(start + k, before, after);
      before.emplace(after);
    }
    return *own;
  };

  const int head = ((count - 1) % few) + 1;
  total_of<Operation> total;
  total.emplace(scan_few(0, head, earlier));
  for (index_t start = head; start < count; start += few) {
    total_of<Operation> above;
    above.emplace(earlier ? op.combine(*earlier, *total) : *total);
    total.emplace(op.combine(*total, scan_few(start, number<few>{}, above)));
  }
  return *total;
}

}  // namespace seethru::detail
