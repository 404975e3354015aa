// The mix's copies, and its calls of `for_each`.
#include "mix/calls.hpp"

namespace bench::mix {
namespace {

template <class T>
void copy_box(mix_case& c) {
  const matrix_shape of = c.shape(2 * sizeof(T));
  const auto in = c.box<T>(of);
  T* const out = c.elements<T>(of.size(), in);
  spell(c, [=](executor ex) { st::copy(ex, view_of(in), view_of(out, of)); });
}

void add_boxes_f16(mix_case& c) {
  const matrix_shape of = c.shape(6);
  const auto a = c.box<half>(of);
  const auto b = c.box<half>(of);
  auto* const out = c.elements<half>(of.size(), [=] BENCH_FN(index_t i) { return add{}(a(i), b(i)); });
  spell(c, [=](executor ex) { st::copy(ex, st::map(add{}, view_of(a), view_of(b)), view_of(out, of)); });
}

void transpose_u8_f32(mix_case& c) {
  const matrix_shape of = c.shape(5);
  const auto in = c.box<byte>(of);
  const region<byte, 2> turned{in.first, {of.columns, of.rows}, {in.strides[1], in.strides[0]}};
  auto* const out = c.elements<float>(of.size(), turned);
  spell(c, [=](executor ex) { st::copy(ex, view_of(in).transpose(), st::view(out, of.columns, of.rows)); });
}

struct normalised {
  BENCH_FN float operator()(float x, float mean, half gain) const {
    return (x - mean) * static_cast<float>(gain);
  }
};

void broadcast_f32_f16(mix_case& c) {
  const matrix_shape of = c.shape(6);
  const auto* const in = c.array<float>(of.size());
  const auto* const means = c.array<float>(of.rows);
  const auto* const gains = c.array<half>(of.columns);
  auto* const out = c.elements<half>(of.size(), [=] BENCH_FN(index_t i) {
    const unsigned row = static_cast<unsigned>(i) / static_cast<unsigned>(of.columns);
    return normalised{}(in[i], means[row], gains[i - row * of.columns]);
  });
  spell(c, [=](executor ex) {
    st::copy(ex,
             st::map(normalised{}, view_of(in, of), st::view(means, of.rows, 1), st::view(gains, of.columns)),
             view_of(out, of));
  });
}

void outer_sum_f32(mix_case& c) {
  const matrix_shape of = c.shape(4);
  const auto* const a = c.array<float>(of.rows);
  const auto* const b = c.array<float>(of.columns);
  auto* const out = c.elements<float>(of.size(), [=] BENCH_FN(index_t i) {
    const unsigned row = static_cast<unsigned>(i) / static_cast<unsigned>(of.columns);
    return a[row] + b[i - row * of.columns];
  });
  spell(c, [=](executor ex) {
    st::copy(ex, st::map(add{}, st::view(a, of.rows, 1), st::view(b, of.columns)), view_of(out, of));
  });
}

struct cross {
  template <class T>
  BENCH_FN T operator()(T centre, T up, T down, T left, T right) const {
    return up + down + left + right - 4 * centre;
  }
};

template <class T>
void five_points(mix_case& c) {
  const matrix_shape of = c.shape(2 * sizeof(T), 16);
  const index_t pitch = of.columns + 2;
  const T* const in = c.array<T>((of.rows + 2) * pitch);
  T* const out = c.elements<T>(of.size(), [=] BENCH_FN(index_t i) {
    const T* const at =
        in + pitch + 1 + i + 2 * (static_cast<unsigned>(i) / static_cast<unsigned>(of.columns));
    return cross{}(at[0], at[-pitch], at[pitch], at[-1], at[1]);
  });
  spell(c, [=](executor ex) {
    const auto at = [&](int y, int x) {
      return st::view(in, of.rows + 2, pitch).box({y, x}, {of.rows, of.columns});
    };
    st::copy(ex, st::map(cross{}, at(1, 1), at(0, 1), at(2, 1), at(1, 0), at(1, 2)), view_of(out, of));
  });
}

struct reversed_parts {
  template <int Count>
  BENCH_FN floats<Count> operator()(const floats<Count>& x) const {
    floats<Count> turned;
    for (int k = 0; k < Count; ++k) turned.part[k] = x.part[Count - 1 - k];
    return turned;
  }
};

template <int Count>
void map_structs(mix_case& c) {
  const index_t n = c.size(8 * Count);
  const auto* const in = array_of_floats<Count>(c, n);
  auto* const out = c.elements<floats<Count>>(n, [=] BENCH_FN(index_t i) { return reversed_parts{}(in[i]); });
  spell(c, [=](executor ex) { st::transform(ex, st::view(in, n), st::view(out, n), reversed_parts{}); });
}

void zip_widths(mix_case& c) {
  const index_t n = c.size(15);
  const auto* const a = c.array<byte>(n);
  const auto* const b = c.array<float>(n);
  auto* const wide = c.elements<std::int16_t>(n, element_of<byte>{a});
  auto* const wider = c.elements<double>(n, element_of<float>{b});
  spell(c, [=](executor ex) {
    st::copy(ex, st::zip(st::view(a, n), st::view(b, n)), st::zip(st::view(wide, n), st::view(wider, n)));
  });
}

void every_kth_f32(mix_case& c) {
  const index_t step = 2 + c.below(6);
  c.about << " step=" << step;
  const index_t n = c.size(4 * step + 4);
  const auto* const in = c.array<float>(n * step);
  auto* const out = c.elements<float>(n, [=] BENCH_FN(index_t i) { return in[i * step]; });
  spell(c, [=](executor ex) {
    st::copy(ex, st::view(in, n * step).slice(0, 0, n * step, step), st::view(out, n));
  });
}

void masked_read_f16(mix_case& c) {
  const index_t n = c.size(5);
  const auto* const flags = c.input<byte>(n, c.share());
  const auto* const in = c.array<half>(n);
  auto* const out = c.elements<half>(n, [=] BENCH_FN(index_t i) { return flags[i] != 0 ? in[i] : half{}; });
  spell(c, [=](executor ex) {
    st::copy(ex, st::masked(st::view(in, n), st::view(flags, n)), st::view(out, n));
  });
}

// Each index is near its own position, and none comes twice. `n` is a multiple of 64.
struct nearby {
  BENCH_FN index_t operator()(index_t i) const { return i ^ random_integers<index_t, 6>{7}(i / 64); }
};

void gather_f32(mix_case& c) {
  const index_t n = c.size(12) / 64 * 64;
  const auto* const in = c.array<float>(n);
  const auto* const indices = c.input<std::int32_t>(n, nearby{});
  auto* const out = c.elements<float>(n, [=] BENCH_FN(index_t i) { return in[indices[i]]; });
  spell(c, [=](executor ex) {
    st::copy(ex, st::gather(st::view(in, n), st::view(indices, n)), st::view(out, n));
  });
}

void scatter_f32(mix_case& c) {
  const index_t n = c.size(12) / 64 * 64;
  const auto* const in = c.array<float>(n);
  const auto* const indices = c.input<std::int32_t>(n, nearby{});
  auto* const out = c.elements<float>(n, [=] BENCH_FN(index_t i) { return in[indices[i]]; });
  spell(c, [=](executor ex) {
    st::copy(ex, st::view(in, n), st::gather(st::view(out, n), st::view(indices, n)));
  });
}

struct add_second {
  template <class Pair>
  BENCH_FN void operator()(Pair pair) const {
    st::get<0>(pair) += st::get<1>(pair);
  }
};

void for_each_zip(mix_case& c) {
  const index_t n = c.size(9);
  const auto* const steps = c.array<byte>(n);
  const sample<int> before{0};
  auto* const counts = c.in_place<int>(n, before, [=] BENCH_FN(index_t i) { return before(i) + steps[i]; });
  const auto step = [=] BENCH_FN(index_t i) { counts[i] += steps[i]; };
  c.plain.emplace_back([=] { device::for_each_index(n, step); });
  spell(c, [=](executor ex) {
    st::for_each(ex, st::zip(st::view(counts, n), st::view(steps, n)), add_second{});
  });
}

void add_all() {
  calls().insert({{"copy_box_u8", copy_box<byte>},
                  {"copy_box_f32", copy_box<float>},
                  {"add_boxes_f16", add_boxes_f16},
                  {"transpose_u8_f32", transpose_u8_f32},
                  {"broadcast_f32_f16", broadcast_f32_f16},
                  {"outer_sum_f32", outer_sum_f32},
                  {"five_points_i16", five_points<std::int16_t>},
                  {"five_points_f64", five_points<double>},
                  {"map_structs_12", map_structs<3>},
                  {"map_structs_28", map_structs<7>},
                  {"zip_widths", zip_widths},
                  {"every_kth_f32", every_kth_f32},
                  {"masked_read_f16", masked_read_f16},
                  {"gather_f32", gather_f32},
                  {"scatter_f32", scatter_f32},
                  {"for_each_zip", for_each_zip}});
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::mix
