// The pass that reduces segments. Each warp goes through the elements and offsets of its stretch side by
// side. Only a stretch's first segment can have begun earlier, so only that one waits.
#pragma once

#include <seethru/gpu/block/tile_prefix.hpp>
#include <seethru/gpu/grid/merge_path.hpp>
#include <seethru/gpu/warp/exchange.hpp>
#include <seethru/gpu/warp/tile_scan.hpp>

namespace seethru::detail {

/// `Reader` is a stream of the input, and `Out` a flat source.
template <class Marks, class Operation, class Reader, class Out>
struct segment_pass {
  using operation = Operation;
  using partial = typename Operation::partial;
  using total_type = total_of<Operation>;
  static constexpr int bytes = Reader::bytes;
  static constexpr int held_bytes = 0;
  static constexpr bool has_heads = false;
  /// Long, to spread the cost of a stretch's ends, but not so long that rounding errors pass their bound.
  static constexpr int longest_tile(int lanes) { return (10 << 10) * lanes / larger(bytes, 4); }
  static constexpr int cuts_per_tile = stretches_per_tile;
  static constexpr int totals_bytes = staged_bytes<Reader, partial>;
  /// A round's running totals, and two words a thread for its heads.
  static constexpr int staging_bytes = totals_bytes + 8;

  struct first_segment {
    index_t segment;   ///< Negative if none ends in the stretch.
    total_type total;  ///< Of its elements there.
  };
  struct tile_state {
    tile_links<Operation> links;
    first_segment firsts[stretches_per_tile];
  };

  Marks marks;
  Operation scanning_op;
  Reader reader;
  Out out;
  typename Operation::result of_nothing;

  SEETHRU_INLINE const Operation& op() const { return scanning_op; }

  SEETHRU_ANY_CALLEE
  template <class Block, class Chain>
  SEETHRU_INLINE void start(const Block& block, const tile_number& which, tile_state& state,
                            const tile_memory& memory, Chain& chain) const {
    constexpr int count = stretches_of<Block>;
    SEETHRU_NO_UNROLL
    for (int s = detail::warp_of(block); s < count; s += detail::warp_count(block)) {
      const segment_tile part =
          marks.tile({(which.number * count) + s, which.tiles * count, which.size / count});
      const results emit{*this, detail::stepped(out, part.first_segment), state.firsts[s].total,
                         chain.writes_results()};
      const total_type open = reduce_stretch(block, memory, part, emit);
      if (detail::lane_of(block) != 0) continue;
      state.links.of_stretch(s) = {open, part.segments > 0 ? 1 : 0};
      state.firsts[s].segment = part.segments > 0 ? part.first_segment : -1;
    }
    block.barrier();
    if (detail::warp_of(block) == 0)
      chain.post(block, op(), which.number, state.links.before(op(), 0, count));
  }

  SEETHRU_ANY_CALLEE
  template <class Block, class Chain>
  SEETHRU_INLINE void finish(const Block& block, const tile_number& which, tile_state& state,
                             const tile_memory& /*memory*/, const Chain& chain) const {
    const int levels = state.links.await(block, op(), chain, which.number);
    for (int s = block.thread(); s < stretches_of<Block>; s += block.size()) {
      if (state.firsts[s].segment < 0) continue;
      total_type total = state.links.before(op(), levels, s).open;
      detail::append(op(), total, state.firsts[s].total);
      write(out, state.firsts[s].segment, total);
    }
  }

  /// Its stretches are long, and wait for nothing.
  template <class Block>
  SEETHRU_INLINE static void prefetch(const Block& /*block*/, const tile_number& /*which*/) {}

 private:
  /// Takes the totals of a stretch's segments, by label.
  struct results {
    const segment_pass& pass;
    stepped_t<Out, number<1>> to;
    total_type& of_first;
    bool are_written;

    SEETHRU_ANY_CALLEE
    SEETHRU_INLINE void operator()(int label, const total_type& total) const {
      if (label == 0) {
        of_first = total;
      } else if (are_written) {
        pass.write(to, label, total);
      }
    }
  };

  /// Calls `emit(label, total)` for each segment that ends here, and returns the total after them in lane 0.
  SEETHRU_ANY_CALLEE
  template <class Block>
  SEETHRU_INLINE total_type reduce_stretch([[maybe_unused]] const Block& block,
                                           [[maybe_unused]] const tile_memory& memory,
                                           const segment_tile& part, const results& emit) const {
    if constexpr (is_lone<Block>) {
      const auto take = [emit, label = index_t{0}](const total_type& total, bool may_be_first) mutable {
        may_be_first ? emit(static_cast<int>(label), total) : emit.pass.write(emit.to, label, total);
        ++label;
      };
      return reader.fold_groups(op(), part, {}, marks.ends_in(part), take);
    } else if constexpr (totals_bytes == 0) {
      int begin = 0;
      SEETHRU_NO_UNROLL
      for (int label = 0;; ++label) {
        const int end = label < part.segments ? marks.within(part, label).end : part.end;
        const total_type total =
            detail::fold_stretch(block, memory, op(), reader, {part.base, begin, end}, begin);
        if (label == part.segments) return total;
        if (detail::lane_of(block) == 0) emit(label, total);
        begin = end;
      }
    } else {
      return reduce_rounds(block, memory, part, emit);
    }
  }

  /// In each round, lanes mark where segments end, scan the elements, and then take a segment each.
  SEETHRU_ANY_CALLEE
  template <class Block>
  SEETHRU_INLINE total_type reduce_rounds(const Block& block, const tile_memory& memory,
                                          const segment_tile& part, const results& emit) const {
    const int lane = detail::lane_of(block);
    const staged_round<partial> totals(block, memory, Reader::longest_pack);
    auto* const words = static_cast<unsigned*>(memory.staging) + (block.size() * totals_bytes / 4);
    const tile_memory heads{words + (2 * (block.thread() - lane)), nullptr, nullptr};
    detail::prefetch(marks.offsets, {part.first_segment, part.segments, lane, block.warp_size()});

    total_type open;
    int done = 0;
    reader.cover(block, part, [&](const auto& pack) {
      const stretch round = pack.round;
      heads.words[lane] = heads.words[lane + block.warp_size()] = 0;
      block.warp_barrier();
      const int ended = marks.mark_round(block, part, round, done, heads);
      // The next round is likely to end as many.
      const auto coming = static_cast<int>(smaller(ended - done + 128, part.segments - ended));
      detail::prefetch<cache::first>(marks.offsets,
                                     {part.first_segment + ended, coming, lane, block.warp_size()});
      block.warp_barrier();
      const int first = pack.first - round.begin;
      detail::scan_round<true>(
          block, op(), pack, detail::reading(reader.program, pack), heads.heads_at(first, pack.count), open,
          [&](int k, const auto& /*before*/, const partial& after) { totals.set(first + k, after); });
      if (ended > done && heads.heads_at(round.end - round.begin, 1) != 0) open.reset();
      block.warp_barrier();
      marks.for_labels(block, part, done, ended, [&](int label, const stretch& piece) {
        total_type total;
        if (piece.begin < piece.end && round.begin < piece.end && piece.end <= round.end)
          total.emplace(totals[piece.end - 1 - round.begin]);
        emit(label, total);
      });
      done = ended;
    });
    SEETHRU_NO_UNROLL
    for (int label = done + lane; label < part.segments; label += block.warp_size()) {
      static_cast<void>(marks.within(part, label));  // checks the offsets
      emit(label, total_type());
    }
    return open;
  }

  SEETHRU_ANY_CALLEE
  template <class To>
  SEETHRU_INLINE void write(const To& to, index_t segment, const total_type& total) const {
    detail::assign(to.at(segment), total ? op().finish(*total) : of_nothing);
  }
};

}  // namespace seethru::detail
