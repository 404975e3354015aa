// Shares a reduction out among a GPU's threads. A team takes one part of a group, a batch a thread each
// round.
#pragma once

#include <bit>
#include <cstdint>

#include <seethru/view/shape.hpp>

namespace seethru::detail {

/// Cuts rounds of work into parts. Joining totals idles a block for microseconds, so parts are few and long;
/// but processors differ in speed, so the last quarter goes in short ones, which let them end together.
class part_plan {
 public:
  /// There are `sets` such jobs, and `blocks` parts can run at a time. Short parts pay only where a block has
  /// `worth_tapering` rounds.
  SEETHRU_PLANNING part_plan(index_t rounds, index_t blocks, index_t sets, index_t worth_tapering = 16) {
    constexpr index_t most_rounds = 256;  // bounds a floating-point sum's error
    const index_t at_once = larger(blocks / sets, 1);
    const index_t early = sets < 8 * blocks && rounds >= worth_tapering * at_once ? rounds * 3 / 4 : rounds;
    const index_t waves = ceil_div(early, at_once * most_rounds);
    const index_t long_rounds = rounds <= 2 ? rounds : ceil_div(early, at_once * waves);
    const index_t short_rounds = larger(long_rounds / 8, 1);
    const index_t long_parts = ceil_div(early, long_rounds);
    const index_t parts = long_parts + ceil_div(larger(rounds - (long_parts * long_rounds), 0), short_rounds);
    require(parts <= INT32_MAX / 2, "reduce: a group is too large", ": it needs ", parts, " blocks");
    parts_ = static_cast<int>(parts);
    long_parts_ = static_cast<int>(long_parts);
    long_rounds_ = static_cast<int>(long_rounds);
    short_rounds_ = static_cast<int>(short_rounds);
  }

  SEETHRU_INLINE int parts() const { return parts_; }
  SEETHRU_INLINE int rounds_in(index_t part) const {
    return part < long_parts_ ? long_rounds_ : short_rounds_;
  }
  SEETHRU_INLINE index_t rounds_before(index_t part) const {
    return (part * rounds_in(part)) + (index_t{long_parts_} * (long_rounds_ - rounds_in(part)));
  }

 private:
  int parts_;
  int long_parts_;
  int long_rounds_;
  int short_rounds_;
};

/// Joins the totals of parts in clusters, and then those of the clusters. The device stands idle meanwhile,
/// so a second level pays only where a thread would have many totals to read.
struct join_plan {
  int cluster_bits;  ///< A cluster has 2^cluster_bits parts.
  index_t tickets;
  index_t totals;

  /// `threads` share the reading of a cluster.
  SEETHRU_PLANNING join_plan(int parts, int threads) {
    const auto bits = static_cast<int>(std::bit_width(static_cast<unsigned>(parts - 1)));
    cluster_bits = parts > 40 * threads ? (bits + 1) / 2 : bits;
    const int clusters = ceil_shift(parts, cluster_bits);
    const int second_level = clusters > 1 ? clusters : 0;
    tickets = 1 + second_level;
    totals = parts + second_level;
  }
};

struct team_plan : part_plan {
  int team_bits;  ///< A team has 2^team_bits threads.
  index_t sets;   ///< Blocks for each part; one holds as many groups as teams.
};

inline index_t power_of_two_from(index_t count) {
  return static_cast<index_t>(std::bit_ceil(static_cast<std::uint64_t>(count)));
}

/// `batches` are those of one group. `at_once` blocks fill the device.
SEETHRU_PLANNING inline team_plan plan_teams(int block_size, index_t at_once, index_t groups, index_t batches,
                                             bool groups_are_neighbours) {
  // Small teams spend least on joining, so a team grows past a warp only to fill the device many times over.
  index_t team = smaller(power_of_two_from(batches), block_size);
  while (team > 32 && batches > team && groups * (team / 2) >= 2 * at_once * block_size) team /= 2;
  if (groups_are_neighbours)
    team = smaller(team, block_size / power_of_two_from(smaller(groups, block_size)));

  const index_t sets = ceil_div(groups, block_size / team);
  return {{ceil_div(batches, team), at_once, sets}, std::countr_zero(static_cast<std::uint64_t>(team)), sets};
}

}  // namespace seethru::detail
