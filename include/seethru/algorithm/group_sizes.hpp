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
  } else {
    return detail::reading_views(groups.elements);
  }
}

template <class Out>
inline constexpr bool is_discard = summary_of<typename Out::source_type>::fits_any_shape;

/// For an output with a value for each element.
template <class In, class Out>
void check_output_for_elements(const char* algorithm, const In& in, const Out& out) {
  if (!is_discard<Out> && out.size() != in.size()) {
    fail(algorithm, ": out needs ", in.size(), " elements, as in has in shape ", in.shape(), ", but has ",
         out.size(), " in shape ", out.shape());
  }
  detail::check_no_repeated_output(algorithm, out);
}

/// The number of groups. The output of that `name` must have an element for each.
template <class View, class Out>
index_t checked_group_count(const char* algorithm, const char* name, const axis_groups<View>& groups,
                            const Out& out) {
  index_t count = 1;
  for (int k = 0; k < View::rank; ++k)
    count *= ((groups.axes >> k) & 1U) != 0 ? 1 : groups.elements.shape()[k];
  if (!is_discard<Out> && out.size() != count) {
    fail(algorithm, ": ", name, " needs ", count, " elements, one for each group of shape ",
         groups.elements.shape(), ", but has ", out.size(), " in shape ", out.shape());
  }
  return count;
}

template <class View, class Offsets, class Out>
index_t checked_group_count(const char* algorithm, const char* name,
                            const segment_groups<View, Offsets>& groups, const Out& out) {
  const index_t count = groups.offsets.size() - 1;
  if (!is_discard<Out> && out.size() != count) {
    fail(algorithm, ": ", name, " needs ", count, " elements, one fewer than the offsets, but has ",
         out.size(), " in shape ", out.shape());
  }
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
  if (!is_discard<Out> && out.size() != groups * each) {
    fail(algorithm, ": ", name, " needs ", groups * each, " elements, ", each, " for each of ", groups,
         " groups, but has ", out.size(), " in shape ", out.shape());
  }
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
