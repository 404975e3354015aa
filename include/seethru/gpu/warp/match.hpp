// Finds the lanes that hold the same value. The whole warp must come here.
#pragma once

#include <seethru/gpu/thread/lanes.hpp>

namespace seethru::detail {

/// A mask of the lanes whose `word` is like this one's in so many `Bits` from bit `first` on. It takes a
/// ballot for each, which is faster than NVIDIA's own instruction where there are many values.
template <int Bits>
SEETHRU_DEVICE auto warp_match(const thread_block auto& block, std::uint32_t word, int first = 0) {
  using lanes = decltype(block.ballot(true));
  lanes peers = ~lanes{0} >> (static_cast<int>(8 * sizeof(lanes)) - block.warp_size());
#if SEETHRU_NVIDIA_PASS
  static_assert(Bits % 2 == 0);
  SEETHRU_UNROLL
  for (int bit = 0; bit < Bits; bit += 2) peers = detail::lanes_like_this(peers, word, 1U << (first + bit));
#else
  SEETHRU_UNROLL
  for (int bit = 0; bit < Bits; ++bit) {
    const bool is_set = ((word >> (first + bit)) & 1U) != 0;
    peers &= block.ballot(is_set) ^ (is_set ? lanes{0} : ~lanes{0});
  }
#endif
  return peers;
}

}  // namespace seethru::detail
