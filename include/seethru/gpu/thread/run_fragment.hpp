// Runs a program on a fragment's full vectors, in registers, and stores them.
#pragma once

#include <seethru/gpu/thread/fragment.hpp>
#include <seethru/gpu/thread/prefetch.hpp>
#include <seethru/program/actions.hpp>

namespace seethru::detail {

/// `program` is the fragment's own, or anything with an `at` that runs that. `shared` has the shape's
/// `exchange_bytes` for each thread of the block. The whole warp must come here.
template <class Program, class Rows>
SEETHRU_DEVICE void run_fragment(const thread_block auto& block, const Program& program, fragment<Rows>& mine,
                                 unsigned char* shared) {
  using shape = typename Rows::shape;
  if constexpr (is_for_each<Program>) {
    // It stores between its loads, so only a prefetch lets them overlap.
    SEETHRU_UNROLL
    for (int u = 1; u < shape::vectors; ++u) {
      if (mine.is_full(u)) detail::prefetch_operands<cache::l1, false>(program, mine.offsets_of(u, 0));
    }
  }
  SEETHRU_UNROLL
  for (int u = 0; u < shape::vectors; ++u) {
    if (!mine.is_full(u)) continue;
    mine.open(u);
    SEETHRU_UNROLL
    for (int k = 0; k < shape::elements; ++k) program.at(typename fragment<Rows>::position{mine, u, k});
    mine.close(u);
  }
  mine.store(block, shared + ((block.thread() - detail::lane_of(block)) * shape::exchange_bytes));
}

}  // namespace seethru::detail
