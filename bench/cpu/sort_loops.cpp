// The standard library's spellings of the jobs that sort, choose, merge and search. Whole sorts and merges
// take libstdc++'s parallel mode where there is one.
#include <numeric>

#if defined(_OPENMP) && __has_include(<parallel/algorithm>)
#include <parallel/algorithm>
namespace parallel = __gnu_parallel;
#else
namespace parallel = std;  // NOLINT(misc-unused-alias-decls)
#endif

#include "cpu/loops.hpp"
#include "sorting/jobs.hpp"

namespace bench::cpu {
namespace {

using namespace sorting;  // NOLINT(google-build-using-namespace)

template <class Job>
void add_whole_sort() {
  add<Job>([](auto job) {
    std::copy_n(job.in, job.n, job.out);
    parallel::stable_sort(job.out, job.out + job.n);
  });
}

template <class Key>
std::vector<std::pair<Key, std::int32_t>> sorted_pairs(const Key* keys, index_t n, auto value) {
  std::vector<std::pair<Key, std::int32_t>> pairs(n);
  each(n, [&](index_t i) { pairs[i] = {keys[i], static_cast<std::int32_t>(value(i))}; });
  parallel::stable_sort(pairs.begin(), pairs.end(),
                        [](const auto& a, const auto& b) { return a.first < b.first; });
  return pairs;
}

void sort_range(const float* in, float* out, index_t first, index_t end) {
  std::copy(in + first, in + end, out + first);
  std::stable_sort(out + first, out + end);
}

// `before(a, b)` compares two keys.
void first_of_row(const argsort_rows& job, index_t row, index_t k, auto before) {
  const float* const keys = job.in + row * job.columns;
  thread_local std::vector<std::int32_t> order;
  order.resize(job.columns);
  std::iota(order.begin(), order.end(), 0);
  const auto comes_first = [=](int a, int b) {
    return before(keys[a], keys[b]) || (keys[a] == keys[b] && a < b);
  };
  k < job.columns ? std::partial_sort(order.begin(), order.begin() + k, order.end(), comes_first)
                  : std::sort(order.begin(), order.end(), comes_first);
  for (index_t j = 0; j < k; ++j) job.out[row * k + j] = keys[job.positions[row * k + j] = order[j]];
}

void best_of_rows(const top_k_rows& job) {
  each(job.rows, [=](index_t row) { first_of_row(job, row, job.k, std::greater<>{}); }, job.columns);
}

void add_all() {
  add_whole_sort<sort<std::uint32_t>>();
  add_whole_sort<sort<std::int64_t>>();
  add_whole_sort<sort<float>>();
  add_whole_sort<sort<half>>();
  add_whole_sort<sort_by_less>();
  add<argsort>([](auto job) {
    const auto pairs = sorted_pairs(job.in, job.n, std::identity{});
    each(job.n, [&](index_t i) { job.out[i] = pairs[i].second; });
  });
  add<sort_pairs>([](auto job) {
    const auto pairs = sorted_pairs(job.in, job.n, [=](index_t i) { return job.values[i]; });
    each(job.n, [&](index_t i) { std::tie(job.out[i], job.values_out[i]) = pairs[i]; });
  });
  add<sort_rows>([](auto job) {
    each(
        job.rows,
        [=](index_t row) { sort_range(job.in, job.out, row * job.columns, (row + 1) * job.columns); },
        job.columns);
  });
  add<argsort_rows>([](auto job) {
    each(job.rows, [=](index_t row) { first_of_row(job, row, job.columns, std::less<>{}); }, job.columns);
  });
  add<sort_segments>([](auto job) {
    each(job.segments, [=](index_t k) { sort_range(job.in, job.out, job.offsets[k], job.offsets[k + 1]); });
  });
  add<top_k>(best_of_rows);
  add<top_k_rows>(best_of_rows);
  add<median>([](auto job) {
    std::vector<float> copy(job.in, job.in + job.n);
    std::nth_element(copy.begin(), copy.begin() + job.n / 2, copy.end());
    *job.out = copy[job.n / 2];
  });
  add<merge>([](auto job) {
    // NOLINTBEGIN(*-const-cast): the parallel mode does not compile for constant inputs
    auto* const a = const_cast<std::int32_t*>(job.a);
    auto* const b = const_cast<std::int32_t*>(job.b);
    // NOLINTEND(*-const-cast)
    parallel::merge(a, a + job.a_size, b, b + job.b_size, job.out);
  });
  add<lower_bound>([](auto job) {
    each(job.b_size, [=](index_t i) {
      job.out[i] = static_cast<std::int32_t>(std::lower_bound(job.a, job.a + job.a_size, job.b[i]) - job.a);
    });
  });
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::cpu
