// A reduction's tile, and how its groups and members are dealt out to threads.
#pragma once

#include <seethru/gpu/plan/box_choice.hpp>
#include <seethru/layout/reduction.hpp>

namespace seethru::detail {

/// A reduction's tile holds some members of some groups. A thread keeps one group's total over many tiles, so
/// there are no more groups than threads, unless the tile holds them whole.
template <int Operands>
struct reduction_tile {
  index_t groups = 1;
  index_t sets = 1;
  index_t member_tiles = 1;

  SEETHRU_PLANNING reduction_tile(const layout<Operands>& work, int group_rank, const tile_extents& tile) {
    for (int k = 0; k < work.rank; ++k) {
      if (k < group_rank) groups *= tile[k];
      (k < group_rank ? sets : member_tiles) *= ceil_div(work.extent[k], tile[k]);
    }
  }

  bool holds_whole_groups(int block_size) const { return member_tiles == 1 && slices(block_size) == 1; }

  /// Threads that share a group.
  int slices(int block_size) const {
    return static_cast<int>(power_of_two_from(larger(block_size / groups, 1) + 1) / 2);
  }
};

/// How many blocks to cut `sets` into: those that run `at_once`. Each set has as many parts, which may leave
/// 30% of the device idle; three waves of shorter parts then even out better, and are worth their joining.
inline index_t blocks_for_sets(index_t sets, index_t at_once) {
  const bool leaves_idle = sets < at_once && 10 * (at_once % sets) > 3 * at_once;
  return leaves_idle ? ceil_div(3 * at_once, sets) * sets : at_once;
}

/// Plans for a `work` that has the `group_rank` axes of the groups first.
template <int Operands>
class reduction_tiler {
 public:
  reduction_tiler(const layout<Operands>& work, int group_rank, int block_size)
      : work_(&work),
        group_rank_(group_rank),
        block_size_(block_size),
        results_(work.operands[group_operand<Operands>]) {
    results_.element_bytes = 4;
    results_.written = true;
  }

  /// Items count through the groups fastest.
  SEETHRU_PLANNING tile_plan<Operands> plan(int shared_bytes) const {
    const auto cost = [&](const tile_extents& tile) { return extra_cost(tile); };
    const tile_extents tile =
        tile_grower(*work_, tile_budget(shared_bytes), cost).grow(/*always_fills=*/true);
    return {*work_, tile, with_members(by_groups(tile), tile), tile_room(shared_bytes),
            /*may_split_runs=*/true};
  }

 private:
  reduction_tile<Operands> part_of(const tile_extents& tile) const { return {*work_, group_rank_, tile}; }
  int longest_member_axis(const tile_extents& tile) const {
    return place_of_largest(tile, group_rank_, work_->rank);
  }

  /// What a tile costs beyond its reading, as `tile_grower` counts.
  SEETHRU_PLANNING double extra_cost(const tile_extents& tile) const {
    const reduction_tile<Operands> part = part_of(tile);
    if (part.groups > block_size_ && part.member_tiles > 1) return -1;
    // The device stands idle while the parts of a set are joined.
    const index_t parts = smaller(part.member_tiles, 1024 / part.sets);
    const index_t joining = 800 * parts * part.groups / part.sets;
    const index_t writing = 48 * box_plan(results_, work_->extent, tile).runs;
    const index_t starting_lines = 16 * volume(tile) / tile[longest_member_axis(tile)];
    const index_t longest_share =
        part.holds_whole_groups(block_size_) ? 0 : volume(tile) / (part.groups * part.slices(block_size_));
    return (static_cast<double>(writing + joining) / static_cast<double>(part.member_tiles)) +
           static_cast<double>(starting_lines + (30 * longest_share));
  }

  /// A tile that holds its groups whole may have more than a block's worth. An item is then a line of them.
  SEETHRU_PLANNING item_order by_groups(const tile_extents& tile) const {
    const reduction_tile<Operands> part = part_of(tile);
    index_t members = 1;
    for (int k = group_rank_; k < work_->rank; ++k) members *= work_->extent[k];
    // Where groups are small, writing the results matters as much as reading.
    const bool follows_results = members < 16;
    constexpr index_t results_in_a_line = 32;
    const box_plan in_results(results_, work_->extent, tile);
    const int longest = place_of_largest(tile, 0, group_rank_);
    const bool has_lines = group_rank_ > 0 && part.holds_whole_groups(block_size_);

    item_order order(tile);
    for (int k = 0; k < (follows_results ? in_results.rank : group_rank_); ++k) {
      const int axis = follows_results ? in_results.axes[k] : group_rank_ - 1 - k;
      const index_t for_a_line = follows_results ? ceil_div(results_in_a_line, order.items) : 1;
      const index_t for_a_block = block_size_ * tile[axis] / part.groups;
      order.take(axis, has_lines && axis == longest ? larger(for_a_line, for_a_block) : largest_index);
    }
    if (has_lines) order.outer_loop = order.rest_of(longest);
    return order;
  }

  /// A thread loops along the longest axis of the members. If the outer loop is free it takes the next
  /// longest, but for as much of that as keeps the block's threads busiest.
  SEETHRU_PLANNING item_order with_members(const item_order& groups, const tile_extents& tile) const {
    const reduction_tile<Operands> part = part_of(tile);
    const index_t slices = part.slices(block_size_);
    const int loop = longest_member_axis(tile);
    tile_extents across = tile;
    across[loop] = 1;
    const int outer = longest_member_axis(across);
    const index_t other_lines = volume(across) / across[outer] / part.groups;

    const auto dealt = [&](index_t shares) {
      item_order order = groups;
      for (int k = work_->rank - 1; k >= group_rank_; --k) {
        const index_t of_outer = k == outer ? shares : largest_index;
        order.take(k, k == loop ? slices / (other_lines * shares) : of_outer);
      }
      order.loop = order.rest_of(loop);
      if (shares < across[outer]) order.outer_loop = order.rest_of(outer);
      return order;
    };
    // In elements: finding an item costs about 20, and starting a line 10.
    const auto thread_time = [&](const item_order& order) {
      return ceil_div(order.items, part.groups * slices) *
             (20 + (order.outer_loop.count * (10 + order.loop.count)));
    };
    item_order best = dealt(across[outer]);
    for (index_t shares = 1; shares < across[outer] && !part.holds_whole_groups(block_size_); shares *= 2) {
      const item_order order = dealt(shares);
      if (thread_time(order) < thread_time(best)) best = order;
    }
    return best;
  }

  const layout<Operands>* work_;
  int group_rank_;
  int block_size_;
  placement results_;
};

}  // namespace seethru::detail
