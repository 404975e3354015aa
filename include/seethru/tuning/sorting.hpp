// The fitted numbers that the GPU's sorting kernels are compiled with, as in kernels.hpp. Those that calls
// are planned with are in plans.hpp.
#pragma once

#include <seethru/tuning/kernels.hpp>

namespace seethru::detail {

/// For an H100, with nvcc 13.0 and the sorting jobs of `make bench`. Bytes are those of one thread's records,
/// and so bound a block's shared memory.
struct hopper_sorts {
  static constexpr int network_blocks = 4;
  static constexpr int network_bytes = 128;

  static constexpr int merge_blocks = 5;
  static constexpr int merge_bytes = 144;
  static constexpr int merge_items = 17;  ///< Under 31.

  static constexpr int counting_blocks = 4;
  static constexpr int counting_bytes = 64;
  static constexpr int radix_blocks = 2;
  static constexpr int narrow_radix_blocks = 3;  ///< For records of up to 4 bytes.
  static constexpr int radix_bytes = 248;
  static constexpr int radix_items = 40;
  static constexpr int look_back_batch = 4;  ///< Earlier tiles that are asked at once.

  static constexpr int bucket_blocks = 4;
  static constexpr int bucket_items = 16;

  static constexpr int tournament_blocks = 8;
  static constexpr int tournament_bytes = 128;
  static constexpr int shortlist_blocks = 3;
  static constexpr int candidates_at_once = 8;

  static constexpr int search_blocks = 3;
  static constexpr int needles_at_once = 16;
  static constexpr int splitter_bytes = 32 << 10;  ///< Of a whole block.
};

/// Not fitted on anything. Blocks take at most about 32 KiB of shared memory.
struct generic_sorts : hopper_sorts {
  static constexpr int network_blocks = 2;
  static constexpr int network_bytes = 64;
  static constexpr int merge_blocks = 2;
  static constexpr int merge_bytes = 84;
  static constexpr int narrow_radix_blocks = 2;
  static constexpr int radix_bytes = 80;
  static constexpr int radix_items = 16;
  static constexpr int bucket_blocks = 2;
  static constexpr int tournament_blocks = 2;
  static constexpr int shortlist_blocks = 2;
  static constexpr int tournament_bytes = 64;
  static constexpr int search_blocks = 2;
  static constexpr int needles_at_once = 8;
  static constexpr int splitter_bytes = 16 << 10;
};

using sort_tuning = std::conditional_t<SEETHRU_HAS_CUDA != 0, hopper_sorts, generic_sorts>;

}  // namespace seethru::detail
