// Turns a `box_plan` into what a kernel is given.
#pragma once

#include <seethru/gpu/block/boxes.hpp>
#include <seethru/gpu/plan/access.hpp>
#include <seethru/gpu/plan/box_reduction.hpp>
#include <seethru/program/describe.hpp>

namespace seethru::detail {

struct index_fields {
  array<index_field, axis_capacity> along{};
  index_t spare_bits = 0;

  SEETHRU_PLANNING explicit index_fields(const tile_extents& tile) {
    for (int k = 0, shift = 0; k < axis_capacity; ++k) {
      if (tile[k] == 1) continue;
      const int bits = highest_bit(static_cast<unsigned>(tile[k])) + 3;  // digits overshoot
      along[k] = {shift, (1U << static_cast<unsigned>(bits)) - 1};
      spare_bits |= index_t{1} << (shift + bits);
      shift += bits + 1;
    }
  }
};

/// Adds ever slower digits to an `item_walk`, each with at least 2 values.
template <int Count, int MostDigits>
struct adding_digits {
  item_walk<Count, MostDigits>& to;
  offsets<Count> lap{};
  index_t items = 1;

  SEETHRU_PLANNING void operator()(index_t values, const offsets<Count>& step) {
    to.digits[to.length++] = {step.after(lap, -1), static_cast<std::uint32_t>((UINT32_MAX / items) + 1)};
    lap = offsets<Count>{}.after(step, values);
    items *= values;
  }
};

/// `unit_step(axis)` gives the offsets but the last.
template <int Count, class UnitStep>
SEETHRU_PLANNING box_items<Count> items_of(const item_order& order, const index_fields& fields,
                                           const UnitStep& unit_step) {
  const auto line_of = [&](const item_order::digit& digit) -> typename box_items<Count>::line {
    offsets<Count> unit = unit_step(digit.axis);
    unit.of[Count - 1] = fields.along[digit.axis].mask == 0 ? 0 : fields.along[digit.axis].pack(1);
    const index_field field = digit.count > 1 ? fields.along[digit.axis] : index_field{};
    const auto length = static_cast<int>(digit.count);
    return {offsets<Count>{}.after(unit, digit.step), field, divisor<std::uint32_t>(digit.step), length,
            field.mask == 0 ? length : 1};
  };
  box_items<Count> items{{}, static_cast<int>(order.items), line_of(order.loop), line_of(order.outer_loop)};
  adding_digits<Count, most_tile_axes + 2> add{items.starts};
  for (int d = 0; d < order.length; ++d) add(order.digits[d].count, line_of(order.digits[d]).step);
  return items;
}

inline bool has_whole_chunks(const layout& work, const placement& place, const box_image& box,
                             const tile_extents& tile) {
  bool whole = place.misalignment(chunk_bytes) == 0 && box.burst_bytes % chunk_bytes == 0;
  for (int axis = 0; axis < work.rank; ++axis) {
    const index_t step = place.stride[axis] * place.element_bytes;
    const bool in_burst = any_of(box.axes, box.burst_rank, [&](int other) { return other == axis; });
    const index_t cut = tile[axis] == work.extent[axis] ? 0 : tile[axis] | work.extent[axis];
    whole = whole && (in_burst ? step > 0 && (step * cut) % chunk_bytes == 0 : step % chunk_bytes == 0);
  }
  return whole;
}

/// Of operand `which`, whose image starts at `first_byte` of shared memory.
SEETHRU_PLANNING inline box_bursts bursts_of(const layout& work, int which, const box_plan& plan,
                                             int first_byte, int block_size) {
  constexpr int chunk_axis = axis_capacity - 1;  // No tile has this axis, so it stands for the chunks.
  const placement& place = work.operands[which];
  const box_image& box = plan.boxes[which];
  const index_fields fields(plan.tile);
  const auto unit_step = [&](int axis) -> box_bursts::items::position {
    if (axis == chunk_axis) return {{0, 0, chunk_bytes}};
    return {{place.stride[axis] * place.element_bytes, box.pitch[axis], 0, fields.along[axis].pack(1)}};
  };
  box_bursts made;
  made.count = static_cast<int>(box.bursts);
  made.corner = first_byte;
  made.reach = {-chunk_bytes, chunk_bytes};
  made.high = place.element_bytes;
  made.is_aligned = has_whole_chunks(work, place, box, plan.tile);
  made.is_tiny = box.bursts == 1 && box.burst_bytes <= block_size;

  tile_extents across = one_element;
  adding_digits<box_bursts::items::packed + 1, most_tile_axes> add{made.bursts};
  for (int k = 0; k < box.rank; ++k) {
    const int axis = box.axes[k];
    const int span = static_cast<int>((plan.tile[axis] - 1) * box.pitch[axis]);
    if (span < 0) made.corner -= span;
    (span < 0 ? made.reach.lowest : made.reach.highest) += (plan.tile[axis] - 1) * place.stride[axis];
    if (k >= box.burst_rank) {
      across[axis] = plan.tile[axis];
      add(plan.tile[axis], unit_step(axis));
    } else if (k == box.burst_rank - 1) {
      made.last_field = fields.along[axis];
      made.last_pitch = static_cast<int>(box.pitch[axis]);
    } else {
      (span < 0 ? made.low : made.high) += span;
    }
  }

  across[chunk_axis] = place.written || made.is_aligned ? larger(box.burst_bytes / chunk_bytes, 1)
                                                        : ceil_div(box.burst_bytes - 1, chunk_bytes) + 1;
  item_order order(across);
  order.take(chunk_axis, larger(block_size / box.bursts / 8 * 8, 32));  // so that a thread finds one item
  order.finish(block_size);
  made.chunks = items_of<box_bursts::items::packed + 1>(order, fields, unit_step);
  return made;
}

/// Returns false if the tiles are too small to repay finding them, or too many to number. The result depends
/// only on extents, strides and alignments, and is complete after `aim`.
template <int Arrays, int Count>
SEETHRU_PLANNING bool make_tiling(box_tiling<Arrays, Count>& tiling, const layout& work, const box_plan& plan,
                                  const gpu_limits& device) {
  const index_fields fields(plan.tile);
  box_grid<Count>& grid = tiling.grid;
  grid.first = {{}, fields.spare_bits, fields.spare_bits};
  for (int k = work.rank - 1; k >= 0; --k) {
    grid.first.last += fields.along[k].pack(plan.tile[k] - 1);
    const index_t count = ceil_div(work.extent[k], plan.tile[k]);
    if (count == 1) continue;
    grid.axes[grid.rank++] = {divisor<std::uint32_t>(smaller(count, INT32_MAX)),
                              fields.along[k].pack((count * plan.tile[k]) - work.extent[k]),
                              offsets<Count>{}.after(steps_along<Count>(work, k), plan.tile[k])};
    grid.tiles *= count;
  }
  if (volume(plan.tile) < device.tuning->smallest_box_tile || !fits_narrow(grid.tiles)) return false;

  tiling.items = items_of<Count + 1>(plan.order, fields, [&](int axis) {
    offsets<Count + 1> step{};
    for (int i = 0; i < Count; ++i)
      step.of[i] = work.operands[i].is_array() ? plan.boxes[i].pitch[axis] : work.operands[i].stride[axis];
    return step;
  });
  for (int u = 0; u < kernel_tuning::box_unrolling; ++u)
    tiling.steps[u].advance(tiling.items.loop.step, u + 1);
  for (int i = 0; i < Arrays; ++i) {
    if (work.operands[i].is_array())
      tiling.boxes[i] = bursts_of(work, i, plan, tiling.shared_bytes, device.block_size);
    tiling.shared_bytes += static_cast<int>(plan.boxes[i].bytes);
  }
  return true;
}

template <int Count>
bool plan_tiling(box_tiling<Count, Count>& tiling, const layout& work, const gpu_limits& device) {
  tiling = {};
  return detail::make_tiling(tiling, work, plan_box_copy(work, device), device);
}

/// `work` has the `group_rank` axes of the groups first.
template <int Arrays>
bool plan_tiling(reduction_tiling<Arrays>& tiling, const layout& work, const gpu_limits& device,
                 int group_rank, bool keeps_order, bool holds_groups = false) {
  const reduction_tiler tiler{work, group_rank, device, keeps_order, holds_groups};
  const box_plan plan = tiler.plan();
  const reduction_tile share = tiler.share_of(plan.tile);
  index_t groups = 1;
  for (const item_order::digit& digit : plan.order.digits)
    groups *= digit.axis < group_rank ? digit.count : 1;
  const divisor<std::uint32_t> in_a_tile(groups);
  tiling = {{}, in_a_tile, lowest_bit(share.threads), share.tiles_per_set, share.holds_whole_groups};
  return plan.shared_bytes <= device.shared_bytes && detail::make_tiling(tiling, work, plan, device);
}

/// Points a tiling at the arrays of `work`.
template <int Arrays, int Count>
SEETHRU_PLANNING void aim(box_tiling<Arrays, Count>& tiling, const layout& work) {
  tiling.grid.first.origin = first_offsets<Count>(work);
  for (int i = 0; i < Arrays; ++i) {
    tiling.address[i] = static_cast<unsigned char*>(work.operands[i].address);
    const offset_range all = work.range_of(work.operands[i]);
    const offset_range reach = tiling.boxes[i].reach;
    tiling.inner[i] = {all.lowest - reach.lowest, all.highest - reach.highest};
  }
}

/// Planning takes longer than a launch, and calls tend to repeat, so each thread keeps a kernel's last plan.
template <class Tiling, int Count>
struct last_tiling {
  layout_with<Count> work;
  gpu_limits device;
  bool is_worthwhile = false;
  Tiling tiling{};

  /// Returns whether box tiles would help, in which case `tiling` is ready. `options` go to `plan_tiling`,
  /// and
  /// must be the same whenever the layout is.
  SEETHRU_PLANNING bool suits(const call_facts& call, const access_plan& access, auto... options) {
    layout_with<Count> boxed(call.work, 0);
    for (int i = 0; i < std::ssize(call.operands); ++i)
      boxed.operands[i].element_bytes *= has_box(call.operands[i]) ? 1 : 0;
    if (!wants_boxes(boxed, access.suits_rows, *call.device.tuning)) return false;
    if (device != call.device || !work.is_like(boxed, chunk_bytes)) {
      work.copy_from(boxed);
      device = call.device;
      is_worthwhile = detail::plan_tiling(tiling, work, device, options...);
    }
    detail::aim(tiling, boxed);
    return is_worthwhile;
  }
};

}  // namespace seethru::detail
