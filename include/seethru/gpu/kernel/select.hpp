// The work of a selection: one compaction of the heads, and in a partition, another of the rest.
#pragma once

#include <seethru/gpu/kernel/flagged_pass.hpp>
#include <seethru/gpu/warp/compact.hpp>

namespace seethru::detail {

/// `Count` is a flat source of one element.
template <class Count, class... Compactions>
struct select_work {
  static constexpr int bytes = 0;
  static constexpr int list_bytes = (Compactions::list_bytes + ...);
  static constexpr int held_bytes = list_bytes;
  static constexpr int exchange_bytes = 0;

  Count count;
  slots<Compactions...> compactions;

  SEETHRU_DEVICE static total_of<no_operation> reduce(const auto&... /*arguments*/) { return {}; }

  SEETHRU_DEVICE void finish(const thread_block auto& block, no_operation /*op*/, const tile_memory& memory,
                             const tile_range& range, head_count found,
                             const aggregate<no_operation>& earlier) const {
    detail::slot_at<0>(compactions)(block, memory.flags, memory.held, range, found.count, earlier.heads);
    if constexpr (sizeof...(Compactions) > 1)
      detail::slot_at<1>(compactions)(block, memory.flags, memory.held, range, found.count, earlier.heads);
  }

  SEETHRU_DEVICE void conclude(no_operation /*op*/, const aggregate<no_operation>& all) const {
    detail::assign(count.at(0), all.heads);
  }
};

}  // namespace seethru::detail
