// How a block shares a tile out among its warps.
#pragma once

#include <seethru/gpu/thread/lanes.hpp>
#include <seethru/program/tile.hpp>
#include <seethru/tuning/kernels.hpp>

namespace seethru::detail {

/// A tile has so many warp tiles whatever the number of warps, so that no result depends on their width.
inline constexpr int warp_tiles = 8;

/// Calls `visit(range, its number)` for each warp tile that is this warp's. They hold mostly whole rounds,
/// and whole words of flags unless all but the first start `early`, by fewer than 128 positions.
SEETHRU_DEVICE void for_warp_tiles(const thread_block auto& block, const tile_range& tile, const auto& visit,
                                   int early = 0) {
  const int unit = tile.end > kernel_tuning::long_tile ? 512 : 128;
  const int length = (((tile.end + warp_tiles - 1) / warp_tiles) + unit - 1) & -unit;
  SEETHRU_NO_UNROLL
  for (int w = detail::warp_of(block); w < warp_tiles; w += detail::warp_count(block)) {
    const auto start_of = [&](int number) { return smaller(larger((number * length) - early, 0), tile.end); };
    visit(tile_range{tile.base, start_of(w), w + 1 == warp_tiles ? tile.end : start_of(w + 1)}, w);
  }
}

}  // namespace seethru::detail
