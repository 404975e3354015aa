// Passes values between running blocks. Each 32 bits travel in a slot with their own flag, so nothing needs a
// fence. Slots are zero at first, and those of one value lie `pitch` apart.
#pragma once

#include <seethru/gpu/thread/lanes.hpp>
#include <seethru/tuning/kernels.hpp>

namespace seethru::detail {

template <class T>
inline constexpr int slots_for = (sizeof(T) + 3) / 4;

template <class T>
SEETHRU_DEVICE void post_value(const thread_block auto& block, std::uint64_t* slots, index_t pitch,
                               const T& value) {
  std::uint32_t parts[slots_for<T>] = {};
  detail::copy_bytes(parts, detail::address_of(value), sizeof(T));
  for (int w = 0; w < slots_for<T>; ++w) block.post(slots + (w * pitch), parts[w]);
}

/// Waits for `count` values, at most `Most`, whose slots follow each other.
template <int Most, class T>
SEETHRU_DEVICE void await_values(const thread_block auto& block, std::uint64_t* slots, index_t pitch,
                                 T* values, int count) {
  std::uint32_t parts[Most][slots_for<T>] = {};
  for (;; block.pause(kernel_tuning::look_back_pause)) {
    int missing = 0;
    SEETHRU_UNROLL
    for (int k = 0; k < Most; ++k) {
      for (int w = 0; w < slots_for<T> && k < count; ++w)
        missing += block.peek(slots + (((k * slots_for<T>)+w) * pitch), parts[k][w]) ? 0 : 1;
    }
    if (missing == 0) break;
  }
  SEETHRU_UNROLL
  for (int k = 0; k < Most; ++k) detail::copy_bytes(detail::address_of(values[k]), parts[k], sizeof(T));
}

}  // namespace seethru::detail
