// Heads at the ends of segments. Tiles share out elements and segments alike, as a merge of the two would,
// so that no mix of lengths is slow. Whatever the offsets hold, no position lies outside the input.
#pragma once

#include <seethru/gpu/block/head_flags.hpp>
#include <seethru/gpu/thread/prefetch.hpp>
#include <seethru/source/restride.hpp>

namespace seethru::detail {

struct segment_tile : stretch {
  index_t first_segment;
  int segments;  ///< That end in it.
};

/// Where a tile starts.
struct segment_cut {
  index_t segment;
  index_t position;
};

inline namespace SEETHRU_CHECKS {

/// `Offsets` is a flat source.
template <class Offsets>
struct segment_marks {
  static constexpr bool has_heads = true;
  static constexpr int bytes = 0;

  Offsets offsets;
  index_t segments;
  index_t size;
  const segment_cut* cuts = nullptr;  ///< All of them, if they have been found ahead.

  index_t items() const { return size + segments; }

  /// A segment's end comes after its last element.
  SEETHRU_INLINE segment_cut cut(index_t number, int tile_size) const {
    const auto [low, high] = covered();
    const index_t reach = low + (number * tile_size);
    index_t ended = 0;
    // Four ways at a time, since each step waits for memory.
    for (index_t left = segments; left > 0;) {
      const index_t step = (left / 4) + 1;
      index_t passed = 0;
      SEETHRU_UNROLL
      for (int k = 1; k < 4; ++k) {
        const index_t probe = ended + smaller(k * step, left);
        const bool is_earlier = probe - 1 + clamped(offset(probe), low, high) < reach;
        passed += is_earlier ? step : 0;
      }
      passed = smaller(passed, left);
      ended += passed;
      left = smaller(left - passed, step - 1);
    }
    return {ended, clamped(larger(reach - ended, offset(ended)), low, high)};
  }

  SEETHRU_INLINE segment_tile tile(const tile_number& which) const {
    const segment_cut first = cuts != nullptr ? cuts[which.number] : cut(which.number, which.size);
    const segment_cut next = cuts != nullptr ? cuts[which.number + 1] : cut(which.number + 1, which.size);
    const index_t count = clamped(next.segment - first.segment, 0, which.size);
    if (count != next.segment - first.segment) report_bad_offsets();
    const index_t length = clamped(next.position - first.position, 0, which.size);
    return {{first.position, 0, static_cast<int>(length)}, first.segment, static_cast<int>(count)};
  }

  /// The part that a tile has of the segment that ends in it after `label` others.
  SEETHRU_INLINE stretch within(const segment_tile& tile, int label) const {
    return piece(tile, label, offset(tile.first_segment + label), offset(tile.first_segment + label + 1));
  }

  /// A function that gives the end of each of a tile's segments in turn, and then one past any tile.
  auto ends_in(const segment_tile& tile) const {
    return [bounds = *this, tile, own = detail::stepped(offsets, tile.first_segment),
            label = index_t{0}]() mutable {
      if (label == tile.segments) return INT32_MAX;
      ++label;
      return bounds
          .piece(tile, 0, detail::to_index(detail::read(own, label - 1)),
                 detail::to_index(detail::read(own, label)))
          .end;
    };
  }

  template <int ListBytes, class Block>
  SEETHRU_INLINE void mark(const Block& block, const segment_tile& tile, const tile_memory& memory) const {
    detail::prefetch(offsets, {tile.first_segment, tile.segments, block.thread(), block.size()});
    SEETHRU_UNROLL_BY_FOUR
    for (int label = block.thread(); label < tile.segments; label += block.size()) {
      const int end = within(tile, label).end;
      if (end < tile.end) {
        memory.set_head(block, end);
      } else {
        block.set_shared(&memory.closes(tile), 1);
      }
    }
  }

  /// For one warp: marks the ends of the segments from `label` on that `round` reaches, counting from its
  /// start. Returns the label after them.
  template <class Block>
  SEETHRU_INLINE int mark_round(const Block& block, const segment_tile& tile, const stretch& round, int label,
                                const tile_memory& memory) const {
    for (;;) {
      const auto mine = detail::stepped(offsets, tile.first_segment + 1 + label + detail::lane_of(block));
      const int left = tile.segments - label - detail::lane_of(block);
      int ends[ahead];
      SEETHRU_UNROLL
      for (int u = 0; u < ahead; ++u) {
        const int k = u * block.warp_size();
        ends[u] = k < left ? place(tile, detail::to_index(detail::read(mine, index_t{k}))) : INT32_MAX;
      }
      SEETHRU_UNROLL
      for (const int end : ends) {
        if (round.begin < end && end <= round.end) memory.set_head(block, end - round.begin);
        const int reached = bit_count(block.ballot(end <= round.end));
        label += reached;
        if (reached < block.warp_size()) return label;
      }
    }
  }

  /// For one warp: calls `visit(label, within(tile, label))` from `first` up to `last`, a lane each.
  template <class Block, class Visit>
  SEETHRU_INLINE void for_labels(const Block& block, const segment_tile& tile, int first, int last,
                                 const Visit& visit) const {
    SEETHRU_NO_UNROLL
    for (; first < last; first += ahead * block.warp_size()) {
      const int label = first + detail::lane_of(block);
      const auto mine = detail::stepped(offsets, tile.first_segment + label);
      source_value_t<Offsets> bounds[ahead][2] = {};
      SEETHRU_UNROLL
      for (int u = 0; u < ahead; ++u) {
        const int k = u * block.warp_size();
        if (label + k >= last) continue;
        bounds[u][0] = detail::read(mine, index_t{k});
        bounds[u][1] = detail::read(mine, index_t{k} + 1);
      }
      SEETHRU_UNROLL
      for (int u = 0; u < ahead; ++u) {
        const int k = u * block.warp_size();
        if (label + k >= last) break;
        visit(label + k,
              piece(tile, label + k, detail::to_index(bounds[u][0]), detail::to_index(bounds[u][1])));
      }
    }
  }

 private:
  static constexpr int ahead = 3;  ///< Offsets that a lane loads at once.

  SEETHRU_INLINE stretch piece(const stretch& tile, int label, index_t begin, index_t end) const {
    if (begin < 0 || end < begin || end > size) report_bad_offsets();
    return {tile.base, label == 0 ? 0 : place(tile, begin), place(tile, end)};
  }

  struct positions {
    index_t low;
    index_t high;
  };

  SEETHRU_INLINE positions covered() const {
    const index_t low = clamped(offset(0), 0, size);
    return {low, clamped(offset(segments), low, size)};
  }

  /// Bad offsets may wrap, so long as they land in the tile.
  SEETHRU_INLINE static int place(const stretch& tile, index_t position) {
    const unsigned past_base = static_cast<unsigned>(position) - static_cast<unsigned>(tile.base);
    return past_base < static_cast<unsigned>(tile.end) ? static_cast<int>(past_base) : tile.end;
  }

  SEETHRU_INLINE index_t offset(index_t k) const { return detail::to_index(detail::read(offsets, k)); }

  SEETHRU_INLINE static void report_bad_offsets() {
    stop("segments: offsets must not decrease, and must lie between 0 and the size of the input");
  }
};

}  // namespace SEETHRU_CHECKS

template <class Offsets>
inline constexpr bool is_segment_marks<segment_marks<Offsets>> = true;

}  // namespace seethru::detail
