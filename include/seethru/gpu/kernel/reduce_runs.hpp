// The work of reducing runs: a result at each head, for the run that ends before it.
#pragma once

#include <seethru/gpu/kernel/select.hpp>
#include <seethru/gpu/warp/exchange.hpp>
#include <seethru/gpu/warp/tile_scan.hpp>

namespace seethru::detail {

/// `Reader` is a stream of the input, `first_keys` the compaction of the keys, and the others flat sources.
template <class Operation, class Reader, class Out, class FirstKeys, class Count>
struct run_reduction {
  using partial = typename Operation::partial;
  static constexpr int bytes = Reader::bytes;
  static constexpr int list_bytes = FirstKeys::list_bytes;
  static constexpr int held_bytes = list_bytes;
  /// A lane's results are neighbours, so they go by way of shared memory if they fit, and leave it in order.
  static constexpr int staging_bytes = staged_bytes<Reader, partial>;

  Operation op;
  Reader reader;
  Out out;
  index_t capacity;
  FirstKeys first_keys;
  Count count;

  template <class Block>
  SEETHRU_INLINE total_of<Operation> fold(const Block& block, const tile_memory& memory, const stretch& part,
                                          int from) const {
    return detail::fold_stretch(block, memory, op, reader, part, from);
  }

  /// Goes through what `fold` left out.
  SEETHRU_ANY_CALLEE
  template <class Block>
  SEETHRU_INLINE void finish(const Block& block, const tile_memory& memory, const stretch& part,
                             head_count found, const link<Operation>& earlier) const {
    if (found.count == 0) return;
    first_keys(block, memory, part, found, earlier.heads);
    end_runs(block, memory, part, found, earlier);
  }

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void end_runs(const lone_block& /*block*/, const tile_memory& memory, const stretch& part,
                               head_count found, const link<Operation>& earlier) const {
    reader.fold_groups(op, {part.base, part.begin, found.last}, earlier.open, bit_cursor(memory.words, part),
                       [this, to = out, room = capacity, run = earlier.heads - 1](
                           const total_of<Operation>& total, bool /*may_be_first*/) mutable {
                         if (total && run < room) detail::assign(to.at(run), op.finish(*total));
                         ++run;
                       });
  }

  SEETHRU_ANY_CALLEE
  template <class Block>
  SEETHRU_INLINE void end_runs(const Block& block, const tile_memory& memory, const stretch& part,
                               head_count found, link<Operation> earlier) const {
    // Whole rounds, which are the fast ones.
    const int end = static_cast<int>(smaller(part.begin + ((found.last - part.begin) | 511) + 1, part.end));
    reader.cover(block, stretch{part.base, part.begin, end}, [&](const auto& pack) {
      const unsigned starts = memory.heads_at(pack.first, pack.count);
      const index_t ended = earlier.heads - 1;  // the run that ends at a head is the one before it
      auto place =
          static_cast<int>(detail::claim_places(block, bit_count(starts), earlier.heads) - 1 - ended);
      const auto room = static_cast<int>(clamped(capacity - ended, 0, earlier.heads - 1 - ended));
      const auto to = detail::stepped(out, ended);
      [[maybe_unused]] const staged_round<partial> staged(block, memory, Reader::longest_pack);
      detail::scan_round<true>(block, op, pack, detail::reading(reader.program, pack), starts, earlier.open,
                               [&](int k, const auto& before, const auto& /*after*/) {
                                 if (((starts >> k) & 1U) == 0) return;
                                 if constexpr (staging_bytes > 0) {
                                   staged.set(place, *before);
                                 } else if (before && place < room) {
                                   detail::assign(to.at(index_t{place}), op.finish(*before));
                                 }
                                 ++place;
                               });
      if constexpr (staging_bytes > 0) {
        block.warp_barrier();
        SEETHRU_NO_UNROLL
        for (int k = detail::lane_of(block); k < room; k += block.warp_size()) {
          if (ended + k >= 0) detail::assign(to.at(index_t{k}), op.finish(staged[k]));
        }
        block.warp_barrier();
      }
    });
  }

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void conclude(const link<Operation>& all) const {
    if (all.open && all.heads <= capacity) detail::assign(out.at(all.heads - 1), op.finish(*all.open));
    detail::assign(count.at(0), all.heads);
  }
};

}  // namespace seethru::detail
