// seethru's spellings of the jobs that sort.
#include "harness/ours.hpp"
#include "sorting/jobs.hpp"

namespace bench::sorting {
namespace {

template <class T>
void with_views(executor ex, const sort<T>& job) {
  st::sort(ex, st::view(job.in, job.n), st::view(job.out, job.n));
}

void with_views(executor ex, const argsort& job) {
  st::argsort(ex, st::view(job.in, job.n), st::view(job.out, job.n));
}

void with_views(executor ex, const sort_pairs& job) {
  st::sort_by_key(ex, st::view(job.in, job.n), st::view(job.values, job.n), st::view(job.out, job.n),
                  st::view(job.values_out, job.n));
}

void with_views(executor ex, const sort_by_less& job) {
  st::sort(ex, st::view(job.in, job.n), st::view(job.out, job.n), is_less{});
}

void with_views(executor ex, const sort_rows& job) {
  const st::shape extents{job.rows, job.columns};
  st::sort(ex, st::along(st::view(job.in, extents), 1), st::view(job.out, extents));
}

void with_views(executor ex, const argsort_rows& job) {
  const st::shape extents{job.rows, job.columns};
  const auto columns = st::view(st::counting_iterator<std::int32_t>(0), job.columns);
  st::sort_by_key(ex, st::along(st::view(job.in, extents), 1), columns.broadcast(extents),
                  st::view(job.out, extents), st::view(job.positions, extents));
}

void with_views(executor ex, const sort_segments& job) {
  st::sort(ex, st::segments(st::view(job.in, job.n), st::view(job.offsets, job.segments + 1)),
           st::view(job.out, job.n));
}

void add_all() {
  add<sort<std::uint32_t>>(with_views);
  add<sort<std::int64_t>>(with_views);
  add<sort<float>>(with_views);
  add<sort<half>>(with_views);
  add<argsort>(with_views);
  add<sort_pairs>(with_views);
  add<sort_by_less>(with_views);
  add_with_misaligned<sort_rows>(with_views);
  add<argsort_rows>(with_views);
  add<sort_segments>(with_views);
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::sorting
