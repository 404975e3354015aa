// Runs a program at each position of some segments, beside a result that was kept for its segment. Each warp
// takes one piece of the merge path, so no mix of lengths is slow.
#pragma once

#include <seethru/gpu/block/flag_heads.hpp>
#include <seethru/gpu/warp/find_tile.hpp>
#include <seethru/gpu/warp/tile_loader.hpp>
#include <seethru/program/group_result.hpp>

namespace seethru::detail {

template <class Offsets, class Loader, class Results>
struct transform_segments_kernel {
  static constexpr int resident_blocks = kernel_tuning::transform_blocks;

  segment_heads<Offsets> heads;
  Loader loader;
  Results results;
  int tile_size;  ///< Items of the merge path, for one warp.

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    SEETHRU_NO_UNROLL
    for (int w = detail::shared_warp_of(block); w < warp_tiles; w += detail::warp_count(block))
      transform(block,
                detail::search_for_tile(block, heads, {(block.index() * warp_tiles) + w, 0, tile_size}));
  }

 private:
  SEETHRU_DEVICE void transform(const thread_block auto& block, const segment_tile& tile) const {
    const int last = static_cast<int>(smaller(tile.segments, heads.segments - 1 - tile.first_segment));
    if (last < 0) return;

    loader.prefetch(block, tile);
    prefetch<cache::l2>(block, tile, 0, tile.segments);

    // The lanes hold a window of the segments' ends, which starts after so many have `ended`.
    int ended = 0;
    int end = end_of(tile, detail::lane_of(block));
    loader.for_rounds(block, tile, [&]<lane_vector Vector>(const Vector& vector) {
      int labels[Vector::size];
      SEETHRU_UNROLL
      for (int k = 0; k < Vector::size; ++k) labels[k] = ended;
      SEETHRU_NO_UNROLL
      for (bool has_ends = detail::from_lane(block, end, 0) < vector.round.end; has_ends;) {
        SEETHRU_UNROLL
        for (int k = 0; k < Vector::size; ++k) labels[k] += ends_up_to(block, end, vector.first + k);
        const int passed = bit_count(block.ballot(end < vector.round.end));
        has_ends = passed == block.warp_size();  // Otherwise the next window is not needed yet.
        ended += passed;
        end = end_of(tile, ended + detail::lane_of(block));
        prefetch<cache::l1>(block, tile, ended, 2 * block.warp_size());
      }
      SEETHRU_UNROLL
      for (int k = 0; k < Vector::size; ++k) {
        const given_result<decltype(loader.program), typename Results::value_type> finishing{
            loader.program, results[tile.first_segment + smaller(labels[k], last)]};
        if (vector.has(k)) finishing.at(vector.at(k));
      }
    });
  }

  /// Of the segment that ends in the tile after `label` others, or a position past the tile.
  SEETHRU_DEVICE int end_of(const segment_tile& tile, int label) const {
    return label < tile.segments ? heads.place(tile, heads.offset(tile.first_segment + label + 1))
                                 : INT32_MAX;
  }

  /// Asks for the ends and the results of up to `count` of a tile's segments, after so many `earlier` ones.
  template <cache Level>
  SEETHRU_DEVICE void prefetch(const thread_block auto& block, const segment_tile& tile, int earlier,
                               int count) const {
    const auto ask_for = [&](const auto& source) {
      detail::prefetch_range<Level>(source, tile.first_segment + earlier,
                                    smaller(count, tile.segments - earlier), detail::lane_of(block),
                                    block.warp_size());
    };
    ask_for(heads.offsets);
    ask_for(results.source());
  }

  /// How many lanes have an `end` that is at most `position`. The whole warp must come here.
  SEETHRU_DEVICE static int ends_up_to(const thread_block auto& block, int end, int position) {
    int count = 0;
    for (int half = block.warp_size() / 2; half > 0; half /= 2)
      count += detail::from_lane(block, end, count + half - 1) <= position ? half : 0;
    return count + (detail::from_lane(block, end, count) <= position ? 1 : 0);
  }
};

}  // namespace seethru::detail
