// Reduces each group on a GPU, in one launch.
#pragma once

#include <seethru/gpu/kernel/reduce.hpp>
#include <seethru/gpu/kernel/reduce_boxes.hpp>
#include <seethru/gpu/launch/facts.hpp>
#include <seethru/gpu/launch/halo_tiles.hpp>
#include <seethru/gpu/plan/splits.hpp>
#include <seethru/program/actions.hpp>

namespace seethru::detail {

inline constexpr const char* why_no_order = "tiles would not keep a fold's order";

/// Launches a block for each split of each set, with somewhere to leave their totals.
template <gpu_backend Backend, class Kernel>
void launch_splits(const Backend& gpu, Kernel kernel, index_t rows, int shared_bytes) {
  auto& grid = kernel.grid;
  grid.rows = rows;
  const auto sets = static_cast<index_t>(grid.sets.value());
  const int more = detail::second_level(grid);
  const std::size_t bytes = rows * (grid.splits + more) * sizeof(*grid.totals);
  const workspace memory = grid.splits > 1 ? workspace(gpu, sets * (1 + more), bytes) : workspace();
  grid.tickets = memory.tickets();
  grid.totals = static_cast<decltype(grid.totals)>(memory.data());
  detail::launch(gpu, kernel, sets * grid.splits, shared_bytes);
}

template <int MostAxes, gpu_backend Backend, class Program, reducing Operation, class Output>
SEETHRU_PLANNING void launch_reduce(const Backend& gpu, const Program& program, const Operation op,
                                    const reduction& work, const Output& output, call_trace& trace) {
  static_assert(!owns_resources<typename Operation::partial>,
                "seethru: on a GPU a reduction's values must be copyable as bytes");
  if constexpr (reduces_windows<Program, Operation, Output> && suits_halos<source_value_t<Program>>) {
    if (detail::try_window_tiles(gpu, program, op, work, output, trace)) return;
  }
  constexpr int operands = operands_t<Program>::size + 2;
  using wide = reduce_shape<Program, Operation, aligned_access>;
  const layout_with<operands> whole = work.whole<operands>();
  const auto call =
      detail::facts_of<wide, Program, reduce_shape<Program, Operation, element_access>>(gpu, whole);
  const plan_tuning& tuning = *call.device.tuning;
  const access_plan access = plan_access(call);
  const index_t group_size = work.reduced.size();

  if constexpr (MostAxes > 1 && (Operation::commutes || !std::is_same_v<Output, constructed_at>) &&
                sizeof(total_of<Operation>) <= 64 && may_use_boxes<Program>) {
    using kernel = reduce_boxes_kernel<Program, Operation, Output>;
    thread_local last_tiling<reduction_tiling<operands - 2>, operands> last;
    const int join_bytes = block_reduce_bytes<true, Operation>(call.device.block_size);
    const bool fits = Operation::commutes ? join_bytes <= call.device.shared_bytes
                                          : work.reduced.rank == 1 &&
                                                group_size <= tuning.longest_ordered_group /
                                                                  larger(bytes_moved<Program>(false), 1);
    if (!fits && !Operation::commutes && crossing_axis(whole) != whole.rank - 1) trace.note(why_no_order);
    if (const auto& tiling = last.tiling;
        fits && last.suits(call, access, work.groups.rank, !Operation::commutes)) {
      trace.print("tiled", whole.extents(), chunk_bytes);
      const int shared_bytes = larger(tiling.shared_bytes, Operation::commutes ? join_bytes : 0);
      const index_t sets = tiling.grid.tiles / tiling.tiles_per_set;
      const index_t blocks = blocks_for_sets(sets, detail::blocks_at_once<kernel>(gpu, shared_bytes), tuning);
      const split_plan plan =
          plan_splits(tiling.tiles_per_set, blocks, sets, tuning.tapered_box_rounds, tuning);
      const split_rows<Operation> grid{in_clusters(plan, 1 << tiling.thread_bits, tuning)};
      const kernel boxes{program, op, output, tiling, group_size, grid};
      return detail::launch_splits(gpu, boxes, sets * tiling.groups.value(), shared_bytes);
    }
  } else if (crossing_axis(whole) != whole.rank - 1) {
    trace.note(Operation::commutes ? why_no_boxes : why_no_order);
  }

  detail::with_access<wide>(whole, access, trace, [&]<class Access>(Access /*tag*/) {
    using kernel = reduce_kernel<Program, Operation, Output, Access, MostAxes>;
    constexpr fragment_shape shape = kernel::shape::value();
    const auto rows =
        detail::plan_rows<operands, MostAxes>(call, work.reduced, shape, access, !Operation::commutes);
    const int block_size = call.device.block_size;
    const int shared_bytes = block_reduce_bytes<false, Operation>(block_size);
    const index_t count = work.groups.size();
    const bool is_small = count * rows.fragments <= index_t{call.device.processors} * block_size;
    const index_t at_once =
        is_small ? call.device.processors : detail::blocks_at_once<kernel>(gpu, shared_bytes);
    const int threads =
        threads_per_row(block_size, at_once, count, rows.fragments, work.groups_are_neighbours());
    const index_t sets = ceil_div(count, block_size / threads);
    const split_plan plan =
        plan_splits(ceil_div(rows.fragments, threads), at_once, sets, tuning.tapered_row_rounds, tuning);
    const auto groups = walk_of<operands, MostAxes>(work.groups, work.groups.rank);
    const auto first = first_offsets<operands>(work.groups);
    const int early_blocks = early_blocks_of(plan, count, call.device);
    const kernel by_rows{program, op,          output, {rows}, groups, first, group_size, lowest_bit(threads),
                         {plan},  early_blocks};
    detail::launch_splits(gpu, by_rows, count, shared_bytes);
  });
}

}  // namespace seethru::detail
