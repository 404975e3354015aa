// Searches a sorted input for needles on the CPU, several at once, and in a narrow range where they are
// sorted.
#pragma once

#include <seethru/cpu/each.hpp>
#include <seethru/program/search_job.hpp>

namespace seethru::detail {

/// Answers the needles from `first` up to `end`, which are likely to lie in the `guess`.
template <class Job>
void search_for_tile(const Job& job, index_t first, index_t end, answer_range guess) {
  constexpr int batch = cpu_tuning::needles_at_once;
  for (; first < end; first += batch) {
    plain<typename Job::key> needles[batch];
    for (int k = 0; k < batch; ++k)
      needles[k] = plain<typename Job::key>(job.needle(smaller(first + k, end - 1)));
    if (guess.high - guess.low < job.size && !job.are_within(needles, guess)) guess = {0, job.size};
    index_t answers[batch];
    for (index_t& answer : answers) answer = guess.low;
    detail::search_together(answers, guess.high - guess.low + 1,
                            [&](int k, index_t i) { return job.passes(*needles[k], job.entry(i)); });
    for (int k = 0; k < smaller(end - first, batch); ++k) job.give(first + k, answers[k]);
  }
}

/// `job` is a `search_job`, with some needles.
template <class Job>
void launch_search(const cpu_backend& cpu, const Job& job) {
  if constexpr (Job::keeps_keys) {
    constexpr index_t tile = cpu_tuning::needle_tile;
    cpu.run_batches(ceil_div(job.count, tile), cpu_tuning::task / tile / 8, [&](index_t number) {
      const Job own = job;
      const index_t first = number * tile;
      const index_t end = smaller(first + tile, job.count);
      const bool guesses = job.size > tile;
      detail::search_for_tile(
          own, first, end,
          guesses ? answer_range{own.answer_for(first), own.answer_for(end - 1)} : answer_range{0, job.size});
    });
  } else {
    detail::for_each_index(cpu, job.count, job);
  }
}

}  // namespace seethru::detail
