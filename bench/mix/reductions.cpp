// The mix's reductions: of whole views, along axes, and of segments and runs.
#include "mix/calls.hpp"

namespace bench::mix {
namespace {

struct product {
  template <class A, class B>
  BENCH_FN float operator()(A a, B b) const {
    return static_cast<float>(a) * static_cast<float>(b);
  }
};

void sum_box_u8(mix_case& c) {
  const matrix_shape of = c.shape(1);
  const auto in = c.box<byte>(of);
  auto* const out = c.totals<index_t>(
      even_groups{1, of.size(), 0, 1}, [=] BENCH_FN(index_t i, index_t) { return index_t{in(i)}; }, add{});
  spell(c, [=](executor ex) { st::reduce_into(ex, view_of(in), st::view(out, 1)); });
}

void masked_max_f64(mix_case& c) {
  const index_t n = c.size(9);
  const auto* const flags = c.input<byte>(n, c.share());
  const auto* const in = c.array<double>(n);
  auto* const out = c.totals<double>(
      even_groups{1, n, 0, 1}, [=] BENCH_FN(index_t i, index_t) { return flags[i] != 0 ? in[i] : 0; },
      higher{});
  spell(c, [=](executor ex) {
    st::reduce_into(ex, st::masked(st::view(in, n), st::view(flags, n)), st::view(out, 1), st::max);
  });
}

template <class T>
void sum_axis(mix_case& c) {
  const matrix_shape of = c.shape(sizeof(T));
  const auto in = c.box<T>(of);
  const auto axis = static_cast<int>(c.below(2));
  const even_groups groups = c.along(axis, of);
  auto* const out = c.totals<unsigned>(
      groups, [=] BENCH_FN(index_t i, index_t) { return static_cast<unsigned>(static_cast<int>(in(i))); },
      add{});
  spell(c, [=](executor ex) {
    st::reduce_into(ex, st::along(view_of(in), axis), st::view(reinterpret_cast<int*>(out), groups.count));
  });
}

void matrix_times_vector_f16(mix_case& c) {
  const matrix_shape of = c.shape(2);
  const auto* const matrix = c.array<half>(of.size());
  const auto* const vector = c.array<float>(of.columns);
  auto* const out = c.totals<int>(
      c.along(1, of), [=] BENCH_FN(index_t i, index_t k) { return product{}(matrix[i], vector[k]); }, add{});
  spell(c, [=](executor ex) {
    st::reduce_into(ex, st::along(st::map(product{}, view_of(matrix, of), st::view(vector, of.columns)), 1),
                    st::view(out, of.rows));
  });
}

void argmax_axis_f32(mix_case& c) {
  const matrix_shape of = c.shape(4);
  const auto* const in = c.array<float>(of.size());
  const auto axis = static_cast<int>(c.below(2));
  const even_groups groups = c.along(axis, of);
  auto* const out = c.totals<std::int32_t>(
      groups, [=] BENCH_FN(index_t i, index_t k) { return peak{in[i], static_cast<int>(k)}; }, higher{});
  spell(c, [=](executor ex) {
    st::reduce_into(ex, st::along(view_of(in, of), axis), st::zip(st::view(out, groups.count), st::discard),
                    st::argmax);
  });
}

void together_axis_i16(mix_case& c) {
  const matrix_shape of = c.shape(2);
  const auto* const in = c.array<std::int16_t>(of.size());
  const auto axis = static_cast<int>(c.below(2));
  const even_groups groups = c.along(axis, of);
  const auto term = [=] BENCH_FN(index_t i, index_t) { return int{in[i]}; };
  auto* const sums = c.totals<int>(groups, term, add{});
  auto* const maxima = c.totals<std::int16_t>(groups, term, higher{});
  spell(c, [=](executor ex) {
    st::reduce_into(ex, st::along(view_of(in, of), axis),
                    st::zip(st::view(sums, groups.count), st::view(maxima, groups.count)),
                    st::together(st::sum, st::max));
  });
}

// Associative, but not commutative.
struct last_nonzero {
  BENCH_FN int operator()(int a, int b) const { return b != 0 ? b : a; }
};

void fold_rows_i32(mix_case& c) {
  const matrix_shape of = c.shape(4);
  const auto* const in = c.array<int>(of.size());
  auto* const out = c.totals<int>(c.along(1, of), element_of<int>{in}, last_nonzero{});
  spell(c, [=](executor ex) {
    st::reduce_into(ex, st::along(view_of(in, of), 1), st::view(out, of.rows), st::fold(last_nonzero{}));
  });
}

template <class T>
void sum_segments(mix_case& c) {
  const index_t n = c.size(sizeof(T) + 1);
  const ragged_groups groups = group_starts(c, n).groups(c);
  const T* const in = c.array<T>(n);
  auto* const out =
      c.totals<int>(groups, [=] BENCH_FN(index_t i, index_t) { return static_cast<int>(in[i]); }, add{});
  spell(c, [=](executor ex) {
    st::reduce_into(ex, segments_of(st::view(in, n), groups), st::view(out, groups.count));
  });
}

void dot_segments_f16(mix_case& c) {
  const index_t n = c.size(4);
  const ragged_groups groups = group_starts(c, n).groups(c);
  const auto* const a = c.array<half>(n);
  const auto* const b = c.array<half>(n);
  auto* const out =
      c.totals<int>(groups, [=] BENCH_FN(index_t i, index_t) { return product{}(a[i], b[i]); }, add{});
  spell(c, [=](executor ex) {
    st::reduce_into(ex, segments_of(st::map(product{}, st::view(a, n), st::view(b, n)), groups),
                    st::view(out, groups.count));
  });
}

void argmax_segments_f32(mix_case& c) {
  const index_t n = c.size(4);
  const ragged_groups groups = group_starts(c, n).groups(c);
  const auto* const in = c.array<float>(n);
  auto* const out = c.totals<std::int32_t>(
      groups, [=] BENCH_FN(index_t i, index_t k) { return peak{in[i], static_cast<int>(k)}; }, higher{});
  spell(c, [=](executor ex) {
    st::reduce_into(ex, segments_of(st::view(in, n), groups),
                    st::zip(st::view(out, groups.count), st::discard), st::argmax);
  });
}

// The number of the group that a position is in.
struct group_number {
  ragged_groups groups;

  BENCH_FN index_t operator()(index_t i) const {
    index_t group = 0;
    for (index_t step = index_t{1} << 30; step > 0; step /= 2) {
      if (group + step < groups.count && groups.offsets[group + step] <= i) group += step;
    }
    return group;
  }
};

void max_by_key_i64_f32(mix_case& c) {
  const index_t n = c.size(12);
  const ragged_groups runs = group_starts(c, n).groups(c, false);
  const auto* const keys = c.input<std::int64_t>(n, group_number{runs});
  const auto* const in = c.array<float>(n);
  auto* const first_keys = c.output<std::int64_t>(runs.count, [] BENCH_FN(index_t k) { return k; });
  auto* const out = c.totals<float>(runs, element_of<float>{in}, higher{});
  auto* const count = c.exact_result(runs.count);
  c.plain.clear();  // It would not know where the runs are.
  spell(c, [=](executor ex) {
    st::reduce_by_key_into(ex, st::view(keys, n), st::view(in, n), st::view(first_keys, runs.count),
                           st::view(out, runs.count), st::view(count, 1), st::max);
  });
}

void add_all() {
  calls().insert({{"sum_box_u8", sum_box_u8},
                  {"masked_max_f64", masked_max_f64},
                  {"sum_axis_u8", sum_axis<byte>},
                  {"sum_axis_f32", sum_axis<float>},
                  {"matrix_times_vector_f16", matrix_times_vector_f16},
                  {"argmax_axis_f32", argmax_axis_f32},
                  {"together_axis_i16", together_axis_i16},
                  {"fold_rows_i32", fold_rows_i32},
                  {"sum_segments_u8", sum_segments<byte>},
                  {"sum_segments_f64", sum_segments<double>},
                  {"dot_segments_f16", dot_segments_f16},
                  {"argmax_segments_f32", argmax_segments_f32},
                  {"max_by_key_i64_f32", max_by_key_i64_f32}});
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::mix
