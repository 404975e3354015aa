// What the two kernels that scan columns are both given.
#pragma once

#include <seethru/program/actions.hpp>
#include <seethru/program/walk.hpp>
#include <seethru/reducer/totals.hpp>
#include <seethru/tuning/kernels.hpp>
#include <seethru/view/shape.hpp>

namespace seethru::detail {

/// `Program` is an assigning node.
template <class Program, class Operation, class Form>
struct column_scan {
  using operation = Operation;
  using position = offsets<operands_t<Program>::size>;
  static constexpr int resident_blocks = sizeof(typename Operation::partial) <= 8
                                             ? kernel_tuning::column_blocks
                                             : kernel_tuning::large_total_blocks;

  Program program;
  Operation op;
  Form form;
  walk<operands_t<Program>::size, max_rank - 1> columns;
  position origin;
  position down;

  SEETHRU_DEVICE position top_of(index_t column) const {
    return columns.after(origin, static_cast<std::uint64_t>(column));
  }

  SEETHRU_DEVICE typename Operation::partial lift(const position& at) const {
    return op.lift(detail::read(detail::input_of(program), at));
  }

  /// Writes an element's result, given the totals on each side of it.
  SEETHRU_DEVICE void write(const position& at, const total_of<Operation>& before,
                            const typename Operation::partial& after) const {
    detail::assign(detail::output_of(program).at(at), form(op, false, before, after));
  }
};

}  // namespace seethru::detail
