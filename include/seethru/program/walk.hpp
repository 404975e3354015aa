// A layout as a kernel sees it: from a running number to each operand's offset, with no hardware division.
#pragma once

#include <cstdint>

#include <seethru/layout/layout.hpp>
#include <seethru/program/program.hpp>
#include <seethru/source/divisor.hpp>

namespace seethru::detail {

/// Divides in the width of its dividend.
struct radix {
  divisor<std::uint32_t> narrow;
  divisor<std::uint64_t> wide;

  radix() = default;
  /// Only the width that `is_narrow` names may be used.
  radix(index_t value, bool is_narrow) {
    if (is_narrow) {
      narrow = divisor<std::uint32_t>(value);
    } else {
      wide = divisor<std::uint64_t>(value);
    }
  }

  SEETHRU_INLINE std::uint32_t split(std::uint32_t& dividend) const { return narrow.split(dividend); }
  SEETHRU_INLINE std::uint64_t split(std::uint64_t& dividend) const { return wide.split(dividend); }
};

/// Whether numbers below `count` can be divided in 32 bits.
constexpr bool fits_narrow(index_t count) { return count <= INT32_MAX; }

template <int Operands>
offsets<Operands> first_offsets(const layout<Operands>& work) {
  offsets<Operands> first{};
  for (int i = 0; i < Operands; ++i) first.of[i] = work.operands[i].offset;
  return first;
}

template <int Operands>
offsets<Operands> steps_along(const layout<Operands>& work, int axis) {
  offsets<Operands> step{};
  for (int i = 0; i < Operands; ++i) step.of[i] = work.operands[i].stride[axis];
  return step;
}

/// Counts in row-major order through up to `MostAxes` axes.
template <int Operands, int MostAxes>
struct walk {
  struct axis {
    radix extent;
    offsets<Operands> step;
  };

  int axes = 0;
  array<axis, MostAxes> along{};

  walk() = default;
  /// Over the first `count` axes of `work`.
  SEETHRU_PLANNING walk(const layout<Operands>& work, int count, bool is_narrow) : axes(count) {
    for (int k = 0; k < count && k < MostAxes; ++k)
      along[k] = {k > 0 ? radix(work.extent[k], is_narrow) : radix(), detail::steps_along(work, k)};
  }

  template <class Word>
  SEETHRU_INLINE offsets<Operands> after(offsets<Operands> at, Word number) const {
    if (axes == 0) return at;
    SEETHRU_NO_UNROLL
    for (int k = MostAxes > 1 ? axes - 1 : 0; k > 0; --k)
      at.advance(along[k].step, static_cast<index_t>(along[k].extent.split(number)));
    return at.after(along[0].step, static_cast<index_t>(number));
  }
};

}  // namespace seethru::detail
