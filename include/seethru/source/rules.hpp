// The rules of rolling, concatenating and taking, for `piecewise_kind`. Each changes one axis, and sees a
// view as rows that hold that axis and all later ones.
#pragma once

#include <seethru/source/rearrangement.hpp>

namespace seethru::detail {

struct roll_rule {
  divisor<std::uint64_t> length;
  index_t shift = 0;  ///< In elements, and less than a row.

  SEETHRU_INLINE constexpr index_t boundaries() const { return static_cast<index_t>(length.value()) | shift; }

  template <class Index>
  SEETHRU_INLINE constexpr interval<Index> locate(Index position) const {
    const row_and_column<Index> at(position, length);
    const auto by = static_cast<Index>(shift);
    if (at.column < by) return {position - by + at.length, at.column, by - at.column};
    return {position - by, at.column - by, at.length - at.column};
  }
};

template <std::size_t Parts>
struct concat_rule {
  divisor<std::uint64_t> length;
  array<index_t, Parts> ends{};  ///< The column after each part.

  SEETHRU_INLINE constexpr index_t boundaries() const {
    index_t all = 0;
    SEETHRU_UNROLL
    for (std::size_t k = 0; k < Parts; ++k) all |= ends[k];
    return all;
  }

  template <class Index>
  SEETHRU_INLINE constexpr interval<Index> locate(Index position) const {
    const row_and_column<Index> at(position, length);
    Index begin = 0;
    auto end = static_cast<Index>(ends[0]);
    int part = 0;
    SEETHRU_UNROLL
    for (std::size_t k = 1; k < Parts; ++k) {
      const bool is_later = at.column >= end;
      begin = is_later ? end : begin;
      end = is_later ? static_cast<Index>(ends[k]) : end;
      part += is_later ? 1 : 0;
    }
    return {(at.row * (end - begin)) + at.column - begin, at.column - begin, end - at.column, 1, part};
  }
};

inline namespace SEETHRU_CHECKS {

struct take_rule {
  static constexpr bool follows_indices = true;

  divisor<std::uint64_t> taken;  ///< The elements that one index brings.
  divisor<std::uint64_t> count;  ///< Of the indices.
  index_t extent = 0;            ///< Of the axis that they are on.

  SEETHRU_INLINE constexpr index_t boundaries() const { return static_cast<index_t>(taken.value()); }

  template <class Index, class Indices>
  SEETHRU_INLINE constexpr interval<Index> locate(Index position, const Indices& indices) const {
    const row_and_column<Index> within(position, taken);
    const row_and_column<Index> which(within.row, count);
    const index_t index = detail::to_index(detail::read(indices, index_t{which.column}));
    if (!is_within(index, extent)) stop("take: an index is outside the axis");
    const Index slice = (which.row * static_cast<Index>(extent)) + static_cast<Index>(index);
    return {(slice * within.length) + within.column, within.column, within.length - within.column};
  }
};

/// The function of `take_along`: a row-major position, from an index and the position of index 0.
struct place_along {
  index_t stride;
  index_t extent;

  SEETHRU_INLINE constexpr index_t operator()(integer auto given, index_t first) const {
    const index_t index = detail::to_index(given);
    if (!is_within(index, extent)) stop("take_along: an index is outside the axis");
    return first + (index * stride);
  }
};

}  // namespace SEETHRU_CHECKS
}  // namespace seethru::detail
