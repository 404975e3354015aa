// These jobs' data, right answers and goals. Values are small whole numbers, so that every sum is exact.
#include "indexed/jobs.hpp"

#include <seethru/platform/atomic.hpp>

#include <cmath>

#include "harness/registry.hpp"
#include "ordered/data.hpp"

namespace bench::indexed {
namespace {

using ordered::stored;

struct small_values {
  BENCH_FN float operator()(index_t i) const { return static_cast<float>(random_bits{1}(i) % 7) - 3; }
};

// Skewed ones are uniform in their logarithm.
struct random_indices {
  index_t groups;
  bool is_skewed = false;

  BENCH_FN std::int32_t operator()(index_t i) const {
    const auto count = static_cast<float>(groups);
    if (is_skewed)
      return static_cast<std::int32_t>(fminf(powf(count, random_fractions<float>{2}(i)), count)) - 1;
    return static_cast<std::int32_t>(random_bits{2}(i) % static_cast<std::uint64_t>(groups));
  }
};

row_sums summing_rows(trial& arrays, index_t n, index_t columns, random_indices names) {
  const auto* const indices = arrays.input<std::int32_t>(n, names);
  auto* const totals = arrays.allocate<float>(names.groups * columns);
  generate(totals, names.groups * columns, [] BENCH_FN(index_t /*i*/) -> float { return 0; });
  device::for_each_index(n * columns, [=] BENCH_FN(index_t i) {
    seethru::atomic_add(totals[indices[i / columns] * columns + i % columns], small_values{}(i));
  });
  return {n,
          columns,
          names.groups,
          arrays.input<float>(n * columns, small_values{}),
          indices,
          arrays.output<float>(names.groups * columns, stored<float>{totals})};
}

template <class Job>
auto summing(random_indices names) {
  return [=](trial& arrays, index_t n) { return Job{summing_rows(arrays, n, 1, names)}; };
}

row_sums embedding_gradient(trial& arrays, index_t n) {
  return summing_rows(arrays, std::max<index_t>(n / 1024, 1), 1024, {50'257, true});
}

// A column of the table. They repeat, so that the host can sum them quickly.
struct line_items {
  static constexpr index_t period = 1'000'003;
  std::uint64_t seed;
  std::uint64_t values;
  float unit = 1;

  BENCH_FN float operator()(index_t i) const {
    return static_cast<float>(random_bits{seed}(i % period) % values) * unit;
  }
};

pricing pricing_summary(trial& arrays, index_t all) {
  const index_t n = std::max<index_t>(all / 8, 1);
  const line_items day{1, 256};
  const line_items flag{2, 3};
  const line_items status{3, 2};
  const line_items quantity{4, 50};
  const line_items price{5, 1'000};
  const line_items discount{6, 8, 1.0F / 64};
  const line_items tax{7, 8, 1.0F / 64};
  std::vector<summary> totals(pricing::groups);
  for (index_t i = 0; i < std::min(n, line_items::period); ++i) {
    const int group = pricing_group(static_cast<int>(day(i)), static_cast<std::uint8_t>(flag(i)),
                                    static_cast<std::uint8_t>(status(i)));
    if (group < 0) continue;
    const index_t copies = (n - i + line_items::period - 1) / line_items::period;
    const auto times = static_cast<double>(copies);
    summary& own = totals[group];
    own.quantity += times * quantity(i);
    own.price += times * price(i);
    own.discounted += times * price(i) * (1 - discount(i));
    own.charge += times * price(i) * (1 - discount(i)) * (1 + tax(i));
    own.mean_discount += times * discount(i);
    own.count += times;
  }
  for (summary& own : totals) {
    own.mean_quantity = own.quantity / own.count;
    own.mean_price = own.price / own.count;
    own.mean_discount /= own.count;
  }
  return {n,
          arrays.input<std::int32_t>(n, day),
          arrays.input<std::uint8_t>(n, flag),
          arrays.input<std::uint8_t>(n, status),
          arrays.input<double>(n, quantity),
          arrays.input<double>(n, price),
          arrays.input<double>(n, discount),
          arrays.input<double>(n, tax),
          arrays.output<summary>(pricing::groups, stored<summary>{ordered::uploaded(arrays, totals)})};
}

template <index_t Least, index_t Most>
index_t length_between(index_t k, index_t /*n*/) {
  return Least + static_cast<index_t>(random_bits{3}(k) % (Most - Least + 1));
}

// As many rows are read as the table has.
bags embedding_bags(trial& arrays, index_t all) {
  constexpr index_t columns = 128;
  const index_t n = std::max<index_t>(all / columns, 1);
  const auto segments = ordered::offsets_of_lengths(arrays, n, length_between<1, 40>);
  const std::int32_t* const ends = segments.second;
  const random_indices tokens{n};
  const auto expected = [=] BENCH_FN(index_t i) -> float {
    float total = 0;
    for (index_t k = ends[i / columns]; k < ends[i / columns + 1]; ++k)
      total += small_values{}(tokens(k) * columns + i % columns);
    return total;
  };
  return {segments.first,
          n,
          n,
          columns,
          arrays.input<float>(n * columns, small_values{}),
          arrays.input<std::int32_t>(n, tokens),
          ends,
          arrays.output<float>(segments.first * columns, expected)};
}

// Each eight neighbours have one index of each bucket, in a random order.
struct dealt_indices {
  BENCH_FN static index_t scale(index_t eight) { return static_cast<index_t>(random_bits{4}(eight) % 8) | 1; }
  BENCH_FN static index_t shift(index_t eight) { return static_cast<index_t>(random_bits{5}(eight) % 8); }
  BENCH_FN index_t operator()(index_t i) const { return (i * scale(i / 8) + shift(i / 8)) % 8; }
  // An odd number is its own inverse, modulo 8.
  BENCH_FN static index_t position(index_t eight, index_t bucket) {
    return 8 * eight + (bucket + 8 - shift(eight)) * scale(eight) % 8;
  }
};

buckets bucketing(trial& arrays, index_t all) {
  const index_t each = std::clamp<index_t>(all, 8, INT32_MAX) / 8;
  return {8 * each, 8, arrays.input<std::int32_t>(8 * each, dealt_indices{}),
          arrays.output<std::int32_t>(
              8 * each,
              [=] BENCH_FN(index_t i) -> index_t { return dealt_indices::position(i % each, i / each); }),
          arrays.output<std::int32_t>(9, [=] BENCH_FN(index_t k) -> index_t { return k * each; })};
}

// For each position, `values(its segment)`, plus `step` for each earlier position of that.
const std::int32_t* spread(trial& arrays, index_t n, std::pair<index_t, const std::int32_t*> segments,
                           random_indices values, int step) {
  auto* const each = arrays.allocate<std::int32_t>(n);
  const std::int32_t* const ends = segments.second;
  device::for_each_index(segments.first, [=] BENCH_FN(index_t k) {
    for (int i = ends[k]; i < ends[k + 1]; ++i) each[i] = values(k) + step * (i - ends[k]);
  });
  return each;
}

repeats repeating(trial& arrays, index_t all) {
  const index_t n = std::min<index_t>(all, INT32_MAX);
  const auto segments = ordered::offsets_of_lengths(arrays, n, length_between<0, 30>);
  const random_indices values{INT32_MAX};
  return {segments.first, n, arrays.input<std::int32_t>(segments.first, values), segments.second,
          arrays.output<std::int32_t>(n, stored<std::int32_t>{spread(arrays, n, segments, values, 0)})};
}

// As many bytes are read as the text has.
strings gathering_strings(trial& arrays, index_t all) {
  const index_t n = std::clamp<index_t>(2 * all, 64, INT32_MAX);
  const auto segments = ordered::offsets_of_lengths(arrays, n, length_between<4, 60>);
  const random_indices starts{n - 60};
  const std::int32_t* const places = spread(arrays, n, segments, starts, 1);
  return {segments.first,
          n,
          arrays.input<std::uint8_t>(n, random_bytes{1}),
          arrays.input<std::int32_t>(segments.first, starts),
          segments.second,
          arrays.output<std::uint8_t>(
              n, [=] BENCH_FN(index_t i) -> std::uint8_t { return random_bytes{1}(places[i]); })};
}

void add_all() {
  const std::vector<job> jobs{
      {"sum_by_index_f32_8", aiming_at(95), summing<sums>({8})},
      {"sum_by_index_f32_1000", aiming_at(55), summing<sums>({1'000})},
      {"sum_by_index_f32_100K", aiming_at(12), summing<sums>({100'000})},
      {"sum_by_index_f32_4M", aiming_at(12), summing<sums>({1 << 22})},
      {"sum_by_index_f32_skewed", aiming_at(11), summing<sums>({1 << 22, true})},
      {"any_order_f32_8", aiming_at(95), summing<sums_in_any_order>({8})},
      {"any_order_f32_1000", aiming_at(97), summing<sums_in_any_order>({1'000})},
      {"any_order_f32_100K", aiming_at(21), summing<sums_in_any_order>({100'000})},
      {"any_order_f32_4M", aiming_at(21), summing<sums_in_any_order>({1 << 22})},
      {"any_order_f32_skewed", aiming_at(11), summing<sums_in_any_order>({1 << 22, true})},
      {"pricing_summary", aiming_at(85), pricing_summary},
      {"embedding_gradient_f32", aiming_at(75), embedding_gradient},
      {"embedding_bag_f32", aiming_at(80), embedding_bags},
      {"bucket_i32", aiming_at(55), bucketing},
      {"expand_i32", aiming_at(75), repeating},
      {"gather_strings", aiming_at(30), gathering_strings},
  };
  families().insert({33, {"By index, in percent of copy bandwidth", metric::bandwidth, jobs}});
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::indexed
