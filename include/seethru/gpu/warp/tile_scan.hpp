// Folds and scans a stretch, a round at a time: in each, the lanes of a warp hold consecutive packs.
#pragma once

#include <cstdint>

#include <seethru/gpu/warp/held.hpp>
#include <seethru/source/node.hpp>

namespace seethru::detail {

/// The total of the elements that `stream` has in `part`, from position `from` on, in lane 0. A stream that
/// holds its elements does so for all of `part`.
SEETHRU_ANY_CALLEE
template <class Block, class Operation, class Stream>
SEETHRU_INLINE total_of<Operation> fold_stretch(const Block& block, const tile_memory& memory,
                                                const Operation& op, const Stream& stream,
                                                const stretch& part, int from) {
  constexpr bool holds = Stream::held_bytes > 0;
  using total_type = total_of<Operation>;
  const auto extend = [&](total_type& total, const total_type& later) { detail::append(op, total, later); };
  total_type total;
  stream.cover(block, {part.base, holds ? part.begin : from, part.end}, [&]<class Pack>(const Pack& pack) {
    detail::hold_pack(memory, stream, pack);
    const int skipped = holds && from > part.begin ? from - pack.first : 0;
    total_type mine;
    SEETHRU_UNROLL
    for (int k = 0; k < Pack::size; ++k) {
      if (pack.has(k) && k >= skipped)
        detail::append(op, mine, op.lift(detail::read(stream.program, pack.at(k))));
    }
    if constexpr (!Operation::commutes) detail::join_lanes(block, mine, extend);
    if (Operation::commutes || detail::lane_of(block) == 0) extend(total, mine);
  });
  if constexpr (Operation::commutes) detail::join_lanes(block, total, extend);
  return total;
}

SEETHRU_ANY_CALLEE
template <class Operation, class Stream>
SEETHRU_INLINE total_of<Operation> fold_stretch(const lone_block& /*block*/, const tile_memory& /*memory*/,
                                                const Operation& op, const Stream& stream,
                                                const stretch& part, int from) {
  return stream.fold(op, {part.base, from, part.end});
}

/// The elements of a pack, as a function of `k`.
template <class Program, class Pack>
struct pack_reader {
  const Program& program;
  const Pack& pack;
  SEETHRU_INLINE read_t<Program> operator()(int k) const { return detail::read(program, pack.at(k)); }
};

template <class Program, class Pack>
SEETHRU_INLINE pack_reader<Program, Pack> reading(const Program& program, const Pack& pack) {
  return {program, pack};
}

/// Gives each lane the open total before its pack, and moves `carry` past the round. `mine` is a lane's total
/// from its last head on. The lanes that have elements come first.
SEETHRU_ANY_CALLEE
template <bool HasHeads, bool AllLanes, class Block, class Operation>
SEETHRU_INLINE total_of<Operation> scan_lanes(const Block& block, const Operation& op,
                                              total_of<Operation> mine, bool has_head,
                                              total_of<Operation>& carry) {
  const int lane = detail::lane_of(block);
  const std::uint64_t heads = HasHeads ? block.ballot(has_head) & ((std::uint64_t{2} << lane) - 1) : 0;
  const int reach = heads != 0 ? lane - highest_bit(heads) : lane;
  for (int distance = 1; distance < block.warp_size(); distance *= 2) {
    const auto earlier = detail::from_lane(block, *mine, lane - distance);
    if (mine && distance <= reach) mine.emplace(op.combine(earlier, *mine));
  }
  if (mine && carry && heads == 0) mine.emplace(op.combine(*carry, *mine));

  total_of<Operation> before = carry;
  const auto previous = detail::from_lane(block, *mine, lane - 1);
  if (lane > 0) before.emplace(previous);
  const int last = AllLanes ? -1 : highest_bit(block.ballot(static_cast<bool>(mine)));
  carry.emplace(detail::from_lane(block, *mine, last));
  return before;
}

/// Scans one round of `element(k)`. Calls `emit(k, before, after)` for each element, with the open total on
/// each side of it. `before` is the last group's if bit `k` of `heads` is set, and may then be empty.
SEETHRU_ANY_CALLEE
template <bool HasHeads, class Block, class Operation, class Pack, class Element, class Emit>
SEETHRU_INLINE void scan_round(const Block& block, const Operation& op, const Pack& pack,
                               const Element& element, unsigned heads, total_of<Operation>& carry,
                               const Emit& emit) {
  using total_type = total_of<Operation>;
  total_type lifted[Pack::size];
  SEETHRU_UNROLL
  for (int k = 0; k < Pack::size; ++k) {
    if (pack.has(k)) lifted[k].emplace(op.lift(element(k)));
  }
  const auto take = [&](total_type& total, int k) {
    if (((heads >> k) & 1U) != 0) total.reset();
    detail::append(op, total, *lifted[k]);
  };

  total_type mine;
  SEETHRU_UNROLL
  for (int k = 0; k < Pack::size; ++k) {
    if (pack.has(k)) take(mine, k);
  }
  total_type running = detail::scan_lanes<HasHeads, Pack::fills_round>(block, op, mine, heads != 0, carry);
  SEETHRU_UNROLL
  for (int k = 0; k < Pack::size; ++k) {
    if (!pack.has(k)) continue;
    const total_type before = running;
    take(running, k);
    emit(k, before, *running);
  }
}

}  // namespace seethru::detail
