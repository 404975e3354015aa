// What is written today to sum by index: CUB's sort and reduction, or else plain atomics.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

#include <bit>

#include "flat/cub/peer.hpp"
#include "indexed/jobs.hpp"

namespace bench::indexed {
namespace {

struct place_sum {
  const std::int32_t *groups, *count;
  const float* sums;
  float* out;
  __device__ void operator()(index_t k) const {
    if (k < *count) out[groups[k]] = sums[k];
  }
};

void clear_sums(const row_sums& job) {
  device::check(cudaMemsetAsync(job.out, 0, job.groups * sizeof(float), device::queue()));
}

// It is told how many bits the indices have.
launcher sort_and_reduce(const sums& job) {
  const auto memory = device::allocate((2 * (job.n + job.groups) + 1) * sizeof(float));
  auto* const keys = static_cast<std::int32_t*>(memory.get());
  auto* const groups = keys + job.n;
  auto* const values = reinterpret_cast<float*>(groups + job.groups);
  auto* const totals = values + job.n;
  auto* const count = reinterpret_cast<std::int32_t*>(totals + job.groups);
  const auto n = static_cast<unsigned>(job.n);
  const int bits = 32 - std::countl_zero(static_cast<unsigned>(job.groups - 1));
  const launcher sort = flat::peer::with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, job.indices, keys, job.in, values, n, 0, bits,
                                           device::queue());
  });
  const launcher reduce = flat::peer::with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys, groups, values, totals, count,
                                          cuda::std::plus<>{}, n, device::queue());
  });
  return [=, kept = memory] {
    sort();
    reduce();
    clear_sums(job);
    device::for_each_index(job.groups, place_sum{groups, count, totals, job.out});
  };
}

constexpr index_t most_shared_groups = 8'192;

// Few groups are summed in shared memory first.
__global__ void add_atomically(row_sums job) {
  __shared__ float own[most_shared_groups];
  const index_t shared = job.groups <= most_shared_groups ? job.groups : 0;
  for (index_t k = threadIdx.x; k < shared; k += blockDim.x) own[k] = 0;
  __syncthreads();
  for (index_t i = blockIdx.x * blockDim.x + threadIdx.x; i < job.n; i += gridDim.x * blockDim.x) {
    if (shared > 0) {
      atomicAdd(own + job.indices[i], job.in[i]);
    } else {
      atomicAdd(job.out + job.indices[i], job.in[i]);
    }
  }
  __syncthreads();
  for (index_t k = threadIdx.x; k < shared; k += blockDim.x) atomicAdd(job.out + k, own[k]);
}

void add_all() {
  flat::peer::add_usual<sums>("DeviceRadixSort and ReduceByKey", sort_and_reduce);
  add_spelling<sums_in_any_order>(column::loop, "plain atomics", [](const sums_in_any_order& job) {
    return [=] {
      clear_sums(job);
      add_atomically<<<1024, 1024, 0, device::queue()>>>(job);
    };
  });
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::indexed
