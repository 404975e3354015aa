// The mix's calls that reduce each group, and then transform its elements.
#include "groups/jobs.hpp"
#include "mix/calls.hpp"

namespace bench::mix {
namespace {

template <class Groups, class Term, class Join, class Finish, class T>
struct transform_one_group {
  fold_piece<Groups, Term, Join> total;
  Finish finish;
  T* out;

  BENCH_FN void operator()(index_t group) const {
    const auto result = total(group);
    for (index_t k = 0; k < total.groups.size_of(group); ++k)
      out[total.groups(group, k)] = static_cast<T>(finish(total.groups(group, k), result));
  }
};

// Piece `number` of the right answers, from a table of the groups' totals.
template <class Groups, class Finish>
struct finish_piece {
  Groups groups;
  const float* totals;
  Finish finish;
  index_t pieces;
  float* out;

  BENCH_FN void operator()(index_t number) const {
    const index_t group = number / pieces;
    for (index_t k = number % pieces; k < groups.size_of(group); k += pieces)
      out[groups(group, k)] = finish(groups(group, k), totals[group]);
  }
};

// An output of `n` elements, each near `finish(position, its group's terms joined)`.
template <class T, class Groups, class Term, class Join, class Finish>
T* transformed(mix_case& c, index_t n, Groups groups, Term term, Join join, Finish finish) {
  using folding = fold_piece<Groups, Term, Join>;
  const auto pieces = groups.size <= 4096 ? 1 : static_cast<index_t>(std::sqrt(groups.size));
  auto* const parts = c.allocate<float>(groups.count * pieces);
  auto* const totals = c.allocate<float>(groups.count);
  auto* const right = c.allocate<float>(n);
  generate(parts, groups.count * pieces, folding{groups, term, join, pieces});
  generate(
      totals, groups.count,
      fold_piece<even_groups, element_of<float>, Join>{{groups.count, pieces, pieces, 1}, {parts}, join, 1});
  device::for_each_index(groups.count * pieces,
                         finish_piece<Groups, Finish>{groups, totals, finish, pieces, right});

  T* const out = c.output_near<T>(n, element_of<float>{right}, 2e-3F, 1e-4F);
  const transform_one_group<Groups, Term, Join, Finish, T> whole{folding{groups, term, join, 1}, finish, out};
  if (pieces == 1) c.plain.emplace_back([=] { device::for_each_index(groups.count, whole); });
  return out;
}

struct to_probability {
  BENCH_FN float operator()(float x, st::tuple<float, float> group) const {
    return groups::softmax_of(x, st::get<0>(group), st::get<1>(group));
  }
};

void softmax_rows_f16(mix_case& c) {
  const matrix_shape of = c.shape(4, 2, 1 << 18);
  const auto* const in = c.array<half>(of.size());
  auto* const out = transformed<half>(
      c, of.size(), c.along(1, of), [=] BENCH_FN(index_t i, index_t /*k*/) -> float { return expf(in[i]); },
      add{}, [=] BENCH_FN(index_t i, float sum) -> float { return expf(in[i]) / sum; });
  spell(c, [=](executor ex) {
    st::transform_groups(ex, st::along(view_of(in, of), 1), view_of(out, of), st::max_and_sum_exp,
                         to_probability{});
  });
}

struct square_of_first {
  BENCH_FN float operator()(float x, float /*gain*/) const { return x * x; }
};

struct scale_by_norm {
  BENCH_FN float operator()(float x, float gain, float squares) const {
    return x * gain * (1 / sqrtf(squares + 1));
  }
};

void normalise_box_f32(mix_case& c) {
  const matrix_shape of = c.shape(8);
  const auto in = c.box<float>(of);
  const auto* const gains = c.array<float>(of.columns);
  auto* const out = transformed<float>(
      c, of.size(), c.along(1, of), [=] BENCH_FN(index_t i, index_t /*k*/) -> float { return in(i)*in(i); },
      add{},
      [=] BENCH_FN(index_t i, float squares) -> float {
        return scale_by_norm{}(in(i), gains[static_cast<unsigned>(i) % static_cast<unsigned>(of.columns)],
                               squares);
      });
  spell(c, [=](executor ex) {
    st::transform_groups(ex, st::along(st::zip(view_of(in), st::view(gains, of.columns)), 1),
                         view_of(out, of), st::on(st::spread(square_of_first{}), st::sum),
                         st::spread(scale_by_norm{}));
  });
}

template <class Groups>
float* less_totals(mix_case& c, const float* in, index_t n, Groups groups) {
  return transformed<float>(c, n, groups, element_of<float>{in}, add{},
                            [=] BENCH_FN(index_t i, float sum) -> float { return in[i] - sum; });
}

void subtract_column_sums_f32(mix_case& c) {
  const matrix_shape of = c.shape(8, 2, 1 << 24);
  const auto* const in = c.array<float>(of.size());
  auto* const out = less_totals(c, in, of.size(), c.along(0, of));
  c.is_summarised_apart = true;
  spell(c, [=](executor ex) {
    st::transform_groups(ex, st::along(view_of(in, of), 0), view_of(out, of), st::sum, st::minus{});
  });
}

void subtract_segment_sums_f32(mix_case& c) {
  const index_t n = c.size(8);
  const ragged_groups groups = group_starts(c, n).groups(c);
  const auto* const in = c.array<float>(n);
  auto* const out = less_totals(c, in, n, groups);
  c.is_summarised_apart = true;
  spell(c, [=](executor ex) {
    st::transform_groups(ex, segments_of(st::view(in, n), groups), st::view(out, n), st::sum, st::minus{});
  });
}

void add_all() {
  calls().insert({{"softmax_rows_f16", softmax_rows_f16},
                  {"normalise_box_f32", normalise_box_f32},
                  {"subtract_column_sums_f32", subtract_column_sums_f32},
                  {"subtract_segment_sums_f32", subtract_segment_sums_f32}});
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::mix
