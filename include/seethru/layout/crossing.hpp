// Finds where arrays disagree on their fastest axis.
#pragma once

#include <seethru/layout/layout.hpp>

namespace seethru::detail {

/// The axis along which an array's elements are closest together; the last, if it does not move.
template <int Operands>
SEETHRU_PLANNING int fastest_axis(const layout<Operands>& work, const placement& place) {
  int fastest = work.rank - 1;
  for (int k = work.rank - 2; k >= 0; --k) {
    if (place.stride[k] != 0 &&
        (place.stride[fastest] == 0 || magnitude(place.stride[k]) < magnitude(place.stride[fastest])))
      fastest = k;
  }
  return fastest;
}

/// The fastest axis of an array that going along rows would stride through, or else the last axis.
template <int Operands>
SEETHRU_PLANNING int crossing_axis(const layout<Operands>& work) {
  const int last = work.rank - 1;
  for (const placement& place : work.operands) {
    if (place.is_memory() && magnitude(place.stride[last]) > 1 && detail::fastest_axis(work, place) != last)
      return detail::fastest_axis(work, place);
  }
  return last;
}

}  // namespace seethru::detail
