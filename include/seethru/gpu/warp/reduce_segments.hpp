// Reduces the segments in a warp tile, which is a piece of the merge path. The warp goes through its elements
// and its offsets side by side. A segment's label counts those that end in the warp tile before it.
#pragma once

#include <seethru/gpu/warp/exchange.hpp>
#include <seethru/gpu/warp/head_flags.hpp>
#include <seethru/gpu/warp/held.hpp>
#include <seethru/gpu/warp/scan.hpp>
#include <seethru/program/segments.hpp>
#include <seethru/source/restride.hpp>

namespace seethru::detail {

/// `Reader` loads the input.
template <class Offsets, class Operation, class Reader>
struct warp_segments {
  using total_type = total_of<Operation>;
  static constexpr int ahead = kernel_tuning::offsets_ahead;
  static constexpr int cell = Reader::longest_vector;
  using held_type = held_round<typename Reader::value, cell>;

  /// Shared memory takes a round's running totals, or if those are wide, its elements. It may have room for
  /// neither.
  static constexpr bool holds_elements = has_wide_partials<Operation, typename Reader::value>;
  static constexpr int round_bytes =
      holds_elements ? held_type::bytes : exchange_bytes<typename Operation::partial, cell>;

  /// For each lane, which also has two words of flags.
  static constexpr int shared_bytes = round_bytes + 16;

  segment_heads<Offsets> heads;
  Operation op;
  Reader reader;

  /// Calls `emit(label, total)` for each segment that ends here, and returns the total after them in lane 0.
  /// What is too large for shared memory is reduced a segment at a time.
  SEETHRU_DEVICE total_type reduce(const thread_block auto& block, [[maybe_unused]] void* shared,
                                   const segment_tile& range, const auto& emit) const {
    if constexpr (round_bytes > 0) {
      detail::prefetch_range<cache::l2>(heads.offsets, range.first_segment, range.segments,
                                        detail::lane_of(block), block.warp_size());
      int done = 0;
      if constexpr (holds_elements && !looks_up<decltype(reader.program)>)
        done = reduce_short(block, range, emit);
      return reduce_rounds(block, shared, range, done, emit);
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

 private:
  /// While segments are short, each lane reads one by itself, which joins no wide partials. Returns how many
  /// it took.
  SEETHRU_DEVICE int reduce_short(const thread_block auto& block, const segment_tile& range,
                                  const auto& emit) const {
    constexpr int bytes = larger(Reader::bytes, 1);
    constexpr int mean = kernel_tuning::lone_segment_bytes / bytes;
    if (reader.plan.rows.has_rows() || range.end > (range.segments + 2) * mean) return 0;
    reader.prefetch(block, range);

    int done = 0;
    const auto& step = reader.plan.rows.step;
    const auto first = reader.plan.rows.locate(range.base).at;
    for_labels(block, range, 0, range.segments, [&](int label, const tile_range& piece) {
      if (block.ballot(piece.end - piece.begin > kernel_tuning::longest_lone_segment) != 0) return false;
      const auto start = first.after(step, piece.begin);
      total_type total;
      if (piece.begin < piece.end) {
        detail::prefetch_operands<cache::l2, true>(reader.program,
                                                   start.after(step, kernel_tuning::prefetch_bytes / bytes));
        total.emplace(op.fold(piece.end - piece.begin, [&](int k) -> read_t<decltype(reader.program)> {
          return detail::read(reader.program, start.after(step, k));
        }));
      }
      if (label < range.segments) emit(label, total);
      done = smaller(done + block.warp_size(), range.segments);
      return true;
    });
    return done;
  }

  /// Takes the segments from label `done` on, a round of elements at a time.
  SEETHRU_DEVICE total_type reduce_rounds(const thread_block auto& block, void* shared,
                                          const segment_tile& range, int done, const auto& emit) const {
    const int lane = detail::lane_of(block);
    const head_flags flags{static_cast<unsigned*>(shared) + (block.warp_size() * round_bytes / 4)};
    const int begin = done > 0 ? heads.within(range, done - 1).end : 0;

    total_type open;
    reader.for_rounds(block, {range.base, begin, range.end}, [&](const lane_vector auto& vector) {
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

      const auto total_of_piece = scan(block, shared, vector, flags, open);
      if (ended > done && flags.at(round.end - round.begin, 1) != 0) open.reset();
      block.warp_barrier();

      // Each lane takes a segment that ends here.
      for_labels(block, range, done, ended, [&](int label, const tile_range& piece) {
        const bool has_elements =
            piece.begin < piece.end && round.begin < piece.end && piece.end <= round.end;
        const total_type total =
            total_of_piece(has_elements, piece.begin - round.begin, piece.end - 1 - round.begin);
        if (!holds_elements || label < ended) emit(label, total);
        return true;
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

  /// Moves `open` past a round. Returns a function, for all lanes to call after a warp barrier, that gives
  /// the total of a segment from its first and last positions in the round.
  template <lane_vector Vector>
  SEETHRU_DEVICE auto scan(const thread_block auto& block, void* shared, const Vector& vector,
                           head_flags flags, total_type& open) const {
    if constexpr (holds_elements) {
      // Each lane totals its cell from the last head on. A segment's total is then its part of the cell that
      // it ends in, after the open total before that cell.
      const held_type held(shared);
      held.hold(reader.program, vector);
      block.warp_barrier();
      const int begin = detail::lane_of(block) * cell;
      const int end = smaller(begin + cell, vector.round.end - vector.round.begin);
      const unsigned starts = flags.at(begin, end - begin);
      const total_type mine = held.reduce(op, starts != 0 ? begin + highest_bit(starts) : begin, end);
      const total_type before =
          detail::warp_segmented_scan<heads_in::some, false>(block, op, mine, starts != 0, open);
      return [this, &block, held, before](bool has_elements, int first, int last) {
        total_type total = detail::from_lane(block, before, last / cell);
        if (!has_elements || first >= (last & -cell)) total.reset();
        if (has_elements) detail::append(op, total, held.reduce(op, larger(first, last & -cell), last + 1));
        return total;
      };
    } else {
      const warp_exchange<typename Operation::partial> totals(shared);
      const int first = vector.first - vector.round.begin;
      detail::scan_round<heads_in::some>(
          block, op, vector, detail::reading(reader.program, vector), flags.at(first, vector.count), open,
          [&](int k, const auto& /*before*/, const auto& after) { totals.set(first + k, after); });
      return [totals](bool has_elements, int /*first*/, int last) {
        total_type total;
        if (has_elements) total.emplace(totals[last]);
        return total;
      };
    }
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

  /// Calls `visit(label, its part of the range)` from `first` up to `last`, a lane each, until it returns
  /// false. With `holds_elements` all lanes come along, and those past the last get an empty part.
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
        if (holds_elements ? first + k >= last : label + k >= last) break;
        if (!visit(label + k, heads.piece(range, label + k, detail::to_index(bounds[u][0]),
                                          detail::to_index(bounds[u][1]))))
          return;
      }
    }
  }
};

}  // namespace seethru::detail
