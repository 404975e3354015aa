// The CPU's stream, which gives whole rows to its loops.
#pragma once

#include <cstdint>
#include <utility>

#include <seethru/cpu/fold.hpp>
#include <seethru/cpu/panels.hpp>
#include <seethru/cpu/scan.hpp>
#include <seethru/gpu/block/tile_memory.hpp>
#include <seethru/program/loader.hpp>

namespace seethru::detail {

template <class Program, int MostAxes, class Style>
class cpu_stream : public stream_base<Program, MostAxes> {
  using base = stream_base<Program, MostAxes>;

 public:
  static constexpr int longest_pack = 1;
  static constexpr int held_bytes = 0;

  cpu_stream(const Program& source, const layout<base::operands>& work)
      : base(source, work),
        staging_(work, this->step(), {}),
        longest_row_(smaller(staging_.capacity(), longest_piece)) {}

  /// Returns the bytes in the largest element.
  int explain(call_trace& trace) const { return staging_.explain(trace); }

  /// Calls `visit(row, its first position in the tile, its length)`.
  template <class Visit>
  void cover_rows(const stretch& part, const Visit& visit) const {
    for (int first = part.begin; first < part.end;) {
      const auto here = this->locate(part.base + first);
      const auto length = static_cast<int>(smaller(smaller(part.end - first, here.left), longest_row_));
      staging_.cover(here.at, 1, length, [&](const auto& row, int /*number*/) { visit(row, first, length); });
      first += length;
    }
  }

  /// Sets the head of each element for which `test(row, k, its position in the tile)`.
  template <class Test>
  void mark(const stretch& tile, const tile_memory& memory, const Test& test) const {
    constexpr int at_once = 1024;
    for (int begin = 0; begin < tile.end; begin += at_once) {
      const auto count = static_cast<int>(smaller(tile.end - begin, at_once));
      alignas(64) bool flags[at_once + 32];
      cover_rows({tile.base, begin, begin + count}, [&](const auto row, const int first, const int length) {
        if (tile.end == cpu_chunk) staging_.prefetch_after(row, length);
        bool* const __restrict own = flags + (first - begin);
        own[0] = test(row, 0, first);
        for (int k = 1; k < length; ++k) own[k] = test(row, k, first + k);
      });
      for (int k = 0; k < 32; ++k) flags[count + k] = false;
      unsigned* const words = memory.words + (begin / 32);
      for (index_t w = 0; 32 * w < count; ++w) words[w] = bits_of_flags(flags + (32 * w));
    }
  }

  /// Folds `part` into groups, as `for_pieces` finds them. Calls `emit(total, whether it may be the first)`
  /// for each, and returns what is left.
  template <class Operation, class NextEnd, class Emit>
  total_of<Operation> fold_groups(const Operation& op, const stretch& part, const total_of<Operation>& open,
                                  const NextEnd& next_end, const Emit& emit) const {
    const auto fold = [&](const auto& row, int first, int count, const total_of<Operation>& /*earlier*/) {
      return op.measured_as(detail::fold_row(op.op, this->program, row, first, count, {0, 1}), count);
    };
    return for_pieces(op, part, open, next_end, fold, emit);
  }

  /// Scans those groups. The program is an assigning node.
  template <class Operation, class Form, class NextEnd>
  void scan_groups(const Operation& op, const Form& form, const stretch& part,
                   const total_of<Operation>& open, const NextEnd& next_end) const {
    const auto scan = [&](const auto& row, int first, int count, const total_of<Operation>& earlier) {
      return detail::scan_piece(op, form, this->program, row, first, count, earlier);
    };
    for_pieces(op, part, open, next_end, scan, [](const auto& /*total*/, bool /*may_be_first*/) {});
  }

  template <class Operation>
  total_of<Operation> fold(const Operation& op, const stretch& part) const {
    return fold_groups(
        op, part, {}, [] { return INT32_MAX; }, [](const auto& /*total*/, bool /*may_be_first*/) {});
  }

 private:
  /// Cuts `part` into groups, of which the first may have begun as `open`, and those where rows end.
  /// `next_end()` gives the position after each group in turn, and then one past the stretch.
  /// `total_of_piece(row, first, count, total of the group's earlier pieces)` is called for each piece that
  /// has elements.
  template <class Operation, class NextEnd, class TotalOfPiece, class Emit>
  total_of<Operation> for_pieces(const Operation& op, const stretch& part, const total_of<Operation>& open,
                                 NextEnd next_end, const TotalOfPiece& total_of_piece, Emit emit) const {
    using totals_type = cascade<Operation, 4>;
    totals_type earlier;
    if (open) earlier.add(op, open);
    int end = next_end();
    cover_rows(part, [&](const auto& row, const int first, const int length) {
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
    for (; end <= part.end; end = next_end()) emit(std::exchange(earlier, {}).total(op), true);
    return earlier.total(op);
  }

  /// Takes the groups that lie within a row, from `begin` on, and returns the end of the next. It stands
  /// apart, with copies of all that it needs, since groups may be very short.
  template <class Operation, class Row, class NextEnd, class TotalOfPiece, class Emit>
  SEETHRU_NO_INLINE __attribute__((flatten)) static int whole_groups(
      const Row row, const stretch span, int& begin, NextEnd& next_end,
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

  cpu_staging<operands_t<Program>, base::operands> staging_;
  index_t longest_row_;
};

}  // namespace seethru::detail
