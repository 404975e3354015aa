// A shape, and the elements in it.
#pragma once

#include <seethru/iterator/facade.hpp>
#include <seethru/view/forms.hpp>

namespace seethru {

namespace detail {

template <class Source>
class view_iterator : public iterator_facade<view_iterator<Source>, Source> {
 public:
  using view_iterator::iterator_facade::iterator_facade;
  view_iterator() = default;
  SEETHRU_INLINE constexpr explicit view_iterator(const Source& source) : view_iterator::facade(source) {}
};

template <class Source>
inline constexpr bool is_dense_memory = false;
template <class T>
inline constexpr bool is_dense_memory<leaf<memory<T>>> = true;

/// Memory may gain `const`, and may forget that it is dense.
template <class From, class To>
inline constexpr bool memory_converts = false;
template <class T, class FromStride, class U, class ToStride>
inline constexpr bool memory_converts<leaf<memory<T>, FromStride>, leaf<memory<U>, ToStride>> =
    (std::same_as<U, T> || std::same_as<U, const T>) &&
    (std::same_as<FromStride, ToStride> || !integer<ToStride>);

}  // namespace detail

/// Owns nothing, is cheap to copy, and can be passed to a kernel. Made by `view`, `iota`, `map` and the like.
template <class Source, int Rank>
class basic_view {
  using extents_type = seethru::shape<Rank>;
  using axis_list = detail::axis_list<Rank>;

 public:
  static constexpr int rank = Rank;
  using source_type = Source;
  using reference = detail::reference_t<Source>;
  using value_type = detail::value_t<reference>;

  basic_view() = default;
  SEETHRU_INLINE constexpr basic_view(const Source& source, const extents_type& extents)
      : source_(source), extents_(extents) {}

  template <class Other>
    requires detail::memory_converts<Other, Source>
  SEETHRU_INLINE constexpr basic_view(const basic_view<Other, Rank>& other)  // NOLINT(*-explicit-*)
      : source_{{other.source().origin.address}, other.source().offset}, extents_(other.shape()) {
    if constexpr (!detail::flat_source<Source>) source_.stride = detail::strided_source(other).stride;
  }

  SEETHRU_INLINE constexpr extents_type shape() const { return extents_; }
  SEETHRU_INLINE constexpr index_t size() const { return detail::product_of(extents_); }
  SEETHRU_INLINE constexpr bool empty() const { return size() == 0; }
  SEETHRU_INLINE constexpr index_t extent(integer auto axis) const { return extents_[checked_axis(axis)]; }
  /// The library's own description of the elements.
  SEETHRU_INLINE constexpr const Source& source() const { return source_; }

  /// Row-major. The iterators outlive the view.
  SEETHRU_INLINE constexpr auto begin() const {
    if constexpr (detail::is_dense_memory<Source>) {
      return source_.origin.address + source_.offset;
    } else {
      return detail::view_iterator<decltype(detail::flattened_source(*this))>(
          detail::flattened_source(*this));
    }
  }
  SEETHRU_INLINE constexpr auto end() const { return begin() + size(); }

  /// Unchecked, as an iterator is.
  template <integer... Indices>
    requires(sizeof...(Indices) == Rank)
  SEETHRU_INLINE constexpr reference operator()(Indices... indices) const {
    const detail::per_axis<Rank> position{{static_cast<index_t>(indices)...}};
    if constexpr (detail::flat_source<Source>) {
      return source_.at(detail::displacement(position, detail::row_major(extents_)));
    } else {
      return source_.at(position);
    }
  }
  template <integer... Indices>
    requires(sizeof...(Indices) != Rank)
  void operator()(Indices...) const = delete;  // seethru: give one index for each axis of the view

  /// The element at a row-major position.
  SEETHRU_INLINE constexpr reference operator[](integer auto position) const {
    return detail::flattened_source(*this).at(static_cast<index_t>(position));
  }

  SEETHRU_INLINE constexpr auto box(const axis_list& offsets, const extents_type& extents) const {
    for (int k = 0; k < Rank; ++k) {
      detail::require(offsets[k] >= 0 && extents[k] >= 0 && extents[k] <= extents_[k] - offsets[k],
                      "box: the box is outside the view", ": offsets ", offsets, " and extents ", extents,
                      " in shape ", extents_);
    }
    detail::axis_map<Rank> part;
    part.corner = offsets;
    return remapped(part, extents);
  }

  /// Every `step`th index from `first` up to `last`.
  template <integer Step = index_t>
  SEETHRU_INLINE constexpr auto slice(integer auto axis, integer auto first, integer auto last,
                                      Step step = 1) const {
    const int k = checked_axis(axis);
    const auto from = detail::to_index(first);
    const auto to = detail::to_index(last);
    const auto by = detail::to_index(step);
    detail::require(0 <= from && from <= to && to <= extents_[k], "slice: needs 0 <= first <= last <= extent",
                    ": they are ", from, ", ", to, " and ", extents_[k]);
    detail::require(by >= 1, "slice: the step must be at least 1", ": it is ", by);
    extents_type extents = extents_;
    extents[k] = detail::steps_across(to - from, by);
    detail::axis_map<Rank> part;
    part.corner[k] = from;
    part.step[k] = extents[k] > 1 ? by : 1;  // a step that is never taken must not overflow a stride
    return remapped(part, extents);
  }

  /// Fixes one index, which takes that axis away.
  SEETHRU_INLINE constexpr auto index(integer auto axis, integer auto i) const
    requires(Rank > 1)
  {
    const int fixed = checked_axis(axis);
    detail::axis_map<Rank, Rank - 1> rest;
    rest.corner[fixed] = detail::to_index(i);
    detail::require(0 <= rest.corner[fixed] && rest.corner[fixed] < extents_[fixed],
                    "index: the index is outside the axis", ": it is ", rest.corner[fixed], ", on axis ",
                    fixed, " of shape ", extents_);
    for (int k = 0; k < Rank - 1; ++k) rest.axis[k] = k < fixed ? k : k + 1;
    return remapped(rest);
  }
  template <integer Axis, integer Index>
    requires(Rank == 1)
  void index(Axis, Index) const = delete;  // seethru: a view keeps at least one axis; use view[i], or slice

  SEETHRU_INLINE constexpr auto flip(integer auto axis) const {
    const int k = checked_axis(axis);
    detail::axis_map<Rank> mirror;
    mirror.corner[k] = extents_[k] - 1;
    mirror.step[k] = -1;
    return remapped(mirror);
  }

  /// New axis `k` is old axis `axes[k]`.
  SEETHRU_INLINE constexpr auto permute(const axis_list& axes) const {
    static_cast<void>(detail::axis_set(axes, Rank));
    detail::axis_map<Rank> order;
    for (int k = 0; k < Rank; ++k) order.axis[k] = checked_axis(axes[k]);
    return remapped(order);
  }
  template <integer... Axes>
    requires(sizeof...(Axes) != Rank)
  void permute(Axes...) const = delete;  // seethru: permute must list each axis of the view
  template <integer... Axes>
    requires(sizeof...(Axes) == Rank)
  SEETHRU_INLINE constexpr auto permute(Axes... axes) const {
    return permute(axis_list(axes...));
  }

  /// Reverses the order of the axes.
  SEETHRU_INLINE constexpr auto transpose() const {
    detail::axis_map<Rank> order;
    for (int k = 0; k < Rank; ++k) order.axis[k] = Rank - 1 - k;
    return remapped(order);
  }

  /// The same elements in the same order. One extent may be -1. A list of run-time length keeps the rank.
  template <integer_list List>
  SEETHRU_INLINE constexpr auto reshape(const List& list) const {
    constexpr int new_rank = detail::static_length<List, Rank>();
    const auto extents = detail::with_inferred_extent(seethru::shape<new_rank>(list), size());
    detail::require(detail::product_of(extents) == size(), "reshape: the sizes differ", ": ", extents_,
                    " has ", size(), " elements, and ", extents, " has ", detail::product_of(extents));
    return basic_view<decltype(detail::flattened_source(*this)), new_rank>(detail::flattened_source(*this),
                                                                           extents);
  }
  template <std::size_t Length>
  SEETHRU_INLINE constexpr auto reshape(const detail::braced<Length>& extents) const {
    return reshape(detail::unbraced(extents));
  }
  SEETHRU_INLINE constexpr auto reshape(integer auto... extents) const {
    return reshape(seethru::shape<sizeof...(extents)>(extents...));
  }

  /// Repeats along new leading axes and along extents of 1. An extent of -1 keeps the view's own.
  template <integer_list List>
    requires(detail::static_length<List, Rank>() >= Rank)
  SEETHRU_INLINE constexpr auto broadcast(const List& list) const {
    constexpr int new_rank = detail::static_length<List, Rank>();
    seethru::shape<new_rank> extents(list);
    for (int k = 0; k < Rank; ++k) {
      if (extents[k + new_rank - Rank] == -1) extents[k + new_rank - Rank] = extents_[k];
    }
    detail::require(detail::broadcasts_to(extents_, detail::checked(extents)),
                    "broadcast: the shapes do not match", ": ", extents_, " to ", extents);
    const auto source = detail::broadcast_source(*this, extents);
    return basic_view<std::remove_const_t<decltype(source)>, new_rank>(source, extents);
  }
  template <std::size_t Length>
    requires(Length >= Rank)
  SEETHRU_INLINE constexpr auto broadcast(const detail::braced<Length>& extents) const {
    return broadcast(detail::unbraced(extents));
  }
  template <integer... Extents>
    requires(sizeof...(Extents) >= Rank)
  SEETHRU_INLINE constexpr auto broadcast(Extents... extents) const {
    return broadcast(seethru::shape<sizeof...(Extents)>(extents...));
  }
  template <integer... Extents>
    requires(sizeof...(Extents) < Rank)
  void broadcast(Extents...) const = delete;  // seethru: broadcast cannot take axes away; list them all

 private:
  SEETHRU_INLINE static constexpr int checked_axis(integer auto axis) {
    return detail::checked_axis(detail::as_index(axis), Rank);
  }

  template <int NewRank>
  SEETHRU_INLINE constexpr auto remapped(const detail::axis_map<Rank, NewRank>& map,
                                         const seethru::shape<NewRank>& extents) const {
    const auto source = detail::restride(detail::strided_source(*this), map);
    return basic_view<std::remove_const_t<decltype(source)>, NewRank>(source, extents);
  }
  /// Each axis keeps its extent.
  template <int NewRank>
  SEETHRU_INLINE constexpr auto remapped(const detail::axis_map<Rank, NewRank>& map) const {
    seethru::shape<NewRank> extents;
    for (int k = 0; k < NewRank; ++k) extents[k] = extents_[map.axis[k]];
    return remapped(map, extents);
  }

  Source source_{};
  extents_type extents_{};
};

/// Row-major memory with no gaps.
template <class T, int Rank = 1>
using dense_view = basic_view<detail::leaf<detail::memory<T>>, Rank>;

/// Memory with any strides. A `dense_view` converts to it.
template <class T, int Rank = 1>
using strided_view = basic_view<detail::leaf<detail::memory<T>, detail::per_axis<Rank>>, Rank>;

namespace detail {

template <class T>
inline constexpr bool is_view = false;
template <class Source, int Rank>
inline constexpr bool is_view<basic_view<Source, Rank>> = true;

template <class Source, int Rank>
SEETHRU_INLINE constexpr basic_view<Source, Rank> make_view(const Source& source,
                                                            const shape<Rank>& extents) {
  return {source, extents};
}

}  // namespace detail
}  // namespace seethru

template <class Source, int Rank>
inline constexpr bool SEETHRU_STD::ranges::enable_borrowed_range<seethru::basic_view<Source, Rank>> = true;
template <class Source, int Rank>
inline constexpr bool SEETHRU_STD::ranges::enable_view<seethru::basic_view<Source, Rank>> = true;
