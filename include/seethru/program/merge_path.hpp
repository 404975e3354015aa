// The merge path of two sorted runs (Green, McColl and Bader), which cuts a merge into independent pieces.
#pragma once

#include <seethru/meta/bounds.hpp>

namespace seethru::detail {

/// Two neighbouring runs: from `first` up to `middle`, and from there up to `end`.
template <class Index>
struct run_pair {
  Index first;
  Index middle;
  Index end;
};

/// Whether the record at `a` is less than that at `b`. Under nvcc a lambda could not call a host-only `get`.
SEETHRU_ANY_CALLEE
template <class Job, class Get, class Index>
SEETHRU_INLINE bool comes_first(const Job& job, const Get& get, Index a, Index b) {
  return job.less(get(a), get(b));
}

/// Where the first run has got to when the merged one, which takes their place, has got to `reached`. Of
/// equals, the first run's go first. It stays inside the runs whatever `job.less` says.
///
/// Searches for multiples of one `grain` first probe only multiples of it, which they then share in the
/// cache.
SEETHRU_ANY_CALLEE
template <class Index, class Job, class Get>
SEETHRU_INLINE Index merge_path(const run_pair<Index>& runs, Index reached, const Job& job, const Get& get,
                                int grain = 1) {
  const Index sum = reached + runs.middle;  // of the two runs' places
  Index low = larger(runs.first, sum - runs.end);
  Index high = smaller(reached, runs.middle);
  const auto narrow = [&](Index probe) {
    const bool is_past = detail::comes_first(job, get, sum - 1 - probe, probe);
    low = is_past ? low : probe + 1;
    high = is_past ? probe : high;
    return is_past;
  };
  if (grain > 1) {
    index_t first_grain = ceil_div(low - runs.first, grain);
    for (index_t end_grain = ceil_div(high - runs.first, grain); first_grain < end_grain;) {
      const index_t middle = (first_grain + end_grain) >> 1;
      narrow(static_cast<Index>(runs.first + (middle * grain))) ? end_grain = middle
                                                                : first_grain = middle + 1;
    }
  }
  while (low < high) narrow(low + ((high - low) >> 1));
  return low;
}

/// What a piece of the merged run takes from each of the two.
struct merge_piece {
  index_t a;
  index_t b;
  int a_count;

  /// For `size` records from `reached` on, given the merge path at both ends. Unsorted runs may have given a
  /// path that goes backwards.
  SEETHRU_INLINE merge_piece(const run_pair<index_t>& runs, index_t reached, int size, index_t path,
                             index_t next_path)
      : a(path),
        b(reached + runs.middle - path),
        a_count(static_cast<int>(clamped(next_path - path, 0, size))) {}
};

}  // namespace seethru::detail
