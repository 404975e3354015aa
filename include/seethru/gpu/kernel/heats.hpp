// Narrows long groups for `top_k`. Neighbouring keys make a heat, and the heats' winners make the next level.
// The best k of a level all lie in the heats of the best k of the next, whatever the data.
#pragma once

#include <seethru/gpu/block/even_tile.hpp>
#include <seethru/tuning/sorting.hpp>

namespace seethru::detail {

inline constexpr int heat_bits = 5;
inline constexpr int heat_size = 1 << heat_bits;

/// Level 0 is the input. A record of a level has its rank there as its value.
template <class Job>
struct heat_levels {
  using key = detail::record<typename Job::key>;

  Job job;
  int top = 0;
  int top_bits = heat_bits;  ///< The heats that the top level has won may be smaller than the others.
  key* winners = nullptr;    ///< Level after level, and group after group.

  /// Of the heats that this level is cut into.
  SEETHRU_INLINE int bits(int level) const { return level + 1 == top ? top_bits : heat_bits; }
  SEETHRU_INLINE index_t length(int level) const {
    return ((job.groups.length - 1) >> (level > 0 ? (heat_bits * (level - 1)) + bits(level - 1) : 0)) + 1;
  }

  /// The keys of all the levels from 1 up to this one.
  SEETHRU_INLINE index_t keys_below(int level) const {
    index_t count = 0;
    for (int lower = 1; lower < level; ++lower) count += job.groups.count * length(lower);
    return count;
  }
  SEETHRU_INLINE key* keys_of(int level, index_t group) const {
    return level > 0 ? winners + keys_below(level) + (group * length(level)) : nullptr;
  }
};

/// Finds the winners of one level's heats.
template <class Job>
struct heats_kernel {
  using key = detail::record<typename Job::key>;
  using gaps = skew<sizeof(key)>;
  static constexpr int resident_blocks = sort_tuning::tournament_blocks;
  static constexpr int items =
      static_cast<int>(clamped(power_of_two_up_to(sort_tuning::tournament_bytes / sizeof(key)), 2, 16));

  heat_levels<Job> levels;
  int level;
  divisor<std::uint64_t> tiles_in_a_group;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    auto quotient = static_cast<std::uint64_t>(block.index());
    const index_t first = static_cast<index_t>(tiles_in_a_group.split(quotient)) * items * block.size();
    const auto group = static_cast<index_t>(quotient);
    const auto count = static_cast<int>(smaller(levels.length(level) - first, items * block.size()));

    auto* const keys = reinterpret_cast<key*>(block.shared());
    const record_array<key> tile(keys, 0);
    if (level > 0) {
      detail::load_records<items, gaps>(
          block, tile, slot_range{0, count}, first,
          [lower = levels.keys_of(level, group)](int /*slot*/, index_t rank) { return lower[rank]; });
    } else {
      const even_tile own{{0, count}, {}, (group * levels.length(0)) + first, group, first};
      own.load<items, gaps>(block, levels.job.groups, tile,
                            [&](const sort_place& at) { return key::of(levels.job.keys.read(at)); });
    }
    block.barrier();

    const int bits = levels.bits(level);
    key* const winners = levels.keys_of(level + 1, group) + (first >> bits);
    const auto better = [&](const key& best, const key& rival) {
      return levels.job.keys.less(*rival.key, *best.key) ? rival : best;
    };
    if (bits == heat_bits && count % heat_size == 0) {
      if (heat_size * block.thread() >= count) return;
      key best = keys[gaps::template blocked<heat_size>(block.thread(), 0)];
      SEETHRU_UNROLL
      for (int j = 1; j < heat_size; ++j)
        best = better(best, keys[gaps::template blocked<heat_size>(block.thread(), j)]);
      winners[block.thread()] = best;
      return;
    }
    SEETHRU_NO_UNROLL
    for (int heat = block.thread(); heat << bits < count; heat += block.size()) {
      key best = keys[gaps::of(heat << bits)];
      SEETHRU_UNROLL_BY_FOUR
      for (int slot = (heat << bits) + 1; slot < smaller((heat + 1) << bits, count); ++slot)
        best = better(best, keys[gaps::of(slot)]);
      winners[heat] = best;
    }
  }
};

}  // namespace seethru::detail
