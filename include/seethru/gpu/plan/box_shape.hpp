// Chooses a tile: a box of the loop nest whose part of each array lies in few, long runs, and fits in shared
// memory.
#pragma once

#include <cmath>

#include <seethru/layout/layout.hpp>

namespace seethru::detail {

/// Runs move between global and shared memory in aligned chunks of this size.
inline constexpr int chunk_bytes = 16;
inline constexpr int most_tile_axes = 6;

using tile_extents = per_axis<axis_capacity>;
inline constexpr tile_extents one_element{{1, 1, 1, 1, 1, 1, 1, 1, 1}};
static_assert(one_element[axis_capacity - 1] == 1);

/// One array's part of a tile, and its image in shared memory. Each run is copied as it is, gaps and all, to
/// an address with the same misalignment. An array with no `element_bytes` has no box.
struct box_plan {
  array<int, axis_capacity> axes{};  ///< Those it moves along, shortest stride first.
  int rank = 0;
  int run_rank = 0;  ///< So many of them lie within a run. Only the last of those may be cut by the tile.
  index_t run_bytes = 0;
  index_t runs = 1;
  per_axis<axis_capacity> pitch{};  ///< Bytes in shared memory, by the layout's axis.
  index_t bytes = 0;

  box_plan() = default;

  /// `padding` more chunks lie between neighbouring runs, which span at most `most_run_axes`.
  SEETHRU_PLANNING box_plan(const placement& place, const per_axis<axis_capacity>& whole,
                            const tile_extents& tile, int padding = 0, int most_run_axes = axis_capacity) {
    if (!place.is_memory()) return;
    const auto bytes_along = [&](int axis) { return magnitude(place.stride[axis]) * place.element_bytes; };
    for (int axis = 0; axis < axis_capacity; ++axis) {
      if (tile[axis] < 2 || place.stride[axis] == 0) continue;
      int k = rank++;
      for (; k > 0 && bytes_along(axes[k - 1]) > bytes_along(axis); --k) axes[k] = axes[k - 1];
      axes[k] = axis;
    }

    // A gap that is read anyway, as part of a sector, does not end a run. An output's gaps must stay
    // untouched.
    run_bytes = place.element_bytes;
    for (bool whole_so_far = true; whole_so_far && run_rank < smaller(rank, most_run_axes); ++run_rank) {
      const int axis = axes[run_rank];
      const index_t gap = bytes_along(axis) - run_bytes;
      if (place.written ? gap != 0 : gap > 32) break;
      run_bytes += (tile[axis] - 1) * bytes_along(axis);
      pitch[axis] = place.stride[axis] * place.element_bytes;
      whole_so_far = tile[axis] == whole[axis];
    }

    // No two runs of an input may share a chunk.
    bytes = run_bytes + (place.written ? 0 : chunk_bytes - 1);
    for (int k = run_rank; k < rank; ++k) {
      const int axis = axes[k];
      const index_t apart = bytes + ((bytes_along(axis) - bytes) & (chunk_bytes - 1)) +
                            (k == run_rank ? padding * chunk_bytes : 0);
      pitch[axis] = place.stride[axis] < 0 ? -apart : apart;
      bytes += (tile[axis] - 1) * apart;
      runs *= tile[axis];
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
template <int Operands, class ExtraCost>
class tile_grower {
 public:
  tile_grower(const layout<Operands>& work, index_t shared_bytes, const ExtraCost& extra_cost)
      : work_(&work), shared_bytes_(shared_bytes), extra_cost_(&extra_cost) {}

  /// Unless it `always_fills` the room, a small tile stays small, so that more blocks share a processor.
  SEETHRU_PLANNING tile_extents grow(bool always_fills = false) const {
    tile_extents tile = seed();
    while (grow_once(tile)) {
    }
    if (always_fills || 3 * bytes_of(tile) > 2 * shared_bytes_) fill_up(tile);
    // A few tiles across an axis should be of one size. Many keep to a power of two, which suits alignment.
    for (int k = 0; k < work_->rank; ++k) {
      const index_t across = ceil_div(work_->extent[k], tile[k]);
      if (across <= 8) tile[k] = ceil_div(work_->extent[k], across);
    }
    return tile;
  }

  /// Roughly the bytes of traffic that an element is worth; negative if the tile will not do.
  SEETHRU_PLANNING double cost(const tile_extents& tile) const {
    constexpr index_t tile_cost = 4096;
    index_t traffic = tile_cost;
    index_t shared = 0;
    for (const placement& place : work_->operands) {
      const box_plan box(place, work_->extent, tile);
      shared += box.bytes;
      if (place.is_memory()) traffic += box.runs * (box.run_bytes + run_cost(place, box));
    }
    const double extra = (*extra_cost_)(tile);
    int axes = 0;
    for (const index_t extent : tile) axes += extent > 1 ? 1 : 0;
    if (extra < 0 || shared > shared_bytes_ || axes > most_tile_axes || volume(tile) > (1 << 15)) return -1;
    return (static_cast<double>(traffic) + extra) / static_cast<double>(volume(tile));
  }

 private:
  /// Writing part of a sector makes memory read the rest first, unless the next tile comes soon enough.
  index_t run_cost(const placement& place, const box_plan& box) const {
    const auto splits_sectors = [&](index_t stride) {
      const index_t bytes = magnitude(stride) * place.element_bytes;
      return bytes >= box.run_bytes && bytes % 32 != 0;
    };
    const bool is_ragged =
        box.run_bytes % 32 != 0 || detail::any_of(place.stride, work_->rank, splits_sectors);
    return place.written && is_ragged ? 320 : 48;
  }

  /// Takes whole the axes that span only a sector or two of some array. Part of one would shatter that
  /// array's runs, so no single doubling would ever lead there.
  SEETHRU_PLANNING tile_extents seed() const {
    tile_extents tile = one_element;
    for (int k = 0; k < work_->rank; ++k) {
      const auto is_short = [&](const placement& place) {
        const index_t bytes = magnitude(place.stride[k]) * place.element_bytes;
        return bytes > 0 && work_->extent[k] <= 64 / bytes;
      };
      tile_extents next = tile;
      next[k] = work_->extent[k];
      if (detail::any_of(work_->operands, Operands, is_short) && cost(next) > 0) tile = next;
    }
    return tile;
  }

  index_t bytes_of(const tile_extents& tile) const {
    index_t bytes = 0;
    for (const placement& place : work_->operands) bytes += box_plan(place, work_->extent, tile).bytes;
    return bytes;
  }

  /// Uses what room a doubling could not, along axes whose steps are too long for any array's alignment to
  /// mind.
  SEETHRU_PLANNING void fill_up(tile_extents& tile) const {
    for (int k = work_->rank - 1; k >= 0; --k) {
      const auto minds = [&](const placement& place) {
        const index_t bytes = magnitude(place.stride[k]) * place.element_bytes;
        return bytes > 0 && bytes < 128;
      };
      if (detail::any_of(work_->operands, Operands, minds)) continue;
      for (index_t step = tile[k] / 2; step > 0; step /= 2) {
        tile_extents next = tile;
        next[k] += step;
        if (next[k] < work_->extent[k] && cost(next) > 0 && cost(next) < cost(tile)) tile = next;
      }
    }
  }

  SEETHRU_PLANNING bool grow_once(tile_extents& tile) const {
    const double now = cost(tile);
    tile_extents best = tile;
    double best_saving = 0;
    for (int k = work_->rank - 1; k >= 0; --k) {
      const index_t whole = work_->extent[k];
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

  const layout<Operands>* work_;
  index_t shared_bytes_;
  const ExtraCost* extra_cost_;
};

}  // namespace seethru::detail
