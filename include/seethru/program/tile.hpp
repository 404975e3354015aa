// The parts of a pass in order. The positions are cut into tiles, one for a block, and each tile into
// stretches, one for a warp. A head is a marked position: the first of a group, or one that is selected.
#pragma once

#include <seethru/gpu/warp/lanes.hpp>
#include <seethru/reducer/totals.hpp>
#include <seethru/view/shape.hpp>

namespace seethru::detail {

inline constexpr int stretches_per_tile = 8;
template <class Block>
inline constexpr int stretches_of = is_lone<Block> ? 1 : stretches_per_tile;

/// Positions `begin` up to `end`, counted from their tile's first, which is `base`.
struct stretch {
  index_t base;
  int begin;
  int end;
};

/// One of `tiles`, which have `size` items each.
struct tile_number {
  index_t number;
  index_t tiles;
  int size;
};

/// Stretches start on multiples of this, and so hold whole words of heads, and mostly whole rounds.
SEETHRU_INLINE constexpr int stretch_unit(int tile_size) { return tile_size > 4096 ? 512 : 128; }

/// Calls `visit(stretch, its number)` for this warp's share of a tile.
template <class Block, class Visit>
SEETHRU_INLINE void for_stretches(const Block& block, const stretch& tile, const Visit& visit) {
  const int unit = stretch_unit(tile.end);
  const int length = (((tile.end + stretches_of<Block> - 1) / stretches_of<Block>)+unit - 1) & -unit;
  SEETHRU_NO_UNROLL
  for (int s = detail::warp_of(block); s < stretches_of<Block>; s += detail::warp_count(block)) {
    const int begin = s * length < tile.end ? s * length : tile.end;
    visit(stretch{tile.base, begin, begin + length < tile.end ? begin + length : tile.end}, s);
  }
}

/// All that later positions need to know of some earlier ones. `{}` stands for no positions.
template <class Operation>
struct link {
  total_of<Operation> open;  ///< Of the elements from the last head on.
  index_t heads = 0;

  SEETHRU_INLINE void extend(const Operation& op, const link& later) {
    if (later.heads > 0) {
      open = later.open;
    } else {
      detail::append(op, open, later.open);
    }
    heads += later.heads;
  }
};

/// For a pass that only counts heads.
struct no_operation {
  using partial = int;
};

template <>
struct link<no_operation> {
  index_t heads = 0;

  link() = default;
  SEETHRU_INLINE link(total_of<no_operation> /*open*/, index_t count) : heads(count) {}
  SEETHRU_INLINE void extend(no_operation /*op*/, const link& later) { heads += later.heads; }
};

}  // namespace seethru::detail
