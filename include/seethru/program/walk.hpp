// A layout as a kernel sees it: from a running number to each operand's offset, with no hardware division.
#pragma once

#include <seethru/meta/bounds.hpp>
#include <seethru/program/program.hpp>

namespace seethru::detail {

/// Divides in the width of its dividend. Only the width that it was made for may be used.
struct radix {
  divisor<std::uint32_t> narrow;
  divisor<std::uint64_t> wide;

  SEETHRU_INLINE std::uint32_t split(std::uint32_t& dividend) const { return narrow.split(dividend); }
  SEETHRU_INLINE std::uint64_t split(std::uint64_t& dividend) const { return wide.split(dividend); }
};

/// Counts in row-major order through up to `MostAxes` axes.
template <int Operands, int MostAxes>
struct walk {
  struct axis {
    radix extent;
    offsets<Operands> step;
  };

  int axes = 0;
  array<axis, MostAxes> along{};

  template <class Word>
  SEETHRU_INLINE offsets<Operands> after(offsets<Operands> at, Word number) const {
    if (axes == 0) return at;
    SEETHRU_NO_UNROLL
    for (int k = MostAxes > 1 ? axes - 1 : 0; k > 0; --k)
      at.advance(along[k].step, static_cast<index_t>(along[k].extent.split(number)));
    return at.after(along[0].step, static_cast<index_t>(number));
  }
};

/// Finds a row-major position, and how much of its row is left.
template <int Operands, int MostAxes>
struct row_walk {
  struct cursor {
    offsets<Operands> at;
    index_t column;
    index_t left;  ///< In its row, itself included.
  };

  offsets<Operands> step;  ///< Along a row.
  offsets<Operands> origin;
  walk<Operands, MostAxes - 1> rows;
  divisor<std::uint64_t> length;

  SEETHRU_INLINE bool has_rows() const { return MostAxes > 1 && rows.axes > 0; }
  SEETHRU_INLINE index_t row_length() const { return static_cast<index_t>(length.value()); }

  /// Whether no operand moves along a row.
  SEETHRU_INLINE bool repeats_along_rows() const {
    bool repeats = has_rows();
    SEETHRU_UNROLL
    for (int i = 0; i < Operands; ++i) repeats = repeats && step.of[i] == 0;
    return repeats;
  }

  /// From a row to the next, but for the last of a plane. It must have rows.
  SEETHRU_INLINE const offsets<Operands>& to_next_row() const { return rows.along[rows.axes - 1].step; }

  SEETHRU_INLINE cursor locate(index_t position) const {
    auto row = static_cast<std::uint64_t>(position);
    const index_t column = has_rows() ? static_cast<index_t>(length.split(row)) : position;
    const offsets<Operands> start = has_rows() ? rows.after(origin, row) : origin;
    return {start.after(step, column), column, row_length() - column};
  }
};

}  // namespace seethru::detail
