// Cuts the rows of a layout into packs, and deals them out in numbered batches. A batch lies in one row, so a
// thread finds its row once for all its packs.
#pragma once

#include <cstdint>
#include <type_traits>

#include <seethru/gpu/plan/access.hpp>
#include <seethru/program/walk.hpp>

namespace seethru::detail {

/// Counting elements from the start of a batch's first pack, those from `first` up to `last` are in the row.
template <int Operands>
struct batch_place {
  offsets<Operands> start;
  int first;
  int last;
  int guard;  ///< A wide load must stay this far from the row's ends, or it might leave the operand.
};

/// With `InOrder` a batch's packs are neighbours. Otherwise neighbouring threads take neighbouring packs.
template <class Packing, class Access, int Operands, int MostAxes, bool InOrder = false>
class row_packs {
  static constexpr int elements = Packing::elements;
  static constexpr int packs = Packing::packs;
  static constexpr bool shifts = std::is_same_v<Access, shifted_access>;

 public:
  /// In a long row, so many threads share a stretch.
  static constexpr int stretch_threads = 32;

  using packing = Packing;
  using access = Access;
  using position = offsets<Operands>;
  using place = batch_place<Operands>;

  position step;                  ///< Along a row.
  void* address[Packing::count];  ///< Of each memory operand's offset 0.
  index_t batches;
  bool has_ragged_ends;  ///< Some pack may hold elements and yet not be full.

  /// `rows` is cut up. It is all of `whole`, or its last axes, which each group repeats.
  SEETHRU_PLANNING row_packs(const layout<Operands>& rows, const layout<Operands>& whole,
                             const row_skew& skew)
      : step(detail::steps_along(rows, rows.rank - 1)), length_(rows.extent[rows.rank - 1]), skew_(skew) {
    has_ragged_ends = shifts || Packing::loads_late || skew.most > 0 || length_ % elements != 0;
    for (int i = 0; i < Packing::count; ++i) {
      address[i] = whole.operands[i].address;
      const bool juts_out =
          Packing::traits()[i].is_wide(elements) && !whole.operands[i].written && step.of[i] != 0;
      const offset_range all = whole.range_of(whole.operands[i]);
      const index_t reach = step.of[i] * (length_ - 1);
      inner_rows_[i] = {INT64_MIN, INT64_MAX};
      if (juts_out)
        inner_rows_[i] = {all.lowest + (2 * elements) - smaller(reach, 0),
                          all.highest - (2 * elements) - larger(reach, 0)};
    }
    index_t per_row = ceil_div(length_ + skew.most, elements * packs);
    if (MostAxes > 1 && per_row < 8 * stretch_threads) {
      short_row_threads_ = static_cast<int>(per_row);
    } else if (!InOrder) {
      per_row = ceil_div(per_row, stretch_threads) * stretch_threads;
    }
    batches = rows.size() / length_ * per_row;
    narrow_ = fits_narrow(batches + (index_t{1} << 20));  // threads past the end divide too
    outer_ = {rows, rows.rank - 1, narrow_};
    if (rows.rank > 1) per_row_ = {per_row, narrow_};
  }

  /// Elements from the start of one of a batch's packs to the next.
  SEETHRU_DEVICE int gap() const {
    if constexpr (InOrder) return elements;
    return elements * (has_short_rows() ? short_row_threads_ : stretch_threads);
  }

  /// A batch from `end` on is empty.
  SEETHRU_DEVICE place locate(const position& origin, index_t number, index_t end) const {
    position row = origin;
    index_t column = number;
    if (MostAxes > 1 && outer_.axes > 0)
      column = narrow_ ? find_row<std::uint32_t>(row, number) : find_row<std::uint64_t>(row, number);
    const index_t in_stretch = has_short_rows() ? column : column & (stretch_threads - 1);
    const index_t lane = InOrder ? 0 : in_stretch;
    index_t begin = (((column - lane) * packs) + lane) * elements;
    if constexpr (Packing::lead >= 0) begin -= skew_.at(row.of[Packing::lead]);

    constexpr index_t far = 1 << 30;
    const index_t last = number < end ? smaller(length_ - begin, far) : 0;
    return {row.after(step, begin), -static_cast<int>(smaller(begin, far)), static_cast<int>(last),
            shifts && !is_inner(row) ? elements : 0};
  }

  SEETHRU_DEVICE bool has_short_rows() const { return MostAxes > 1 && short_row_threads_ > 0; }

 private:
  SEETHRU_DEVICE bool is_inner(const position& row) const {
    bool inner = MostAxes > 1;
    SEETHRU_UNROLL
    for (int i = 0; i < Packing::count; ++i)
      inner = inner && inner_rows_[i].lowest <= row.of[i] && row.of[i] <= inner_rows_[i].highest;
    return inner;
  }

  /// Moves `row` to the batch's row, and returns the batch's number within it.
  template <class Word>
  SEETHRU_DEVICE index_t find_row(position& row, index_t number) const {
    auto rest = static_cast<Word>(number);
    const Word column = per_row_.split(rest);
    row = outer_.after(row, rest);
    return static_cast<index_t>(column);
  }

  walk<Operands, MostAxes - 1> outer_;
  radix per_row_;
  index_t length_;
  offset_range inner_rows_[Packing::count];  ///< Rows that start here are well inside the operand.
  row_skew skew_;
  int short_row_threads_ = 0;
  bool narrow_;
};

}  // namespace seethru::detail
