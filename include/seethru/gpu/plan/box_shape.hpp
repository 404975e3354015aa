// Chooses a box tile whose part of each array lies in few, long bursts, and fits in shared memory.
#pragma once

#include <cmath>

#include <seethru/backend/executor.hpp>
#include <seethru/gpu/block/box_tile.hpp>
#include <seethru/layout/layout.hpp>
#include <seethru/program/operand_traits.hpp>

namespace seethru::detail {

/// `rows_suit` says that rows are long or neat enough to go a vector at a time.
SEETHRU_PLANNING inline bool wants_boxes(const layout& work, bool rows_suit, const plan_tuning& tuning) {
  const auto has_gaps = [&](const placement& place) {
    return place.written && place.is_array() && magnitude(place.stride[fastest_axis(work, place)]) != 1;
  };
  const bool may = 2 <= work.rank && work.rank <= max_rank && work.size() >= tuning.smallest_boxed_call;
  return may && !work.any_operand(has_gaps) && (!rows_suit || crossing_axis(work) != work.rank - 1);
}

using tile_extents = per_axis<axis_capacity>;
inline constexpr tile_extents one_element{{1, 1, 1, 1, 1, 1, 1, 1, 1}};
static_assert(one_element[axis_capacity - 1] == 1);

/// One array's part of a tile, and its image in shared memory. Each burst is copied as it is, gaps and all,
/// to an address with the same misalignment. An array with no `element_bytes` has no box.
struct box_image {
  array<int, axis_capacity> axes{};  ///< Those it moves along, shortest stride first.
  int rank = 0;
  int burst_rank = 0;  ///< So many of them lie within a burst. Only the last of those may be cut by the tile.
  index_t burst_bytes = 0;
  index_t bursts = 1;
  per_axis<axis_capacity> pitch{};  ///< Bytes in shared memory, by the layout's axis.
  index_t bytes = 0;

  box_image() = default;

  /// `padding` more chunks lie between neighbouring bursts, which span at most `most_burst_axes`.
  SEETHRU_PLANNING box_image(const placement& place, const per_axis<axis_capacity>& whole,
                             const tile_extents& tile, int padding = 0, int most_burst_axes = axis_capacity) {
    if (!place.is_array()) return;
    for (int axis = 0; axis < axis_capacity; ++axis) {
      if (tile[axis] < 2 || place.stride[axis] == 0) continue;
      int k = rank++;
      for (; k > 0 && place.bytes_along(axes[k - 1]) > place.bytes_along(axis); --k) axes[k] = axes[k - 1];
      axes[k] = axis;
    }

    // A gap that is read anyway, as part of a sector, does not end a burst. An output's gaps always do, and a
    // rearrangement's, where a function might run or an index be followed.
    burst_bytes = place.element_bytes;
    for (bool whole_so_far = true; whole_so_far && burst_rank < smaller(rank, most_burst_axes);
         ++burst_rank) {
      const int axis = axes[burst_rank];
      const index_t gap = place.bytes_along(axis) - burst_bytes;
      if (place.written ? gap != 0 : gap > (place.is_rearranged() ? 0 : sector_bytes)) break;
      burst_bytes += (tile[axis] - 1) * place.bytes_along(axis);
      pitch[axis] = place.stride[axis] * place.element_bytes;
      whole_so_far = tile[axis] == whole[axis];
    }

    // No two bursts of an input may share a chunk.
    bytes = burst_bytes + (place.written ? 0 : chunk_bytes - 1);
    for (int k = burst_rank; k < rank; ++k) {
      const int axis = axes[k];
      const index_t apart = bytes + ((place.bytes_along(axis) - bytes) & (chunk_bytes - 1)) +
                            (k == burst_rank ? padding * chunk_bytes : 0);
      pitch[axis] = place.stride[axis] < 0 ? -apart : apart;
      bytes += (tile[axis] - 1) * apart;
      bursts *= tile[axis];
    }
    bytes = ceil_div(bytes + (2 * index_t{chunk_bytes}), chunk_bytes) * chunk_bytes;
  }
};

inline index_t volume(const tile_extents& tile) {
  index_t elements = 1;
  for (const index_t extent : tile) elements *= extent;
  return elements;
}

/// Grows a tile a step at a time, by doubling or completing the axis that saves most. `extra_cost(tile)` is
/// in bytes a tile, and is negative for a tile that will not do.
template <class ExtraCost>
struct tile_grower {
  const layout& work;
  const gpu_limits& device;
  const ExtraCost& extra_cost;
  const plan_tuning& tuning = *device.tuning;
  index_t budget = smaller(tuning.box_budget, device.shared_bytes * 5 / 6);  ///< The rest is for padding.

  /// Unless it `always_fills` the room, a small tile stays small, so that more blocks share a processor.
  SEETHRU_PLANNING tile_extents grow(const tile_extents& least = one_element,
                                     bool always_fills = false) const {
    tile_extents tile = seed(least);
    while (grow_once(tile)) {
    }
    if (always_fills || 3 * bytes_of(tile) > 2 * budget) fill_up(tile);
    // A few tiles across an axis should be of one size. Many keep to a power of two, which suits alignment.
    for (int k = 0; k < work.rank; ++k) {
      const index_t across = ceil_div(work.extent[k], tile[k]);
      if (across <= tuning.few_tiles_across) tile[k] = ceil_div(work.extent[k], across);
    }
    return tile;
  }

  /// Roughly the bytes of traffic that an element is worth; negative if the tile will not do.
  SEETHRU_PLANNING double cost(const tile_extents& tile) const {
    index_t traffic = tuning.tile_cost;
    for (const placement& place : work.operands) {
      const box_image box(place, work.extent, tile);
      if (place.is_array()) traffic += box.bursts * (box.burst_bytes + burst_cost(place, box));
    }
    const double extra = extra_cost(tile);
    int axes = 0;
    for (const index_t extent : tile) axes += extent > 1 ? 1 : 0;
    if (extra < 0 || bytes_of(tile) > budget || axes > most_tile_axes || volume(tile) > (1 << 15)) return -1;
    return (static_cast<double>(traffic) + extra) / static_cast<double>(volume(tile));
  }

 private:
  /// Writing part of a sector makes memory read the rest first, unless the next tile comes soon enough.
  index_t burst_cost(const placement& place, const box_image& box) const {
    bool is_partial = box.burst_bytes % sector_bytes != 0;
    for (int k = 0; k < work.rank; ++k)
      is_partial |= place.bytes_along(k) >= box.burst_bytes && place.bytes_along(k) % sector_bytes != 0;
    return place.written && is_partial ? tuning.split_sector_cost : tuning.burst_cost;
  }

  /// Takes whole the axes that span only a sector or two of some array. Part of one would shatter that
  /// array's bursts, so no single doubling would ever lead there.
  SEETHRU_PLANNING tile_extents seed(tile_extents tile) const {
    for (int k = 0; k < work.rank; ++k) {
      const auto is_short = [&](const placement& place) {
        return place.bytes_along(k) > 0 && work.extent[k] <= tuning.short_axis_bytes / place.bytes_along(k);
      };
      tile_extents next = tile;
      next[k] = work.extent[k];
      if (work.any_operand(is_short) && cost(next) > 0) tile = next;
    }
    return tile;
  }

  index_t bytes_of(const tile_extents& tile) const {
    index_t bytes = 0;
    for (const placement& place : work.operands) bytes += box_image(place, work.extent, tile).bytes;
    return bytes;
  }

  /// Uses what room a doubling could not, along axes whose steps are too long to affect alignment.
  SEETHRU_PLANNING void fill_up(tile_extents& tile) const {
    for (int k = work.rank - 1; k >= 0; --k) {
      const auto minds = [&](const placement& at) {
        return 0 < at.bytes_along(k) && at.bytes_along(k) < tuning.unaligned_step;
      };
      if (work.any_operand(minds)) continue;
      for (index_t step = tile[k] / 2; step > 0; step /= 2) {
        tile_extents next = tile;
        next[k] += step;
        if (next[k] < work.extent[k] && cost(next) > 0 && cost(next) < cost(tile)) tile = next;
      }
    }
  }

  SEETHRU_PLANNING bool grow_once(tile_extents& tile) const {
    const double now = cost(tile);
    tile_extents best = tile;
    double best_saving = 0;
    for (int k = work.rank - 1; k >= 0; --k) {
      const index_t whole = work.extent[k];
      for (const index_t extent : {whole, 2 * tile[k]}) {
        if (extent == tile[k] || extent > smaller(whole, 8 * tile[k])) continue;
        tile_extents next = tile;
        next[k] = extent;
        const double then = cost(next);
        if (then < 0) continue;
        const double saving =
            std::log(now / then) / std::log(static_cast<double>(extent) / static_cast<double>(tile[k]));
        if (saving > best_saving) best = next;
        best_saving = larger(best_saving, saving);
        if (5 * tile[k] >= 2 * whole) break;  // a doubling would leave a sliver
      }
    }
    tile = best;
    return best_saving > 0;
  }
};

}  // namespace seethru::detail
