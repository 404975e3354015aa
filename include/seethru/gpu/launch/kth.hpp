// Finds the kth element of each group on a GPU.
#pragma once

#include <seethru/gpu/kernel/kth.hpp>
#include <seethru/gpu/launch/sort.hpp>

namespace seethru::detail {

template <gpu_backend Backend, class Job, class Groups>
SEETHRU_PLANNING void launch_radix_selection(const Backend& gpu, const Job& job, const Groups& groups) {
  using kernel_type = kth_kernel<Job, Groups>;
  using key = typename kernel_type::key;
  const plan_tuning& tuning = *gpu.limits().tuning;
  const index_t wanted =
      larger(detail::blocks_at_once<kernel_type>(gpu, kernel_type::shared_bytes) / groups.count, 1);
  const index_t longest = clamped(ceil_div(groups.length, wanted), tuning.shortest_kth_split, 1 << 30);
  const index_t split_length = smaller(ceil_div(longest, 256) * 256, groups.length);
  const index_t splits = ceil_div(groups.length, split_length);
  const index_t blocks = groups.count * splits;
  const index_t capacity = ceil_div(split_length, tuning.kept_share);

  const scratch_array<kth_progress<key>> progress(gpu, groups.count);
  const index_t count_words = splits > 1 ? groups.count * 2 * kth_bins : 0;
  const scratch_array<unsigned> words(gpu, count_words + blocks);
  const record_scratch<typename kernel_type::candidate> lists(gpu, blocks * capacity);
  kernel_type kernel{job,
                     groups,
                     job.ranks.k,
                     divisor<std::uint64_t>(splits),
                     static_cast<int>(split_length),
                     static_cast<int>(capacity),
                     progress.data(),
                     words.data(),
                     reinterpret_cast<int*>(words.data() + count_words),
                     *lists,
                     {}};

  const auto all_of_key = detail::lowest_bits<key>(Job::bits);
  for (const bool is_of_rank : {false, true}) {
    for (int left = is_of_rank ? row_bits_for(groups.length) : Job::bits; left > 0; left -= kth_digit_bits) {
      const int shift = larger(left - kth_digit_bits, 0);
      kernel.digit = {is_of_rank,
                      shift,
                      left - shift,
                      is_of_rank ? all_of_key : static_cast<key>(all_of_key ^ detail::lowest_bits<key>(left)),
                      -(index_t{1} << (is_of_rank ? left : 0)),
                      !is_of_rank && left == Job::bits,
                      is_of_rank && shift == 0};
      detail::launch(gpu, kernel, blocks, kernel_type::shared_bytes);
    }
  }
}

/// `job` is a `sort_job` that wants `one_rank`. Returns the kernel's name.
template <gpu_backend Backend, class Job, even_groups Groups>
const char* launch_kth(const Backend& gpu, const Job& job, const Groups& groups) {
  if constexpr (Job::bits == 0) {
    return detail::launch_sort(gpu, job, groups, true);
  } else {
    if constexpr (fits_a_network<Job>) {
      if (detail::try_network_sort(gpu, job, groups)) return "network";
    }
    if (groups.length == 1 ||
        (groups.count > 1 && groups.length <= detail::merge_tile_size<typename Job::record>(gpu))) {
      if constexpr (!std::same_as<Groups, one_group> || !fits_a_network<Job>)
        detail::launch_merge_sort(gpu, job, groups);
      return "merge";
    }
    detail::launch_radix_selection(gpu, job, groups);
    return "digits";
  }
}

}  // namespace seethru::detail
