// For the small steps beside an algorithm's main kernel, where compile time matters more than speed.
#pragma once

#include <seethru/meta/bounds.hpp>

namespace seethru::detail {

template <class Step>
struct index_kernel {
  static constexpr int resident_blocks = 1;

  Step step;
  index_t count;

  template <class Block>
  SEETHRU_DEVICE void operator()(const Block& block) const {
    const index_t i = (block.index() * block.size()) + block.thread();
    if (i < count) step(i);
  }
};

/// Calls `step(i)` for each `i` below `count`. It checks nothing, and compiles one small kernel.
template <class Backend, class Step>
void for_each_index(const Backend& backend, index_t count, const Step& step) {
  if constexpr (Backend::is_gpu) {
    backend.launch(index_kernel<Step>{step, count}, ceil_div(count, backend.limits().block_size), 0);
  } else {
    constexpr index_t worth_a_thread = 1 << 15;
    backend.run_batches(count, worth_a_thread, step);
  }
}

}  // namespace seethru::detail
