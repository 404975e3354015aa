// Searches a sorted input for needles on a GPU.
#pragma once

#include <seethru/gpu/kernel/search.hpp>
#include <seethru/gpu/launch/launch.hpp>
#include <seethru/program/record_scratch.hpp>

namespace seethru::detail {

/// `job` is a `search_job`, with some needles.
template <gpu_backend Backend, class Job>
void launch_search(const Backend& gpu, const Job& job) {
  if constexpr (Job::keeps_keys) {
    using kernel = search_kernel<Job>;
    const int tile_size = kernel::items * gpu.limits().block_size;
    const index_t tiles = ceil_div(job.count, tile_size);
    const int bytes = kernel::gaps::of(static_cast<int>(smaller(job.size, kernel::most_splitters))) *
                      sizeof(typename kernel::key);
    const index_t blocks = smaller(tiles, detail::blocks_at_once<kernel>(gpu, bytes));

    const index_t guess_count = job.size > kernel::most_splitters && tiles > 1 ? tiles + 1 : 0;
    const owned_memory memory = detail::scratch_for(gpu, guess_count, sizeof(index_t));
    auto* const guesses = reinterpret_cast<index_t*>(memory.get());
    detail::for_each_index(gpu, guess_count, guess_ranges<Job>{job, tile_size, guesses});
    detail::launch(gpu, kernel{job, guesses, blocks}, blocks, bytes);
  } else {
    detail::for_each_index(gpu, job.count, job);
  }
}

}  // namespace seethru::detail
