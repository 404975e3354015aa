// Reduces groups through box tiles: for columns, short rows, and arrays that disagree on their fastest axis.
// A block takes one split of the tiles of a set of groups. Unless the operation commutes, a tile holds its
// groups whole.
#pragma once

#include <seethru/gpu/block/boxes.hpp>
#include <seethru/gpu/grid/last_block.hpp>

namespace seethru::detail {

template <class Program, class Operation, class Output>
struct reduce_boxes_kernel {
  using operands = operands_t<Program>;
  using position = offsets<operands::size + 3>;
  static constexpr int group_number = operands::size;
  static constexpr int key = operands::size + 1;
  static constexpr int resident_blocks = kernel_tuning::box_blocks;

  Program program;
  Operation op;
  Output output;
  reduction_tiling<operands::size> tiling;
  index_t group_size;
  split_rows<Operation> grid;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    if (tiling.holds_whole_groups) return reduce_whole_groups(block);
    if constexpr (Operation::commutes) reduce_split(block);
  }

 private:
  SEETHRU_DEVICE void reduce_split(const thread_block auto& block) const {
    const auto [set, split] = grid.place_of(block.index());
    auto rank = static_cast<std::uint32_t>(block.thread());
    const auto group = static_cast<int>(tiling.groups.split(rank));
    const row_threads<true> threads{tiling.thread_bits, static_cast<int>(rank), groups()};
    const bool is_busy = (threads.rank >> threads.bits) == 0;

    // Each thread totals its items of its group, in each tile of the split.
    total_of<Operation> total;
    const index_t first = grid.rounds_before(split);
    SEETHRU_NO_UNROLL
    for (index_t round = first; round < smaller(first + grid.rounds_in(split), tiling.tiles_per_set);
         ++round) {
      const auto tile = tiling.grid.locate((set * tiling.tiles_per_set) + round);
      const position origin = detail::load_boxes(block, program, tiling, tile, block.shared());
      total_of<Operation> in_tile;
      SEETHRU_NO_UNROLL
      for (int item = is_busy ? block.thread() : tiling.items.count; item < tiling.items.count;
           item += groups() << threads.bits) {
        const position start = tiling.items.starts.after(origin, item);
        const int length = tiling.items.loop.length(tile, start);
        for_lines(tile, start, [&](const position& line) {
          detail::append(op, in_tile, reduce_line(block, line, length));
        });
      }
      detail::append(op, total, in_tile);
      block.barrier();
    }

    // Join all threads of all splits. A group past the edge of the input has no total.
    const index_t row = is_busy ? (set * groups()) + group : -1;
    if (!detail::grid_reduce(block, op, total, threads, grid, {set, split}, row, block.shared()) || !total)
      return;
    const index_t first_group = tiling.grid.locate(set * tiling.tiles_per_set).origin.of[group_number];
    output(first_group + tiling.items.starts.after({}, group).of[group_number],
           op.finish(*total, group_size));
  }

  SEETHRU_DEVICE int groups() const { return static_cast<int>(tiling.groups.value()); }

  /// A thread takes a line of groups, and needs no other's totals.
  SEETHRU_DEVICE void reduce_whole_groups(const thread_block auto& block) const {
    const auto tile = tiling.grid.locate(block.index());
    const position origin = detail::load_boxes(block, program, tiling, tile, block.shared());
    const int length = tiling.items.loop.count;
    SEETHRU_NO_UNROLL
    for (int item = block.thread(); item < groups(); item += block.size()) {
      for_lines(tile, tiling.items.starts.after(origin, item), [&](const position& start) {
        auto total = reduce_line(block, start, length);
        SEETHRU_NO_UNROLL
        for (int later = groups(); later < tiling.items.count; later += groups())
          detail::replace(
              total, op.combine(total, reduce_line(block, tiling.items.starts.after(start, later), length)));
        output(start.of[group_number], op.finish(total, group_size));
      });
    }
  }

  /// Calls `visit(its start)` for each line of the item at `start`.
  SEETHRU_DEVICE void for_lines(const auto& tile, position start, const auto& visit) const {
    SEETHRU_NO_UNROLL
    for (int left = tiling.items.outer_loop.length(tile, start); left > 0;
         --left, start.advance(tiling.items.outer_loop.step, 1))
      visit(start);
  }

  SEETHRU_DEVICE typename Operation::partial reduce_line(const thread_block auto& block,
                                                         const position& start, int length) const {
    if constexpr (pivoting<Operation>) {
      total_of<Operation> total;
      SEETHRU_NO_UNROLL
      for (int first = 0; first < length; first += longest_pivoted) {
        detail::append(op, total,
                       accumulate(block, start.after(tiling.items.loop.step, first),
                                  smaller(length - first, longest_pivoted)));
      }
      return *total;
    } else {
      return accumulate(block, start, length);
    }
  }

  /// A piece of a line, in one accumulator.
  SEETHRU_DEVICE typename Operation::partial accumulate(const thread_block auto& block, const position& start,
                                                        int length) const {
    const box_position<operands::size + 3> first(block.shared(), start);
    auto state = op.start(detail::read(program, first));
    first.after(tiling.steps[0]).along(tiling.steps, 1, length, [&](const auto& later, int k) {
      op.extend(state, detail::read(program, later), k);
    });
    return op.close(state, start.of[key], tiling.items.loop.step.of[key]);
  }
};

}  // namespace seethru::detail
