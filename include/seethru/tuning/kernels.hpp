// The fitted numbers that GPU kernels are compiled with. They are chosen by the compiler's target, since a
// kernel is built before its device is known. Counts of bytes, elements and vectors must be powers of two.
#pragma once

#include <seethru/meta/bounds.hpp>

namespace seethru::detail {

inline constexpr int preferred_block_size = 256;

/// Fitted on an H100, with nvcc 13.0 and the jobs of `make bench`.
struct hopper_kernels {
  // The fewest blocks that should fit on a processor, which bounds each kernel's registers.
  static constexpr int row_blocks = 3;

  static constexpr int narrow_rearranged_blocks = 4;  ///< Where vectors are not wide.
  static constexpr int band_blocks = 4;
  static constexpr int box_blocks = 4;
  static constexpr int transform_blocks = 4;
  static constexpr int heavy_transform_blocks = 2;
  static constexpr int ordered_blocks = 3;
  static constexpr int patch_blocks = 4;
  static constexpr int window_blocks = 5;
  static constexpr int column_blocks = 4;
  static constexpr int histogram_blocks = 4;
  static constexpr int table_blocks = 4;
  static constexpr int row_task_blocks = 3;
  static constexpr int large_total_blocks = 2;  ///< For passes whose partial results have over 8 bytes.

  static constexpr bool overlaps_loads = true;  ///< Of several shifted operands, which takes more registers.

  // Loads.
  static constexpr int fragment_bytes = 128;    ///< That a thread loads before it uses any.
  static constexpr int fragment_vectors = 4;    ///< Twice as many if they are narrow, or are only summed.
  static constexpr int reread_elements = 16;    ///< Held to be read twice. A variance takes twice as many.
  static constexpr int transform_vectors = 8;   ///< The most, where groups are reduced and then transformed.
  static constexpr int rearranged_vectors = 4;  ///< The most, where an operand is a rearrangement.
  static constexpr int rearranged_batch = 2;    ///< Of those, that are searched for and loaded at once.
  static constexpr int loose_elements = 16;     ///< That are loaded at once where they are not neighbours.
  static constexpr int grains_at_once = 8;      ///< That are searched for and loaded at once.
  static constexpr int short_interval = 64;  ///< In vectors. Below this, each element is searched for apart.
  static constexpr int short_stored_interval = 2;
  static constexpr int short_vector = 4;   ///< Whose elements are, at any edge of arrays.
  static constexpr int loader_bytes = 64;  ///< The same in a tile loader, whose callers hold more.
  static constexpr int loads_ahead = 8;    ///< Single elements or totals that a thread asks for at once.
  static constexpr int band_loads = 32;    ///< That a thread makes at once in a stencil.
  static constexpr int box_unrolling = 4;  ///< Elements of a line in shared memory.
  static constexpr int column_bytes = 64;  ///< Of a column that a thread holds.
  static constexpr int rows_at_once = 4;   ///< Of a segment of rows, of which a thread loads a vector each.
  static constexpr int other_rows_at_once = 2;  ///< The same where a vector crosses an edge.
  static constexpr int row_total_bytes = 64;    ///< The most of the totals of such a vector's columns.
  static constexpr int absent_results = 32;     ///< Of groups with no members, that a thread gives at once.
  static constexpr int prefetch_step = 64;      ///< The bytes that one prefetch brings.
  static constexpr int prefetch_bytes = 2048;   ///< Of each warp tile, before its block has started.
  static constexpr int prefetch_quarters = 3;   ///< That tile lies so many quarters of a grid ahead.

  // Halo tiles.
  static constexpr int patch_rows = 8;        ///< Of a column that a thread takes.
  static constexpr int patch_reads = 512;     ///< The most in its patches, since the code is unrolled.
  static constexpr int patch_registers = 40;  ///< The most for a row of patches in several columns.
  static constexpr int stack_bytes = 64;  ///< Of the totals of lines that a thread holds, for short windows.
  static constexpr int window_bundle = 15;  ///< Long windows that share a core. Odd, to spare the banks.

  // Passes in order.
  static constexpr int flagging_vector = 32;  ///< Elements in a vector that is only tested.
  static constexpr int listing_vector = 8;    ///< In one that is listed too; twice as many of 1 or 2 bytes.
  static constexpr int reducing_vector = 8;   ///< In one whose runs are reduced. More would spill registers.
  static constexpr int widened_bytes = 32;    ///< That a lane writes at once in a scan of single bytes.
  static constexpr int largest_held = 16;     ///< Bytes in an element that shared memory keeps for later.
  static constexpr int exchange_bytes = 128;  ///< Of a thread's results on their way through shared memory.
  static constexpr int long_tile = 4096;      ///< Above this, warp tiles are multiples of 512 and not of 128.

  // Selections.
  static constexpr int dense_word = 2;          ///< With more of 32 elements selected, all are prefetched.
  static constexpr int largest_prefetched = 4;  ///< Larger selected elements would overrun the cache.
  static constexpr int span_prefetch_bytes = 1024;  ///< How far ahead selected rows are asked for.
  static constexpr int partition_bytes = 2048;      ///< That a warp moves to both outputs before it goes on.

  // Segments.
  static constexpr int offsets_ahead = 3;     ///< That a thread asks for at once.
  static constexpr int spare_offsets = 128;   ///< That are prefetched, beyond the likely ones.
  static constexpr int segments_ahead = 128;  ///< Whose ends and results a transform prefetches at once.
  static constexpr int running_bytes = 192;   ///< The most of a lane's running totals; any number.
  static constexpr int search_ways = 8;       ///< That one thread cuts the merge path at each step.

  static constexpr int look_back_near = 3;     ///< Recent parents that are read through their children.
  static constexpr int look_back_pause = 100;  ///< Nanoseconds between polls.
};

/// Not fitted on anything. It leaves the compiler more registers, in case the device has fewer.
struct generic_kernels : hopper_kernels {
  static constexpr bool overlaps_loads = false;
  static constexpr int narrow_rearranged_blocks = 2;
  static constexpr int band_blocks = 2;
  static constexpr int box_blocks = 2;
  static constexpr int transform_blocks = 2;
  static constexpr int patch_blocks = 2;
  static constexpr int window_blocks = 2;
  static constexpr int column_blocks = 2;
  static constexpr int row_task_blocks = 2;
  static constexpr int running_bytes = 64;
};

using kernel_tuning = std::conditional_t<SEETHRU_HAS_CUDA != 0, hopper_kernels, generic_kernels>;
static_assert(kernel_tuning::flagging_vector <= 32, "a word has 32 flags");

template <class T>
inline constexpr int loads_ahead_of =
    static_cast<int>(clamped(kernel_tuning::fragment_bytes / sizeof(T), 1, kernel_tuning::loads_ahead));

}  // namespace seethru::detail
