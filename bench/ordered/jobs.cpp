// The ordered jobs' operands, right answers and goals.
#include "ordered/jobs.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "harness/registry.hpp"
#include "ordered/data.hpp"

namespace bench::ordered {
namespace {

scan scan_floats(trial& arrays, index_t n) {
  return {{n, arrays.input<float>(n, steps{}), arrays.output<float>(n, running_sum{1, n})}};
}

struct quarter_small {
  BENCH_FN int operator()(index_t i) const { return random_bytes{1}(i) % 64 + (one_in{4}.has(i) ? 0 : 128); }
};

struct small_so_far {
  BENCH_FN index_t operator()(index_t i) const { return i / 4 + (one_in{4}(i / 4) <= i ? 1 : 0); }
};

count_small_bytes scan_flags(trial& arrays, index_t n) {
  return {
      {n, arrays.input<std::uint8_t>(n, quarter_small{}), arrays.output<std::int32_t>(n, small_so_far{})}};
}

struct rare_newlines {
  BENCH_FN int operator()(index_t i) const { return one_in{256}.has(i) ? '\n' : random_bytes{1}(i) | 1; }
};

find_newlines find_bytes(trial& arrays, index_t n) {
  const index_t bytes = std::min<index_t>(4 * n, index_t{1} << 31);
  const index_t count = bytes / 256;
  return {{{bytes, arrays.input<std::uint8_t>(bytes, rare_newlines{}),
            arrays.output<std::int32_t>(count, one_in{256})},
           count,
           arrays.exact_result(count)}};
}

// The chosen positions are kept, or all the others.
struct sieve {
  one_in chosen;
  bool keeps_chosen;

  BENCH_FN float operator()(index_t i) const {
    return (chosen.has(i) == keeps_chosen ? 1.0F : -1.0F) * (1 + level{}(i));
  }
};

struct sieved {
  sieve values;

  BENCH_FN float operator()(index_t k) const {
    if (values.keeps_chosen) return values(values.chosen(k));
    const index_t period = k / (values.chosen.period - 1);
    return values(k + period + (values.chosen(period) <= k + period ? 1 : 0));
  }
};

auto selecting(index_t period, bool keeps_chosen) {
  return [=](trial& arrays, index_t all) -> select_positive {
    const index_t n = all - all % period;
    const index_t count = keeps_chosen ? n / period : n - n / period;
    const sieve values{{period}, keeps_chosen};
    return {{{n, arrays.input<float>(n, values), arrays.output<float>(count, sieved{values})},
             count,
             arrays.exact_result(count)}};
  };
}

struct between_offsets {
  const std::int32_t* offsets;
  BENCH_FN float operator()(index_t k) const { return level{}(offsets[k + 1]) - level{}(offsets[k]); }
};

auto summing_segments(index_t (*length)(index_t, index_t)) {
  return [=](trial& arrays, index_t all) -> segment_sums {
    const index_t n = std::min<index_t>(all, INT32_MAX);
    const auto [segments, offsets] = offsets_of_lengths(arrays, n, length);
    return {{n, arrays.input<float>(n, steps{}), arrays.output<float>(segments, between_offsets{offsets})},
            segments,
            offsets};
  };
}

index_t mostly_empty(index_t k, index_t /*n*/) { return one_in{10}.has(k) ? 100 : 0; }

struct run_number {
  index_t length;
  BENCH_FN index_t operator()(index_t i) const { return i / length; }
};

struct run_sum {
  index_t length;
  index_t n;
  BENCH_FN float operator()(index_t k) const {
    return level{}((k + 1) * length < n ? (k + 1) * length : n) - level{}(k * length);
  }
};

auto summing_runs(index_t length) {
  return [=](trial& arrays, index_t n) -> sums_by_key {
    const index_t count = (n + length - 1) / length;
    return {{{n, arrays.input<float>(n, steps{}), arrays.output<float>(count, run_sum{length, n})},
             count,
             arrays.exact_result(count)},
            arrays.input<std::int32_t>(n, run_number{length}),
            arrays.output<std::int32_t>(count, run_number{1})};
  };
}

struct masked_bytes {
  int mask;
  BENCH_FN int operator()(index_t i) const {
    return static_cast<int>(random_bits{1}(i / 8) >> (i % 8 * 8)) & mask;
  }
};

auto counting_bytes(int mask) {
  return [=](trial& arrays, index_t n) -> histogram {
    const auto counts = arrays.answer([=] {
      std::vector<std::uint32_t> found(256);
      for (index_t i = 0; i < n / 2 && mask != 0; ++i) {
        const std::uint64_t bits = random_bits{1}(i);
        for (int shift = 0; shift < 64; shift += 8) ++found[(bits >> shift) & mask];
      }
      if (mask == 0) found[0] = static_cast<std::uint32_t>(4 * n);
      return found;
    });
    return {{4 * n, arrays.input<std::uint8_t>(4 * n, masked_bytes{mask}),
             arrays.output<std::uint32_t>(256, stored<std::uint32_t>{uploaded(arrays, counts)})}};
  };
}

void add_all() {
  const std::vector<job> jobs{
      {"scan_f32", {.target = 90, .times_thrust = 1.5, .small_n = 1024}, scan_floats},
      {"scan_flags_u8_i32", {88}, scan_flags},
      {"scan_rows_f32", {85}, scanning_axis(1)},
      {"scan_cols_f32", {85}, scanning_axis(0)},
      {"nonzero_u8", {.target = 85, .times_thrust = 40, .small_n = 256}, find_bytes},
      {"select_f32_half", {.target = 88, .small_n = 1024}, selecting(2, true)},
      {"select_f32_rare", {}, selecting(1000, true)},
      {"select_f32_most", {}, selecting(100, false)},
      {"ragged_sum_f32", {75}, summing_segments(power_law)},
      {"segment_sum_f32_3", {.target = 75, .small_n = 1024}, summing_segments([](index_t, index_t) {
         return index_t{3};
       })},
      {"segment_sum_f32_1000", {75}, summing_segments([](index_t, index_t) { return index_t{1000}; })},
      {"segment_sum_f32_huge", {75}, summing_segments([](index_t, index_t n) { return n / 4; })},
      {"segment_sum_f32_empty", {75}, summing_segments(mostly_empty)},
      {"reduce_by_key_f32", {.target = 88, .small_n = 1024}, summing_runs(37)},
      {"reduce_by_key_f32_1", {}, summing_runs(1)},
      {"reduce_by_key_f32_1M", {}, summing_runs(1'000'000)},
      {"histogram_u8", {.target = 90, .small_n = 256}, counting_bytes(255)},
      {"histogram_u8_equal", {90}, counting_bytes(0)},
  };
  families().insert(
      {25, {"Scans, selection and segments, in percent of copy bandwidth", metric::bandwidth, jobs}});
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::ordered
