// A box tile is a box of the loop nest that a block stages in shared memory. These are its plan as a kernel
// sees it: where each tile starts, which of its elements exist, and how they are dealt out.
// `gpu/plan/box_tiling.hpp` makes them.
#pragma once

#include <seethru/program/walk.hpp>
#include <seethru/tuning/kernels.hpp>
#include <seethru/view/shape.hpp>

namespace seethru::detail {

/// Bursts move between global and shared memory in aligned chunks of this size.
inline constexpr int chunk_bytes = 16;
inline constexpr int most_tile_axes = 6;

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

/// One tile. Those at the far edges are cut short.
template <int Operands>
struct box_tile {
  offsets<Operands> origin;
  index_t last;  ///< The packed indices of its last element, with the spare bits set.
  index_t spare_bits;

  SEETHRU_INLINE bool holds(index_t packed) const { return ((last - packed) & spare_bits) == spare_bits; }
};

/// Numbers fewer than 2^31 tiles, the layout's last axis fastest.
template <int Operands>
struct box_grid {
  struct axis {
    divisor<std::uint32_t> count;
    index_t cut_off;  ///< From the last tile, as a packed index.
    offsets<Operands> step;
  };

  index_t tiles = 1;
  array<axis, max_rank> axes{};
  int rank = 0;
  box_tile<Operands> first{};

  SEETHRU_INLINE box_tile<Operands> locate(index_t tile_number) const {
    auto number = static_cast<std::uint32_t>(tile_number);
    box_tile<Operands> tile = first;
    SEETHRU_NO_UNROLL
    for (int k = 0; k < rank; ++k) {
      const std::uint32_t digit = axes[k].count.split(number);
      tile.origin.advance(axes[k].step, digit);
      if (digit + 1 == axes[k].count.value()) tile.last -= axes[k].cut_off;
    }
    return tile;
  }
};

/// Counts in a mixed radix, to at most 2^16. Every thread does this several times a tile, so it takes no
/// remainders: each digit's quotient is multiplied by what its step adds to a full lap of the digit below.
template <int Count, int MostDigits>
struct item_walk {
  struct digit {
    offsets<Count> carry;
    std::uint32_t inverse;  ///< 2^32 over the count of items in all faster digits, rounded up.
  };

  array<digit, MostDigits> digits{};
  int length = 0;

  SEETHRU_INLINE offsets<Count> after(offsets<Count> at, int item) const {
    const auto number = static_cast<std::uint32_t>(item);
    at.advance(digits[0].carry, number);
    SEETHRU_UNROLL
    for (int k = 1; k < MostDigits; ++k) {
      if (k > 1 && k >= length) break;  // a digit that is not there adds nothing
      at.advance(digits[k].carry, multiply_high(number, digits[k].inverse));
    }
    return at;
  }
};

/// A tile as numbered items. An item is a line of elements along `loop`, or several such along `outer_loop`.
/// Its position is `Count` running offsets, the last of which is the packed indices.
template <int Count>
struct box_items {
  static constexpr int packed = Count - 1;
  using position = offsets<Count>;

  struct line {
    position step{};
    index_field field;  ///< Empty if the tile's edges never cut the line short.
    divisor<std::uint32_t> spacing;
    int count = 0;
    int least = 0;  ///< Its length if the field is empty, else 1.

    /// How many of the line's elements from `start` the tile has.
    SEETHRU_INLINE int length(const auto& tile, const position& start) const {
      const int found = least + static_cast<int>(spacing.quotient(field.of(tile.last - start.of[packed])));
      return tile.holds(start.of[packed]) ? found : 0;
    }
  };

  item_walk<Count, most_tile_axes + 2> starts;
  int count = 0;
  line loop;
  line outer_loop;
};

/// One array's part of a tile. It is made of bursts: bytes that are neighbours in both memories.
struct box_bursts {
  /// What a position counts: a burst's bytes in each memory, and a chunk's within the burst.
  enum offset : std::uint8_t { global, shared, within };
  using items = box_items<within + 2>;

  items chunks;
  item_walk<items::packed + 1, most_tile_axes> bursts;
  int count = 0;
  bool is_aligned = false;  ///< Every burst of every tile is whole chunks.
  bool is_tiny = false;     ///< It is one burst, with no more bytes than a block has threads.
  int corner = 0;           ///< Where index 0 would be in shared memory if it were aligned.
  offset_range reach{};     ///< Of the offsets in the box's chunks, from index 0.
  int low = 0;  ///< A burst's bytes from its element at index 0, but for its last axis, which a tile may cut.
  int high = 0;
  index_field last_field;
  int last_pitch = 0;

  SEETHRU_INLINE int begin(const auto& tile) const {
    return low + (last_pitch < 0 ? last_field.of(tile.last) * last_pitch : 0);
  }
  SEETHRU_INLINE int end(const auto& tile) const {
    return high + (last_pitch > 0 ? last_field.of(tile.last) * last_pitch : 0);
  }
};

/// All that a kernel on box tiles is given. Of `Count` operands, the first `Arrays` are the program's.
template <int Arrays, int Count>
struct box_tiling {
  box_grid<Count> grid;
  /// An array with a box counts bytes of shared memory; any other, its own offsets.
  box_items<Count + 1> items;
  /// Multiples of the loop's step, which can be part of an address.
  offsets<Count + 1> steps[kernel_tuning::box_unrolling];
  int shared_bytes = 0;
  box_bursts boxes[Arrays];
  unsigned char* address[Arrays];
  offset_range inner[Arrays];  ///< A box whose index 0 lies here has all its chunks inside the array.
};

/// The same for a reduction. Items count through the groups fastest. Two operands follow the program's own,
/// as in `reduce_kernel`.
template <int Arrays>
struct reduction_tiling : box_tiling<Arrays, Arrays + 2> {
  divisor<std::uint32_t> groups;  ///< In a tile; or lines of them, if it holds them whole.
  int thread_bits;                ///< 2^thread_bits threads share a group.
  index_t tiles_per_set;
  bool holds_whole_groups;
};

}  // namespace seethru::detail
