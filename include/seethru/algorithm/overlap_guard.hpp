// Makes overlap harmless, by pointing either the inputs or the outputs that take part in it at copies.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <seethru/algorithm/copy_aside.hpp>
#include <seethru/backend/scratch.hpp>
#include <seethru/layout/overlap.hpp>
#include <seethru/platform/trace.hpp>

namespace seethru::detail {

/// Keep it until the kernel is queued, and then call `finish`.
template <class Backend>
class overlap_guard {
 public:
  /// Repoints leaves that `map` refers to, and the same operands of the layout.
  SEETHRU_PLANNING overlap_guard(const Backend& backend, std::span<mapped_leaf> map, call_trace& trace)
      : backend_(&backend) {
    if (!detail::choose_leaves_to_move(map)) return;
    for (mapped_leaf& leaf : map) {
      if (leaf.moves) copies_.push_back(copy_of(leaf, map, trace));
    }
    for (const leaf_copy& copy : copies_) detail::repoint(*copy.leaf, copy.lowest, copy.is_packed);
  }

  /// Brings moved outputs back. Their gaps stay untouched.
  SEETHRU_PLANNING void finish() const {
    for (const leaf_copy& copy : copies_) {
      const mapped_leaf& leaf = *copy.leaf;
      if (!leaf.written) continue;
      if (is_one_to_one(leaf) && leaf.elements() * leaf.element_bytes == leaf.span) {
        backend_->copy(const_cast<char*>(leaf.lowest), copy.lowest, leaf.span);  // NOLINT(*-const-cast)
      } else {
        detail::move_elements(*backend_, leaf, copy.lowest, copy.is_packed, /*goes_back=*/true);
      }
    }
  }

 private:
  struct leaf_copy {
    mapped_leaf* leaf;
    bool is_packed;
    owned_memory memory;
    std::byte* lowest;  ///< The copy of the leaf's lowest byte.
    byte_range shared;  ///< All that `memory` is a copy of, unless it is packed.
  };

  /// An output is copied too, since the call may leave some of its elements as they are.
  SEETHRU_PLANNING leaf_copy copy_of(mapped_leaf& leaf, std::span<const mapped_leaf> map,
                                     call_trace& trace) const {
    const auto note = [&](index_t bytes) {
      trace.note("in overlaps out, so ", bytes,
                 leaf.written ? " bytes are written aside" : " bytes are copied aside");
    };
    if (detail::is_packed_aside(leaf, map)) {
      note(leaf.elements() * leaf.element_bytes);
      const owned_memory memory = detail::scratch(*backend_, leaf.elements() * leaf.element_bytes);
      leaf.sort_axes();
      detail::move_elements(*backend_, leaf, memory.get(), /*is_packed=*/true, /*goes_back=*/false);
      return {&leaf, true, memory, memory.get(), {}};
    }

    const byte_range shared = detail::range_moved_with(leaf, map);
    for (const leaf_copy& other : copies_) {
      if (other.shared.start == shared.start && other.leaf->written == leaf.written)
        return {&leaf, false, other.memory, other.lowest + (leaf.start() - other.leaf->start()), shared};
    }
    note(shared.size());
    const std::size_t lead =
        shared.start % allocation_alignment;  // so that the copy is aligned as the original
    const owned_memory memory = detail::scratch(*backend_, lead + shared.size());
    backend_->copy(memory.get() + lead, leaf.lowest - (leaf.start() - shared.start), shared.size());
    return {&leaf, false, memory, memory.get() + lead + (leaf.start() - shared.start), shared};
  }

  const Backend* backend_;
  std::vector<leaf_copy> copies_;
};

}  // namespace seethru::detail
