// The steps that write a value for each element of some segments of rows. Each task takes a chunk, and reads
// no other's rows, so they are safe in place.
#pragma once

#include <seethru/program/actions.hpp>
#include <seethru/program/row_totals.hpp>

namespace seethru::detail {

/// The task of that `number`. It checks its share of the offsets, since a search may pass over bad ones.
template <int Width, class Layout>
SEETHRU_INLINE column_task chunk_task(const Layout& layout, index_t number) {
  const index_t chunks = ceil_div(layout.rows(), chunk_rows);
  const column_task task = layout.template task<Width>(number, chunks);
  if (task.sheet == 0 && task.column == 0) {
    for (index_t k = task.item; k < layout.segments.count; k += chunks) layout.segment(k);
  }
  return task;
}

/// `Out` is a flat source, and `Form` is `inclusive` or `exclusive`.
template <class Totals, class Form, class Out>
struct scan_row_chunk {
  Totals totals;
  Form form;
  Out out;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void operator()(index_t number) const {
    const column_task task = detail::chunk_task<Totals::width>(totals.layout, number);
    totals.layout.for_pieces(task.item, [&](const found_segment& segment, index_t first, index_t end) {
      typename Totals::tallies mine;
      totals.append_chunks(mine, task, segment.first / chunk_rows, task.item);
      totals.for_rows(task, first, end, [&](index_t row, const auto& get) {
        const index_t place = totals.layout.input_position(task, row);
        detail::for_columns<Totals::width>(task.count, [&](int k) {
          const auto before = mine.are_full ? mine.full(k) : decltype(mine.full(k))();
          auto after = before;
          detail::append(totals.op, after, totals.op.lift(get(k), row - segment.first));
          detail::assign(out.at(place + k), form(totals.op, !before, before, *after));
          mine.of[k].emplace(*after);
        });
        mine.are_full = true;
      });
    });
  }
};

/// Writes `f(element, its segment's result)`. `Results` is a `keeping_results`.
template <class Layout, class Reader, class Results, class F, class Out>
struct transform_row_chunk {
  Layout layout;
  Reader reader;
  Results results;
  F f;
  Out out;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void operator()(index_t number) const {
    const column_task task = detail::chunk_task<Reader::width>(layout, number);
    const auto position_of = [&](index_t row) { return layout.input_position(task, row); };
    layout.for_pieces(task.item, [&](const found_segment& segment, index_t first, index_t end) {
      const index_t result = layout.result_position(task, segment.number);
      reader.for_rows(first, end, task.count, position_of, [&](index_t row, const auto& get) {
        detail::for_columns<Reader::width>(task.count, [&](int k) {
          auto element = get(k);
          const value_t<decltype(f(element, results[result]))> value = f(element, results[result + k]);
          detail::assign(out.at(position_of(row) + k), value);
        });
      });
    });
  }
};

}  // namespace seethru::detail
