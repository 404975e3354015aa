// Positions that lead to evenly spaced places, so that an algorithm can treat them as part of an array.
//
// Searches for them are templates of their `Index`, which is `int` where every size is known to allow that.
#pragma once

#include <seethru/meta/bounds.hpp>
#include <seethru/source/divisor.hpp>

namespace seethru::detail {

/// Where one position leads, and which of its neighbours go along with it.
template <class Index, class Place = Index>
struct interval {
  Place place;
  Index before;     ///< How many positions of the interval come before this one.
  Index after;      ///< How many are left, this one included.
  Place slope = 1;  ///< From one position's place to the next.
  int part = 0;     ///< Which of several sources the places are in.
};

/// A row-major position as a row, and a column of it.
template <class Index>
struct row_and_column {
  Index row;
  Index column;
  Index length;

  SEETHRU_INLINE constexpr row_and_column(Index position, const divisor<std::uint64_t>& row_length)
      : row(static_cast<Index>(sizeof(Index) == 4
                                   ? row_length.narrow_quotient(static_cast<std::uint32_t>(position))
                                   : row_length.quotient(static_cast<std::uint64_t>(position)))),
        column(position - (row * static_cast<Index>(row_length.value()))),
        length(static_cast<Index>(row_length.value())) {}
};

}  // namespace seethru::detail
