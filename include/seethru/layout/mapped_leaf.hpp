// One array of a call as plain data: its footprint, and what is needed to move it elsewhere.
#pragma once

#include <seethru/layout/footprint.hpp>

namespace seethru::detail {

/// The numbers that place a leaf's elements, where the leaf or the layout keeps them.
struct leaf_geometry {
  index_t* offset;
  index_t* strides;  ///< Null for a stride that is part of a type.
  const index_t* extents;
  int rank;
  index_t fixed_stride = 0;

  index_t stride(int axis) const { return strides != nullptr ? strides[axis] : fixed_stride; }
};

/// What the nodes above a leaf say of it.
struct leaf_context {
  index_t positions = 1;      ///< How many of them lead to it.
  bool is_positional = true;  ///< Position alone says which of its elements is touched.
  bool is_looked_up = false;  ///< It is the data of a gather.
  bool is_solid = true;       ///< All its elements exist and its size is known, so it can be copied whole.
  bool is_ambiguous = false;  ///< A function with several mutable arguments may only be reading it.
};

struct mapped_leaf : footprint, leaf_context {
  leaf_geometry geometry{};
  bool is_copyable = true;  ///< As bytes.
  bool moves = false;       ///< The call is to use a copy of it.
  void* origin = nullptr;
  void** placed_address = nullptr;  ///< The layout's copy of the origin's address, if it has one.

  /// Moves the origin's address by so many bytes, and returns it.
  void* (*move)(void* origin, std::ptrdiff_t bytes) = nullptr;
};

/// Whether each position of both touches the same element, which no other position does.
SEETHRU_PLANNING inline bool exactly_in_place(const mapped_leaf& a, const mapped_leaf& b) {
  if (!a.is_positional || !b.is_positional || a.lowest != b.lowest || a.element_bytes != b.element_bytes ||
      a.geometry.rank != b.geometry.rank)
    return false;
  for (int k = 0; k < a.geometry.rank; ++k) {
    const index_t extent = a.geometry.extents[k];
    if (extent != b.geometry.extents[k] || (extent > 1 && a.geometry.stride(k) != b.geometry.stride(k)))
      return false;
  }
  return is_one_to_one(a);
}

/// Whether writing one could change what another position finds in the other.
inline bool in_conflict(const mapped_leaf& a, const mapped_leaf& b) {
  return a.spans_meet(b) && !exactly_in_place(a, b) && may_overlap(a, b);
}

}  // namespace seethru::detail
