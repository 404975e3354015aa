// Deals out a tile's slots. Neighbouring threads take neighbouring slots, and each takes `Items` in all.
#pragma once

#include <seethru/gpu/thread/lanes.hpp>

namespace seethru::detail {

/// The slots from `begin` up to `end`.
struct slot_range {
  int begin;
  int end;

  SEETHRU_DEVICE bool has(int slot) const { return begin <= slot && slot < end; }
};

struct all_slots {};

/// Calls `visit(k, slot, first + slot)` for this thread's slots in the range.
template <int Items, class Slots, class Visit>
SEETHRU_DEVICE void for_striped(const thread_block auto& block, [[maybe_unused]] const Slots& slots,
                                index_t first, const Visit& visit) {
  const index_t own_first = detail::opaque(first + block.thread());
  slot_range steps{0, Items * block.size()};
  if constexpr (!std::same_as<Slots, all_slots>)
    steps = {slots.begin == 0 ? 0 : detail::opaque(slots.begin - block.thread()),
             detail::opaque(slots.end - block.thread())};
  SEETHRU_UNROLL
  for (int k = 0; k < Items; ++k) {
    const int step = k * block.size();
    if (steps.has(step)) visit(k, block.thread() + step, own_first + step);
  }
}

/// Calls `run(the first count slots)`. Where those are all, it is compiled with no tests.
template <int Items, class Run>
SEETHRU_DEVICE void with_slots(const thread_block auto& block, index_t count, const Run& run) {
  count >= block.size() * Items ? run(all_slots{}) : run(slot_range{0, static_cast<int>(count)});
}

/// Leaves a gap among slots now and then, so that threads which take a power of two of neighbours each still
/// go to different banks of shared memory. `Bytes` is the size of a slot.
template <std::size_t Bytes>
struct skew {
  static constexpr int period_bits = Bytes <= 4 ? 5 : 4;

  SEETHRU_INLINE static constexpr int of(int slot) { return slot + (slot >> period_bits); }

  // These two are in forms that compilers see to be a constant away from those for `k` = 0.

  SEETHRU_DEVICE static int striped(const thread_block auto& block, int k) {
    return of(block.thread()) + (k * of(block.size()));
  }
  /// Slot `Items * owner + k`, where `Items` is a power of two.
  template <int Items>
  SEETHRU_DEVICE static int blocked(int owner, int k) {
    return of(Items * owner) + of(k);
  }
};

struct no_skew {
  SEETHRU_INLINE static constexpr int of(int slot) { return slot; }
  SEETHRU_DEVICE static int striped(const thread_block auto& block, int k) {
    return block.thread() + (k * block.size());
  }
};

}  // namespace seethru::detail
