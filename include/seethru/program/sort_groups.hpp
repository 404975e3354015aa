// The groups of a sort. An element's index counts through one group after another, and its rank within its
// own.
#pragma once

#include <seethru/meta/bounds.hpp>
#include <seethru/source/divisor.hpp>
#include <seethru/source/node.hpp>
#include <seethru/view/shape.hpp>

namespace seethru::detail {

struct sort_place {
  index_t position;  ///< Row-major, in the input and the output.
  index_t group;     ///< Unknown for segments.
  index_t rank;
};

/// Groups of one length that follow each other.
struct dense_groups {
  index_t count;
  index_t length;

  SEETHRU_INLINE static index_t position(index_t index) { return index; }
  SEETHRU_INLINE sort_place place(index_t group, index_t rank) const {
    return {(group * length) + rank, group, rank};
  }
  SEETHRU_INLINE static bool is_dense() { return true; }

  /// Calls `run` with these groups in their simplest form, so that a loop in it need not ask which that is.
  SEETHRU_ANY_CALLEE
  template <class Run>
  SEETHRU_INLINE void simplified(const Run& run) const {
    run(*this);
  }
};

/// A whole view.
struct one_group : dense_groups {};

/// Groups along any axes.
struct strided_groups : dense_groups {
  struct axis {
    divisor<std::uint64_t> extent;
    index_t stride;
  };

  int axis_count = 0;     ///< None if the groups are dense after all.
  axis axes[max_rank]{};  ///< From the fastest within a group to the slowest between groups.

  SEETHRU_INLINE index_t position(index_t index) const {
    auto rest = static_cast<std::uint64_t>(index);
    index_t found = is_dense() ? index : 0;
    SEETHRU_NO_UNROLL
    for (int k = 0; k < axis_count; ++k)
      found += static_cast<index_t>(axes[k].extent.split(rest)) * axes[k].stride;
    return found;
  }
  // NOLINTNEXTLINE(*-shadowing-base-method): the base stands for them only where they are dense
  SEETHRU_INLINE sort_place place(index_t group, index_t rank) const {
    return {position((group * length) + rank), group, rank};
  }
  SEETHRU_INLINE bool is_dense() const { return axis_count == 0; }

  SEETHRU_ANY_CALLEE
  template <class Run>
  SEETHRU_INLINE void simplified(const Run& run) const {
    is_dense() ? run(static_cast<const dense_groups&>(*this)) : run(*this);
  }
};

/// `inside` has a bit for each of the `extents` that runs within a group.
SEETHRU_PLANNING inline strided_groups groups_along(std::span<const index_t> extents, unsigned inside) {
  strided_groups groups{{1, 1}};
  for (const bool within : {true, false}) {
    index_t stride = 1;
    for (std::size_t k = extents.size(); k-- > 0; stride *= extents[k]) {
      if ((((inside >> k) & 1U) != 0) != within) continue;
      (within ? groups.length : groups.count) *= extents[k];
      if (extents[k] <= 1) continue;
      strided_groups::axis& last = groups.axes[larger(groups.axis_count - 1, 0)];
      const auto spanned = static_cast<index_t>(last.extent.value());
      if (last.stride * spanned == stride) {
        last.extent = divisor<std::uint64_t>(spanned * extents[k]);
      } else {
        groups.axes[groups.axis_count++] = {divisor<std::uint64_t>(extents[k]), stride};
      }
    }
  }
  if (groups.axis_count == 1) groups.axis_count = 0;
  return groups;
}

struct index_range {
  index_t first;
  index_t length;
};

inline namespace SEETHRU_CHECKS {

/// `Offsets` is a flat source.
template <class Offsets>
struct ragged_groups {
  Offsets offsets;
  index_t count;
  index_t size;

  /// A segment with bad offsets is empty.
  SEETHRU_INLINE index_range segment(index_t k) const {
    const index_t begin = detail::to_index(detail::read(offsets, k));
    const index_t end = detail::to_index(detail::read(offsets, k + 1));
    if (0 <= begin && begin <= end && end <= size) return {begin, end - begin};
    detail::stop("segments: offsets must not decrease, and must lie between 0 and the size of the input");
    return {0, 0};
  }
};

}  // namespace SEETHRU_CHECKS

template <class Groups>
concept even_groups = std::is_base_of_v<dense_groups, Groups>;

}  // namespace seethru::detail
