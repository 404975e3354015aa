// Fits bins in shared memory, and shares the elements among blocks.
#pragma once

#include <seethru/backend/executor.hpp>
#include <seethru/gpu/kernel/histogram.hpp>

namespace seethru::detail {

SEETHRU_PLANNING inline histogram_plan plan_histogram(index_t size, int element_bytes, index_t bins,
                                                      int amount_bytes, const gpu_limits& device) {
  const plan_tuning& tuning = *device.tuning;
  const index_t room =
      smaller(tuning.histogram_room, larger(device.shared_bytes, device.large_shared_bytes)) / amount_bytes -
      tuning.histogram_copies;
  const index_t slices = ceil_div(bins, room);
  histogram_plan plan;
  plan.is_cache = slices > 1 && (slices * larger(element_bytes, 4) > tuning.sliced_bytes ||
                                 size / bins < tuning.elements_per_sliced_bin);
  plan.slices = plan.is_cache ? 1 : static_cast<int>(slices);
  plan.slots =
      static_cast<int>(plan.is_cache ? smaller(tuning.cached_bins, room / 2) : ceil_div(bins, slices));

  // Blocks wait for each other to add their counters, so they must be larger to share a processor.
  const index_t per_counter = size / larger(plan.is_cache ? 0 : plan.slots, tuning.histogram_tile / 8);
  const index_t worthwhile = larger(smaller(per_counter / tuning.elements_per_counter, device.processors),
                                    per_counter / tuning.shared_elements_per_counter);
  const index_t fewest = (size >> 31) + 1;  // so that 32 bits hold a block's count
  // The blocks of all slices should run at once, so that each finds in the cache what the others have read.
  const bool is_large = plan.shared_bytes(amount_bytes) > device.shared_bytes;
  const index_t at_once =
      index_t{is_large ? gpu_limits::large_blocks : kernel_tuning::histogram_blocks} * device.processors;
  const index_t waves = plan.slices > 1 ? 1 : clamped(worthwhile / (4 * at_once), 1, tuning.histogram_waves);
  plan.readers = larger(smaller(worthwhile, waves * at_once / plan.slices), fewest);

  const index_t counters =
      smaller(smaller(room, tuning.histogram_counters), size / (plan.readers * tuning.elements_per_counter));
  while (slices == 1 && plan.copies < tuning.histogram_copies && 2 * plan.slots * plan.copies <= counters)
    plan.copies *= 2;
  // Every warp should have a few tiles, of whole rounds.
  const index_t warps = plan.readers * device.block_size / device.narrowest_warp;
  plan.tile =
      power_of_two_up_to(clamped(size / (4 * warps), tuning.histogram_tile / 8, tuning.histogram_tile));
  return plan;
}

}  // namespace seethru::detail
