// The pieces of a tile, as `block_sort` takes them, from a bit for each slot where one starts.
#pragma once

#include <seethru/gpu/block/striped.hpp>

namespace seethru::detail {

class flagged_pieces : public slot_range {
 public:
  /// Slot `slots` has a flag too, and a word of zeros follows.
  SEETHRU_INLINE static constexpr int words_for(int slots) { return (slots / 32) + 2; }
  SEETHRU_INLINE static constexpr int bytes_for(int slots) {
    return words_for(slots) * static_cast<int>(sizeof(entry));
  }

  /// `word(w)` gives 32 flags. The pieces are those that start before slot `window`, and that a flag ends no
  /// later than at `slots`. It starts and ends with a barrier. The whole block must come here.
  template <class Word>
  SEETHRU_DEVICE flagged_pieces(const thread_block auto& block, int window, int slots, const Word& word,
                                void* shared)
      : slot_range{0, 0}, entries_(static_cast<entry*>(shared)) {
    const int words = words_for(slots);
    block.barrier();
    for (int w = block.thread(); w < words; w += block.size()) {
      const int wanted = slots + 1 - (32 * w);
      entries_[w].flags = wanted > 0 ? word(w) & (wanted < 32 ? (1U << wanted) - 1 : ~0U) : 0;
    }
    block.barrier();
    for (int w = block.thread(); w < words; w += block.size()) {
      int before = w - 1;
      while (before >= 0 && entries_[before].flags == 0) --before;
      int after = w + 1;
      while (after < words && entries_[after].flags == 0) ++after;
      entries_[w].earlier =
          static_cast<short>(before >= 0 ? (32 * before) + highest_bit(entries_[before].flags) : none);
      entries_[w].later =
          static_cast<short>(after < words ? (32 * after) + lowest_bit(entries_[after].flags) : none);
    }
    block.barrier();

    const slot_range last = piece_of(window - 1);
    if (last.begin == none) return;
    begin = (entries_[0].flags & 1U) != 0 ? 0 : piece_of(0).end;
    end = last.end != none ? last.end : last.begin;
  }

  SEETHRU_DEVICE slot_range piece_of(int slot) const {
    const entry near = entries_[slot >> 5];
    const unsigned up_to_here = (2U << (slot & 31)) - 1;
    const int base = slot & ~31;
    return {(near.flags & up_to_here) != 0 ? base + highest_bit(near.flags & up_to_here) : near.earlier,
            (near.flags & ~up_to_here) != 0 ? base + lowest_bit(near.flags & ~up_to_here) : near.later};
  }

  SEETHRU_DEVICE unsigned heads_from(int slot) const {
    return funnel_shift(entries_[slot >> 5].flags, entries_[(slot >> 5) + 1].flags, slot & 31);
  }

 private:
  static constexpr int none = -1;

  struct alignas(8) entry {
    unsigned flags;
    short earlier;  ///< The nearest flagged slots in other words.
    short later;
  };

  entry* entries_;
};

}  // namespace seethru::detail
