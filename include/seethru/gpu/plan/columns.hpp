// Shares the columns of a scan among blocks.
#pragma once

#include <seethru/backend/executor.hpp>
#include <seethru/gpu/kernel/scan_columns.hpp>

namespace seethru::detail {

struct column_job {
  index_t columns;
  index_t rows;
  int element_bytes;
  int total_bytes;
  int depth;  ///< Rows that a thread holds at a time.
};

/// A block takes a strip of columns, or where strips are few, a split of one. Splits cost a second read.
SEETHRU_PLANNING inline column_plan plan_columns(const column_job& job, const gpu_limits& device) {
  constexpr index_t narrow = 32;
  const plan_tuning& tuning = *device.tuning;
  const index_t fewest_split = tuning.fewest_split_strips * device.processors;
  const bool wants_splits = 2 * ceil_div(job.columns, narrow) < fewest_split;
  const index_t shortest_split = index_t{128} * job.total_bytes;  // keeps scratch under 1%
  const auto fills_device = [&](index_t blocks) {
    if (wants_splits) return blocks * (job.rows / shortest_split) >= fewest_split;
    // A block of small elements has fewer bytes in flight, so it takes more of them.
    return blocks * smaller(job.element_bytes, 4) >= tuning.fewest_whole_strips * device.processors;
  };

  // Memory must read a sector to write part of it, so strips should have few edges.
  index_t width = smaller(power_of_two_from(job.columns), device.block_size);
  while (width > narrow && !fills_device(ceil_div(job.columns, width))) width /= 2;
  width = larger(width, device.block_size / power_of_two_from(ceil_div(job.rows, job.depth)));
  const index_t strips = ceil_div(job.columns, width);

  const index_t round = device.block_size / width * job.depth;
  const index_t wanted = wants_splits ? ceil_div(tuning.wanted_splits * device.processors, strips) : 1;
  const index_t fewest_rounds = larger(ceil_div(shortest_split, round), tuning.fewest_split_rounds);
  constexpr index_t most_rounds = 8192;  // bounds a floating-point sum's error
  const index_t each = round * clamped(ceil_div(job.rows, wanted * round), fewest_rounds, most_rounds);
  const index_t splits = ceil_div(job.rows, each);
  return {job.columns, job.rows, lowest_bit(width), divisor<std::uint64_t>(strips), each, splits};
}

}  // namespace seethru::detail
