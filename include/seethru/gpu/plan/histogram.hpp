// Fits copies of the counters in shared memory, and shares the elements among blocks.
#pragma once

#include <seethru/backend/executor.hpp>
#include <seethru/gpu/kernel/histogram.hpp>

namespace seethru::detail {

SEETHRU_PLANNING inline histogram_plan plan_histogram(index_t size, index_t slots, const gpu_limits& device) {
  const plan_tuning& tuning = *device.tuning;
  const index_t room = smaller(tuning.histogram_room, device.shared_bytes) / 4;
  histogram_plan plan{1, slots <= room ? static_cast<int>(slots) : 0};
  while (plan.slots > 0 && plan.copies < tuning.histogram_copies &&
         2 * slots * plan.copies <= smaller(room, tuning.histogram_counters))
    plan.copies *= 2;
  const index_t worthwhile =
      size / (tuning.elements_per_counter * larger(plan.slots * plan.copies, kernel_tuning::histogram_tile));
  const index_t fewest = (size >> 31) + 1;  // so that 32 bits hold a block's count
  plan.blocks = larger(smaller(worthwhile, tuning.histogram_blocks * device.processors), fewest);
  return plan;
}

}  // namespace seethru::detail
