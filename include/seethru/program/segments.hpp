// Heads at the starts of segments. Tiles share out elements and segments alike, along the merge path of the
// two, so that no mix of lengths is slow. Whatever the offsets hold, no position lies outside the input.
#pragma once

#include <seethru/program/heads.hpp>

namespace seethru::detail {

struct segment_tile : tile_range {
  index_t first_segment;
  int segments;  ///< That end in it.
};

/// Where a tile starts on the merge path.
struct merge_point {
  index_t segment;
  index_t position;
};

/// Whether a GPU does better to keep elements of type `T` in shared memory than their partials.
template <class Operation, class T>
inline constexpr bool has_wide_partials = plain_bytes<T> && alignof(T) <= 16 &&
                                          sizeof(typename Operation::partial) >
                                              larger<std::size_t>(sizeof(T), 8);

inline namespace SEETHRU_CHECKS {

/// `Offsets` is a flat source.
template <class Offsets>
struct segment_heads {
  static constexpr bool has_heads = true;
  static constexpr int bytes = 0;

  Offsets offsets;
  index_t segments;
  index_t size;
  const merge_point* partitions = nullptr;  ///< Those of all tiles, if they have been found ahead.

  SEETHRU_INLINE index_t items() const { return size + segments; }
  SEETHRU_INLINE index_t offset(index_t k) const { return detail::to_index(detail::read(offsets, k)); }

  /// The start of tile `number`. A segment's end comes after its last element. The search goes several
  /// `Ways` at a time, since each step waits for memory.
  template <int Ways = 4>
  SEETHRU_INLINE merge_point partition(index_t number, int tile_size) const {
    const index_t low = clamped(offset(0), 0, size);
    const index_t high = clamped(offset(segments), low, size);
    const index_t reach = low + (number * tile_size);
    index_t ended = 0;

    for (index_t left = segments; left > 0;) {
      const index_t step = (left / Ways) + 1;
      index_t passed = 0;
      SEETHRU_UNROLL
      for (int k = 1; k < Ways; ++k) {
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
    const merge_point first =
        partitions != nullptr ? partitions[which.number] : partition(which.number, which.size);
    const merge_point next =
        partitions != nullptr ? partitions[which.number + 1] : partition(which.number + 1, which.size);
    const index_t count = clamped(next.segment - first.segment, 0, which.size);
    if (count != next.segment - first.segment) report_bad_offsets();
    const index_t length = clamped(next.position - first.position, 0, which.size);
    return {{first.position, 0, static_cast<int>(length)}, first.segment, static_cast<int>(count)};
  }

  /// The part that a tile has of the segment that ends in it after `label` others.
  SEETHRU_INLINE tile_range within(const segment_tile& tile, int label) const {
    return piece(tile, label, offset(tile.first_segment + label), offset(tile.first_segment + label + 1));
  }

  /// The same, given that segment's offsets.
  SEETHRU_INLINE tile_range piece(const tile_range& tile, int label, index_t begin, index_t end) const {
    if (begin < 0 || end < begin || end > size) report_bad_offsets();
    return {tile.base, label == 0 ? 0 : place(tile, begin), place(tile, end)};
  }

  /// Head `k` of a tile's `segments + 1`, or the tile's end if it lies outside: where its first segment
  /// starts, and then where each ends.
  SEETHRU_INLINE int head(const segment_tile& tile, int k) const {
    if (k > 0) return within(tile, k - 1).end;
    return offset(tile.first_segment) == tile.base ? 0 : tile.end;
  }

  /// Bad offsets may wrap, so long as they land in the tile.
  SEETHRU_INLINE static int place(const tile_range& tile, index_t position) {
    const unsigned past_base = static_cast<unsigned>(position) - static_cast<unsigned>(tile.base);
    return past_base < static_cast<unsigned>(tile.end) ? static_cast<int>(past_base) : tile.end;
  }

 private:
  SEETHRU_INLINE static void report_bad_offsets() {
    detail::stop("segments: offsets must not decrease, and must lie between 0 and the size of the input");
  }
};

}  // namespace SEETHRU_CHECKS

}  // namespace seethru::detail
