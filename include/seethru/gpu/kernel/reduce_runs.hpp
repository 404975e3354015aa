// The work of reducing runs: a result at each head, for the run that ends before it.
#pragma once

#include <seethru/gpu/kernel/flagged_pass.hpp>
#include <seethru/gpu/warp/compact.hpp>
#include <seethru/gpu/warp/exchange.hpp>

namespace seethru::detail {

/// `Reader` loads the input, `FirstKeys` is the compaction of the keys, and the others are flat sources.
template <class Operation, class Reader, class Out, class FirstKeys, class Count>
struct run_work {
  using partial = typename Operation::partial;
  static constexpr int bytes = Reader::bytes;
  static constexpr int list_bytes = FirstKeys::list_bytes;
  static constexpr int held_bytes = list_bytes;

  /// A lane's results are neighbours, so they go by way of shared memory if they fit, and leave it in order.
  static constexpr int totals_bytes = detail::exchange_bytes<partial, Reader::longest_vector>;
  static constexpr int exchange_bytes = larger(totals_bytes, FirstKeys::exchange_bytes);

  Reader reader;
  Out out;
  index_t capacity;
  FirstKeys first_keys;
  Count count;

  SEETHRU_DEVICE total_of<Operation> reduce(const thread_block auto& block, const Operation& op,
                                            const tile_memory& /*memory*/, const tile_range& range,
                                            int from) const {
    return detail::warp_tile_reduce(block, op, reader, {range.base, from, range.end});
  }

  /// Goes through what `reduce` left out, and on to the end of a whole round, since those are the fast ones.
  SEETHRU_DEVICE void finish(const thread_block auto& block, const Operation& op, const tile_memory& memory,
                             const tile_range& range, head_count found, aggregate<Operation> earlier) const {
    if (found.count == 0) return;
    first_keys(block, memory, range, found.count, earlier.heads);

    const int end = smaller(range.begin + ((found.last - range.begin) | 511) + 1, range.end);
    reader.for_rounds(block, {range.base, range.begin, end}, [&](const lane_vector auto& vector) {
      // Number the runs that end in this round. The one that ends at a head is the one before it.
      const unsigned starts = memory.flags.at(vector.first, vector.count);
      const index_t ended = earlier.heads - 1;
      auto place =
          static_cast<int>(detail::warp_exclusive_sum(block, bit_count(starts), earlier.heads) - 1 - ended);
      const auto room = static_cast<int>(clamped(capacity - ended, 0, earlier.heads - 1 - ended));
      const auto to = detail::stepped(out, ended);

      [[maybe_unused]] const warp_exchange<partial> totals(memory.exchange);
      const auto emit = [&](int k, const auto& before, const auto& /*after*/) {
        if (((starts >> k) & 1U) == 0) return;
        if constexpr (totals_bytes > 0) {
          totals.set(place, *before);
        } else if (before && place < room) {
          detail::assign(to.at(index_t{place}), op.finish(*before));
        }
        ++place;
      };
      detail::scan_round<heads_in::most>(block, op, vector, detail::reading(reader.program, vector), starts,
                                         earlier.open, emit);

      if constexpr (totals_bytes > 0) {
        block.warp_barrier();
        SEETHRU_NO_UNROLL
        for (int k = detail::lane_of(block) + (ended < 0 ? 1 : 0); k < room; k += block.warp_size())
          detail::assign(to.at(index_t{k}), op.finish(totals[k]));
        block.warp_barrier();
      }
    });
  }

  SEETHRU_DEVICE void conclude(const Operation& op, const aggregate<Operation>& all) const {
    if (all.open && all.heads <= capacity) detail::assign(out.at(all.heads - 1), op.finish(*all.open));
    detail::assign(count.at(0), all.heads);
  }
};

}  // namespace seethru::detail
