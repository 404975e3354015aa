// Groups: which of a view's elements are reduced or scanned together.
#pragma once

#include <seethru/meta/functional.hpp>
#include <seethru/view/combine.hpp>

namespace seethru {

namespace detail {

template <class View>
struct axis_groups {
  View elements;
  unsigned axes;  ///< A bit for each axis that runs within a group.
};

template <class View, class Offsets>
struct segment_groups {
  View elements;
  Offsets offsets;
};

/// Segments that run along one axis. The elements at one index of that are a *row*.
template <class View, class Offsets>
struct row_segment_groups {
  View elements;
  Offsets offsets;
  int axis;
};

/// `indices` has the shape of the first axes of `elements`.
template <class View, class Indices>
struct index_groups {
  View elements;
  Indices indices;
  index_t count;
};

/// A sort numbers them in 32 bits, and needs one more number for the elements that are left out.
inline constexpr index_t most_index_groups = UINT32_MAX;

/// `keys` has the shape of `elements`.
template <class View, class Keys, class Equal>
struct run_groups {
  View elements;
  Keys keys;
  function<Equal> equal;
};

template <class T, template <class...> class Groups>
inline constexpr bool is_groups = false;
template <template <class...> class Groups, class... Parts>
inline constexpr bool is_groups<Groups<Parts...>, Groups> = true;

/// Makes a view of a range, and leaves the other groups as they are.
template <class Groups>
auto as_groups(Groups&& groups) {
  if constexpr (viewable<Groups>) {
    return seethru::view(std::forward<Groups>(groups));
  } else {
    return groups;
  }
}

/// `companion`, repeated to fit `elements`.
template <class Companion, class View>
auto fitted_to(const char* algorithm, const char* name, const Companion& companion, const View& elements) {
  if (!detail::broadcasts_to(companion.shape(), elements.shape())) {
    fail(algorithm, ": ", name, " has shape ", companion.shape(), ", which does not broadcast to in's ",
         elements.shape());
  }
  return detail::make_view(detail::broadcast_source(companion, elements.shape()), elements.shape());
}

template <class Equal, class Keys>
concept compares_keys_of = std::copy_constructible<Equal> &&
                           predicate_of<Equal, const view_value_t<Keys>&, const view_value_t<Keys>&>;

}  // namespace detail

/// Each group is the elements that differ only in `axes`. Groups, and positions in one, are row-major.
template <viewable View, integer_list List>
constexpr detail::axis_groups<view_t<View>> along(View&& elements, const List& axes) {
  return {seethru::view(std::forward<View>(elements)), detail::axis_set(axes, view_t<View>::rank)};
}

template <viewable View, std::size_t Length>
constexpr detail::axis_groups<view_t<View>> along(View&& elements, const detail::braced<Length>& axes) {
  return seethru::along(std::forward<View>(elements), detail::unbraced(axes));
}

template <viewable View, integer... Axes>
constexpr detail::axis_groups<view_t<View>> along(View&& elements, Axes... axes) {
  return seethru::along(std::forward<View>(elements),
                        array<index_t, sizeof...(Axes)>{{detail::as_index(axes)...}});
}

/// Group `k` is the row-major positions from `offsets[k]` up to `offsets[k + 1]`.
template <viewable View, viewable Offsets>
  requires detail::source_of_indices<detail::view_source_t<Offsets>>
detail::segment_groups<view_t<View>, view_t<Offsets>> segments(View&& elements, Offsets&& offsets) {
  const auto bounds = seethru::view(std::forward<Offsets>(offsets));
  detail::require(!bounds.empty(), "segments: offsets is empty, but K segments need K + 1 offsets");
  return {seethru::view(std::forward<View>(elements)), bounds};
}

/// The same on one axis. Each group has equal indices on the others.
template <viewable View, viewable Offsets>
  requires detail::source_of_indices<detail::view_source_t<Offsets>>
auto segments(View&& elements, Offsets&& offsets, integer auto axis) {
  const auto flat = seethru::segments(std::forward<View>(elements), std::forward<Offsets>(offsets));
  [[maybe_unused]] const int checked = detail::checked_axis(detail::as_index(axis), view_t<View>::rank);
  if constexpr (view_t<View>::rank == 1) {
    return flat;
  } else {
    return detail::row_segment_groups<view_t<View>, view_t<Offsets>>{flat.elements, flat.offsets, checked};
  }
}

template <viewable View, viewable Offsets, integer... Axis>
  requires(!detail::source_of_indices<detail::view_source_t<Offsets>>)
void segments(View&&, Offsets&&, Axis...) = delete;  // seethru: offsets must be integers

/// Each group is a run of neighbours for which `equal(earlier key, later key)`. For scans only.
template <viewable View, viewable Keys, detail::compares_keys_of<Keys> Equal = equal_to<>>
auto runs(View&& elements, Keys&& keys, Equal equal = {}) {
  const auto values = seethru::view(std::forward<View>(elements));
  const auto fitted = detail::fitted_to("runs", "keys", seethru::view(std::forward<Keys>(keys)), values);
  return detail::run_groups<view_t<View>, std::remove_const_t<decltype(fitted)>, Equal>{values, fitted,
                                                                                        detail::hold(equal)};
}

namespace detail::no_adl {

/// `indices` has the shape of the first axes of `elements`, and names one of `count` groups for each of its
/// positions. Other values leave that position out. The remaining axes are kept.
template <viewable View, viewable Indices>
  requires source_of_indices<view_source_t<Indices>>
index_groups<view_t<View>, view_t<Indices>> by_index(View&& elements, Indices&& indices, integer auto count) {
  static_assert(view_t<Indices>::rank <= view_t<View>::rank,
                "seethru: by_index's indices cannot have more axes than its elements");
  const index_groups<view_t<View>, view_t<Indices>> groups{seethru::view(std::forward<View>(elements)),
                                                           seethru::view(std::forward<Indices>(indices)),
                                                           detail::as_index(count)};
  if (groups.count < 0 || groups.count > most_index_groups)
    fail("by_index: there may be from 0 to ", most_index_groups, " groups, but the count is ", groups.count);
  for (int k = 0; k < view_t<Indices>::rank; ++k) {
    if (groups.indices.shape()[k] == groups.elements.shape()[k]) continue;
    fail("by_index: indices has shape ", groups.indices.shape(),
         ", but must have that of the first axes of in's ", groups.elements.shape());
  }
  return groups;
}

template <viewable View, viewable Indices>
  requires(!source_of_indices<view_source_t<Indices>>)
void by_index(View&&, Indices&&, integer auto count) = delete;  // seethru: indices must be integers

}  // namespace detail::no_adl

/// A view, which is one group, or the result of `along` or `segments`.
template <class T>
concept grouping = viewable<T> || detail::is_groups<std::remove_cvref_t<T>, detail::axis_groups> ||
                   detail::is_groups<std::remove_cvref_t<T>, detail::segment_groups> ||
                   detail::is_groups<std::remove_cvref_t<T>, detail::row_segment_groups>;

/// A `grouping`, or the result of `runs`.
template <class T>
concept scan_grouping = grouping<T> || detail::is_groups<std::remove_cvref_t<T>, detail::run_groups>;

}  // namespace seethru
