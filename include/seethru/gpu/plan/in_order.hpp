// Sizes the tiles of a pass in order.
#pragma once

#include <seethru/backend/executor.hpp>
#include <seethru/gpu/kernel/in_order.hpp>

namespace seethru::detail {

struct ordered_job : pass_facts {
  index_t items;
  int state_bytes;
  int state_alignment;
  bool reduces_segments;

  int shared_bytes(const ordered_tiles& tiles, const gpu_limits& device) const {
    return state_alignment + (device.block_size * exchange_bytes) +
           (tiles.turns * (state_bytes + tiles.tile_bytes(*this)));
  }
};

/// Tiles are as large as can be, which spreads the cost of each, unless the device would then be idle.
SEETHRU_PLANNING inline ordered_tiles plan_ordered_tiles(const ordered_job& job, const gpu_limits& device) {
  constexpr int shortest = 1024;
  const plan_tuning& tuning = *device.tuning;
  const int bytes = larger(job.bytes, 1);
  index_t longest = tuning.longest_tile_bytes / bytes;
  if (job.reduces_segments) longest = tuning.segment_lane_bytes * device.narrowest_warp / larger(bytes, 4);
  // These sizes give each warp as much.
  const auto up_to = [](index_t most) {
    const int unit = most < index_t{8} * shortest ? shortest : 4 * shortest;
    return static_cast<int>(larger(most & -unit, shortest));
  };
  const index_t fills_device = job.items / (tuning.tiles_per_processor * device.processors);
  ordered_tiles tiles{up_to(clamped(fills_device, tuning.shortest_tile_bytes / bytes, longest)), 2};
  while (tiles.tile_size > shortest && job.shared_bytes(tiles, device) > device.large_shared_bytes)
    tiles.tile_size = up_to(tiles.tile_size - 1);

  const int room = larger(device.shared_bytes, device.large_shared_bytes);
  if (job.shared_bytes(tiles, device) > room) tiles.turns = 1;
  require(job.shared_bytes(tiles, device) <= room,
          "the reducer's partial results are too large for shared memory", ": a tile's take ",
          job.state_bytes, " bytes");
  return tiles;
}

}  // namespace seethru::detail
