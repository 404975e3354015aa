// The mix's calls on views that are padded, rolled, joined, taken, windowed or packed.
#include "edges/jobs.hpp"
#include "mix/calls.hpp"

namespace bench::mix {
namespace {

using edges::clamped;
using edges::wrapped;

// A position below 2^32, as a row and a column.
struct cell {
  index_t row, column;
  BENCH_FN cell(index_t i, index_t columns)
      : row(static_cast<unsigned>(i) / static_cast<unsigned>(columns)), column(i - row * columns) {}
};

void pad_box_u8_f32(mix_case& c) {
  const matrix_shape of = c.shape(5, 16);
  const index_t margin = c.between(1, 4);
  const auto in = c.box<byte>(of);
  const matrix_shape padded{of.rows + 2 * margin, of.columns + 2 * margin};
  auto* const out = c.elements<float>(padded.size(), [=] BENCH_FN(index_t i) -> byte {
    const cell at(i, padded.columns);
    return in.first[clamped(at.row - margin, of.rows) * in.strides[0] +
                    clamped(at.column - margin, of.columns) * in.strides[1]];
  });
  spell(c, [=](executor ex) {
    st::copy(ex, st::pad(view_of(in), {margin, margin}, {margin, margin}, st::border::clamp),
             view_of(out, padded));
  });
}

void roll_transposed_f32(mix_case& c) {
  const matrix_shape of = c.shape(8);
  const index_t shift = c.below(of.columns);
  const auto* const in = c.array<float>(of.size());
  auto* const out = c.elements<float>(of.size(), [=] BENCH_FN(index_t i) -> float {
    const cell at(i, of.rows);
    return in[at.column * of.columns + wrapped(at.row - shift, of.columns)];
  });
  spell(c, [=](executor ex) {
    st::copy(ex, st::roll(view_of(in, of), shift, 1).transpose(), st::view(out, of.columns, of.rows));
  });
}

void concat_mapped_f32(mix_case& c) {
  const matrix_shape of = c.shape(8, 4);
  const matrix_shape left{of.rows, 1 + c.below(of.columns - 1)};
  const matrix_shape right{of.rows, of.columns - left.columns};
  const auto* const a = c.array<float>(left.size());
  const auto* const b = c.array<float>(right.size());
  auto* const out = c.elements<float>(of.size(), [=] BENCH_FN(index_t i) -> float {
    const cell at(i, of.columns);
    return at.column < left.columns ? 2 * a[at.row * left.columns + at.column]
                                    : b[at.row * right.columns + at.column - left.columns];
  });
  spell(c, [=](executor ex) {
    st::copy(ex, st::concat(1, st::map(st::multiplies{}, view_of(a, left), 2.0F), view_of(b, right)),
             view_of(out, of));
  });
}

void sum_taken_rows_f16(mix_case& c) {
  const matrix_shape of = c.shape(2, 16);
  const auto* const in = c.array<half>(of.size());
  const auto* const chosen = c.input<std::int32_t>(of.rows, [=] BENCH_FN(index_t row) -> index_t {
    return random_integers<index_t, 40>{3}(row) % of.rows;
  });
  const auto term = [=] BENCH_FN(index_t i, index_t k) -> float {
    return in[chosen[cell(i, of.columns).row] * of.columns + k];
  };
  const even_groups rows = c.along(1, of);
  auto* const out = c.totals<float>(rows, term, add{});
  spell(c, [=](executor ex) {
    st::reduce_into(ex, st::along(st::take(view_of(in, of), st::view(chosen, of.rows)), 1),
                    st::view(out, rows.count));
  });
}

struct edge_strength {
  template <class Patch>
  BENCH_FN float operator()(const Patch& p) const {
    const auto at = [&](int i, int j) { return static_cast<float>(p(i, j)); };
    return at(0, 2) + 2 * at(1, 2) + at(2, 2) - at(0, 0) - 2 * at(1, 0) - at(2, 0);
  }
};

void edge_filter_f16(mix_case& c) {
  const matrix_shape of = c.shape(4, 16);
  const auto* const in = c.array<half>(of.size());
  auto* const out = c.elements<half>(of.size(), [=] BENCH_FN(index_t i) -> float {
    const cell at(i, of.columns);
    return edge_strength{}([&](int y, int x) {
      return in[clamped(at.row + y - 1, of.rows) * of.columns + clamped(at.column + x - 1, of.columns)];
    });
  });
  spell(c, [=](executor ex) {
    const auto padded = st::pad(view_of(in, of), {1, 1}, {1, 1}, st::border::clamp);
    st::copy(ex, st::map(edge_strength{}, st::patches<3, 3>(padded)), view_of(out, of));
  });
}

void rolling_max_i32(mix_case& c) {
  const matrix_shape of = c.shape(8, 64);
  const index_t size = c.between(2, std::min<index_t>(of.columns / 4, 256));
  c.about << " window=" << size;
  c.is_summarised_apart = true;
  const index_t count = of.columns - size + 1;
  const auto* const in = c.array<std::int32_t>(of.size());
  auto* const out = c.elements<std::int32_t>(of.rows * count, [=] BENCH_FN(index_t i) -> std::int32_t {
    const std::int32_t* const first = in + i + cell(i, count).row * (size - 1);
    std::int32_t most = first[0];
    for (index_t k = 1; k < size; ++k) most = higher{}(most, first[k]);
    return most;
  });
  spell(c, [=](executor ex) {
    st::reduce_into(ex, st::along(st::windows(view_of(in, of), {size}), 2), st::view(out, of.rows, count),
                    st::max);
  });
}

void unpack_nibbles_f16(mix_case& c) {
  const index_t n = c.size(5);
  const auto* const in = c.array<byte>(n);
  auto* const out =
      c.elements<half>(2 * n, [=] BENCH_FN(index_t i) -> int { return (in[i / 2] >> (i % 2 * 4)) % 16; });
  spell(c, [=](executor ex) { st::copy(ex, st::unpack_bits<4>(st::view(in, n)), st::view(out, 2 * n)); });
}

void add_all() {
  calls().insert({{"pad_box_u8_f32", pad_box_u8_f32},
                  {"roll_transposed_f32", roll_transposed_f32},
                  {"concat_mapped_f32", concat_mapped_f32},
                  {"sum_taken_rows_f16", sum_taken_rows_f16},
                  {"edge_filter_f16", edge_filter_f16},
                  {"rolling_max_i32", rolling_max_i32},
                  {"unpack_nibbles_f16", unpack_nibbles_f16}});
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::mix
