// Whether a call goes through tiles in shared memory, and with what plan.
#pragma once

#include <seethru/gpu/block/box_tile.hpp>
#include <seethru/layout/crossing.hpp>

namespace seethru::detail {

/// What a tile may fill, leaving room for padding, and for several blocks on a processor.
inline index_t tile_budget(int shared_bytes) { return smaller(40 << 10, shared_bytes * 5 / 6); }
inline index_t tile_room(int shared_bytes) { return smaller(48 << 10, shared_bytes); }

/// `rows_suit` says that rows are long or neat enough to go a pack at a time.
template <int Operands>
SEETHRU_PLANNING bool wants_tiles(const layout<Operands>& work, bool rows_suit) {
  constexpr index_t worth_planning = 4096;
  const auto has_gaps = [&](const placement& place) {
    return place.written && place.is_memory() &&
           magnitude(place.stride[detail::fastest_axis(work, place)]) != 1;
  };
  if (work.rank < 2 || work.rank > max_rank || work.size() < worth_planning ||
      detail::any_of(work.operands, Operands, has_gaps))
    return false;

  return !rows_suit || detail::crossing_axis(work) != work.rank - 1;
}

/// A tile of a few hundred elements costs more to find than it saves.
inline bool is_worthwhile(const tile_extents& tile, index_t tiles) {
  return volume(tile) >= 512 && fits_narrow(tiles);
}

}  // namespace seethru::detail
