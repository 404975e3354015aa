// What a block keeps of its tile in shared memory, by position.
#pragma once

#include <seethru/program/tile.hpp>

namespace seethru::detail {

/// A word with `count` bits set, or as near as can be.
SEETHRU_INLINE constexpr unsigned low_bits(int count) {
  if (count <= 0) return 0;
  return count < 32 ? (1U << count) - 1 : ~0U;
}

/// How many heads a stretch has, and the last one's position; its first position if it has none.
struct head_count {
  int count;
  int last;
};

/// Gives the positions of a stretch's heads in turn, and then one past any tile.
class bit_cursor {
 public:
  SEETHRU_INLINE bit_cursor(const unsigned* words, const stretch& part)
      : words_(words), first_(part.begin - 32), end_(part.end) {}

  SEETHRU_INLINE int operator()() {
    while (bits_ == 0) {
      first_ += 32;
      if (first_ >= end_) return INT32_MAX;
      bits_ = words_[static_cast<unsigned>(first_) / 32] & low_bits(end_ - first_);
    }
    const int position = first_ + lowest_bit(bits_);
    bits_ &= bits_ - 1;
    return position;
  }

 private:
  const unsigned* words_;
  int first_;
  int end_;
  unsigned bits_ = 0;
};

struct tile_memory {
  unsigned* words;  ///< A bit for each position, set for heads. The last word is `closes`.
  void* held;       ///< The elements, or a `head_list` for each stretch.
  void* staging;    ///< For results on their way out.

  SEETHRU_INLINE static constexpr int words_for(int positions) { return (positions / 32) + 3; }

  /// Nonzero if there is a head just past the end.
  SEETHRU_INLINE unsigned& closes(const stretch& tile) const { return words[words_for(tile.end) - 1]; }

  /// A bit for each of `count` positions, at most 32.
  SEETHRU_INLINE unsigned heads_at(int first, int count) const {
    if (count <= 0) return 0;
    const auto from = static_cast<unsigned>(first);
    return funnel_shift(words[from / 32], words[(from / 32) + 1], from % 32) & low_bits(count);
  }

  /// The same for a multiple of 32, to the end of the word or of `part`.
  SEETHRU_INLINE unsigned word_at(int first, const stretch& part) const {
    return first < part.end ? words[static_cast<unsigned>(first) / 32] : 0;
  }

  /// For a multiple of 64 in a tile. There are no heads past its end.
  SEETHRU_INLINE std::uint64_t double_word_at(index_t first) const {
    const unsigned* const pair = words + (static_cast<std::uint64_t>(first) / 32);
    return pair[0] | (std::uint64_t{pair[1]} << 32U);
  }

  template <class Block>
  SEETHRU_INLINE void set_head(const Block& block, int position) const {
    const auto bit = static_cast<unsigned>(position);
    block.set_shared(words + (bit / 32), 1U << (bit % 32));
  }

  template <class Block>
  SEETHRU_INLINE void set_heads(const Block& block, int first, unsigned bits) const {
    if (bits == 0) return;
    const auto from = static_cast<unsigned>(first);
    block.set_shared(words + (from / 32), bits << (from % 32));
    if (const unsigned rest = (bits >> 1U) >> (31 - (from % 32)); rest != 0)
      block.set_shared(words + (from / 32) + 1, rest);
  }

  SEETHRU_INLINE head_count count_heads(const lone_block& /*block*/, const stretch& part) const {
    int end = (part.end + 31) / 32;
    int count = 0;
    for (int first = part.begin; first < part.end; first += 64) count += bit_count(double_word_at(first));
    if (count == 0) return {0, part.begin};
    while (words[end - 1] == 0) --end;
    return {count, (32 * (end - 1)) + highest_bit(words[end - 1])};
  }

  /// Every lane gets the answer.
  template <class Block>
  SEETHRU_INLINE head_count count_heads(const Block& block, const stretch& part) const {
    int count = 0;
    int last_word = part.begin;
    for (int first = part.begin + (32 * detail::lane_of(block)); first < part.end;
         first += 32 * block.warp_size()) {
      const unsigned bits = word_at(first, part);
      count += bit_count(bits);
      if (bits != 0) last_word = first;
    }
    head_count found{count, count > 0 ? last_word + highest_bit(word_at(last_word, part)) : part.begin};
    detail::join_lanes(block, found, [](head_count& mine, const head_count& other) {
      mine = {mine.count + other.count, mine.last < other.last ? other.last : mine.last};
    });
    return detail::from_lane(block, found, 0);
  }
};

}  // namespace seethru::detail
