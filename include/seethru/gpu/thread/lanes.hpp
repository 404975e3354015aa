// A thread's place in its block, and the primitives that every back end gives it.
#pragma once

#include <seethru/meta/bounds.hpp>
#include <seethru/platform/bytes.hpp>

namespace seethru::detail {

/// What a kernel is called with. docs/backends.md says what each primitive relies on. A warp is a power of
/// two of consecutive threads, at most 64.
template <class T>
concept thread_block = requires(const T& block, unsigned* counter, std::uint64_t* slot, std::uint32_t word) {
  { block.thread() + block.size() + block.warp_size() } -> std::same_as<int>;
  { block.index() } -> std::same_as<index_t>;
  { block.shared() } -> std::same_as<unsigned char*>;  // aligned to 16 bytes
  block.barrier();
  block.barrier_or(true);  // which also says whether any thread passed true
  // The whole warp must come to these three.
  block.shuffle(word, 0);
  block.ballot(true);
  block.warp_barrier();
  // 16 bytes from global to shared memory. A thread's copies are done when it has called the second.
  block.start_copy(slot, slot);
  block.finish_copies();
  // A kernel may start before those ahead of it end, unless it sets `never_starts_early`. In one that sets
  // `awaits_earlier_kernels`, each thread must call this before touching global memory, other than to
  // prefetch. The back end does so for others.
  block.await_earlier_kernels();
  // The first two order other accesses across the device. The others are relaxed atomics, and an add
  // returns the old count.
  block.take_ticket(counter);
  block.fence();
  block.set_shared(counter, word);
  block.set_global(counter, word);
  block.add_shared(counter, word);
  block.add_global(counter, word);
  block.store_relaxed(counter, word);
  block.load_relaxed(counter);
  // A zeroed slot takes one word. `peek` says whether it has come, and `pause` goes between two peeks.
  block.post(slot, word);
  block.peek(slot, word);
  block.pause(0);
};

SEETHRU_DEVICE int lane_of(const thread_block auto& block) {
  return block.thread() & (block.warp_size() - 1);
}
SEETHRU_DEVICE int warp_of(const thread_block auto& block) { return block.thread() / block.warp_size(); }
/// The same, in a form that compilers know all lanes to share, so that loops on it need no divergent
/// branches. The whole warp must come here.
SEETHRU_DEVICE int shared_warp_of(const thread_block auto& block) {
  return static_cast<int>(block.shuffle(static_cast<std::uint32_t>(detail::warp_of(block)), 0));
}
SEETHRU_DEVICE int warp_count(const thread_block auto& block) { return block.size() / block.warp_size(); }

/// `value` as lane `lane` holds it, which wraps round. The whole warp must come here.
template <class T>
SEETHRU_DEVICE T from_lane(const thread_block auto& block, const T& value, int lane) {
  constexpr int count = (sizeof(T) + 3) / 4;
  const int source = lane & (block.warp_size() - 1);
  std::uint32_t parts[count] = {};
  detail::copy_bytes(parts, detail::address_of(value), sizeof(T));
  if constexpr (count <= 32) {
    SEETHRU_UNROLL
    for (int w = 0; w < count; ++w) parts[w] = block.shuffle(parts[w], source);
  } else {
    SEETHRU_NO_UNROLL
    for (int w = 0; w < count; ++w) parts[w] = block.shuffle(parts[w], source);
  }
  T result = value;
  detail::copy_bytes(detail::address_of(result), parts, sizeof(T));
  return result;
}

}  // namespace seethru::detail
