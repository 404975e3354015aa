// Shares groups that are read twice out among teams of threads, so that the second reading finds them in a
// cache.
#pragma once

#include <cmath>

#include <seethru/gpu/block/team_share.hpp>
#include <seethru/gpu/plan/access.hpp>
#include <seethru/layout/reduction.hpp>

namespace seethru::detail {

struct team_job {
  index_t groups;
  index_t rows;         ///< In a group.
  index_t vectors;      ///< In a row; at least 1.
  int vector_bytes;     ///< That come from memory for each.
  int narrowest_bytes;  ///< Of a vector, in any one array.
  int total_bytes;      ///< That each split posts for each group.
  bool is_striped;
  bool keeps_order;
  unsigned unshared;  ///< As in `team_plan`.
};

/// `work` has the groups' axes first. An operand that all groups share stays in the cache, and does not
/// count.
SEETHRU_PLANNING inline team_job team_job_of(const reduction& work, int elements, int total_bytes,
                                             bool is_striped, bool keeps_order) {
  const int last = work.reduced.rank - 1;
  int bytes = 0;
  int narrowest = widest_access;
  unsigned unshared = 0;
  for (int i = 0; i < work.groups.count(); ++i) {
    const placement& place = work.groups.operands[i];
    const bool is_shared = work.groups.rank > 0 && !any_of(place.stride, work.groups.rank,
                                                           [](index_t stride) { return stride != 0; });
    if (!place.is_array() || is_shared || work.reduced.operands[i].stride[last] == 0) continue;
    unshared |= i < 32 ? 1U << i : 0;
    bytes += place.written ? 0 : place.element_bytes * elements;
    narrowest = smaller(narrowest, place.element_bytes * elements);
  }
  return {work.groups.size(),
          work.reduced.size() / work.reduced.extent[last],
          larger(work.reduced.extent[last] / elements, 1),
          larger(bytes, narrowest),
          narrowest,
          total_bytes,
          is_striped,
          keeps_order,
          unshared};
}

/// Small teams spend least on joining, so a team is only as large as it must be: for its threads' shares to
/// stay in the cache, for its accesses to be long enough, and for the device to be full.
SEETHRU_PLANNING inline index_t team_size(const team_job& job, const gpu_limits& device) {
  const plan_tuning& tuning = *device.tuning;
  const index_t all = job.rows * job.vectors;
  index_t team = power_of_two_from(
      smaller(ceil_div(all, larger(tuning.team_thread_bytes / job.vector_bytes, 1)), device.block_size));
  if (!job.is_striped)
    team = larger(team,
                  power_of_two_up_to(smaller(job.vectors / 2, tuning.team_run_bytes / job.narrowest_bytes)));
  while (team < device.block_size && team < all &&
         job.groups * team < tuning.team_threads * device.processors)
    team *= 2;
  if (!job.is_striped) return smaller(team, device.block_size);
  const index_t columns =
      smaller(smaller(job.groups, tuning.team_strip_bytes / job.narrowest_bytes), device.block_size);
  return smaller(team, device.block_size / power_of_two_from(columns));
}

/// The fewest bytes of the groups that share a block, for each of their totals to take under a hundredth.
/// Each of several rows is cut evenly, which may halve its splits.
inline index_t shortest_posted_split(const team_job& job, index_t teams) {
  return (job.rows > 1 ? 256 : 128) * teams * job.total_bytes;
}

/// How many vectors a thread should have in a split, of the `steps` that it would have unsplit.
SEETHRU_PLANNING inline index_t steps_in_a_split(const team_job& job, index_t team, index_t steps,
                                                 const gpu_limits& device) {
  const plan_tuning& tuning = *device.tuning;
  const index_t teams = device.block_size / team;
  const index_t step_bytes = index_t{device.block_size} * job.vector_bytes;
  const index_t set_bytes = steps * step_bytes;
  // With few groups, shorter splits fill the device. But each split's block joins all the others' totals.
  const index_t blocks = tuning.team_threads * device.processors / device.block_size;
  const index_t to_fill =
      larger(set_bytes * ceil_div(job.groups, teams) / blocks, tuning.shortest_split_bytes);
  const auto to_join = static_cast<index_t>(
      std::sqrt(static_cast<double>(set_bytes) * static_cast<double>(tuning.split_join_bytes)));
  const index_t split_bytes =
      larger(larger(smaller(tuning.split_bytes, to_fill), smaller(to_join, tuning.longest_split_bytes)),
             shortest_posted_split(job, teams));
  if (set_bytes <= larger(smaller(tuning.longest_unsplit_bytes, 4 * to_fill), split_bytes)) return steps;
  return ceil_div(split_bytes, step_bytes);
}

/// To keep their order, the rows of a group are taken in one of three ways: long ones a row or less to a
/// split, a few short ones all at once, and many short ones by a thread each.
SEETHRU_PLANNING inline team_plan plan_for_team(const team_job& job, index_t team, const gpu_limits& device) {
  const bool orders_rows = job.keeps_order && job.rows > 1;
  const bool has_long_rows = job.vectors >= index_t{device.block_size} * kernel_tuning::fragment_vectors &&
                             job.vectors * job.vector_bytes >= shortest_posted_split(job, 1);
  const index_t fewest_lanes = team / power_of_two_from(smaller(job.rows, team));
  index_t lanes = larger(
      fewest_lanes, power_of_two_from(smaller(ceil_div(job.vectors, kernel_tuning::fragment_vectors), team)));
  if (orders_rows) lanes = has_long_rows ? team : fewest_lanes;
  const index_t depth = ceil_div(job.vectors, lanes);
  const index_t row_depth = ceil_div(job.rows, team / lanes);

  const index_t steps = steps_in_a_split(job, team, depth * row_depth, device);
  const auto evenly = [](index_t count, index_t most) {
    return ceil_div(count, ceil_div(count, larger(most, 1)));
  };
  const index_t own_depth = orders_rows && lanes < team ? depth : evenly(depth, steps);
  const index_t own_rows = orders_rows && lanes > 1 ? 1 : evenly(row_depth, steps / depth);
  const index_t splits = ceil_div(depth, own_depth) * ceil_div(row_depth, own_rows);
  require(splits <= INT32_MAX / 2, "transform_groups: a group is too large", ": it needs ", splits,
          " blocks");
  return {lowest_bit(team),
          lowest_bit(lanes),
          static_cast<int>(own_depth),
          static_cast<int>(own_rows),
          static_cast<int>(splits),
          job.rows,
          divisor<std::uint32_t>(ceil_div(depth, own_depth)),
          job.unshared};
}

/// Unless teams are striped, one whose group is split is a whole block, as `posted_totals` needs.
SEETHRU_PLANNING inline team_plan plan_teams(const team_job& job, const gpu_limits& device) {
  const team_plan plan = plan_for_team(job, team_size(job, device), device);
  return plan.splits == 1 || job.is_striped ? plan : plan_for_team(job, device.block_size, device);
}

}  // namespace seethru::detail
