// The whole sorts in Thrust, on its OpenMP system.
#include <thrust/copy.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/system/omp/execution_policy.h>

#include <vector>

#include "cpu/peer.hpp"
#include "sorting/jobs.hpp"

namespace bench::cpu {
namespace {

using namespace sorting;  // NOLINT(google-build-using-namespace)
using thrust::omp::par;

template <class Job, class... Order>
void add_sort(Order... order) {
  add_peer<Job>(column::thrust, "Thrust on OpenMP", [=](const Job& job) {
    thrust::stable_sort(par, job.out, thrust::copy_n(par, job.in, job.n, job.out), order...);
  });
}

void add_all() {
  add_sort<sort<std::uint32_t>>();
  add_sort<sort<std::int64_t>>();
  add_sort<sort<float>>();
  add_sort<sort_by_less>(is_less{});
  add_peer<argsort>(column::thrust, "Thrust on OpenMP", [](const argsort& job) {
    std::vector<float> keys(job.in, job.in + job.n);
    thrust::sequence(par, job.out, job.out + job.n);
    thrust::stable_sort_by_key(par, keys.data(), keys.data() + job.n, job.out);
  });
  add_peer<sort_pairs>(column::thrust, "Thrust on OpenMP", [](const sort_pairs& job) {
    thrust::copy_n(par, job.values, job.n, job.values_out);
    thrust::stable_sort_by_key(par, job.out, thrust::copy_n(par, job.in, job.n, job.out), job.values_out);
  });
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::cpu
