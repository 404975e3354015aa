// A reduction's box tile, and how its groups and their elements are dealt out to threads.
#pragma once

#include <seethru/gpu/plan/box_items.hpp>
#include <seethru/layout/reduction.hpp>

namespace seethru::detail {

/// A reduction's tile holds some elements of some groups. A thread keeps one group's total over many tiles,
/// so there are no more groups than threads, unless the tile holds them whole.
struct reduction_tile {
  index_t groups = 1;
  index_t sets = 1;
  index_t tiles_per_set = 1;
  int threads = 1;  ///< That share a group.
  bool holds_whole_groups = false;
};

/// Plans for a `work` that has the `group_rank` axes of the groups first.
struct reduction_tiler {
  const layout& work;
  int group_rank;
  const gpu_limits& device;
  bool keeps_order = false;   ///< One thread then takes each group, which must have one axis.
  bool holds_groups = false;  ///< A tile must have all of each of its groups, as it must to keep their order.
  const plan_tuning& tuning = *device.tuning;
  placement results{0, group_numbers(work).stride, nullptr, 4, true};

  /// Items count through the groups fastest.
  SEETHRU_PLANNING box_plan plan() const {
    const auto cost = [&](const tile_extents& tile) { return extra_cost(tile); };
    tile_extents least = one_element;
    for (int k = group_rank; (keeps_order || holds_groups) && k < work.rank; ++k) least[k] = work.extent[k];
    const tile_extents tile =
        tile_grower<decltype(cost)>{work, device, cost}.grow(least, /*always_fills=*/true);
    return {work, tile, with_reduced_axes(by_groups(tile), tile), device,
            /*may_split_bursts=*/true};
  }

  SEETHRU_PLANNING reduction_tile share_of(const tile_extents& tile) const {
    reduction_tile share;
    for (int k = 0; k < work.rank; ++k) {
      if (k < group_rank) share.groups *= tile[k];
      (k < group_rank ? share.sets : share.tiles_per_set) *= ceil_div(work.extent[k], tile[k]);
    }
    share.threads = keeps_order ? 1 : power_of_two_up_to(device.block_size / share.groups);
    share.holds_whole_groups = share.tiles_per_set == 1 && share.threads == 1;
    return share;
  }

 private:
  int longest_reduced_axis(tile_extents tile) const { return place_of_largest(tile, group_rank, work.rank); }

  /// What a tile costs beyond its reading, as `tile_grower` counts.
  SEETHRU_PLANNING double extra_cost(const tile_extents& tile) const {
    const reduction_tile share = share_of(tile);
    if (share.groups > device.block_size && share.tiles_per_set > 1) return -1;
    // The device stands idle while the splits of a set are joined.
    const index_t splits = smaller(share.tiles_per_set, tuning.typical_blocks / share.sets);
    const index_t joining = tuning.join_cost * splits * share.groups / share.sets;
    const index_t writing = tuning.burst_cost * box_image(results, work.extent, tile).bursts;
    const index_t starting_lines = tuning.line_cost * volume(tile) / tile[longest_reduced_axis(tile)];
    const index_t longest_share =
        share.holds_whole_groups ? 0 : volume(tile) / (share.groups * share.threads);
    return (static_cast<double>(writing + joining) / static_cast<double>(share.tiles_per_set)) +
           static_cast<double>(starting_lines + (tuning.serial_element_cost * longest_share));
  }

  /// A tile that holds its groups whole may have more than a block's worth. An item is then a line of them.
  SEETHRU_PLANNING item_order by_groups(const tile_extents& tile) const {
    const reduction_tile share = share_of(tile);
    index_t group_size = 1;
    for (int k = group_rank; k < work.rank; ++k) group_size *= work.extent[k];
    // Where groups are small, writing the results matters as much as reading.
    const bool follows_results = group_size < tuning.small_group;
    constexpr index_t results_in_a_line = 32;
    const box_image in_results(results, work.extent, tile);
    const int longest = place_of_largest(tile, 0, group_rank);
    const bool has_lines = group_rank > 0 && share.holds_whole_groups;

    item_order order(tile);
    for (int k = 0; k < (follows_results ? in_results.rank : group_rank); ++k) {
      const int axis = follows_results ? in_results.axes[k] : group_rank - 1 - k;
      const index_t for_a_line = follows_results ? ceil_div(results_in_a_line, order.items) : 1;
      const index_t for_a_block = device.block_size * tile[axis] / share.groups;
      order.take(axis, has_lines && axis == longest ? larger(for_a_line, for_a_block) : largest_index);
    }
    if (has_lines) order.outer_loop = order.rest_of(longest);
    return order;
  }

  /// A thread loops along the longest reduced axis. If the outer loop is free it takes the next
  /// longest, but for as much of that as keeps the block's threads busiest.
  SEETHRU_PLANNING item_order with_reduced_axes(const item_order& groups, const tile_extents& tile) const {
    const reduction_tile share = share_of(tile);
    const int loop = longest_reduced_axis(tile);
    tile_extents across = tile;
    across[loop] = 1;
    const int outer = longest_reduced_axis(across);
    const index_t other_lines = volume(across) / across[outer] / share.groups;

    const auto dealt = [&](index_t cuts) {
      item_order order = groups;
      for (int k = work.rank - 1; k >= group_rank; --k) {
        const index_t of_outer = k == outer ? cuts : largest_index;
        order.take(k, k == loop ? share.threads / (other_lines * cuts) : of_outer);
      }
      order.loop = order.rest_of(loop);
      if (cuts < across[outer]) order.outer_loop = order.rest_of(outer);
      return order;
    };
    const index_t item_time = tuning.reduction_item_time;
    const auto thread_time = [&](const item_order& order) {
      return ceil_div(order.items, share.groups * share.threads) *
             (item_time + (order.outer_loop.count * ((item_time / 2) + order.loop.count)));
    };
    item_order best = dealt(across[outer]);
    for (index_t cuts = 1; cuts < across[outer] && !share.holds_whole_groups; cuts *= 2) {
      const item_order order = dealt(cuts);
      if (thread_time(order) < thread_time(best)) best = order;
    }
    return best;
  }
};

}  // namespace seethru::detail
