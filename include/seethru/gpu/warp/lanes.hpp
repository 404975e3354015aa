// What the lanes of a warp do together. All of them must come to each call. A CPU thread is a warp of one.
#pragma once

#include <seethru/backend/cpu/block.hpp>
#include <seethru/gpu/thread/words.hpp>

namespace seethru::detail {

template <class Block>
SEETHRU_INLINE int lane_of(const Block& block) {
  return block.thread() & (block.warp_size() - 1);
}

template <class Block>
SEETHRU_INLINE int warp_of(const Block& block) {
  return block.thread() / block.warp_size();
}

template <class Block>
SEETHRU_INLINE int warp_count(const Block& block) {
  return block.size() / block.warp_size();
}

/// `lane` wraps round.
template <class Block, class T>
SEETHRU_INLINE T from_lane(const Block& block, const T& value, int lane) {
  return detail::shuffled(block, value, lane & (block.warp_size() - 1));
}

/// Joins the values of each `lanes` neighbours, in order, into the first one's. `extend(value, later)` adds
/// to its first argument.
template <class Block, class T, class Extend>
SEETHRU_INLINE void join_lanes(const Block& block, T& value, int lanes, const Extend& extend) {
  const int lane = detail::lane_of(block);
  for (int distance = 1; distance < lanes; distance *= 2) {
    const T later = detail::from_lane(block, value, lane + distance);
    if ((lane & ((2 * distance) - 1)) == 0) extend(value, later);
  }
}

template <class Block, class T, class Extend>
SEETHRU_INLINE void join_lanes(const Block& block, T& value, const Extend& extend) {
  detail::join_lanes(block, value, block.warp_size(), extend);
}

/// Returns the sum of the earlier lanes' counts on top of `running`, and adds all of them to that.
template <class Block>
SEETHRU_INLINE index_t claim_places(const Block& block, int count, index_t& running) {
  const int lane = detail::lane_of(block);
  int through = count;
  for (int distance = 1; distance < block.warp_size(); distance *= 2) {
    const int earlier = detail::from_lane(block, through, lane - distance);
    if (lane >= distance) through += earlier;
  }
  const index_t first = running + (through - count);
  running += detail::from_lane(block, through, -1);
  return first;
}

}  // namespace seethru::detail
