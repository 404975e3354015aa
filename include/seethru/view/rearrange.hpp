// Views that put elements in other places: pad, roll, concat, take and take_along.
#pragma once

#include <seethru/source/pad_rule.hpp>
#include <seethru/view/combine.hpp>

namespace seethru::detail {

inline namespace SEETHRU_CHECKS {

/// A view of `extents` whose node is a rearrangement (source/rearrangement.hpp) of `views`.
template <class Kind, class Value, class Rule, int Rank, class... Views>
SEETHRU_INLINE constexpr auto rearranged_view(const Rule& rule, const shape<Rank>& extents,
                                              index_t typical_interval, const Views&... views) {
  return detail::make_view(
      detail::make_node<Kind>(rule,
                              detail::counting_leaf<Value>(detail::product_of(extents), typical_interval),
                              detail::table_of(views)...),
      extents);
}

}  // namespace SEETHRU_CHECKS

/// The row-major stride of `axis`.
template <int Rank>
SEETHRU_INLINE constexpr index_t pitch_of(const shape<Rank>& extents, int axis) {
  return detail::row_major(extents)[axis];
}

template <int Rank>
SEETHRU_INLINE constexpr shape<Rank> padded_shape(const shape<Rank>& extents, const axis_list<Rank>& before,
                                                  const axis_list<Rank>& after) {
  shape<Rank> padded;
  for (int k = 0; k < Rank; ++k) {
    require(before[k] >= 0 && after[k] >= 0, "pad: no padding may be negative", ": it is ", before,
            " before and ", after, " after");
    require(before[k] <= largest_index - extents[k] && after[k] <= largest_index - extents[k] - before[k],
            "pad: an extent overflows", ": shape ", extents, " is padded by ", before, " and ", after);
    padded[k] = before[k] + extents[k] + after[k];
  }
  return detail::checked(padded);
}

/// Numbers may need a cast, as from `float` to a half. Nothing else gets one.
template <class Filling, class Value>
concept fills = std::convertible_to<const Filling&, Value> ||
                (plain_number<Value> && std::constructible_from<Value, const Filling&>);

template <class View, class... Others>
concept one_rank_and_type =
    ((view_t<View>::rank == view_t<Others>::rank && std::same_as<view_value_t<View>, view_value_t<Others>>) &&
     ...);

namespace no_adl::inline SEETHRU_CHECKS {

/// `elements` with more at both ends of each axis. `filling` is a value, or a `border`.
SEETHRU_ANY_CALLEE
template <viewable View, class Filling = view_value_t<View>>
  requires std::same_as<Filling, border> || fills<Filling, view_value_t<View>>
SEETHRU_INLINE constexpr auto pad(View&& elements, const axis_list<view_t<View>::rank>& before,
                                  const axis_list<view_t<View>::rank>& after, const Filling& filling = {}) {
  using value = view_value_t<View>;
  constexpr int rank = view_t<View>::rank;
  const auto inner = seethru::view(std::forward<View>(elements));
  const auto padded = detail::padded_shape(inner.shape(), before, after);
  if constexpr (std::same_as<Filling, border>) {
    require(filling <= border::symmetric, "pad: there is no such border", ": it is ",
            static_cast<int>(filling));
    for (int k = 0; k < rank; ++k) {
      require(inner.shape()[k] > 0 || padded[k] == 0, "pad: an empty axis can be padded only with a value",
              ": it is axis ", k, " of shape ", inner.shape());
      require(padded[k] <= largest_index / 4, "pad: an extent overflows", ": the shape would be ", padded);
    }
    const pad_rule<rank, false> rule(inner.shape(), before, padded, filling);
    return detail::rearranged_view<piecewise_kind<false>, value>(rule, padded, rule.row_length(), inner);
  } else {
    const pad_rule<rank, true> rule(inner.shape(), before, padded, border::clamp);
    return detail::rearranged_view<piecewise_kind<false>, value>(
        rule, padded, rule.row_length(), inner, seethru::repeat(static_cast<value>(filling), 1));
  }
}

/// Element `i` of `axis` moves to `(i + shift) mod extent`.
template <viewable View, integer Shift>
SEETHRU_INLINE constexpr auto roll(View&& elements, Shift shift, integer auto axis) {
  const auto inner = seethru::view(std::forward<View>(elements));
  const int k = detail::checked_axis(detail::as_index(axis), view_t<View>::rank);
  const index_t extent = larger(inner.shape()[k], 1);
  const index_t pitch = detail::pitch_of(inner.shape(), k);
  // An unsigned shift that wrapped below zero is refused, as an extent is.
  const index_t rest = detail::as_index(shift) % extent;
  const roll_rule rule{divisor<std::uint64_t>(extent * pitch), (rest < 0 ? rest + extent : rest) * pitch};
  return detail::rearranged_view<piecewise_kind<true>, view_value_t<View>>(rule, inner.shape(),
                                                                           extent * pitch / 2, inner);
}

/// The views one after another along `axis`. Writing to it splits.
template <viewable View, viewable... Others>
  requires one_rank_and_type<View, Others...>
SEETHRU_INLINE constexpr auto concat(integer auto axis, View&& first, Others&&... others) {
  constexpr int rank = view_t<View>::rank;
  constexpr int count = 1 + sizeof...(Others);
  const int k = detail::checked_axis(detail::as_index(axis), rank);
  const shape<rank> shapes[] = {seethru::view(first).shape(), seethru::view(others).shape()...};
  shape<rank> joined = shapes[0];
  joined[k] = 0;
  concat_rule<count> rule;
  for (int part = 0; part < count; ++part) {
    for (int other = 0; other < rank; ++other) {
      require(other == k || shapes[part][other] == joined[other],
              "concat: the extents differ on another axis", ": the shapes are ", shapes[0], " and ",
              shapes[part], ", and the axis is ", k);
    }
    require(shapes[part][k] <= largest_index - joined[k], "concat: the extent overflows");
    joined[k] += shapes[part][k];
    rule.ends[part] = joined[k] * detail::pitch_of(detail::checked(joined), k);
  }
  rule.length = divisor<std::uint64_t>(rule.ends[count - 1]);
  return detail::rearranged_view<piecewise_kind<true>, view_value_t<View>>(
      rule, joined, rule.ends[count - 1] / count, seethru::view(std::forward<View>(first)),
      seethru::view(std::forward<Others>(others))...);
}

template <viewable View, viewable... Others>
  requires(!one_rank_and_type<View, Others...>)
void concat(integer auto, View&&, Others&&...) = delete;  // seethru: give views of one rank and element type

/// The slices of `data` at `indices` along `axis`, whose axes take that axis's place. Writing scatters.
template <viewable Data, viewable Indices, integer Axis = int>
  requires source_of_indices<view_source_t<Indices>>
SEETHRU_INLINE constexpr auto take(Data&& data, Indices&& indices, Axis axis = 0) {
  constexpr int rank = view_t<Data>::rank;
  constexpr int more = view_t<Indices>::rank - 1;
  const auto inner = seethru::view(std::forward<Data>(data));
  const auto chosen = seethru::view(std::forward<Indices>(indices));
  const int k = detail::checked_axis(detail::as_index(axis), rank);
  shape<rank + more> extents;
  for (int j = 0; j < rank; ++j) extents[j < k ? j : j + more] = inner.shape()[j];
  for (int j = 0; j <= more; ++j) extents[k + j] = chosen.shape()[j];
  const index_t pitch = detail::pitch_of(inner.shape(), k);
  const take_rule rule{divisor<std::uint64_t>(pitch), divisor<std::uint64_t>(chosen.size()),
                       inner.shape()[k]};
  return detail::rearranged_view<piecewise_kind<true>, view_value_t<Data>>(rule, detail::checked(extents),
                                                                           pitch, chosen, inner);
}

template <viewable Data, viewable Indices, integer... Axis>
  requires(!source_of_indices<view_source_t<Indices>>)
void take(Data&&, Indices&&, Axis...) = delete;  // seethru: indices must be integers

/// Each element of `indices` gives the index on `axis`. On the other axes, both views broadcast.
template <viewable Data, viewable Indices>
  requires source_of_indices<view_source_t<Indices>> && (view_t<Data>::rank == view_t<Indices>::rank)
SEETHRU_INLINE constexpr auto take_along(Data&& data, Indices&& indices, integer auto axis) {
  constexpr int rank = view_t<Data>::rank;
  const auto inner = seethru::view(std::forward<Data>(data));
  const auto chosen = seethru::view(std::forward<Indices>(indices));
  const int k = detail::checked_axis(detail::as_index(axis), rank);
  shape<rank> others = inner.shape();
  others[k] = 1;
  shape<rank> extents = others;
  require(detail::widen(extents, chosen.shape()), "take_along: the other axes do not broadcast together",
          ": the shapes are ", inner.shape(), " and ", chosen.shape(), ", and the axis is ", k);
  const auto steps = detail::row_major(inner.shape());
  const auto firsts = detail::make_view(leaf<positions, per_axis<rank>>{{}, 0, steps}, others);
  return seethru::gather(inner, seethru::map(place_along{steps[k], inner.shape()[k]}, chosen, firsts));
}

template <viewable Data, viewable Indices>
  requires(!source_of_indices<view_source_t<Indices>> || view_t<Data>::rank != view_t<Indices>::rank)
void take_along(Data&&, Indices&&, integer auto) = delete;  // seethru: give integers, of the data's rank

}  // namespace no_adl::inline SEETHRU_CHECKS
}  // namespace seethru::detail
