// A counting sort on the CPU, which moves each element once.
#pragma once

#include <utility>

#include <seethru/backend/cpu/executor.hpp>
#include <seethru/backend/scratch.hpp>
#include <seethru/program/index_jobs.hpp>
#include <seethru/tuning/cpu.hpp>

namespace seethru::detail {

/// `in`, `out` and `offsets` are flat sources, and the outputs share no memory with the inputs. Returns
/// false, having done nothing, if the buckets are too many.
template <class Indices, class In, class Out, class Offsets>
bool try_counting_sort(const cpu_backend& cpu, const index_keys<Indices>& keys, const In& in, index_t size,
                       const Out& out, const Offsets& offsets) {
  const index_t buckets = keys.groups;
  if (buckets > cpu_tuning::counted_buckets) return false;
  const index_t threads = clamped(size / cpu_tuning::task, 1, cpu.threads());
  const index_t share = ceil_div(size, threads);
  const index_t pitch = buckets + 16;  // keeps threads off each other's lines, and counts what is left out
  const scratch_array<index_t> counts(cpu, threads * pitch);
  const auto for_elements = [&](const auto& visit) {
    cpu.run_tasks(threads, [&, keys, visit](index_t thread) {
      index_t* __restrict const own = counts.data() + (thread * pitch);
      for (index_t i = thread * share, end = smaller(i + share, size); i < end; ++i)
        visit(i, keys.key_at(i), own);
    });
  };

  for_elements([](index_t /*position*/, index_t key, index_t* own) { ++own[key]; });
  // Each count becomes the place of that thread's next element of that bucket.
  index_t placed = 0;
  for (index_t k = 0; k <= buckets; ++k) {
    detail::assign(offsets.at(k), std::as_const(placed));
    for (index_t thread = 0; thread < threads; ++thread)
      placed += std::exchange(counts[(thread * pitch) + k], placed);
  }
  for_elements([=](index_t position, index_t key, index_t* own) {
    if (key < buckets) detail::assign(out.at(own[key]++), detail::read(in, position));
  });
  return true;
}

}  // namespace seethru::detail
