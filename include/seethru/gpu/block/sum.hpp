// A block's exclusive sum of one integer from each thread.
#pragma once

#include <seethru/gpu/warp/scan.hpp>

namespace seethru::detail {

/// Returns the sum of the earlier threads' values. `shared` has room for a value from each warp, which may be
/// each thread, and is free again after the next barrier. The whole block must come here.
template <std::integral T>
SEETHRU_DEVICE T block_exclusive_sum(const thread_block auto& block, T value, T* shared) {
  T through = value;
  detail::warp_scan(block, through, detail::lane_of(block), [&](T earlier) { through += earlier; });
  if (detail::lane_of(block) == block.warp_size() - 1) shared[detail::warp_of(block)] = through;
  block.barrier();
  for (int warp = 0; warp + 1 < detail::warp_count(block); ++warp)
    through += warp < detail::warp_of(block) ? shared[warp] : 0;
  return through - value;
}

}  // namespace seethru::detail
