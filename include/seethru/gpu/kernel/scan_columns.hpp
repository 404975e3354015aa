// Scans groups that lie side by side, as columns do. A block takes a strip of them, and goes down it in
// rounds, in which each thread holds a few rows of one column. Where strips are few they are split, and a
// first launch totals the splits.
#pragma once

#include <seethru/gpu/grid/reduce.hpp>
#include <seethru/gpu/kernel/column_scan.hpp>

namespace seethru::detail {

/// Made by `plan_columns`.
struct column_plan {
  index_t groups;
  index_t rows;
  int strip_bits;  ///< A strip has 2^strip_bits columns.
  divisor<std::uint64_t> strips;
  index_t rows_per_split;
  index_t splits;
};

/// `Scan` is a `column_scan`.
template <class Scan, class Operation = typename Scan::operation>
struct column_kernel : column_plan {
  using total_type = total_of<Operation>;
  using position = typename Scan::position;
  static constexpr int depth =
      kernel_tuning::column_bytes / larger(static_cast<int>(sizeof(typename Operation::partial)), 4);
  static constexpr int resident_blocks = Scan::resident_blocks;

  Scan scan;
  total_type* split_totals = nullptr;  ///< By split, then column.
  bool only_totals = true;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    auto later_splits = static_cast<std::uint64_t>(block.index());
    const auto strip = static_cast<index_t>(strips.split(later_splits));
    const auto split = static_cast<index_t>(later_splits);
    const index_t group = (strip << strip_bits) + (block.thread() & ((1 << strip_bits) - 1));
    const int per_column = block.size() >> strip_bits;
    const row_threads<true> threads{lowest_bit(per_column), block.thread() >> strip_bits};
    const bool has_group = group < groups;
    const position top = scan.top_of(has_group ? group : 0);

    // Start from the totals of the earlier splits.
    cascade<Operation, 2> above;
    if (split > 0 && !only_totals)
      pass_down(block,
                detail::reduce_share(scan.op, split_totals + group, has_group ? static_cast<int>(split) : 0,
                                     groups, threads),
                above);

    const index_t end = smaller(rows, (split + 1) * rows_per_split);
    SEETHRU_NO_UNROLL
    for (index_t first = split * rows_per_split; first < end; first += per_column * depth) {
      const index_t row = first + (threads.rank * depth);
      scan_rows(block, top.after(scan.down, row), has_group ? static_cast<int>(smaller(end - row, depth)) : 0,
                above);
    }
    if (only_totals && has_group && threads.rank == 0)
      split_totals[(split * groups) + group] = above.total(scan.op);
  }

 private:
  SEETHRU_DEVICE void scan_rows(const thread_block auto& block, const position& first, int count,
                                cascade<Operation, 2>& above) const {
    total_type lifted[depth];
    SEETHRU_UNROLL
    for (int k = 0; k < depth; ++k) {
      if (k < count) lifted[k].emplace(scan.lift(first.after(scan.down, k)));
    }
    total_type mine;
    SEETHRU_UNROLL
    for (int k = 0; k < depth; ++k) {
      if (k < count) detail::append(scan.op, mine, *lifted[k]);
    }

    total_type running = pass_down(block, mine, above);
    SEETHRU_UNROLL
    for (int k = 0; k < depth; ++k) {
      if (k >= count || only_totals) continue;
      const total_type before = running;
      detail::append(scan.op, running, *lifted[k]);
      scan.write(first.after(scan.down, k), before, *running);
    }
  }

  /// Returns the total above this thread's rows, and adds the whole round's to `above`.
  SEETHRU_DEVICE total_type pass_down(const thread_block auto& block, const total_type& mine,
                                      cascade<Operation, 2>& above) const {
    total_type round;
    const total_type in_round =
        detail::block_exclusive_scan(block, scan.op, mine, 1 << strip_bits, round, block.shared());
    total_type before = cascade<Operation, 2>(above).total(scan.op);
    detail::append(scan.op, before, in_round);
    above.add(scan.op, round);
    return before;
  }
};

}  // namespace seethru::detail
