// How a block sets the head flags of a tile.
#pragma once

#include <seethru/gpu/block/warp_tiles.hpp>
#include <seethru/gpu/warp/head_flags.hpp>
#include <seethru/gpu/warp/held.hpp>
#include <seethru/gpu/warp/scan.hpp>
#include <seethru/program/segments.hpp>

namespace seethru::detail {

/// Bit `k` is `test(k)`. They are added up as floats, since the tests alone keep a GPU's integer units busy.
template <int Count, class Test>
SEETHRU_DEVICE unsigned bits_where(const Test& test) {
  unsigned bits = 0;
  SEETHRU_UNROLL
  for (int first = 0; first < Count; first += 16) {
    float sum = 0x1p23F;  // whose lowest bit is worth 1
    SEETHRU_UNROLL
    for (int k = 0; k < (Count < 16 ? Count : 16); ++k) {
      if (test(first + k)) sum += static_cast<float>(1 << k);
    }
    unsigned word = 0;
    detail::copy_bytes(&word, &sum, sizeof(word));
    bits |= (word & 0xffffU) << static_cast<unsigned>(first);
  }
  return bits;
}

/// Tests the rounds of one range, in order.
template <class Heads>
struct head_tester {
  SEETHRU_DEVICE head_tester(const Heads& /*heads*/, const tile_range& /*range*/) {}

  template <lane_vector Vector>
  SEETHRU_DEVICE static unsigned bits_of(const thread_block auto& /*block*/, const Heads& heads,
                                         const Vector& vector) {
    return detail::bits_where<Vector::size>([&](int k) {
      return vector.has(k) && heads.is_head(vector, k, vector.round.base + (vector.first + k));
    });
  }
};

/// Keys pass from lane to lane and from round to round, since the cache may have lost them by now.
template <class Loader, class Lookup, class Equal>
  requires is_worth_holding<typename Loader::value>
class head_tester<key_heads<Loader, Lookup, Equal>> {
  using heads_type = key_heads<Loader, Lookup, Equal>;
  using key = typename Loader::value;

 public:
  SEETHRU_DEVICE head_tester(const heads_type& heads, const tile_range& range) {
    if (const index_t first = range.base + range.begin; first > 0 && range.begin < range.end)
      before_.emplace(detail::read(heads.lookup, first - 1));
  }

  template <lane_vector Vector>
  SEETHRU_DEVICE unsigned bits_of(const thread_block auto& block, const heads_type& heads,
                                  const Vector& vector) {
    register_maybe<key> earlier;
    if constexpr (Vector::fills_round) {
      const key last = detail::read(heads.loader.program, vector.at(Vector::size - 1));
      const key passed = detail::from_lane(block, last, detail::lane_of(block) - 1);
      earlier = before_;
      if (detail::lane_of(block) > 0) earlier.emplace(passed);
      before_.emplace(passed);
    } else {
      before_.reset();
    }
    return detail::bits_where<Vector::size>([&](int k) {
      if (k == 0 && earlier) return heads.differs(*earlier, vector, 0);
      return vector.has(k) && heads.is_head(vector, k, vector.round.base + (vector.first + k));
    });
  }

 private:
  register_maybe<key> before_;  ///< In lane 0, the key before this round, if it is known.
};

/// For heads that can give a word of flags at a time.
SEETHRU_DEVICE void flag_words(const thread_block auto& block, const auto& heads, const tile_range& tile,
                               head_flags flags) {
  for (int first = 32 * block.thread(); first < tile.end; first += 32 * block.size())
    flags.words[first / 32] = heads.word_at(tile, first);
}

/// These set the flags, which are clear. The whole block must come here, and a barrier must follow. With
/// `ListBytes`, the elements at the heads also go to each warp tile's `head_list`.
template <int ListBytes, tested_heads Heads>
SEETHRU_DEVICE void flag_heads(const thread_block auto& block, const Heads& heads, const tile_range& tile,
                               const tile_memory& memory) {
  if constexpr (ListBytes == 0 && is_passing<Heads>) {
    if (heads.loader.rows().repeats_along_rows()) return detail::flag_words(block, heads, tile, memory.flags);
  }
  detail::for_warp_tiles(block, tile, [&](const tile_range& range, int /*number*/) {
    [[maybe_unused]] index_t listed = 0;
    head_tester<Heads> tester(heads, range);
    heads.loader.for_rounds(block, range, [&]<lane_vector Vector>(const Vector& vector) {
      const unsigned bits = tester.bits_of(block, heads, vector);
      memory.flags.set(block, vector.first, bits);
      if constexpr (ListBytes > 0) {
        if (block.ballot(bits != 0) == 0) return;
        const auto place = static_cast<int>(detail::warp_exclusive_sum(block, bit_count(bits), listed));
        head_list<typename decltype(heads.loader)::value, ListBytes>(memory.held, range)
            .add(place, bits, heads.loader.program, vector);
      }
    });
  });
}

template <int ListBytes>
SEETHRU_DEVICE void flag_heads(const thread_block auto& block, const row_heads& heads, const tile_range& tile,
                               const tile_memory& memory) {
  detail::flag_words(block, heads, tile, memory.flags);
}

template <int ListBytes, class Offsets>
SEETHRU_DEVICE void flag_heads(const thread_block auto& block, const segment_heads<Offsets>& heads,
                               const segment_tile& tile, const tile_memory& memory) {
  detail::prefetch_range<cache::l2>(heads.offsets, tile.first_segment, tile.segments, block.thread(),
                                    block.size());
  SEETHRU_UNROLL_BY_FOUR
  for (int k = block.thread(); k <= tile.segments; k += block.size()) {
    if (const int head = heads.head(tile, k); head < tile.end) memory.flags.set(block, head);
  }
}

}  // namespace seethru::detail
