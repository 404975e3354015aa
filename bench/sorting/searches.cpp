// seethru's spellings of the jobs that choose, merge and search.
#include "harness/ours.hpp"
#include "sorting/jobs.hpp"

namespace bench::sorting {
namespace {

void with_views(executor ex, const top_k& job) {
  st::top_k(ex, st::view(job.in, job.columns), job.k, st::view(job.out, job.k),
            st::view(job.positions, job.k));
}

void with_views(executor ex, const top_k_rows& job) {
  st::top_k(ex, st::along(st::view(job.in, job.rows, job.columns), 1), job.k,
            st::view(job.out, job.rows, job.k), st::view(job.positions, job.rows, job.k));
}

void with_views(executor ex, const median& job) {
  st::kth(ex, st::view(job.in, job.n), job.n / 2, st::view(job.out, 1));
}

void with_views(executor ex, const merge& job) {
  st::merge(ex, st::view(job.a, job.a_size), st::view(job.b, job.b_size),
            st::view(job.out, job.a_size + job.b_size));
}

void with_views(executor ex, const lower_bound& job) {
  st::lower_bound(ex, st::view(job.a, job.a_size), st::view(job.b, job.b_size),
                  st::view(job.out, job.b_size));
}

void add_all() {
  add<top_k>(with_views);
  add<top_k_rows>(with_views);
  add<median>(with_views);
  add_with_misaligned<merge>(with_views);
  add<lower_bound>(with_views);
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::sorting
