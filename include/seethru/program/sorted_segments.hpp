// The segments of members that have been sorted by index, and the groups that they stand for.
#pragma once

#include <seethru/program/index_jobs.hpp>

namespace seethru::detail {

/// Each group has a segment, unless there are more groups than members. Then each member has one, which is
/// empty but for the last of a group. So the offsets never outnumber either.
template <class Sorted>
struct sorted_segments {
  Sorted sorted;
  index_t members;
  index_t groups;

  SEETHRU_INLINE bool is_sparse() const { return groups > members; }
  SEETHRU_INLINE index_t count() const { return smaller(groups, members); }

  SEETHRU_INLINE index_t group_of(index_t segment) const {
    if (!is_sparse()) return segment;
    return segment < members ? sorted.key(segment) : groups;
  }

  /// With these it is an order of `row_segments`.
  SEETHRU_INLINE index_t row(index_t number) const { return sorted.row(number); }
  SEETHRU_INLINE index_t position(index_t number, index_t /*segment_start*/) const { return row(number); }

  SEETHRU_INLINE index_t offset_of(index_t group) const {
    return detail::first_with_key(sorted, members, group);
  }
};

template <class Sorted>
struct find_segment_offset {
  sorted_segments<Sorted> segments;
  index_t* offsets;

  SEETHRU_INLINE void operator()(index_t k) const { offsets[k] = segments.offset_of(segments.group_of(k)); }
};

/// Gives the segments' tallies to `output` as the groups'.
template <class Sorted, class Output>
struct naming_groups {
  sorted_segments<Sorted> segments;
  Output output;

  SEETHRU_ANY_CALLEE
  template <class Tally>
  SEETHRU_INLINE void operator()(index_t segment, const Tally& tally) const {
    if (tally || !segments.is_sparse()) output(segments.group_of(segment), tally);
  }
};

/// Where the segments are sparse, gives the empty tallies of the groups that have none. Each group has so
/// many `columns` of results, and a task takes a `stretch` of results, which repays its search.
template <class Sorted, class Output>
struct give_absent_groups {
  sorted_segments<Sorted> segments;
  index_t columns;
  index_t stretch;
  Output output;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void operator()(index_t task) const {
    const index_t end = smaller((task + 1) * stretch, segments.groups * columns);
    for (index_t number = task * stretch, group = number / columns; number < end; number = group * columns) {
      const index_t present = segments.group_of(segments.offset_of(group));
      for (const index_t last = smaller(present * columns, end); number < last; ++number) output(number, {});
      group = present + 1;
    }
  }
};

}  // namespace seethru::detail
