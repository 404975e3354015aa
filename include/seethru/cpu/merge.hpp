// Merges on all the CPU's threads.
#pragma once

#include <seethru/backend/cpu/executor.hpp>
#include <seethru/cpu/short_sort.hpp>
#include <seethru/program/sort_groups.hpp>

namespace seethru::detail {

/// Merges the part of two runs that ends up from `first` up to `end`.
template <class Job, class Get, class Put>
void merge_part(const Job& job, const run_pair<index_t>& runs, index_t first, index_t end, const Get& get,
                const Put& put) {
  detail::merge_from(job, runs, detail::merge_path(runs, first, job, get), first, end, get, put);
}

/// `job` reads the two `runs` as one input.
template <class Job>
void launch_merge(const cpu_backend& cpu, const Job& job, run_pair<index_t> runs) {
  cpu.run_tasks(ceil_div(runs.end, cpu_tuning::task), [&](index_t task) {
    const Job own = job;
    const index_t first = task * cpu_tuning::task;
    detail::merge_part(
        own, runs, first, smaller(first + cpu_tuning::task, runs.end),
        [&](index_t i) { return own.read({i, 0, i}); },
        [&](index_t i, const auto& x) { own.write({i, 0, i}, x); });
  });
}

}  // namespace seethru::detail
