// The steps that write a value for each element of some segments of rows. Each task takes a chunk, and reads
// no other's rows, so they are safe in place. Their chunks are single runs.
#pragma once

#include <seethru/program/actions.hpp>
#include <seethru/program/row_totals.hpp>

namespace seethru::detail {

/// The task of that `number`. It checks its share of the offsets, since a search may pass over bad ones.
template <int Width, class Layout>
SEETHRU_INLINE column_task chunk_task(const Layout& layout, index_t number) {
  const index_t chunks = layout.chunks();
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
      totals.append_chunks(mine, task, totals.layout.chunk_of(segment.first), task.item);
      totals.for_rows(task, first, end, [&](index_t row, const auto& get) {
        totals.reader.store(out, totals.layout.input_position(task, row), task.count, [&](int k) {
          const auto before = mine.are_full ? mine.full(k) : decltype(mine.full(k))();
          auto after = before;
          detail::append(totals.op, after, totals.op.lift(get(k), row - segment.first));
          mine.of[k].emplace(*after);
          return form(totals.op, !before, before, *after);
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
      const auto transform_row = [&](index_t row, const auto& get) {
        reader.store(out, position_of(row), task.count, [&](int k) {
          auto element = get(k);
          return value_t<decltype(f(element, results[result]))>(f(element, results[result + k]));
        });
      };
      reader.for_rows(first, end, task.count, position_of, transform_row);
    });
  }
};

}  // namespace seethru::detail
