// A CPU thread as a block, so that it can run the kernels that go in order.
#pragma once

#include <type_traits>

#include <seethru/platform/config.hpp>

namespace seethru::detail {

struct lone_block {
  SEETHRU_INLINE static constexpr int thread() { return 0; }
  SEETHRU_INLINE static constexpr int size() { return 1; }
  SEETHRU_INLINE static constexpr int warp_size() { return 1; }
  SEETHRU_INLINE static void barrier() {}
  SEETHRU_INLINE static void set_shared(unsigned* word, unsigned bits) { *word |= bits; }
};

template <class Block>
inline constexpr bool is_lone = std::is_same_v<Block, lone_block>;

}  // namespace seethru::detail
