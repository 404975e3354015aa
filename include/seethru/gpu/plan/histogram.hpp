// Fits copies of the counters in shared memory, and shares the elements among blocks.
#pragma once

#include <seethru/backend/executor.hpp>
#include <seethru/gpu/kernel/histogram.hpp>

namespace seethru::detail {

SEETHRU_PLANNING inline histogram_plan plan_histogram(index_t size, index_t slots, const gpu_limits& device) {
  const plan_tuning& tuning = *device.tuning;
  const index_t room = smaller(tuning.histogram_room, device.shared_bytes) / 4 - tuning.histogram_copies;
  histogram_plan plan{1, slots <= room ? static_cast<int>(slots) : 0};
  // Blocks wait for each other to add their counters, so they must be larger to share a processor.
  const index_t per_counter = size / larger(plan.slots, tuning.histogram_tile / 8);
  const index_t worthwhile = larger(smaller(per_counter / tuning.elements_per_counter, device.processors),
                                    per_counter / tuning.shared_elements_per_counter);
  const index_t fewest = (size >> 31) + 1;  // so that 32 bits hold a block's count
  const index_t waves = clamped(worthwhile / (4 * kernel_tuning::histogram_blocks * device.processors), 1,
                                tuning.histogram_waves);
  plan.blocks =
      larger(smaller(worthwhile, waves * kernel_tuning::histogram_blocks * device.processors), fewest);

  const index_t counters =
      smaller(smaller(room, tuning.histogram_counters), size / (plan.blocks * tuning.elements_per_counter));
  while (plan.slots > 0 && plan.copies < tuning.histogram_copies && 2 * slots * plan.copies <= counters)
    plan.copies *= 2;
  // Every warp should have a few tiles, of whole rounds.
  const index_t warps = plan.blocks * device.block_size / device.narrowest_warp;
  plan.tile =
      power_of_two_up_to(clamped(size / (4 * warps), tuning.histogram_tile / 8, tuning.histogram_tile));
  return plan;
}

}  // namespace seethru::detail
