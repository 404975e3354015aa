// Chooses how a GPU sorts: by a network, by radix or by merging. Each function returns its kernel's name.
#pragma once

#include <seethru/gpu/kernel/sort_rows.hpp>
#include <seethru/gpu/launch/merge_sort.hpp>
#include <seethru/gpu/launch/radix_sort.hpp>

namespace seethru::detail {

/// The bits of the shortest power of two that holds a group.
inline int row_bits_for(index_t length) {
  return detail::significant_bits(static_cast<std::uint64_t>(length - 1));
}

/// Returns false, having done nothing, if the groups are too long.
template <gpu_backend Backend, class Job, even_groups Groups>
bool try_network_sort(const Backend& gpu, const Job& job, const Groups& groups) {
  using kernel = sort_rows_kernel<Job, Groups>;
  const gpu_limits device = gpu.limits();
  const index_t slots = kernel::items * device.block_size;
  const bool is_cheap =
      (Job::is_invertible ? sizeof(typename kernel::bare_word) : sizeof(typename kernel::word)) <= 4;
  if (groups.length >
      (is_cheap || groups.count == 1 ? slots : smaller(slots, device.tuning->longest_wide_network)))
    return false;
  const int bits = row_bits_for(groups.length);
  detail::launch(gpu, kernel{job, groups, divisor<std::uint32_t>(groups.length), bits},
                 ceil_div(groups.count, slots >> bits), kernel::shared_bytes(device.block_size));
  return true;
}

/// The groups are not empty. `is_apart` says that the job's output is known to share no memory with its
/// input.
template <gpu_backend Backend, class Job, class Groups>
const char* launch_sort(const Backend& gpu, const Job& job, const Groups& groups,
                        [[maybe_unused]] bool is_apart) {
  if constexpr (even_groups<Groups> && fits_a_network<Job>) {
    if (detail::try_network_sort(gpu, job, groups)) return "network";
  }
  if constexpr (std::same_as<Groups, one_group> && Job::bits > 0 && Backend::blocks_always_progress) {
    detail::launch_radix_sort(gpu, job, groups, is_apart);  // and so no merge sort is compiled
    return "radix";
  } else {
    if constexpr (even_groups<Groups> && Job::bits > 0) {
      if (groups.length > detail::merge_tile_size<typename Job::record>(gpu) &&
          detail::suits_radix_sort(gpu, groups)) {
        detail::launch_radix_sort(gpu, job, groups, is_apart);
        return "radix";
      }
    }
    detail::launch_merge_sort(gpu, job, groups);
    return "merge";
  }
}

}  // namespace seethru::detail
