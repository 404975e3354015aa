// The fitted numbers of the CPU's loops. Those marked * also bound the error of a float sum.
#pragma once

#include <seethru/platform/config.hpp>

namespace seethru::detail {

/// Fitted on a Zen 3 EPYC and a Sapphire Rapids Xeon, with g++ 12 and the jobs of `make bench`.
struct cpu_tuning {
  static constexpr index_t task = 1 << 15;  ///< * Elements in one task, whatever the thread count.
  static constexpr int fold_length = 64;    ///< * Elements that go into one accumulator.
  static constexpr int lanes = 32;          ///< * Accumulators side by side, for the vectoriser.
  static constexpr int few_lanes = 8;       ///< * These stay in scalar registers, and cost little to join.
  static constexpr int long_pass = 256;  ///< * From here each pass of a variance or the like takes all lanes.
  static constexpr int scan_piece = 4096;        ///< * Elements that are scanned from one carry.
  static constexpr int scan_unrolling = 16;      ///< *
  static constexpr index_t shortest_row = 16;    ///< Shorter rows do not repay a vectorised loop.
  static constexpr int buffer_bytes = 64 << 10;  ///< For strided arrays. It stays in the second-level cache.
  static constexpr int strip_bytes = 16 << 10;   ///< Of a strip's totals. A scan keeps two sets in as much.
  static constexpr int strip_piece = 128;        ///< Elements of a strip that a scan prefetches at once.
  static constexpr int rows_ahead = 4;           ///< That are prefetched, if they are short and far apart.
  static constexpr int prefetch_bytes = 2048;    ///< The processor foresees nothing further away.
  static constexpr int memmove_bytes = 512;      ///< From here the C library copies a row faster.
  static constexpr int narrowed_at_once = 256;   ///< Floats that become halves.
  static constexpr int computed_at_once = 256;   ///< Elements of a view that is rearranged.
  static constexpr int window_bytes = 32 << 10;  ///< Of each of the four buffers in a tile of windows.
  static constexpr int windows_down = 6;         ///< About how many windows tall such a tile is.
  static constexpr int pixel_square = 64;        ///< Its side, in a transpose.
  static constexpr int flags_at_once = 1024;
  static constexpr int folds_in_a_split = 32;      ///< * Of a strip.
  static constexpr index_t stack_counters = 2048;  ///< Of a histogram.
  static constexpr int long_count = 4096;          ///< From here bytes are counted in four tables.
  static constexpr index_t many_rows = 64;         ///< From here a thread scans whole rows.
  static constexpr index_t wanted_tables = 16;     ///< Of groups, for threads to share.
  static constexpr index_t fewest_per_entry =
      32;  ///< Elements that such a table takes, before the next does.
  static constexpr index_t most_per_entry = 256;
  static constexpr index_t table_bytes_per_element =
      8;  ///< Beyond 1 MiB. Where tables take more, a sort is used.
  static constexpr index_t cached_table_bytes = 2 << 20;
  static constexpr int entries_ahead = 16;          ///< Of a larger table, that are prefetched.
  static constexpr int absent_results = 4096;       ///< Of groups with no members, that are given at once.
  static constexpr index_t counted_buckets = 4096;  ///< More are filled by a radix sort.
  static constexpr int row_prefetch_bytes = 256;    ///< Of each row of a segment.
  static constexpr int row_total_bytes = 2048;      ///< Of the columns of a segment of rows that go together.

  static constexpr int short_segment = 16;      ///< Up to this mean length, uneven segments are labelled.
  static constexpr int sampled_segments = 16;   ///< Of a tile.
  static constexpr int uneven_changes = 6;      ///< Of length among those, from where the tile's are uneven.
  static constexpr int labelled_at_once = 512;  ///< Positions.
  static constexpr int labelled_bytes = 32;     ///< The most of a result.
  static constexpr int label_stride = 32;       ///< Labels that are stored without a test.

  static constexpr int sorted_bytes = 256 << 10;  ///< Of records that one thread sorts in its cache.
  static constexpr int counted_run = 16;          ///< Records that are sorted by counting the lesser ones.
  static constexpr int radix_records = 16;  ///< For each pass, from where a radix sort beats a merge sort.
  static constexpr int merges_at_once = 4;  ///< Side by side, since each step of one waits for the last.
  static constexpr int shortest_cut_merge = 64;
  static constexpr int split_bits = 11;       ///< The most of a digit that splits a long group.
  static constexpr int needles_at_once = 16;  ///< Whose loads overlap.
  static constexpr int needle_tile = 256;     ///< That share a guess at their answers' range.
  static constexpr int screened_keys = 32;    ///< That `top_k` holds against its threshold at once.
};
static_assert(cpu_tuning::flags_at_once % 64 == 0 && cpu_tuning::task % 64 == 0, "flags go 64 at a time");

}  // namespace seethru::detail
