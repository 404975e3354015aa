// The mix's scans, selections and histograms.
#include "mix/calls.hpp"

namespace bench::mix {
namespace {

template <class T>
void scan(mix_case& c) {
  const index_t n = c.size(2 * sizeof(T));
  const T* const in = c.array<T>(n);
  T* const out = c.recurrence<T>(
      n, [=] BENCH_FN(const T* sums, index_t i) { return (i > 0 ? sums[i - 1] : 0) + in[i]; });
  spell(c, [=](executor ex) { st::inclusive_scan(ex, st::view(in, n), st::view(out, n)); });
}

void count_before_f16(mix_case& c) {
  const index_t n = c.size(6);
  const auto* const in = c.array<half>(n);
  auto* const out = c.recurrence<int>(n, [=] BENCH_FN(const int* counts, index_t i) {
    return i > 0 ? counts[i - 1] + int{is_positive{}(in[i - 1])} : 0;
  });
  spell(c, [=](executor ex) {
    st::exclusive_scan(ex, st::map(is_positive{}, st::view(in, n)), st::view(out, n));
  });
}

void scan_axis_f32(mix_case& c) {
  const matrix_shape of = c.shape(8);
  const auto in = c.box<float>(of);
  const auto axis = static_cast<int>(c.below(2));
  const index_t step = c.along(axis, of).between_elements;
  auto* const out = c.recurrence<float>(of.size(), [=] BENCH_FN(const float* sums, index_t i) {
    const bool is_first = axis == 0 ? i < step : i % of.columns == 0;
    return is_first ? in(i) : sums[i - step] + in(i);
  });
  spell(c, [=](executor ex) { st::inclusive_scan(ex, st::along(view_of(in), axis), view_of(out, of)); });
}

void running_max_segments_i32(mix_case& c) {
  const index_t n = c.size(8);
  const group_starts starts(c, n);
  const ragged_groups groups = starts.groups(c);
  const auto* const in = c.array<int>(n);
  auto* const out = c.recurrence<int>(n, [=] BENCH_FN(const int* maxima, index_t i) {
    return starts(i) ? in[i] : higher{}(maxima[i - 1], in[i]);
  });
  spell(c, [=](executor ex) {
    st::inclusive_scan(ex, segments_of(st::view(in, n), groups), st::view(out, n), st::max);
  });
}

void scan_runs_f32(mix_case& c) {
  const index_t n = c.size(10);
  const index_t length = c.extent(1, 2048);
  c.about << " length=" << length;
  const auto* const keys = c.input<std::uint16_t>(n, [=] BENCH_FN(index_t i) { return i / length; });
  const auto* const in = c.array<float>(n);
  auto* const out = c.recurrence<float>(n, [=] BENCH_FN(const float* sums, index_t i) {
    return i % length == 0 ? in[i] : sums[i - 1] + in[i];
  });
  spell(c, [=](executor ex) {
    st::inclusive_scan(ex, st::runs(st::view(in, n), st::view(keys, n)), st::view(out, n));
  });
}

// An output with the elements at those positions.
template <class T>
T* kept_of(mix_case& c, const T* in, position_list kept) {
  return c.output<T>(kept.count, [=] BENCH_FN(index_t k) { return in[kept.at[k]]; });
}

template <class T>
void select_if(mix_case& c) {
  const index_t n = c.size(2 * sizeof(T));
  const chance keeps = c.share();
  const T* const in = c.input<T>(n, [=] BENCH_FN(index_t i) { return keeps(i) ? 1 + i % 999 : 0; });
  const position_list kept = c.positions(n, keeps);
  T* const out = kept_of(c, in, kept);
  index_t* const count = c.exact_result(kept.count);
  spell(c, [=](executor ex) {
    st::select_if_into(ex, st::view(in, n), is_positive{}, st::view(out, kept.count), st::view(count, 1));
  });
}

void select_zip(mix_case& c) {
  const index_t n = c.size(13);
  const chance keeps = c.share();
  const position_list kept = c.positions(n, keeps);
  const auto* const flags = c.input<byte>(n, keeps);
  const auto* const a = c.array<int>(n, keeps);
  const auto* const b = c.array<half>(n, keeps);
  int* const a_out = kept_of(c, a, kept);
  half* const b_out = kept_of(c, b, kept);
  index_t* const count = c.exact_result(kept.count);
  spell(c, [=](executor ex) {
    st::select_into(ex, st::zip(st::view(a, n), st::view(b, n)), st::view(flags, n),
                    st::zip(st::view(a_out, kept.count), st::view(b_out, kept.count)), st::view(count, 1));
  });
}

void select_rows_f32(mix_case& c) {
  const matrix_shape of = c.shape(8, 2, 4096);
  const chance keeps = c.share();
  const position_list kept =
      c.positions(of.size(), [=] BENCH_FN(index_t i) { return keeps(i / of.columns); });
  const auto* const flags = c.input<byte>(of.rows, keeps);
  const auto* const in = c.input<float>(of.size(), sample<float>{1}, kept.count);
  float* const out = kept_of(c, in, kept);
  index_t* const count = c.exact_result(kept.count);
  spell(c, [=](executor ex) {
    st::select_into(ex, view_of(in, of), st::view(flags, of.rows, 1), st::view(out, kept.count),
                    st::view(count, 1));
  });
}

void partition_structs(mix_case& c) {
  const index_t n = c.size(25);
  const chance keeps = c.share();
  const position_list kept = c.positions(n, keeps);
  const position_list others = c.positions(n, [=] BENCH_FN(index_t i) { return !keeps(i); });
  const auto* const flags = c.input<byte>(n, keeps);
  const auto* const in = array_of_floats<3>(c, n);
  auto* const out = kept_of(c, in, kept);
  auto* const rest = kept_of(c, in, others);
  index_t* const count = c.exact_result(kept.count);
  spell(c, [=](executor ex) {
    st::partition_into(ex, st::view(in, n), st::view(flags, n), st::view(out, kept.count),
                       st::view(rest, others.count), st::view(count, 1));
  });
}

void nonzero_box_f32(mix_case& c) {
  const matrix_shape of = c.shape(6);
  const auto in = c.box<float>(of);
  const position_list kept = c.positions(of.size(), [=] BENCH_FN(index_t i) { return in(i) > 0; });
  auto* const out = c.output<std::int32_t>(kept.count, element_of<std::int32_t>{kept.at});
  index_t* const count = c.exact_result(kept.count);
  spell(c, [=](executor ex) {
    st::nonzero_into(ex, st::map(is_positive{}, view_of(in)), st::view(out, kept.count), st::view(count, 1));
  });
}

void unique_i32(mix_case& c) {
  const index_t n = c.size(5);
  const index_t length = c.extent(1, 2048);
  c.about << " length=" << length;
  const index_t runs = (n + length - 1) / length;
  const auto* const in = c.input<int>(n, [=] BENCH_FN(index_t i) { return i / length; });
  auto* const out = c.output<int>(runs, [] BENCH_FN(index_t k) { return k; });
  index_t* const count = c.exact_result(runs);
  spell(c,
        [=](executor ex) { st::unique_into(ex, st::view(in, n), st::view(out, runs), st::view(count, 1)); });
}

// The values step through the bins in an order that looks random, so that each count is known.
template <class T>
void histogram(mix_case& c) {
  const index_t bins = c.extent(2, 8192);
  c.about << " bins=" << bins;
  const index_t each = c.size(sizeof(T)) / bins + 1;
  const T* const in = c.input<T>(each * bins, [=] BENCH_FN(index_t i) {
    return (i % bins * 10'007 + random_integers<index_t, 20>{1}(i / bins)) % bins;
  });
  auto* const out = c.output<int>(bins, [=] BENCH_FN(index_t) { return each; });
  spell(c, [=](executor ex) {
    st::histogram(ex, st::view(in, each * bins), T{0}, static_cast<T>(bins), st::view(out, bins));
  });
}

void add_all() {
  calls().insert({{"scan_u8", scan<byte>},
                  {"scan_i64", scan<std::int64_t>},
                  {"count_before_f16", count_before_f16},
                  {"scan_axis_f32", scan_axis_f32},
                  {"running_max_segments_i32", running_max_segments_i32},
                  {"scan_runs_f32", scan_runs_f32},
                  {"select_if_i16", select_if<std::int16_t>},
                  {"select_if_f64", select_if<double>},
                  {"select_zip", select_zip},
                  {"select_rows_f32", select_rows_f32},
                  {"partition_structs", partition_structs},
                  {"nonzero_box_f32", nonzero_box_f32},
                  {"unique_i32", unique_i32},
                  {"histogram_i16", histogram<std::int16_t>},
                  {"histogram_f32", histogram<float>}});
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::mix
