// Views computed from other views. Shapes broadcast as in NumPy.
#pragma once

#include <seethru/source/kinds.hpp>
#include <seethru/view/make.hpp>

namespace seethru {

namespace detail {

template <class Range>
using view_source_t = typename view_t<Range>::source_type;

template <class Range>
using view_value_t = typename view_t<Range>::value_type;

inline namespace SEETHRU_CHECKS {

/// For looking a view's elements up by their row-major positions.
template <class View>
SEETHRU_INLINE constexpr auto table_of(const View& view) {
  return table<decltype(detail::flattened_source(view))>{detail::flattened_source(view), view.size()};
}

}  // namespace SEETHRU_CHECKS

template <class T>
concept plain_number = integer<std::remove_cvref_t<T>> || built_in_arithmetic<std::remove_cvref_t<T>> ||
                       narrow_float<std::remove_cvref_t<T>>;

/// The arguments of `map` or `zip`, of which some are numbers and the others views.
template <class... Arguments>
concept views_and_numbers = ((viewable<Arguments> || plain_number<Arguments>) && ...) &&
                            (viewable<Arguments> || ...) && (plain_number<Arguments> || ...);

template <class Argument>
SEETHRU_INLINE constexpr auto view_or_repeat(Argument&& argument) {
  if constexpr (plain_number<Argument>) {
    return seethru::repeat(argument, 1);
  } else {
    return seethru::view(std::forward<Argument>(argument));
  }
}

template <class Argument>
using argument_source_t = typename decltype(detail::view_or_repeat(std::declval<Argument>()))::source_type;

template <class Kind, class Function, class... Views>
SEETHRU_INLINE constexpr auto combine(const Function& f, const Views&... views) {
  if constexpr (sizeof...(Views) == 1) {
    return detail::make_view(detail::make_node<Kind>(f, views.source()...), views.shape()...);
  } else {
    const auto extents = detail::common_shape(views.shape()...);
    return detail::make_view(detail::make_node<Kind>(f, detail::broadcast_source(views, extents)...),
                             extents);
  }
}

}  // namespace detail

/// `f(a, b, ...)`. Writable when `f` returns a reference into a writable element.
SEETHRU_ANY_CALLEE
template <class F, viewable... Views>
  requires(sizeof...(Views) > 0) && detail::takes_elements_of<F, detail::view_source_t<Views>...>
SEETHRU_INLINE constexpr auto map(F f, Views&&... views) {
  return detail::combine<detail::map_kind>(detail::hold(f), seethru::view(std::forward<Views>(views))...);
}

template <class F, viewable... Views>
  requires(!detail::takes_elements_of<F, detail::view_source_t<Views>...>)
void map(F, Views&&...) = delete;  // seethru: f must take one element of each view

/// Writing `x` stores `f(x)` in `target`.
SEETHRU_ANY_CALLEE
template <viewable View, std::copy_constructible F>
SEETHRU_INLINE constexpr auto map_output(View&& target, F f) {
  return detail::combine<detail::output_kind<detail::transforming_writer>>(
      detail::hold(f), seethru::view(std::forward<View>(target)));
}

/// A tuple of references.
template <viewable... Views>
  requires(sizeof...(Views) > 0)
SEETHRU_INLINE constexpr auto zip(Views&&... views) {
  return detail::combine<detail::zip_kind>(detail::no_function{},
                                           seethru::view(std::forward<Views>(views))...);
}

/// A number among the views of `map` or `zip` is repeated.
SEETHRU_ANY_CALLEE
template <class F, class... Arguments>
  requires detail::views_and_numbers<Arguments...> &&
           detail::takes_elements_of<F, detail::argument_source_t<Arguments>...>
SEETHRU_INLINE constexpr auto map(F f, Arguments&&... arguments) {
  return seethru::map(f, detail::view_or_repeat(std::forward<Arguments>(arguments))...);
}

template <class... Arguments>
  requires detail::views_and_numbers<Arguments...>
SEETHRU_INLINE constexpr auto zip(Arguments&&... arguments) {
  return seethru::zip(detail::view_or_repeat(std::forward<Arguments>(arguments))...);
}

/// `key_value_pair{row-major position, element}`.
template <viewable View>
SEETHRU_INLINE constexpr auto enumerate(View&& elements) {
  const auto values = seethru::view(std::forward<View>(elements));
  const auto keys = detail::make_view(detail::leaf<detail::positions>{}, values.shape());
  const auto pair = detail::hold(detail::pair_with_key<index_t, detail::view_value_t<View>>{});
  if constexpr (detail::flat_source<detail::view_source_t<View>>) {
    return detail::make_view(detail::make_node<detail::map_kind>(pair, values.source(), keys.source()),
                             values.shape());
  } else {
    return detail::combine<detail::map_kind>(pair, values, keys);
  }
}

namespace detail {

/// An array of `bool` converts to one `bool`, but is meant as a range. A string literal is meant as one
/// value.
template <class Otherwise, class Value>
concept one_value_of = std::constructible_from<Value, Otherwise> &&
                       (std::same_as<std::remove_cvref_t<Otherwise>, Value> ||
                        !requires { requires std::convertible_to<view_value_t<Otherwise&>, Value>; });

}  // namespace detail

/// `flag ? element : otherwise`, where `otherwise` is one value or a view. A write is stored or dropped
/// likewise.
SEETHRU_ANY_CALLEE
template <viewable View, viewable Flags, class Otherwise = detail::view_value_t<View>>
  requires std::constructible_from<detail::view_value_t<View>, Otherwise> || viewable<Otherwise>
SEETHRU_INLINE constexpr auto masked(View&& elements, Flags&& flags, Otherwise&& otherwise = {}) {
  using value = detail::view_value_t<View>;
  if constexpr (detail::one_value_of<Otherwise, value>) {
    static_assert(!std::same_as<value, bool> || !std::is_pointer_v<std::decay_t<Otherwise>>,
                  "seethru: a pointer as `otherwise` would only mean true; pass view(pointer, size)");
    return seethru::masked(std::forward<View>(elements), std::forward<Flags>(flags),
                           seethru::repeat(static_cast<value>(otherwise), 1));
  } else {
    return detail::combine<detail::mask_kind<false>>(
        detail::hold(detail::convert_to<bool>{}), seethru::view(std::forward<View>(elements)),
        seethru::view(std::forward<Otherwise>(otherwise)), seethru::view(std::forward<Flags>(flags)));
  }
}

inline namespace SEETHRU_CHECKS {

/// `data`'s elements at the row-major positions `indices`, in the shape of `indices`. Writing scatters.
template <viewable Data, viewable Indices>
  requires detail::source_of_indices<detail::view_source_t<Indices>>
SEETHRU_INLINE constexpr auto gather(Data&& data, Indices&& indices) {
  const auto elements = seethru::view(std::forward<Data>(data));
  const auto places = seethru::view(std::forward<Indices>(indices));
  return detail::make_view(detail::make_node<detail::gather_kind>(detail::no_function{}, places.source(),
                                                                  detail::table_of(elements)),
                           places.shape());
}

template <viewable Data, viewable Indices>
  requires(!detail::source_of_indices<detail::view_source_t<Indices>>)
void gather(Data&&, Indices&&) = delete;  // seethru: indices must be integers

}  // namespace SEETHRU_CHECKS

/// `pick<Is...>` of each element.
template <index_t... Is, viewable View>
  requires tuple_like<detail::view_value_t<View>>
SEETHRU_INLINE constexpr auto pick_each(View&& elements) {
  return detail::combine<detail::pick_kind<Is...>>(detail::no_function{},
                                                   seethru::view(std::forward<View>(elements)));
}

}  // namespace seethru
