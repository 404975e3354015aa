// Decides what to do where a call's inputs and outputs overlap: which leaves move to scratch memory, and how.
#pragma once

#include <seethru/layout/mapped_leaf.hpp>

namespace seethru::detail {

struct byte_range {
  index_t start = 0;
  index_t end = 0;

  index_t size() const { return end - start; }
};

/// A leaf that is mostly gaps is copied without them, if its strides can be changed.
inline bool is_sparse(const mapped_leaf& leaf) {
  return leaf.geometry.strides != nullptr && leaf.elements() < leaf.span / (2 * index_t{leaf.element_bytes});
}

/// The same for one that `moves`. Outputs that share elements must go on sharing them.
SEETHRU_PLANNING inline bool is_packed_aside(const mapped_leaf& leaf, std::span<const mapped_leaf> map) {
  if (!is_sparse(leaf) || (leaf.written && !is_one_to_one(leaf))) return false;
  for (const mapped_leaf& other : map) {
    if (leaf.written && other.written && &other != &leaf && may_overlap(leaf, other)) return false;
  }
  return true;
}

/// Moving inputs whose spans meet share one copy, and so do such outputs.
SEETHRU_PLANNING inline byte_range range_moved_with(const mapped_leaf& leaf,
                                                    std::span<const mapped_leaf> map) {
  byte_range range{leaf.start(), leaf.start() + leaf.span};
  for (index_t before = 0; before != range.size();) {
    before = range.size();
    for (const mapped_leaf& other : map) {
      const bool meets = other.start() < range.end && range.start < other.start() + other.span;
      if (other.moves && other.written == leaf.written && meets && !is_packed_aside(other, map))
        range = {smaller(range.start, other.start()), larger(range.end, other.start() + other.span)};
    }
  }
  return range;
}

/// Marks the outputs that share an element with one that moves: its way back would overwrite theirs.
SEETHRU_PLANNING inline void move_sharing_outputs(std::span<mapped_leaf> map) {
  for (std::size_t round = 1; round < map.size(); ++round) {
    for (mapped_leaf& leaf : map) {
      for (const mapped_leaf& moved : map)
        leaf.moves = leaf.moves || (leaf.written && moved.written && moved.moves && may_overlap(leaf, moved));
    }
  }
}

/// The memory traffic of moving the marked leaves, or `largest_index` if one of them cannot move.
inline index_t bytes_to_move(std::span<const mapped_leaf> map) {
  double bytes = 0;
  for (const mapped_leaf& leaf : map) {
    if (!leaf.moves) continue;
    if (!leaf.is_solid || !leaf.is_copyable) return largest_index;
    const index_t size = is_sparse(leaf) ? leaf.elements() * leaf.element_bytes : leaf.span;
    bytes += static_cast<double>(size) * (leaf.written ? 2 : 1);
  }
  return static_cast<index_t>(smaller(bytes, 0x1p62));
}

/// Ends each conflict by marking its input, or with `prefers_outputs`, its output; or the other, if that one
/// cannot be copied. Returns the bytes to move, in and out, or `largest_index` if something marked cannot be.
SEETHRU_PLANNING inline index_t mark_leaves(std::span<mapped_leaf> map, bool prefers_outputs) {
  for (mapped_leaf& leaf : map) leaf.moves = false;
  for (mapped_leaf& input : map) {
    for (mapped_leaf& output : map) {
      if (input.written || !output.written || !in_conflict(input, output)) continue;
      const bool moves_output = prefers_outputs ? output.is_solid || !input.is_solid : !input.is_solid;
      (moves_output ? output : input).moves = true;
      // Nothing says how far a permutation_iterator reads, so it may reach the other outputs as well.
      for (mapped_leaf& other : map)
        other.moves = other.moves || (!input.bounded && other.written && other.is_solid);
    }
  }
  move_sharing_outputs(map);
  return bytes_to_move(map);
}

/// Marks the leaves that are cheapest to move, and returns whether there are any.
SEETHRU_PLANNING inline bool choose_leaves_to_move(std::span<mapped_leaf> map) {
  bool any_meet = false;
  for (const mapped_leaf& input : map) {
    for (const mapped_leaf& output : map)
      any_meet = any_meet || (!input.written && output.written && input.spans_meet(output));
  }
  if (!any_meet) return false;

  const index_t by_inputs = mark_leaves(map, false);
  if (by_inputs == 0) return false;
  if (mark_leaves(map, true) < by_inputs || mark_leaves(map, false) < largest_index) return true;
  for (const mapped_leaf& leaf : map)
    require(!leaf.moves || leaf.is_copyable,
            "in overlaps out, and its elements cannot be copied as bytes; copy it first");
  fail("in overlaps out, and a permutation or mask iterator hides the extent of both; copy in first");
}

/// Points a leaf at a copy of itself, which starts at `lowest`. If packed, its axes follow memory.
SEETHRU_PLANNING inline void repoint(mapped_leaf& leaf, std::byte* lowest, bool is_packed) {
  const leaf_geometry& at = leaf.geometry;
  if (is_packed) {
    index_t packed[axis_capacity] = {};
    for (int k = 0; k < at.rank; ++k) {
      if (at.extents[k] == 1 || at.strides[k] == 0) continue;
      packed[k] = at.strides[k] < 0 ? -1 : 1;
      for (int j = 0; j < at.rank; ++j) {
        const index_t step = magnitude(at.strides[j]);
        if (step != 0 && (step < magnitude(at.strides[k]) || (step == magnitude(at.strides[k]) && j < k)))
          packed[k] *= at.extents[j];
      }
    }
    // The lowest element keeps its offset.
    for (int k = 0; k < at.rank; ++k) {
      *at.offset += (smaller(at.strides[k], 0) - smaller(packed[k], 0)) * (at.extents[k] - 1);
      at.strides[k] = packed[k];
    }
  }
  void* const address = leaf.move(leaf.origin, reinterpret_cast<std::intptr_t>(lowest) - leaf.start());
  if (leaf.placed_address != nullptr) *leaf.placed_address = address;
}

/// Whether no move would do, or none in proportion to a call of `size` elements, so that its writes must wait
/// until all else is done.
SEETHRU_PLANNING inline bool must_defer_writes(std::span<const mapped_leaf> map, index_t size) {
  const auto is_hard_to_move = [&](const mapped_leaf& leaf) {
    return !leaf.is_solid || (leaf.is_looked_up && leaf.span / (4 * index_t{leaf.element_bytes}) > size);
  };
  // Between two permutation iterators, the one that is read likely covers as much as the one that is written.
  const auto likely_part = [](const footprint& known, const footprint& output) {
    footprint print = known;
    if (print.bounded || output.bounded || print.written) return print;
    const index_t more = output.elements() - 1;
    print.axes[print.rank++] = {print.element_bytes, more};
    print.span += more * print.element_bytes;
    return print;
  };
  for (const mapped_leaf& output : map) {
    for (const mapped_leaf& other : map) {
      if (!output.written || &output == &other || exactly_in_place(output, other)) continue;
      const bool is_hard = other.written ? other.is_ambiguous || !output.is_solid
                                         : is_hard_to_move(output) && is_hard_to_move(other);
      if (is_hard && may_overlap(output, likely_part(other, output))) return true;
    }
  }
  return false;
}

}  // namespace seethru::detail
