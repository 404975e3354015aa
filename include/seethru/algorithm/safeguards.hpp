// What every call does about memory before it launches: refuses what the device cannot reach, and makes
// overlap harmless.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <seethru/backend/scratch.hpp>
#include <seethru/plan/memory_map.hpp>
#include <seethru/platform/trace.hpp>
#include <seethru/view/forms.hpp>

namespace seethru::detail {

/// One reachable element is enough, since a mask may keep a call off the others.
template <class Backend>
SEETHRU_PLANNING void check_reachable(const Backend& backend, const char* algorithm,
                                      std::span<const mapped_leaf> map) {
  for (const footprint& leaf : map) {
    const index_t last = leaf.bounded ? leaf.span - 1 : leaf.span;
    const bool reached = leaf.lowest != nullptr &&
                         (backend.reaches(leaf.lowest) || backend.reaches(leaf.lowest + (leaf.span / 2)) ||
                          backend.reaches(leaf.lowest + last));
    if (reached) continue;
    fail(algorithm, ": the ", Backend::name, " device cannot reach the ", leaf.span, " bytes of ",
         leaf.written ? "out" : "in",
         leaf.lowest == nullptr ? ": the pointer is null" : ": upload host data, or use cpu_executor");
  }
}

/// Points overlapping inputs at copies. Keep it until the kernel is queued, and then call `finish`.
template <class Backend>
class overlap_guard {
 public:
  /// Repoints the leaves that `map` refers to, and the same operands of a layout.
  SEETHRU_PLANNING overlap_guard(const Backend& backend, std::span<const mapped_leaf> map,
                                 std::span<placement> operands, std::span<const index_t> extents,
                                 call_trace& trace)
      : backend_(&backend) {
    for (const mapped_leaf& input : map) {
      for (const mapped_leaf& output : map) {
        if (input.written || !output.written || !input.spans_meet(output) ||
            detail::exactly_in_place(operands, extents, input, output) || !may_overlap(input, output))
          continue;
        if (input.bounded) {
          trace.note("in overlaps out, so ", input.span, " bytes are copied aside");
          set_aside(input, operands);
          break;
        }
        if (!output.bounded) continue;
        // Nothing says how much to copy of what a permutation_iterator reads, so the output moves instead.
        require(output.elements() * output.element_bytes == output.span,
                "a permutation_iterator reads from within an out that has gaps; use gather, which knows the "
                "data's size");
        trace.note("a permutation_iterator reads from within out, so ", output.span,
                   " bytes are written aside");
        if (!is_set_aside(output)) set_aside(output, operands);
      }
    }
  }

  void finish() const {
    for (const moved_leaf& moved : moved_) {
      // NOLINTNEXTLINE(*-const-cast)
      if (moved.leaf->written)
        backend_->copy(const_cast<char*>(moved.leaf->lowest), moved.copy, moved.leaf->span);
    }
  }

 private:
  struct moved_leaf {
    const mapped_leaf* leaf;
    owned_memory memory;
    std::byte* copy;
  };

  bool is_set_aside(const mapped_leaf& leaf) const {
    return detail::any_of(moved_, static_cast<int>(moved_.size()),
                          [&](const moved_leaf& moved) { return moved.leaf == &leaf; });
  }

  /// The copy keeps the original's alignment. Inputs over the same bytes share one.
  std::byte* copy_of(const mapped_leaf& leaf) {
    for (const moved_leaf& moved : moved_) {
      if (!leaf.written && !moved.leaf->written && moved.leaf->lowest == leaf.lowest &&
          moved.leaf->span == leaf.span)
        return moved.copy;
    }
    const std::size_t lead = leaf.start() % allocation_alignment;
    const owned_memory memory = detail::scratch(*backend_, lead + leaf.span);
    moved_.push_back({&leaf, memory, memory.get() + lead});
    backend_->copy(moved_.back().copy, leaf.lowest, leaf.span);
    return moved_.back().copy;
  }

  SEETHRU_PLANNING void set_aside(const mapped_leaf& leaf, std::span<placement> operands) {
    require(leaf.is_copyable, "in overlaps out, and its elements cannot be copied as bytes; copy it first");
    std::byte* const copy = copy_of(leaf);
    void* address = leaf.move(leaf.origin, reinterpret_cast<std::intptr_t>(copy) - leaf.start());
    if (leaf.operand >= 0) operands[leaf.operand].address = address;
  }

  const Backend* backend_;
  std::vector<moved_leaf> moved_;
};

template <class Origin>
inline constexpr bool is_stored = is_memory<innermost_t<Origin>> || is_foreign<innermost_t<Origin>>;

/// Finds an axis along which an output's elements are all one place.
template <int Rank>
struct repeated_outputs {
  unsigned overwritten = 0;  ///< Axes along which an array that is surely written stands still.
  unsigned moving = 0;       ///< Axes along which one that may be written moves.
  bool any_stored = false;

  template <use How, class Origin>
  void on_leaf(const leaf<Origin, per_axis<Rank>>& source) {
    if (!writes(How) || !is_stored<Origin>) return;
    any_stored = true;
    for (int k = 0; k < Rank; ++k) {
      if (source.stride[k] != 0) moving |= 1U << k;
      if (source.stride[k] == 0 && How == use::write) overwritten |= 1U << k;
    }
  }
  template <use How, class Table>
  static void on_table(const Table& /*data*/) {}
};

template <class View>
void check_no_repeated_output(const char* algorithm, const View& out) {
  const auto source = detail::strided_source(out);
  repeated_outputs<View::rank> found;
  detail::visit<use::write>(source, found);
  for (int k = 0; k < View::rank && found.any_stored && !out.empty(); ++k) {
    if (out.shape()[k] < 2 || (((found.overwritten | ~found.moving) >> k) & 1U) == 0) continue;
    fail(algorithm, ": out has stride 0 on axis ", k, " of shape ", out.shape(),
         ", so its elements share one place");
  }
}

}  // namespace seethru::detail
