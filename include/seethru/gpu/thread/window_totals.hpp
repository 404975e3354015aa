// One thread's totals of neighbouring windows along an axis. No element outside a window goes into its total,
// and its own keep their order.
#pragma once

#include <seethru/meta/bounds.hpp>
#include <seethru/reducer/totals.hpp>

namespace seethru::detail {

/// The most parts that are joined one after another, which keeps a sum within its bound on the error.
inline constexpr int longest_chain = 128;

/// Of `part(k)` for each `k` from `first` up to `last`, after `total`.
template <combining Operation, class Part>
SEETHRU_DEVICE total_of<Operation> extended(const Operation& op, total_of<Operation> total, int first,
                                            int last, const Part& part) {
  SEETHRU_NO_UNROLL
  for (; first < last; first += longest_chain) {
    total_of<Operation> chain;
    chain.emplace(part(first));
    const int end = smaller(first + longest_chain, last);
    SEETHRU_UNROLL_BY_FOUR
    for (int k = first + 1; k < end; ++k) chain.emplace(op.combine(*chain, part(k)));
    total.emplace(op.combine(*total, *chain));
  }
  return total;
}

/// The total of `size` parts. The first `Unrolled` cost no loop.
template <int Unrolled, combining Operation, class Part>
SEETHRU_DEVICE total_of<Operation> window_total(const Operation& op, int size, const Part& part) {
  total_of<Operation> total;
  total.emplace(part(0));
  SEETHRU_UNROLL
  for (int k = 1; k < Unrolled; ++k) {
    if (k >= size) return total;
    total.emplace(op.combine(*total, part(k)));
  }
  return detail::extended(op, total, Unrolled, size, part);
}

/// Calls `give(line, total)` for each window that starts on a line with a bit in `starts`. There are up to
/// `Lines` of those, with `width` parts each, and a window covers `height` of them, up to `Tallest`.
///
/// The sizes are known only at run time, so their loops go outside those over the lines, which are unrolled.
template <int Lines, int Tallest, combining Operation, class Part, class Give>
SEETHRU_DEVICE void total_stack(const Operation& op, int width, int height, unsigned starts, const Part& part,
                                const Give& give) {
  total_of<Operation> rows[Lines];
  SEETHRU_UNROLL
  for (int line = 0; line < Lines; ++line) rows[line].emplace(part(line, 0));
  SEETHRU_NO_UNROLL
  for (int k = 1; k < width; ++k) {
    SEETHRU_UNROLL
    for (int line = 0; line < Lines; ++line) rows[line].emplace(op.combine(*rows[line], part(line, k)));
  }

  total_of<Operation> totals[Lines];
  SEETHRU_UNROLL
  for (int line = 0; line < Lines; ++line) totals[line] = rows[line];
  SEETHRU_UNROLL
  for (int k = 1; k < Tallest; ++k) {
    if (k >= height) break;
    SEETHRU_UNROLL
    for (int line = 0; line + k < Lines; ++line)
      totals[line].emplace(op.combine(*totals[line], *rows[line + k]));
  }
  SEETHRU_UNROLL
  for (int line = 0; line < Lines; ++line) {
    if ((starts & (1U << line)) != 0) give(line, *totals[line]);
  }
}

/// Calls `give(k, total)` for the first `count` of a bundle of windows at step 1, whose `size` is at least
/// `Bundle`. They share their `core`, from part `Bundle - 1` to the first one's end, so each takes only three
/// more combines.
template <int Bundle, combining Operation, class Part, class Give>
SEETHRU_DEVICE void total_bundle(const Operation& op, int size, int count, const total_of<Operation>& core,
                                 const Part& part, const Give& give) {
  total_of<Operation> heads[Bundle];  // Each window up to the core's end.
  heads[Bundle - 1] = core;
  SEETHRU_UNROLL
  for (int k = Bundle - 2; k >= 0; --k) heads[k].emplace(op.combine(part(k), *heads[k + 1]));
  total_of<Operation> tail;
  SEETHRU_UNROLL
  for (int k = 0; k < Bundle; ++k) {
    if (k >= count) break;
    if (k > 0) detail::append(op, tail, part(size + k - 1));
    give(k, k > 0 ? op.combine(*heads[k], *tail) : *heads[k]);
  }
}

}  // namespace seethru::detail
