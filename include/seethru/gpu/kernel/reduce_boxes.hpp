// Reduces groups through box tiles: for columns, short rows, and arrays that disagree on their fastest axis.
// A block takes one split of the tiles of a set of groups. Unless the operation commutes, a tile holds its
// groups whole.
#pragma once

#include <seethru/gpu/block/box_groups.hpp>
#include <seethru/gpu/grid/reduce.hpp>

namespace seethru::detail {

template <class Program, class Operation, class Output>
struct reduce_boxes_kernel {
  using operands = operands_t<Program>;
  using position = offsets<operands::size + 3>;
  static constexpr int group_number = operands::size;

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
      if (is_busy)
        detail::append(op, total, detail::reduce_box_share(block, op, program, tiling, tile, origin));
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
    detail::for_whole_groups(block, tiling, tile, origin, [&](const position& start) {
      output(start.of[group_number],
             op.finish(detail::reduce_whole_group(block, op, program, tiling, start), group_size));
    });
  }
};

}  // namespace seethru::detail
