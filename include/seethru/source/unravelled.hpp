// The origin that makes an N-dimensional leaf flat.
#pragma once

#include <seethru/source/divisor.hpp>
#include <seethru/source/leaf.hpp>

namespace seethru::detail {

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

  /// Only iterators of one view compare.
  SEETHRU_INLINE static constexpr distance distance_from(const unravelled& /*other*/) { return {}; }
};

template <class Origin>
inline constexpr bool is_unravelled = false;
template <class Origin, int Rank>
inline constexpr bool is_unravelled<unravelled<Origin, Rank>> = true;

/// The origin under any number of `unravelled`.
template <class Origin>
struct innermost : std::type_identity<Origin> {};
template <class Origin, int Rank>
struct innermost<unravelled<Origin, Rank>> : innermost<Origin> {};
template <class Origin>
using innermost_t = typename innermost<Origin>::type;

template <class Origin>
auto& innermost_origin(Origin& origin) {
  if constexpr (is_unravelled<std::remove_const_t<Origin>>) {
    return detail::innermost_origin(origin.inner.origin);
  } else {
    return origin;
  }
}

}  // namespace seethru::detail
