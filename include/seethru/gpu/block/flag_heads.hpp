// How a block shares a tile out among its warps, and sets its head flags.
#pragma once

#include <seethru/gpu/warp/head_flags.hpp>
#include <seethru/gpu/warp/held.hpp>
#include <seethru/gpu/warp/scan.hpp>
#include <seethru/program/segments.hpp>

namespace seethru::detail {

/// A tile has so many warp tiles whatever the number of warps, so that no result depends on their width.
inline constexpr int warp_tiles = 8;

/// Calls `visit(range, its number)` for each warp tile that is this warp's. They hold mostly whole rounds,
/// and whole words of flags unless all but the first start `early`, by fewer than 128 positions.
SEETHRU_DEVICE void for_warp_tiles(const thread_block auto& block, const tile_range& tile, const auto& visit,
                                   int early = 0) {
  const int unit = tile.end > kernel_tuning::long_tile ? 512 : 128;
  const int length = (((tile.end + warp_tiles - 1) / warp_tiles) + unit - 1) & -unit;
  SEETHRU_NO_UNROLL
  for (int w = detail::warp_of(block); w < warp_tiles; w += detail::warp_count(block)) {
    const auto start_of = [&](int number) { return smaller(larger((number * length) - early, 0), tile.end); };
    visit(tile_range{tile.base, start_of(w), w + 1 == warp_tiles ? tile.end : start_of(w + 1)}, w);
  }
}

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
