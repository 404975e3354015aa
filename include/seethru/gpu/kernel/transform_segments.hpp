// Runs a program at each position of some segments, beside a result that was kept for its segment. Each warp
// takes one piece of the merge path, so no mix of lengths is slow.
#pragma once

#include <seethru/gpu/block/warp_tiles.hpp>
#include <seethru/gpu/warp/find_tile.hpp>
#include <seethru/gpu/warp/segment_labels.hpp>
#include <seethru/program/group_result.hpp>

namespace seethru::detail {

template <class Offsets, class Loader, class Results>
struct transform_segments_kernel {
  static constexpr int resident_blocks = kernel_tuning::transform_blocks;
  using mark = typename segment_labels<Offsets>::mark;
  static constexpr int thread_bytes = Loader::longest_vector * sizeof(mark);  ///< Of shared memory.

  segment_heads<Offsets> heads;
  Loader loader;
  Results results;
  int tile_size;  ///< Items of the merge path, for one warp.
  index_t blocks;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    // If a pass has just made the results, its last tiles are still in the cache, so those go first.
    const index_t first = (blocks - 1 - block.index()) * warp_tiles;
    SEETHRU_NO_UNROLL
    for (int w = detail::shared_warp_of(block); w < warp_tiles; w += detail::warp_count(block))
      transform(block, detail::search_for_tile(block, heads, {first + w, 0, tile_size}));
  }

 private:
  SEETHRU_DEVICE void transform(const thread_block auto& block, const segment_tile& tile) const {
    const int last = static_cast<int>(smaller(tile.segments, heads.segments - 1 - tile.first_segment));
    if (last < 0) return;

    if constexpr (has_assertions) heads.check(tile, detail::lane_of(block), block.warp_size());
    loader.prefetch(block, tile);

    auto* const marks =
        reinterpret_cast<mark*>(block.shared() + (detail::warp_of(block) * block.warp_size() * thread_bytes));
    segment_labels<Offsets> finder(block, heads, tile, last, marks, Loader::longest_vector);
    int asked = 0;  // Segments that the nearest cache has been asked for.
    loader.for_rounds(block, tile, [&]<lane_vector Vector>(const Vector& vector) {
      if (finder.ended() + (2 * block.warp_size()) > asked) {
        asked = larger(asked, finder.ended());
        prefetch(block, tile, asked);
        asked += kernel_tuning::segments_ahead;
      }
      const auto labels = finder.of(block, vector);
      SEETHRU_UNROLL
      for (int k = 0; k < Vector::size; ++k) {
        const given_result<decltype(loader.program), typename Results::value_type> finishing{
            loader.program, results[tile.first_segment + labels[k]]};
        if (vector.has(k)) finishing.at(vector.at(k));
      }
    });
  }

  /// Asks for the ends and the results of some of a tile's segments, after so many `earlier` ones.
  SEETHRU_DEVICE void prefetch(const thread_block auto& block, const segment_tile& tile, int earlier) const {
    const int count = kernel_tuning::segments_ahead;
    const auto ask_for = [&](const auto& source) {
      detail::prefetch_range<cache::l1>(source, tile.first_segment + earlier,
                                        smaller(count, tile.segments - earlier), detail::lane_of(block),
                                        block.warp_size());
    };
    ask_for(heads.offsets);
    ask_for(results.source());
  }
};

}  // namespace seethru::detail
