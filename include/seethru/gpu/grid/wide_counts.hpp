// Counts of 64 bits in global memory, for devices that have only 32-bit atomics.
#pragma once

#include <seethru/gpu/thread/lanes.hpp>

namespace seethru::detail {

/// The low halves come first, and then the high ones, since blocks that add to one line of memory wait for
/// each other. Read them only when all adding is done.
struct wide_counts {
  unsigned* halves;
  index_t size;

  SEETHRU_DEVICE void add(const thread_block auto& block, index_t i, unsigned amount) const {
    if (amount != 0 && block.add_global(halves + i, amount) + amount < amount)
      block.add_global(halves + size + i, 1);
  }
  SEETHRU_DEVICE index_t operator[](index_t i) const {
    return (index_t{halves[size + i]} << 32U) | halves[i];
  }
  SEETHRU_DEVICE void clear(index_t i) const { halves[i] = halves[size + i] = 0; }
};

}  // namespace seethru::detail
