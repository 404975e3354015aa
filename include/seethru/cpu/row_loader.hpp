// A program with its layout, which gives the rows of any range of positions to the CPU's loops, in order.
#pragma once

#include <seethru/backend/cpu/executor.hpp>
#include <seethru/cpu/fold.hpp>
#include <seethru/cpu/scan.hpp>
#include <seethru/cpu/staging.hpp>
#include <seethru/program/tile.hpp>

namespace seethru::detail {

template <class Program, int MostAxes>
class row_loader {
  static constexpr int operands = operands_t<Program>::size;

 public:
  using value = source_value_t<Program>;
  static constexpr int bytes = bytes_moved<Program>(false);
  static constexpr bool holds_elements = false;  ///< The cache does that.

  Program program;

  row_loader(const Program& source, const layout& work)
      : program(source),
        rows_(row_walk_of<operands, MostAxes>(work)),
        staging_(source, work, rows_.step, {}),
        longest_row_(smaller(staging_.capacity(), cpu_tuning::scan_piece)) {}

  SEETHRU_INLINE const row_walk<operands, MostAxes>& rows() const { return rows_; }
  const cpu_staging<operands_t<Program>, operands>& staging() const { return staging_; }

  /// Calls `visit(row, its first position in the tile, its length)`.
  void for_rows(const tile_range& range, const auto& visit) const {
    for (int first = range.begin; first < range.end;) {
      const auto here = rows_.locate(range.base + first);
      const auto length = static_cast<int>(smaller(smaller(range.end - first, here.left), longest_row_));
      staging_.cover(here.at, 1, length, [&](const auto& row, int /*number*/) { visit(row, first, length); });
      first += length;
    }
  }

  /// Folds `range` into groups, as `for_pieces` finds them. Calls `emit(total, whether it may be the first)`
  /// for each, and returns what is left.
  template <class Operation, class NextEnd, class Emit>
  total_of<Operation> fold_groups(const Operation& op, const tile_range& range,
                                  const total_of<Operation>& open, const NextEnd& next_end,
                                  const Emit& emit) const {
    const auto fold = [&](const auto& row, int first, int count, const total_of<Operation>& /*earlier*/) {
      return op.measured_as(detail::fold_row(op.op, program, row, first, count, {0, 1}), count);
    };
    return for_pieces(op, range, open, next_end, fold, emit);
  }

  /// Scans those groups. The program is an assigning node.
  template <class Operation, class Form, class NextEnd>
  void scan_groups(const Operation& op, const Form& form, const tile_range& range,
                   const total_of<Operation>& open, const NextEnd& next_end) const {
    const auto scan = [&](const auto& row, int first, int count, const total_of<Operation>& earlier) {
      return detail::scan_piece(op, form, program, row, first, count, earlier);
    };
    for_pieces(op, range, open, next_end, scan, [](const auto& /*total*/, bool /*may_be_first*/) {});
  }

  template <class Operation>
  total_of<Operation> fold(const Operation& op, const tile_range& range) const {
    return fold_groups(
        op, range, {}, [] { return INT32_MAX; }, [](const auto& /*total*/, bool /*may_be_first*/) {});
  }

 private:
  /// Cuts `range` into groups, of which the first may have begun as `open`, and those where rows end.
  /// `next_end()` gives the position after each group in turn, and then one past the range.
  /// `total_of_piece(row, first, count, total of the group's earlier pieces)` is called for each piece that
  /// has elements.
  template <class Operation, class NextEnd, class TotalOfPiece, class Emit>
  total_of<Operation> for_pieces(const Operation& op, const tile_range& range,
                                 const total_of<Operation>& open, NextEnd next_end,
                                 const TotalOfPiece& total_of_piece, Emit emit) const {
    using totals_type = cascade<Operation, 4>;
    totals_type earlier;
    if (open) earlier.add(op, open);
    int end = next_end();
    for_rows(range, [&](const auto& row, const int first, const int length) {
      const int last = first + length;
      total_of<Operation> total = totals_type(earlier).total(op);
      int begin = first;
      if (end <= last) {
        if (begin < end) detail::append(op, total, total_of_piece(row, 0, end - begin, total));
        emit(total, true);
        earlier = {};
        total.reset();
        begin = static_cast<int>(larger(begin, end));
        end = whole_groups<Operation>(row, {0, first, last}, begin, next_end, total_of_piece, emit);
      }
      if (begin < last) earlier.add(op, total_of_piece(row, begin - first, last - begin, total));
    });
    for (; end <= range.end; end = next_end()) emit(std::exchange(earlier, {}).total(op), true);
    return earlier.total(op);
  }

  /// Takes the groups that lie within a row, from `begin` on, and returns the end of the next. It stands
  /// apart, with copies of all that it needs, since groups may be very short.
  template <class Operation, class Row, class NextEnd, class TotalOfPiece, class Emit>
  SEETHRU_NO_INLINE __attribute__((flatten)) static int whole_groups(
      const Row row, const tile_range span, int& begin, NextEnd& next_end,
      const TotalOfPiece& __restrict total_of_piece, Emit& emit) {
    NextEnd own_next = next_end;
    Emit own_emit = emit;
    int from = begin;
    int end = own_next();
    for (; end <= span.end; end = own_next()) {
      total_of<Operation> total;
      if (from < end) {
        total.emplace(total_of_piece(row, from - span.begin, end - from, total_of<Operation>()));
        from = end;
      }
      own_emit(total, false);
    }
    begin = from;
    detail::replace(next_end, own_next);
    detail::replace(emit, own_emit);
    return end;
  }

  row_walk<operands, MostAxes> rows_;
  cpu_staging<operands_t<Program>, operands> staging_;
  index_t longest_row_;
};

template <int MostAxes, class Style, class Program>
row_loader<Program, MostAxes> make_loader(const cpu_backend& /*cpu*/, const Program& program,
                                          const layout& work, call_trace& trace) {
  const row_loader<Program, MostAxes> loader(program, work);
  if (tracing()) trace.note_width(loader.staging().explain(trace));
  return loader;
}

}  // namespace seethru::detail
