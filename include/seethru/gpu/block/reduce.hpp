// Reduces and scans the totals of threads that share a row. The whole block must come here.
#pragma once

#include <seethru/gpu/warp/reduce.hpp>

namespace seethru::detail {

/// A row is the values that make one total. 2^`bits` threads share each, and this one is number `rank` of
/// them. They are neighbours, or if `Striped`, the block's `rows` take its threads by turns. Threads that are
/// left over have a higher rank, and take no part.
template <bool Striped>
struct row_threads {
  int bits;
  int rank;
  int rows = 1;
};

/// Warps pass their totals through this many places in shared memory, in turns if there are more warps.
inline constexpr int warp_slots = 8;

template <bool Striped, class Operation>
SEETHRU_FN constexpr int block_reduce_bytes(int block_size) {
  return (Striped ? larger(block_size / 2, 1) : warp_slots) * static_cast<int>(sizeof(total_of<Operation>));
}

/// Leaves each row's total in its thread of rank 0. Neighbours keep their order.
template <combining Operation>
SEETHRU_DEVICE void block_reduce(const thread_block auto& block, const Operation& op,
                                 total_of<Operation>& total, const row_threads<false>& row, void* shared) {
  auto* const slots = static_cast<unaligned_raw<total_of<Operation>>*>(shared);
  detail::warp_reduce(block, op, total, smaller(1 << row.bits, block.warp_size()));
  const int warps = (1 << row.bits) / block.warp_size();
  SEETHRU_NO_UNROLL
  for (int first = 0; warps > 1 && first < detail::warp_count(block); first += warp_slots) {
    const int slot = detail::warp_of(block) - first;
    block.barrier();
    if (detail::lane_of(block) == 0 && 0 <= slot && slot < warp_slots) slots[slot].set(total);
    block.barrier();
    for (int w = larger(slot + 1, 0); row.rank == 0 && w < smaller(slot + warps, warp_slots); ++w)
      detail::append(op, total, slots[w].get());
  }
}

/// The same for stripes, which need an operation that commutes.
template <combining Operation>
SEETHRU_DEVICE void block_reduce(const thread_block auto& block, const Operation& op,
                                 total_of<Operation>& total, const row_threads<true>& row, void* shared) {
  auto* const slots = static_cast<unaligned_raw<total_of<Operation>>*>(shared);
  SEETHRU_NO_UNROLL
  for (int half = (1 << row.bits) / 2; half > 0; half /= 2) {
    block.barrier();
    if (half <= row.rank && row.rank < 2 * half) slots[block.thread() - (half * row.rows)].set(total);
    block.barrier();
    if (row.rank < half) detail::append(op, total, slots[block.thread()].get());
  }
}

/// Gives all of a row's threads the total that its thread of rank 0 has. It needs the shared memory of
/// `block_reduce`.
template <class Total, bool Striped>
SEETHRU_DEVICE void block_broadcast(const thread_block auto& block, Total& total,
                                    const row_threads<Striped>& row, void* shared) {
  if (row.bits == 0) return;
  if (!Striped && (1 << row.bits) <= block.warp_size()) {
    total = detail::from_lane(block, total, detail::lane_of(block) - row.rank);
    return;
  }
  auto* const slots = static_cast<unaligned_raw<Total>*>(shared);
  const int room = Striped ? block.size() / 2 : warp_slots;
  int slot = Striped ? block.thread() - (row.rank * row.rows) : block.thread() >> row.bits;
  SEETHRU_NO_UNROLL
  for (int left = Striped ? row.rows : block.size() >> row.bits; left > 0; left -= room, slot -= room) {
    const bool has_slot = 0 <= slot && slot < room;
    block.barrier();
    if (has_slot && row.rank == 0) slots[slot].set(total);
    block.barrier();
    if (has_slot) total = slots[slot].get();
  }
}

/// For `rows` striped rows, a power of two: returns the total of the row's earlier threads, and gives `all`
/// that of all of them. It keeps order, and needs a total of shared memory for each thread.
template <combining Operation>
SEETHRU_DEVICE total_of<Operation> block_exclusive_scan(const thread_block auto& block, const Operation& op,
                                                        const total_of<Operation>& mine, int rows,
                                                        total_of<Operation>& all, void* shared) {
  auto* const totals = static_cast<total_of<Operation>*>(shared);
  block.barrier();
  totals[block.thread()] = mine;
  block.barrier();
  total_of<Operation> before;
  all.reset();
  SEETHRU_UNROLL_BY_FOUR
  for (int other = block.thread() & (rows - 1); other < block.size(); other += rows) {
    if (other == block.thread()) before = all;
    detail::append(op, all, totals[other]);
  }
  return before;
}

}  // namespace seethru::detail
