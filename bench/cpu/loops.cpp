// The obvious loop for each flat, N-dimensional and ordered job.
#include "cpu/loops.hpp"

#include <array>

namespace bench::cpu {
namespace {

using namespace flat;     // NOLINT(google-build-using-namespace)
using namespace nd;       // NOLINT(google-build-using-namespace)
using namespace ordered;  // NOLINT(google-build-using-namespace)

template <class T>
void add_for_floats() {
  add<dot<T>>([](auto job) {
    sum_into(job.sum, job.n, [=](index_t i) { return float_product{}(job.a[i], job.b[i]); });
  });
  add<argmax<T>>([](auto job) {
    const auto stretch = [=](index_t first, index_t last) { return serial_argmax(job.values, first, last); };
    *job.position = reduced(job.n, stretch, best_so_far::better).position;
    *job.maximum = job.values[*job.position];
  });
  add<box_copy<T>>([](auto job) {
    const index_t inner = job.side - 2;
    each((job.depth - 2) * inner,
         [=](index_t row) {
           const T* from = job.in + ((row / inner + 1) * job.side + row % inner + 1) * job.side + 1;
           for (index_t k = 0; k < inner; ++k) job.out[row * inner + k] = from[k];
         },
         inner);
  });
}

void add_flat_reductions() {
  const auto sum = [](auto job) { sum_into(job.sum, job.n, [=](index_t i) { return job.values[i]; }); };
  add<sum_f32>(sum);
  add<texture_sum_f32>(sum);
  add<count_u8>(
      [](auto job) { sum_into(job.count, job.n, [=](index_t i) { return job.bytes[i] == job.wanted; }); });
  add<hamming_u8>(
      [](auto job) { sum_into(job.count, job.n, [=](index_t i) { return job.a[i] != job.b[i]; }); });
  add<masked_sum_f16>([](auto job) {
    sum_into(job.sum, job.n,
             [=](index_t i) { return job.flags[i] != 0 ? static_cast<float>(job.values[i]) : 0; });
  });
  const auto strided = [](auto job) {
    sum_into(job.sum, job.n / job.stride, [=](index_t i) { return job.values[i * job.stride]; });
  };
  add<strided_sum_f16>(strided);
  add<strided_sum_u8>(strided);
  add<gather_sum_f32>(
      [](auto job) { sum_into(job.sum, job.n, [=](index_t i) { return job.values[job.indices[i]]; }); });
  add<stats_f32>([](auto job) {
    const auto stretch = [=](index_t first, index_t last) {
      statistics all = statistics::of(job.values[first]);
      for (index_t i = first + 1; i < last; ++i) all = statistics::joined(all, statistics::of(job.values[i]));
      return all;
    };
    reduced(job.n, stretch, statistics::joined).store(job);
  });
  add<ordered_fold>([](auto job) {
    const auto stretch = [=](index_t first, index_t last) {
      affine all{1, 0};
      for (index_t i = first; i < last; ++i) all = compose{}(all, job.maps[i]);
      return all;
    };
    *job.composed = reduced(job.n, stretch, compose{});
  });
}

void add_flat_copies() {
  add<zip_to_zip_f16>([](auto job) {
    each(job.n, [=](index_t i) {
      job.sums[i] = job.a[i] + job.b[i];
      job.differences[i] = job.a[i] - job.b[i];
    });
  });
  add<pick_u8>([](auto job) {
    each(job.n, [=](index_t i) {
      job.red[i] = job.pixels[i].red;
      job.green[i] = job.pixels[i].green;
      job.blue[i] = job.pixels[i].blue;
    });
  });
  add<reverse_u8>([](auto job) { each(job.n, [=](index_t i) { job.out[i] = job.in[job.n - 1 - i]; }); });
  add<widen_u8_f32>(
      [](auto job) { each(job.n, [=](index_t i) { job.out[i] = byte_to_fraction{}(job.in[i]); }); });
  add<narrow_f32_u8>(
      [](auto job) { each(job.n, [=](index_t i) { job.out[i] = fraction_to_byte{}(job.in[i]); }); });
  add<copy_12_bytes>([](auto job) { each(job.n, [=](index_t i) { job.out[i] = job.in[i]; }); });
  add<axpy_f32>([](auto job) { each(job.n, [=](index_t i) { job.y[i] += job.a * job.x[i]; }); });
  add<fill_f32>([](auto job) { each(job.n, [=](index_t i) { job.out[i] = job.value; }); });
  add<for_each_u32>([](auto job) { each(job.n, [=](index_t i) { advance_state{}(job.states[i]); }); });
  add<masked_write_f32>([](auto job) {
    each(job.n, [=](index_t i) {
      if (job.flags[i] != 0) job.out[i] = job.in[i];
    });
  });
}

void add_nd_copies() {
  const auto transposing = [](auto job) {
    each(
        job.columns,
        [=](index_t column) {
          for (index_t row = 0; row < job.rows; ++row)
            job.out[column * job.rows + row] = job.in[row * job.columns + column];
        },
        job.rows);
  };
  add<transpose<float>>(transposing);
  add<transpose<half>>(transposing);
  add<transpose<std::uint8_t>>(transposing);
  add<nchw_to_nhwc>([](auto job) {
    const index_t map = job.height * job.width;
    each(
        job.images * map,
        [=](index_t pixel) {
          const half* from = job.in + pixel / map * map * job.channels + pixel % map;
          for (index_t c = 0; c < job.channels; ++c) job.out[pixel * job.channels + c] = from[c * map];
        },
        job.channels);
  });
  add<image_prep>([](auto job) {
    const index_t kept = job.side - 2 * job.border;
    each(
        job.images * 3 * kept,
        [=](index_t row) {
          const index_t c = row / kept % 3;
          const auto* from =
              job.pixels +
              ((row / kept / 3 * job.side + job.border + row % kept) * job.side + job.border) * 3;
          for (index_t x = 0; x < kept; ++x)
            job.out[row * kept + x] =
                static_cast<half>(normalise{}(from[3 * x + c], job.mean[c], job.scale[c]));
        },
        kept);
  });
  add<add_transposed>([](auto job) {
    each(
        job.rows,
        [=](index_t row) {
          for (index_t k = 0; k < job.columns; ++k)
            job.out[row * job.columns + k] = job.a[row * job.columns + k] + job.b[k * job.rows + row];
        },
        job.columns);
  });
}

template <class T>
float sum_of(const T* values, index_t count) {
  return serial_sum<float>(0, count, [=](index_t k) { return values[k]; });
}

void add_nd_reductions() {
  add<box_sum>([](auto job) {
    const index_t inner = job.side - 2;
    sum_into(
        job.out, (job.depth - 2) * inner,
        [=](index_t row) {
          return sum_of(job.in + ((row / inner + 1) * job.side + row % inner + 1) * job.side + 1, inner);
        },
        inner);
  });
  add<row_sums>([](auto job) {
    each(
        job.rows, [=](index_t row) { job.sums[row] = sum_of(job.in + row * job.columns, job.columns); },
        job.columns);
  });
  add<column_sums>([](auto job) {
    std::fill_n(job.sums, job.columns, 0.0F);
    down_columns(job.rows, job.columns,
                 [=](index_t row, index_t k) { job.sums[k] += job.in[row * job.columns + k]; });
  });
  add<channel_sums>([](auto job) {
    const index_t map = job.height * job.width;
    each(
        job.channels,
        [=](index_t c) {
          job.sums[c] = serial_sum<float>(0, job.images, [=](index_t image) {
            return sum_of(job.in + (image * job.channels + c) * map, map);
          });
        },
        map);
  });
  add<row_argmax>([](auto job) {
    each(
        job.rows,
        [=](index_t row) {
          job.positions[row] = serial_argmax(job.in + row * job.columns, 0, job.columns).position;
        },
        job.columns);
  });
}

void add_scans() {
  add<scan>([](auto job) { serial_scan(job.out, job.n, [=](index_t i) { return job.in[i]; }); });
  add<count_small_bytes>(
      [](auto job) { serial_scan(job.out, job.n, [=](index_t i) { return is_small{}(job.in[i]); }); });
  add<matrix_scan>([](auto job) {
    const index_t width = job.columns;
    if (job.axis == 1) {
      return each(
          job.rows,
          [=](index_t row) {
            serial_scan(job.out + row * width, width, [=](index_t k) { return job.in[row * width + k]; });
          },
          width);
    }
    std::copy_n(job.in, width, job.out);
    down_columns(job.rows - 1, width, [=](index_t row, index_t k) {
      job.out[(row + 1) * width + k] = job.out[row * width + k] + job.in[(row + 1) * width + k];
    });
  });
}

void add_selections() {
  add<find_newlines>([](auto job) {
    index_t count = 0;
    for (index_t i = 0; i < job.n; ++i) {
      if (is_newline{}(job.in[i])) job.out[count++] = static_cast<std::int32_t>(i);
    }
    *job.count = count;
  });
  add<select_positive>(
      [](auto job) { *job.count = std::copy_if(job.in, job.in + job.n, job.out, is_positive{}) - job.out; });
  add<segment_sums>([](auto job) {
    each(
        job.segments,
        [=](index_t k) { job.out[k] = sum_of(job.in + job.offsets[k], job.offsets[k + 1] - job.offsets[k]); },
        job.n / job.segments + 1);
  });
  add<sums_by_key>([](auto job) {
    index_t count = 0;
    for (index_t i = 0; i < job.n; ++count) {
      const std::int32_t key = job.keys[i];
      float total = 0;
      for (; i < job.n && job.keys[i] == key; ++i) total += job.in[i];
      job.keys_out[count] = key;
      job.out[count] = total;
    }
    *job.count = count;
  });
  add<histogram>([](auto job) {
    using bins = std::array<std::uint32_t, 256>;
    const auto stretch = [=](index_t first, index_t last) {
      bins counts{};
      for (index_t i = first; i < last; ++i) ++counts[job.in[i]];
      return counts;
    };
    std::ranges::copy(reduced(job.n, stretch, add_counts<bins>), job.out);
  });
}

void add_all() {
  add_for_floats<float>();
  add_for_floats<half>();
  add_flat_reductions();
  add_flat_copies();
  add_nd_copies();
  add_nd_reductions();
  add_scans();
  add_selections();
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::cpu
