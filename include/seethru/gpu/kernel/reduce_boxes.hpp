// Reduces groups a tile at a time in shared memory: for columns, short rows, and arrays that disagree on
// their fastest axis. The operation must commute. A block takes one part of the tiles of a set of groups.
#pragma once

#include <bit>
#include <cstdint>

#include <seethru/gpu/block/boxes.hpp>
#include <seethru/gpu/block/reduce.hpp>
#include <seethru/gpu/plan/box_reduction.hpp>
#include <seethru/platform/trace.hpp>

namespace seethru::detail {

template <class Program>
struct reduction_tiles : tiles<operands_t<Program>, operands_t<Program>::size + 2> {
  int groups;      ///< In a tile; or lines of them, if it holds them whole.
  int slice_bits;  ///< 2^slice_bits threads share a group.
  index_t member_tiles;
  bool holds_whole_groups;
};

template <class Program, class Operation, class Output>
struct reduce_tiles_kernel {
  static constexpr int resident_blocks = 4;
  static constexpr int operands = operands_t<Program>::size + 2;
  static constexpr int key = key_operand<operands>;
  static constexpr int group_number = group_operand<operands>;
  using position = typename reduction_tiles<Program>::position;
  using total_type = total_of<Operation>;

  Program program;
  Operation op;
  Output output;
  reduction_tiles<Program> tiled;
  part_plan plan;
  int cluster_bits;
  divisor<std::uint32_t> sets;
  divisor<std::uint32_t> groups;
  index_t members;
  unsigned* tickets;
  total_type* partials;

  template <class Block>
  SEETHRU_DEVICE void operator()(const Block& block) const {
    auto part = static_cast<std::uint32_t>(block.index());
    const index_t set = sets.split(part);
    auto slice = static_cast<std::uint32_t>(block.thread());
    const auto group = static_cast<int>(groups.split(slice));
    const bool is_busy = (slice >> static_cast<unsigned>(tiled.slice_bits)) == 0;
    if (tiled.holds_whole_groups) return reduce_whole_groups(block);

    // Each thread totals its slice of its group in each tile.
    total_type total;
    const index_t first = plan.rounds_before(part);
    SEETHRU_NO_UNROLL
    for (index_t round = first; round < smaller(first + plan.rounds_in(part), tiled.member_tiles); ++round) {
      const auto tile = tiled.locate((set * tiled.member_tiles) + round);
      const position origin = tiled.load(block, tile);
      total_type in_tile;
      SEETHRU_NO_UNROLL
      for (int item = is_busy ? block.thread() : tiled.items.count; item < tiled.items.count;
           item += tiled.groups << tiled.slice_bits) {
        position start = tiled.items.start(origin, item);
        const int length = tiled.items.loop.length(tile, start);
        SEETHRU_NO_UNROLL
        for (int left = tiled.items.outer_loop.length(tile, start); left > 0;
             --left, start.advance(tiled.items.outer_loop.step, 1))
          detail::append(op, in_tile, fold_line(block, start, length));
      }
      detail::append(op, total, in_tile);
      block.barrier();
    }

    // The last block of each cluster of parts joins their totals, which make one part of the next level.
    const index_t pitch = index_t{sets.value()} * tiled.groups;
    total_type* kept = partials + (set * tiled.groups) + group;
    unsigned* ticket = tickets + set;
    SEETHRU_NO_UNROLL
    for (int parts = plan.parts(), mine = static_cast<int>(part);; mine >>= cluster_bits) {
      fold_slices(block, total, static_cast<int>(slice));
      if (parts == 1) break;
      if (slice == 0) kept[mine * pitch] = total;
      const int cluster = mine >> cluster_bits;
      const int eldest = cluster << cluster_bits;
      const auto count = static_cast<int>(smaller(parts - eldest, 1 << cluster_bits));
      if (!detail::arrives_last(block, ticket + (cluster * index_t{sets.value()}), count)) return;
      total = detail::fold_share(op, kept + (eldest * pitch), is_busy ? count : 0, pitch,
                                 static_cast<int>(slice), tiled.slice_bits);
      kept += parts * pitch;
      parts = ceil_shift(parts, cluster_bits);
      ticket += parts * index_t{sets.value()};
    }
    if (slice != 0 || !total) return;
    const index_t first_group = tiled.locate(set * tiled.member_tiles).origin.of[group_number];
    output(first_group + tiled.items.start({}, group).of[group_number], op.finish(*total, members));
  }

  /// A thread takes a line of groups, and needs no other's totals.
  template <class Block>
  SEETHRU_DEVICE void reduce_whole_groups(const Block& block) const {
    const auto tile = tiled.locate(block.index());
    const position origin = tiled.load(block, tile);
    const int length = tiled.items.loop.count;
    SEETHRU_NO_UNROLL
    for (int item = block.thread(); item < tiled.groups; item += block.size()) {
      position start = tiled.items.start(origin, item);
      SEETHRU_NO_UNROLL
      for (int left = tiled.items.outer_loop.length(tile, start); left > 0;
           --left, start.advance(tiled.items.outer_loop.step, 1)) {
        auto total = fold_line(block, start, length);
        SEETHRU_NO_UNROLL
        for (int later = tiled.groups; later < tiled.items.count; later += tiled.groups) {
          detail::replace(total,
                          op.combine(total, fold_line(block, tiled.items.start(start, later), length)));
        }
        output(start.of[group_number], op.finish(total, members));
      }
    }
  }

  template <class Block>
  SEETHRU_DEVICE typename Operation::partial fold_line(const Block& block, const position& start,
                                                       int length) const {
    const tile_position<operands + 1> first(block.shared(), start);
    auto run = op.start(detail::read(program, first));
    first.after(tiled.steps.times[0]).along(tiled.steps, 1, length, [&](const auto& later, int k) {
      op.extend(run, detail::read(program, later), k);
    });
    return op.close(run, start.of[key], tiled.items.loop.step.of[key]);
  }

  /// Joins each group's slices into the first. The whole block must come here.
  template <class Block>
  SEETHRU_DEVICE void fold_slices(const Block& block, total_type& total, int slice) const {
    auto* const slots = reinterpret_cast<unaligned_raw<total_type>*>(block.shared());
    SEETHRU_NO_UNROLL
    for (int half = (1 << tiled.slice_bits) / 2; half > 0; half /= 2) {
      block.barrier();
      if (half <= slice && slice < 2 * half)
        slots[block.thread() - (half * tiled.groups)] = unaligned_raw<total_type>::of(total);
      block.barrier();
      if (slice < half) detail::append(op, total, detail::total_from<Operation>(slots[block.thread()]));
    }
  }
};

/// Returns false, having done nothing, if tiles would not help.
template <class Backend, class Program, class Operation, int Operands, class Output>
SEETHRU_PLANNING bool try_reduce_tiles(const Backend& gpu, const Program& program, const Operation& op,
                                       const reduction<Operands>& all, bool rows_suit, const Output& output,
                                       call_trace& trace) {
  using kernel = reduce_tiles_kernel<Program, Operation, Output>;
  using tiled_type = reduction_tiles<Program>;
  const layout<Operands> work = tiled_type::boxes_only(all.whole());
  const gpu_limits limits = gpu.limits();
  const int slot_bytes = limits.block_size / 2 * static_cast<int>(sizeof(total_of<Operation>));
  if (!detail::wants_tiles(work, rows_suit) || slot_bytes > limits.shared_bytes ||
      !fits_in_arguments<kernel>(limits, trace))
    return false;

  auto plan_found = detail::remembered(work, limits, [&]() -> maybe<tiled_type> {
    const tile_plan<Operands> plan =
        reduction_tiler(work, all.groups.rank, limits.block_size).plan(limits.shared_bytes);
    const tile_grid<Operands> grid(work, plan.tile);
    if (!is_worthwhile(plan.tile, grid.tiles)) return {};
    const reduction_tile<Operands> part(work, all.groups.rank, plan.tile);
    index_t group_items = 1;
    for (const item_order::digit& digit : plan.order.digits)
      group_items *= digit.axis < all.groups.rank ? digit.count : 1;
    return maybe<tiled_type>({{work, plan, grid, limits.block_size},
                              static_cast<int>(group_items),
                              std::countr_zero(static_cast<unsigned>(part.slices(limits.block_size))),
                              part.member_tiles,
                              part.holds_whole_groups(limits.block_size)});
  });
  if (!plan_found) return false;
  tiled_type& tiled = *plan_found;

  tiled.aim_at(work);
  trace.print("tiled", work.extents(), chunk_bytes);
  const int shared_bytes = larger(tiled.shared_bytes, slot_bytes);
  const index_t sets = tiled.grid.tiles / tiled.member_tiles;
  const index_t blocks = blocks_for_sets(sets, gpu.template blocks_at_once<kernel>(shared_bytes));
  const part_plan plan(tiled.member_tiles, blocks, sets, /*worth_tapering=*/6);
  const join_plan join(plan.parts(), 1 << tiled.slice_bits);
  const workspace scratch = plan.parts() == 1
                                ? workspace()
                                : workspace(gpu, sets * join.tickets,
                                            sets * tiled.groups * join.totals * sizeof(total_of<Operation>));
  gpu.launch(kernel{program, op, output, tiled, plan, join.cluster_bits, divisor<std::uint32_t>(sets),
                    divisor<std::uint32_t>(tiled.groups), all.members.size(), scratch.tickets(),
                    static_cast<total_of<Operation>*>(scratch.data())},
             sets * plan.parts(), shared_bytes);
  return true;
}

}  // namespace seethru::detail
