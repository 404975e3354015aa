// From a source to the same one over const elements.
#pragma once

#include <seethru/source/node.hpp>
#include <seethru/source/origins.hpp>
#include <seethru/source/unravelled.hpp>

namespace seethru::detail {

/// Each specialisation converts one part of a source: its `of(from)` gives a `To`.
template <class From, class To>
struct conversion {};

template <class From, class To>
concept source_converts =
    std::same_as<From, To> || requires(const From& from) { conversion<From, To>::of(from); };

SEETHRU_ANY_CALLEE
template <class To, class From>
SEETHRU_INLINE constexpr To converted(const From& from) {
  if constexpr (std::same_as<From, To>) {
    return from;
  } else {
    return conversion<From, To>::of(from);
  }
}

template <class T>
struct conversion<memory<T>, memory<const T>> {
  SEETHRU_INLINE static constexpr memory<const T> of(const memory<T>& from) { return {from.address}; }
};

template <class From, class To>
  requires std::convertible_to<From, To>
struct conversion<foreign<From>, foreign<To>> {
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE static constexpr foreign<To> of(const foreign<From>& from) {
    return {held<To>(*from.iterator)};
  }
};

template <class From, class To, int Rank>
  requires source_converts<From, To>
struct conversion<unravelled<From, Rank>, unravelled<To, Rank>> {
  SEETHRU_INLINE static constexpr unravelled<To, Rank> of(const unravelled<From, Rank>& from) {
    return {detail::converted<leaf<To, per_axis<Rank>>>(from.inner), from.extents, from.inner_extents};
  }
};

template <class From, class To, class Stride>
  requires source_converts<From, To>
struct conversion<leaf<From, Stride>, leaf<To, Stride>> {
  SEETHRU_INLINE static constexpr leaf<To, Stride> of(const leaf<From, Stride>& from) {
    return {detail::converted<To>(from.origin), from.offset, from.stride};
  }
};

template <class From, class To>
  requires source_converts<From, To>
struct conversion<table<From>, table<To>> {
  SEETHRU_INLINE static constexpr table<To> of(const table<From>& from) {
    return {detail::converted<To>(from.source), from.size};
  }
};

template <class Kind, class Function, class... From, class... To>
  requires(sizeof...(From) == sizeof...(To)) && (source_converts<From, To> && ...)
struct conversion<node<Kind, Function, From...>, node<Kind, Function, To...>> {
  SEETHRU_INLINE static constexpr node<Kind, Function, To...> of(const node<Kind, Function, From...>& from) {
    return of(from, std::index_sequence_for<From...>{});
  }

  template <std::size_t... Is>
  SEETHRU_INLINE static constexpr node<Kind, Function, To...> of(const node<Kind, Function, From...>& from,
                                                                 std::index_sequence<Is...> /*indices*/) {
    return detail::make_node<Kind>(from.function,
                                   detail::converted<To>(detail::slot_at<Is>(from.children))...);
  }
};

}  // namespace seethru::detail
