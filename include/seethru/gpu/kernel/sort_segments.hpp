// The first steps of a sort of segments. Positions are cut into windows, a little shorter than a tile. A
// window's block sorts all segments that start in it and end within a tile of its start. That leaves at most
// one, which is listed for a merge sort of its own.
#pragma once

#include <seethru/gpu/block/flagged_pieces.hpp>
#include <seethru/gpu/block/merge_sort.hpp>
#include <seethru/gpu/grid/group_tiles.hpp>

namespace seethru::detail {

struct segment_windows {
  divisor<std::uint64_t> size;  ///< A multiple of 32.
  index_t count;
  unsigned* flags;  ///< A bit for each position where a segment starts or ends, with a tile's to spare.
  listed_tiles tiles;
};

/// A thread takes each segment. The flags must be zero at first.
template <class Groups>
struct flag_segments_kernel {
  static constexpr int resident_blocks = sort_tuning::merge_blocks;

  Groups groups;
  segment_windows windows;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const index_t k = (block.index() * block.size()) + block.thread();
    if (k >= groups.count) return;
    const index_range own = groups.segment(k);
    const auto flag = [&](index_t position) {
      block.set_global(windows.flags + (position >> 5), 1U << (position & 31));
    };
    if (own.length > 0) flag(own.first);
    if (k + 1 == groups.count) flag(own.first + own.length);

    auto window = static_cast<std::uint64_t>(own.first);
    if (static_cast<index_t>(windows.size.split(window)) + own.length > windows.tiles.size)
      windows.tiles.add(block, own);
  }
};

/// Sorts the windows, and then each listed tile.
template <class Job>
struct sort_segments_kernel {
  using record = typename Job::record;
  static constexpr int resident_blocks = sort_tuning::merge_blocks;
  static constexpr int items = merge_items<record>;

  static constexpr int shared_bytes(int block_size) {
    return detail::merge_tile_bytes<record>(block_size) + flagged_pieces::bytes_for(items * block_size);
  }

  Job job;
  segment_windows windows;
  record_array<record> runs;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const index_t count = windows.count + windows.tiles.count(-1);
    SEETHRU_NO_UNROLL
    for (index_t number = block.index(); number < count; number += windows.count) sort_tile(block, number);
  }

 private:
  SEETHRU_DEVICE void sort_tile(const thread_block auto& block, index_t number) const {
    // A listed tile is flagged as one piece.
    const int slots = items * block.size();
    const auto window = static_cast<int>(windows.size.value());
    const bool is_window = number < windows.count;
    const group_tile listed = is_window ? group_tile{} : windows.tiles[number - windows.count];
    const index_t first = is_window ? number * window : listed.all.first + listed.rank;
    const auto length = static_cast<int>(smaller(listed.all.length - listed.rank, slots));
    const auto word = [&](int w) {
      if (is_window) return windows.flags[(first >> 5) + w];
      return (w == 0 ? 1U : 0U) | (w == length >> 5 ? 1U << (length & 31) : 0U);
    };
    const flagged_pieces pieces(block, window, slots, word,
                                block.shared() + detail::merge_tile_bytes<record>(block.size()));
    if (pieces.begin == pieces.end) return;
    const auto place_of = [&](int slot, index_t index) {
      return sort_place{index, 0, listed.rank + (slot - pieces.piece_of(slot).begin)};
    };

    const auto tile = detail::merge_tile<record>(block);
    detail::load_records<items>(block, tile, pieces, first,
                                [&](int slot, index_t index) { return job.read(place_of(slot, index)); });
    detail::block_sort(block, tile, pieces, job);
    if (listed.all.length > slots) {
      detail::store_records<items>(block, tile, pieces, first,
                                   [&](int /*slot*/, index_t index, const record& x) { runs.set(index, x); });
    } else {
      detail::store_records<items>(block, tile, pieces, first, [&](int slot, index_t index, const record& x) {
        job.write(place_of(slot, index), x);
      });
    }
  }
};

}  // namespace seethru::detail
