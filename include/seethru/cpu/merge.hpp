// Merges on the CPU. The merge path cuts them among threads, and again within each.
#pragma once

#include <seethru/backend/cpu/executor.hpp>
#include <seethru/program/merge_path.hpp>
#include <seethru/program/sort_groups.hpp>
#include <seethru/tuning/cpu.hpp>

namespace seethru::detail {

/// Part of a merge. It has reached `a` and `b` in the two runs, and gives the records from `next` up to
/// `end`.
struct merge_cursor {
  index_t a;
  index_t b;
  index_t next;
  index_t end;

  /// So many steps need no test.
  index_t safe_steps(const run_pair<index_t>& runs) const {
    return smaller(end - next, smaller(runs.middle - a, runs.end - b));
  }

  /// It has no branch on the data, which would be guessed wrong half the time.
  template <class Job, class Get, class Put>
  void step(const Job& job, const Get& get, const Put& put) {
    const decltype(get(a)) heads[] = {get(a), get(b)};
    const index_t takes_b = job.less(heads[1], heads[0]) ? 1 : 0;
    put(next++, heads[takes_b]);
    a += 1 - takes_b;
    b += takes_b;
  }

  template <class Job, class Get, class Put>
  void finish(const Job& job, const run_pair<index_t>& runs, const Get& get, const Put& put) {
    for (index_t steps = 0; (steps = safe_steps(runs)) > 0;) {
      while (steps-- > 0) step(job, get, put);
    }
    for (index_t rest = a < runs.middle ? a : b; next < end; ++next) put(next, get(rest++));
  }
};

/// Calls `put(index, record)` for the part of two merged runs from `first` up to `end`.
template <class Job, class Get, class Put>
void merge_part(const Job& job, const run_pair<index_t>& runs, index_t first, index_t end, const Get& get,
                const Put& put) {
  const auto cursor = [&](index_t from, index_t to) {
    const index_t path = detail::merge_path(runs, from, job, get);
    return merge_cursor{path, from + runs.middle - path, from, to};
  };
  if (end - first < cpu_tuning::shortest_cut_merge) return cursor(first, end).finish(job, runs, get, put);

  [&]<index_t... Ks>(std::integer_sequence<index_t, Ks...> /*parts*/) {
    const index_t share = (end - first) / cpu_tuning::merges_at_once;
    merge_cursor parts[] = {cursor(
        first + (Ks * share), Ks + 1 < cpu_tuning::merges_at_once ? first + ((Ks + 1) * share) : end)...};
    for (index_t steps = share; steps > 0;) {
      ((steps = smaller(steps, parts[Ks].safe_steps(runs))), ...);
      for (index_t k = 0; k < steps; ++k) (parts[Ks].step(job, get, put), ...);
    }
    (parts[Ks].finish(job, runs, get, put), ...);
  }(std::make_integer_sequence<index_t, cpu_tuning::merges_at_once>{});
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
