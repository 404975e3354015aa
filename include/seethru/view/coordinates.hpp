// The view whose elements are their own indices.
#pragma once

#include <seethru/view/combine.hpp>

namespace seethru::detail {

struct list_indices {
  SEETHRU_INLINE constexpr auto operator()(std::same_as<index_t> auto... indices) const {
    return array<index_t, sizeof...(indices)>{{indices...}};
  }
};

template <int Rank>
SEETHRU_INLINE constexpr leaf<positions, per_axis<Rank>> counting_along(int axis) {
  leaf<positions, per_axis<Rank>> indices;
  indices.stride[axis] = 1;
  return indices;
}

/// Each axis has a leaf of its own, so no element takes a division.
template <int... Axes>
SEETHRU_INLINE constexpr auto indices_on(std::integer_sequence<int, Axes...> /*axes*/) {
  return detail::make_node<map_kind>(detail::hold(list_indices{}),
                                     detail::counting_along<sizeof...(Axes)>(Axes)...);
}

namespace no_adl {

/// Each element is an `array<index_t, Rank>` of its own indices.
template <integer_list List>
SEETHRU_INLINE constexpr auto coordinates(const List& extents) {
  constexpr int rank = static_length<List, 0>();
  return detail::make_view(detail::indices_on(std::make_integer_sequence<int, rank>{}),
                           detail::checked(shape<rank>(extents)));
}

template <std::size_t Rank>
SEETHRU_INLINE constexpr auto coordinates(const braced<Rank>& extents) {
  return no_adl::coordinates(detail::unbraced(extents));
}

template <integer... Extents>
SEETHRU_INLINE constexpr auto coordinates(Extents... extents) {
  return no_adl::coordinates(shape<sizeof...(Extents)>(extents...));
}

}  // namespace no_adl
}  // namespace seethru::detail
