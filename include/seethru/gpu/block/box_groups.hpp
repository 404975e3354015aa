// Goes through the groups of a box tile in shared memory, a line at a time. A program here may be a part of
// the one whose boxes were loaded.
#pragma once

#include <seethru/gpu/block/boxes.hpp>
#include <seethru/reducer/totals.hpp>

namespace seethru::detail {

/// Calls `visit(its start)` for each line of the item at `start`.
template <int Arrays>
SEETHRU_DEVICE void for_box_lines(const reduction_tiling<Arrays>& tiling, const auto& tile,
                                  offsets<Arrays + 3> start, const auto& visit) {
  SEETHRU_NO_UNROLL
  for (int left = tiling.items.outer_loop.length(tile, start); left > 0;
       --left, start.advance(tiling.items.outer_loop.step, 1))
    visit(start);
}

/// Where threads share groups: calls `visit(start, length)` for each line of this thread's share.
template <int Arrays>
SEETHRU_DEVICE void for_box_share(const thread_block auto& block, const reduction_tiling<Arrays>& tiling,
                                  const auto& tile, const offsets<Arrays + 3>& origin, const auto& visit) {
  SEETHRU_NO_UNROLL
  for (int item = block.thread(); item < tiling.items.count;
       item += static_cast<int>(tiling.groups.value()) << tiling.thread_bits) {
    const offsets<Arrays + 3> start = tiling.items.starts.after(origin, item);
    const int length = tiling.items.loop.length(tile, start);
    detail::for_box_lines(tiling, tile, start, [&](const offsets<Arrays + 3>& line) { visit(line, length); });
  }
}

/// Where a thread takes whole groups: calls `visit(its start)` for each.
template <int Arrays>
SEETHRU_DEVICE void for_whole_groups(const thread_block auto& block, const reduction_tiling<Arrays>& tiling,
                                     const auto& tile, const offsets<Arrays + 3>& origin, const auto& visit) {
  SEETHRU_NO_UNROLL
  for (int item = block.thread(); item < static_cast<int>(tiling.groups.value()); item += block.size())
    detail::for_box_lines(tiling, tile, tiling.items.starts.after(origin, item), visit);
}

/// Calls `visit(its start)` for each line of such a group but the first. All are as long as the loop.
template <int Arrays>
SEETHRU_DEVICE void for_later_lines(const reduction_tiling<Arrays>& tiling, const offsets<Arrays + 3>& start,
                                    const auto& visit) {
  const auto groups = static_cast<int>(tiling.groups.value());
  SEETHRU_NO_UNROLL
  for (int later = groups; later < tiling.items.count; later += groups)
    visit(tiling.items.starts.after(start, later));
}

/// Of a line, or a piece of one, in one accumulator.
template <reducing Operation, class Program, int Arrays>
SEETHRU_DEVICE typename Operation::partial accumulate_box_line(const thread_block auto& block,
                                                               const Operation& op, const Program& program,
                                                               const reduction_tiling<Arrays>& tiling,
                                                               const offsets<Arrays + 3>& start, int length) {
  constexpr int key = Arrays + 1;
  const box_position<Arrays + 3> first(block.shared(), start);
  auto state = op.start(detail::read(program, first));
  first.after(tiling.steps[0]).along(tiling.steps, 1, length, [&](const auto& later, int k) {
    op.extend(state, detail::read(program, later), k);
  });
  return op.close(state, start.of[key], tiling.items.loop.step.of[key]);
}

template <reducing Operation, class Program, int Arrays>
SEETHRU_DEVICE typename Operation::partial reduce_box_line(const thread_block auto& block,
                                                           const Operation& op, const Program& program,
                                                           const reduction_tiling<Arrays>& tiling,
                                                           const offsets<Arrays + 3>& start, int length) {
  if constexpr (pivoting<Operation>) {
    total_of<Operation> total;
    SEETHRU_NO_UNROLL
    for (int first = 0; first < length; first += longest_pivoted) {
      detail::append(
          op, total,
          detail::accumulate_box_line(block, op, program, tiling, start.after(tiling.items.loop.step, first),
                                      smaller(length - first, longest_pivoted)));
    }
    return *total;
  } else {
    return detail::accumulate_box_line(block, op, program, tiling, start, length);
  }
}

/// Of the lines that `for_box_share` gives.
template <reducing Operation, class Program, int Arrays>
SEETHRU_DEVICE total_of<Operation> reduce_box_share(const thread_block auto& block, const Operation& op,
                                                    const Program& program,
                                                    const reduction_tiling<Arrays>& tiling, const auto& tile,
                                                    const offsets<Arrays + 3>& origin) {
  total_of<Operation> total;
  detail::for_box_share(block, tiling, tile, origin, [&](const offsets<Arrays + 3>& line, int length) {
    detail::append(op, total, detail::reduce_box_line(block, op, program, tiling, line, length));
  });
  return total;
}

/// Of a group that `for_whole_groups` gives.
template <reducing Operation, class Program, int Arrays>
SEETHRU_DEVICE typename Operation::partial reduce_whole_group(const thread_block auto& block,
                                                              const Operation& op, const Program& program,
                                                              const reduction_tiling<Arrays>& tiling,
                                                              const offsets<Arrays + 3>& start) {
  const int length = tiling.items.loop.count;
  auto total = detail::reduce_box_line(block, op, program, tiling, start, length);
  detail::for_later_lines(tiling, start, [&](const offsets<Arrays + 3>& line) {
    detail::replace(total,
                    op.combine(total, detail::reduce_box_line(block, op, program, tiling, line, length)));
  });
  return total;
}

}  // namespace seethru::detail
