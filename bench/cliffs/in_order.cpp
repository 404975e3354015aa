// seethru's spellings of these selections, scans, segments and histograms.
#include "cliffs/jobs.hpp"
#include "harness/ours.hpp"

namespace bench::cliffs {
namespace {

void with_views(executor ex, const select_bytes& job) {
  st::select_into(ex, st::view(job.in, job.n), st::view(job.flags, job.n), st::view(job.out, job.n / 2),
                  st::view(job.count, 1));
}

void with_views(executor ex, const select_columns& job) {
  const auto rows = [](index_t n, auto*... columns) { return st::zip(st::view(columns, n)...); };
  st::select_into(
      ex, rows(job.n, job.keys.in, job.prices.in, job.dates.in, job.kinds.in), st::view(job.flags, job.n),
      rows(job.n / 2, job.keys.out, job.prices.out, job.dates.out, job.kinds.out), st::view(job.count, 1));
}

void with_views(executor ex, const select_rows& job) {
  st::select_into(ex, st::view(job.in, job.n, job.columns), st::view(job.flags, job.n, 1),
                  st::view(job.out, job.n / 2, job.columns), st::view(job.count, 1));
}

void with_views(executor ex, const partition& job) {
  st::partition_into(ex, st::view(job.in, job.n), st::view(job.flags, job.n), st::view(job.out, job.n / 2),
                     st::view(job.rest, job.n / 2), st::view(job.count, 1));
}

void with_views(executor ex, const reversed_scan& job) {
  st::inclusive_scan(ex, st::view(job.in, job.n).flip(0), st::view(job.out, job.n).flip(0));
}

void with_views(executor ex, const half_scan& job) {
  st::inclusive_scan(ex, st::view(job.in, job.n), st::view(job.out, job.n));
}

void with_views(executor ex, const segment_argmax& job) {
  st::reduce_into(ex, st::segments(st::view(job.in, job.n), st::view(job.offsets, job.segments + 1)),
                  st::zip(st::view(job.out, job.segments), st::discard), st::argmax);
}

void with_views(executor ex, const segment_scan& job) {
  st::inclusive_scan(ex, st::segments(st::view(job.in, job.n), st::view(job.offsets, job.segments + 1)),
                     st::view(job.out, job.n));
}

void with_views(executor ex, const sparse_product& job) {
  const auto terms = st::map(st::multiplies{}, st::view(job.in, job.n),
                             st::gather(st::view(job.vector, job.segments), st::view(job.columns, job.n)));
  st::reduce_into(ex, st::segments(terms, st::view(job.offsets, job.segments + 1)),
                  st::view(job.out, job.segments));
}

void with_views(executor ex, const float_histogram& job) {
  st::histogram(ex, st::view(job.in, job.n), 0.0F, 1.0F, st::view(job.out, job.bins));
}

void add_all() {
  add_with_misaligned<select_bytes>(with_views);
  add_with_misaligned<select_columns>(with_views);
  add_with_misaligned<select_rows>(with_views);
  add_with_misaligned<partition>(with_views);
  add_with_misaligned<reversed_scan>(with_views);
  add_with_misaligned<half_scan>(with_views);
  add_with_misaligned<segment_argmax>(with_views);
  add_with_misaligned<segment_scan>(with_views);
  add_with_misaligned<sparse_product>(with_views);
  add_with_misaligned<float_histogram>(with_views);
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::cliffs
