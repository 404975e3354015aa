// Fits tables of tallies in shared memory, and shares the elements among blocks.
#pragma once

#include <seethru/backend/executor.hpp>
#include <seethru/gpu/kernel/group_tables.hpp>

namespace seethru::detail {

SEETHRU_PLANNING inline group_tables_plan plan_group_tables(index_t size, index_t groups, int entry_bytes,
                                                            bool keeps_order, const gpu_limits& device) {
  const plan_tuning& tuning = *device.tuning;
  const index_t fewest = device.block_size / device.narrowest_warp;
  const index_t fitting = larger(device.shared_bytes, device.most_shared_bytes) / (groups * entry_bytes);
  if (fitting < fewest) return {};

  // Large tables leave room for fewer blocks, which pays only if no lanes then share one.
  const index_t modest = tuning.table_budget / (groups * entry_bytes);
  const index_t wanted = fitting >= device.block_size ? fitting : smaller(modest, fitting);
  const int tables = power_of_two_up_to(clamped(wanted, fewest, keeps_order ? fewest : device.block_size));

  const index_t filling = ceil_div(size, tuning.table_threads * device.processors);
  const index_t worthwhile = tuning.elements_per_entry * groups * tables / device.block_size;
  const index_t share =
      clamped(larger(filling, worthwhile), tuning.shortest_table_share, tuning.longest_table_share);
  return {tables, static_cast<int>(power_of_two_from(share))};
}

}  // namespace seethru::detail
