// These jobs' data, right answers and goals.
#include "sorting/jobs.hpp"

#include "harness/registry.hpp"
#include "ordered/data.hpp"
#include "sorting/data.hpp"

namespace bench::sorting {
namespace {

constexpr auto random_order = arrangement::shuffled;

template <class Job, class T, class Values>
auto whole(arrangement order = random_order) {
  return [=](trial& arrays, index_t n) -> Job {
    const keys_in_rows<Values> keys{n, order};
    return {{n, arrays.input<T>(n, keys), arrays.output<T>(n, sorted_keys<Values>{keys})}};
  };
}

auto of_size(index_t n) {
  return [=](trial& arrays, index_t /*usual*/) {
    return whole<sort<std::uint32_t>, std::uint32_t, uniform_bits<std::uint32_t>>()(arrays, n);
  };
}

template <class T, class Values>
std::int32_t* positions_of(trial& arrays, index_t rows, sorted_keys<Values> sorted, const T* in) {
  return arrays.recurrence<std::int32_t>(rows * sorted.k, sorted_positions<T, Values>{sorted, in});
}

argsort finding_positions(trial& arrays, index_t all) {
  const keys_in_rows<normal_values> keys{std::min<index_t>(all, INT32_MAX)};
  const auto* const in = arrays.input<float>(keys.length, keys);
  return {{keys.length, in, positions_of(arrays, 1, sorted_keys<normal_values>{keys}, in)}};
}

sort_pairs narrow_pairs(trial& arrays, index_t all) {
  const index_t n = std::min<index_t>(all, INT32_MAX);
  const auto keys = whole<sort<std::int64_t>, std::int64_t, narrow_values>()(arrays, n);
  return {keys, arrays.input<std::int32_t>(n, [] BENCH_FN(index_t i) -> index_t { return i; }),
          positions_of(arrays, 1, sorted_keys<narrow_values>{{n}}, keys.in)};
}

sort_rows first_of_rows(trial& arrays, index_t n, sorted_keys<normal_values> sorted) {
  const index_t rows = std::max<index_t>(n / sorted.keys.length, 1);
  return {rows, sorted.keys.length, arrays.input<float>(rows * sorted.keys.length, sorted.keys),
          arrays.output<float>(rows * sorted.k, sorted)};
}

argsort_rows with_positions(trial& arrays, index_t n, sorted_keys<normal_values> sorted) {
  const sort_rows keys = first_of_rows(arrays, n, sorted);
  return {keys, positions_of(arrays, keys.rows, sorted, keys.in)};
}

auto rows_of(index_t columns, arrangement order = random_order) {
  return [=](trial& arrays, index_t n) { return first_of_rows(arrays, n, {{columns, order}}); };
}

argsort_rows positions_in_rows(trial& arrays, index_t n) { return with_positions(arrays, n, {{128}}); }

sort_segments power_law_segments(trial& arrays, index_t all) {
  const index_t n = std::min<index_t>(all, INT32_MAX);
  const auto [segments, offsets] = ordered::offsets_of_lengths(arrays, n, ordered::power_law);
  const fill_segment fill{offsets, 32, arrays.allocate<float>(n), arrays.allocate<float>(n)};
  device::for_each_index(segments * fill.pieces, fill);
  return {{{n, arrays.input<float>(n, ordered::stored<float>{fill.keys}),
            arrays.output<float>(n, ordered::stored<float>{fill.sorted})},
           segments,
           offsets}};
}

auto best_of_rows(index_t k, index_t columns, arrangement order = random_order) {
  return [=](trial& arrays, index_t n) {
    return top_k_rows{with_positions(arrays, n, {{columns, order}, k, true}), k};
  };
}

auto best_of_all(arrangement order = random_order) {
  return [=](trial& arrays, index_t all) {
    const index_t n = std::min<index_t>(all, INT32_MAX);
    return top_k{best_of_rows(1000, n, order)(arrays, n)};
  };
}

auto middle(arrangement order = random_order) {
  return [=](trial& arrays, index_t n) -> median {
    const keys_in_rows<normal_values> keys{n, order};
    return {{n, arrays.input<float>(n, keys), arrays.result<float>(keys.of_rank(n / 2), 1e-7)}};
  };
}

// Of each 16 numbers, 8 at random go to each input.
struct dealt_half {
  int side;

  BENCH_FN index_t operator()(index_t i) const {
    int left = static_cast<int>(i % 8);
    for (index_t k = i / 8 * 16;; ++k) {
      if (shuffled(k % 16, 16, i / 8 * 16) % 2 == side && left-- == 0) return k;
    }
  }
};

index_t half_of(index_t n) { return std::min<index_t>(n, INT32_MAX) / 16 * 8; }

merge merging_halves(trial& arrays, index_t n) {
  const index_t size = half_of(n);
  return {{size, size, arrays.input<std::int32_t>(size, dealt_half{0}),
           arrays.input<std::int32_t>(size, dealt_half{1}),
           arrays.output<std::int32_t>(2 * size, [] BENCH_FN(index_t i) -> index_t { return i; })}};
}

// The other half's numbers before each needle are all that are not its own half's.
lower_bound sorted_needles(trial& arrays, index_t n) {
  const index_t size = half_of(n);
  return {
      {size, size, arrays.input<std::int32_t>(size, dealt_half{0}),
       arrays.input<std::int32_t>(size, dealt_half{1}),
       arrays.output<std::int32_t>(size, [] BENCH_FN(index_t i) -> index_t { return dealt_half{1}(i)-i; })}};
}

// Entry k is one of the 1,000 numbers from 1,000 k on.
struct spaced_entries {
  BENCH_FN index_t operator()(index_t k) const { return ordered::one_in{1000}(k); }
};

struct random_needles {
  index_t entries;
  bool gives_answers;

  BENCH_FN index_t operator()(index_t i) const {
    const auto needle = static_cast<index_t>(random_bits{4}(i) % static_cast<std::uint64_t>(1000 * entries));
    return gives_answers ? needle / 1000 + (spaced_entries{}(needle / 1000) < needle ? 1 : 0) : needle;
  }
};

auto needles_in(index_t entries) {
  return [=](trial& arrays, index_t n) -> lower_bound {
    return {{entries, n / 2, arrays.input<std::int32_t>(entries, spaced_entries{}),
             arrays.input<std::int32_t>(n / 2, random_needles{entries, false}),
             arrays.output<std::int32_t>(n / 2, random_needles{entries, true})}};
  };
}

void add_presorted() {
  std::vector<job> jobs;
  for (const auto& [name, order] :
       {std::pair("rising_", arrangement::ascending), std::pair("falling_", arrangement::descending),
        std::pair("equal_", arrangement::equal)}) {
    const std::string start = name;
    jobs.insert(jobs.end(), {{start + "sort", {}, whole<sort<float>, float, normal_values>(order)},
                             {start + "by_less", {}, whole<sort_by_less, float, normal_values>(order)},
                             {start + "top_k", {}, best_of_all(order)},
                             {start + "top_k_rows", {}, best_of_rows(50, 131'072, order)},
                             {start + "median", {}, middle(order)}});
  }
  families().insert(
      {32, {"Sorted, reversed and equal keys, in percent of copy bandwidth", metric::bandwidth, jobs}});
}

void add_all() {
  const goal ahead{.times_cccl = 1.1};
  const goal far_ahead{.times_cccl = 2.2};
  const std::vector<job> jobs{
      {"sort_u32", ahead, whole<sort<std::uint32_t>, std::uint32_t, uniform_bits<std::uint32_t>>()},
      {"sort_i64", ahead, whole<sort<std::int64_t>, std::int64_t, uniform_bits<std::int64_t>>()},
      {"sort_f32", ahead, whole<sort<float>, float, normal_values>()},
      {"sort_f16", ahead, whole<sort<half>, half, normal_values>()},
      {"argsort_f32", ahead, finding_positions},
      {"sort_i64_narrow", far_ahead, whole<sort<std::int64_t>, std::int64_t, narrow_values>()},
      {"sort_i64_narrow_pairs", far_ahead, narrow_pairs},
      {"sort_f32_by_less", ahead, whole<sort_by_less, float, normal_values>()},
      {"sort_rows_f32_16", aiming_at(90), rows_of(16)},
      {"sort_rows_f32_128", aiming_at(80), rows_of(128)},
      {"sort_rows_f32_1000", aiming_at(30), rows_of(1000)},
      {"sort_rows_f32_4096", aiming_at(18), rows_of(4096)},
      {"sort_rows_f32_50257", aiming_at(10), rows_of(50'257)},
      {"argsort_rows_f32", aiming_at(45), positions_in_rows},
      {"sort_segments_f32", aiming_at(14), power_law_segments},
      {"top_k_f32", aiming_at(80), best_of_all()},
      {"top_k_rows_f32_131072", aiming_at(75), best_of_rows(50, 131'072)},
      {"top_k_rows_f32_256", aiming_at(50), best_of_rows(8, 256)},
      {"median_f32", aiming_at(40), middle()},
      {"merge_i32", aiming_at(92), merging_halves},
      {"lower_bound_sorted", aiming_at(60), sorted_needles},
      {"lower_bound_256", aiming_at(60), needles_in(256)},
      {"lower_bound_1M", aiming_at(6), needles_in(1 << 20)},
  };
  families().insert({31, {"Sorting and searching, in percent of copy bandwidth", metric::bandwidth, jobs}});
  add_presorted();
  const std::vector<job> small{{"sort_u32_4096", {}, of_size(4096)},
                               {"sort_u32_64K", {}, of_size(1 << 16)},
                               {"sort_u32_1M", {}, of_size(1 << 20)},
                               {"sort_u32_16M", {}, of_size(1 << 24)}};
  families().insert({91, {"Short sorts, in microseconds", metric::latency, small}});
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::sorting
