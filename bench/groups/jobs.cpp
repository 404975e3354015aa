// These jobs' data, right answers and goals. The answers come from plain loops in double precision.
#include "groups/jobs.hpp"

#include "harness/reference.hpp"
#include "harness/registry.hpp"
#include "ordered/data.hpp"

namespace bench::groups {
namespace {

// From -4 to 4, in steps that a bfloat16 holds exactly.
struct logit {
  std::uint64_t seed = 1;
  BENCH_FN float operator()(index_t i) const { return static_cast<float>(random_bytes{seed}(i)-128) / 32; }
};

// A unit in the last place of a bfloat16, and what the fast exponential may lose in a float.
template <class T>
constexpr float tolerance = sizeof(T) == 2 ? 0x1p-7F : 1e-4F;

index_t rows_of(index_t n, index_t columns) { return std::max<index_t>(n / columns, 1); }

template <class T, class Value>
const T* tabulated(trial& arrays, index_t n, Value value) {
  T* const table = arrays.allocate<T>(n);
  generate(table, n, value);
  return table;
}

BENCH_FN float sum_of_exponentials(index_t first, index_t count, index_t step) {
  double sum = 0;
  for (index_t k = 0; k < count; ++k) sum += expf(logit{}(first + k * step));
  return static_cast<float>(sum);
}

template <class T>
softmax<T> softmax_along(trial& arrays, index_t outer, index_t length, index_t inner) {
  const index_t n = outer * length * inner;
  const auto* sums = tabulated<float>(arrays, outer * inner, [=] BENCH_FN(index_t group) -> float {
    return sum_of_exponentials(group / inner * length * inner + group % inner, length, inner);
  });
  const auto expected = [=] BENCH_FN(index_t i) -> float {
    return expf(logit{}(i)) / sums[i / (length * inner) * inner + i % inner];
  };
  return {outer, length, inner, arrays.input<T>(n, logit{}),
          arrays.output_near<T>(n, expected, tolerance<T>)};
}

auto softmax_of_rows(index_t length) {
  return [=](trial& arrays, index_t n) {
    return softmax_along<brain_float>(arrays, rows_of(n, length), length, 1);
  };
}

softmax<float> softmax_of_channels(trial& arrays, index_t n) {
  constexpr index_t pixels = index_t{128} * 128;
  return softmax_along<float>(arrays, rows_of(n, 64 * pixels), 64, pixels);
}

softmax<float> softmax_of_columns(trial& arrays, index_t n) {
  return softmax_along<float>(arrays, 1, rows_of(n, 16384), 16384);
}

segment_softmax softmax_of_segments(trial& arrays, index_t all) {
  const index_t n = std::min<index_t>(all, INT32_MAX);
  const auto segments = ordered::offsets_of_lengths(arrays, n, ordered::power_law);
  const std::int32_t* const ends = segments.second;
  auto* const sums = arrays.allocate<float>(n);
  device::for_each_index(segments.first, [=] BENCH_FN(index_t k) {
    const float sum = sum_of_exponentials(ends[k], ends[k + 1] - ends[k], 1);
    for (index_t i = ends[k]; i < ends[k + 1]; ++i) sums[i] = sum;
  });
  const auto expected = [=] BENCH_FN(index_t i) -> float { return expf(logit{}(i)) / sums[i]; };
  return {{{n, arrays.input<float>(n, logit{}), arrays.output_near<float>(n, expected, tolerance<float>)},
           segments.first,
           ends}};
}

struct moments {
  float mean, variance;
};

layer_norm normalising_rows(trial& arrays, index_t rows, index_t columns) {
  const auto* of = tabulated<moments>(arrays, rows, [=] BENCH_FN(index_t row) -> moments {
    double sum = 0;
    double squares = 0;
    for (index_t i = row * columns; i < (row + 1) * columns; ++i) {
      sum += logit{}(i);
      squares += logit{}(i)*logit{}(i);
    }
    const double mean = sum / static_cast<double>(columns);
    return {static_cast<float>(mean),
            static_cast<float>(squares / static_cast<double>(columns) - mean * mean)};
  });
  const auto expected = [=] BENCH_FN(index_t i) -> float {
    return normalised(logit{}(i), of[i / columns].mean, of[i / columns].variance, logit{2}(i % columns),
                      logit{3}(i % columns));
  };
  return {{rows, columns, arrays.input<brain_float>(rows * columns, logit{}),
           arrays.output_near<brain_float>(rows * columns, expected, tolerance<brain_float>, 1)},
          arrays.input<brain_float>(columns, logit{2}),
          arrays.input<brain_float>(columns, logit{3})};
}

auto normalising(index_t columns) {
  return [=](trial& arrays, index_t n) { return normalising_rows(arrays, rows_of(n, columns), columns); };
}

quantise quantising(trial& arrays, index_t n) {
  constexpr index_t columns = 32;
  const index_t rows = rows_of(n, columns);
  const auto* scales = tabulated<float>(arrays, rows, [] BENCH_FN(index_t row) -> float {
    float most = 0;
    for (index_t k = 0; k < columns; ++k) most = fmaxf(most, fabsf(logit{}(row * columns + k)));
    return most / 127;
  });
  const auto expected = [=] BENCH_FN(index_t i) -> std::int8_t {
    return quantised(logit{}(i), scales[i / columns]);
  };
  return {{rows, columns, arrays.input<brain_float>(rows * columns, logit{}),
           arrays.output<std::int8_t>(rows * columns, expected)},
          arrays.output<float>(rows, ordered::stored<float>{scales})};
}

row_logsumexp logsumexp_of_rows(trial& arrays, index_t n) {
  constexpr index_t columns = 50'257;
  const index_t rows = rows_of(n, columns);
  const auto* logs = tabulated<float>(arrays, rows, [] BENCH_FN(index_t row) -> float {
    return logf(sum_of_exponentials(row * columns, columns, 1));
  });
  return {{rows, columns, arrays.input<brain_float>(rows * columns, logit{}),
           arrays.output_near<float>(rows, ordered::stored<float>{logs}, 1e-5F)}};
}

variance spread_of_all(trial& arrays, index_t n) {
  const double expected = arrays.answer([=] {
    const double mean = host_sum(n, logit{}) / static_cast<double>(n);
    return host_sum(n, [=](index_t i) { return (logit{}(i)-mean) * (logit{}(i)-mean); }) /
           static_cast<double>(n);
  });
  return {{n, arrays.input<float>(n, logit{}), arrays.result<float>(expected, 1e-5)}};
}

void add_all() {
  const std::vector<job> jobs{
      {"softmax_bf16_128", aiming_at(96), softmax_of_rows(128)},
      {"softmax_bf16_1000", aiming_at(90), softmax_of_rows(1000)},
      {"softmax_bf16_1024", aiming_at(96), softmax_of_rows(1024)},
      {"softmax_bf16_4096", aiming_at(96), softmax_of_rows(4096)},
      {"softmax_bf16_32768", aiming_at(88), softmax_of_rows(32768)},
      {"softmax_bf16_50257", aiming_at(80), softmax_of_rows(50257)},
      {"softmax_bf16_131072", aiming_at(80), softmax_of_rows(131072)},
      {"layer_norm_bf16_768", aiming_at(96), normalising(768)},
      {"layer_norm_bf16_8192", aiming_at(96), normalising(8192)},
      {"quantise_bf16", aiming_at(96), quantising},
      {"softmax_channels_f32", aiming_at(90), softmax_of_channels},
      {"softmax_cols_f32", aiming_at(62), softmax_of_columns},
      {"softmax_segments_f32", aiming_at(60), softmax_of_segments},
      {"logsumexp_bf16", aiming_at(90), logsumexp_of_rows},
      {"variance_f32", aiming_at(99), spread_of_all},
  };
  families().insert({29, {"Reduce, then transform, in percent of copy bandwidth", metric::bandwidth, jobs}});
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::groups
