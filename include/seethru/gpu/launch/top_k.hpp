// Finds the best k of each group on a GPU.
#pragma once

#include <seethru/gpu/kernel/top_k.hpp>
#include <seethru/gpu/kernel/top_k_batches.hpp>
#include <seethru/gpu/kernel/top_k_rows.hpp>
#include <seethru/gpu/launch/sort.hpp>

namespace seethru::detail {

/// Returns false, having done nothing, if the groups are too long or too many are wanted.
template <gpu_backend Backend, class Job>
bool try_top_k_of_rows(const Backend& gpu, const Job& job) {
  using kernel = top_k_rows_kernel<Job>;
  const gpu_limits device = gpu.limits();
  const int bits = larger(row_bits_for(job.groups.length), int{kernel::fan_bits});
  const index_t rows = index_t{kernel::fan * device.block_size} >> bits;
  if (rows == 0 || job.k * ceil_div(bits, kernel::fan_bits) > device.tuning->most_replays) return false;
  const int bytes = kernel::shared_bytes(device.block_size, static_cast<int>(rows * job.k));
  if (bytes > smaller(device.shared_bytes, device.large_shared_bytes)) return false;
  detail::launch(gpu,
                 kernel{job, divisor<std::uint32_t>(job.groups.length), bits, divisor<std::uint32_t>(job.k)},
                 ceil_div(job.groups.count, rows), bytes);
  return true;
}

template <gpu_backend Backend, class Job>
void launch_heats(const Backend& gpu, const heat_levels<Job>& levels) {
  using kernel = heats_kernel<Job>;
  const int slots = kernel::items * gpu.limits().block_size;
  for (int level = 0; level < levels.top; ++level) {
    const index_t tiles = ceil_div(levels.length(level), slots);
    detail::launch(gpu, kernel{levels, level, divisor<std::uint64_t>(tiles)}, levels.job.groups.count * tiles,
                   kernel::gaps::of(slots) * sizeof(typename kernel::key));
  }
}

template <gpu_backend Backend, class Job>
SEETHRU_PLANNING void launch_shortlists(const Backend& gpu, const heat_levels<Job>& levels) {
  using kernel = top_k_kernel<Job>;
  const gpu_limits device = gpu.limits();
  const index_t groups = levels.job.groups.count;
  const index_t k = levels.job.k;
  const index_t splits =
      levels.top > 0
          ? power_of_two_up_to(smaller(device.processors / groups, k / device.tuning->fewest_split_heats))
          : 1;
  const auto most_heats = static_cast<int>(smaller(2 * k, kernel::largest_k(device.block_size)));
  const workspace memory =
      splits > 1
          ? workspace(gpu, 2 * groups, record_array<typename Job::record>::bytes_for(groups * splits * k))
          : workspace();
  detail::launch(
      gpu,
      kernel{levels, most_heats, lowest_bit(splits), memory.tickets(), {memory.data(), groups * splits * k}},
      groups * splits, kernel::shared_bytes(device.block_size, most_heats));
}

/// Where k is at most a thousandth, a batch and its copy are kept to 4% of the input.
template <gpu_backend Backend, class Job>
SEETHRU_PLANNING void sort_candidates(const Backend& gpu, const heat_levels<Job>& levels) {
  using record = typename Job::record;
  const Job& job = levels.job;
  const index_t room = job.groups.length / (50 * index_t{record::bytes}) * Job::element_bytes;
  const index_t longest = job.k * 1000 <= job.groups.length ? larger(room, 2 * job.k) : largest_index;
  const record_scratch<record> best(gpu, job.groups.count * job.k);
  const record_scratch<record> best_above(gpu, levels.top > 0 ? job.groups.count * job.k : 0);

  candidate_batch<Job> batch{levels, 0, 0, *best_above, *best};
  for (batch.level = levels.top; batch.level >= 0; --batch.level) {
    batch = {levels, batch.level, 0, batch.best_above, batch.best};
    const index_t candidates = batch.level == levels.top ? levels.length(batch.level) : job.k * heat_size;
    while (batch.first < candidates) {
      const index_t taken = smaller(candidates - batch.first, longest - batch.kept());
      const dense_groups groups{job.groups.count, batch.kept() + taken};
      const bool goes_by_radix = Job::bits > 0 && taken == job.groups.length && levels.top == 0 &&
                                 detail::suits_radix_sort(gpu, groups);
      if constexpr (Job::bits > 0) {
        if (goes_by_radix) detail::launch_radix_sort(gpu, batch, groups, true);
      }
      if (!goes_by_radix) detail::launch_merge_sort(gpu, batch, groups);
      batch.first += taken;
    }
  }
  detail::for_each_index(gpu, job.groups.count * job.k,
                         give_best<Job>{job, batch.best, divisor<std::uint64_t>(job.k)});
}

/// `job` is a `top_k_job`, with something to choose. Returns the kernel's name.
template <gpu_backend Backend, class Job>
SEETHRU_PLANNING const char* launch_top_k(const Backend& gpu, const Job& job) {
  if (detail::try_top_k_of_rows(gpu, job)) return "tournament";

  // A level pays while it leaves most heats out.
  const int block_size = gpu.limits().block_size;
  heat_levels<Job> levels{job};
  while (levels.length(levels.top) > block_size && levels.length(levels.top + 1) >= 2 * job.k) ++levels.top;
  // Smaller heats then make the top fit in one shortlist. They leave over half of that, and so k or more.
  const bool fits_a_block = job.k <= top_k_kernel<Job>::largest_k(block_size);
  const int more_bits =
      row_bits_for(ceil_div(levels.length(levels.top), shortlist<Job>::capacity(block_size)));
  if (fits_a_block && more_bits > 0) levels = {job, levels.top + 1, more_bits};
  const owned_memory winners =
      detail::scratch_for(gpu, levels.keys_below(levels.top + 1), sizeof(*levels.winners));
  levels.winners = reinterpret_cast<decltype(levels.winners)>(winners.get());
  detail::launch_heats(gpu, levels);

  if (!fits_a_block) {
    detail::sort_candidates(gpu, levels);
    return "batches";
  }
  detail::launch_shortlists(gpu, levels);
  return "heats";
}

}  // namespace seethru::detail
