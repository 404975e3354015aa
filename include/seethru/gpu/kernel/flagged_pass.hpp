// The pass that scans, selections and reductions of runs share: flag the heads, total what follows the last,
// look back, and finish.
#pragma once

#include <seethru/gpu/kernel/in_order.hpp>
#include <seethru/gpu/warp/find_tile.hpp>

namespace seethru::detail {

/// What such a pass does with one warp tile. A whole warp calls each of these:
///
///   reduce(block, op, memory, range, from)    the total of the elements from there on, in lane 0
///   finish(block, op, memory, range, its head_count, the aggregate of all before it)
///
/// One thread calls `conclude(op, the aggregate of all tiles)`. A `head_list` has `list_bytes` a position.
template <class T>
concept tile_work = requires {
  { T::bytes + T::held_bytes + T::list_bytes + T::exchange_bytes } -> std::same_as<int>;
};

template <class T>
concept writes_every_position = tile_work<T> && requires(const T& work) { work.writer; };

template <head_rule Heads, class Operation, tile_work Work>
struct flagged_pass {
  using operation = Operation;

  SEETHRU_FN static constexpr pass_facts facts() {
    return {Heads::bytes + Work::bytes, Work::held_bytes, Work::exchange_bytes, Heads::has_heads};
  }

  struct tile_state {
    tile_prefix<Operation> prefix;
    head_count counts[warp_tiles];
    tile_range range;
  };

  Heads heads;
  Operation op;
  Work work;

  SEETHRU_DEVICE void start(const thread_block auto& block, const tile_number& which, tile_state& state,
                            const tile_memory& memory, const look_back<Operation>& /*grid*/) const {
    const auto tile = detail::find_tile(block, heads, which);
    if (merge_path_heads<Heads> && block.thread() == 0) state.range = {tile.base, tile.begin, tile.end};
    if constexpr (Heads::has_heads) {
      SEETHRU_NO_UNROLL
      for (int w = block.thread(); w < (tile.end / 32) + 2; w += block.size()) memory.flags.words[w] = 0;
      block.barrier();
      detail::flag_heads<Work::list_bytes>(block, heads, tile, memory);
      block.barrier();
    }

    // Only what follows a warp tile's last head matters to the next.
    for_warp_tiles(block, tile, memory, [&](const tile_range& range, const tile_memory& own, int w) {
      const head_count found =
          Heads::has_heads ? memory.flags.count(block, range) : head_count{0, range.begin};
      const aggregate<Operation> mine{work.reduce(block, op, own, range, found.last), found.count};
      if (detail::lane_of(block) != 0) return;
      state.prefix.of_warp_tile(w) = mine;
      state.counts[w] = found;
    });
  }

  SEETHRU_DEVICE void finish(const thread_block auto& block, const tile_number& which, tile_state& state,
                             const tile_memory& memory, int parts) const {
    for_warp_tiles(block, range_of(which, state), memory,
                   [&](const tile_range& range, const tile_memory& own, int w) {
                     work.finish(block, op, own, range, state.counts[w], state.prefix.before(op, parts, w));
                   });
    if (block.thread() == 0 && which.number + 1 == which.tiles)
      work.conclude(op, state.prefix.before(op, parts, warp_tiles));
  }

  /// Asks for the start of whatever each warp will read first.
  SEETHRU_DEVICE void prefetch(const thread_block auto& block, const tile_number& which) const {
    if (!detail::knows_tiles(heads)) return;
    detail::for_warp_tiles(block, detail::known_tile(heads, which),
                           [&](const tile_range& range, int /*number*/) {
                             if constexpr (tested_heads<Heads>) {
                               heads.loader.prefetch(block, range);
                             } else {
                               work.reader.prefetch(block, range);
                             }
                           });
  }

 private:
  SEETHRU_DEVICE tile_range range_of(const tile_number& which, const tile_state& state) const {
    if constexpr (merge_path_heads<Heads>) {
      return state.range;
    } else {
      return detail::known_tile(heads, which);
    }
  }

  /// Where the work has a `writer`, warp tiles and what they hold start where its vectors do.
  SEETHRU_DEVICE void for_warp_tiles(const thread_block auto& block, const tile_range& tile,
                                     tile_memory memory, const auto& visit) const {
    int early = 0;
    if constexpr (writes_every_position<Work>) {
      early = work.writer.past_a_vector(tile.base);
      memory.held = static_cast<unsigned char*>(memory.held) + (early % held_slack * Work::held_bytes);
    }
    detail::for_warp_tiles(
        block, tile, [&](const tile_range& range, int w) { visit(range, memory, w); }, early);
  }
};

}  // namespace seethru::detail
