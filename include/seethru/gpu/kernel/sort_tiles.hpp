// The first step of a merge sort of groups of one length. A tile holds several whole groups, which it
// finishes, or part of one, which it leaves as a sorted run.
#pragma once

#include <seethru/gpu/block/even_tile.hpp>
#include <seethru/gpu/block/merge_sort.hpp>
#include <seethru/gpu/grid/group_tiles.hpp>

namespace seethru::detail {

template <class Job, class Groups>
struct sort_tiles_kernel {
  using record = typename Job::record;
  static constexpr int resident_blocks = sort_tuning::merge_blocks;
  static constexpr int items = merge_items<record>;

  Job job;
  Groups groups;
  counted_tiles tiles;
  int groups_in_a_tile;                 ///< 0 if a group takes several tiles.
  divisor<std::uint32_t> piece_length;  ///< That of a group, or else of a tile.
  record_array<record> runs;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const even_tile own = groups_in_a_tile > 0
                              ? even_tile::of_rows(block, groups, groups_in_a_tile, piece_length)
                              : part(tiles[block.index()]);
    const auto tile = detail::merge_tile<record>(block);
    own.load<items, no_skew>(block, groups, tile, [&](const sort_place& at) { return job.read(at); });
    detail::block_sort(block, tile, own, job);
    if (groups_in_a_tile > 0) return own.store<items, no_skew>(block, groups, tile, job);
    detail::store_records<items>(block, tile, slot_range{0, own.end}, own.first,
                                 [&](int /*slot*/, index_t index, const record& x) { runs.set(index, x); });
  }

 private:
  SEETHRU_DEVICE even_tile part(const group_tile& of) const {
    return {{0, static_cast<int>(smaller(tiles.size, groups.length - of.rank))},
            piece_length,
            of.all.first + of.rank,
            of.group,
            of.rank};
  }
};

}  // namespace seethru::detail
