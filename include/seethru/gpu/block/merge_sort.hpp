// Stable merges and merge sorts of a tile of records in shared memory, by any comparison.
#pragma once

#include <seethru/gpu/block/record_tile.hpp>
#include <seethru/program/merge_path.hpp>
#include <seethru/tuning/sorting.hpp>

namespace seethru::detail {

/// Each thread takes so many neighbouring records. An odd number sends them to different banks.
template <class Record>
inline constexpr int merge_items =
    static_cast<int>(clamped(sort_tuning::merge_bytes / Record::bytes, 1, sort_tuning::merge_items) - 1) | 1;

template <class Record>
SEETHRU_INLINE constexpr int merge_tile_bytes(int block_size) {
  return static_cast<int>(record_array<Record>::bytes_for(merge_items<Record> * block_size));
}
template <class Record>
SEETHRU_DEVICE record_array<Record> merge_tile(const thread_block auto& block) {
  return {block.shared(), merge_items<Record> * block.size()};
}

/// Merges two runs in place. Each thread names the runs that its own slots lie in, which may be empty. It
/// starts with a barrier, but does not end with one. The whole block must come here.
template <class Record, class Job>
SEETHRU_DEVICE void block_merge(const thread_block auto& block, const record_array<Record>& tile,
                                const run_pair<int>& runs, const Job& job) {
  constexpr int items = merge_items<Record>;
  const int first = larger(items * block.thread(), runs.first);
  const int count = smaller(items * (block.thread() + 1), runs.end) - first;
  Record merged[items] = {};
  block.barrier();
  if (count > 0) {
    int a = detail::merge_path(runs, first, job, [&](int slot) { return tile.get(slot); });
    int b = first + runs.middle - a;
    // A run that is used up still shows a real record, so the comparison needs no branch.
    const auto get = [&](int slot) { return tile.get(smaller(slot, runs.end - 1)); };
    Record x = get(a);
    Record y = get(b);
    SEETHRU_UNROLL
    for (int k = 0; k < items; ++k) {
      const bool is_less = job.less(y, x);
      const bool takes_b =
          (b < runs.end) & ((a >= runs.middle) | is_less);  // NOLINT(*-implicit-bool-conversion)
      merged[k] = takes_b ? y : x;
      if (takes_b) ++b;
      if (!takes_b) ++a;
      const Record loaded = get(takes_b ? b : a);
      x = takes_b ? x : loaded;
      y = takes_b ? loaded : y;
    }
  }
  block.barrier();
  SEETHRU_UNROLL
  for (int k = 0; k < items; ++k) {
    if (k < count) tile.set(first + k, merged[k]);
  }
}

/// The simplest `Pieces` for `block_sort`. Their range of slots is cut into pieces that are sorted apart.
/// `piece_of(slot)` is asked only within the range. Bit `k` of `heads_from(slot)` says whether a piece starts
/// at `slot + k`, for `k` from 1 to 31.
struct one_piece : slot_range {
  SEETHRU_DEVICE slot_range piece_of(int /*slot*/) const { return *this; }
  SEETHRU_DEVICE static unsigned heads_from(int /*slot*/) { return 0; }
};

/// Sorts the records of one thread, by odd-even transposition, which is stable.
template <class Record, class Pieces, class Job>
SEETHRU_DEVICE void sort_own_records(const record_array<Record>& tile, int first, const Pieces& pieces,
                                     const Job& job) {
  constexpr int items = merge_items<Record>;
  static_assert(items < 31);
  const auto below = [](int count) { return (1U << clamped(count, 0, items)) - 1; };
  const unsigned joins_previous =
      below(pieces.end - first) & ~below(pieces.begin - first + 1) & ~pieces.heads_from(first);
  Record own[items];
  SEETHRU_UNROLL
  for (int k = 0; k < items; ++k) own[k] = tile.get(first + k);
  const auto transpose = [&](int parity) {
    SEETHRU_UNROLL
    for (int k = 1 + parity; k < items; k += 2) {
      const bool swaps = (joins_previous & (1U << k)) != 0 && job.less(own[k], own[k - 1]);
      const Record earlier = own[k - 1];
      own[k - 1] = swaps ? own[k] : earlier;
      own[k] = swaps ? earlier : own[k];
    }
  };
  SEETHRU_NO_UNROLL
  for (int round = 0; round < items; round += 2) {
    transpose(0);
    transpose(1);
  }
  SEETHRU_UNROLL
  for (int k = 0; k < items; ++k) tile.set(first + k, own[k]);
}

/// Sorts each of the `pieces` in place. Of two neighbouring runs, only the piece that both have a part of
/// needs merging. It starts and ends with a barrier. The whole block must come here.
template <class Record, class Pieces, class Job>
SEETHRU_DEVICE void block_sort(const thread_block auto& block, const record_array<Record>& tile,
                               const Pieces& pieces, const Job& job) {
  constexpr int items = merge_items<Record>;
  block.barrier();
  if (items * block.thread() < pieces.end)
    detail::sort_own_records(tile, items * block.thread(), pieces, job);
  SEETHRU_NO_UNROLL
  for (int threads = 1; threads * items < pieces.end; threads *= 2) {
    const int middle = ((block.thread() & ~((2 * threads) - 1)) + threads) * items;
    run_pair<int> runs{middle, middle, middle};
    if (pieces.has(middle)) {
      const slot_range piece = pieces.piece_of(middle);
      if (piece.begin < middle)
        runs = {larger(piece.begin, middle - (threads * items)), middle,
                smaller(piece.end, middle + (threads * items))};
    }
    detail::block_merge(block, tile, runs, job);
  }
  block.barrier();
}

}  // namespace seethru::detail
