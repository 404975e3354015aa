// Reduces and then transforms each group, on a GPU.
#pragma once

#include <seethru/gpu/kernel/transform_boxes.hpp>
#include <seethru/gpu/kernel/transform_rows.hpp>
#include <seethru/gpu/kernel/transform_segments.hpp>
#include <seethru/gpu/launch/facts.hpp>
#include <seethru/gpu/plan/teams.hpp>

namespace seethru::detail {

/// Whether a box tile has room for a whole group, or for a strip of them if they lie side by side.
SEETHRU_PLANNING inline bool fits_in_boxes(const reduction& work, const call_facts& call, bool keeps_order) {
  index_t bytes = 0;
  for (const operand_traits& operand : call.operands) bytes += operand.bytes;
  const index_t strip = work.groups_are_neighbours() ? smaller(work.groups.size(), striped_threads / 2) : 1;
  return work.reduced.rank < (keeps_order ? 2 : most_tile_axes) &&
         work.reduced.size() <= call.device.tuning->box_budget / 2 / larger(bytes * strip, 1);
}

/// Returns false, having done nothing, if box tiles would not help.
template <gpu_backend Backend, class Program, class Operation, class Output>
SEETHRU_PLANNING bool try_transform_boxes(const Backend& gpu, const Program& program, const Operation& op,
                                          const reduction& work, const Output& output, const call_facts& call,
                                          access_plan access, call_trace& trace) {
  using kernel = transform_boxes_kernel<Program, Operation, Output>;
  const plan_tuning& tuning = *call.device.tuning;
  const index_t length = call.work.extent[call.work.rank - 1];
  const int elements = access.kind == access_kind::element ? 1 : call.wide.elements;
  const bool has_tails = elements == 1 || access.peel.most > 0 || length % elements != 0;
  access.suits_rows = length >= larger(elements, 4) * (has_tails ? tuning.shortest_team_row_with_tails
                                                                 : tuning.shortest_team_row);

  thread_local last_tiling<reduction_tiling<kernel::arrays>, kernel::arrays + 2> last;
  if (!fits_in_boxes(work, call, !Operation::commutes) ||
      !last.suits(call, access, work.groups.rank, !Operation::commutes, true))
    return false;
  const int shared_bytes =
      last.tiling.shared_bytes + block_reduce_bytes<true, Operation>(call.device.block_size);
  if (shared_bytes > call.device.shared_bytes) return false;
  trace.print("tiled", call.work.extents(), chunk_bytes);
  detail::launch(gpu, kernel{program, op, output, last.tiling, work.reduced.size()}, last.tiling.grid.tiles,
                 shared_bytes);
  return true;
}

template <class Access, int MostAxes, bool Striped, gpu_backend Backend, class Program, class Operation,
          class Output>
SEETHRU_PLANNING void launch_teams(const Backend& gpu, const Program& program, const Operation& op,
                                   const reduction& work, const Output& output, const call_facts& call,
                                   const access_plan& access, const team_plan& team) {
  using kernel = transform_rows_kernel<Program, Operation, Output, Access, MostAxes, Striped>;
  constexpr int operands = kernel::operands;
  constexpr fragment_shape shape = kernel::shape::value();
  const gpu_limits& device = call.device;
  const index_t groups = work.groups.size();
  const index_t sets = ceil_div(groups, device.block_size >> team.team_bits);
  const index_t splits = team.splits;

  auto rows = detail::plan_rows<operands, kernel::row_axes>(call, work.reduced, shape, access, false);
  rows.outer = walk_of<operands, kernel::row_axes - 1>(work.reduced, work.reduced.rank - 1);
  kernel by_teams{program,
                  op,
                  output,
                  rows,
                  team,
                  walk_of<operands, MostAxes>(work.groups, work.groups.rank),
                  first_offsets<operands>(work.groups),
                  work.reduced.size(),
                  {groups, divisor<std::uint64_t>(splits)},
                  sets * splits};
  const int shared_bytes =
      kernel::exchange_offset(device.block_size) + (device.block_size * kernel::shape::exchange_bytes);
  if (splits == 1) {
    by_teams.is_early = sets <= device.tuning->early_blocks * device.processors;
    return detail::launch(gpu, by_teams, sets, shared_bytes);
  }

  const scratch_array<std::uint64_t> slots(gpu, groups * splits * slots_for<total_of<Operation>>);
  by_teams.grid.slots = slots.data();
  by_teams.lag = by_teams.tasks;
  if (device.starts_blocks_in_order && detail::blocks_may_wait(gpu)) {
    const index_t running = detail::blocks_at_once<kernel>(gpu, shared_bytes);
    by_teams.lag = smaller(by_teams.tasks, splits + (running * device.tuning->split_lag_percent / 100));
    return detail::launch(gpu, by_teams, by_teams.tasks + by_teams.lag, shared_bytes);
  }
  // Where no block may wait for another, one launch reduces all splits, and a second transforms them.
  detail::launch(gpu, by_teams, by_teams.tasks, shared_bytes);
  by_teams.first_task = by_teams.tasks;
  detail::launch(gpu, by_teams, by_teams.tasks, shared_bytes);
}

template <int MostAxes, gpu_backend Backend, class Program, reducing Operation, class Output>
SEETHRU_PLANNING void launch_transform_groups(const Backend& gpu, const Program& program, const Operation op,
                                              const reduction& work, const Output& output,
                                              call_trace& trace) {
  static_assert(!owns_resources<typename Operation::partial>,
                "seethru: on a GPU a reduction's values must be copyable as bytes");
  using wide = transform_shape<Program, Operation, aligned_access>;
  const auto whole = work.whole<operands_t<Program>::size + 2>();
  const auto call =
      detail::facts_of<wide, Program, transform_shape<Program, Operation, element_access>>(gpu, whole);
  access_plan access = plan_access(call);
  const auto teams_of = [&](const fragment_shape& shape, bool is_striped) {
    return plan_teams(team_job_of(work, shape.elements, 8 * slots_for<total_of<Operation>>, is_striped,
                                  !Operation::commutes),
                      call.device);
  };

  if constexpr (MostAxes > 1 && sizeof(total_of<Operation>) <= 64) {
    if constexpr (may_use_boxes<Program>) {
      if (detail::try_transform_boxes(gpu, program, op, work, output, call, access, trace)) return;
    }
    if constexpr (Operation::commutes) {
      if (work.groups_are_neighbours()) {
        access_plan by_element = plan_element_access(call);
        by_element.peel = {};
        by_element.explain(trace);
        trace.print("columns", whole.extents());
        return detail::launch_teams<element_access, MostAxes, true>(
            gpu, program, op, work, output, call, by_element, teams_of(call.by_element, true));
      }
    }
  }
  const team_plan team = teams_of(access.kind == access_kind::element ? call.by_element : call.wide, false);
  if (access.kind == access_kind::aligned && team.rows > 1) access.kind = access_kind::shifted;
  detail::with_access<wide>(whole, access, trace, [&]<class Access>(Access /*tag*/) {
    detail::launch_teams<Access, MostAxes, false>(gpu, program, op, work, output, call, access, team);
  });
}

/// `loader` has the whole program, and `results` the result of each segment.
template <gpu_backend Backend, class Offsets, class Loader, class Results>
SEETHRU_PLANNING void launch_transform_segments(const Backend& gpu, const segment_heads<Offsets>& heads,
                                                const Loader& loader, const Results& results) {
  const gpu_limits device = gpu.limits();
  const plan_tuning& tuning = *device.tuning;
  const index_t filling_blocks = tuning.team_threads * device.processors / device.block_size;
  const index_t share = ceil_div(heads.items(), filling_blocks * warp_tiles);
  const index_t longest =
      smaller(tuning.segment_tile_bytes / larger(Loader::bytes + Loader::bytes_written, 1),
              tuning.longest_segment_tile);
  const auto tile_size =
      static_cast<int>(power_of_two_from(larger(smaller(share, longest), tuning.shortest_segment_tile)));
  const index_t blocks = ceil_div(heads.items(), index_t{tile_size} * warp_tiles);
  using kernel = transform_segments_kernel<Offsets, Loader, Results>;
  detail::launch(gpu, kernel{heads, loader, results, tile_size, blocks}, blocks,
                 device.block_size * kernel::thread_bytes);
}

}  // namespace seethru::detail
