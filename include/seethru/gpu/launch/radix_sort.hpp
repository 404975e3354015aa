// Sorts long, dense groups by radix, one after another.
#pragma once

#include <seethru/gpu/kernel/radix_pass.hpp>
#include <seethru/gpu/launch/launch.hpp>
#include <seethru/program/record_scratch.hpp>

namespace seethru::detail {

template <gpu_backend Backend, class Groups>
bool suits_radix_sort(const Backend& gpu, const Groups& groups) {
  return groups.is_dense() && detail::blocks_may_wait(gpu) && gpu.limits().block_size == radix_bins &&
         (groups.count == 1 || groups.length >= gpu.limits().tuning->shortest_radix_row);
}

/// Unless the job's input `is_apart` from its output, no pass may both read the one and write the other.
template <gpu_backend Backend, class Job>
SEETHRU_PLANNING void launch_radix_sort(const Backend& gpu, const Job& job, const dense_groups& groups,
                                        bool is_apart) {
  using counting = radix_count_kernel<Job>;
  using passing = radix_pass_kernel<Job>;
  using record = typename Job::record;
  constexpr int pass_bytes = sizeof(typename passing::shared_memory);
  const int fewest_passes = is_apart ? 1 : 2;
  const int passes = larger(int{counting::digits}, fewest_passes);
  const index_t tiles = ceil_div(groups.length, passing::tile_size);
  const index_t portion = larger(
      smaller(gpu.limits().tuning->radix_portion, digit_look_back::count_limit - 1) / passing::tile_size, 1);
  const index_t portions = ceil_div(tiles, portion);

  // The schedule, the counts and each launch's ticket are zeroed together. The bases and statuses follow.
  constexpr index_t bins = counting::digits * radix_bins;
  const index_t zeroed_bytes =
      padded_to_access(sizeof(radix_schedule) + (((2 * bins) + (passes * portions)) * sizeof(unsigned)));
  const index_t base_count = (portions + 1) * passes * radix_bins;
  const record_scratch<record> even(gpu, passes > 1 ? groups.length : 0);
  const record_scratch<record> odd(gpu, passes > 2 ? groups.length : 0);
  const owned_memory memory = detail::scratch(
      gpu, zeroed_bytes + (base_count * sizeof(index_t)) + (tiles * radix_bins * sizeof(unsigned)));
  auto* const schedule = reinterpret_cast<radix_schedule*>(memory.get());
  auto* const counts = reinterpret_cast<unsigned*>(schedule + 1);
  auto* const bases = reinterpret_cast<index_t*>(memory.get() + zeroed_bytes);

  const index_t counting_blocks =
      larger(smaller(ceil_div(groups.length, counting::items * radix_bins),
                     detail::blocks_at_once<counting>(gpu, counting::shared_bytes)),
             ceil_div(groups.length, INT32_MAX));
  const index_t passing_blocks = detail::blocks_at_once<passing>(gpu, pass_bytes);
  for (index_t group = 0; group < groups.count; ++group) {
    const radix_sort_state sort{group, {group * groups.length, groups.length},          schedule,
                                bases, reinterpret_cast<unsigned*>(bases + base_count), tiles};
    gpu.zero(schedule, zeroed_bytes);
    detail::launch(gpu, counting{job, sort, {counts, bins}, counting_blocks, fewest_passes}, counting_blocks,
                   counting::shared_bytes);
    for (index_t step = 0; step < passes * portions; ++step) {
      const auto pass = static_cast<int>(step / portions);
      const index_t first_tile = step % portions * portion;
      const auto count = static_cast<int>(smaller(tiles - first_tile, portion));
      index_t* const own_bases = bases + (((step % portions * passes) + pass) * radix_bins);
      const passing kernel{job,
                           sort,
                           pass,
                           pass % 2 == 0 ? *odd : *even,
                           pass % 2 == 0 ? *even : *odd,
                           first_tile,
                           count,
                           counts + (2 * bins) + step,
                           own_bases,
                           own_bases + (passes * radix_bins)};
      detail::launch(gpu, kernel, smaller(count, passing_blocks), pass_bytes);
    }
  }
}

}  // namespace seethru::detail
