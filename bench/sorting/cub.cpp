// CUB's and Thrust's spellings of the jobs that sort, merge and search.
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "flat/cub/peer.hpp"
#include "harness/trial.hpp"
#include "sorting/jobs.hpp"

namespace bench::sorting {
namespace {

using flat::peer::add_two_phase;

template <class T>
void add_radix_sort() {
  add_two_phase<sort<T>>("DeviceRadixSort", [](const sort<T>& job, void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, job.in, job.out, static_cast<unsigned>(job.n), 0,
                                          8 * sizeof(T), device::queue());
  });
}

struct times {
  int factor;
  BENCH_FN int operator()(index_t i) const { return static_cast<int>(i) * factor; }
};

// CUB takes only arrays here. They are made once, and not timed.
std::shared_ptr<void> multiples(index_t n, int factor) {
  auto memory = device::allocate(n * sizeof(int));
  generate(static_cast<int*>(memory.get()), n, times{factor});
  return memory;
}

launcher sort_pairs_of_floats(const argsort& job) {
  return flat::peer::with_scratch(
      [job, positions = multiples(job.n, 1), keys = multiples(job.n, 0)](void* scratch, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, job.in, static_cast<float*>(keys.get()),
                                               static_cast<const int*>(positions.get()), job.out,
                                               static_cast<unsigned>(job.n), 0, 32, device::queue());
      });
}

cudaError_t sort_between(const sort_segments& job, void* scratch, std::size_t& bytes) {
  return cub::DeviceSegmentedSort::StableSortKeys(scratch, bytes, job.in, job.out, job.n, job.segments,
                                                  job.offsets, job.offsets + 1, device::queue());
}

launcher sort_each_row(const sort_rows& job) {
  return flat::peer::with_scratch([job, offsets = multiples(job.rows + 1, static_cast<int>(job.columns))](
                                      void* scratch, std::size_t& bytes) {
    return sort_between(
        {{{job.rows * job.columns, job.in, job.out}, job.rows, static_cast<const int*>(offsets.get())}},
        scratch, bytes);
  });
}

launcher search_each(const lower_bound& job) {
  return [=] {
    thrust::lower_bound(thrust::cuda::par_nosync.on(device::queue()), job.a, job.a + job.a_size, job.b,
                        job.b + job.b_size, job.out);
  };
}

void add_all() {
  add_radix_sort<std::uint32_t>();
  add_radix_sort<std::int64_t>();
  add_radix_sort<float>();
  add_radix_sort<half>();
  flat::peer::add_usual<argsort>("DeviceRadixSort", sort_pairs_of_floats);
  add_two_phase<sort_pairs>("DeviceRadixSort", [](const sort_pairs& job, void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, job.in, job.out, job.values, job.values_out,
                                           static_cast<unsigned>(job.n), 0, 64, device::queue());
  });
  add_two_phase<sort_by_less>(
      "DeviceMergeSort", [](const sort_by_less& job, void* scratch, std::size_t& bytes) {
        return cub::DeviceMergeSort::StableSortKeysCopy(
            scratch, bytes, job.in, job.out, static_cast<unsigned>(job.n), is_less{}, device::queue());
      });
  flat::peer::add_usual<sort_rows>("DeviceSegmentedSort", sort_each_row);
  add_two_phase<sort_segments>("DeviceSegmentedSort", sort_between);
  add_two_phase<merge>("DeviceMerge", [](const merge& job, void* scratch, std::size_t& bytes) {
    return cub::DeviceMerge::MergeKeys(scratch, bytes, job.a, static_cast<int>(job.a_size), job.b,
                                       static_cast<int>(job.b_size), job.out, cuda::std::less<>{},
                                       device::queue());
  });
  flat::peer::add_usual<lower_bound>("thrust::lower_bound", search_each);
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::sorting
