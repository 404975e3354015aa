// seethru's spellings of the ordered jobs.
#include "harness/ours.hpp"
#include "ordered/jobs.hpp"

namespace bench::ordered {
namespace {

void with_views(executor ex, const scan& job) {
  st::inclusive_scan(ex, st::view(job.in, job.n), st::view(job.out, job.n));
}

void with_views(executor ex, const count_small_bytes& job) {
  st::inclusive_scan(ex, st::map(is_small{}, st::view(job.in, job.n)), st::view(job.out, job.n));
}

void with_views(executor ex, const matrix_scan& job) {
  st::inclusive_scan(ex, st::along(st::view(job.in, job.rows, job.columns), job.axis),
                     st::view(job.out, job.rows, job.columns));
}

void with_views(executor ex, const find_newlines& job) {
  st::nonzero_into(ex, st::map(is_newline{}, st::view(job.in, job.n)), st::view(job.out, job.room),
                   st::view(job.count, 1));
}

void with_views(executor ex, const select_positive& job) {
  st::select_if_into(ex, st::view(job.in, job.n), is_positive{}, st::view(job.out, job.room),
                     st::view(job.count, 1));
}

void with_views(executor ex, const segment_sums& job) {
  st::reduce_into(ex, st::segments(st::view(job.in, job.n), st::view(job.offsets, job.segments + 1)),
                  st::view(job.out, job.segments));
}

void with_views(executor ex, const sums_by_key& job) {
  st::reduce_by_key_into(ex, st::view(job.keys, job.n), st::view(job.in, job.n),
                         st::view(job.keys_out, job.room), st::view(job.out, job.room),
                         st::view(job.count, 1));
}

void with_views(executor ex, const histogram& job) {
  st::histogram(ex, st::view(job.in, job.n), 0, 256, st::view(job.out, 256));
}

void add_all() {
  add_with_misaligned<scan>(with_views);
  add_with_misaligned<count_small_bytes>(with_views);
  add_with_misaligned<matrix_scan>(with_views);
  add_with_misaligned<find_newlines>(with_views);
  add_with_misaligned<select_positive>(with_views);
  add_with_misaligned<segment_sums>(with_views);
  add_with_misaligned<sums_by_key>(with_views);
  add_with_misaligned<histogram>(with_views);
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::ordered
