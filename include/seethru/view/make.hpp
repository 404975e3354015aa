// Views of iterators and ranges, and views that need no memory.
#pragma once

#include <seethru/view/basic_view.hpp>

namespace seethru {

namespace detail {

/// Specialised, with a static `view(object)`, for a back end's own kinds of array.
template <class T>
struct view_adapter {};

template <class T>
concept adapted = requires(const T& object) { view_adapter<T>::view(object); };

// A variable, since HIP Clang evaluates the standard concepts wrongly inside a kernel.
template <class Range>
inline constexpr bool is_indexable_range = requires {
  requires std::ranges::sized_range<Range&>;
  requires random_access<std::ranges::iterator_t<Range&>>;
};

template <class A, class B>
inline constexpr bool lengths_differ =
    static_length<A, static_length<B, 0>()>() != static_length<B, static_length<A, 0>()>();

template <class T>
inline constexpr bool is_viewable = is_view<std::remove_cvref_t<T>> || adapted<std::remove_cvref_t<T>> ||
                                    is_indexable_range<std::remove_reference_t<T>>;

}  // namespace detail

/// What works wherever a view is expected: a view, or a sized random-access range.
template <class T>
concept viewable = detail::is_viewable<T>;  // seethru: pass a view, or a sized random-access range

/// A range has rank 1; a view of a view is itself.
SEETHRU_ANY_CALLEE
template <viewable Range>
SEETHRU_INLINE constexpr auto view(Range&& range) {  // NOLINT(*-missing-std-forward)
  using plain = std::remove_cvref_t<Range>;
  if constexpr (detail::is_view<plain>) {
    return range;
  } else if constexpr (detail::adapted<plain>) {
    return detail::view_adapter<plain>::view(range);
  } else if constexpr (std::is_array_v<plain>) {
    return detail::make_view(detail::memory_at(&range[0]), shape<1>(std::extent_v<plain>));
  } else {
    static_assert(std::is_lvalue_reference_v<Range> || std::ranges::enable_borrowed_range<plain>,
                  "seethru: a view of a temporary container would dangle; keep the container in a variable");
    // The members, where there are any, since under nvcc a kernel cannot call std::ranges.
    if constexpr (requires { range.begin() + range.size(); }) {
      return detail::make_view(detail::source_of(range.begin()), shape<1>(range.size()));
    } else {
      return detail::make_view(detail::source_of(std::ranges::begin(range)),
                               shape<1>(std::ranges::size(range)));
    }
  }
}

template <viewable Range>
using view_t = decltype(seethru::view(std::declval<Range>()));

SEETHRU_ANY_CALLEE
template <random_access It>
SEETHRU_INLINE constexpr auto view(It first, It last) {
  const auto size = static_cast<index_t>(last - first);
  detail::require(size >= 0, "view: last is before first", ": their distance is ", size);
  return detail::make_view(detail::source_of(first), shape<1>(size));
}

/// Row-major, from an iterator, or over a range of just that size.
SEETHRU_ANY_CALLEE
template <class Elements, integer_list List>
  requires viewable<Elements> || random_access<std::remove_cvref_t<Elements>>
SEETHRU_INLINE constexpr auto view(Elements&& elements, const List& extents) {
  const shape<detail::static_length<List, 0>()> listed(extents);
  if constexpr (viewable<Elements>) {
    return seethru::view(std::forward<Elements>(elements)).reshape(listed);
  } else {
    return detail::make_view(detail::source_of(elements), detail::checked(listed));
  }
}

template <class Elements, integer... Extents>
  requires(sizeof...(Extents) > 0 && (viewable<Elements> || random_access<std::remove_cvref_t<Elements>>))
SEETHRU_INLINE constexpr auto view(Elements&& elements, Extents... extents) {
  return seethru::view(std::forward<Elements>(elements), shape<sizeof...(Extents)>(extents...));
}

template <class Elements, std::size_t Rank>
  requires viewable<Elements> || random_access<std::remove_cvref_t<Elements>>
SEETHRU_INLINE constexpr auto view(Elements&& elements, const detail::braced<Rank>& extents) {
  return seethru::view(std::forward<Elements>(elements), detail::unbraced(extents));
}

/// Strides count elements, and may be negative or zero.
SEETHRU_ANY_CALLEE
template <random_access It, integer_list Extents,
          integer_list Strides = strides<detail::static_length<Extents, 1>()>>
  requires(!detail::lengths_differ<Extents, Strides>)
SEETHRU_INLINE constexpr auto view(It first, const Extents& extents, const Strides& steps) {
  constexpr int rank = detail::static_length<Extents, detail::static_length<Strides, 0>()>();
  const auto listed = detail::checked(shape<rank>(extents));
  detail::check_reach(listed, strides<rank>(steps));
  return detail::make_view(
      detail::restride(detail::source_of(first), detail::striding<rank>{{}, strides<rank>(steps)}), listed);
}

template <random_access It, std::size_t Rank>
SEETHRU_INLINE constexpr auto view(It first, const detail::braced<Rank>& extents,
                                   const strides<static_cast<int>(Rank)>& steps) {
  return seethru::view(first, detail::unbraced(extents), steps);
}

template <random_access It, integer_list Extents, integer_list Strides>
  requires detail::lengths_differ<Extents, Strides>
void view(It, const Extents&, const Strides&) = delete;  // seethru: give as many strides as extents

template <class Elements, class... Rest>
  requires(!viewable<Elements> && !random_access<std::remove_cvref_t<Elements>> &&
           (std::ranges::range<Elements> || std::input_or_output_iterator<std::remove_cvref_t<Elements>>))
void view(Elements&&, const Rest&...) = delete;  // seethru: needs random access; copy to a vector

/// 0 to n - 1.
SEETHRU_INLINE constexpr auto iota(integer auto n) {
  return detail::make_view(detail::leaf<detail::positions>{}, detail::checked(shape<1>(n)));
}

template <std::copy_constructible T, integer_list List>
SEETHRU_INLINE constexpr auto repeat(const T& value, const List& extents) {
  return detail::make_view(detail::constant_leaf(value),
                           detail::checked(shape<detail::static_length<List, 0>()>(extents)));
}

template <std::copy_constructible T, std::size_t Rank>
SEETHRU_INLINE constexpr auto repeat(const T& value, const detail::braced<Rank>& extents) {
  return seethru::repeat(value, detail::unbraced(extents));
}

template <std::copy_constructible T, integer... Extents>
SEETHRU_INLINE constexpr auto repeat(const T& value, Extents... extents) {
  return seethru::repeat(value, shape<sizeof...(Extents)>(extents...));
}

/// An output that fits any shape and keeps nothing.
inline constexpr basic_view<detail::leaf<detail::sink<true>>, 1> discard{{}, {1}};

}  // namespace seethru
