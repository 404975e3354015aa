// Merges pairs of sorted runs, a tile of the result to a block. A `Pass` says which runs those are:
//
//   job                     a comparison of its records
//   count(), task(tile)     how many tiles there are, and what each does
//   read<Second>(index)     a record of the first run, or of the second
//   store(block, task, shared tile)
#pragma once

#include <seethru/gpu/block/even_tile.hpp>
#include <seethru/gpu/block/merge_sort.hpp>
#include <seethru/gpu/grid/group_tiles.hpp>

namespace seethru::detail {

struct merge_task {
  group_tile tile;
  run_pair<index_t> runs;
  int count;  ///< 0 if the tile takes no part.

  SEETHRU_INLINE index_t first() const { return tile.all.first + tile.rank; }
};

/// One pass of a merge sort, which doubles the length of the runs.
template <class Job, class Groups, class Tiles>
struct sorting_pass {
  using record = typename Job::record;

  Job job;
  Groups groups;
  Tiles tiles;
  divisor<std::uint64_t> tile_size;
  divisor<std::uint32_t> piece_length;  ///< The same.
  int number = 0;
  record_array<record> from;
  record_array<record> to;

  SEETHRU_INLINE index_t count() const { return tiles.count(number); }
  SEETHRU_INLINE index_t run() const { return index_t{tiles.size} << number; }

  SEETHRU_INLINE merge_task task(index_t which) const {
    const group_tile tile = tiles[which];
    const index_t pair = static_cast<index_t>(tile_size.quotient(tile.rank) >> (number + 1)) * 2 * run();
    const auto index = [&](index_t rank) { return tile.all.first + smaller(rank, tile.all.length); };
    return {tile,
            {index(pair), index(pair + run()), index(pair + (2 * run()))},
            tile.all.length > run() ? static_cast<int>(smaller(tile.all.length - tile.rank, tiles.size)) : 0};
  }

  template <bool Second>
  SEETHRU_DEVICE record read(index_t index) const {
    return from.get(index);
  }

  SEETHRU_DEVICE void store(const thread_block auto& block, const merge_task& own,
                            const record_array<record>& merged) const {
    constexpr int items = merge_items<record>;
    if (own.tile.all.length <= 2 * run()) {
      const even_tile last{{0, own.count}, piece_length, own.first(), own.tile.group, own.tile.rank};
      return last.store<items, no_skew>(block, groups, merged, job);
    }
    detail::store_records<items>(block, merged, slot_range{0, own.count}, own.first(),
                                 [&](int /*slot*/, index_t index, const record& x) { to.set(index, x); });
  }
};

/// A call of `merge`, whose job reads both inputs as one.
template <class Job>
struct merging_pass {
  using record = typename Job::record;

  Job job;
  run_pair<index_t> runs;
  int tile_size;
  index_t tiles = ceil_div(runs.end, tile_size);

  SEETHRU_INLINE index_t count() const { return tiles; }
  SEETHRU_INLINE merge_task task(index_t which) const {
    const index_t rank = which * tile_size;
    return {{0, {0, runs.end}, rank}, runs, static_cast<int>(smaller(runs.end - rank, tile_size))};
  }

  template <bool Second>
  SEETHRU_DEVICE record read(index_t index) const {
    // The job would have to ask which input that is.
    const auto& both = job.keys.source;
    if constexpr (!std::same_as<typename decltype(Job::keys)::part,
                                source_value_t<std::remove_cvref_t<decltype(both)>>>) {
      return job.read({index, 0, index});
    } else if constexpr (Second) {
      return record::of(detail::read(both.b, index - both.a_size));
    } else {
      return record::of(detail::read(both.a, index));
    }
  }

  SEETHRU_DEVICE void store(const thread_block auto& block, const merge_task& own,
                            const record_array<record>& merged) const {
    detail::store_records<merge_items<record>>(
        block, merged, slot_range{0, own.count}, own.first(),
        [&](int /*slot*/, index_t index, const record& x) { job.write({index, 0, index}, x); });
  }
};

/// Finds where each tile starts on its merge path.
template <class Pass>
struct find_merge_paths {
  Pass pass;
  index_t* paths;
  int tile_size;

  SEETHRU_DEVICE void operator()(index_t tile) const {
    if (tile >= pass.count()) return;
    const merge_task own = pass.task(tile);
    const auto read = [&](index_t i) {
      return i < own.runs.middle ? pass.template read<false>(i) : pass.template read<true>(i);
    };
    if (own.count > 0) paths[tile] = detail::merge_path(own.runs, own.first(), pass.job, read, tile_size);
  }
};

template <class Pass>
struct merge_kernel {
  using record = typename Pass::record;
  static constexpr int resident_blocks = sort_tuning::merge_blocks;
  static constexpr int items = merge_items<record>;

  Pass pass;
  const index_t* paths;  ///< With one to spare.
  index_t blocks;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const index_t count = pass.count();
    SEETHRU_NO_UNROLL
    for (index_t number = block.index(); number < count; number += blocks) {
      const merge_task own = pass.task(number);
      if (own.count == 0) continue;
      const bool ends_pair = own.first() + own.count == own.runs.end;
      const merge_piece piece(own.runs, own.first(), own.count, paths[number],
                              ends_pair ? own.runs.middle : paths[number + 1]);

      // A thread fills the same slots that it emptied last time, so tiles need no barrier between them.
      const auto tile = detail::merge_tile<record>(block);
      record loaded[items] = {};
      detail::for_striped<items>(
          block, slot_range{0, piece.a_count}, piece.a,
          [&](int k, int /*slot*/, index_t i) { loaded[k] = pass.template read<false>(i); });
      detail::for_striped<items>(
          block, slot_range{piece.a_count, own.count}, piece.b - piece.a_count,
          [&](int k, int /*slot*/, index_t i) { loaded[k] = pass.template read<true>(i); });
      SEETHRU_UNROLL
      for (int k = 0; k < items; ++k) tile.set(no_skew::striped(block, k), loaded[k]);
      detail::block_merge(block, tile, {0, piece.a_count, own.count}, pass.job);
      block.barrier();
      pass.store(block, own, tile);
    }
  }
};

}  // namespace seethru::detail
