// The best k of each group on the CPU. Keys that beat a threshold join a list. When that is full it is sorted
// and cut to k, and its last becomes the threshold.
#pragma once

#include <seethru/cpu/sort.hpp>

namespace seethru::detail {

/// Leaves the best `k` of so many `ranks` of `get(rank)` sorted in `list.current`, which holds `capacity` > k
/// records, or all. Ties keep their order.
template <class Job, class Get>
void keep_best(const Job& job, record_buffers<typename Job::record>& list, index_t capacity,
               index_range ranks, const Get& get) {
  const index_t end = ranks.first + ranks.length;
  index_t count = smaller(capacity, ranks.length);
  for (index_t i = 0; i < count; ++i) list.current.set(i, get(ranks.first + i));
  detail::short_sort(job, list, count);
  for (index_t next = ranks.first + count; next < end; detail::short_sort(job, list, count)) {
    const auto threshold = *list.current.get(job.k - 1).key;
    const auto beats = [&](index_t rank) { return job.keys.less(*get(rank).key, threshold); };
    for (count = job.k; next < end && count < capacity;) {
      const index_t screened = smaller(next + cpu_tuning::screened_keys, end);
      int winners = 0;
      for (index_t rank = next; rank < screened; ++rank) winners += beats(rank) ? 1 : 0;
      for (; winners > 0 && next < screened && count < capacity; ++next) {
        list.current.set(count, get(next));
        count += beats(next) ? 1 : 0;
      }
      next = winners > 0 ? next : screened;
    }
  }
}

/// A job for a sort, as in program/sort_job.hpp, that gives the first k of each group.
template <class Job>
struct first_of_sorted : Job {
  void write(const sort_place& at, const typename Job::record& sorted) const {
    if (at.rank < this->k) this->give(at.group, at.rank, *sorted.value);
  }
  bool wants(index_t first, index_t /*end*/) const { return first < this->k; }
};

/// Where groups are few, threads take pieces of them, and the best of each group's pieces then meet.
template <class Job, class Groups>
void keep_best_of_groups(const cpu_backend& cpu, const Job& job, const Groups& groups) {
  using record = typename Job::record;
  const index_t size = groups.count * groups.length;
  const index_t capacity = smaller(larger(2 * job.k, cpu_tuning::counted_run), groups.length);
  const index_t affordable = ((size * Job::element_bytes / 16) + (2 << 20)) / (3 * capacity * record::bytes);
  const record_workers<record> workers(cpu, smaller(affordable, ceil_div(size, cpu_tuning::task)), capacity);
  const index_t pieces = clamped(workers.size() / groups.count, 1, groups.length / capacity);
  const record_scratch<record> finalists(cpu, pieces > 1 ? groups.count * pieces * job.k : 0);

  const auto give = [&](index_t group, const record_buffers<record>& list) {
    for (index_t j = 0; j < job.k; ++j) job.give(group, j, *list.current.get(j).value);
  };
  workers.for_items(groups.count * pieces, ceil_div(cpu_tuning::task, groups.length),
                    [&](index_t item, record_buffers<record> list) {
                      const index_t group = item / pieces;
                      const index_t first = item % pieces * (groups.length / pieces);
                      const index_t length =
                          (item + 1) % pieces == 0 ? groups.length - first : groups.length / pieces;
                      detail::keep_best(job, list, capacity, {first, length},
                                        [&](index_t rank) { return job.read(groups.place(group, rank)); });
                      if (pieces == 1) return give(group, list);
                      for (index_t j = 0; j < job.k; ++j)
                        (*finalists).set((item * job.k) + j, list.current.get(j));
                    });
  workers.for_items(pieces > 1 ? groups.count : 0, 1, [&](index_t group, record_buffers<record> list) {
    detail::keep_best(job, list, capacity, {group * pieces * job.k, pieces * job.k},
                      [&](index_t i) { return (*finalists).get(i); });
    give(group, list);
  });
}

/// `job` is a `top_k_job`, with something to choose. Returns the method's name.
template <class Job>
const char* launch_top_k(const cpu_backend& cpu, const Job& job) {
  if (job.k > job.groups.length / 16 && job.groups.length > cpu_tuning::task)
    return detail::launch_sort(cpu, first_of_sorted<Job>{job}, job.groups, true);
  job.groups.simplified([&](const auto& simple) { detail::keep_best_of_groups(cpu, job, simple); });
  return "threshold";
}

}  // namespace seethru::detail
