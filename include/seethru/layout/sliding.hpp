// Finds, from strides alone, the axes of a loop nest along which patches or windows slide.
#pragma once

#include <seethru/layout/reduction.hpp>

namespace seethru::detail {

/// A window's extent along one axis of its source, and how it moves along that.
struct sliding_axis {
  int axis = -1;  ///< Of the loop nest, if it moves.
  index_t size = 1;
  index_t step = 1;
  index_t stride = 0;    ///< In the source.
  index_t key_step = 0;  ///< In a reduction, from one element's position in its window to the next.
};

/// Elements are neighbours `across`, which is the nest's last axis. Unless `is_found`, the nest may be
/// spoilt.
struct sliding_axes {
  sliding_axis down;
  sliding_axis middle;
  sliding_axis across;
  bool is_found = false;
};

/// The latest axis before the last that takes 1 to `size` steps of `stride` through operand `which`, or -1.
/// Where whole rows were merged, they are split again.
SEETHRU_PLANNING inline int axis_along(layout& work, int which, index_t stride, index_t size) {
  const per_axis<axis_capacity>& strides = work.operands[which].stride;
  const int last = work.rank - 1;
  if (stride <= 1) return -1;
  for (int k = last - 1; k >= 0; --k) {
    if (strides[k] > 0 && strides[k] % stride == 0 && strides[k] / stride <= size) return k;
  }
  if (strides[last] != 1 || work.extent[last] % stride != 0 || work.rank >= max_rank) return -1;
  work.split_axis(last, stride);
  return last;
}

/// Gives an axis that no window slides along the latest one of the nest that is still free.
inline void take_free_axis(sliding_axis& unused, const sliding_axis& other, const layout& work, int which) {
  if (unused.axis >= 0) return;
  unused.axis = work.rank - (other.axis == work.rank - 2 ? 3 : 2);
  if (unused.axis >= 0) unused.stride = work.operands[which].stride[unused.axis];
}

/// For operand `which`, whose patches have `sizes` and `strides`. Their first axis goes down, and the second
/// may be the middle one. An axis that spans up to `widest` elements is part of a row, as a step of one pixel
/// is, if other patches of the call cover the elements that it steps over.
SEETHRU_PLANNING inline sliding_axes find_patch_axes(layout& work, int which, std::span<const index_t> sizes,
                                                     std::span<const index_t> strides, index_t widest) {
  sliding_axes found;
  if (work.operands[which].stride[work.rank - 1] != 1) return found;
  found.down = {axis_along(work, which, strides[0], 1), sizes[0], 1, strides[0]};
  index_t longest_step = 1;
  for (std::size_t k = 1; k < sizes.size(); ++k) {
    const index_t reach = (sizes[k] - 1) * strides[k];
    const int axis =
        k == 1 && reach > widest && sizes.size() > 2 ? axis_along(work, which, strides[k], 1) : -1;
    if (axis >= 0 && axis != found.down.axis) {
      found.middle = {axis, sizes[k], 1, strides[k]};
    } else if (reach <= widest || strides[k] == 1) {
      found.across.size += reach;
      if (reach > 0) longest_step = larger(longest_step, strides[k]);
    } else {
      return found;
    }
  }
  found.across.axis = work.rank - 1;
  found.across.stride = 1;
  take_free_axis(found.middle, found.down, work, which);
  found.is_found = found.down.axis >= 0 && work.extent[work.rank - 1] >= longest_step;
  return found;
}

/// For groups that are overlapping windows of one or two axes, which the `arrays` among the operands all move
/// through as the first operand does. `groups` is a copy of the plan's.
SEETHRU_PLANNING inline sliding_axes find_window_axes(layout& groups, const layout& reduced,
                                                      std::span<const bool> arrays) {
  sliding_axes found;
  const auto moves_alike = [&](const layout& nest) {
    for (int i = 1; i < static_cast<int>(arrays.size()); ++i) {
      if (arrays[i] && __builtin_memcmp(nest.operands[i].stride.data(), nest.operands[0].stride.data(),
                                        nest.rank * sizeof(index_t)) != 0)
        return false;
    }
    return true;
  };
  if (groups.rank == 0 || !moves_alike(groups) || !moves_alike(reduced)) return found;
  const auto window_axis = [&](int k) -> sliding_axis {
    return {-1, reduced.extent[k], 1, reduced.operands[0].stride[k], group_positions(reduced).stride[k]};
  };
  int left = reduced.rank;
  if (reduced.operands[0].stride[left - 1] == 1) found.across = window_axis(--left);
  if (left > 1) return found;
  if (left == 1) {
    found.down = window_axis(0);
    found.down.axis = axis_along(groups, 0, found.down.stride, found.down.size);
    if (found.down.axis < 0) return found;
    found.down.step = groups.operands[0].stride[found.down.axis] / found.down.stride;
  }
  found.across.axis = groups.rank - 1;
  found.across.step = groups.operands[0].stride[groups.rank - 1];
  take_free_axis(found.down, found.middle, groups, 0);
  take_free_axis(found.middle, found.down, groups, 0);
  found.is_found = 1 <= found.across.step && found.across.step <= found.across.size &&
                   (found.across.step < found.across.size || found.down.step < found.down.size);
  return found;
}

}  // namespace seethru::detail
