// Deals a tile's elements out to threads so that a warp's accesses fall in different banks of shared memory.
#pragma once

#include <seethru/gpu/plan/box_shape.hpp>

namespace seethru::detail {

/// An item is a line of elements along the loop's axis. Items are numbered in a mixed radix, whose digits
/// each step along one axis. Digits may overshoot the tile.
struct item_order {
  struct digit {
    int axis = 0;
    index_t count = 1;
    index_t step = 1;
  };

  array<digit, axis_capacity> digits{};  ///< Fastest first.
  int length = 0;
  digit loop;
  digit outer_loop;  ///< If there is one, an item is several lines.
  index_t items = 1;

  explicit item_order(const tile_extents& tile) : left_(tile) {}

  /// Adds a digit for up to `most` of the indices along `axis` that none has taken yet.
  SEETHRU_PLANNING void take(int axis, index_t most = largest_index) {
    const index_t count = smaller(most, left_[axis]);
    if (count < 2) return;
    digits[length++] = {axis, count, step_[axis]};
    items *= count;
    step_[axis] *= count;
    left_[axis] = ceil_div(left_[axis], count);
  }

  /// All that no digit has taken of an axis.
  digit rest_of(int axis) const { return {axis, left_[axis], step_[axis]}; }

  /// Loops along the longest axis, once there are items enough for a block.
  SEETHRU_PLANNING void finish(int block_size) {
    const int longest = place_of_largest(left_, 0, axis_capacity);
    for (int k = axis_capacity - 1; k >= 0; --k) {
      if (k != longest) take(k);
    }
    take(longest, block_size / items);
    loop = rest_of(longest);
  }

  /// The most words that a warp's first items have in one of 32 banks: the cycles that its access takes.
  SEETHRU_PLANNING int bank_cycles(const box_image& box) const {
    constexpr int banks = 32;
    array<index_t, banks> words{};
    array<int, banks> load{};
    const int lanes = static_cast<int>(smaller(items, banks));
    for (int lane = 0; lane < lanes; ++lane) {
      index_t byte = index_t{1} << 20;
      for (int d = 0, rest = lane; rest > 0; rest /= static_cast<int>(digits[d++].count)) {
        byte += rest % digits[d].count * digits[d].step * box.pitch[digits[d].axis];
      }
      words[lane] = byte / 4;
      if (!any_of(words, lane, [&](index_t word) { return word == words[lane]; }))
        ++load[words[lane] % banks];
    }
    return load[place_of_largest(load, 0, banks)];
  }

 private:
  tile_extents left_;
  tile_extents step_ = one_element;
};

/// More would make a plan slow to find, and its boxes too small to help.
inline constexpr int most_boxed_operands = 8;

/// A tile, how its elements are dealt out, and where each array's box lies.
struct box_plan {
  tile_extents tile;
  item_order order;
  array<box_image, most_boxed_operands + 2> boxes{};
  index_t shared_bytes = 0;
  int bank_cycles = 0;  ///< Of all the boxes, for a warp's worth of elements.

  /// Pads each box as suits `items`, while all fit.
  SEETHRU_PLANNING box_plan(const layout& work, const tile_extents& extents, const item_order& items,
                            const gpu_limits& device, bool may_split_bursts = false)
      : tile(extents), order(items) {
    const index_t room = smaller(device.tuning->box_room, device.shared_bytes);
    for (int i = 0; i < work.count(); ++i) {
      boxes[i] = {work.operands[i], work.extent, tile};
      shared_bytes += boxes[i].bytes;
    }
    for (int i = 0; i < work.count(); ++i) {
      if (!work.operands[i].is_array()) continue;
      int least = order.bank_cycles(boxes[i]);
      const auto consider = [&](int padding, int burst_axes) {
        const box_image padded(work.operands[i], work.extent, tile, padding, burst_axes);
        const index_t total = shared_bytes + padded.bytes - boxes[i].bytes;
        const int cycles = total <= room ? order.bank_cycles(padded) : least;
        if (cycles >= least) return;
        least = cycles;
        boxes[i] = padded;
        shared_bytes = total;
      };
      for (int padding = 1; padding < 8 && least > 1; ++padding) consider(padding, axis_capacity);
      // Padding goes only between bursts, so rows that lie within one, and share banks, each become a burst.
      for (int axes = boxes[i].burst_rank - 1; may_split_bursts && axes > 0 && least > 2; --axes) {
        for (const int padding : {0, 1}) consider(padding, axes);
      }
      bank_cycles += least;
    }
  }
};

/// For a program that runs once at every position: a warp takes a rectangle across two arrays' fastest axes.
SEETHRU_PLANNING inline box_plan plan_box_copy(const layout& work, const gpu_limits& device) {
  const auto no_extra_cost = [](const tile_extents& /*tile*/) { return 0.0; };
  const tile_extents tile = tile_grower<decltype(no_extra_cost)>{work, device, no_extra_cost}.grow();
  const box_image lead(work.operands[work.principal()], work.extent, tile);
  const int across = lead.axes[0];
  int down = lead.axes[lead.rank > 1 ? 1 : 0];
  index_t heaviest = 0;
  for (const placement& place : work.operands) {
    const box_image box(place, work.extent, tile);
    if (box.rank == 0 || box.axes[0] == across || box.bytes <= heaviest) continue;
    down = box.axes[0];
    heaviest = box.bytes;
  }

  const auto plan_with = [&](index_t width, index_t height) {
    item_order order(tile);
    order.take(across, width);
    order.take(down, larger(height, 32 / power_of_two_from(order.items)));
    order.finish(device.block_size);
    return box_plan(work, tile, order, device);
  };
  box_plan best = plan_with(32, 1);
  // Finding an item costs as much as several elements, and overshoot is idle time.
  const auto cycles = [&](const box_plan& plan) {
    return plan.order.items * (device.tuning->item_time + (plan.order.loop.count * (plan.bank_cycles + 1)));
  };
  const auto consider = [&](const box_plan& plan) { best = cycles(plan) < cycles(best) ? plan : best; };
  for (index_t width = 16; width > 0; width /= 2) {
    consider(plan_with(width, 1));
    // Halves of a short axis would overshoot it.
    if (tile[down] < 8 && width * tile[down] > 32) consider(plan_with(width, tile[down]));
  }
  return best;
}

}  // namespace seethru::detail
