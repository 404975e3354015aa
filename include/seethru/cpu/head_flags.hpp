// A bit for each position of a CPU's tile, which is set for heads.
#pragma once

#include <seethru/cpu/row_loader.hpp>
#include <seethru/program/segments.hpp>
#include <seethru/source/restride.hpp>

namespace seethru::detail {

class tile_flags {
 public:
  template <head_rule Heads, class Tile>
  void set(const Heads& heads, const Tile& tile) {
    for (int w = 0; w < (tile.end / 32) + 2; ++w) words_[w] = 0;
    flag(heads, tile);
  }

  /// Those of 64 positions from a multiple of 64. There are none past the tile's end.
  std::uint64_t at(index_t first) const {
    const unsigned* const pair = words_ + (static_cast<std::uint64_t>(first) / 32);
    return pair[0] | (std::uint64_t{pair[1]} << 32U);
  }

  head_count count(const tile_range& tile) const {
    int heads = 0;
    for (int first = 0; first < tile.end; first += 64) heads += bit_count(at(first));
    if (heads == 0) return {0, 0};
    int last = (tile.end - 1) / 32;
    while (words_[last] == 0) --last;
    return {heads, (32 * last) + highest_bit(words_[last])};
  }

  /// A function that gives each head before `end` in turn, and then one past any tile.
  auto heads_before(int end) const {
    return [words = &words_[0], end, first = -32, bits = 0U]() mutable {
      while (bits == 0) {
        first += 32;
        if (first >= end) return INT32_MAX;
        bits = words[static_cast<unsigned>(first) / 32];
      }
      const int position = first + lowest_bit(bits);
      bits &= bits - 1;
      return position;
    };
  }

 private:
  template <tested_heads Heads>
  void flag(const Heads& heads, const tile_range& tile) {
    if constexpr (is_passing<Heads>) {
      if (heads.loader.rows().repeats_along_rows()) return flag_words(heads, tile);
    }
    constexpr int at_once = cpu_tuning::flags_at_once;
    for (int begin = 0; begin < tile.end; begin += at_once) {
      const int count = smaller(tile.end - begin, at_once);
      alignas(64) bool flags[at_once + 32];
      heads.loader.for_rows({tile.base, begin, begin + count},
                            [&](const auto row, const int first, const int length) {
                              if (tile.end == cpu_tuning::task)
                                heads.loader.staging().prefetch_after(row, length);
                              bool* const __restrict own = flags + (first - begin);
                              own[0] = heads.is_head(row, 0, tile.base + first);
                              for (int k = 1; k < length; ++k)
                                own[k] = heads.is_head(row, k, tile.base + first + k);
                            });
      for (int k = 0; k < 32; ++k) flags[count + k] = false;
      for (index_t w = 0; 32 * w < count; ++w) words_[(begin / 32) + w] = bits_of_flags(flags + (32 * w));
    }
  }

  void flag(const row_heads& heads, const tile_range& tile) { flag_words(heads, tile); }

  void flag_words(const auto& heads, const tile_range& tile) {
    for (int first = 0; first < tile.end; first += 32) words_[first / 32] = heads.word_at(tile, first);
  }

  template <class Offsets>
  void flag(const segment_heads<Offsets>& heads, const segment_tile& tile) {
    for (int k = 0; k <= tile.segments; ++k) {
      const auto head = static_cast<unsigned>(heads.head(tile, k));
      if (head < static_cast<unsigned>(tile.end)) words_[head / 32] |= 1U << (head % 32);
    }
  }

  unsigned words_[(cpu_tuning::task / 32) + 2];
};

/// Carries out a compaction for a tile that has `heads` of them, after `heads_before`.
template <bool AtHeads, class In, class Out>
void compact(const compaction<AtHeads, In, Out>& moving, const tile_flags& flags, const tile_range& tile,
             int heads, index_t heads_before) {
  const index_t start = moving.first_place(tile, heads_before);
  const index_t count = clamped(moving.capacity - start, 0, moving.moved(tile, heads));
  if (count == 0) return;
  const auto from = detail::stepped(moving.in, tile.base);
  const auto to = detail::stepped(moving.out, start);
  const auto bits_at = [&](index_t first) { return AtHeads ? flags.at(first) : ~flags.at(first); };

  // Listing the words that have any takes no branch that could be guessed wrongly.
  int firsts[cpu_tuning::task / 64];
  index_t listed = 0;
  for (int first = 0; first < tile.end; first += 64) {
    firsts[listed] = first;
    listed += bits_at(first) != 0 ? 1 : 0;
  }
  for (index_t w = 0, place = 0; w < listed; ++w) {
    const index_t first = firsts[w];
    std::uint64_t bits = bits_at(first);
    if (bits == UINT64_MAX && place + 64 <= count) {
      for (index_t k = 0; k < 64; ++k) detail::assign(to.at(place + k), detail::read(from, first + k));
      place += 64;
      continue;
    }
    for (; bits != 0 && place < count; bits &= bits - 1)
      detail::assign(to.at(place++), detail::read(from, first + lowest_bit(bits)));
  }
}

}  // namespace seethru::detail
