// seethru's spellings of the jobs that look at neighbours.
#include "edges/jobs.hpp"
#include "harness/ours.hpp"

namespace bench::edges {
namespace {

struct laplacian_of_patch {
  BENCH_FN float operator()(const st::patch<float, 3, 3, 3>& p) const {
    return laplacian{}(p(1, 1, 1), p(0, 1, 1), p(2, 1, 1), p(1, 0, 1), p(1, 2, 1), p(1, 1, 0), p(1, 1, 2));
  }
};

void with_views(executor ex, const wrapped_stencil& job) {
  const st::shape grid{job.depth, job.side, job.side};
  const auto padded = st::pad(st::view(job.in, grid), {1, 1, 1}, {1, 1, 1}, st::border::wrap);
  st::copy(ex, st::map(laplacian_of_patch{}, st::patches<3, 3, 3>(padded)), st::view(job.out, grid));
}

struct mean_of_patch {
  template <class Patch>
  BENCH_FN int operator()(const Patch& patch) const {
    int total = 0;
    for (const int x : patch) total += x;
    return total / static_cast<int>(Patch::size());
  }
};

void with_views(executor ex, const box_blur<3, 1>& job) {
  const auto padded = st::pad(st::view(job.in, job.rows, job.columns), {1, 1}, {1, 1}, st::border::clamp);
  st::copy(ex, st::map(mean_of_patch{}, st::patches<3, 3>(padded)), st::view(job.out, job.rows, job.columns));
}

void with_views(executor ex, const box_blur<5, 3>& job) {
  const st::shape picture{job.rows, job.columns, 3};
  const auto padded = st::pad(st::view(job.in, picture), {2, 2, 0}, {2, 2, 0}, st::border::clamp);
  st::copy(ex, st::map(mean_of_patch{}, st::patches<5, 5, 1>(padded)), st::view(job.out, picture));
}

void with_views(executor ex, const square_maxima& job) {
  const auto squares = st::windows(st::view(job.in, job.rows, job.columns), {job.side, job.side});
  st::reduce_into(ex, st::along(squares, 2, 3), st::view(job.out, squares.extent(0), squares.extent(1)),
                  st::max);
}

void with_views(executor ex, const max_pool& job) {
  const auto padded = st::pad(st::view(job.in, job.count, job.side, job.side), {0, 1, 1}, {0, 1, 1},
                              -std::numeric_limits<float>::infinity());
  st::reduce_into(ex, st::along(st::windows(padded, {3, 3}, {2, 2}), 3, 4),
                  st::view(job.out, job.count, job.side / 2, job.side / 2), st::max);
}

void with_views(executor ex, const rolling_mean& job) {
  st::reduce_into(ex, st::along(st::windows(st::view(job.in, job.n), {job.size}), 1),
                  st::view(job.out, job.n - job.size + 1), st::mean);
}

void add_all() {
  add_with_misaligned<wrapped_stencil>(with_views);
  add_with_misaligned<box_blur<3, 1>>(with_views);
  add_with_misaligned<box_blur<5, 3>>(with_views);
  add_with_misaligned<square_maxima>(with_views);
  add_with_misaligned<max_pool>(with_views);
  add_with_misaligned<rolling_mean>(with_views);
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::edges
