// Decoupled look-back for many columns at once. Each column has a fixed tree of its own, which single threads
// walk.
#pragma once

#include <seethru/gpu/grid/slots.hpp>
#include <seethru/reducer/totals.hpp>

namespace seethru::detail {

inline constexpr int column_fan_bits = 3;

/// The levels that a tree over so many tiles has, and an upper bound on its nodes.
SEETHRU_INLINE int column_levels(unsigned tiles) { return (highest_bit(tiles) / column_fan_bits) + 1; }
SEETHRU_INLINE index_t column_nodes(index_t tiles) { return tiles + (tiles / ((1 << column_fan_bits) - 1)); }

template <combining Operation>
struct column_look_back {
  using partial = typename Operation::partial;
  static constexpr int fan_in = 1 << column_fan_bits;

  std::uint64_t* slots;  ///< By node, then word, then column.
  index_t columns;
  unsigned tiles;  ///< In each column.

  /// Posts a tile's total. The last child of a parent also posts that.
  SEETHRU_DEVICE void post(const thread_block auto& block, const Operation& op, index_t column, unsigned tile,
                           partial total) const {
    SEETHRU_NO_UNROLL
    for (int level = 0;; ++level) {
      const unsigned number = tile >> (level * column_fan_bits);
      detail::post_value(block, slots_of(column, level, number), columns, total);
      if (number % fan_in != fan_in - 1) return;
      detail::replace(total, op.combine(*read(block, op, column, tile, level), total));
    }
  }

  /// Waits for the elder siblings of a tile's node on `level`, and joins them. All earlier tiles are those of
  /// every level, from the highest down.
  SEETHRU_DEVICE total_of<Operation> read(const thread_block auto& block, const Operation& op, index_t column,
                                          unsigned tile, int level) const {
    const unsigned number = tile >> (level * column_fan_bits);
    const auto count = static_cast<int>(number % fan_in);
    raw<partial> siblings[fan_in - 1];
    detail::await_values<fan_in - 1>(block, slots_of(column, level, number - count), columns, siblings,
                                     count);
    total_of<Operation> total;
    SEETHRU_UNROLL
    for (int k = 0; k < fan_in - 1; ++k) {
      if (k < count) detail::append(op, total, *reinterpret_cast<const partial*>(siblings + k));
    }
    return total;
  }

 private:
  SEETHRU_DEVICE std::uint64_t* slots_of(index_t column, int level, index_t node) const {
    for (int below = 0; below < level; ++below) node += tiles >> (below * column_fan_bits);
    return slots + (node * slots_for<partial> * columns) + column;
  }
};

}  // namespace seethru::detail
