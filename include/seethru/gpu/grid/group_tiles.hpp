// The tiles of groups that take a merge sort. Each such group is cut from its own start, so it is merged as
// though it were alone, and its last pass writes the output.
#pragma once

#include <seethru/gpu/thread/lanes.hpp>
#include <seethru/program/sort_groups.hpp>

namespace seethru::detail {

struct group_tile {
  index_t group;
  index_range all;  ///< The indices of the whole group.
  index_t rank;     ///< Of the tile's first element.
};

/// Those of groups of one length.
struct counted_tiles {
  dense_groups groups;
  divisor<std::uint64_t> per_group;
  int size;

  /// No later tile takes part in that pass.
  SEETHRU_INLINE index_t count(int /*pass*/) const {
    return groups.count * static_cast<index_t>(per_group.value());
  }
  SEETHRU_INLINE index_t most() const { return count(0); }

  SEETHRU_INLINE group_tile operator[](index_t tile) const {
    auto group = static_cast<std::uint64_t>(tile);
    const auto number = static_cast<index_t>(per_group.split(group));
    return {static_cast<index_t>(group),
            {static_cast<index_t>(group) * groups.length, groups.length},
            number * size};
  }
};

/// Those of long segments, in a list that is made on the device. Its summary must be zero at first.
struct listed_tiles {
  struct summary {
    unsigned count;
    unsigned last_numbers;  ///< The bitwise or of the number of each segment's last tile.
    unsigned is_overfull;
  };

  summary* listed;
  group_tile* list;
  index_t capacity;
  int size;

  /// Pass -1 sorts the tiles themselves.
  SEETHRU_INLINE index_t count(int pass) const {
    return listed->is_overfull == 0 && (pass < 0 || (listed->last_numbers >> pass) != 0) ? listed->count : 0;
  }
  SEETHRU_INLINE index_t most() const { return capacity; }
  SEETHRU_INLINE group_tile operator[](index_t tile) const { return list[tile]; }

  /// Only bad offsets can overfill the list, and then all of it is left out.
  SEETHRU_DEVICE void add(const thread_block auto& block, const index_range& segment) const {
    const index_t tiles = ceil_div(segment.length, size);
    const index_t first = block.add_global(&listed->count, static_cast<unsigned>(tiles));
    block.set_global(&listed->last_numbers, static_cast<unsigned>(tiles - 1));
    if (first + tiles > capacity) return block.set_global(&listed->is_overfull, 1);
    for (index_t k = 0; k < tiles; ++k) list[first + k] = {0, segment, k * size};
  }
};

}  // namespace seethru::detail
