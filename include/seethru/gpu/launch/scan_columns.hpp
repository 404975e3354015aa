// Scans groups that lie side by side on a GPU.
#pragma once

#include <seethru/gpu/launch/launch.hpp>
#include <seethru/gpu/plan/access.hpp>
#include <seethru/gpu/plan/columns.hpp>
#include <seethru/layout/reduction.hpp>
#include <seethru/platform/trace.hpp>
#include <seethru/program/describe.hpp>

namespace seethru::detail {

/// A thread reads seven of them at once when it looks back.
inline constexpr std::size_t largest_strip_partial = 24;

/// Returns false, having done nothing, where blocks may not wait for each other, or no strip suits.
template <gpu_backend Backend, class Program, class Operation, class Form>
SEETHRU_PLANNING bool try_scan_strips(const Backend& gpu, const column_scan<Program, Operation, Form>& scan,
                                      const reduction& work, call_trace& trace) {
  using kernel = strip_kernel<column_scan<Program, Operation, Form>>;
  using partial = typename Operation::partial;
  const gpu_limits device = gpu.limits();
  const int bytes = larger(bytes_moved<Program>(false), 1);
  const strip_plan plan = plan_strips(work.groups.size(), work.groups.extent[work.groups.rank - 1],
                                      work.reduced.size(), bytes, sizeof(partial), kernel::ahead, device);
  if (plan.width == 0 || !detail::blocks_may_wait(gpu)) return false;

  if (tracing()) trace.print("strips", work.whole<operands_t<Program>::size>().extents(), bytes);
  const scratch_array<std::uint64_t> slots(gpu,
                                           1 + (column_nodes(plan.tiles) * slots_for<partial> * plan.groups));
  const std::size_t shared_bytes = 16 + (plan.totals(device.block_size) * sizeof(total_of<Operation>)) +
                                   (device.block_size * plan.rounds * sizeof(partial));
  detail::launch(gpu, kernel{plan, scan, slots.data()}, plan.strips.value() * plan.tiles,
                 static_cast<int>(shared_bytes));
  return true;
}

/// Returns false, having done nothing, unless the groups are columns.
template <gpu_backend Backend, class Program, class Operation, class Form>
SEETHRU_PLANNING bool try_scan_columns(const Backend& gpu, const Program& program, const Operation op,
                                       const Form form, const reduction& work, call_trace& trace) {
  using scan_type = column_scan<Program, Operation, Form>;
  using kernel_type = column_kernel<scan_type>;
  using total_type = total_of<Operation>;
  constexpr int operands = operands_t<Program>::size;
  const gpu_limits device = gpu.limits();
  const int shared_bytes = device.block_size * static_cast<int>(sizeof(total_type));
  const index_t groups = work.groups.size();
  const index_t rows = work.reduced.size();
  const bool are_columns = work.groups_are_neighbours() && work.reduced.rank == 1 && rows > 1;
  if (!are_columns || shared_bytes > device.shared_bytes) return false;

  const int bytes = work.groups.operands[work.lead].element_bytes;
  const auto plan = plan_columns(groups, rows, bytes, sizeof(total_type), kernel_type::depth, device);
  const auto columns = walk_of<operands, max_rank - 1>(work.groups, work.groups.rank);
  const auto origin = first_offsets<operands>(work.groups);
  const scan_type scan{program, op, form, columns, origin, steps_along<operands>(work.reduced, 0)};
  trace.note(one_at_a_time);
  if constexpr (sizeof(typename Operation::partial) <= largest_strip_partial) {
    if (plan.splits > 1 && detail::try_scan_strips(gpu, scan, work, trace)) return true;
  }
  if (plan.splits > 1) trace.note("there are few columns, so they are read twice");
  if (tracing()) trace.print("columns", work.whole<operands>().extents(), bytes);

  kernel_type kernel{plan, scan};
  const auto strips = static_cast<index_t>(plan.strips.value());
  owned_memory totals;
  if (plan.splits > 1) totals = detail::scratch(gpu, (plan.splits - 1) * groups * sizeof(total_type));
  kernel.split_totals = reinterpret_cast<total_type*>(totals.get());
  detail::launch(gpu, kernel, strips * (plan.splits - 1), shared_bytes);
  kernel.only_totals = false;
  detail::launch(gpu, kernel, strips * plan.splits, shared_bytes);
  return true;
}

}  // namespace seethru::detail
