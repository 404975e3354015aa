// Segments of rows. The input is some sheets of so many rows of so many columns, and each sheet has the same
// segments. A task takes a few neighbouring columns of at most a chunk of rows, so no mix of lengths is slow.
#pragma once

#include <seethru/meta/assign.hpp>
#include <seethru/program/sort_groups.hpp>

namespace seethru::detail {

/// Rows that are added one after another. It bounds the error of a float sum.
inline constexpr int run_bits = 6;
inline constexpr index_t run_rows = index_t{1} << run_bits;

/// An order says where a row lies, what its position is, and which group a segment stands for. If it is
/// sparse, empty segments stand for none. This is the plain one.
struct rows_in_place {
  SEETHRU_INLINE static bool is_sparse() { return false; }
  SEETHRU_INLINE static index_t group_of(index_t segment) { return segment; }
  SEETHRU_INLINE static index_t row(index_t number) { return number; }
  SEETHRU_INLINE static index_t position(index_t number, index_t segment_start) {
    return number - segment_start;
  }
};

/// What one task takes: `count` columns from `column` on, of one `item`, such as a segment or a chunk.
struct column_task {
  index_t sheet;
  index_t item;
  index_t column;
  int count;
};

/// A segment, and its number.
struct found_segment : index_range {
  index_t number;

  SEETHRU_INLINE index_t end() const { return first + length; }
};

/// `Offsets` is a flat source, and `Order` is like `rows_in_place`.
template <class Offsets, class Order = rows_in_place>
struct row_segments {
  ragged_groups<Offsets> segments;
  index_t sheets;
  index_t columns;
  Order order;
  int chunk_bits = run_bits;  ///< A chunk is one run of rows, unless scratch must be spared.

  SEETHRU_INLINE index_t rows() const { return segments.size; }
  SEETHRU_INLINE index_t chunks() const { return chunk_of(rows() + first_row(1) - 1); }
  SEETHRU_INLINE index_t chunk_of(index_t row) const { return row >> chunk_bits; }
  SEETHRU_INLINE index_t first_row(index_t chunk) const { return chunk << chunk_bits; }

  template <int Width>
  SEETHRU_INLINE index_t tasks(index_t items) const {
    return sheets * items * ceil_div(columns, Width);
  }

  /// Neighbouring tasks take neighbouring columns.
  template <int Width>
  SEETHRU_INLINE column_task task(index_t number, index_t items) const {
    const index_t across = ceil_div(columns, Width);
    const index_t line = number / across;
    const index_t sheet = sheets > 1 ? line / items : 0;
    const index_t column = (number - (line * across)) * Width;
    return {sheet, line - (sheet * items), column, static_cast<int>(smaller(Width, columns - column))};
  }

  /// Of a task's first column, in the input and among the results.
  SEETHRU_INLINE index_t input_position(const column_task& of, index_t row) const {
    return (((of.sheet * rows()) + order.row(row)) * columns) + of.column;
  }
  SEETHRU_INLINE index_t result_position(const column_task& of, index_t segment) const {
    return (((of.sheet * segments.count) + order.group_of(segment)) * columns) + of.column;
  }

  SEETHRU_INLINE found_segment segment(index_t number) const { return {segments.segment(number), number}; }

  /// The segment that has `row`, if any does. Otherwise the first, or the last.
  SEETHRU_INLINE found_segment segment_near(index_t row) const {
    index_t found = 0;
    for (index_t left = segments.count; left > 1; left -= left / 2)
      found += detail::to_index(detail::read(segments.offsets, found + (left / 2))) <= row ? left / 2 : 0;
    return segment(found);
  }

  /// Calls `visit(segment, first row, end)` for each piece that a segment has in a chunk.
  SEETHRU_ANY_CALLEE
  template <class Visit>
  SEETHRU_INLINE void for_pieces(index_t chunk, const Visit& visit) const {
    const index_t end = smaller(first_row(chunk + 1), rows());
    index_t row = larger(first_row(chunk), segment(0).first);
    SEETHRU_NO_UNROLL
    for (index_t next = 0; row < end && next < segments.count;) {
      found_segment found = segment(next);
      if (found.end() <= row) found = segment_near(row);
      if (found.end() <= row) return;
      visit(found, row, smaller(found.end(), end));
      row = found.end();
      next = found.number + 1;
    }
  }
};

/// Calls `visit(k)` for each `k` below `count`. On a GPU each is a constant, so that arrays stay in
/// registers.
SEETHRU_ANY_CALLEE
template <int Width, class Visit>
SEETHRU_INLINE void for_columns(int count, const Visit& visit) {
  SEETHRU_UNROLL
  for (int k = 0; k < (SEETHRU_DEVICE_PASS ? Width : count); ++k) {
    if (k < count) visit(k);
  }
}

/// Reads any flat source, `Width` columns at a time. Back ends have faster readers for plain elements.
template <class Source, int Width>
struct row_reader {
  static constexpr int width = Width;

  Source source;
  index_t size;

  /// Calls `visit(row, get)` for each row from `first` up to `end`. Its `count` elements are `get(k)`, and
  /// lie from `position_of(row)` on.
  SEETHRU_ANY_CALLEE
  template <class PositionOf, class Visit>
  SEETHRU_INLINE void for_rows(index_t first, index_t end, int /*count*/, const PositionOf& position_of,
                               const Visit& visit) const {
    for (index_t row = first; row < end; ++row)
      visit(row, [&, position = position_of(row)](int k) -> read_t<Source> {
        return detail::read(source, position + k);
      });
  }

  /// Assigns `value_at(k)` to `count` elements of the flat source `out`, from `position` on.
  SEETHRU_ANY_CALLEE
  template <class Out, class ValueAt>
  SEETHRU_INLINE static void store(const Out& out, index_t position, int count, const ValueAt& value_at) {
    detail::for_columns<Width>(count, [&](int k) { detail::assign(out.at(position + k), value_at(k)); });
  }
};

}  // namespace seethru::detail
