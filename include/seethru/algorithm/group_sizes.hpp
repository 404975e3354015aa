// What groups are made from, and how large the outputs of a call on them must be.
#pragma once

#include <seethru/algorithm/deferred.hpp>
#include <seethru/view/groups.hpp>

namespace seethru::detail {

/// The elements of some groups, then any other view that they are made from.
template <class Groups>
auto views_of(const Groups& groups) {
  if constexpr (is_view<Groups>) {
    return detail::reading_views(groups);
  } else if constexpr (is_groups<Groups, segment_groups> || is_groups<Groups, row_segment_groups>) {
    return detail::reading_views(groups.elements, groups.offsets);
  } else if constexpr (is_groups<Groups, run_groups>) {
    return detail::reading_views(groups.elements, groups.keys);
  } else if constexpr (is_groups<Groups, index_groups>) {
    return detail::reading_views(groups.elements, groups.indices);
  } else {
    return detail::reading_views(groups.elements);
  }
}

template <class Out>
inline constexpr bool is_discard = summary_of<typename Out::source_type>::fits_any_shape;

/// Throws unless the output of that `name` has the `needed` size. The parts of `why` say what for.
template <class Out, class... Why>
void require_size(const char* algorithm, const char* name, const Out& out, index_t needed,
                  const Why&... why) {
  if (!is_discard<Out> && out.size() != needed)
    fail(algorithm, ": ", name, " needs ", needed, " elements, ", why..., ", but has ", out.size(),
         " in shape ", out.shape());
}

/// The same, and each element must have a place of its own.
template <class Out, class... Why>
void check_output_size(const char* algorithm, const char* name, const Out& out, index_t needed,
                       const Why&... why) {
  detail::require_size(algorithm, name, out, needed, why...);
  detail::check_no_repeated_output(algorithm, out, name);
}

/// For an output with a value for each element.
template <class In, class Out>
void check_output_for_elements(const char* algorithm, const In& in, const Out& out) {
  detail::check_output_size(algorithm, "out", out, in.size(), "as in has in shape ", in.shape());
}

/// The number of groups. The output of that `name` must have an element for each.
template <class View, class Out>
index_t checked_group_count(const char* algorithm, const char* name, const axis_groups<View>& groups,
                            const Out& out) {
  index_t count = 1;
  for (int k = 0; k < View::rank; ++k)
    count *= ((groups.axes >> k) & 1U) != 0 ? 1 : groups.elements.shape()[k];
  detail::require_size(algorithm, name, out, count, "one for each group of shape ", groups.elements.shape());
  return count;
}

template <class View, class Offsets, class Out>
index_t checked_group_count(const char* algorithm, const char* name,
                            const segment_groups<View, Offsets>& groups, const Out& out) {
  const index_t count = groups.offsets.size() - 1;
  detail::require_size(algorithm, name, out, count, "one fewer than the offsets");
  return count;
}

/// The product of a view's extents from axis `first` up to `end`.
template <class View>
index_t size_of_axes(const View& view, int first, int end = View::rank) {
  index_t size = 1;
  for (int k = first; k < end; ++k) size *= view.shape()[k];
  return size;
}

/// The same, where so many `groups` each have `each` results.
template <class Out>
index_t checked_result_count(const char* algorithm, const char* name, index_t groups, index_t each,
                             const Out& out) {
  if (each > 0 && groups > largest_index / each)
    fail(algorithm, ": ", groups, " groups of ", each, " results each are too many");
  detail::require_size(algorithm, name, out, groups * each, each, " for each of ", groups, " groups");
  return groups * each;
}

template <class View, class Offsets, class Out>
index_t checked_group_count(const char* algorithm, const char* name,
                            const row_segment_groups<View, Offsets>& groups, const Out& out) {
  const index_t row = detail::size_of_axes(groups.elements, 0, groups.axis) *
                      detail::size_of_axes(groups.elements, groups.axis + 1);
  return detail::checked_result_count(algorithm, name, groups.offsets.size() - 1, row, out);
}

template <class View, class Indices, class Out>
index_t checked_group_count(const char* algorithm, const char* name,
                            const index_groups<View, Indices>& groups, const Out& out) {
  return detail::checked_result_count(algorithm, name, groups.count,
                                      detail::size_of_axes(groups.elements, Indices::rank), out);
}

}  // namespace seethru::detail
