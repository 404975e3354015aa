// The part of every reduction kernel that joins threads' totals: within a team, then across blocks.
#pragma once

#include <cstddef>

#include <seethru/backend/scratch.hpp>
#include <seethru/gpu/warp/lanes.hpp>
#include <seethru/reducer/totals.hpp>
#include <seethru/view/shape.hpp>

namespace seethru::detail {

/// Warps pass their totals through this many places in shared memory, in turns if there are more warps.
inline constexpr int warp_slots = 8;

template <class Operation>
inline constexpr int team_shared_bytes = warp_slots * sizeof(total_of<Operation>);

template <class Operation>
SEETHRU_DEVICE total_of<Operation> total_from(unaligned_raw<total_of<Operation>> bytes) {
  total_of<Operation> total;
  detail::copy_bytes(detail::address_of(total), &bytes, sizeof(total));
  return total;
}

template <class Block, class Operation>
SEETHRU_DEVICE void fold_lanes(const Block& block, const Operation& op, total_of<Operation>& total,
                               int lanes) {
  detail::join_lanes(block, total, lanes,
                     [&](auto& mine, const auto& later) { detail::append(op, mine, later); });
}

/// Joins each team's totals, in order, into its first thread's. The whole block must come here.
template <class Block, class Operation>
SEETHRU_DEVICE void fold_team(const Block& block, const Operation& op, total_of<Operation>& total, int team) {
  const int warp_size = block.warp_size();
  detail::fold_lanes(block, op, total, team < warp_size ? team : warp_size);
  if (team <= warp_size) return;

  const int warp = detail::warp_of(block);
  const int lane = detail::lane_of(block);
  const bool leads_team = (block.thread() & (team - 1)) == 0;
  using bytes = unaligned_raw<total_of<Operation>>;
  const auto slot = [&](int of_warp) {
    return reinterpret_cast<bytes*>(block.shared()) + (of_warp % warp_slots);
  };
  const int warps = detail::warp_count(block);
  const bool lanes_can_join = warps <= warp_slots && warps <= warp_size;
  for (int first = 0; first < warps; first += warp_slots) {
    block.barrier();
    if (lane == 0 && first <= warp && warp < first + warp_slots) *slot(warp) = bytes::of(total);
    block.barrier();
    if (lanes_can_join && (block.thread() & (team - 1)) < warp_size) {
      total = detail::total_from<Operation>(*slot((warp + lane) % warps));
      detail::fold_lanes(block, op, total, team / warp_size);
    }
    const int end = leads_team && !lanes_can_join ? warp + (team / warp_size) : 0;
    SEETHRU_NO_UNROLL
    for (int other = warp + 1 > first ? warp + 1 : first; other < end && other < first + warp_slots; ++other)
      detail::append(op, total, detail::total_from<Operation>(*slot(other)));
  }
}

/// Whether this block is the last of `blocks` to come here. If so, it sees what the others wrote before.
template <class Block>
SEETHRU_DEVICE bool arrives_last(const Block& block, unsigned* ticket, index_t blocks) {
  block.barrier();
  if (block.thread() == 0) {
    const bool last = block.take_ticket(ticket) == blocks - 1;
    if (last) {
      block.acquire();
      *ticket = 0;
    }
    *block.shared() = last ? 1 : 0;
  }
  block.barrier();
  return *block.shared() != 0;
}

/// Member `member`'s share of `count` totals, `pitch` apart. The shares of a team are in order.
template <class Operation>
SEETHRU_DEVICE total_of<Operation> fold_share(const Operation& op, const total_of<Operation>* totals,
                                              int count, index_t pitch, int member, int team_bits) {
  constexpr int ahead = static_cast<int>(smaller(8, ceil_div(96, sizeof(total_of<Operation>))));
  const int share = ceil_shift(count, team_bits);
  const int end = static_cast<int>(smaller(count, index_t{member + 1} * share));
  cascade<Operation, 2> sum;
  SEETHRU_NO_UNROLL
  for (int first = member * share; first < end; first += ahead) {
    total_of<Operation> loaded[ahead];
    SEETHRU_UNROLL
    for (int k = 0; k < ahead; ++k) {
      if (first + k < end) loaded[k] = totals[(first + k) * pitch];
    }
    SEETHRU_UNROLL
    for (int k = 1; k < ahead; ++k) detail::append(op, loaded[0], loaded[k]);
    sum.add(op, loaded[0]);
  }
  return sum.total(op);
}

}  // namespace seethru::detail
