// CUB's spellings of the ordered jobs.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>

#include "flat/cub/peer.hpp"
#include "ordered/jobs.hpp"

namespace bench::ordered {
namespace {

using flat::peer::add_two_phase;

struct small_as_int {
  BENCH_FN int operator()(std::uint8_t byte) const { return is_small{}(byte) ? 1 : 0; }
};

void add_all() {
  add_two_phase<scan>("DeviceScan", [](const scan& job, void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, job.in, job.out, static_cast<unsigned>(job.n),
                                         device::queue());
  });
  add_two_phase<count_small_bytes>(
      "DeviceScan", [](const count_small_bytes& job, void* scratch, std::size_t& bytes) {
        return cub::DeviceScan::InclusiveSum(scratch, bytes,
                                             thrust::make_transform_iterator(job.in, small_as_int{}), job.out,
                                             static_cast<unsigned>(job.n), device::queue());
      });
  add_two_phase<find_newlines>(
      "DeviceSelect::Flagged", [](const find_newlines& job, void* scratch, std::size_t& bytes) {
        return cub::DeviceSelect::Flagged(scratch, bytes, thrust::counting_iterator<int>(0),
                                          thrust::make_transform_iterator(job.in, is_newline{}), job.out,
                                          job.count, job.n, device::queue());
      });
  add_two_phase<select_positive>("DeviceSelect::If",
                                 [](const select_positive& job, void* scratch, std::size_t& bytes) {
                                   return cub::DeviceSelect::If(scratch, bytes, job.in, job.out, job.count,
                                                                job.n, is_positive{}, device::queue());
                                 });
  add_two_phase<segment_sums>(
      "DeviceSegmentedReduce", [](const segment_sums& job, void* scratch, std::size_t& bytes) {
        return cub::DeviceSegmentedReduce::Sum(scratch, bytes, job.in, job.out, job.segments, job.offsets,
                                               job.offsets + 1, device::queue());
      });
  add_two_phase<sums_by_key>("ReduceByKey", [](const sums_by_key& job, void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, job.keys, job.keys_out, job.in, job.out, job.count,
                                          cuda::std::plus<>{}, static_cast<unsigned>(job.n), device::queue());
  });
  add_two_phase<histogram>("HistogramEven", [](const histogram& job, void* scratch, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, job.in, job.out, 257, 0, 256, job.n,
                                               device::queue());
  });
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::ordered
