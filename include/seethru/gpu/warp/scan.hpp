// Scans across the lanes of a warp, in order. The whole warp must come here.
#pragma once

#include <seethru/gpu/thread/lanes.hpp>
#include <seethru/reducer/totals.hpp>

namespace seethru::detail {

/// Gives each lane the total of its value and the `reach` before it. `prepend(earlier)` adds to `value`. If
/// there is a mask of the lanes that are `reaching` back at all, the scan ends as soon as their longest row
/// is done.
template <class T, class Prepend, class Lanes = std::nullptr_t>
SEETHRU_DEVICE void warp_scan(const thread_block auto& block, const T& value, int reach,
                              const Prepend& prepend, [[maybe_unused]] Lanes reaching = {}) {
  const int lane = detail::lane_of(block);
  for (int distance = 1; distance < block.warp_size(); distance *= 2) {
    if constexpr (std::integral<Lanes>) {
      if (reaching == 0) return;
      reaching &= reaching << distance;
    }
    const T earlier = detail::from_lane(block, value, lane - distance);
    if (distance <= reach) prepend(earlier);
  }
}

/// Returns `running` plus the counts of the earlier lanes, and adds those of all lanes to it.
SEETHRU_DEVICE index_t warp_exclusive_sum(const thread_block auto& block, int count, index_t& running) {
  int through = count;
  detail::warp_scan(block, through, detail::lane_of(block), [&](int earlier) { through += earlier; });
  const index_t first = running + (through - count);
  running += detail::from_lane(block, through, -1);
  return first;
}

/// How many rounds are likely to have heads. Stopping a scan early repays its tests only if most do.
enum class heads_in : std::uint8_t { none, some, most };

/// Returns the open total before this lane, and moves `carry` past the warp. `mine` is a lane's total from
/// its last head on. Lanes with no total must come last, and with `AllLanes` there are none.
template <heads_in Rounds, bool AllLanes, combining Operation>
SEETHRU_DEVICE total_of<Operation> warp_segmented_scan(const thread_block auto& block, const Operation& op,
                                                       total_of<Operation> mine, bool has_head,
                                                       total_of<Operation>& carry) {
  const int lane = detail::lane_of(block);
  const auto prepend = [&](const auto& earlier) {
    if (mine) mine.emplace(op.combine(earlier, *mine));
  };
  const auto all_heads = Rounds == heads_in::none ? 0 : block.ballot(has_head);
  const std::uint64_t heads = all_heads & ((std::uint64_t{2} << lane) - 1);
  const int reach = heads != 0 ? lane - highest_bit(heads) : lane;
  if constexpr (Rounds == heads_in::most) {
    detail::warp_scan(block, *mine, reach, prepend, block.ballot(!has_head));
  } else {
    detail::warp_scan(block, *mine, reach, prepend);
  }
  if (mine && carry && heads == 0) mine.emplace(op.combine(*carry, *mine));

  total_of<Operation> before = carry;
  const auto previous = detail::from_lane(block, *mine, lane - 1);
  if (lane > 0) before.emplace(previous);
  const int last = AllLanes ? -1 : highest_bit(block.ballot(static_cast<bool>(mine)));
  carry.emplace(detail::from_lane(block, *mine, last));
  return before;
}

/// Scans a round, in which each lane has a vector of `element(k)`. Calls `emit(k, before, after)` with the
/// open total on each side of an element. If bit `k` of `heads` is set, `before` is the last group's, and may
/// be empty.
template <heads_in Rounds, combining Operation, class Vector, class Element, class Emit>
SEETHRU_DEVICE void scan_round(const thread_block auto& block, const Operation& op, const Vector& vector,
                               const Element& element, unsigned heads, total_of<Operation>& carry,
                               const Emit& emit) {
  using total_type = total_of<Operation>;
  total_type lifted[Vector::size];
  SEETHRU_UNROLL
  for (int k = 0; k < Vector::size; ++k) {
    if (vector.has(k)) lifted[k].emplace(op.lift(element(k)));
  }
  const auto take = [&](total_type& total, int k) {
    if (((heads >> k) & 1U) != 0) total.reset();
    detail::append(op, total, *lifted[k]);
  };

  total_type mine;
  SEETHRU_UNROLL
  for (int k = 0; k < Vector::size; ++k) {
    if (vector.has(k)) take(mine, k);
  }
  total_type running =
      detail::warp_segmented_scan<Rounds, Vector::fills_round>(block, op, mine, heads != 0, carry);
  SEETHRU_UNROLL
  for (int k = 0; k < Vector::size; ++k) {
    if (!vector.has(k)) continue;
    const total_type before = running;
    take(running, k);
    emit(k, before, *running);
  }
}

}  // namespace seethru::detail
