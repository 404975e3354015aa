// Recognises wrong calls of reductions and scans, for the deleted overloads that say what to change.
#pragma once

#include <iterator>

#include <seethru/reducer/reducer.hpp>
#include <seethru/view/groups.hpp>

namespace seethru::detail {

/// Anything else may be meant for a user's own function of the same name, which must not be hidden.
template <class T>
concept like_an_input = scan_grouping<T> || std::ranges::range<T> || std::input_or_output_iterator<T>;

template <class... Arguments>
inline constexpr bool misfits_for_groups = true;
template <scan_grouping In, viewable Out>
inline constexpr bool misfits_for_groups<In, Out> = false;
template <scan_grouping In, viewable Out, reducer Reducer>
inline constexpr bool misfits_for_groups<In, Out, Reducer> = false;

}  // namespace seethru::detail
