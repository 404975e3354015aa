// Finds the positions of a numbered tile. The whole warp must come here, and every lane gets the answer.
#pragma once

#include <seethru/gpu/thread/lanes.hpp>
#include <seethru/program/segments.hpp>

namespace seethru::detail {

/// Whether `known_tile` can give them, which takes no search.
template <head_rule Heads>
SEETHRU_DEVICE bool knows_tiles([[maybe_unused]] const Heads& heads) {
  if constexpr (merge_path_heads<Heads>) {
    return heads.partitions != nullptr;
  } else {
    return true;
  }
}

template <head_rule Heads>
SEETHRU_DEVICE auto known_tile(const Heads& heads, const tile_number& which) {
  if constexpr (merge_path_heads<Heads>) {
    return heads.between(heads.partitions[which.number], heads.partitions[which.number + 1], which);
  } else {
    return heads.tile(which);
  }
}

/// Searches the merge path. Each half of the warp looks for one end, with a probe for each lane.
template <class Offsets>
SEETHRU_DEVICE segment_tile search_for_tile(const thread_block auto& block,
                                            const segment_heads<Offsets>& heads, const tile_number& which) {
  const int ways = block.warp_size() / 2;
  if (ways < 2) return heads.tile(which);

  const int side = detail::lane_of(block) / ways;
  merge_search<segment_heads<Offsets>> search(heads, (which.number + side) * which.size);
  SEETHRU_NO_UNROLL
  while (block.ballot(!search.is_over()) != 0) {
    const index_t spacing = search.spacing(ways);
    const auto passed = block.ballot(search.passes(detail::lane_of(block) - (side * ways), spacing));
    search.narrow(bit_count(static_cast<unsigned>(passed >> (side * ways)) & low_bits(ways)), spacing);
  }
  const merge_point found = search.found();
  return heads.between(detail::from_lane(block, found, 0), detail::from_lane(block, found, ways), which);
}

template <head_rule Heads>
SEETHRU_DEVICE auto find_tile([[maybe_unused]] const thread_block auto& block, const Heads& heads,
                              const tile_number& which) {
  if constexpr (merge_path_heads<Heads>) {
    if (!detail::knows_tiles(heads)) return detail::search_for_tile(block, heads, which);
  }
  return detail::known_tile(heads, which);
}

}  // namespace seethru::detail
