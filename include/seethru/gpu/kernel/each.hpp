// Runs a program once at every position: a fragment for each thread, or a box tile for each
// block.
#pragma once

#include <seethru/gpu/block/boxes.hpp>
#include <seethru/gpu/thread/prefetch.hpp>
#include <seethru/gpu/thread/row_fragments.hpp>
#include <seethru/program/actions.hpp>

namespace seethru::detail {

/// Runs a program on a fragment's full vectors, in registers, and stores them. The whole warp must come here.
template <class Program, class Rows>
SEETHRU_DEVICE void run_fragment(const thread_block auto& block, const Program& program,
                                 fragment<Rows>& mine) {
  using shape = typename Rows::shape;
  // `for_each` stores between its loads, so only a prefetch lets them overlap.
  SEETHRU_UNROLL
  for (int u = 1; is_for_each<Program> && u < shape::vectors; ++u) {
    if (mine.is_full(u)) detail::prefetch_operands<cache::l1, false>(program, mine.offsets_of(u, 0));
  }
  SEETHRU_UNROLL
  for (int u = 0; u < shape::vectors; ++u) {
    if (!mine.is_full(u)) continue;
    mine.open(u);
    SEETHRU_UNROLL
    for (int k = 0; k < shape::elements; ++k) program.at(typename fragment<Rows>::position{mine, u, k});
    mine.close(u);
  }
  mine.store(block, block.shared() + ((block.thread() - detail::lane_of(block)) * shape::exchange_bytes));
}

/// Runs it on the rest, an element at a time.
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
    detail::run_fragment(block, program, mine);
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
