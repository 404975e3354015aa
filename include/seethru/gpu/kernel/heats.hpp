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
  key* winners = nullptr;  ///< Level after level, and group after group.

  SEETHRU_INLINE index_t length(int level) const {
    return ((job.groups.length - 1) >> (heat_bits * level)) + 1;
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

  /// `keys` are the group's on that level, unless it is the input.
  SEETHRU_DEVICE typename Job::record at(int level, index_t group, const key* keys, index_t rank) const {
    return {level > 0 ? keys[rank].key : job.read(job.groups.place(group, rank)).key, plain<index_t>(rank)};
  }

  /// The rank of a member of the heat that a record of the next level has won. It may lie past the level's
  /// end.
  SEETHRU_DEVICE index_t member_of(int level, index_t heat, index_t member) const {
    return (clamped(heat, 0, length(level + 1) - 1) << heat_bits) + (member & (heat_size - 1));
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

    const int members = count - (heat_size * block.thread());
    if (members <= 0) return;
    key best = keys[gaps::template blocked<heat_size>(block.thread(), 0)];
    const auto meet = [&](int j) {
      const key rival = keys[gaps::template blocked<heat_size>(block.thread(), j)];
      best = levels.job.keys.less(*rival.key, *best.key) ? rival : best;
    };
    if (members >= heat_size) {
      SEETHRU_UNROLL
      for (int j = 1; j < heat_size; ++j) meet(j);
    } else {
      SEETHRU_NO_UNROLL
      for (int j = 1; j < members; ++j) meet(j);
    }
    levels.keys_of(level + 1, group)[(first >> heat_bits) + block.thread()] = best;
  }
};

}  // namespace seethru::detail
