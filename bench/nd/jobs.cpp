// The N-dimensional jobs' data, right answers and goals. Another problem size scales the outermost extent.
#include "nd/jobs.hpp"

#include <algorithm>
#include <cstdint>

#include "harness/reference.hpp"
#include "harness/registry.hpp"
#include "nd/group_sums.hpp"

namespace bench::nd {
namespace {

index_t scaled(index_t extent, index_t n) { return std::max<index_t>(extent * n >> 28, 3); }

template <class T>
using random_values = std::conditional_t<sizeof(T) == 1, random_bytes, random_fractions<T>>;

template <class T>
T* copy_of(trial& arrays, const offsets_of& elements) {
  return arrays.output<T>(elements.size(), value_at<T, random_values<T>>{{1}, elements});
}

constexpr index_t box_side = 640;

offsets_of inner_box(index_t depth) {
  constexpr index_t plane = box_side * box_side;
  return offsets_of{plane + box_side + 1}
      .then(depth - 2, plane)
      .then(box_side - 2, box_side)
      .then(box_side - 2, 1);
}

template <class T>
box_copy<T> copy_interior(trial& arrays, index_t n) {
  const index_t depth = scaled(box_side, n);
  const T* in = arrays.input<T>(depth * box_side * box_side, random_values<T>{1}, inner_box(depth).size());
  return {{depth, box_side, in, copy_of<T>(arrays, inner_box(depth))}};
}

box_sum sum_interior(trial& arrays, index_t n) {
  const index_t depth = scaled(box_side, n);
  const auto* in = arrays.input<float>(depth * box_side * box_side, sparse_ones{}, inner_box(depth).size());
  const double sum = arrays.answer(
      [=] { return host_sum(inner_box(depth).size(), value_at<int, sparse_ones>{{}, inner_box(depth)}); });
  return {{depth, box_side, in, arrays.result<float>(sum, 0x1p-15)}};
}

template <class T>
auto transposing(index_t all_rows, index_t columns) {
  return [=](trial& arrays, index_t n) -> transpose<T> {
    const index_t rows = scaled(all_rows, n);
    return {rows, columns, arrays.input<T>(rows * columns, random_values<T>{1}),
            copy_of<T>(arrays, offsets_of{}.then(columns, 1).then(rows, columns))};
  };
}

constexpr index_t channels = 64;
constexpr index_t map_side = 128;
constexpr index_t map_size = map_side * map_side;

nchw_to_nhwc channels_last(trial& arrays, index_t n) {
  const index_t images = scaled(256, n);
  return {
      images,
      channels,
      map_side,
      map_side,
      arrays.input<half>(images * channels * map_size, random_values<half>{1}),
      copy_of<half>(
          arrays, offsets_of{}.then(images, channels * map_size).then(map_size, 1).then(channels, map_size))};
}

channel_sums sum_channels(trial& arrays, index_t n) {
  const index_t images = scaled(256, n);
  return {images,
          channels,
          map_side,
          map_side,
          arrays.input<half>(images * channels * map_size, sparse_ones{}),
          group_sums<float>(arrays, offsets_of{}.then(channels, map_size),
                            offsets_of{}.then(images, channels * map_size).then(map_size, 1))};
}

struct channel_mean {
  BENCH_FN float operator()(index_t channel) const { return static_cast<float>(100 + 10 * channel); }
};

struct channel_scale {
  BENCH_FN float operator()(index_t channel) const { return 1 / static_cast<float>(16 << channel); }
};

struct prepared_pixel {
  offsets_of crop;
  BENCH_FN float operator()(index_t i) const {
    const index_t offset = crop(i);
    return normalise{}(random_bytes{1}(offset), channel_mean{}(offset % 3), channel_scale{}(offset % 3));
  }
};

image_prep prepare_images(trial& arrays, index_t n) {
  constexpr index_t side = 1024;
  constexpr index_t border = 64;
  constexpr index_t kept = side - 2 * border;
  const index_t images = scaled(64, n);
  const auto crop = offsets_of{3 * border * (side + 1)}
                        .then(images, 3 * side * side)
                        .then(3, 1)
                        .then(kept, 3 * side)
                        .then(kept, 3);
  return {images,
          side,
          border,
          arrays.input<std::uint8_t>(images * side * side * 3, random_bytes{1}, crop.size()),
          arrays.input<float>(3, channel_mean{}),
          arrays.input<float>(3, channel_scale{}),
          arrays.output<half>(crop.size(), prepared_pixel{crop})};
}

struct sum_with_transposed {
  offsets_of transposed;
  BENCH_FN float operator()(index_t i) const {
    return random_fractions<float>{1}(i) + random_fractions<float>{2}(transposed(i));
  }
};

add_transposed add_to_transposed(trial& arrays, index_t n) {
  constexpr index_t columns = 16384;
  const index_t rows = scaled(columns, n);
  return {rows, columns, arrays.input<float>(rows * columns, random_fractions<float>{1}),
          arrays.input<float>(rows * columns, random_fractions<float>{2}),
          arrays.output<float>(rows * columns,
                               sum_with_transposed{offsets_of{}.then(rows, 1).then(columns, rows)})};
}

auto summing_rows(index_t width) {
  return [=](trial& arrays, index_t n) -> row_sums {
    const index_t rows = std::max<index_t>(n / width, 1);
    return {{rows, width, arrays.input<float>(rows * width, sparse_ones{}),
             group_sums<float>(arrays, offsets_of{}.then(rows, width), offsets_of{}.then(width, 1))}};
  };
}

column_sums sum_columns(trial& arrays, index_t n) {
  constexpr index_t width = 16384;
  const index_t rows = scaled(width, n);
  return {{rows, width, arrays.input<float>(rows * width, sparse_ones{}),
           group_sums<float>(arrays, offsets_of{}.then(width, 1), offsets_of{}.then(rows, width))}};
}

constexpr index_t vocabulary = 50'257;

struct peak_position {
  BENCH_FN index_t operator()(index_t row) const {
    return static_cast<index_t>(random_bits{2}(row) % vocabulary);
  }
};

struct fractions_with_peaks {
  BENCH_FN float operator()(index_t i) const {
    return i % vocabulary == peak_position{}(i / vocabulary) ? 2 : random_fractions<half>{1}(i);
  }
};

row_argmax find_peaks(trial& arrays, index_t n) {
  const index_t rows = scaled(4096, n);
  return {rows, vocabulary, arrays.input<half>(rows * vocabulary, fractions_with_peaks{}),
          arrays.output<index_t>(rows, peak_position{})};
}

void add_all() {
  const std::vector<job> jobs{
      {"box3_copy_f32", {98}, copy_interior<float>},
      {"box3_copy_f16", {95}, copy_interior<half>},
      {"box3_sum_f32", {98}, sum_interior},
      {"transpose_f32", {.target = 95, .times_thrust = 6}, transposing<float>(16384, 16384)},
      {"transpose_f16", {90}, transposing<half>(16384, 16384)},
      {"transpose_f32_odd", {85}, transposing<float>(16383, 16385)},
      {"transpose_u8", {85}, transposing<std::uint8_t>(32768, 32768)},
      {"nchw_nhwc_f16", {97}, channels_last},
      {"image_prep_u8_f16", {90}, prepare_images},
      {"add_transposed_f32", {90}, add_to_transposed},
      {"row_sum_f32_w8", {100}, summing_rows(8)},
      {"row_sum_f32_w100", {97}, summing_rows(100)},
      {"row_sum_f32_w4096", {102}, summing_rows(4096)},
      {"col_sum_f32", {97}, sum_columns},
      {"channel_sum_f16", {95}, sum_channels},
      {"row_argmax_f16", {90}, find_peaks},
  };
  families().insert({20, {"N-dimensional jobs, in percent of copy bandwidth", metric::bandwidth, jobs}});
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::nd
