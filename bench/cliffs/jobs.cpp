// These jobs' data, right answers and goals. The data is small whole numbers, so that every sum is exact.
#include "cliffs/jobs.hpp"

#include "harness/registry.hpp"
#include "nd/group_sums.hpp"
#include "ordered/data.hpp"

namespace bench::cliffs {
namespace {

using nd::offsets_of;
using ordered::level;
using ordered::one_in;
using ordered::steps;

constexpr index_t image_side = 16384;

index_t rows_of(index_t n, index_t columns) { return std::max<index_t>(n / columns, 3); }

stencil seven_points(trial& arrays, index_t n) {
  constexpr index_t side = 640;
  constexpr index_t plane = side * side;
  const index_t depth = std::max<index_t>(side * n >> 28, 3);
  const auto expected = [=] BENCH_FN(index_t i) -> float {
    const bool is_edge =
        i < plane || i >= (depth - 1) * plane || (i / side + 1) % side < 2 || (i + 1) % side < 2;
    const level at{};
    return is_edge ? poison<float>{}(i)
                   : laplacian{}(at(i), at(i - plane), at(i + plane), at(i - side), at(i + side), at(i - 1),
                                 at(i + 1));
  };
  // The output counts whole, so its edges are taken off the input.
  return {depth, side, arrays.input<float>(depth * plane, level{}, (depth - 2) * (side - 2) * (side - 2)),
          arrays.output<float>(depth * plane, expected)};
}

template <class T>
blur<T> nine_points(trial& arrays, index_t n) {
  const index_t rows = rows_of(n, image_side);
  const auto expected = [=] BENCH_FN(index_t i) -> T {
    const auto at = [&](int down, int across) {
      return static_cast<T>(level{}(i + 2 * (i / (image_side - 2)) + down * image_side + across));
    };
    return binomial{}(at(0, 0), at(0, 1), at(0, 2), at(1, 0), at(1, 1), at(1, 2), at(2, 0), at(2, 1),
                      at(2, 2));
  };
  return {{rows, image_side, arrays.input<T>(rows * image_side, level{}),
           arrays.output<T>((rows - 2) * (image_side - 2), expected)}};
}

scale_bias scale_and_bias(trial& arrays, index_t n) {
  constexpr index_t columns = 768;
  const index_t rows = rows_of(n, columns);
  const auto expected = [] BENCH_FN(index_t i) {
    return level{}(i)*steps{}(i / columns) + steps{}(i % columns);
  };
  return {{rows, columns, arrays.input<half>(rows * columns, level{}),
           arrays.output<half>(rows * columns, expected)},
          arrays.input<float>(rows, steps{}),
          arrays.input<half>(columns, steps{})};
}

std::uint8_t* bytes_at(trial& arrays, const offsets_of& places) {
  return arrays.output<std::uint8_t>(places.size(), nd::value_at<int, random_bytes>{{1}, places});
}

planes_to_pixels interleave(trial& arrays, index_t n) {
  return {{n, arrays.input<std::uint8_t>(3 * n, random_bytes{1}),
           bytes_at(arrays, offsets_of{}.then(n, 1).then(3, n))}};
}

rotate_pixels rotate(trial& arrays, index_t n) {
  const index_t rows = rows_of(n, image_side);
  const auto turned =
      offsets_of{3 * (image_side - 1)}.then(image_side, -3).then(rows, 3 * image_side).then(3, 1);
  return {{rows, image_side, arrays.input<std::uint8_t>(turned.size(), random_bytes{1}),
           bytes_at(arrays, turned)}};
}

gather_rows random_rows(trial& arrays, index_t n) {
  constexpr index_t columns = 128;
  const index_t rows = rows_of(n, columns);
  const auto chosen = [=] BENCH_FN(index_t row) { return random_integers<index_t, 40>{3}(row) % rows; };
  const auto expected = [=] BENCH_FN(index_t i) {
    return level{}(chosen(i / columns) * columns + i % columns);
  };
  return {{rows, columns, arrays.input<float>(rows * columns, level{}),
           arrays.output<float>(rows * columns, expected)},
          arrays.input<std::int32_t>(rows, chosen)};
}

// Each flag stands for `each` elements.
flagged half_flagged(trial& arrays, index_t n, index_t each = 1) {
  return {n, arrays.input<std::uint8_t>(n, [] BENCH_FN(index_t i) { return one_in{2}.has(i); }),
          arrays.exact_result(n / 2 * each)};
}

template <class T>
column<T> halved(trial& arrays, index_t n) {
  return {arrays.input<T>(n, random_bytes{1}),
          arrays.output<T>(n / 2, [] BENCH_FN(index_t k) { return random_bytes{1}(one_in{2}(k)); })};
}

select_bytes half_of_bytes(trial& arrays, index_t n) {
  return {half_flagged(arrays, 2 * n), halved<std::uint8_t>(arrays, 2 * n)};
}

select_columns half_of_table(trial& arrays, index_t all) {
  const index_t n = all / 8 * 2;
  return {half_flagged(arrays, n), halved<std::int64_t>(arrays, n), halved<double>(arrays, n),
          halved<std::int32_t>(arrays, n), halved<std::uint8_t>(arrays, n)};
}

select_rows half_of_rows(trial& arrays, index_t all) {
  constexpr index_t columns = 64;
  const index_t rows = all / columns / 2 * 2;
  const index_t kept = rows / 2 * columns;
  const auto expected = [] BENCH_FN(index_t k) {
    return level{}(one_in{2}(k / columns) * columns + k % columns);
  };
  return {half_flagged(arrays, rows, columns),
          {arrays.input<std::int32_t>(2 * kept, level{}, kept), arrays.output<std::int32_t>(kept, expected)},
          columns};
}

partition in_halves(trial& arrays, index_t all) {
  const index_t n = all / 2 * 2;
  return {half_flagged(arrays, n), halved<std::int32_t>(arrays, n),
          arrays.output<std::int32_t>(n / 2,
                                      [] BENCH_FN(index_t k) { return random_bytes{1}(one_in{2}(k) ^ 1); })};
}

reversed_scan scan_backward(trial& arrays, index_t n) {
  return {{n, arrays.input<float>(n, steps{}),
           arrays.output<float>(n, [=] BENCH_FN(index_t i) { return level{}(n)-level{}(i); })}};
}

half_scan scan_halves(trial& arrays, index_t n) {
  return {{n, arrays.input<half>(n, steps{}), arrays.output<half>(n, ordered::running_sum{1, n})}};
}

half_column_sums sum_half_columns(trial& arrays, index_t n) {
  const index_t rows = rows_of(n, image_side);
  const auto expected = [=] BENCH_FN(index_t k) { return level{}(rows * image_side + k) - level{}(k); };
  return {{rows, image_side, arrays.input<half>(rows * image_side, steps{image_side}),
           arrays.output<float>(image_side, expected)}};
}

// The position of the first maximum of `random_fractions` in each group.
struct first_peak {
  index_t size, between_groups, between_elements;

  BENCH_FN index_t operator()(index_t group) const {
    const auto at = [&](index_t k) {
      return random_fractions<float>{1}(group * between_groups + k * between_elements);
    };
    index_t best = 0;
    for (index_t k = 1; k < size; ++k) best = at(k) > at(best) ? k : best;
    return best;
  }
};

auto finding_peaks(int axis, index_t columns) {
  return [=](trial& arrays, index_t n) -> axis_argmax {
    const index_t rows = rows_of(n, columns);
    const first_peak peak = axis == 0 ? first_peak{rows, 1, columns} : first_peak{columns, columns, 1};
    return {{rows, columns, arrays.input<float>(rows * columns, random_fractions<float>{1}),
             arrays.output<index_t>(axis == 0 ? columns : rows, peak)},
            axis};
  };
}

constexpr index_t segment_length = 16;

index_t segments_in(index_t n) { return std::min<index_t>(n, INT32_MAX) / segment_length; }

template <class Out, class Values, class Results>
in_segments<Out> short_segments(trial& arrays, index_t n, Values values, index_t each, Results results) {
  const index_t count = segments_in(n);
  return {{count * segment_length, arrays.input<float>(count * segment_length, values),
           arrays.output<Out>(count * each, results)},
          count,
          arrays.input<std::int32_t>(count + 1, offsets_of{}.then(count + 1, segment_length))};
}

segment_argmax segment_peaks(trial& arrays, index_t n) {
  return {short_segments<std::int32_t>(arrays, n, random_fractions<float>{1}, 1,
                                       first_peak{segment_length, segment_length, 1})};
}

segment_scan scan_segments(trial& arrays, index_t n) {
  return {short_segments<float>(arrays, n, steps{}, segment_length, ordered::running_sum{1, segment_length})};
}

sparse_product banded_product(trial& arrays, index_t n) {
  const index_t rows = segments_in(n);
  const auto column_of = [=] BENCH_FN(index_t i) {
    return (i / segment_length + 1024 * (rows - 1) + random_integers<index_t, 11>{3}(i)) % rows;
  };
  const auto expected = [=] BENCH_FN(index_t row) {
    float sum = 0;
    for (index_t i = row * segment_length; i < (row + 1) * segment_length; ++i)
      sum += steps{}(i)*level{}(column_of(i));
    return sum;
  };
  return {short_segments<float>(arrays, n, steps{}, 1, expected),
          arrays.input<std::int32_t>(rows * segment_length, column_of), arrays.input<float>(rows, level{})};
}

// They repeat, so that the host can count them quickly.
struct repeating_fractions {
  static constexpr index_t period = 1'000'003;
  BENCH_FN float operator()(index_t i) const { return random_fractions<float>{1}(i % period); }
};

auto counting_floats(index_t bins) {
  return [=](trial& arrays, index_t n) -> float_histogram {
    constexpr index_t period = repeating_fractions::period;
    std::vector<std::uint32_t> counts(bins);
    for (index_t i = 0; i < std::min(n, period); ++i) {
      const double place = static_cast<double>(repeating_fractions{}(i)) * static_cast<double>(bins);
      counts[static_cast<index_t>(place)] += (n - i + period - 1) / period;
    }
    return {{n, arrays.input<float>(n, repeating_fractions{}),
             arrays.output<std::uint32_t>(bins,
                                          ordered::stored<std::uint32_t>{ordered::uploaded(arrays, counts)})},
            bins};
  };
}

void add_all() {
  const std::vector<job> jobs{
      {"stencil7_boxes_f32", aiming_at(75), seven_points},
      {"blur3x3_boxes_f32", aiming_at(75), nine_points<float>},
      {"blur3x3_boxes_u8", {}, nine_points<std::uint8_t>},
      {"scale_bias_f16", aiming_at(97), scale_and_bias},
      {"planes_to_rgb_u8", {}, interleave},
      {"rotate_rgb_u8", {}, rotate},
      {"gather_rows_f32", {}, random_rows},
      {"select_u8", aiming_at(70), half_of_bytes},
      {"select_columns", aiming_at(80), half_of_table},
      {"select_rows_i32", aiming_at(85), half_of_rows},
      {"partition_i32", aiming_at(80), in_halves},
      {"scan_reversed_f32", aiming_at(88), scan_backward},
      {"scan_f16", {}, scan_halves},
      {"scan_cols_f32_3", aiming_at(80), ordered::scanning_axis(0, 3)},
      {"scan_cols_f32_64", aiming_at(80), ordered::scanning_axis(0, 64)},
      {"scan_cols_f32_2048", aiming_at(80), ordered::scanning_axis(0, 2048)},
      {"col_sum_f16", {}, sum_half_columns},
      {"col_argmax_f32", {}, finding_peaks(0, image_side)},
      {"row_argmax_f32_w10", {}, finding_peaks(1, 10)},
      {"segment_argmax_f32", aiming_at(70), segment_peaks},
      {"segment_scan_f32", aiming_at(80), scan_segments},
      {"spmv_f32", aiming_at(80), banded_product},
      {"histogram_f32_100", aiming_at(90), counting_floats(100)},
      {"histogram_f32_4096", aiming_at(90), counting_floats(4096)},
      {"histogram_f32_64K", aiming_at(25), counting_floats(1 << 16)},
  };
  families().insert(
      {27, {"Jobs that invite a cliff, in percent of copy bandwidth", metric::bandwidth, jobs}});
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::cliffs
