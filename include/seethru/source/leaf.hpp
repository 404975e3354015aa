// The leaves of a source: the tree that every iterator and view holds.
//
// A source has a type `reference` and answers `at(position)`. Nodes hand the position down untouched, and
// each leaf turns it into an offset by its own strides, so a change of layout commutes with every node.
#pragma once

#include <seethru/meta/array.hpp>
#include <seethru/meta/number.hpp>

namespace seethru::detail {

/// Positions in, or strides of, an N-dimensional source. A flat source has one integer for each.
template <int Rank>
using per_axis = array<index_t, Rank>;

SEETHRU_INLINE constexpr index_t displacement(index_t position, index_t stride) { return position * stride; }

template <std::size_t Rank>
SEETHRU_INLINE constexpr index_t displacement(const array<index_t, Rank>& position,
                                              const array<index_t, Rank>& strides) {
  index_t sum = 0;
  SEETHRU_UNROLL
  for (std::size_t axis = 0; axis < Rank; ++axis) sum += position[axis] * strides[axis];
  return sum;
}

/// How many steps cover `span`, a last short one included. A zero step covers nothing.
SEETHRU_INLINE constexpr index_t steps_across(index_t span, index_t step) {
  if (span == 0 || step == 0) return 0;
  if (step == 1) return span;
  const index_t outward = (span < 0) == (step < 0) ? 1 : -1;
  return (span / step) + (span % step != 0 ? outward : 0);
}

/// How far one source lies past another.
struct distance {
  index_t steps = 0;
  bool ends_short = false;  ///< The last step is only part of one, so the two never meet.

  /// The same in steps of `step`, once the first source has moved on by `further` of the present ones.
  SEETHRU_INLINE constexpr distance in_steps_of(index_t step, index_t further = 0) const {
    const index_t span = steps + further;
    return {detail::steps_across(span, step), ends_short || (step != 0 && step != -1 && span % step != 0)};
  }
};

/// An `Origin` (origins.hpp) walked by a `Stride`: a `number`, an `index_t`, or a `per_axis`.
/// The origin never moves, so no pointer or foreign iterator is formed outside its range.
template <class Origin, class Stride = number<1>>
struct leaf {
  using reference = typename Origin::reference;

  Origin origin{};
  index_t offset = 0;
  Stride stride{};

  template <class Position>
  SEETHRU_INLINE constexpr reference at(const Position& position) const {
    return origin.at(offset + detail::displacement(position, stride));
  }

  /// How many positions this flat leaf lies past `other`.
  SEETHRU_INLINE constexpr distance distance_from(const leaf& other) const {
    return origin.distance_from(other.origin).in_steps_of(stride, offset - other.offset);
  }
};

template <class Source>
using reference_t = typename Source::reference;

}  // namespace seethru::detail
