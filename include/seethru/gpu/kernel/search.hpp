// Searches for a tile of needles at a time: first among evenly spaced splitters in shared memory, and then
// between two of those in global memory. Sorted needles lie in a narrow range, which is often held whole.
#pragma once

#include <seethru/gpu/block/striped.hpp>
#include <seethru/program/search_job.hpp>
#include <seethru/tuning/sorting.hpp>

namespace seethru::detail {

/// Answers the first needle of each tile, and the last of all. If they are sorted, the rest lie between.
template <class Job>
struct guess_ranges {
  Job job;
  int tile_size;
  index_t* guesses;

  SEETHRU_DEVICE void operator()(index_t tile) const {
    guesses[tile] = job.answer_for(smaller(tile * tile_size, job.count - 1));
  }
};

template <class Job>
struct search_kernel {
  using key = plain<typename Job::key>;
  using gaps = skew<sizeof(key)>;
  static constexpr int resident_blocks = sort_tuning::search_blocks;
  static constexpr int items = sort_tuning::needles_at_once / (sizeof(key) > 8 ? 2 : 1);
  static constexpr int most_splitters =
      static_cast<int>(sort_tuning::splitter_bytes / larger(sizeof(key), sizeof(int)));

  Job job;
  const index_t* guesses;  ///< Null if they would not pay.
  index_t blocks;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    auto* const splitters = reinterpret_cast<key*>(block.shared());
    const int tile_size = items * block.size();
    answer_range held{0, -1};
    int step_bits = 0;
    SEETHRU_NO_UNROLL
    for (index_t tile = block.index(); tile * tile_size < job.count; tile += blocks) {
      // Past the end, the last needle is repeated.
      const index_t first = tile * tile_size;
      const auto count = static_cast<int>(smaller(job.count - first, tile_size));
      key needles[items];
      SEETHRU_UNROLL
      for (int k = 0; k < items; ++k)
        needles[k] = key(job.needle(
            first + static_cast<unsigned>(smaller((k * block.size()) + block.thread(), count - 1))));

      answer_range range{0, job.size};
      if (guesses != nullptr) {
        const answer_range guess{guesses[tile], guesses[tile + 1]};
        if (!block.barrier_or(!job.are_within(needles, guess))) range = guess;
      }
      if (range.low != held.low || range.high != held.high)
        step_bits = load_splitters(block, splitters, held = range);

      int passed[items] = {};
      detail::search_together(passed, static_cast<int>((range.high - range.low) >> step_bits) + 1,
                              [&](int k, int i) { return job.passes(*needles[k], *splitters[gaps::of(i)]); });

      if (step_bits == 0) {
        detail::for_striped<items>(block, slot_range{0, count}, first, [&](int k, int /*slot*/, index_t i) {
          job.give(i, range.low + passed[k]);
        });
        continue;
      }
      // One needle at a time, so that the last few probes, which are neighbours, find each other in the
      // cache.
      detail::for_striped<items>(block, slot_range{0, count}, first, [&](int k, int /*slot*/, index_t i) {
        index_t answer[] = {range.low + (index_t{passed[k]} << step_bits)};
        detail::search_together(answer, index_t{1} << step_bits, [&](int /*only*/, index_t at) {
          return job.passes(*needles[k], job.entry(smaller(at, range.high - 1))) && at < range.high;
        });
        job.give(i, answer[0]);
      });
    }
  }

 private:
  /// Takes the last of each 2^(the result) entries. No thread may still be reading the earlier ones.
  SEETHRU_DEVICE int load_splitters(const thread_block auto& block, key* splitters,
                                    const answer_range& range) const {
    int bits = 0;
    while ((range.high - range.low) >> bits > most_splitters) ++bits;
    const auto count = static_cast<int>((range.high - range.low) >> bits);
    SEETHRU_NO_UNROLL
    for (int first = 0; first < count; first += items * block.size()) {
      const slot_range slots{0, count - first};
      key loaded[items] = {};
      if (bits == 0) {
        detail::for_striped<items>(block, slots, range.low + first,
                                   [&](int k, int /*slot*/, index_t i) { loaded[k] = key(job.entry(i)); });
      } else {
        detail::for_striped<items>(block, slots, first + 1, [&](int k, int /*slot*/, index_t i) {
          loaded[k] = key(job.entry(range.low - 1 + (i << bits)));
        });
      }
      detail::for_striped<items>(block, slots, 0, [&](int k, int /*slot*/, index_t /*i*/) {
        splitters[gaps::of(first) + gaps::striped(block, k)] = loaded[k];
      });
    }
    block.barrier();
    return bits;
  }
};

}  // namespace seethru::detail
