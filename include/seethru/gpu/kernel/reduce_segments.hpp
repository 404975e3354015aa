// The pass that reduces segments. Each warp tile is a piece of the merge path, whose elements and offsets a
// warp goes through side by side. A segment's label counts those that end in the warp tile before it. Only
// label 0 can have begun earlier, so only that one waits for the look-back.
#pragma once

#include <seethru/gpu/kernel/in_order.hpp>
#include <seethru/gpu/warp/exchange.hpp>
#include <seethru/source/restride.hpp>

namespace seethru::detail {

/// `Reader` loads the input, and `Out` is a flat source.
template <class Offsets, class Operation, class Reader, class Out>
struct segment_pass {
  using operation = Operation;
  using partial = typename Operation::partial;
  using total_type = total_of<Operation>;
  static constexpr int partitions_per_tile = warp_tiles;
  static constexpr int totals_bytes = exchange_bytes<partial, Reader::longest_vector>;

  /// It exchanges a round's running totals, and two words of flags for each thread.
  SEETHRU_FN static constexpr pass_facts facts() { return {Reader::bytes, 0, totals_bytes + 16, false}; }

  struct tile_state {
    tile_prefix<Operation> prefix;
    struct {
      index_t segment;   ///< Negative if none ends in the warp tile.
      total_type total;  ///< Of its elements there.
    } firsts[warp_tiles];
  };

  segment_heads<Offsets> heads;
  Operation op;
  Reader reader;
  Out out;
  typename Operation::result of_nothing;

  SEETHRU_DEVICE void start(const thread_block auto& block, const tile_number& which, tile_state& state,
                            const tile_memory& memory, const look_back<Operation>& grid) const {
    SEETHRU_NO_UNROLL
    for (int w = detail::warp_of(block); w < warp_tiles; w += detail::warp_count(block)) {
      const segment_tile range =
          heads.tile({(which.number * warp_tiles) + w, which.tiles * warp_tiles, which.size / warp_tiles});
      const auto to = detail::stepped(out, range.first_segment);
      const auto emit = [&, &of_first = state.firsts[w].total, writes = grid.writes_results()](
                            int label, const total_type& total) {
        if (label == 0) {
          of_first = total;
        } else if (writes) {
          write(to, label, total);
        }
      };
      const total_type open = reduce_segments(block, memory, range, emit);
      if (detail::lane_of(block) != 0) continue;
      state.prefix.of_warp_tile(w) = {open, range.segments > 0 ? 1 : 0};
      state.firsts[w].segment = range.segments > 0 ? range.first_segment : -1;
    }
    state.prefix.post(block, op, grid, which.number);
  }

  SEETHRU_DEVICE void finish(const thread_block auto& block, const tile_number& which, tile_state& state,
                             const tile_memory& /*memory*/, const look_back<Operation>& grid) const {
    const int parts = state.prefix.await(block, op, grid, which.number);
    for (int w = block.thread(); w < warp_tiles; w += block.size()) {
      if (state.firsts[w].segment < 0) continue;
      total_type total = state.prefix.before(op, parts, w).open;
      detail::append(op, total, state.firsts[w].total);
      write(out, state.firsts[w].segment, total);
    }
  }

  /// Its warp tiles are long, and wait for nothing.
  SEETHRU_DEVICE static void prefetch(const thread_block auto& /*block*/, const tile_number& /*which*/) {}

 private:
  static constexpr int ahead = kernel_tuning::offsets_ahead;

  SEETHRU_DEVICE void write(const auto& to, index_t segment, const total_type& total) const {
    detail::assign(to.at(segment), total ? op.finish(*total) : of_nothing);
  }

  /// Calls `emit(label, total)` for each segment that ends here, and returns the total after them in lane 0.
  /// Totals that are too large to exchange are made a segment at a time.
  SEETHRU_DEVICE total_type reduce_segments(const thread_block auto& block,
                                            [[maybe_unused]] const tile_memory& memory,
                                            const segment_tile& range, const auto& emit) const {
    if constexpr (totals_bytes > 0) {
      return reduce_rounds(block, memory, range, emit);
    } else {
      int begin = 0;
      SEETHRU_NO_UNROLL
      for (int label = 0;; ++label) {
        const int end = label < range.segments ? heads.within(range, label).end : range.end;
        const total_type total = detail::warp_tile_reduce(block, op, reader, {range.base, begin, end});
        if (label == range.segments) return total;
        if (detail::lane_of(block) == 0) emit(label, total);
        begin = end;
      }
    }
  }

  SEETHRU_DEVICE total_type reduce_rounds(const thread_block auto& block, const tile_memory& memory,
                                          const segment_tile& range, const auto& emit) const {
    const int lane = detail::lane_of(block);
    const warp_exchange<partial> totals(memory.exchange);
    const head_flags flags{static_cast<unsigned*>(memory.exchange) + (block.warp_size() * totals_bytes / 4)};
    detail::prefetch_range<cache::l2>(heads.offsets, range.first_segment, range.segments, lane,
                                      block.warp_size());

    total_type open;
    int done = 0;
    reader.for_rounds(block, range, [&](const lane_vector auto& vector) {
      // Flag where segments end in this round. The next is likely to end as many.
      const tile_range round = vector.round;
      flags.words[lane] = flags.words[lane + block.warp_size()] = 0;
      block.warp_barrier();
      const int ended = flag_ends(block, range, round, done, flags);
      detail::prefetch_range<cache::l1>(
          heads.offsets, range.first_segment + ended,
          smaller(ended - done + kernel_tuning::spare_offsets, range.segments - ended), lane,
          block.warp_size());
      block.warp_barrier();

      // Scan the elements into shared memory.
      const int first = vector.first - round.begin;
      detail::scan_round<true>(
          block, op, vector, detail::reading(reader.program, vector), flags.at(first, vector.count), open,
          [&](int k, const auto& /*before*/, const partial& after) { totals.set(first + k, after); });
      if (ended > done && flags.at(round.end - round.begin, 1) != 0) open.reset();
      block.warp_barrier();

      // Each lane takes a segment, whose total is at its last element.
      for_labels(block, range, done, ended, [&](int label, const tile_range& piece) {
        total_type total;
        if (piece.begin < piece.end && round.begin < piece.end && piece.end <= round.end)
          total.emplace(totals[piece.end - 1 - round.begin]);
        emit(label, total);
      });
      done = ended;
    });

    SEETHRU_NO_UNROLL
    for (int label = done + lane; label < range.segments; label += block.warp_size()) {
      static_cast<void>(heads.within(range, label));  // checks the offsets
      emit(label, total_type());
    }
    return open;
  }

  /// Flags the ends of the segments from `label` on that `round` reaches, counting from its start. Returns
  /// the label after them.
  SEETHRU_DEVICE int flag_ends(const thread_block auto& block, const segment_tile& range,
                               const tile_range& round, int label, head_flags flags) const {
    for (;;) {
      const auto mine =
          detail::stepped(heads.offsets, range.first_segment + 1 + label + detail::lane_of(block));
      const int left = range.segments - label - detail::lane_of(block);
      int ends[ahead];
      SEETHRU_UNROLL
      for (int u = 0; u < ahead; ++u) {
        const int k = u * block.warp_size();
        ends[u] = k < left ? heads.place(range, detail::to_index(detail::read(mine, index_t{k}))) : INT32_MAX;
      }
      SEETHRU_UNROLL
      for (const int end : ends) {
        if (round.begin < end && end <= round.end) flags.set(block, end - round.begin);
        const int reached = bit_count(block.ballot(end <= round.end));
        label += reached;
        if (reached < block.warp_size()) return label;
      }
    }
  }

  /// Calls `visit(label, its part of the range)` from `first` up to `last`, a lane each.
  SEETHRU_DEVICE void for_labels(const thread_block auto& block, const segment_tile& range, int first,
                                 int last, const auto& visit) const {
    SEETHRU_NO_UNROLL
    for (; first < last; first += ahead * block.warp_size()) {
      const int label = first + detail::lane_of(block);
      const auto mine = detail::stepped(heads.offsets, range.first_segment + label);
      source_value_t<Offsets> bounds[ahead][2] = {};
      SEETHRU_UNROLL
      for (int u = 0; u < ahead; ++u) {
        const int k = u * block.warp_size();
        if (label + k >= last) continue;
        bounds[u][0] = detail::read(mine, index_t{k});
        bounds[u][1] = detail::read(mine, index_t{k} + 1);
      }
      SEETHRU_UNROLL
      for (int u = 0; u < ahead; ++u) {
        const int k = u * block.warp_size();
        if (label + k >= last) break;
        visit(label + k,
              heads.piece(range, label + k, detail::to_index(bounds[u][0]), detail::to_index(bounds[u][1])));
      }
    }
  }
};

}  // namespace seethru::detail
