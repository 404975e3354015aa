// One integer an axis: shapes, strides, and the checks on them.
#pragma once

#include <seethru/meta/bounds.hpp>
#include <seethru/source/leaf.hpp>

namespace seethru {

inline constexpr int max_rank = 8;

/// A shape, span, array or vector of integers.
template <class List>
concept integer_list = requires(const List& list) {
  { list.size() } -> std::integral;
  requires integer<std::remove_cvref_t<decltype(list[0])>>;
};

namespace detail {

/// The length of a list, or `Otherwise` where its type does not say.
template <class List, int Otherwise>
consteval int static_length() {
  if constexpr (tuple_like<List>) {
    return size_of_tuple<List>;
  } else if constexpr (requires { requires List::extent != std::dynamic_extent; }) {
    return List::extent;
  } else {
    return Otherwise;
  }
}

/// An unsigned extent or axis that wrapped below zero must not pass for -1. A stride `MayWrap`.
template <bool MayWrap = false, integer Integer>
SEETHRU_INLINE constexpr index_t as_index(Integer value) {
  if constexpr (integer_128<Integer>) {
    require(detail::to_index(value) != INT64_MIN / 2 && (value < 1 || detail::to_index(value) > 0),
            "an extent, offset, stride or axis is beyond 64 bits", ": it is ", value);
  } else if constexpr (!MayWrap && std::unsigned_integral<Integer> && sizeof(Integer) >= sizeof(index_t)) {
    require(static_cast<index_t>(value) >= 0,
            "an unsigned extent, offset or axis wrapped below zero, or is beyond 2^63", ": it is ", value);
  }
  return static_cast<index_t>(value);
}

/// One of a list in braces, which may mix types.
struct braced_integer {
  index_t value;
  SEETHRU_INLINE constexpr braced_integer(integer auto given)
      : value(detail::as_index(given)) {}  // NOLINT(*-explicit-*)
};

/// Lets a function deduce the length of such a list.
template <std::size_t Length>
using braced = braced_integer[Length];

template <std::size_t Length>
SEETHRU_INLINE constexpr array<index_t, Length> unbraced(const braced<Length>& given) {
  array<index_t, Length> list{};
  for (std::size_t k = 0; k < Length; ++k) list[k] = given[k].value;
  return list;
}

/// Exactly `Rank` integers, from braces or from a list.
template <int Rank, bool MayWrap = false>
struct axis_list : per_axis<Rank> {
  static_assert(1 <= Rank && Rank <= max_rank,
                "seethru: a rank is 1 to 8; a list of run-time length needs one named, as in shape<3>(list)");

  SEETHRU_INLINE constexpr axis_list() : per_axis<Rank>{} {}

  // NOLINTBEGIN(*-explicit-*)
  template <integer... Values>
    requires(sizeof...(Values) == Rank)
  SEETHRU_INLINE constexpr axis_list(Values... values)
      : per_axis<Rank>{{detail::as_index<MayWrap>(values)...}} {}

  SEETHRU_ANY_CALLEE
  template <integer_list List>
    requires(static_length<List, Rank>() == Rank)
  SEETHRU_INLINE constexpr axis_list(const List& list) : per_axis<Rank>{} {
    require(static_cast<index_t>(list.size()) == Rank, "a list must have one integer an axis", ": it has ",
            list.size(), ", for rank ", Rank);
    for (int k = 0; k < Rank; ++k) (*this)[k] = detail::as_index<MayWrap>(list[k]);
  }

  template <integer... Values>
    requires(sizeof...(Values) != Rank && sizeof...(Values) > 0)
  axis_list(Values...) = delete;  // seethru: give one integer for each axis of the view
  // NOLINTEND(*-explicit-*)
};

}  // namespace detail

/// A view's extents, outermost first.
template <int Rank>
struct shape : detail::axis_list<Rank> {
  using detail::axis_list<Rank>::axis_list;
};

/// How many elements apart neighbours are along each axis.
template <int Rank>
struct strides : detail::axis_list<Rank, true> {
  using detail::axis_list<Rank, true>::axis_list;
};

template <integer... Extents>
SEETHRU_GUIDE shape(Extents...) -> shape<sizeof...(Extents)>;
template <integer_list List>
SEETHRU_GUIDE shape(List) -> shape<detail::static_length<List, 0>()>;
template <integer... Strides>
SEETHRU_GUIDE strides(Strides...) -> strides<sizeof...(Strides)>;
template <integer_list List>
SEETHRU_GUIDE strides(List) -> strides<detail::static_length<List, 0>()>;

namespace detail {

template <int Rank>
SEETHRU_INLINE constexpr index_t product_of(const axis_list<Rank>& extents) {
  index_t count = 1;
  for (const index_t extent : extents) count *= extent;
  return count;
}

template <int Rank>
SEETHRU_INLINE constexpr strides<Rank> row_major(const shape<Rank>& extents) {
  strides<Rank> steps;
  index_t step = 1;
  for (int k = Rank - 1; k >= 0; step *= extents[k--]) steps[k] = step;
  return steps;
}

template <int Rank>
SEETHRU_INLINE constexpr shape<Rank> checked(const shape<Rank>& extents) {
  index_t count = 1;
  for (const index_t extent : extents) {
    require(extent >= 0, "an extent is negative, or beyond 2^63", ": the shape is ", extents);
    require(count == 1 || extent <= largest_index / count, "the product of the extents overflows",
            ": the shape is ", extents);
    count *= larger(extent, 1);
  }
  return extents;
}

template <int Rank>
SEETHRU_INLINE constexpr void check_reach(const shape<Rank>& extents, const strides<Rank>& steps) {
  index_t room = largest_index;
  for (int k = 0; k < Rank; ++k) {
    if (extents[k] < 2) continue;
    require(steps[k] >= -largest_index && magnitude(steps[k]) <= room / (extents[k] - 1),
            "the strides times the extents overflow", ": the shape is ", extents, " and the strides are ",
            steps);
    room -= magnitude(steps[k]) * (extents[k] - 1);
  }
}

/// Counts a negative axis from the last.
SEETHRU_INLINE constexpr int checked_axis(index_t axis, int rank) {
  require(-rank <= axis && axis < rank, "an axis is out of range", ": it is ", axis, ", for rank ", rank);
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

/// A bit for each listed axis.
SEETHRU_ANY_CALLEE
template <class List>
SEETHRU_INLINE constexpr unsigned axis_set(const List& axes, int rank) {
  unsigned set = 0;
  for (std::size_t k = 0; k < static_cast<std::size_t>(axes.size()); ++k) {
    const index_t axis = detail::as_index(axes[k]);
    const unsigned bit = 1U << static_cast<unsigned>(checked_axis(axis, rank));
    require((set & bit) == 0, "an axis is repeated", ": it is ", axis, ", for rank ", rank);
    set |= bit;
  }
  return set;
}

/// Replaces a -1 in `extents` by whatever makes `size` elements.
template <int Rank>
SEETHRU_INLINE constexpr shape<Rank> with_inferred_extent(shape<Rank> extents, index_t size) {
  for (int k = 0; k < Rank; ++k) {
    if (extents[k] != -1) continue;
    shape<Rank> others = extents;
    others[k] = 1;
    for (const index_t other : others)
      require(other >= 0, "reshape: one extent may be -1, and no other negative", ": the shape is ", extents);
    const index_t known = detail::product_of(detail::checked(others));
    require(known > 0 && size % known == 0, "reshape: no extent fits in place of -1", ": ", size,
            " elements to ", extents);
    extents[k] = size / known;
  }
  return detail::checked(extents);
}

/// Widens `common` so that `extents` broadcasts to it, by NumPy's rule.
template <int Rank, int OtherRank>
SEETHRU_INLINE constexpr bool widen(shape<Rank>& common, const shape<OtherRank>& extents) {
  for (int k = 0; k < OtherRank; ++k) {
    index_t& extent = common[k + Rank - OtherRank];
    if (extent == 1) extent = extents[k];
    if (extents[k] != 1 && extents[k] != extent) return false;
  }
  return true;
}

template <int... Ranks>
consteval int highest_rank() {
  int highest = 1;
  ((highest = Ranks > highest ? Ranks : highest), ...);
  return highest;
}

/// The shape that all of these broadcast to.
template <int... Ranks>
SEETHRU_INLINE constexpr auto common_shape(const shape<Ranks>&... shapes) {
  shape<highest_rank<Ranks...>()> common;
  for (index_t& extent : common) extent = 1;
  require((detail::widen(common, shapes) && ...), "the shapes do not broadcast together", ":",
          spaced<shape<Ranks>>{shapes}...);
  return detail::checked(common);
}

}  // namespace detail
}  // namespace seethru

template <int Rank>
struct SEETHRU_STD::tuple_size<seethru::shape<Rank>>
    : SEETHRU_STD::integral_constant<SEETHRU_STD::size_t, Rank> {};
template <SEETHRU_STD::size_t Nth, int Rank>
struct SEETHRU_STD::tuple_element<Nth, seethru::shape<Rank>> : SEETHRU_STD::type_identity<seethru::index_t> {
};
template <int Rank>
struct SEETHRU_STD::tuple_size<seethru::strides<Rank>>
    : SEETHRU_STD::integral_constant<SEETHRU_STD::size_t, Rank> {};
template <SEETHRU_STD::size_t Nth, int Rank>
struct SEETHRU_STD::tuple_element<Nth, seethru::strides<Rank>>
    : SEETHRU_STD::type_identity<seethru::index_t> {};
