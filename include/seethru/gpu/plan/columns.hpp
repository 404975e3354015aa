// Shares the columns of a scan among a GPU's blocks.
#pragma once

#include <seethru/gpu/plan/splits.hpp>

namespace seethru::detail {

struct column_job {
  index_t columns;
  index_t rows;
  int element_bytes;
  int total_bytes;
  int depth;  ///< Rows that a thread holds at a time.
};

/// A block takes a strip of columns, or where strips are few, a part of one. Parts cost a second read.
struct column_plan {
  static constexpr index_t narrow = 32;

  index_t width;  ///< A power of two, up to the block's size.
  index_t strips;
  index_t rows_per_part;
  index_t parts;

  SEETHRU_PLANNING column_plan(const column_job& job, index_t block_size, index_t processors) {
    const bool wants_parts = 2 * ceil_div(job.columns, narrow) < 3 * processors;
    const index_t shortest_part = index_t{128} * job.total_bytes;  // keeps scratch under 1%
    const auto fills_device = [&] {
      const index_t blocks = ceil_div(job.columns, width);
      if (wants_parts) return blocks * (job.rows / shortest_part) >= 3 * processors;
      // A block of small elements has fewer bytes in flight, so it takes more of them.
      return blocks * smaller(job.element_bytes, 4) >= 6 * processors;
    };
    // Memory must read a sector to write part of it, so strips should have few edges.
    width = smaller(power_of_two_from(job.columns), block_size);
    while (width > narrow && !fills_device()) width /= 2;
    const index_t useful_slices = power_of_two_from(ceil_div(job.rows, job.depth));
    width = larger(width, block_size / useful_slices);
    strips = ceil_div(job.columns, width);

    const index_t round = block_size / width * job.depth;
    const index_t wanted_parts = wants_parts ? ceil_div(8 * processors, strips) : 1;
    const index_t fewest_rounds = larger(ceil_div(shortest_part, round), 8);
    rows_per_part = round * clamped(ceil_div(job.rows, wanted_parts * round), fewest_rounds, 8192);
    parts = ceil_div(job.rows, rows_per_part);
  }
};

}  // namespace seethru::detail
