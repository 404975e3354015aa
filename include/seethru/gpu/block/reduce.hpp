// Reduces and scans the totals of threads that share a row. The whole block must come here.
#pragma once

#include <seethru/gpu/warp/reduce.hpp>

namespace seethru::detail {

/// 2^`bits` threads share each row, and this one is number `rank` of them. They are neighbours, or if
/// `Striped`, they lie `rows` apart, and threads past the last have a higher rank and take no part.
template <bool Striped>
struct row_threads {
  int bits;
  int rank;
  int rows = 1;
};

/// Neighbours pass their totals through this many places in shared memory, in turns if there are more pairs.
inline constexpr int blocked_slots = 8;

template <bool Striped, class Operation>
SEETHRU_FN constexpr int block_reduce_bytes(int block_size) {
  return (Striped ? larger(block_size / 2, 1) : blocked_slots) *
         static_cast<int>(sizeof(total_of<Operation>));
}

/// A total on its way through shared memory, which is not aligned for every type.
template <class Operation>
using total_slot = unaligned_raw<total_of<Operation>>;

template <class Operation>
SEETHRU_DEVICE total_of<Operation> total_in(const total_slot<Operation> slot) {
  total_of<Operation> total;
  detail::copy_bytes(detail::address_of(total), &slot, sizeof(total));
  return total;
}

/// A thread that `sends` adds its total to that of the one that `receives` through the same `slot`.
template <combining Operation>
SEETHRU_DEVICE void hand_over(const thread_block auto& block, const Operation& op, total_of<Operation>& total,
                              void* shared, int slot, bool sends, bool receives) {
  auto* const slots = static_cast<total_slot<Operation>*>(shared);
  block.barrier();
  if (sends) slots[slot] = total_slot<Operation>::of(total);
  block.barrier();
  if (receives) detail::append(op, total, detail::total_in<Operation>(slots[slot]));
}

/// Leaves each row's total in its thread of rank 0. Neighbours keep their order.
template <combining Operation>
SEETHRU_DEVICE void block_reduce(const thread_block auto& block, const Operation& op,
                                 total_of<Operation>& total, const row_threads<false>& row, void* shared) {
  const int in_warp = smaller(1 << row.bits, block.warp_size());
  detail::warp_reduce(block, op, total, in_warp);
  if (in_warp == 1 << row.bits) return;

  // Usually one warp has a lane for the total of each.
  if (const int warps = detail::warp_count(block); warps <= smaller(blocked_slots, block.warp_size())) {
    auto* const slots = static_cast<total_slot<Operation>*>(shared);
    block.barrier();
    if (detail::lane_of(block) == 0) slots[detail::warp_of(block)] = total_slot<Operation>::of(total);
    block.barrier();
    if (row.rank >= in_warp) return;
    total = detail::total_in<Operation>(slots[(detail::warp_of(block) + row.rank) % warps]);
    return detail::warp_reduce(block, op, total, (1 << row.bits) / block.warp_size());
  }

  // Where warps are narrow, each step halves the threads that hold a total.
  SEETHRU_NO_UNROLL
  for (int step = lowest_bit(in_warp); step < row.bits; ++step) {
    const int place = row.rank & ((2 << step) - 1);
    SEETHRU_NO_UNROLL
    for (int first = 0; first < block.size() >> (step + 1); first += blocked_slots) {
      const int slot = (block.thread() >> (step + 1)) - first;
      const bool has_turn = 0 <= slot && slot < blocked_slots;
      detail::hand_over(block, op, total, shared, slot, has_turn && place == 1 << step,
                        has_turn && place == 0);
    }
  }
}

/// The same for stripes, which need an operation that commutes.
template <combining Operation>
SEETHRU_DEVICE void block_reduce(const thread_block auto& block, const Operation& op,
                                 total_of<Operation>& total, const row_threads<true>& row, void* shared) {
  SEETHRU_NO_UNROLL
  for (int half = (1 << row.bits) / 2; half > 0; half /= 2) {
    const bool sends = half <= row.rank && row.rank < 2 * half;
    detail::hand_over(block, op, total, shared, block.thread() - (sends ? half * row.rows : 0), sends,
                      row.rank < half);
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
