// Changes of layout. Each rewrites the leaves' offsets and strides, and leaves the nodes as they are.
#pragma once

#include <seethru/source/survey.hpp>
#include <seethru/source/traverse.hpp>
#include <seethru/source/unravelled.hpp>

namespace seethru::detail {

template <class Source, class Rewriter>
SEETHRU_INLINE constexpr auto restride(const Source& source, const Rewriter& rewriter) {
  return detail::rewrite<use::any>(source, rewriter);
}

template <class Step>
struct stepping : leaf_rewriter {
  index_t first;
  Step step;

  template <use How, class Origin, class Stride>
  SEETHRU_INLINE constexpr auto on_leaf(const leaf<Origin, Stride>& old) const {
    return leaf<Origin, decltype(old.stride * step)>{old.origin, old.offset + (first * old.stride),
                                                     old.stride * step};
  }
};

/// Flat to flat: position `i` becomes the old `first + i * step`.
template <class Source, class Step = number<1>>
SEETHRU_INLINE constexpr auto stepped(const Source& source, index_t first, Step step = {}) {
  return detail::restride(source, stepping<Step>{{}, first, step});
}

template <class Source, class Step>
using stepped_t = decltype(detail::stepped(std::declval<Source>(), 0, Step{}));

/// Every change between N-dimensional layouts. New position 0 is the old `corner`, and a step along new axis
/// `k` is `step[k]` steps along old axis `axis[k]`.
template <int OldRank, int NewRank = OldRank>
struct axis_map : leaf_rewriter {
  per_axis<OldRank> corner{};
  array<int, NewRank> axis{};
  per_axis<NewRank> step{};

  /// Axes pair off from the last; new leading axes repeat.
  SEETHRU_INLINE constexpr axis_map() {
    for (int k = 0; k < NewRank; ++k) {
      const int old = k - (NewRank - OldRank);
      axis[k] = old < 0 ? 0 : old;
      step[k] = old < 0 ? 0 : 1;
    }
  }

  template <use How, class Origin>
  SEETHRU_INLINE constexpr auto on_leaf(const leaf<Origin, per_axis<OldRank>>& old) const {
    leaf<Origin, per_axis<NewRank>> mapped{old.origin, old.offset + detail::displacement(corner, old.stride)};
    for (int k = 0; k < NewRank; ++k) mapped.stride[k] = step[k] * old.stride[axis[k]];
    return mapped;
  }
};

/// Flat to N-dimensional: a step along axis `k` is `strides[k]` old positions.
template <int Rank>
struct striding : leaf_rewriter {
  per_axis<Rank> strides;

  template <use How, class Origin, class Stride>
  SEETHRU_INLINE constexpr auto on_leaf(const leaf<Origin, Stride>& old) const {
    leaf<Origin, per_axis<Rank>> strided{old.origin, old.offset};
    for (int k = 0; k < Rank; ++k) strided.stride[k] = strides[k] * old.stride;
    return strided;
  }
};

/// N-dimensional to flat, along the last axis alone.
struct last_axis : leaf_rewriter {
  template <use How, class Origin, std::size_t Rank>
  SEETHRU_INLINE constexpr auto on_leaf(const leaf<Origin, array<index_t, Rank>>& old) const {
    return leaf<Origin, index_t>{old.origin, old.offset, old.stride[Rank - 1]};
  }
};

/// N-dimensional to flat, in row-major order.
template <int Rank>
struct unravelling : leaf_rewriter {
  per_axis<Rank> extents;
  array<divisor<std::uint64_t>, Rank - 1> inner_extents{};

  SEETHRU_INLINE constexpr explicit unravelling(const per_axis<Rank>& shape) : extents(shape) {
    for (int k = 1; k < Rank; ++k) inner_extents[k - 1] = divisor<std::uint64_t>(extents[k]);
  }

  template <use How, class Origin>
  SEETHRU_INLINE constexpr auto on_leaf(const leaf<Origin, per_axis<Rank>>& old) const {
    return leaf<unravelled<Origin, Rank>>{{old, extents, inner_extents}};
  }
};

}  // namespace seethru::detail
