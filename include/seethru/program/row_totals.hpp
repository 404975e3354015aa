// The totals of any rows of a segment. Each chunk keeps the total of the segment that has its last row, and a
// tree keeps those of aligned runs of chunks. So no task adds more than a chunk of rows and a few nodes.
#pragma once

#include <seethru/meta/room_for.hpp>
#include <seethru/program/row_segments.hpp>
#include <seethru/program/tally_outputs.hpp>

namespace seethru::detail {

/// The tallies of some columns, which all have one or none.
template <class Operation, int Width>
struct column_tallies {
  using partial = typename tallying<Operation>::partial;

  room_for<partial> of[Width];
  bool are_full = false;

  /// Appends `next(k)` to each of `count` columns.
  SEETHRU_ANY_CALLEE
  template <class Next>
  SEETHRU_INLINE void append(const tallying<Operation>& op, int count, const Next& next) {
    if (are_full) {
      detail::for_columns<Width>(count, [&](int k) { of[k].emplace(op.combine(*of[k], next(k))); });
    } else {
      detail::for_columns<Width>(count, [&](int k) { of[k].emplace(next(k)); });
    }
    are_full = true;
  }

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE tally_of<Operation> full(int k) const {
    tally_of<Operation> tally;
    tally.emplace(*of[k]);
    return tally;
  }
};

/// The nodes of one level of the tree.
struct chunk_level {
  static constexpr index_t fan_in = 16;

  index_t nodes;
  index_t chunks = 1;   ///< Under each.
  index_t earlier = 0;  ///< Nodes in all lower levels.

  SEETHRU_INLINE chunk_level above() const { return {nodes / fan_in, chunks * fan_in, earlier + nodes}; }
};

/// `Layout` is a `row_segments`, `Reader` is like `row_reader`, and `Nodes` is a `keeping_results`.
template <class Layout, class Reader, class Operation, class Nodes>
struct row_totals {
  static constexpr int width = Reader::width;
  using tallies = column_tallies<Operation, width>;

  Layout layout;
  Reader reader;
  tallying<Operation> op;
  Nodes nodes;
  index_t longest_unkept;  ///< No nodes are kept of a segment that has no more rows.

  SEETHRU_INLINE chunk_level lowest_level() const { return {layout.chunk_of(layout.rows())}; }

  /// Calls `visit(row, get)`, as the reader does.
  SEETHRU_ANY_CALLEE
  template <class Visit>
  SEETHRU_INLINE void for_rows(const column_task& task, index_t first, index_t end,
                               const Visit& visit) const {
    reader.for_rows(
        first, end, task.count, [&](index_t row) { return layout.input_position(task, row); }, visit);
  }

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void append_rows(tallies& to, const column_task& task, const found_segment& segment,
                                  index_t first, index_t end) const {
    SEETHRU_NO_UNROLL
    for (; first < end; first += run_rows) {
      tallies run;
      for_rows(task, first, smaller(first + run_rows, end), [&](index_t row, const auto& get) {
        const index_t position = Operation::keyed ? layout.order.position(row, segment.first) : 0;
        run.append(op, task.count, [&](int k) { return op.lift(get(k), position); });
      });
      to.append(op, task.count, [&](int k) { return *run.of[k]; });
    }
  }

  /// Appends a segment's rows in the chunks from `first` up to `end`, from nodes of under `limit` chunks.
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void append_chunks(tallies& to, const column_task& task, index_t first, index_t end,
                                    index_t limit = largest_index) const {
    SEETHRU_NO_UNROLL
    while (first < end) {
      chunk_level level = lowest_level();
      for (chunk_level next = level.above();
           next.chunks < limit && (first & (next.chunks - 1)) == 0 && first + next.chunks <= end;
           next = next.above())
        level = next;
      const index_t place = node_position(task, level, first >> lowest_bit(level.chunks));
      if (nodes.has(place)) to.append(op, task.count, [&](int k) { return nodes[place + k]; });
      first += level.chunks;
    }
  }

  SEETHRU_INLINE index_t node_position(const column_task& task, const chunk_level& level,
                                       index_t node) const {
    return ((((level.earlier + node) * layout.sheets) + task.sheet) * layout.columns) + task.column;
  }
};

/// Each task makes a node of one level, if any segment needs it.
template <class Totals>
struct keep_chunk_totals {
  Totals totals;
  chunk_level level;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void operator()(index_t number) const {
    const column_task task = totals.layout.template task<Totals::width>(number, level.nodes);
    const index_t first_chunk = task.item * level.chunks;
    const index_t end = totals.layout.first_row(first_chunk + level.chunks);
    const found_segment segment = totals.layout.segment_near(end - 1);
    if (segment.length <= totals.longest_unkept || totals.layout.chunk_of(segment.first) > first_chunk ||
        segment.end() < end)
      return;

    typename Totals::tallies mine;
    if (level.chunks == 1) {
      totals.append_rows(mine, task, segment, larger(segment.first, totals.layout.first_row(first_chunk)),
                         end);
    } else {
      totals.append_chunks(mine, task, first_chunk, first_chunk + level.chunks, level.chunks);
    }
    const index_t place = totals.node_position(task, level, task.item);
    detail::for_columns<Totals::width>(mine.are_full ? task.count : 0,
                                       [&](int k) { totals.nodes(place + k, *mine.of[k]); });
  }
};

/// Gives `tally_at(k)` to `count` results of an `output`, from `place` on.
SEETHRU_ANY_CALLEE
template <class Reader, class Output, class TallyAt>
SEETHRU_INLINE void give_columns(const Reader& /*reader*/, const Output& output, index_t place, int count,
                                 const TallyAt& tally_at) {
  detail::for_columns<Reader::width>(count, [&](int k) { output(place + k, tally_at(k)); });
}

/// Results that are only stored may go as one vector.
SEETHRU_ANY_CALLEE
template <class Reader, class Operation, class Out, class TallyAt>
SEETHRU_INLINE void give_columns(const Reader& reader,
                                 const giving_results<Operation, stored_in<Out>>& output, index_t place,
                                 int count, const TallyAt& tally_at) {
  reader.store(output.output.out, place, count, [&](int k) { return output.finish(tally_at(k)); });
}

/// Each task gives some tallies of a segment to `Output`, which is as in tally_outputs.hpp.
template <class Totals, class Output>
struct reduce_row_segment {
  Totals totals;
  Output output;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void operator()(index_t number) const {
    const column_task task = totals.layout.template task<Totals::width>(number, totals.layout.segments.count);
    const found_segment segment = totals.layout.segment(task.item);
    if (segment.length == 0 && (!Output::takes_empty || totals.layout.order.is_sparse())) return;
    typename Totals::tallies mine;
    index_t first = segment.first;
    if (segment.length > totals.longest_unkept) {
      const index_t last_chunk = totals.layout.chunk_of(segment.end());
      totals.append_chunks(mine, task, totals.layout.chunk_of(first), last_chunk);
      first = larger(first, totals.layout.first_row(last_chunk));
    }
    totals.append_rows(mine, task, segment, first, segment.end());
    const index_t place = totals.layout.result_position(task, task.item);
    if (mine.are_full) {
      detail::give_columns(totals.reader, output, place, task.count, [&](int k) { return mine.full(k); });
    } else {
      detail::give_columns(totals.reader, output, place, task.count,
                           [&](int /*k*/) { return decltype(mine.full(0))(); });
    }
  }
};

}  // namespace seethru::detail
