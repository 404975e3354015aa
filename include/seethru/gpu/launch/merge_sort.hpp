// Merges, and merge sorts of groups and segments of any length.
#pragma once

#include <seethru/gpu/kernel/merge.hpp>
#include <seethru/gpu/kernel/sort_segments.hpp>
#include <seethru/gpu/kernel/sort_tiles.hpp>
#include <seethru/gpu/launch/launch.hpp>
#include <seethru/order/radix_key.hpp>
#include <seethru/program/record_scratch.hpp>

namespace seethru::detail {

template <class Record>
int merge_tile_size(const gpu_backend auto& gpu) {
  return merge_items<Record> * gpu.limits().block_size;
}

/// `paths` has room for one more than the `tiles`.
template <gpu_backend Backend, class Pass>
void launch_merge_pass(const Backend& gpu, const Pass& pass, index_t tiles, index_t blocks,
                       const owned_memory& paths) {
  auto* const found = reinterpret_cast<index_t*>(paths.get());
  detail::for_each_index(
      gpu, tiles, find_merge_paths<Pass>{pass, found, detail::merge_tile_size<typename Pass::record>(gpu)});
  detail::launch(gpu, merge_kernel<Pass>{pass, found, blocks}, blocks,
                 detail::merge_tile_bytes<typename Pass::record>(gpu.limits().block_size));
}

/// `job` reads the two `runs` as one input.
template <gpu_backend Backend, class Job>
void launch_merge(const Backend& gpu, const Job& job, run_pair<index_t> runs) {
  const merging_pass<Job> pass{job, runs, detail::merge_tile_size<typename Job::record>(gpu)};
  detail::launch_merge_pass(gpu, pass, pass.count(), pass.count(),
                            detail::scratch_for(gpu, pass.count() + 1, sizeof(index_t)));
}

/// The scratch memory of a merge sort, and its passes once the tiles are sorted.
template <class Record>
class merge_passes {
 public:
  /// For `size` elements, in groups of up to `longest` and in so many `tiles`.
  merge_passes(const gpu_backend auto& gpu, index_t size, index_t longest, index_t tiles)
      : passes_(detail::significant_bits(
            static_cast<std::uint64_t>((longest - 1) / detail::merge_tile_size<Record>(gpu)))),
        even_(gpu, passes_ > 0 ? size : 0),
        odd_(gpu, passes_ > 1 ? size : 0),
        paths_(detail::scratch_for(gpu, passes_ > 0 ? tiles + 1 : 0, sizeof(index_t))) {}

  record_array<Record> sorted_tiles() const { return *even_; }

  template <class Job, class Groups, class Tiles>
  void launch(const gpu_backend auto& gpu, const Job& job, const Groups& groups, const Tiles& tiles,
              index_t blocks) const {
    for (int number = 0; number < passes_; ++number) {
      const sorting_pass<Job, Groups, Tiles> pass{job,
                                                  groups,
                                                  tiles,
                                                  divisor<std::uint64_t>(tiles.size),
                                                  divisor<std::uint32_t>(tiles.size),
                                                  number,
                                                  number % 2 == 0 ? *even_ : *odd_,
                                                  number % 2 == 0 ? *odd_ : *even_};
      detail::launch_merge_pass(gpu, pass, tiles.most(), blocks, paths_);
    }
  }

 private:
  int passes_;
  record_scratch<Record> even_;
  record_scratch<Record> odd_;
  owned_memory paths_;
};

template <gpu_backend Backend, class Job, even_groups Groups>
SEETHRU_PLANNING void launch_merge_sort(const Backend& gpu, const Job& job, const Groups& groups) {
  using record = typename Job::record;
  const int size = detail::merge_tile_size<record>(gpu);
  const counted_tiles tiles{
      {groups.count, groups.length}, divisor<std::uint64_t>(ceil_div(groups.length, size)), size};
  const merge_passes<record> passes(gpu, groups.count * groups.length, groups.length, tiles.most());
  const auto together = static_cast<int>(size / groups.length);
  const sort_tiles_kernel<Job, Groups> kernel{job,
                                              groups,
                                              tiles,
                                              together,
                                              divisor<std::uint32_t>(smaller(groups.length, size)),
                                              passes.sorted_tiles()};
  detail::launch(gpu, kernel, ceil_div(tiles.most(), larger(together, 1)),
                 detail::merge_tile_bytes<record>(gpu.limits().block_size));
  passes.launch(gpu, job, groups, tiles, tiles.most());
}

template <gpu_backend Backend, class Job, class Offsets>
SEETHRU_PLANNING void launch_merge_sort(const Backend& gpu, const Job& job,
                                        const ragged_groups<Offsets>& groups) {
  using record = typename Job::record;
  const gpu_limits device = gpu.limits();
  const int size = detail::merge_tile_size<record>(gpu);
  const index_t window = larger(size * device.tuning->window_percent / 100 / 32, 1) * 32;
  const index_t windows = ceil_div(groups.size, window);
  // Each window lists at most one segment, whose last tile may be nearly empty.
  const index_t capacity = windows + (groups.size / size);
  const merge_passes<record> passes(gpu, groups.size, groups.size, capacity);

  const index_t flag_words = (groups.size / 32) + flagged_pieces::words_for(size) + 1;
  const index_t list_bytes = capacity * sizeof(group_tile);
  const index_t zeroed_bytes = sizeof(listed_tiles::summary) + (flag_words * sizeof(unsigned));
  const owned_memory memory = detail::scratch(gpu, list_bytes + zeroed_bytes);
  gpu.zero(memory.get() + list_bytes, zeroed_bytes);
  auto* const list = reinterpret_cast<group_tile*>(memory.get());
  auto* const summary = reinterpret_cast<listed_tiles::summary*>(list + capacity);
  const segment_windows cut{divisor<std::uint64_t>(window),
                            windows,
                            reinterpret_cast<unsigned*>(summary + 1),
                            {summary, list, capacity, size}};

  detail::launch(gpu, flag_segments_kernel<ragged_groups<Offsets>>{groups, cut},
                 ceil_div(groups.count, device.block_size));
  detail::launch(gpu, sort_segments_kernel<Job>{job, cut, passes.sorted_tiles()}, windows,
                 sort_segments_kernel<Job>::shared_bytes(device.block_size));
  const index_t blocks = device.tuning->merge_waves * sort_tuning::merge_blocks * device.processors;
  passes.launch(gpu, job, dense_groups{}, cut.tiles, smaller(capacity, blocks));
}

}  // namespace seethru::detail
