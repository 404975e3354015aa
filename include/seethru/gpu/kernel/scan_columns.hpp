// Scans groups that lie side by side, as columns do. A block takes a strip of them, and goes down it in
// rounds, in which each slice of its threads holds a few rows in registers.
#pragma once

#include <bit>
#include <cstdint>

#include <seethru/gpu/block/reduce.hpp>
#include <seethru/gpu/kernel/scan.hpp>
#include <seethru/gpu/plan/columns.hpp>
#include <seethru/layout/reduction.hpp>
#include <seethru/platform/trace.hpp>
#include <seethru/program/walk.hpp>

namespace seethru::detail {

/// `Program` is an assigning node.
template <class Program, class Operation, class Form, int Operands>
struct column_kernel {
  using total_type = total_of<Operation>;
  static constexpr int depth = static_cast<int>(smaller(16, 64 / sizeof(typename Operation::partial)));
  static constexpr int resident_blocks = sizeof(typename Operation::partial) <= 8 ? 4 : 2;

  Program program;
  Operation op;
  Form form;
  walk<Operands, max_rank - 1> columns;
  offsets<Operands> origin;
  offsets<Operands> down;
  index_t groups;
  index_t rows;
  int strip_bits;  ///< A strip has 2^strip_bits columns.
  divisor<std::uint64_t> strips;
  index_t rows_per_part;    ///< Where strips are few, a block takes only a part of one.
  total_type* part_totals;  ///< By part, then column.
  bool only_totals;

  template <class Block>
  SEETHRU_DEVICE void operator()(const Block& block) const {
    auto later_parts = static_cast<std::uint64_t>(block.index());
    const auto strip = static_cast<index_t>(strips.split(later_parts));
    const auto part = static_cast<index_t>(later_parts);
    const index_t group = (strip << strip_bits) + (block.thread() & ((1 << strip_bits) - 1));
    const int slice = block.thread() >> strip_bits;
    const int slices = block.size() >> strip_bits;
    const bool has_group = group < groups;
    const offsets<Operands> top = columns.after(origin, static_cast<std::uint64_t>(has_group ? group : 0));

    cascade<Operation, 2> above;
    if (part > 0 && !only_totals) {
      const int parts = has_group ? static_cast<int>(part) : 0;
      pass_down(block, detail::fold_share(op, part_totals + group, parts, groups, slice, lowest_bit(slices)),
                above);
    }
    const index_t end = smaller(rows, (part + 1) * rows_per_part);
    SEETHRU_NO_UNROLL
    for (index_t first = part * rows_per_part; first < end; first += slices * depth) {
      const index_t row = first + (slice * depth);
      scan_rows(block, top.after(down, row), has_group ? static_cast<int>(smaller(end - row, depth)) : 0,
                above);
    }
    if (only_totals && has_group && slice == 0) part_totals[(part * groups) + group] = above.total(op);
  }

 private:
  template <class Block>
  SEETHRU_DEVICE void scan_rows(const Block& block, const offsets<Operands>& first, int count,
                                cascade<Operation, 2>& above) const {
    total_type lifted[depth];
    SEETHRU_UNROLL
    for (int k = 0; k < depth; ++k) {
      if (k < count)
        lifted[k].emplace(op.lift(detail::read(detail::input_of(program), first.after(down, k))));
    }
    total_type mine;
    SEETHRU_UNROLL
    for (int k = 0; k < depth; ++k) {
      if (k < count) detail::append(op, mine, *lifted[k]);
    }
    total_type running = pass_down(block, mine, above);
    SEETHRU_UNROLL
    for (int k = 0; k < depth; ++k) {
      if (k >= count || only_totals) continue;
      const total_type before = running;
      detail::append(op, running, *lifted[k]);
      detail::assign(detail::output_of(program).at(first.after(down, k)), form(op, false, before, *running));
    }
  }

  /// Returns the total above this slice, and adds all slices' totals to `above`.
  template <class Block>
  SEETHRU_DEVICE total_type pass_down(const Block& block, const total_type& mine,
                                      cascade<Operation, 2>& above) const {
    auto* const totals = reinterpret_cast<total_type*>(block.shared());
    block.barrier();
    totals[block.thread()] = mine;
    block.barrier();
    total_type before = cascade<Operation, 2>(above).total(op);
    total_type round;
    for (int other = block.thread() & ((1 << strip_bits) - 1); other < block.size();
         other += 1 << strip_bits) {
      if (other == block.thread()) detail::append(op, before, round);
      detail::append(op, round, totals[other]);
    }
    above.add(op, round);
    return before;
  }
};

/// Returns false, having done nothing, unless the groups are columns.
template <class Backend, class Program, class Operation, class Form, int Operands>
  requires Backend::is_gpu
SEETHRU_PLANNING bool try_scan_columns(const Backend& gpu, const Program& program, const Operation op,
                                       const Form form, const reduction<Operands>& plan, call_trace& trace) {
  using kernel_type = column_kernel<Program, Operation, Form, Operands>;
  using total_type = total_of<Operation>;
  const gpu_limits limits = gpu.limits();
  const int shared_bytes = limits.block_size * static_cast<int>(sizeof(total_type));
  if (!plan.groups_are_neighbours() || plan.members.rank > 1 || plan.members.size() == 1 ||
      shared_bytes > limits.shared_bytes)
    return false;

  const index_t groups = plan.groups.size();
  const index_t rows = plan.members.size();
  const int bytes = plan.groups.operands[plan.lead].element_bytes;
  const auto [width, strips, rows_per_part, parts] = column_plan(
      {groups, rows, bytes, sizeof(total_type), kernel_type::depth}, limits.block_size, limits.processors);
  if (parts > 1) trace.note("there are few columns, so they are read twice");
  trace.print("columns", plan.whole().extents(), bytes);

  const owned_memory totals =
      parts > 1 ? detail::scratch(gpu, (parts - 1) * groups * sizeof(total_type)) : owned_memory();
  kernel_type kernel{program,
                     op,
                     form,
                     {plan.groups, plan.groups.rank, false},
                     detail::first_offsets(plan.groups),
                     detail::steps_along(plan.members, 0),
                     groups,
                     rows,
                     std::countr_zero(static_cast<std::uint64_t>(width)),
                     divisor<std::uint64_t>(strips),
                     rows_per_part,
                     reinterpret_cast<total_type*>(totals.get()),
                     true};
  gpu.launch(kernel, strips * (parts - 1), shared_bytes);
  kernel.only_totals = false;
  gpu.launch(kernel, strips * parts, shared_bytes);
  return true;
}

}  // namespace seethru::detail
