// A bit for each position of a tile, in shared memory, which is set for heads.
#pragma once

#include <seethru/gpu/warp/reduce.hpp>
#include <seethru/program/tile.hpp>

namespace seethru::detail {

struct head_flags {
  unsigned* words;  ///< There is one to spare after the last position's.

  /// Those of `count` positions, at most 32.
  SEETHRU_DEVICE unsigned at(int first, int count) const {
    if (count <= 0) return 0;
    const auto from = static_cast<unsigned>(first);
    return funnel_shift(words[from / 32], words[(from / 32) + 1], from % 32) & low_bits(count);
  }

  /// The same for a multiple of 32, to the end of the word or of `range`.
  SEETHRU_DEVICE unsigned word_at(int first, const tile_range& range) const {
    return first < range.end ? words[static_cast<unsigned>(first) / 32] : 0;
  }

  SEETHRU_DEVICE void set(const thread_block auto& block, int first, unsigned bits = 1) const {
    if (bits == 0) return;
    const auto from = static_cast<unsigned>(first);
    block.set_shared(words + (from / 32), bits << (from % 32));
    if (const unsigned rest = (bits >> 1U) >> (31 - (from % 32)); rest != 0)
      block.set_shared(words + (from / 32) + 1, rest);
  }

  /// The whole warp must come here, and every lane gets the answer.
  SEETHRU_DEVICE head_count count(const thread_block auto& block, const tile_range& range) const {
    int heads = 0;
    int last = range.begin;
    for (int first = range.begin + (32 * detail::lane_of(block)); first < range.end;
         first += 32 * block.warp_size()) {
      const unsigned bits = at(first, smaller(range.end - first, 32));
      heads += bit_count(bits);
      if (bits != 0) last = first + highest_bit(bits);
    }
    head_count found{heads, last};
    detail::warp_reduce(block, found, block.warp_size(), [](head_count& mine, const head_count& other) {
      mine = {mine.count + other.count, larger(mine.last, other.last)};
    });
    return detail::from_lane(block, found, 0);
  }
};

/// A tile's shared memory, as one warp sees it.
struct tile_memory {
  head_flags flags;
  void* held;      ///< The elements, or a `head_list` for each warp tile.
  void* exchange;  ///< This warp's own, for what its lanes pass to each other.
};

}  // namespace seethru::detail
