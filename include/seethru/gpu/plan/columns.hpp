// Shares the columns of a scan among blocks.
#pragma once

#include <seethru/backend/executor.hpp>
#include <seethru/gpu/kernel/scan_columns.hpp>
#include <seethru/gpu/kernel/scan_strips.hpp>
#include <seethru/program/describe.hpp>

namespace seethru::detail {

/// A block takes a strip of columns, or where strips are few, a split of one. Splits cost a second read. A
/// thread holds `depth` rows at a time.
SEETHRU_PLANNING inline column_plan plan_columns(index_t columns, index_t rows, int element_bytes,
                                                 int total_bytes, int depth, const gpu_limits& device) {
  const plan_tuning& tuning = *device.tuning;
  const index_t narrow = tuning.narrowest_strip;
  const index_t fewest_split = tuning.fewest_split_strips * device.processors;
  const bool wants_splits = 2 * ceil_div(columns, narrow) < fewest_split;
  const index_t shortest_split = index_t{128} * total_bytes;  // keeps scratch under 1%
  const auto fills_device = [&](index_t blocks) {
    if (wants_splits) return blocks * (rows / shortest_split) >= fewest_split;
    // A block of small elements has fewer bytes in flight, so it takes more of them.
    return blocks * smaller(element_bytes, 4) >= tuning.fewest_whole_strips * device.processors;
  };

  // Memory must read a sector to write part of it, so strips should have few edges.
  index_t width = smaller(power_of_two_from(columns), device.block_size);
  while (width > narrow && !fills_device(ceil_div(columns, width))) width /= 2;
  width = larger(width, device.block_size / power_of_two_from(ceil_div(rows, depth)));
  const index_t strips = ceil_div(columns, width);

  const index_t round = device.block_size / width * depth;
  const index_t wanted = wants_splits ? ceil_div(tuning.wanted_splits * device.processors, strips) : 1;
  const index_t fewest_rounds = larger(ceil_div(shortest_split, round), tuning.fewest_split_rounds);
  constexpr index_t most_rounds = 8192;  // bounds a floating-point sum's error
  const index_t each = round * clamped(ceil_div(rows, wanted * round), fewest_rounds, most_rounds);
  const index_t splits = ceil_div(rows, each);
  return {columns, rows, lowest_bit(width), divisor<std::uint64_t>(strips), each, splits};
}

/// For `groups` of which each `neighbours` lie side by side. Strips are as wide as a warp, unless their tiles
/// would then be so short that the totals take over 1% of the input.
SEETHRU_PLANNING inline strip_plan plan_strips(index_t groups, index_t neighbours, index_t rows,
                                               int element_bytes, int partial_bytes, int ahead,
                                               const gpu_limits& device) {
  const plan_tuning& tuning = *device.tuning;
  strip_plan plan{groups, rows};
  plan.lanes = smaller(device.narrowest_warp, device.block_size);
  constexpr int most_levels = 11;
  const index_t totals =
      index_t{device.block_size + (most_levels * plan.lanes)} * 2 * larger(partial_bytes, 4);
  const index_t room = (device.shared_bytes - 16 - totals) / device.block_size;
  plan.rounds = static_cast<int>(smaller(tuning.held_column_bytes, room) / partial_bytes / ahead * ahead);
  if (plan.rounds < 1) return {};
  const auto tile_rows = [&] {
    return index_t{device.block_size} / plan.lanes * plan.rounds * plan.round_rows;
  };
  const index_t node_bytes = 10 * ceil_div(partial_bytes, 4);  // with its share of the parents

  for (int most = plan.lanes; most > 0; most /= 2) {
    plan.width = static_cast<int>(ceil_div(neighbours, ceil_div(neighbours, most)));
    plan.round_rows = plan.lanes / plan.width;
    if (most < plan.lanes && plan.width < neighbours &&
        plan.width * element_bytes < tuning.narrowest_strip_bytes)
      break;
    if (100 * node_bytes > tile_rows() * element_bytes) continue;
    plan.tiles = ceil_div(rows, tile_rows());
    const index_t strips = ceil_div(groups, plan.width);
    if (!fits_narrow(strips * plan.tiles)) break;
    plan.strips = divisor<std::uint32_t>(strips);
    return plan;
  }
  return {};
}

}  // namespace seethru::detail
