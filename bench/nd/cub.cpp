// CUB's spellings of the N-dimensional jobs that it has a usual way to write.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_transform.cuh>
#include <cub/version.cuh>

#include "flat/cub/peer.hpp"
#include "nd/jobs.hpp"

namespace bench::nd {
namespace {

using flat::peer::add_usual;
using flat::peer::with_scratch;

// Row-major positions in three axes, as offsets. 32 bits are enough, and divide faster.
struct offset_in_box {
  unsigned first, middle, inner, outer_stride, middle_stride, inner_stride;

  BENCH_FN unsigned operator()(unsigned i) const {
    return first + i / inner / middle * outer_stride + i / inner % middle * middle_stride +
           i % inner * inner_stride;
  }
};

template <class T>
auto boxed(const T* array, index_t first, index_t middle, index_t inner, index_t outer_stride,
           index_t middle_stride, index_t inner_stride) {
  const auto narrow = [](index_t value) { return static_cast<unsigned>(value); };
  const offset_in_box offset{narrow(first),        narrow(middle),        narrow(inner),
                             narrow(outer_stride), narrow(middle_stride), narrow(inner_stride)};
  return thrust::make_permutation_iterator(
      array, thrust::make_transform_iterator(thrust::counting_iterator<unsigned>(0), offset));
}

template <class T, class Out>
auto inside(const interior<T, Out>& job) {
  const index_t plane = job.side * job.side;
  return boxed(job.in, plane + job.side + 1, job.side - 2, job.side - 2, plane, job.side, 1);
}

template <class T, class Out>
index_t size_inside(const interior<T, Out>& job) {
  return (job.depth - 2) * (job.side - 2) * (job.side - 2);
}

template <class In, class T>
launcher copying(In in, T* out, index_t n) {
  return [=] {
    device::check(cub::DeviceTransform::Transform(in, out, n, cuda::std::identity{}, device::queue()));
  };
}

struct times {
  unsigned factor;
  BENCH_FN unsigned operator()(unsigned i) const { return i * factor; }
};

template <class In>
launcher summing_rows(In in, float* sums, index_t rows, index_t width) {
  const auto starts = thrust::make_transform_iterator(thrust::counting_iterator<unsigned>(0),
                                                      times{static_cast<unsigned>(width)});
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, sums, rows, starts, starts + 1,
                                           device::queue());
  });
}

template <class T>
void add_copies() {
  add_usual<box_copy<T>>(
      "permutation", [](const box_copy<T>& job) { return copying(inside(job), job.out, size_inside(job)); });
  add_usual<transpose<T>>("permutation", [](const transpose<T>& job) {
    return copying(boxed(job.in, 0, job.columns, job.rows, 0, 1, job.columns), job.out,
                   job.rows * job.columns);
  });
}

void add_all() {
  add_copies<float>();
  add_copies<half>();
  add_copies<std::uint8_t>();
  add_usual<nchw_to_nhwc>("permutation", [](const nchw_to_nhwc& job) {
    const index_t map = job.height * job.width;
    return copying(boxed(job.in, 0, map, job.channels, job.channels * map, 1, map), job.out,
                   job.images * job.channels * map);
  });
  add_usual<box_sum>("permutation", [](const box_sum& job) {
    return with_scratch([=](void* scratch, std::size_t& bytes) {
      return cub::DeviceReduce::Sum(scratch, bytes, inside(job), job.out, size_inside(job), device::queue());
    });
  });
  add_usual<row_sums>(
      "segments", [](const row_sums& job) { return summing_rows(job.in, job.sums, job.rows, job.columns); });
  add_usual<column_sums>("segments of a permutation", [](const column_sums& job) {
    return summing_rows(boxed(job.in, 0, job.columns, job.rows, 0, 1, job.columns), job.sums, job.columns,
                        job.rows);
  });
#if CUB_VERSION >= 300100
  flat::peer::add_unwrapped<row_sums>("fixed-size segments", [](const row_sums& job) {
    return with_scratch([=](void* scratch, std::size_t& bytes) {
      return cub::DeviceSegmentedReduce::Sum(scratch, bytes, job.in, job.sums, job.rows,
                                             static_cast<int>(job.columns), device::queue());
    });
  });
#endif
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::nd
