// The pieces of a tile, as `block_sort` takes them, from a bit for each slot where one starts.
#pragma once

#include <seethru/gpu/block/striped.hpp>

namespace seethru::detail {

class flagged_pieces : public slot_range {
 public:
  /// Slot `slots` has a flag too, and a word of zeros follows.
  SEETHRU_INLINE static constexpr int words_for(int slots) { return (slots / 32) + 2; }
  SEETHRU_INLINE static constexpr int bytes_for(int slots) {
    return (words_for(slots) + (words_for(slots) / 64) + 1) * static_cast<int>(sizeof(entry));
  }

  /// `word(w)` gives 32 flags. The pieces are those that start before slot `window`, and that a flag ends no
  /// later than at `slots`. It starts and ends with a barrier. The whole block must come here.
  template <class Word>
  SEETHRU_DEVICE flagged_pieces(const thread_block auto& block, int window, int slots, const Word& word,
                                void* shared)
      : slot_range{0, 0}, entries_(static_cast<entry*>(shared)) {
    const int words = words_for(slots);
    auto* const in_use =
        reinterpret_cast<unsigned*>(entries_ + words);  // a bit for each word that has a flag
    block.barrier();
    if (block.thread() <= words >> 5) in_use[block.thread()] = 0;
    block.barrier();
    for (int w = block.thread(); w < words; w += block.size()) {
      const int wanted = slots + 1 - (32 * w);
      const unsigned flags = wanted > 0 ? word(w) & (wanted < 32 ? (1U << wanted) - 1 : ~0U) : 0;
      entries_[w].flags = flags;
      if (flags != 0) block.set_shared(in_use + (w >> 5), 1U << (w & 31));
    }
    block.barrier();
    for (int w = block.thread(); w < words; w += block.size()) {
      int before = w >> 5;
      int after = w >> 5;
      unsigned lower = in_use[before] & ((1U << (w & 31)) - 1);
      unsigned higher = in_use[after] & (~1U << (w & 31));
      while (lower == 0 && before > 0) lower = in_use[--before];
      while (higher == 0 && after < words >> 5) higher = in_use[++after];
      entries_[w].earlier = lower != 0 ? last_in((32 * before) + highest_bit(lower)) : short{none};
      entries_[w].later = higher != 0 ? first_in((32 * after) + lowest_bit(higher)) : short{none};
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

  SEETHRU_DEVICE short first_in(int w) const {
    return static_cast<short>((32 * w) + lowest_bit(entries_[w].flags));
  }
  SEETHRU_DEVICE short last_in(int w) const {
    return static_cast<short>((32 * w) + highest_bit(entries_[w].flags));
  }

  entry* entries_;
};

}  // namespace seethru::detail
