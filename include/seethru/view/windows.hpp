// Sliding windows, as more axes or as elements.
#pragma once

#include <seethru/source/patches.hpp>
#include <seethru/source/windows.hpp>
#include <seethru/view/combine.hpp>

namespace seethru::detail {

/// What is left of `extents` when windows slide over its last axes.
template <int Rank, int Axes>
SEETHRU_INLINE constexpr shape<Rank> window_counts(const shape<Rank>& extents, const axis_list<Axes>& sizes,
                                                   const axis_list<Axes>& steps) {
  static_assert(Axes <= Rank, "seethru: a window cannot have more axes than its view");
  shape<Rank> counts = extents;
  for (int k = 0; k < Axes; ++k) {
    index_t& count = counts[Rank - Axes + k];
    require(1 <= sizes[k] && sizes[k] <= count, "a window needs 1 <= size <= extent", ": the sizes are ",
            sizes, ", on the last axes of shape ", extents);
    require(steps[k] >= 1, "windows: each step must be at least 1", ": they are ", steps);
    count = ((count - sizes[k]) / steps[k]) + 1;
  }
  return counts;
}

template <int Axes>
SEETHRU_INLINE constexpr axis_list<Axes> ones() {
  axis_list<Axes> list;
  for (index_t& one : list) one = 1;
  return list;
}

template <class Sizes, class View>
inline constexpr int window_rank = static_length<Sizes, view_t<View>::rank>();

namespace no_adl {

/// Windows over the last axes. Those then count the windows, and as many more axes run within one.
template <viewable View, integer_list Sizes, int Axes = window_rank<Sizes, View>>
SEETHRU_INLINE constexpr auto windows(View&& elements, const Sizes& sizes,
                                      const std::type_identity_t<axis_list<window_rank<Sizes, View>>>& steps =
                                          detail::ones<window_rank<Sizes, View>>()) {
  constexpr int rank = view_t<View>::rank;
  const auto inner = seethru::view(std::forward<View>(elements));
  const axis_list<Axes> lengths(sizes);
  const auto counts = detail::window_counts(inner.shape(), lengths, steps);
  shape<rank + Axes> extents;
  axis_map<rank, rank + Axes> sliding;
  for (int k = 0; k < rank + Axes; ++k) {
    const bool slides = rank - Axes <= k && k < rank;
    extents[k] = k < rank ? counts[k] : lengths[k - rank];
    sliding.axis[k] = k < rank ? k : k - Axes;
    sliding.step[k] = slides && extents[k] > 1 ? steps[k + Axes - rank] : 1;
  }
  return seethru::map(
      window_value<view_value_t<View>>{},
      detail::make_view(detail::restride(detail::strided_source(inner), sliding), detail::checked(extents)));
}

template <viewable View, std::size_t Axes>
SEETHRU_INLINE constexpr auto windows(View&& elements, const braced<Axes>& sizes,
                                      const axis_list<static_cast<int>(Axes)>& steps = detail::ones<Axes>()) {
  return no_adl::windows(std::forward<View>(elements), detail::unbraced(sizes), steps);
}

inline namespace SEETHRU_CHECKS {

/// The windows of `Sizes` over the last axes, at step 1, each as one `patch`.
template <index_t... Sizes, viewable View>
  requires(sizeof...(Sizes) > 0 && ((Sizes > 0) && ...))
SEETHRU_INLINE constexpr auto patches(View&& elements) {
  constexpr int rank = view_t<View>::rank;
  constexpr int axes = sizeof...(Sizes);
  static_assert(sizeof(view_value_t<View>) * (Sizes * ...) <= 1024,
                "seethru: a patch may take at most 1 KiB; use windows");
  const auto inner = seethru::view(std::forward<View>(elements));
  const auto counts = detail::window_counts(inner.shape(), axis_list<axes>(Sizes...), detail::ones<axes>());
  const auto steps = detail::row_major(inner.shape());
  patch_rule<Sizes...> rule;
  for (int k = 0; k < axes; ++k) rule.strides[k] = steps[rank - axes + k];
  const auto corners =
      detail::restride(detail::counting_leaf<view_value_t<View>>(inner.size()), striding<rank>{{}, steps});
  return detail::make_view(detail::make_node<patch_kind<Sizes...>>(rule, corners, detail::table_of(inner)),
                           counts);
}

}  // namespace SEETHRU_CHECKS
}  // namespace no_adl
}  // namespace seethru::detail
