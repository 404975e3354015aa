// The origin that makes an N-dimensional leaf flat.
#pragma once

#include <seethru/meta/bounds.hpp>
#include <seethru/source/divisor.hpp>
#include <seethru/source/interval.hpp>
#include <seethru/source/leaf.hpp>

namespace seethru::detail {

template <class Origin, int Rank>
struct unravelled;

template <class Origin>
inline constexpr bool is_unravelled = false;
template <class Origin, int Rank>
inline constexpr bool is_unravelled<unravelled<Origin, Rank>> = true;

/// Offset `k` is the element of `inner` at row-major position `k`.
template <class Origin, int Rank>
struct unravelled {
  using reference = typename Origin::reference;

  leaf<Origin, per_axis<Rank>> inner;
  per_axis<Rank> extents{};
  array<divisor<std::uint64_t>, Rank - 1> inner_extents{};

  SEETHRU_INLINE constexpr reference at(index_t offset) const {
    auto rest = static_cast<std::uint64_t>(offset);
    per_axis<Rank> position{};
    SEETHRU_UNROLL
    for (int axis = Rank - 1; axis > 0; --axis)
      position[axis] = static_cast<index_t>(inner_extents[axis - 1].split(rest));
    position[0] = static_cast<index_t>(rest);
    return inner.at(position);
  }

  /// The interval is as many of the last axes as step evenly.
  template <class Index>
  SEETHRU_INLINE constexpr interval<Index, index_t> locate(Index rest) const {
    interval<Index, index_t> found{inner.offset, 0, 1, 0};
    bool is_even = true;
    SEETHRU_UNROLL
    for (int axis = Rank - 1; axis >= 0; --axis) {
      Index i = rest;
      if (axis > 0) {
        const row_and_column<Index> at(rest, inner_extents[axis - 1]);
        i = at.column;
        rest = at.row;
      }
      found.place += i * inner.stride[axis];
      if (found.after == 1) found.slope = inner.stride[axis];
      is_even = is_even && (extents[axis] == 1 || inner.stride[axis] == found.after * found.slope);
      found.before += is_even ? i * found.after : 0;
      found.after *= is_even ? static_cast<Index>(extents[axis]) : 1;
    }
    found.after -= found.before;
    return found;
  }

  /// Whether its elements follow each other in the innermost origin, from `first_offset()` on.
  SEETHRU_INLINE constexpr bool is_consecutive() const {
    bool holds = true;
    index_t pitch = 1;
    SEETHRU_UNROLL
    for (int axis = Rank - 1; axis >= 0; pitch *= extents[axis--])
      holds = holds && (inner.stride[axis] == pitch || extents[axis] == 1);
    if constexpr (is_unravelled<Origin>) holds = holds && inner.origin.is_consecutive();
    return holds;
  }
  SEETHRU_INLINE constexpr index_t first_offset() const {
    if constexpr (is_unravelled<Origin>) return inner.offset + inner.origin.first_offset();
    return inner.offset;
  }

  /// Of the offsets in the origin under it.
  SEETHRU_INLINE constexpr offset_range range() const {
    offset_range all{inner.offset, inner.offset};
    SEETHRU_UNROLL
    for (int axis = 0; axis < Rank; ++axis) {
      all.lowest += smaller(inner.stride[axis], 0) * (extents[axis] - 1);
      all.highest += larger(inner.stride[axis], 0) * (extents[axis] - 1);
    }
    return all;
  }

  /// Only iterators of one view compare.
  SEETHRU_INLINE static constexpr distance distance_from(const unravelled& /*other*/) { return {}; }
};

/// The origin under any number of `unravelled`.
template <class Origin>
struct innermost : std::type_identity<Origin> {};
template <class Origin, int Rank>
struct innermost<unravelled<Origin, Rank>> : innermost<Origin> {};
template <class Origin>
using innermost_t = typename innermost<Origin>::type;

template <class Origin>
SEETHRU_INLINE constexpr auto& innermost_origin(Origin& origin) {
  if constexpr (is_unravelled<std::remove_const_t<Origin>>) {
    return detail::innermost_origin(origin.inner.origin);
  } else {
    return origin;
  }
}

}  // namespace seethru::detail
