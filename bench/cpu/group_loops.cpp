// The obvious loop for each job that reduces each group, and then transforms its elements.
#include "cpu/loops.hpp"
#include "groups/jobs.hpp"

namespace bench::cpu {
namespace {

using namespace groups;  // NOLINT(google-build-using-namespace)

struct exponentials {
  float max;
  float sum;
};

template <class T>
exponentials sum_exponentials(const T* in, index_t count, index_t step) {
  auto max = static_cast<float>(in[0]);
  for (index_t k = 1; k < count; ++k) max = std::max(max, static_cast<float>(in[k * step]));
  const auto term = [=](index_t k) { return expf(static_cast<float>(in[k * step]) - max); };
  return {max, static_cast<float>(serial_sum<double>(0, count, term))};
}

template <class T>
void softmax_of_group(const T* in, T* out, index_t count, index_t step) {
  const auto [max, sum] = sum_exponentials(in, count, step);
  for (index_t k = 0; k < count; ++k)
    out[k * step] = static_cast<T>(softmax_of(static_cast<float>(in[k * step]), max, sum));
}

template <class T>
void add_softmax() {
  add<softmax<T>>([](auto job) {
    const auto one_group = [=](index_t group) {
      const index_t first = group / job.inner * job.length * job.inner + group % job.inner;
      softmax_of_group(job.in + first, job.out + first, job.length, job.inner);
    };
    each(job.outer * job.inner, one_group, job.length);
  });
}

void normalise_row(const layer_norm& job, index_t row) {
  const auto x = [in = job.in + row * job.columns](index_t k) { return static_cast<float>(in[k]); };
  const auto count = static_cast<float>(job.columns);
  const float mean = serial_sum<float>(0, job.columns, x) / count;
  const float spread =
      serial_sum<float>(0, job.columns, [=](index_t k) { return (x(k) - mean) * (x(k) - mean); }) / count;
  for (index_t k = 0; k < job.columns; ++k) {
    job.out[row * job.columns + k] = brain_float(
        normalised(x(k), mean, spread, static_cast<float>(job.gain[k]), static_cast<float>(job.bias[k])));
  }
}

void quantise_row(const quantise& job, index_t row) {
  const index_t first = row * job.columns;
  float most = 0;
  for (index_t i = first; i < first + job.columns; ++i)
    most = std::max(most, std::abs(static_cast<float>(job.in[i])));
  const float scale = job.scales[row] = most / 127;
  for (index_t i = first; i < first + job.columns; ++i)
    job.out[i] = quantised(static_cast<float>(job.in[i]), scale);
}

void add_all() {
  add_softmax<brain_float>();
  add_softmax<float>();
  add<segment_softmax>([](auto job) {
    each(job.segments, [=](index_t k) {
      const index_t first = job.offsets[k];
      softmax_of_group(job.in + first, job.out + first, job.offsets[k + 1] - first, 1);
    });
  });
  add<layer_norm>(
      [](auto job) { each(job.rows, [=](index_t row) { normalise_row(job, row); }, job.columns); });
  add<quantise>([](auto job) { each(job.rows, [=](index_t row) { quantise_row(job, row); }, job.columns); });
  add<row_logsumexp>([](auto job) {
    const auto one_row = [=](index_t row) {
      const auto [max, sum] = sum_exponentials(job.in + row * job.columns, job.columns, 1);
      job.out[row] = max + logf(sum);
    };
    each(job.rows, one_row, job.columns);
  });
  add<variance>([](auto job) {
    const auto n = static_cast<float>(job.n);
    sum_into(job.out, job.n, [=](index_t i) { return job.in[i]; });
    sum_into(job.out, job.n,
             [=, mean = *job.out / n](index_t i) { return (job.in[i] - mean) * (job.in[i] - mean); });
    *job.out /= n;
  });
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::cpu
