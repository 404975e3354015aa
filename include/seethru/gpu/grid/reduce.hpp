// Reduces rows that are split among blocks, in one launch. Each block leaves its totals in global memory, and
// the last to do so joins them. No block waits, and the order of every operation is fixed by the plan alone.
#pragma once

#include <seethru/gpu/block/reduce.hpp>
#include <seethru/gpu/grid/last_block.hpp>
#include <seethru/source/divisor.hpp>
#include <seethru/tuning/kernels.hpp>

namespace seethru::detail {

struct split_place {
  index_t set;
  int split;
};

/// A row is the values that make one total, and a set is the rows that share a block. A set's rounds are cut
/// into splits, which take a block each: long ones, and then perhaps short ones. Made by `plan_splits`.
struct split_plan {
  divisor<std::uint64_t> sets;
  index_t rows;
  int splits;
  int long_splits;
  int long_rounds;
  int short_rounds;
  int cluster_bits;  ///< Each 2^cluster_bits splits are joined first, and then those totals.

  SEETHRU_INLINE split_place place_of(index_t block) const {
    auto split = static_cast<std::uint64_t>(block);
    const auto set = static_cast<index_t>(sets.split(split));
    return {set, static_cast<int>(split)};
  }
  SEETHRU_INLINE int rounds_in(index_t split) const {
    return split < long_splits ? long_rounds : short_rounds;
  }

  SEETHRU_INLINE index_t rounds_before(index_t split) const {
    return (split * rounds_in(split)) + (index_t{long_splits} * (long_rounds - rounds_in(split)));
  }
};

template <class Operation>
struct split_rows : split_plan {
  unsigned* tickets = nullptr;  ///< For each set, one for each cluster and one more. Zero, and left so.
  total_of<Operation>* totals = nullptr;  ///< For each row, one for each split and each cluster.
};

/// One thread's share of `count` totals, `pitch` apart. The shares are in the order of the threads' ranks.
template <combining Operation, bool Striped>
SEETHRU_DEVICE total_of<Operation> reduce_share(const Operation& op, const total_of<Operation>* totals,
                                                int count, index_t pitch,
                                                const row_threads<Striped>& threads) {
  constexpr int ahead = loads_ahead_of<total_of<Operation>>;
  const int share = ceil_shift(count, threads.bits);
  const int end = static_cast<int>(smaller(count, index_t{threads.rank + 1} * share));
  cascade<Operation, 2> sum;
  SEETHRU_NO_UNROLL
  for (int first = threads.rank * share; first < end; first += ahead) {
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

/// Joins all threads' totals of row number `row`, which is -1 for a thread with none. Returns true in the one
/// thread that then has it. The whole block must come here.
template <bool Striped, combining Operation>
SEETHRU_DEVICE bool grid_reduce(const thread_block auto& block, const Operation& op,
                                total_of<Operation>& total, const row_threads<Striped>& threads,
                                const split_rows<Operation>& grid, split_place place, index_t row,
                                unsigned char* shared) {
  const auto sets = static_cast<index_t>(grid.sets.value());
  const bool leads = row >= 0 && threads.rank == 0;
  total_of<Operation>* kept = grid.totals + larger(row, 0);
  unsigned* tickets = grid.tickets + place.set;
  SEETHRU_NO_UNROLL
  for (int splits = grid.splits, mine = place.split;; mine >>= grid.cluster_bits) {
    detail::block_reduce(block, op, total, threads, shared);
    if (splits == 1) return leads;
    if (leads) kept[mine * grid.rows] = total;

    // The last block of a cluster goes on, as one split of the next level.
    const int cluster = mine >> grid.cluster_bits;
    const int eldest = cluster << grid.cluster_bits;
    const int count = smaller(splits - eldest, 1 << grid.cluster_bits);
    if (!detail::arrives_last(block, tickets + (cluster * sets), count, shared)) return false;
    total = detail::reduce_share(op, kept + (eldest * grid.rows), row >= 0 ? count : 0, grid.rows, threads);
    kept += splits * grid.rows;
    splits = ceil_shift(splits, grid.cluster_bits);
    tickets += splits * sets;
  }
}

}  // namespace seethru::detail
