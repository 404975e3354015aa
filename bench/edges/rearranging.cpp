// seethru's spellings of the jobs that put elements or bits in other places.
#include "edges/jobs.hpp"
#include "harness/ours.hpp"

namespace bench::edges {
namespace {

void with_views(executor ex, const reflected_pad& job) {
  const st::shape margins{job.margin, job.margin};
  const auto padded = st::pad(st::view(job.in, job.rows, job.columns), margins, margins, st::border::reflect);
  st::copy(ex, padded, st::view(job.out, padded.shape()));
}

void with_views(executor ex, const roll& job) {
  st::copy(ex, st::roll(st::roll(st::view(job.in, job.rows, job.columns), job.down, 0), job.across, 1),
           st::view(job.out, job.rows, job.columns));
}

void with_views(executor ex, const concat& job) {
  const auto joined = st::concat(1, st::view(job.left, job.rows, job.left_columns),
                                 st::view(job.right, job.rows, job.right_columns));
  st::copy(ex, joined, st::view(job.out, joined.shape()));
}

void with_views(executor ex, const take_rows& job) {
  st::copy(ex, st::take(st::view(job.in, job.rows, job.columns), st::view(job.chosen, job.rows)),
           st::view(job.out, job.rows, job.columns));
}

void with_views(executor ex, const put_rows& job) {
  st::copy(ex, st::view(job.in, job.rows, job.columns),
           st::take(st::view(job.out, job.rows, job.columns), st::view(job.chosen, job.rows)));
}

void with_views(executor ex, const valid_sum& job) {
  const index_t end = job.first_bit + job.n;
  const auto valid = st::unpack_bits(st::view(job.bitmap, (end + 7) / 8)).slice(0, job.first_bit, end);
  st::reduce_into(ex, st::masked(st::view(job.in, job.n), valid), st::view(job.out, 1));
}

struct is_positive {
  BENCH_FN bool operator()(float x) const { return x > 0; }
};

void with_views(executor ex, const compare_to_bits& job) {
  st::copy(ex, st::pack_bits(st::map(is_positive{}, st::view(job.in, job.n))), st::view(job.out, job.n / 8));
}

void add_all() {
  add_with_misaligned<reflected_pad>(with_views);
  add_with_misaligned<roll>(with_views);
  add_with_misaligned<concat>(with_views);
  add_with_misaligned<take_rows>(with_views);
  add_with_misaligned<put_rows>(with_views);
  add_with_misaligned<valid_sum>(with_views);
  add_with_misaligned<compare_to_bits>(with_views);
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::edges
