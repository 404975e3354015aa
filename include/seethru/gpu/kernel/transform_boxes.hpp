// Reduces and then transforms groups that a box tile holds whole: short rows, short columns, and those of
// arrays that disagree on their fastest axis.
#pragma once

#include <seethru/gpu/block/box_groups.hpp>
#include <seethru/gpu/block/reduce.hpp>
#include <seethru/program/group_result.hpp>

namespace seethru::detail {

template <class Program, class Operation, class Output>
struct transform_boxes_kernel {
  static constexpr int arrays = operands_t<Program>::size;
  using position = offsets<arrays + 3>;
  using result_type = typename Operation::result;
  static constexpr int group_number = arrays;
  static constexpr int resident_blocks = kernel_tuning::box_blocks;

  Program program;
  Operation op;
  Output output;
  reduction_tiling<arrays> tiling;
  index_t group_size;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const auto tile = tiling.grid.locate(block.index());
    const position origin = detail::load_boxes(block, program, tiling, tile, block.shared());
    if (tiling.holds_whole_groups) {
      detail::for_whole_groups(block, tiling, tile, origin,
                               [&](const position& start) { take_group(block, start); });
    } else if constexpr (Operation::commutes) {
      share_group(block, tile, origin);
    }
    detail::store_boxes(block, program, tiling, tile, block.shared());
  }

 private:
  SEETHRU_DEVICE void take_group(const thread_block auto& block, const position& start) const {
    const result_type result = op.finish(
        detail::reduce_whole_group(block, op, detail::reduced_part(program), tiling, start), group_size);
    output(start.of[group_number], result);
    const auto transform = [&](const position& line) {
      transform_line(block, line, tiling.items.loop.count, result);
    };
    transform(start);
    detail::for_later_lines(tiling, start, transform);
  }

  /// Totals are joined in the shared memory after the boxes.
  SEETHRU_DEVICE void share_group(const thread_block auto& block, const auto& tile,
                                  const position& origin) const {
    auto rank = static_cast<std::uint32_t>(block.thread());
    const auto group = static_cast<int>(tiling.groups.split(rank));
    const row_threads<true> threads{tiling.thread_bits, static_cast<int>(rank),
                                    static_cast<int>(tiling.groups.value())};
    const bool is_busy = (threads.rank >> threads.bits) == 0;
    total_of<Operation> total;
    if (is_busy)
      total = detail::reduce_box_share(block, op, detail::reduced_part(program), tiling, tile, origin);
    detail::block_reduce(block, op, total, threads, block.shared() + tiling.shared_bytes);
    detail::block_broadcast(block, total, threads, block.shared() + tiling.shared_bytes);

    // A group past the edge of the input has no total.
    if (!is_busy || !total) return;
    const result_type result = op.finish(*total, group_size);
    if (threads.rank == 0) output(tiling.items.starts.after(origin, group).of[group_number], result);
    detail::for_box_share(block, tiling, tile, origin, [&](const position& line, int length) {
      transform_line(block, line, length, result);
    });
  }

  SEETHRU_DEVICE void transform_line(const thread_block auto& block, const position& start, int length,
                                     const result_type& result) const {
    const given_result<Program, result_type> finishing{program, result};
    box_position<arrays + 3>(block.shared(), start)
        .along(tiling.steps, 0, length, [&](const auto& at, int /*k*/) { finishing.at(at); });
  }
};

}  // namespace seethru::detail
