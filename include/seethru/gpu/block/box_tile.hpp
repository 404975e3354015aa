// A tile plan as a kernel sees it: where each tile starts, which of its elements exist, and where its runs
// lie.
#pragma once

#include <bit>
#include <cstdint>

#include <seethru/gpu/plan/box_items.hpp>
#include <seethru/gpu/thread/item_walk.hpp>
#include <seethru/program/walk.hpp>

namespace seethru::detail {

/// An element's indices in its tile are packed in one integer, a field an axis with a spare bit on top.
/// Adding two adds their indices, and one subtraction compares them all.
struct index_field {
  int shift = 0;
  unsigned mask = 0;

  SEETHRU_INLINE int of(index_t packed) const {
    return static_cast<int>(static_cast<unsigned>(packed >> shift) & mask);
  }
  SEETHRU_INLINE index_t pack(index_t index) const { return index << shift; }
};

struct index_fields {
  array<index_field, axis_capacity> along{};
  index_t spare_bits = 0;

  SEETHRU_PLANNING explicit index_fields(const tile_extents& tile) {
    for (int k = 0, shift = 0; k < axis_capacity; ++k) {
      if (tile[k] == 1) continue;
      const int bits =
          static_cast<int>(std::bit_width(static_cast<std::uint64_t>(4 * tile[k])));  // digits overshoot
      along[k] = {shift, (1U << static_cast<unsigned>(bits)) - 1};
      spare_bits |= index_t{1} << (shift + bits);
      shift += bits + 1;
    }
  }
};

/// One tile. Those at the far edges are cut short.
template <int Operands>
struct tile_place {
  offsets<Operands> origin;
  index_t last;  ///< The packed indices of its last element, with the spare bits set.
  index_t spare_bits;

  SEETHRU_INLINE bool holds(index_t packed) const { return ((last - packed) & spare_bits) == spare_bits; }
};

/// Numbers the tiles, the layout's last axis fastest.
template <int Operands>
class tile_grid {
 public:
  index_t tiles = 1;

  SEETHRU_PLANNING tile_grid(const layout<Operands>& work, const tile_extents& tile) {
    const index_fields fields(tile);
    spare_bits_ = fields.spare_bits;
    whole_ = fields.spare_bits;
    for (int k = work.rank - 1; k >= 0; --k) {
      whole_ += fields.along[k].pack(tile[k] - 1);
      const index_t count = ceil_div(work.extent[k], tile[k]);
      if (count == 1) continue;
      axes_[rank_++] = {divisor<std::uint32_t>(smaller(count, INT32_MAX)),
                        fields.along[k].pack((count * tile[k]) - work.extent[k]),
                        offsets<Operands>{}.after(detail::steps_along(work, k), tile[k])};
      tiles *= count;
    }
  }

  /// For fewer than 2^31 tiles.
  SEETHRU_INLINE tile_place<Operands> locate(const offsets<Operands>& first, std::uint32_t number) const {
    tile_place<Operands> place{first, whole_, spare_bits_};
    SEETHRU_NO_UNROLL
    for (int k = 0; k < rank_; ++k) {
      const std::uint32_t digit = axes_[k].count.split(number);
      place.origin.advance(axes_[k].step, digit);
      if (digit + 1 == axes_[k].count.value()) place.last -= axes_[k].cut_off;
    }
    return place;
  }

 private:
  struct axis {
    divisor<std::uint32_t> count;
    index_t cut_off;  ///< From the last tile, as a packed index.
    offsets<Operands> step;
  };

  array<axis, max_rank> axes_{};
  int rank_ = 0;
  index_t whole_;
  index_t spare_bits_;
};

/// An `item_order` over `Count` running offsets, the last of which is the packed indices.
template <int Count>
struct tile_items {
  static constexpr int packed = Count - 1;
  using position = offsets<Count>;

  struct line {
    position step{};
    index_field field;  ///< Empty if the tile's edges never cut the line short.
    divisor<std::uint32_t> spacing;
    int count = 0;
    int least = 0;  ///< Its length if the field is empty, else 1.

    /// How many of the line's elements from `start` the tile has.
    template <class Tile>
    SEETHRU_INLINE int length(const Tile& tile, const position& start) const {
      const int found = least + static_cast<int>(spacing.quotient(field.of(tile.last - start.of[packed])));
      return tile.holds(start.of[packed]) ? found : 0;
    }
  };

  item_walk<Count, most_tile_axes + 2> digits;
  int count = 0;
  line loop;
  line outer_loop;

  tile_items() = default;

  /// `unit_step(axis)` gives the offsets but the last.
  template <class UnitStep>
  SEETHRU_PLANNING tile_items(const item_order& order, const index_fields& fields, const UnitStep& unit_step)
      : count(static_cast<int>(order.items)) {
    const auto line_of = [&](const item_order::digit& digit) {
      position unit = unit_step(digit.axis);
      unit.of[packed] = fields.along[digit.axis].mask == 0 ? 0 : fields.along[digit.axis].pack(1);
      const index_field field = digit.count > 1 ? fields.along[digit.axis] : index_field{};
      const auto length = static_cast<int>(digit.count);
      return line{position{}.after(unit, digit.step), field, divisor<std::uint32_t>(digit.step), length,
                  field.mask == 0 ? length : 1};
    };
    for (int d = 0; d < order.length; ++d) digits.add(order.digits[d].count, line_of(order.digits[d]).step);
    loop = line_of(order.loop);
    outer_loop = line_of(order.outer_loop);
  }

  SEETHRU_INLINE position start(const position& origin, int item) const { return digits.after(origin, item); }
};

/// An operand with a box counts bytes of shared memory; any other, its own offsets.
template <int Operands>
tile_items<Operands + 1> element_items(const layout<Operands>& work, const tile_plan<Operands>& plan) {
  const auto unit_step = [&](int axis) {
    offsets<Operands + 1> step{};
    for (int i = 0; i < Operands; ++i)
      step.of[i] = work.operands[i].is_memory() ? plan.boxes[i].pitch[axis] : work.operands[i].stride[axis];
    return step;
  };
  return {plan.order, index_fields(plan.tile), unit_step};
}

}  // namespace seethru::detail
