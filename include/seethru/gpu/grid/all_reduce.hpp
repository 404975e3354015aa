// Gives the total of a row that is split among blocks to any block that wants it. Each split's block posts
// its total, and each block that waits joins them all, in the same order. A block may wait only for those
// that have started.
#pragma once

#include <seethru/gpu/block/reduce.hpp>
#include <seethru/gpu/grid/slots.hpp>
#include <seethru/source/divisor.hpp>

namespace seethru::detail {

/// Rows are shared as by `row_threads<Striped>`. Unless they are striped, each takes a whole block.
template <combining Operation, bool Striped>
struct posted_totals {
  using total_type = total_of<Operation>;
  static constexpr int slots_per_total = slots_for<total_type>;

  index_t rows;
  divisor<std::uint64_t> splits;
  std::uint64_t* slots = nullptr;  ///< Zero at first.

  SEETHRU_DEVICE void post(const thread_block auto& block, index_t row, int split,
                           const total_type& total) const {
    detail::post_value(block, slots_of(row, split), pitch(), total);
  }

  /// `row` is -1 for a thread with none. The whole block must come here, with the shared memory of
  /// `block_reduce`.
  SEETHRU_DEVICE total_type await(const thread_block auto& block, const Operation& op,
                                  row_threads<Striped> threads, index_t row, void* shared) const {
    // Warps that each join all the totals need no barrier.
    if (!Striped) threads = {lowest_bit(block.warp_size()), detail::lane_of(block)};
    constexpr int ahead = Striped ? smaller(loads_ahead_of<total_type>, 4) : 1;
    const int count = row < 0 ? 0 : static_cast<int>(splits.value());
    const int share = ceil_shift(count, threads.bits);
    const int end = smaller(count, (threads.rank + 1) * share);

    cascade<Operation, 2> sum;
    SEETHRU_NO_UNROLL
    for (int split = threads.rank * share; split < end; split += ahead) {
      total_type posted[ahead];
      detail::await_values<ahead>(block, slots_of(row, split), pitch(), posted, end - split);
      SEETHRU_UNROLL
      for (int k = 0; k < ahead; ++k) {
        if (split + k < end) sum.add(op, posted[k]);
      }
    }
    block.warp_barrier();  // Lanes that waited apart would otherwise stay apart.
    total_type total = sum.total(op);
    detail::block_reduce(block, op, total, threads, shared);
    detail::block_broadcast(block, total, threads, shared);
    return total;
  }

 private:
  /// Neighbouring threads have neighbouring slots.
  SEETHRU_DEVICE index_t pitch() const { return Striped ? rows : 1; }
  SEETHRU_DEVICE std::uint64_t* slots_of(index_t row, int split) const {
    const index_t first = Striped ? row : row * static_cast<index_t>(splits.value()) * slots_per_total;
    return slots + first + (index_t{split} * slots_per_total * pitch());
  }
};

}  // namespace seethru::detail
