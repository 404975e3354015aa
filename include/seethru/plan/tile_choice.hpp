// Whether a call goes through tiles in shared memory, and with what plan.
#pragma once

#include <seethru/plan/crossing.hpp>
#include <seethru/plan/reduction.hpp>
#include <seethru/plan/tiling.hpp>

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

/// A reduction's tile holds some members of some groups. A thread keeps one group's total over many tiles, so
/// there are no more groups than threads, unless the tile holds them whole.
template <int Operands>
struct reduction_tile {
  index_t groups = 1;
  index_t sets = 1;
  index_t member_tiles = 1;

  SEETHRU_PLANNING reduction_tile(const layout<Operands>& work, int group_rank, const tile_extents& tile) {
    for (int k = 0; k < work.rank; ++k) {
      if (k < group_rank) groups *= tile[k];
      (k < group_rank ? sets : member_tiles) *= ceil_div(work.extent[k], tile[k]);
    }
  }

  bool holds_whole_groups(int block_size) const { return member_tiles == 1 && slices(block_size) == 1; }

  /// Threads that share a group.
  int slices(int block_size) const {
    return static_cast<int>(power_of_two_from(larger(block_size / groups, 1) + 1) / 2);
  }
};

/// `work` has the `group_rank` axes of the groups first. Items count through the groups fastest.
template <int Operands>
SEETHRU_PLANNING tile_plan<Operands> plan_reduction_tile(const layout<Operands>& work, int group_rank,
                                                         int block_size, int shared_bytes) {
  placement results = work.operands[group_operand<Operands>];
  results.element_bytes = 4;
  results.written = true;
  const auto cost_of_results = [&](const tile_extents& tile) {
    const reduction_tile<Operands> part(work, group_rank, tile);
    if (part.groups > block_size && part.member_tiles > 1) return -1.0;
    // The device stands idle while the parts of a set are joined.
    const index_t parts = smaller(part.member_tiles, 1024 / part.sets);
    const index_t joining = 800 * parts * part.groups / part.sets;
    return static_cast<double>((48 * box_plan(results, work.extent, tile).runs) + joining) /
           static_cast<double>(part.member_tiles);
  };
  const tile_extents tile = tile_grower(work, tile_budget(shared_bytes), cost_of_results).grow();
  const reduction_tile<Operands> part(work, group_rank, tile);
  const int loop = place_of_largest(tile, group_rank, work.rank);
  index_t members = 1;
  index_t all_members = 1;
  for (int k = group_rank; k < work.rank; ++k) {
    members *= tile[k];
    all_members *= work.extent[k];
  }

  item_order order(tile);
  // Where groups are small, writing the results matters as much as reading.
  const bool follows_results = all_members < 16;
  constexpr index_t results_in_a_line = 32;
  const box_plan in_results(results, work.extent, tile);
  const int longest = place_of_largest(tile, 0, group_rank);
  const bool has_outer_loop = part.holds_whole_groups(block_size);
  for (int k = 0; k < (follows_results ? in_results.rank : group_rank); ++k) {
    const int axis = follows_results ? in_results.axes[k] : group_rank - 1 - k;
    const index_t for_a_line = follows_results ? ceil_div(results_in_a_line, order.items) : 1;
    const index_t for_a_block = block_size * tile[axis] / part.groups;
    order.take(axis, has_outer_loop && axis == longest ? larger(for_a_line, for_a_block) : largest_index);
  }
  if (has_outer_loop) order.outer_loop = order.rest_of(longest);
  for (int k = work.rank - 1; k >= group_rank; --k)
    order.take(k,
               k == loop ? part.slices(block_size) / power_of_two_from(members / tile[loop]) : largest_index);
  order.loop = order.rest_of(loop);
  return {work, tile, order, tile_room(shared_bytes)};
}

}  // namespace seethru::detail
