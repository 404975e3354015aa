// One array's box as a kernel sees it: runs of bytes, and the chunks that cover them.
#pragma once

#include <cstdint>

#include <seethru/gpu/block/box_tile.hpp>

namespace seethru::detail {

/// An axis that no tile has stands for the chunks along a run.
inline constexpr int chunk_axis = axis_capacity - 1;

class box_runs {
 public:
  /// What a position counts: a run's bytes in each memory, and a chunk's within the run.
  enum offset : std::uint8_t { global, shared, within };
  using items = tile_items<within + 2>;

  items chunks;
  item_walk<items::packed + 1, most_tile_axes> runs;
  int count = 0;
  bool is_aligned = false;  ///< Every run of every tile is whole chunks.
  bool is_tiny = false;     ///< It is one run, with no more bytes than a block has threads.
  int corner = 0;           ///< Where index 0 would be in shared memory if it were aligned.
  offset_range reach{};     ///< Of the offsets in the box's chunks, from index 0.

  box_runs() = default;

  template <int Operands>
  SEETHRU_PLANNING box_runs(const layout<Operands>& work, int which, const tile_plan<Operands>& plan,
                            int first_byte, int block_size)
      : count(static_cast<int>(plan.boxes[which].runs)),
        corner(first_byte),
        reach{-chunk_bytes, chunk_bytes},
        high_(work.operands[which].element_bytes) {
    const placement& place = work.operands[which];
    const box_plan& box = plan.boxes[which];
    const index_fields fields(plan.tile);
    const auto unit_step = [&](int axis) -> items::position {
      if (axis == chunk_axis) return {{0, 0, chunk_bytes}};
      return {{place.stride[axis] * place.element_bytes, box.pitch[axis], 0, fields.along[axis].pack(1)}};
    };

    tile_extents across = one_element;
    for (int k = 0; k < box.rank; ++k) {
      const int axis = box.axes[k];
      const int span = static_cast<int>((plan.tile[axis] - 1) * box.pitch[axis]);
      if (span < 0) corner -= span;
      (span < 0 ? reach.lowest : reach.highest) += (plan.tile[axis] - 1) * place.stride[axis];
      if (k >= box.run_rank) {
        across[axis] = plan.tile[axis];
        runs.add(plan.tile[axis], unit_step(axis));
      } else if (k == box.run_rank - 1) {
        last_field_ = fields.along[axis];
        last_pitch_ = static_cast<int>(box.pitch[axis]);
      } else {
        (span < 0 ? low_ : high_) += span;
      }
    }

    is_aligned = has_whole_chunks(work, place, box, plan.tile);
    is_tiny = box.runs == 1 && box.run_bytes <= block_size;
    across[chunk_axis] = place.written || is_aligned ? larger(box.run_bytes / chunk_bytes, 1)
                                                     : ceil_div(box.run_bytes - 1, chunk_bytes) + 1;
    item_order order(across);
    order.take(chunk_axis, larger(block_size / box.runs / 8 * 8, 32));  // so that a thread finds one item
    order.finish(block_size);
    chunks = {order, fields, unit_step};
  }

  /// The bytes of this tile's runs, counted from a run's element at index 0.
  template <class Tile>
  SEETHRU_INLINE int begin(const Tile& tile) const {
    return low_ + (last_pitch_ < 0 ? last_field_.of(tile.last) * last_pitch_ : 0);
  }
  template <class Tile>
  SEETHRU_INLINE int end(const Tile& tile) const {
    return high_ + (last_pitch_ > 0 ? last_field_.of(tile.last) * last_pitch_ : 0);
  }

 private:
  template <int Operands>
  static bool has_whole_chunks(const layout<Operands>& work, const placement& place, const box_plan& box,
                               const tile_extents& tile) {
    bool whole = place.misalignment(chunk_bytes) == 0 && box.run_bytes % chunk_bytes == 0;
    for (int axis = 0; axis < work.rank; ++axis) {
      const index_t step = place.stride[axis] * place.element_bytes;
      const bool in_run = detail::any_of(box.axes, box.run_rank, [&](int other) { return other == axis; });
      const index_t cut = tile[axis] == work.extent[axis] ? 0 : tile[axis] | work.extent[axis];
      whole = whole && (in_run ? step > 0 && (step * cut) % chunk_bytes == 0 : step % chunk_bytes == 0);
    }
    return whole;
  }

  int low_ = 0;
  int high_ = 0;
  index_field last_field_;
  int last_pitch_ = 0;
};

}  // namespace seethru::detail
