// The two forms of a view's source. A flat one takes row-major positions, and is what makes a view dense.
// A strided one takes an index an axis.
#pragma once

#include <seethru/source/restride.hpp>
#include <seethru/view/shape.hpp>

namespace seethru::detail {

template <class View>
SEETHRU_INLINE constexpr auto strided_source(const View& view) {
  if constexpr (flat_source<typename View::source_type>) {
    return detail::restride(view.source(), striding<View::rank>{{}, detail::row_major(view.shape())});
  } else {
    return view.source();
  }
}

template <class View>
SEETHRU_INLINE constexpr auto flattened_source(const View& view) {
  if constexpr (flat_source<typename View::source_type>) {
    return view.source();
  } else if constexpr (View::rank == 1) {
    return detail::restride(view.source(), last_axis{});
  } else {
    return detail::restride(view.source(), unravelling<View::rank>(view.shape()));
  }
}

/// Leading extents of 1 may be dropped, as in a NumPy assignment.
template <int Rank, int NewRank>
SEETHRU_INLINE constexpr bool broadcasts_to(const shape<Rank>& from, const shape<NewRank>& to) {
  for (int k = 0; k < Rank; ++k) {
    const int paired = k + NewRank - Rank;
    if (from[k] != 1 && (paired < 0 || from[k] != to[paired])) return false;
  }
  return true;
}

/// The strided source of `view`, repeated to fill `extents`, which it must broadcast to.
template <class View, int NewRank>
SEETHRU_INLINE constexpr auto broadcast_source(const View& view, const shape<NewRank>& extents) {
  axis_map<View::rank, NewRank> repeat;
  for (int k = 0; k < NewRank; ++k) {
    if (view.shape()[repeat.axis[k]] != extents[k]) repeat.step[k] = 0;
  }
  return detail::restride(detail::strided_source(view), repeat);
}

}  // namespace seethru::detail
