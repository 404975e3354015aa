// The work of a selection: one compaction of the heads, and in a partition, another of the rest.
#pragma once

#include <seethru/gpu/kernel/flagged_pass.hpp>
#include <seethru/gpu/warp/compact.hpp>

namespace seethru::detail {

/// `Count` is a flat source of one element.
template <class Count, class... Compactions>
struct select_work {
  static constexpr int bytes = (Compactions::bytes | ...) / 2;  ///< Were half of the elements to move.
  static constexpr int list_bytes = (Compactions::list_bytes + ...);
  static constexpr int held_bytes = list_bytes;
  static constexpr int exchange_bytes = (Compactions::exchange_bytes | ...);

  Count count;
  slots<Compactions...> compactions;

  SEETHRU_DEVICE static total_of<no_operation> reduce(const auto&... /*arguments*/) { return {}; }

  SEETHRU_DEVICE void finish(const thread_block auto& block, no_operation /*op*/, const tile_memory& memory,
                             const tile_range& range, head_count found,
                             aggregate<no_operation> earlier) const {
    if constexpr (sizeof...(Compactions) == 1) {
      detail::slot_at<0>(compactions)(block, memory, range, found.count, earlier.heads);
    } else {
      constexpr int piece_size =
          power_of_two_up_to(larger(kernel_tuning::partition_bytes / larger(2 * bytes, 4), 256));
      // They go a piece at a time, so that the second finds its elements in the cache.
      SEETHRU_NO_UNROLL
      for (int begin = range.begin; begin < range.end; begin += piece_size) {
        const tile_range piece{range.base, begin, smaller(begin + piece_size, range.end)};
        const int heads = memory.flags.count(block, piece).count;
        detail::slot_at<0>(compactions)(block, memory, piece, heads, earlier.heads);
        detail::slot_at<1>(compactions)(block, memory, piece, heads, earlier.heads);
        earlier.heads += heads;
      }
    }
  }

  SEETHRU_DEVICE void conclude(no_operation /*op*/, const aggregate<no_operation>& all) const {
    detail::assign(count.at(0), all.heads * detail::slot_at<0>(compactions).span.value());
  }
};

}  // namespace seethru::detail
