// seethru's spellings of these copies, and of the reductions along an axis.
#include "cliffs/jobs.hpp"
#include "harness/ours.hpp"

namespace bench::cliffs {
namespace {

void with_views(executor ex, const stencil& job) {
  const st::shape inner{job.depth - 2, job.side - 2, job.side - 2};
  const auto at = [&](int z, int y, int x) {
    return st::view(job.in, job.depth, job.side, job.side).box({z, y, x}, inner);
  };
  st::copy(ex,
           st::map(laplacian{}, at(1, 1, 1), at(0, 1, 1), at(2, 1, 1), at(1, 0, 1), at(1, 2, 1), at(1, 1, 0),
                   at(1, 1, 2)),
           st::view(job.out, job.depth, job.side, job.side).box({1, 1, 1}, inner));
}

template <class T>
void with_views(executor ex, const blur<T>& job) {
  const st::shape inner{job.rows - 2, job.columns - 2};
  const auto at = [&](int y, int x) { return st::view(job.in, job.rows, job.columns).box({y, x}, inner); };
  st::copy(ex,
           st::map(binomial{}, at(0, 0), at(0, 1), at(0, 2), at(1, 0), at(1, 1), at(1, 2), at(2, 0), at(2, 1),
                   at(2, 2)),
           st::view(job.out, inner));
}

void with_views(executor ex, const scale_bias& job) {
  st::copy(ex,
           st::map(scaled_and_biased{}, st::view(job.in, job.rows, job.columns),
                   st::view(job.row_scales, job.rows, 1), st::view(job.column_biases, job.columns)),
           st::view(job.out, job.rows, job.columns));
}

void with_views(executor ex, const planes_to_pixels& job) {
  st::copy(ex, st::view(job.in, 3, job.n).transpose(), st::view(job.out, job.n, 3));
}

void with_views(executor ex, const rotate_pixels& job) {
  st::copy(ex, st::view(job.in, job.rows, job.columns, 3).permute(1, 0, 2).flip(0),
           st::view(job.out, job.columns, job.rows, 3));
}

void with_views(executor ex, const gather_rows& job) {
  const auto places = st::map(in_row{job.columns}, st::view(job.chosen, job.rows, 1), st::iota(job.columns));
  st::copy(ex, st::gather(st::view(job.in, job.rows, job.columns), places),
           st::view(job.out, job.rows, job.columns));
}

void with_views(executor ex, const half_column_sums& job) {
  st::reduce_into(ex, st::along(st::view(job.in, job.rows, job.columns), 0), st::view(job.out, job.columns));
}

void with_views(executor ex, const axis_argmax& job) {
  st::reduce_into(ex, st::along(st::view(job.in, job.rows, job.columns), job.axis),
                  st::zip(st::view(job.out, job.axis == 0 ? job.columns : job.rows), st::discard),
                  st::argmax);
}

void add_all() {
  add_with_misaligned<stencil>(with_views);
  add_with_misaligned<blur<float>>(with_views);
  add_with_misaligned<blur<std::uint8_t>>(with_views);
  add_with_misaligned<scale_bias>(with_views);
  add_with_misaligned<planes_to_pixels>(with_views);
  add_with_misaligned<rotate_pixels>(with_views);
  add_with_misaligned<gather_rows>(with_views);
  add_with_misaligned<half_column_sums>(with_views);
  add_with_misaligned<axis_argmax>(with_views);
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::cliffs
