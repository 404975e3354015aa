// For small steps beside the main kernels, where compile time matters more than speed.
#pragma once

#include <seethru/gpu/thread/lanes.hpp>

namespace seethru::detail {

/// Calls `step(i)` for each `i` below `count`.
template <class Step, int ResidentBlocks = 1>
struct index_kernel {
  static constexpr int resident_blocks = ResidentBlocks;

  Step step;
  index_t count;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const index_t i = (block.index() * block.size()) + block.thread();
    if (i < count) step(i);
  }
};

}  // namespace seethru::detail
