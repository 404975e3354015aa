// seethru's spellings of the jobs that reduce each group, and then transform its elements.
#include "groups/jobs.hpp"
#include "harness/ours.hpp"

namespace bench::groups {
namespace {

auto* ours(const brain_float* values) { return reinterpret_cast<const st::bfloat16*>(values); }
auto* ours(brain_float* values) { return reinterpret_cast<st::bfloat16*>(values); }

struct to_probability {
  BENCH_FN float operator()(float x, st::tuple<float, float> group) const {
    return softmax_of(x, st::get<0>(group), st::get<1>(group));
  }
};

void with_views(executor ex, const softmax<brain_float>& job) {
  st::transform_groups(ex, st::along(st::view(ours(job.in), job.outer, job.length), 1),
                       st::view(ours(job.out), job.outer, job.length), st::max_and_sum_exp, to_probability{});
}

void with_views(executor ex, const softmax<float>& job) {
  const st::shape extents{job.outer, job.length, job.inner};
  st::transform_groups(ex, st::along(st::view(job.in, extents), 1), st::view(job.out, extents),
                       st::max_and_sum_exp, to_probability{});
}

void with_views(executor ex, const segment_softmax& job) {
  st::transform_groups(ex, st::segments(st::view(job.in, job.n), st::view(job.offsets, job.segments + 1)),
                       st::view(job.out, job.n), st::max_and_sum_exp, to_probability{});
}

struct first_part {
  BENCH_FN float operator()(float x, float /*gain*/, float /*bias*/) const { return x; }
};

struct to_normal {
  BENCH_FN float operator()(float x, float gain, float bias, st::tuple<float, float> row) const {
    return normalised(x, st::get<0>(row), st::get<1>(row), gain, bias);
  }
};

void with_views(executor ex, const layer_norm& job) {
  const auto parts = st::zip(st::view(ours(job.in), job.rows, job.columns),
                             st::view(ours(job.gain), job.columns), st::view(ours(job.bias), job.columns));
  st::transform_groups(ex, st::along(parts, 1), st::view(ours(job.out), job.rows, job.columns),
                       st::on(st::spread(first_part{}), st::together(st::mean, st::variance)),
                       st::spread(to_normal{}));
}

struct magnitude {
  BENCH_FN float operator()(float x) const { return fabsf(x); }
};

struct to_scale {
  BENCH_FN float operator()(float most) const { return most / 127; }
};

struct to_byte {
  BENCH_FN std::int8_t operator()(float x, float scale) const { return quantised(x, scale); }
};

void with_views(executor ex, const quantise& job) {
  st::transform_groups(ex, st::along(st::view(ours(job.in), job.rows, job.columns), 1),
                       st::view(job.out, job.rows, job.columns), st::view(job.scales, job.rows),
                       st::then(st::on(magnitude{}, st::max), to_scale{}), to_byte{});
}

void with_views(executor ex, const row_logsumexp& job) {
  st::reduce_into(ex, st::along(st::view(ours(job.in), job.rows, job.columns), 1),
                  st::view(job.out, job.rows), st::logsumexp);
}

void with_views(executor ex, const variance& job) {
  st::reduce_into(ex, st::view(job.in, job.n), st::view(job.out, 1), st::variance);
}

void add_all() {
  add_with_misaligned<softmax<brain_float>>(with_views);
  add_with_misaligned<softmax<float>>(with_views);
  add_with_misaligned<segment_softmax>(with_views);
  add_with_misaligned<layer_norm>(with_views);
  add_with_misaligned<quantise>(with_views);
  add_with_misaligned<row_logsumexp>(with_views);
  add_with_misaligned<variance>(with_views);
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::groups
