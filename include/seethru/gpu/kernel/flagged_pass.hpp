// One pass in order, which every scan, selection and reduction of runs is, on every back end.
//
// `Marks` (marks.hpp) says which positions a tile has, and which are heads. `Work` has:
//
//   op                                   a `scanning` operation
//   bytes, held_bytes, staging_bytes     that it reads and keeps for each position, and needs for each thread
//   list_bytes                           how much of what it keeps is for a `head_list`
//   fold(block, memory, stretch, from)   the total of the elements from there on, in lane 0
//   finish(block, memory, stretch, its head_count, the link of all before it)
//   conclude(the link of all tiles)
#pragma once

#include <seethru/gpu/block/head_flags.hpp>
#include <seethru/gpu/block/tile_prefix.hpp>

namespace seethru::detail {

template <class Marks>
concept has_stream = requires(const Marks& marks) { marks.stream; };

template <class Marks, class Work>
struct ordered_pass {
  using operation = decltype(Work::op);
  static constexpr int bytes = Marks::bytes + Work::bytes;
  static constexpr int held_bytes = Work::held_bytes;
  static constexpr int staging_bytes = Work::staging_bytes;
  static constexpr bool has_heads = Marks::has_heads;
  static constexpr int longest_tile(int /*lanes*/) { return (192 << 10) / larger(bytes, 1); }
  static constexpr int cuts_per_tile = 1;

  struct tile_state {
    tile_links<operation> links;
    head_count counts[stretches_per_tile];
  };

  Marks marks;
  Work work;

  SEETHRU_INLINE const operation& op() const { return work.op; }

  /// Gives the chain this tile's link, and writes nothing else.
  SEETHRU_ANY_CALLEE
  template <class Block, class Chain>
  SEETHRU_INLINE void start(const Block& block, const tile_number& which, tile_state& state,
                            const tile_memory& memory, Chain& chain) const {
    const auto tile = marks.tile(which);
    if constexpr (has_heads) {
      SEETHRU_NO_UNROLL
      for (int w = block.thread(); w < tile_memory::words_for(tile.end); w += block.size())
        memory.words[w] = 0;
      block.barrier();
      marks.template mark<Work::list_bytes>(block, tile, memory);
      block.barrier();
    }

    // Only what follows a stretch's last head matters to the next.
    detail::for_stretches(block, tile, [&](const stretch& part, int s) {
      const head_count found = has_heads ? memory.count_heads(block, part) : head_count{0, part.begin};
      const link<operation> mine{work.fold(block, memory, part, found.last), found.count};
      if (detail::lane_of(block) != 0) return;
      state.links.of_stretch(s) = mine;
      state.counts[s] = found;
    });
    block.barrier();
    if (detail::warp_of(block) > 0) return;
    const bool closes = is_segment_marks<Marks> && memory.closes(tile) != 0;
    chain.post(block, op(), which.number,
               closes ? link<operation>{{}, 1} : state.links.before(op(), 0, stretches_of<Block>));
  }

  SEETHRU_ANY_CALLEE
  template <class Block, class Chain>
  SEETHRU_INLINE void finish(const Block& block, const tile_number& which, tile_state& state,
                             const tile_memory& memory, const Chain& chain) const {
    const int levels = state.links.await(block, op(), chain, which.number);
    detail::for_stretches(block, marks.tile(which), [&](const stretch& part, int s) {
      work.finish(block, memory, part, state.counts[s], state.links.before(op(), levels, s));
    });
    if (block.thread() == 0 && which.number + 1 == which.tiles)
      work.conclude(state.links.before(op(), levels, stretches_of<Block>));
  }

  /// Asks the cache for the start of each stretch of a tile.
  template <class Block>
  SEETHRU_INLINE void prefetch([[maybe_unused]] const Block& block,
                               [[maybe_unused]] const tile_number& which) const {
    if constexpr (!is_segment_marks<Marks>) {
      detail::for_stretches(block, marks.tile(which), [&](const stretch& part, int /*number*/) {
        if constexpr (has_stream<Marks>) {
          marks.stream.prefetch(block, part);
        } else {
          work.reader.prefetch(block, part);
        }
      });
    }
  }
};

template <class Marks, class Work>
ordered_pass<Marks, Work> pass_of(const Marks& marks, const Work& work) {
  return {marks, work};
}

}  // namespace seethru::detail
