// Sizes halo tiles, so that as little as may be is staged twice.
#pragma once

#include <seethru/backend/executor.hpp>
#include <seethru/gpu/kernel/reduce_windows.hpp>
#include <seethru/gpu/thread/row_fragments.hpp>
#include <seethru/layout/sliding.hpp>
#include <seethru/program/describe.hpp>

namespace seethru::detail {

/// What a kernel needs of a tile.
struct halo_job {
  int element_bytes;
  tile_axes<int> unit;    ///< A thread's share is so many results, so tiles should hold a multiple.
  int partial_bytes = 0;  ///< For each result across each staged line.
  tile_axes<index_t>
      array_pitch{};  ///< Elements from line to line in the array that has them, as far as is known.
};

/// Finds `array_pitch` from three lines in the middle of a call, whose operand `which` has the positions. The
/// host cannot follow an index, so then it stays 0.
template <class Source>
tile_axes<index_t> find_array_pitch([[maybe_unused]] const Source& source,
                                    [[maybe_unused]] const offset_range& inside,
                                    [[maybe_unused]] const layout& work,
                                    [[maybe_unused]] const sliding_axes& sliding,
                                    [[maybe_unused]] int which) {
  if constexpr (source_traits<Source>::is_inert) {
    index_t middle = work.operands[which].offset;
    for (int k = 0; k < work.rank; ++k) middle += (work.extent[k] - 1) / 2 * work.operands[which].stride[k];
    for (const sliding_axis& axis : {sliding.down, sliding.middle, sliding.across})
      middle += (axis.size - 1) / 2 * axis.stride;
    const auto address_of = [&](index_t position) {
      const halo_line line =
          detail::find_halo_line(source, inside, clamped(position, inside.lowest, inside.highest), 1);
      return static_cast<index_t>(line.start) - (line.column * index_t{sizeof(source_value_t<Source>)});
    };
    const auto pitch_of = [&](const sliding_axis& axis) {
      return (address_of(middle + axis.stride) - address_of(middle)) /
             index_t{sizeof(source_value_t<Source>)};
    };
    return {pitch_of(sliding.down), pitch_of(sliding.middle), 1};
  } else {
    return {};
  }
}

struct halo_shape {
  tile_axes<halo_axis> axes;
  index_t lines = 0;
  index_t element_bytes = 0;
  index_t bytes = 0;  ///< Of shared memory, in all.

  int columns() const { return axes.across.covered_by(axes.across.per_tile); }
  int middles() const { return axes.middle.covered_by(axes.middle.per_tile); }

  /// No two lines may share a chunk.
  SEETHRU_PLANNING void measure(const halo_job& job) {
    const int chunk = widest_access / job.element_bytes;
    const auto like = [&](index_t least, index_t in_array) {
      return static_cast<int>(least + ((in_array - least) & ((2 * chunk) - 1)));
    };
    const int line = columns() + chunk - 1;
    axes.middle.pitch = like(line, job.array_pitch.middle);
    axes.down.pitch = like(((middles() - 1) * axes.middle.pitch) + line, job.array_pitch.down);
    const index_t downs = axes.down.covered_by(axes.down.per_tile);
    lines = downs * middles();
    element_bytes = (ceil_div(downs * axes.down.pitch, chunk) + 2) * widest_access;
    bytes = element_bytes +
            (lines * (index_t{sizeof(halo_line)} + (index_t{axes.across.per_tile} * job.partial_bytes)));
  }

  index_t results() const {
    return index_t{axes.down.per_tile} * axes.middle.per_tile * axes.across.per_tile;
  }
  double cost() const {
    return static_cast<double>(element_bytes + (2 * widest_access * lines)) / static_cast<double>(results());
  }
};

/// Grows whichever axis saves most, by doubling or else by half, while the tile fits and the device stays
/// busy. The shape has no bytes if even the smallest does not fit.
SEETHRU_PLANNING inline halo_shape shape_halo_tiles(const layout& work, const sliding_axes& sliding,
                                                    const halo_job& job, const gpu_limits& device) {
  const plan_tuning& tuning = *device.tuning;
  const index_t room = smaller(tuning.halo_budget, device.shared_bytes * 7 / 8);
  if (larger(larger(sliding.down.size, sliding.middle.size), sliding.across.size) > room) return {};
  const auto axis_of = [&](const sliding_axis& axis, index_t least) -> halo_axis {
    const index_t results = axis.axis < 0 ? 1 : work.extent[axis.axis];
    return {results, axis.stride, static_cast<int>(axis.size), static_cast<int>(axis.step),
            static_cast<int>(smaller(results, least))};
  };
  halo_shape shape{{axis_of(sliding.down, job.unit.down), axis_of(sliding.middle, 1),
                    axis_of(sliding.across, job.unit.across)}};
  shape.measure(job);
  if (shape.bytes > room) return {};

  const index_t most_results =
      larger(work.size() / (tuning.halo_blocks * device.processors), tuning.smallest_halo_tile);
  for (int halves = 4; halves > 2 && shape.results() < most_results;) {
    halo_shape best;
    for (const auto& [which, unit] : {std::pair{&tile_axes<halo_axis>::across, job.unit.across},
                                      std::pair{&tile_axes<halo_axis>::down, job.unit.down},
                                      std::pair{&tile_axes<halo_axis>::middle, 1}}) {
      halo_shape next = shape;
      halo_axis& axis = next.axes.*which;
      axis.per_tile =
          static_cast<int>(smaller(index_t{halves} * axis.per_tile / 2 / unit * unit, axis.results));
      if (axis.per_tile <= (shape.axes.*which).per_tile) continue;
      next.measure(job);
      const bool is_narrow = shape.columns() * job.element_bytes < tuning.narrowest_halo_bytes;
      const bool must_widen = is_narrow && best.columns() > shape.columns();
      if (next.bytes <= room && (best.bytes == 0 || (next.cost() < best.cost() && !must_widen))) best = next;
    }
    if (best.bytes > 0) shape = best;
    if (best.bytes == 0) --halves;
  }

  const auto even_out = [](halo_axis& axis, int unit) {
    const index_t even = ceil_div(axis.results, ceil_div(axis.results, axis.per_tile));
    axis.per_tile = static_cast<int>(smaller(ceil_div(even, unit) * unit, axis.per_tile));
  };
  even_out(shape.axes.down, job.unit.down);
  even_out(shape.axes.middle, 1);
  even_out(shape.axes.across, job.unit.across);
  shape.measure(job);
  return shape;
}

/// The plan will do only if it has some tiles, and can number them in 31 bits.
template <int Operands>
SEETHRU_PLANNING halo_tiles<Operands> plan_halo_tiles(const layout& work, const sliding_axes& sliding,
                                                      const halo_job& job, const gpu_limits& device) {
  halo_tiles<Operands> plan{};

  const halo_shape shape = shape_halo_tiles(work, sliding, job, device);
  if (shape.bytes == 0 || shape.results() < smaller(device.tuning->smallest_halo_tile, work.size()) / 4)
    return plan;

  auto tiles = with_more_operands<Operands + 3>(work);
  const auto cut = [&](const sliding_axis& which, const halo_axis& axis,
                       int number) -> offsets<Operands + 3> {
    if (which.axis < 0) return {};
    return cut_axis<Operands + 3>(tiles, which.axis, axis.per_tile, Operands + number);
  };
  plan.steps = {cut(sliding.down, shape.axes.down, 0), cut(sliding.middle, shape.axes.middle, 1),
                cut(sliding.across, shape.axes.across, 2)};
  plan.count = fits_narrow(tiles.size()) ? tiles.size() : 0;
  plan.corners = walk_of<Operands + 3, max_rank>(tiles, tiles.rank, /*is_narrow=*/true);
  plan.origin = first_offsets<Operands + 3>(tiles);
  plan.axes = shape.axes;
  const int chunk = widest_access / job.element_bytes;
  plan.line_count = static_cast<int>(shape.lines);
  plan.element_bytes = static_cast<int>(shape.element_bytes);
  plan.line_pairs = divisor<std::uint32_t>(2 * ceil_div(shape.columns() + (2 * chunk) - 1, 4 * chunk));
  plan.middle_lines = divisor<std::uint32_t>(shape.middles());
  return plan;
}

/// For stacks of so many `lines`, which cover so many `results` down.
SEETHRU_PLANNING inline window_stacks plan_stacks(const tile_axes<halo_axis>& axes, int lines, int results) {
  window_stacks stacks{results, 0, divisor<std::uint32_t>(axes.across.per_tile),
                       axes.down.size == 1 && axes.down.per_tile < lines};
  for (int k = 0; k < results; ++k) stacks.starts |= 1U << (k * axes.down.step);
  if (stacks.is_folded)
    stacks.columns = divisor<std::uint32_t>(ceil_div(axes.across.per_tile, index_t{lines} * striped_threads) *
                                            striped_threads);
  return stacks;
}

}  // namespace seethru::detail
