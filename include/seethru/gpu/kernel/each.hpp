// Runs a program once at every position: a fragment for each thread, or a box tile for each
// block.
#pragma once

#include <seethru/gpu/block/boxes.hpp>
#include <seethru/gpu/thread/row_fragments.hpp>
#include <seethru/gpu/thread/run_fragment.hpp>

namespace seethru::detail {

/// Runs a program on the vectors of a fragment that are not full, an element at a time.
template <class Program, class Rows>
SEETHRU_DEVICE void run_tails(const Program& program, const Rows& rows, const fragment<Rows>& mine) {
  mine.for_tails(false, [&](const auto& first, int count) {
    SEETHRU_NO_UNROLL
    for (int k = 0; k < count; ++k) program.at(first.after(rows.step, k));
  });
}

template <class Program, class Access, int MostAxes>
struct each_kernel {
  using shape = shape_for<Program, Access>;
  using rows_type = row_fragments<shape, operands_t<Program>::size, MostAxes>;
  static constexpr int resident_blocks = shape::resident_blocks;

  Program program;
  rows_type rows;
  typename rows_type::position origin;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    fragment<rows_type> mine(
        program, rows, rows.locate(origin, (block.index() * block.size()) + block.thread(), rows.fragments));
    detail::run_fragment(block, program, mine, block.shared());
    if (rows.may_have_tails(mine)) detail::run_tails(program, rows, mine);
  }
};

/// For arrays that disagree on their fastest axis, and for rows too short to cut into vectors.
template <class Program>
struct each_box_kernel {
  using operands = operands_t<Program>;
  static constexpr int resident_blocks = kernel_tuning::box_blocks;

  Program program;
  box_tiling<operands::size, operands::size> tiling;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const auto tile = tiling.grid.locate(block.index());
    const auto origin = detail::load_boxes(block, program, tiling, tile, block.shared());

    SEETHRU_NO_UNROLL
    for (int item = block.thread(); item < tiling.items.count; item += block.size()) {
      const auto start = tiling.items.starts.after(origin, item);
      const box_position<operands::size + 1> first(block.shared(), start);
      first.along(tiling.steps, 0, tiling.items.loop.length(tile, start),
                  [&](const auto& position, int /*k*/) { program.at(position); });
    }

    detail::store_boxes(block, program, tiling, tile, block.shared());
  }
};

}  // namespace seethru::detail
