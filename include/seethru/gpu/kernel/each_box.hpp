// Runs a program at every position, a tile at a time in shared memory: for arrays that disagree on their
// fastest axis, and for rows too short to cut into packs.
#pragma once

#include <seethru/gpu/block/boxes.hpp>
#include <seethru/gpu/plan/box_choice.hpp>
#include <seethru/platform/trace.hpp>

namespace seethru::detail {

template <class Program>
using tiles_for = tiles<operands_t<Program>, operands_t<Program>::size>;

template <class Program>
struct each_tile_kernel {
  static constexpr int resident_blocks = 4;

  Program program;
  tiles_for<Program> tiled;

  template <class Block>
  SEETHRU_DEVICE void operator()(const Block& block) const {
    const auto tile = tiled.locate(block.index());

    const auto origin = tiled.load(block, tile);

    SEETHRU_NO_UNROLL
    for (int item = block.thread(); item < tiled.items.count; item += block.size()) {
      const auto start = tiled.items.start(origin, item);
      const tile_position<operands_t<Program>::size + 1> first(block.shared(), start);
      first.along(tiled.steps, 0, tiled.items.loop.length(tile, start),
                  [&](const auto& position, int /*k*/) { program.at(position); });
    }
    tiled.store(block, tile);
  }
};

/// Returns false, having done nothing, if tiles would not help.
template <class Backend, class Program, int Operands>
SEETHRU_PLANNING bool try_each_tile(const Backend& gpu, const Program& program, const layout<Operands>& all,
                                    bool rows_suit, call_trace& trace) {
  using tiled_type = tiles_for<Program>;
  const layout<Operands> work = tiled_type::boxes_only(all);
  const gpu_limits limits = gpu.limits();
  if (!detail::wants_tiles(work, rows_suit) || !fits_in_arguments<each_tile_kernel<Program>>(limits, trace))
    return false;

  auto plan_found = detail::remembered(work, limits, [&]() -> maybe<tiled_type> {
    const auto no_extra_cost = [](const tile_extents& /*tile*/) { return 0.0; };
    const tile_extents tile = tile_grower(work, tile_budget(limits.shared_bytes), no_extra_cost).grow();
    const tile_grid<Operands> grid(work, tile);
    if (!is_worthwhile(tile, grid.tiles)) return {};
    return maybe<tiled_type>(
        {work, detail::plan_patches(work, tile, limits.block_size, tile_room(limits.shared_bytes)), grid,
         limits.block_size});
  });
  if (!plan_found) return false;
  tiled_type& tiled = *plan_found;

  tiled.aim_at(work);
  trace.print("tiled", work.extents(), chunk_bytes);
  gpu.launch(each_tile_kernel<Program>{program, tiled}, tiled.grid.tiles, tiled.shared_bytes);
  return true;
}

}  // namespace seethru::detail
