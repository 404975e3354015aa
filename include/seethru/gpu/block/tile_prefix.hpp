// The links that a block keeps for its tile: those of its own stretches, and those of all earlier tiles.
//
// A `Chain` passes links from tile to tile. Each of these is called by one warp:
//
//   post(block, op, tile, its link)
//   read(block, op, tile, level)         a link, in lane 0
//
// The levels, from `levels(tile) - 1` down to 0, make up all earlier tiles.
#pragma once

#include <seethru/program/tile.hpp>

namespace seethru::detail {

template <class Operation>
class tile_links {
  using link_type = link<Operation>;
  static constexpr int most_levels = 10;

 public:
  SEETHRU_INLINE link_type& of_stretch(int s) { return links_[most_levels + s]; }

  /// Returns the number of levels, once warps have read one each. The whole block must come here.
  SEETHRU_ANY_CALLEE
  template <class Block, class Chain>
  SEETHRU_INLINE int await(const Block& block, const Operation& op, const Chain& chain, index_t tile) {
    const int levels = chain.levels(tile);
    const int warps = detail::warp_count(block);
    SEETHRU_NO_UNROLL
    for (int level = warps - 1 - detail::warp_of(block); level < levels; level += warps) {
      const link_type earlier = chain.read(block, op, tile, level);
      if (detail::lane_of(block) == 0) links_[most_levels - 1 - level] = earlier;
    }
    block.barrier();
    return levels;
  }

  /// Joins the `levels` of earlier tiles, and the stretches before `s`.
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE link_type before(const Operation& op, int levels, int s) const {
    link_type all;
    // Loaded ahead, since every tile that follows may be waiting.
    constexpr int ahead = sizeof(link_type) <= 16 ? 4 : 1;
    SEETHRU_NO_UNROLL
    for (int first = -levels; first < s; first += ahead) {
      link_type loaded[ahead];
      SEETHRU_UNROLL
      for (int k = 0; k < ahead; ++k) {
        if (first + k < s) loaded[k] = links_[most_levels + first + k];
      }
      SEETHRU_UNROLL
      for (int k = 0; k < ahead; ++k) all.extend(op, loaded[k]);
    }
    return all;
  }

 private:
  link_type
      links_[most_levels + stretches_per_tile];  ///< The levels from the highest down, then the stretches.
};

}  // namespace seethru::detail
