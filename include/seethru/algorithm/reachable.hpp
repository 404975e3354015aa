// Refuses memory that the device cannot reach.
#pragma once

#include <span>

#include <seethru/algorithm/memory_map.hpp>

namespace seethru::detail {

/// One reachable element is enough, since a mask may keep a call off the others.
template <class Backend>
SEETHRU_PLANNING void check_reachable(const Backend& backend, const char* algorithm,
                                      std::span<const mapped_leaf> map) {
  const footprint* checked = nullptr;
  for (const footprint& leaf : map) {
    // Asking the runtime takes time, and the boxes of a stencil all lie in one array.
    if (checked != nullptr && leaf.lowest != nullptr && leaf.spans_meet(*checked)) continue;
    checked = &leaf;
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

}  // namespace seethru::detail
