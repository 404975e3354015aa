// Memory is slow to take a sector in parts, as it must when each lane stores several chunks in a row.
#pragma once

#include <seethru/gpu/thread/lanes.hpp>
#include <seethru/gpu/thread/words.hpp>

namespace seethru::detail {

/// Stores each lane's `Bytes` at its own `to`, unless that is null, in such a way that neighbouring lanes
/// write neighbouring chunks. `shared` is the warp's own, and has room for them all. The whole warp must come
/// here.
template <int Width, int Bytes>
SEETHRU_DEVICE void store_coalesced(const thread_block auto& block, void* shared, void* to,
                                    const std::uint32_t* from) {
  constexpr int count = Bytes / Width;
  auto* const chunks = static_cast<chunk<Width>*>(shared);
  block.warp_barrier();
  if (to != nullptr) detail::store_chunks<Width, Bytes>(chunks + (detail::lane_of(block) * count), from);
  block.warp_barrier();
  SEETHRU_UNROLL
  for (int k = 0; k < count; ++k) {
    const int number = (k * block.warp_size()) + detail::lane_of(block);
    auto* const place = detail::from_lane(block, static_cast<chunk<Width>*>(to), number / count);
    if (place != nullptr) place[number % count] = chunks[number];
  }
}

}  // namespace seethru::detail
