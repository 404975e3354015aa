// Shares a reduction out among blocks and threads.
#pragma once

#include <bit>

#include <seethru/backend/executor.hpp>
#include <seethru/gpu/grid/reduce.hpp>
#include <seethru/gpu/thread/row_fragments.hpp>
#include <seethru/tuning/plans.hpp>

namespace seethru::detail {

/// Cuts the `rounds` of each of `sets` into splits, of which `blocks` can run at a time. Joining totals idles
/// a block for microseconds, so splits are few and long. But processors differ in speed, so where a block has
/// `worth_tapering` rounds, the last quarter goes in short splits, which let them end together. The caller
/// sets `rows`.
SEETHRU_PLANNING inline split_plan plan_splits(index_t rounds, index_t blocks, index_t sets,
                                               index_t worth_tapering, const plan_tuning& tuning) {
  constexpr index_t most_rounds = 256;  // bounds a floating-point sum's error
  const index_t at_once = larger(blocks / sets, 1);
  const index_t early =
      sets < tuning.taper * blocks && rounds >= worth_tapering * at_once ? rounds * 3 / 4 : rounds;
  const index_t waves = ceil_div(early, at_once * most_rounds);
  const index_t long_rounds = rounds <= 2 ? rounds : ceil_div(early, at_once * waves);
  const index_t short_rounds = larger(long_rounds / tuning.taper, 1);
  const index_t long_splits = ceil_div(early, long_rounds);
  const index_t splits =
      long_splits + ceil_div(larger(rounds - (long_splits * long_rounds), 0), short_rounds);
  require(splits <= INT32_MAX / 2, "reduce: a group is too large", ": it needs ", splits, " blocks");
  const auto narrow = [](index_t count) { return static_cast<int>(count); };
  const int bits = narrow(std::bit_width(static_cast<unsigned>(splits - 1)));
  const divisor<std::uint64_t> by_set(sets);
  return {by_set, sets, narrow(splits), narrow(long_splits), narrow(long_rounds), narrow(short_rounds), bits};
}

/// The device stands idle while totals are joined, so a second level pays only where each of a row's
/// `threads` would have many to read.
inline split_plan in_clusters(split_plan plan, int threads, const plan_tuning& tuning) {
  if (plan.splits > tuning.one_level_totals * threads) plan.cluster_bits = (plan.cluster_bits + 1) / 2;
  return plan;
}

/// The totals that a row keeps on the second level. A set has a ticket for each, and one more.
inline int second_level(const split_plan& plan) {
  const int clusters = ceil_shift(plan.splits, plan.cluster_bits);
  return clusters > 1 ? clusters : 0;
}

/// How many blocks to cut `sets` into: those that run `at_once`. Each set has as many splits, which may leave
/// much of the device idle. A few waves of shorter splits then even out better, and are worth their joining.
inline index_t blocks_for_sets(index_t sets, index_t at_once, const plan_tuning& tuning) {
  const bool leaves_idle = sets < at_once && 100 * (at_once % sets) > tuning.idle_percent * at_once;
  return leaves_idle ? ceil_div(tuning.waves * at_once, sets) * sets : at_once;
}

/// How many blocks prefetch their groups while the kernel before them ends.
inline int early_blocks_of(const split_plan& plan, index_t groups, const gpu_limits& device) {
  const bool gains = groups > 1 && plan.splits == 1 && plan.long_rounds <= device.tuning->early_rounds;
  return gains ? static_cast<int>(device.tuning->early_blocks) * device.processors : 0;
}

/// For `groups` of so many `fragments` each: a power of two. Few threads spend least on joining, so they are
/// more than a warp only to fill the device, which takes `at_once` blocks, many times over.
SEETHRU_PLANNING inline int threads_per_row(int block_size, index_t at_once, index_t groups,
                                            index_t fragments, bool groups_are_neighbours) {
  index_t threads = smaller(power_of_two_from(fragments), block_size);
  while (threads > striped_threads && groups * (threads / 2) >= 2 * at_once * block_size) threads /= 2;
  if (groups_are_neighbours)
    threads = smaller(threads, block_size / power_of_two_from(smaller(groups, block_size)));
  return static_cast<int>(threads);
}

}  // namespace seethru::detail
