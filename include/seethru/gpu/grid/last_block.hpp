// Finds the block that ends last, so that it can finish the others' work and none of them waits.
#pragma once

#include <seethru/gpu/thread/lanes.hpp>

namespace seethru::detail {

/// Whether this block is the last of `blocks` to come here. If so, it sees what the others wrote before, and
/// the ticket is zero again. The whole block must come here.
SEETHRU_DEVICE bool arrives_last(const thread_block auto& block, unsigned* ticket, index_t blocks,
                                 unsigned char* shared) {
  block.barrier();
  if (block.thread() == 0) {
    const bool last = block.take_ticket(ticket) == blocks - 1;
    if (last) {
      block.fence();
      *ticket = 0;
    }
    *shared = last ? 1 : 0;
  }
  block.barrier();
  return *shared != 0;
}

}  // namespace seethru::detail
