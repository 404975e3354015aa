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

/// Looks for the point that has `items` before it, where a segment's end comes after its last element. Each
/// step waits for memory, so it tries several probes at once, which lie `spacing` apart.
template <class Heads>
class merge_search {
 public:
  SEETHRU_INLINE merge_search(const Heads& heads, index_t items)
      : heads_(&heads),
        low_(clamped(heads.offset(0), 0, heads.size)),
        high_(clamped(heads.offset(heads.segments), low_, heads.size)),
        reach_(low_ + items),
        left_(heads.segments) {}

  SEETHRU_INLINE bool is_over() const { return left_ == 0; }
  /// For a step that cuts what is left so many `ways`, which takes one probe fewer.
  SEETHRU_INLINE index_t spacing(unsigned ways) const {
    return static_cast<index_t>(static_cast<std::uint64_t>(left_) / ways) + 1;
  }

  /// Whether probe `k` comes before the point.
  SEETHRU_INLINE bool passes(int k, index_t spacing) const {
    const index_t probe = ended_ + smaller((k + 1) * spacing, left_);
    return heads_->offset(probe) <= reach_ - probe;
  }

  /// Ends a step in which so many probes passed.
  SEETHRU_INLINE void narrow(int passed, index_t spacing) {
    const index_t skipped = smaller(passed * spacing, left_);
    ended_ += skipped;
    left_ = smaller(left_ - skipped, spacing - 1);
  }

  SEETHRU_INLINE merge_point found() const {
    return {ended_, clamped(larger(reach_ - ended_, heads_->offset(ended_)), low_, high_)};
  }

 private:
  const Heads* heads_;
  index_t low_;
  index_t high_;
  index_t reach_;
  index_t ended_ = 0;  ///< So many segments are known to end earlier.
  index_t left_;       ///< So many more may.
};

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

  /// The start of tile `number`, as one thread finds it.
  template <int Ways = 4>
  SEETHRU_INLINE merge_point partition(index_t number, int tile_size) const {
    merge_search<segment_heads> search(*this, number * tile_size);
    while (!search.is_over()) {
      const index_t spacing = search.spacing(Ways);
      int passed = 0;
      SEETHRU_UNROLL
      for (int k = 0; k + 1 < Ways; ++k) passed += search.passes(k, spacing) ? 1 : 0;
      search.narrow(passed, spacing);
    }
    return search.found();
  }

  SEETHRU_INLINE segment_tile tile(const tile_number& which) const {
    return between(partition(which.number, which.size), partition(which.number + 1, which.size), which);
  }

  /// The same, given where it and the next one start.
  SEETHRU_INLINE segment_tile between(merge_point first, merge_point next, const tile_number& which) const {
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

  /// Stops at bad offsets among a tile's, of which `thread` of `threads` looks at its share.
  SEETHRU_INLINE void check(const segment_tile& tile, int thread = 0, int threads = 1) const {
    for (int label = thread; label < tile.segments; label += threads) within(tile, label);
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
