// Sizes the tiles of a pass in order.
#pragma once

#include <seethru/backend/executor.hpp>
#include <seethru/gpu/kernel/in_order.hpp>
#include <seethru/layout/layout.hpp>

namespace seethru::detail {

/// A warp numbers the elements of up to 2^16 positions in 31 bits.
inline constexpr index_t longest_span = 1 << 10;

struct ordered_job : pass_facts {
  index_t items;
  int state_bytes;
  int state_alignment;
  int resident_blocks;

  int shared_bytes(const ordered_tiles& tiles, const gpu_limits& device) const {
    return state_alignment + (device.block_size * exchange_bytes) +
           (tiles.turns * (state_bytes + tiles.tile_bytes(*this)));
  }
};

/// Tiles are as large as can be, which spreads the cost of each, unless the device would then be idle. Where
/// there is a block for every tile, each takes one turn.
SEETHRU_PLANNING inline ordered_tiles plan_ordered_tiles(const ordered_job& job, const gpu_limits& device) {
  constexpr int shortest = 1024;
  const plan_tuning& tuning = *device.tuning;
  const int bytes = larger(job.bytes, 1);
  index_t longest = tuning.longest_tile_bytes / bytes;
  index_t longest_alone = 2 * longest;  // which a block with one turn has room for
  if (job.lane_items > 0) {
    longest = longest_alone = index_t{warp_tiles} * device.narrowest_warp *
                              clamped(tuning.segment_lane_bytes / bytes, 1, job.lane_items);
  }

  // These sizes give each warp as much.
  const auto unit_of = [](index_t size) { return size < index_t{8} * shortest ? shortest : 4 * shortest; };
  const auto up_to = [&](index_t most) { return static_cast<int>(larger(most & -unit_of(most), shortest)); };
  const auto fitting = [&](index_t most, int turns) {
    ordered_tiles tiles{up_to(most), turns};
    while (tiles.tile_size > shortest && job.shared_bytes(tiles, device) > device.large_shared_bytes)
      tiles.tile_size = up_to(tiles.tile_size - 1);
    return tiles;
  };
  // A few waves of tiles should all be full, since a last short one would take nearly as long.
  const index_t at_once = index_t{job.resident_blocks} * device.processors;
  const auto cut_in = [&](index_t count) {
    const index_t size = larger(ceil_div(job.items, count), tuning.shortest_tile_bytes / bytes);
    return up_to(size + unit_of(size) - 1);
  };

  ordered_tiles tiles = fitting(smaller(cut_in(at_once), longest_alone), 1);
  if (job.items > at_once * tiles.tile_size) {
    tiles = fitting(longest, 2);
    tiles.tile_size =
        smaller(tiles.tile_size, cut_in(at_once * ceil_div(job.items, at_once * tiles.tile_size)));
  }
  const int room = larger(device.shared_bytes, device.large_shared_bytes);
  if (job.shared_bytes(tiles, device) > room) tiles.turns = 1;
  require(job.shared_bytes(tiles, device) <= room,
          "the reducer's partial results are too large for shared memory", ": a tile's take ",
          job.state_bytes, " bytes");
  return tiles;
}

/// Where a selection's flags repeat along rows, one position may stand for several elements. Divides the rows
/// by as many as leaves enough positions to share out, and returns that number.
SEETHRU_PLANNING inline index_t plan_span(layout& flags, const gpu_limits& device) {
  flags.merge_axes();
  flags.ensure_an_axis();
  const int last = flags.rank - 1;
  if (flags.any_operand([&](const placement& place) { return place.stride[last] != 0; })) return 1;

  const index_t most = flags.size() / (device.tuning->fewest_selected_spans * device.processors);
  index_t span = clamped(smaller(most, flags.extent[last]), 1, longest_span);
  while (flags.extent[last] % span != 0) --span;
  flags.extent[last] /= span;
  return span;
}

}  // namespace seethru::detail
