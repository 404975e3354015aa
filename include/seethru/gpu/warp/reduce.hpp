// Reduces the values of neighbouring lanes, in order. The whole warp must come here.
#pragma once

#include <seethru/gpu/thread/lanes.hpp>
#include <seethru/reducer/totals.hpp>

namespace seethru::detail {

/// Leaves the total of each `lanes` neighbours, a power of two, in the first, by `extend(value, later)`.
template <class T, class Extend>
SEETHRU_DEVICE void warp_reduce(const thread_block auto& block, T& value, int lanes, const Extend& extend) {
  const int lane = detail::lane_of(block);
  for (int distance = 1; distance < lanes; distance *= 2) {
    const T later = detail::from_lane(block, value, lane + distance);
    if ((lane & ((2 * distance) - 1)) == 0) extend(value, later);
  }
}

/// The same for totals of an operation, any of which may be empty.
template <combining Operation>
SEETHRU_DEVICE void warp_reduce(const thread_block auto& block, const Operation& op,
                                total_of<Operation>& total, int lanes) {
  detail::warp_reduce(block, total, lanes,
                      [&](auto& mine, const auto& later) { detail::append(op, mine, later); });
}

}  // namespace seethru::detail
