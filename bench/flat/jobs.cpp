// The flat jobs' data, right answers and goals.
#include "flat/jobs.hpp"

#include <algorithm>
#include <cstdint>

#include "harness/random.hpp"
#include "harness/reference.hpp"
#include "harness/registry.hpp"
#include "harness/trial.hpp"

namespace bench::flat {
namespace {

// The library's bound on the error of a float sum. No term is negative, so it is relative to the sum.
constexpr double sum_tolerance = 0x1p-15;

template <class Term>
float* float_sum(trial& arrays, index_t n, Term term) {
  return arrays.result<float>(arrays.answer([=] { return host_sum(n, term); }), sum_tolerance);
}

template <class Sum, class Term>
Sum* exact_sum(trial& arrays, index_t n, Term term) {
  return arrays.result<Sum>(arrays.answer([=] { return host_sum(n, term); }));
}

constexpr float trough = -1;
constexpr float peak = 2;

// Fractions, but for one trough and two equal peaks. Left to chance, the extremes would come so early
// that a search which gave up half way would still find them.
template <class T>
struct fractions_with_extremes {
  index_t trough_at, first_peak_at, second_peak_at;

  explicit fractions_with_extremes(index_t n)
      : trough_at(n * 4 / 7), first_peak_at(n * 6 / 7), second_peak_at(n - 2) {}

  BENCH_FN float operator()(index_t i) const {
    if (i == first_peak_at || i == second_peak_at) return peak;
    return i == trough_at ? trough : random_fractions<T>{1}(i);
  }
};

// Reflections and small whole shifts. Their compositions are exact in float however they are grouped, and
// depend on the order.
struct random_affine_maps {
  BENCH_FN affine operator()(index_t i) const {
    const int bits = random_integers<int, 4>{1}(i);
    const int shift = bits / 2 - 4;
    return {bits % 2 == 0 ? 1.0F : -1.0F, static_cast<float>(shift)};
  }
};

// Sorted, with repeats and gaps: each eight positions hold eight sorted draws from those same positions.
struct sorted_random_indices {
  BENCH_FN std::int32_t operator()(index_t i) const {
    const std::uint64_t draws = random_bits{2}(i / 8);
    std::uint64_t tally = 0;  // Byte k counts the draws of at most k.
    for (int draw = 0; draw < 8; ++draw)
      tally += std::uint64_t{0x0101010101010101} << (8 * (draws >> (3 * draw) & 7));
    index_t index = i - i % 8;
    for (int k = 0; k < 8; ++k) index += static_cast<index_t>(tally >> (8 * k) & 0xff) <= i % 8 ? 1 : 0;
    return static_cast<std::int32_t>(index);
  }
};

struct random_pixels {
  BENCH_FN pixel operator()(index_t i) const {
    return {random_bytes{1}(i), random_bytes{2}(i), random_bytes{3}(i), random_bytes{4}(i)};
  }
};

struct random_points {
  BENCH_FN point operator()(index_t i) const {
    return {random_fractions<float>{1}(i), random_fractions<float>{2}(i), random_fractions<float>{3}(i)};
  }
};

sum_f32 sum(trial& arrays, index_t n) {
  const random_fractions<float> values{1};
  return {n, arrays.input<float>(n, values), float_sum(arrays, n, values)};
}

returned_sum_f32 returned_sum(trial& arrays, index_t n) {
  const random_fractions<float> values{1};
  return {n, arrays.input<float>(n, values), arrays.host_result(host_sum(n, values), sum_tolerance)};
}

texture_sum_f32 texture_sum(trial& arrays, index_t n) { return {sum(arrays, n)}; }

template <class T>
dot<T> dot_product(trial& arrays, index_t n) {
  const random_fractions<T> a{1};
  const random_fractions<T> b{2};
  return {n, arrays.input<T>(n, a), arrays.input<T>(n, b),
          float_sum(arrays, n, [=](index_t i) { return a(i) * b(i); })};
}

count_u8 count(trial& arrays, index_t n) {
  const random_bytes bytes{1};
  return {n, arrays.input<std::uint8_t>(n, bytes), '\n',
          exact_sum<std::int64_t>(arrays, n, [=](index_t i) { return bytes(i) == '\n'; })};
}

hamming_u8 hamming(trial& arrays, index_t n) {
  const random_bytes a{1};
  const random_bytes b{2};
  return {n, arrays.input<std::uint8_t>(n, a), arrays.input<std::uint8_t>(n, b),
          exact_sum<std::int64_t>(arrays, n, [=](index_t i) { return a(i) != b(i); })};
}

masked_sum_f16 masked_sum(trial& arrays, index_t n) {
  const random_fractions<half> values{1};
  const random_flags flags{2};
  return {n, arrays.input<half>(n, values), arrays.input<std::uint8_t>(n, flags),
          float_sum(arrays, n, [=](index_t i) { return static_cast<float>(flags(i)) * values(i); })};
}

strided_sum_f16 every_second_half(trial& arrays, index_t n) {
  const random_fractions<half> values{1};
  return {n, 2, arrays.input<half>(n, values),
          float_sum(arrays, n / 2, [=](index_t i) { return values(2 * i); })};
}

strided_sum_u8 every_third_byte(trial& arrays, index_t n) {
  const random_bytes bytes{1};
  return {n, 3, arrays.input<std::uint8_t>(n, bytes),
          exact_sum<std::uint64_t>(arrays, n / 3, [=](index_t i) { return bytes(3 * i); })};
}

gather_sum_f32 gather_sum(trial& arrays, index_t n) {
  const random_fractions<float> values{1};
  const sorted_random_indices indices;
  return {n, arrays.input<float>(n, values), arrays.input<std::int32_t>(n, indices),
          float_sum(arrays, n, [=](index_t i) { return values(indices(i)); })};
}

template <class T>
argmax<T> first_maximum(trial& arrays, index_t n) {
  const fractions_with_extremes<T> values(n);
  return {n, arrays.input<T>(n, values), arrays.exact_result(values.first_peak_at), arrays.result<T>(peak)};
}

stats_f32 stats(trial& arrays, index_t n) {
  const fractions_with_extremes<float> values(n);
  return {n, arrays.input<float>(n, values), arrays.result<float>(trough), arrays.result<float>(peak),
          float_sum(arrays, n, values)};
}

ordered_fold composition(trial& arrays, index_t n) {
  const random_affine_maps maps;
  const affine composed = arrays.answer([=] { return host_fold(n, affine{1, 0}, maps, compose{}); });
  return {n, arrays.input<affine>(n, maps), arrays.exact_result(composed)};
}

zip_to_zip_f16 zip_to_zip(trial& arrays, index_t n) {
  const random_fractions<half> a{1};
  const random_fractions<half> b{2};
  return {n, arrays.input<half>(n, a), arrays.input<half>(n, b),
          arrays.output<half>(n, [=] BENCH_FN(index_t i) { return a(i) + b(i); }),
          arrays.output<half>(n, [=] BENCH_FN(index_t i) { return a(i) - b(i); })};
}

reverse_u8 reverse(trial& arrays, index_t n) {
  const random_bytes bytes{1};
  return {{n, arrays.input<std::uint8_t>(n, bytes),
           arrays.output<std::uint8_t>(n, [=] BENCH_FN(index_t i) { return bytes(n - 1 - i); })}};
}

pick_u8 pick(trial& arrays, index_t n) {
  const random_pixels pixels;
  return {n, arrays.input<pixel>(n, pixels),
          arrays.output<std::uint8_t>(n, [=] BENCH_FN(index_t i) { return pixels(i).red; }),
          arrays.output<std::uint8_t>(n, [=] BENCH_FN(index_t i) { return pixels(i).green; }),
          arrays.output<std::uint8_t>(n, [=] BENCH_FN(index_t i) { return pixels(i).blue; })};
}

widen_u8_f32 widen(trial& arrays, index_t n) {
  const random_bytes bytes{1};
  return {{n, arrays.input<std::uint8_t>(n, bytes),
           arrays.output<float>(n, [=] BENCH_FN(index_t i) { return byte_to_fraction{}(bytes(i)); })}};
}

narrow_f32_u8 narrow(trial& arrays, index_t n) {
  const random_fractions<float> values{1};
  return {{n, arrays.input<float>(n, values), arrays.output<std::uint8_t>(n, [=] BENCH_FN(index_t i) {
             return fraction_to_byte{}(values(i));
           })}};
}

copy_12_bytes copy_points(trial& arrays, index_t n) {
  return {{n, arrays.input<point>(n, random_points{}), arrays.output<point>(n, random_points{})}};
}

axpy_f32 axpy(trial& arrays, index_t n) {
  const float a = 0.5F;  // The product is exact, so a fused multiply-add gives the same bits.
  const random_fractions<float> x{1};
  const random_fractions<float> y{2};
  return {n, a, arrays.input<float>(n, x),
          arrays.in_place<float>(n, y, [=] BENCH_FN(index_t i) { return a * x(i) + y(i); })};
}

fill_f32 fill(trial& arrays, index_t n) {
  const float value = random_fractions<float>{1}(0);
  return {n, value, arrays.output<float>(n, [=] BENCH_FN(index_t) { return value; })};
}

for_each_u32 advance_states(trial& arrays, index_t n) {
  const random_integers<std::uint32_t> states{1};
  return {n, arrays.in_place<std::uint32_t>(n, states,
                                            [=] BENCH_FN(index_t i) { return next_state{}(states(i)); })};
}

masked_write_f32 masked_write(trial& arrays, index_t n) {
  const random_fractions<float> values{1};
  const random_flags flags{2};
  return {n, arrays.input<float>(n, values), arrays.input<std::uint8_t>(n, flags),
          arrays.output<float>(
              n, [=] BENCH_FN(index_t i) { return flags(i) != 0 ? values(i) : poison<float>{}(i); })};
}

// The job on `factor` times as many elements as the problem size.
template <class SetUp>
auto times(double factor, SetUp* make) {
  return [=](trial& arrays, index_t n) {
    return make(arrays, static_cast<index_t>(factor * static_cast<double>(n)));
  };
}

// The job on `n` elements, whatever the problem size.
template <class SetUp>
auto exactly(index_t n, SetUp* make) {
  return [=](trial& arrays, index_t /*problem_size*/) { return make(arrays, n); };
}

void add_all() {
  const std::vector<job> bandwidth{
      {"sum_f32", {.target = 101, .small_n = 1024}, sum},
      {"dot_f32", {.target = 101, .times_thrust = 1, .small_n = 1024}, dot_product<float>},
      {"dot_f16", {100}, dot_product<half>},
      {"count_u8", {.target = 100, .times_thrust = 1.9, .small_n = 256}, times(4, count)},
      {"count_u8_huge", {100}, times(32, count)},
      {"hamming_u8", {100}, times(4, hamming)},
      // A mask iterator may not load a rejected element, so it cannot keep up with the masked view.
      {"masked_sum_f16", {.target = 97, .iterators_match_cccl = true}, masked_sum},
      {"argmax_f32", {.target = 100, .times_thrust = 1.9, .small_n = 1024}, first_maximum<float>},
      {"argmax_f16", {95}, first_maximum<half>},
      {"zip_to_zip_f16", {99}, zip_to_zip},
      {"reverse_u8", {.target = 97, .small_n = 256}, times(4, reverse)},
      {"stride2_sum_f16", {97}, every_second_half},
      {"stats_f32", {97}, stats},
      {"ordered_fold", {90}, times(0.5, composition)},
      {"gather_sum_f32", {.target_is_cccl = true}, gather_sum},
      {"texture_sum_f32", {.target_is_cccl = true}, times(0.5, texture_sum)},
      {"pick_u8", {92}, pick},
      // These have no target of their own. They keep tuning from fitting only the jobs above.
      {"widen_u8_f32", {}, widen},
      {"narrow_f32_u8", {}, narrow},
      {"axpy_f32", {.small_n = 1024}, axpy},
      {"copy_12_bytes", {}, times(0.25, copy_points)},
      {"fill_f32", {.small_n = 1024}, fill},
      {"for_each_u32", {}, advance_states},
      {"stride3_sum_u8", {}, times(3, every_third_byte)},
      {"masked_write_f32", {.iterators_match_cccl = true}, masked_write},
  };
  const std::vector<job> latency{
      {"latency_into_4096", {}, exactly(4096, sum)},
      {"latency_into_1M", {}, exactly(1 << 20, sum)},
      {"latency_reduce_4096", {}, exactly(4096, returned_sum)},
      {"latency_reduce_1M", {}, exactly(1 << 20, returned_sum)},
  };
  families().insert({10, {"Flat jobs, in percent of copy bandwidth", metric::bandwidth, bandwidth}});
  families().insert(
      {90, {"Small float sums by reduce_into and by reduce, in microseconds", metric::latency, latency}});
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::flat
