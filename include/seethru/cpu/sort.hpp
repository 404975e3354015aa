// Sorts groups on the CPU. A thread takes each short one, and all threads take each long one in turn.
#pragma once

#include <seethru/cpu/long_sort.hpp>

namespace seethru::detail {

inline index_range indices_of_group(const dense_groups& groups, index_t k) {
  return {k * groups.length, groups.length};
}
template <class Offsets>
index_range indices_of_group(const ragged_groups<Offsets>& groups, index_t k) {
  return groups.segment(k);
}

/// `positions` says where each index lies, as even groups do.
template <class Job, class Groups, class Positions>
void sort_each_group(const cpu_backend& cpu, const Job& job, const Groups& groups, const Positions& positions,
                     index_t size) {
  using record = typename Job::record;
  index_t longest = 0;
  for (index_t k = 0; k < (even_groups<Groups> ? 1 : groups.count); ++k)
    longest = larger(longest, detail::indices_of_group(groups, k).length);

  // Beyond a few MiB, the threads' own buffers take what is left of two copies, and a little more.
  const index_t capacity = smaller(longest, cpu_tuning::sorted_bytes / record::bytes);
  const index_t spare =
      (longest > capacity ? size - longest : size) + (size / 40) + ((1 << 20) / record::bytes);
  const record_workers<record> workers(
      cpu, smaller(spare / larger(capacity, 1), ceil_div(size, cpu_tuning::task / 4)), capacity);
  const long_sorter<Job> sorter(cpu, job, workers, longest > capacity ? longest : 0);

  const auto with_group = [&](index_t k, const auto& sort) {
    const index_range all = detail::indices_of_group(groups, k);
    const auto place = [=, &positions](index_t rank) {
      return sort_place{positions.position(all.first + rank), k, rank};
    };
    sort(
        all.length, [=, &job](index_t rank) { return job.read(place(rank)); },
        [=, &job](index_t rank, const record& x) { job.write(place(rank), x); });
  };
  const index_t batch = larger(cpu_tuning::task / 8 / ceil_div(size, groups.count), 1);
  workers.for_items(groups.count, batch, [&](index_t k, const record_buffers<record>& buffers) {
    with_group(k, [&](index_t length, const auto& get, const auto& put) {
      if (length <= capacity) detail::sort_in_cache(job, buffers, {0, length}, get, put);
    });
  });
  for (index_t k = 0; k < groups.count && longest > capacity; ++k) {
    with_group(k, [&](index_t length, const auto& get, const auto& put) {
      if (length > capacity) sorter.sort(length, get, put);
    });
  }
}

/// The groups are not empty. Returns the method's name.
template <class Job, class Groups>
const char* launch_sort(const cpu_backend& cpu, const Job& job, const Groups& groups, bool /*is_apart*/) {
  if constexpr (even_groups<Groups>) {
    groups.simplified([&](const auto& simple) {
      detail::sort_each_group(cpu, job, simple, simple, groups.count * groups.length);
    });
  } else {
    detail::sort_each_group(cpu, job, groups, dense_groups{}, groups.size);
  }
  return Job::bits > 0 ? "radix" : "merge";
}

/// A radix sort leaves out the bins that the job does not want.
template <class Job, even_groups Groups>
const char* launch_kth(const cpu_backend& cpu, const Job& job, const Groups& groups) {
  return detail::launch_sort(cpu, job, groups, true);
}

}  // namespace seethru::detail
