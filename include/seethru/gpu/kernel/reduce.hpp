// Reduces each group on a GPU, in one launch. A team of threads takes one part of a group; where a group has
// several parts, the last block to finish joins them. The order of every addition is fixed by the plan alone.
#pragma once

#include <cstdint>

#include <seethru/gpu/block/reduce.hpp>
#include <seethru/gpu/kernel/reduce_boxes.hpp>
#include <seethru/gpu/plan/splits.hpp>
#include <seethru/gpu/thread/fragment.hpp>
#include <seethru/layout/reduction.hpp>

namespace seethru::detail {

template <class Program, class Operation, class Access>
using reduce_packing =
    packing_for<Program, Access, std::is_same_v<Access, aligned_access> && Operation::commutes ? 8 : 4,
                static_cast<int>(
                    larger(sizeof(typename Operation::partial), sizeof(source_value_t<Program>)))>;

template <class Program, class Operation, class Output, class Access, int MostAxes>
struct reduce_kernel {
  using packing = reduce_packing<Program, Operation, Access>;
  static constexpr int operands = packing::count + 2;
  static constexpr int key = key_operand<operands>;
  using rows_type = row_packs<packing, Access, operands, MostAxes, !Operation::commutes>;
  using batch_type = batch<operands_t<Program>, rows_type>;
  using total_type = total_of<Operation>;

  static constexpr int resident_blocks = packing::packs > 1 && sizeof(total_type) <= 32 ? 3 : 1;

  Program program;
  Operation op;
  Output output;
  rows_type rows;
  walk<operands, MostAxes> group_walk;
  offsets<operands> first_group;
  index_t groups;
  index_t members;
  team_plan plan;
  divisor<std::uint64_t> sets;
  unsigned* tickets;
  total_type* partials;

  template <class Block>
  SEETHRU_DEVICE void operator()(const Block& block) const {
    const int team = 1 << plan.team_bits;
    const int member = block.thread() & (team - 1);
    auto later_parts = static_cast<std::uint64_t>(block.index());
    const auto set = static_cast<index_t>(sets.split(later_parts));
    const auto part = static_cast<index_t>(later_parts);
    const index_t group = (set * (block.size() >> plan.team_bits)) + (block.thread() >> plan.team_bits);
    const bool has_group = group < groups;
    const offsets<operands> origin =
        group_walk.after(first_group, static_cast<std::uint64_t>(has_group ? group : 0));

    total_type total = fold_part(block, origin, part, has_group ? rows.batches : 0);
    // Twice round, if this is the last block of several: first for its own part, then for all of them.
    SEETHRU_NO_UNROLL
    for (bool is_whole = plan.parts() == 1;; is_whole = true) {
      detail::fold_team(block, op, total, team);
      if (is_whole) break;
      if (has_group && member == 0) partials[(part * groups) + group] = total;
      if (!detail::arrives_last(block, tickets + set, plan.parts())) return;
      total = detail::fold_share(op, partials + group, has_group ? plan.parts() : 0, groups, member,
                                 plan.team_bits);
    }
    if (has_group && member == 0) output(origin.of[group_operand<operands>], op.finish(*total, members));
  }

  /// This thread's share of a part, such that the team's shares are in order where order matters.
  template <class Block>
  SEETHRU_DEVICE total_type fold_part(const Block& block, const offsets<operands>& origin, index_t part,
                                      index_t end) const {
    // Threads take batches by turns. To keep order, each warp has a stretch of its own.
    const int team = 1 << plan.team_bits;
    const int member = block.thread() & (team - 1);
    const int lanes = Operation::commutes || team < block.warp_size() ? team : block.warp_size();
    const int lane = member & (lanes - 1);
    const int rounds = plan.rounds_in(part);
    index_t number = (plan.rounds_before(part) * team) + ((member - lane) * rounds) + lane;

    total_type total;
    SEETHRU_NO_UNROLL
    for (int round = 0; round < rounds; ++round, number += lanes) {
      batch_type mine(program, rows, origin, number, end);
      if constexpr (Operation::commutes) {
        // Single elements are too few bytes in flight. Wide loads are enough, and only lose by this.
        if (!packing::wide && lanes >= rows_type::stretch_threads && round + 1 < rounds)
          mine.prefetch_later(lanes, lane % rows_type::stretch_threads);
        add_batch(total, mine);
      } else {
        total_type in_order;
        add_batch(in_order, mine);
        detail::fold_lanes(block, op, in_order, lanes);
        if (lane == 0) detail::append(op, total, in_order);
      }
    }
    return total;
  }

  SEETHRU_DEVICE void add_batch(total_type& total, batch_type& mine) const {
    // To keep order, a batch with a ragged end goes wholly through the plain loop.
    const bool all_plain = !Operation::commutes && mine.may_be_ragged();
    if (mine.is_full(0) && !all_plain) detail::append(op, total, fold_full(mine));
    if (!mine.may_be_ragged()) return;
    mine.for_ragged(all_plain, [&](const offsets<operands>& start, int count) {
      const auto element = [&](int k) -> read_t<Program> {
        return detail::read(program, start.after(rows.step, k));
      };
      detail::append(op, total, detail::fold_run(op, count, element, start.of[key], rows.step.of[key]));
    });
  }

  /// The full packs make one run, or two interleaved ones, whose instructions need not wait for each other.
  SEETHRU_DEVICE typename Operation::partial fold_full(batch_type& mine) const {
    constexpr int ways = Operation::commutes && packing::elements >= 4 ? 2 : 1;
    const auto element = [&](int u, int k) -> read_t<Program> {
      return detail::read(program, typename batch_type::position{mine, u, k});
    };
    mine.open(0);
    auto even = op.start(element(0, 0));
    auto odd = ways == 2 ? op.start(element(0, 1)) : even;
    SEETHRU_UNROLL
    for (int u = 0; u < packing::packs; ++u) {
      if (!mine.is_full(u)) continue;  // Clang does not unroll a long loop that may end early
      if (u > 0) mine.open(u);
      SEETHRU_UNROLL
      for (int k = u == 0 ? ways : 0; k < packing::elements; k += ways) {
        op.extend(even, element(u, k), (u * rows.gap()) + k);
        if (ways == 2) op.extend(odd, element(u, k + 1), (u * rows.gap()) + k);
      }
    }
    const auto first = op.close(even, mine.in_pack(0, 0).of[key], rows.step.of[key]);
    return ways == 2 ? op.combine(first, op.close(odd, mine.in_pack(0, 1).of[key], rows.step.of[key]))
                     : first;
  }
};

template <int MostAxes, class Backend, class Program, class Operation, int Operands, class Output>
  requires Backend::is_gpu
SEETHRU_PLANNING void run_reduce(const Backend& gpu, const Program& program, const Operation op,
                                 const reduction<Operands>& work, const Output& output, call_trace& trace) {
  static_assert(!owns_resources<typename Operation::partial>,
                "seethru: on a GPU a reduction's values must be copyable as bytes");
  using wide_packing = reduce_packing<Program, Operation, aligned_access>;
  const layout<Operands> whole = work.whole();
  const access_plan access =
      detail::plan_access<wide_packing, reduce_packing<Program, Operation, element_access>>(whole);
  if constexpr (MostAxes > 1 && Operation::commutes && sizeof(total_of<Operation>) <= 64 &&
                reduction_tiles<Program>::possible) {
    if (detail::try_reduce_tiles(gpu, program, op, work, access.suits_rows, output, trace)) return;
  } else if (detail::crossing_axis(whole) != whole.rank - 1) {
    trace.note(Operation::commutes ? why_no_tiles : "tiles would not keep a fold's order");
  }
  access.explain(trace);
  trace.print(whole.rank == 1 ? "flat" : "rows", whole.extents(), access.width);

  detail::with_access<wide_packing>(access.kind, [&]<class Access>(Access /*tag*/) {
    using kernel = reduce_kernel<Program, Operation, Output, Access, MostAxes>;
    const typename kernel::rows_type rows(work.members, whole, access.skew);
    const index_t groups = work.groups.size();
    const gpu_limits limits = gpu.limits();
    const bool is_small = groups * rows.batches <= index_t{limits.processors} * limits.block_size;
    const index_t enough_blocks =
        is_small ? limits.processors : gpu.template blocks_at_once<kernel>(team_shared_bytes<Operation>);
    const team_plan plan =
        plan_teams(limits.block_size, enough_blocks, groups, rows.batches, work.groups_are_neighbours());
    const workspace scratch =
        plan.parts() == 1 ? workspace()
                          : workspace(gpu, plan.sets, groups * plan.parts() * sizeof(total_of<Operation>));
    gpu.launch(kernel{program,
                      op,
                      output,
                      rows,
                      {work.groups, work.groups.rank, false},
                      detail::first_offsets(work.groups),
                      groups,
                      work.members.size(),
                      plan,
                      divisor<std::uint64_t>(plan.sets),
                      scratch.tickets(),
                      static_cast<total_of<Operation>*>(scratch.data())},
               plan.sets * plan.parts(), team_shared_bytes<Operation>);
  });
}

}  // namespace seethru::detail
