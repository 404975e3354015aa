// Finds plain strides for a reshaped operand, so that no kernel has to divide for each element.
#pragma once

#include <seethru/layout/layout.hpp>

namespace seethru::detail {

/// Operand `which` holds row-major positions in `inner`. Makes it hold `inner`'s own offsets, splitting axes
/// where need be. Returns false, with `work` spoilt, if no strides can do that.
SEETHRU_PLANNING inline bool straighten(layout& work, int which, layout_with<1> inner) {
  inner.merge_axes();
  inner.ensure_an_axis();
  placement& position = work.operands[which];
  placement result{inner.operands[0].offset};

  // Peel off one digit of the position at a time, from the last.
  for (int digit = inner.rank - 1; digit > 0; --digit) {
    const index_t radix = inner.extent[digit];
    for (int k = 0; k < work.rank; ++k) {
      const index_t step = magnitude(position.stride[k]);
      if (step == 0 || step >= radix || radix % step != 0) continue;
      const index_t lap = radix / step;
      if (work.extent[k] <= lap || work.extent[k] % lap != 0 || work.rank == max_rank) continue;
      work.split_axis(k, lap);
      for (int later = axis_capacity - 1; later > k; --later) result.stride[later] = result.stride[later - 1];
      result.stride[k] *= lap;
    }

    placement remainder{position.offset % radix};
    position.offset /= radix;
    for (int k = 0; k < work.rank; ++k) {
      remainder.stride[k] = position.stride[k] % radix;
      position.stride[k] /= radix;
    }
    const offset_range range = work.range_of(remainder);
    if (range.lowest < 0 || range.highest >= radix) return false;  // it would carry into the next digit

    result.offset += remainder.offset * inner.operands[0].stride[digit];
    for (int k = 0; k < work.rank; ++k)
      result.stride[k] += remainder.stride[k] * inner.operands[0].stride[digit];
  }

  position.offset = result.offset + (position.offset * inner.operands[0].stride[0]);
  for (int k = 0; k < work.rank; ++k)
    position.stride[k] = result.stride[k] + (position.stride[k] * inner.operands[0].stride[0]);
  return true;
}

}  // namespace seethru::detail
