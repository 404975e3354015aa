// Marks a source as sliding windows, so that only its reductions compile the code that looks for their
// overlap.
#pragma once

#include <seethru/meta/functional.hpp>
#include <seethru/source/kinds.hpp>

namespace seethru::detail {

/// The function that `windows` maps. They share elements, so they give values and not references.
template <class T>
struct window_value : convert_to<T> {};

template <class Source>
inline constexpr bool is_windows = false;
template <class T, class Site, class Child>
inline constexpr bool is_windows<node<map_kind, function<window_value<T>, Site>, Child>> = true;

template <class Source>
inline constexpr bool has_windows = false;
template <class Kind, class Function, class... Children>
inline constexpr bool has_windows<node<Kind, Function, Children...>> =
    is_windows<node<Kind, Function, Children...>> || (has_windows<Children> || ...);

}  // namespace seethru::detail
