// The fitted numbers that GPU calls are planned with. A device's table is chosen at run time.
#pragma once

#include <seethru/platform/config.hpp>

namespace seethru::detail {

/// The defaults were fitted on an H100, with the jobs and the sweep of `make bench`.
struct plan_tuning {
  // The first blocks of a kernel that reduces may start while the kernel before them runs, and prefetch
  // meanwhile.
  index_t early_blocks = 2;  ///< For each processor.
  index_t early_rounds = 2;  ///< Longer groups gain nothing.

  // Rows, in vectors. Shorter ones are better off in box tiles, or an element at a time.
  index_t shortest_row = 4;
  index_t shortest_row_with_tails = 256;
  index_t shortest_wide_row_with_tails = 8;
  index_t shortest_row_of_elements = 128;
  index_t row_aligned_to_lines = 1024;  ///< From here the peel starts each warp on a line of the cache.
  index_t short_row_fragments = 256;    ///< A row of fewer is striped over just its own threads.

  // Stencils.
  index_t tallest_band = 16;
  index_t band_threads = 512;  ///< For each processor, before bands grow.

  // Box tiles. Costs are in bytes of memory traffic.
  index_t box_budget = 40 << 10;  ///< Shared memory that a tile may fill, before padding.
  index_t box_room = 48 << 10;    ///< And after.
  index_t smallest_boxed_call = 4096;
  index_t smallest_box_tile = 512;
  index_t short_axis_bytes = 64;  ///< An axis that spans no more is taken whole.
  index_t few_tiles_across = 8;   ///< An axis with no more is cut evenly.

  index_t unaligned_step = 128;  ///< Along an axis with steps of so many bytes, any extent will do.
  index_t tile_cost = 4096;
  index_t burst_cost = 48;
  index_t split_sector_cost = 320;  ///< Of a burst that writes part of a sector.
  index_t join_cost = 800;          ///< Of each total that a split leaves.
  index_t line_cost = 16;
  index_t serial_element_cost = 30;      ///< Of each element in the busiest thread's share.
  index_t typical_blocks = 1024;         ///< That run at once, as far as a tile's cost is concerned.
  index_t small_group = 16;              ///< Below this, items follow the results in memory.
  index_t longest_ordered_group = 1024;  ///< In bytes. One thread folds each, where order matters.
  index_t item_time = 8;                 ///< To find an item, in elements of a copy.
  index_t reduction_item_time = 20;  ///< The same in a reduction, where starting a line takes half as long.

  // Halo tiles.
  index_t halo_budget = 44 << 10;     ///< Of shared memory, and under 64 KiB.
  index_t halo_blocks = 8;            ///< For each processor, before tiles grow.
  index_t smallest_halo_tile = 2048;  ///< In results.
  index_t narrowest_halo_bytes = 256;
  index_t widest_pixel_reach = 64;  ///< An axis of a patch that spans no more elements is part of its rows.

  // Splits of a reduction.
  index_t tapered_row_rounds = 16;  ///< With so many rounds a block, the last quarter goes in short splits.
  index_t tapered_box_rounds = 6;
  index_t taper = 8;          ///< How many times shorter those are.
  index_t idle_percent = 30;  ///< Of the device. If one wave would idle more, there are several.
  index_t waves = 3;
  index_t one_level_totals = 40;  ///< For each thread. More are joined in two levels.

  // Groups that are reduced and then transformed.
  index_t shortest_team_row = 2;  ///< In vectors. Shorter rows are better off in box tiles.
  index_t shortest_team_row_with_tails = 32;
  index_t team_thread_bytes = 192;  ///< Of a thread's share, before its team grows.
  index_t team_run_bytes = 64;      ///< That a team's threads should touch side by side.
  index_t team_strip_bytes = 512;   ///< The same across columns.
  index_t team_threads = 1024;      ///< For each processor. With fewer, teams grow and groups are split.
  index_t longest_unsplit_bytes = 64 << 10;
  index_t split_bytes = 32 << 10;
  index_t shortest_split_bytes = 8 << 10;
  index_t longest_split_bytes = 4 << 20;  ///< It bounds the error of a float sum.
  index_t split_join_bytes = 512;         ///< That a split should have for each total that it joins.
  index_t split_lag_percent =
      25;  ///< Of the blocks that run at once, between reducing a split and transforming it.
  index_t shortest_segment_tile = 256;    ///< Items of the merge path, for one warp.
  index_t longest_segment_tile = 8192;    ///< A power of two, under 2^16.
  index_t segment_tile_bytes = 16 << 10;  ///< The most that such a tile reads and writes.

  // Passes in order.
  index_t searching_waves = 2;  ///< With more tiles a block, a scan of segments finds them all ahead.
  index_t fewest_selected_spans = 4096;  ///< For each processor, where whole rows are selected.
  index_t peeled_loads = 1 << 15;  ///< Elements for each processor, from where segments align their loads.
  index_t shortest_tile_bytes = 8 << 10;
  index_t longest_tile_bytes = 192 << 10;
  index_t segment_lane_bytes = 1280;  ///< The most of a warp tile of segments, for each lane.

  // Scans of columns, in blocks for each processor.
  index_t narrowest_strip = 32;  ///< In columns.
  index_t fewest_split_strips = 3;
  index_t fewest_whole_strips = 6;
  index_t wanted_splits = 8;
  index_t fewest_split_rounds = 8;

  index_t held_column_bytes = 160;  ///< For each thread, in a scan with look-back.
  index_t narrowest_strip_bytes = 64;

  // Sorts.
  index_t longest_wide_network =
      512;  ///< A row whose keys take over a word, or need their slots, is merged from here.
  index_t shortest_radix_row = 1 << 22;  ///< Of several, each of which then takes its own launches.
  index_t radix_portion = 1 << 29;       ///< Records in one launch.
  index_t window_percent = 91;           ///< Of a tile of segments.
  index_t merge_waves = 4;               ///< Of blocks, where tiles are listed on the device.
  index_t most_replays = 600;            ///< That one thread makes for the best of a short row.
  index_t fewest_split_heats = 32;       ///< For each of the blocks that share a group in `top_k`.
  index_t shortest_kth_split = 1 << 15;
  index_t kept_share = 8;  ///< A split keeps its candidates for the kth if they are at most one in so many.

  // Tables of groups. These are first estimates, which met the benchmark's floors.
  index_t table_budget = 40 << 10;  ///< Of shared memory, where lanes must share tables anyway.
  index_t table_threads = 1024;     ///< For each processor, before shares grow.
  index_t elements_per_entry = 2;   ///< That a block must take to repay clearing and joining its tables.
  index_t shortest_table_share = 16;
  index_t longest_table_share = 256;  ///< A power of two. It bounds the error of a float sum.

  // Histograms, and other sums by atomics.
  index_t histogram_tile = 4096;      ///< The most elements that a warp counts before it moves on.
  index_t histogram_room = 76 << 10;  ///< Shared memory that one copy of the counters may fill.
  index_t histogram_copies = 32;
  index_t histogram_counters = 8192;  ///< In all of a block's copies.
  index_t histogram_waves = 4;        ///< The most times that blocks fill the device.
  index_t sliced_bytes =
      28;  ///< The most that is read for an element, by all the blocks that share the bins.
  index_t elements_per_sliced_bin = 64;     ///< With fewer, the bins are cached and not sliced.
  index_t cached_bins = 2048;               ///< A power of two.
  index_t last_block_bins = 8192;           ///< Up to here, the counts are written without a second launch.
  index_t elements_per_counter = 4;         ///< That a block must count to repay clearing and adding them.
  index_t shared_elements_per_counter = 8;  ///< The same where it shares its processor.
};

/// For NVIDIA's devices.
inline constexpr plan_tuning hopper_plans{};

/// For all others, and not fitted on any. Two tiles fit in the 64 KiB that is all that some of them have.
inline constexpr plan_tuning generic_plans{.early_blocks = 0,
                                           .box_budget = 26 << 10,
                                           .box_room = 32 << 10,
                                           .halo_budget = 28 << 10,
                                           .histogram_room = 48 << 10};

}  // namespace seethru::detail
