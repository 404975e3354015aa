// The obvious loop for each job that invites a cliff.
#include "cliffs/jobs.hpp"
#include "cpu/loops.hpp"

namespace bench::cpu {
namespace {

using namespace cliffs;  // NOLINT(google-build-using-namespace)

void add_copies() {
  add<stencil>([](auto job) {
    const index_t side = job.side;
    each_cell((job.depth - 2) * (side - 2), side - 2, [=](index_t row, index_t k) {
      const index_t i = ((row / (side - 2) + 1) * side + row % (side - 2) + 1) * side + 1 + k;
      const float* at = job.in + i;
      job.out[i] = laplacian{}(at[0], at[-side * side], at[side * side], at[-side], at[side], at[-1], at[1]);
    });
  });
  const auto blurring = [](auto job) {
    each_cell(job.rows - 2, job.columns - 2, [=](index_t row, index_t k) {
      const auto* a = job.in + row * job.columns + k;
      const auto* b = a + job.columns;
      const auto* c = b + job.columns;
      job.out[row * (job.columns - 2) + k] = binomial{}(a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]);
    });
  };
  add<blur<float>>(blurring);
  add<blur<std::uint8_t>>(blurring);
  add<scale_bias>([](auto job) {
    each_cell(job.rows, job.columns, [=](index_t row, index_t k) {
      const index_t i = row * job.columns + k;
      job.out[i] =
          static_cast<half>(scaled_and_biased{}(job.in[i], job.row_scales[row], job.column_biases[k]));
    });
  });
  add<planes_to_pixels>([](auto job) {
    each_cell(job.n, 3,
              [=](index_t pixel, index_t c) { job.out[3 * pixel + c] = job.in[c * job.n + pixel]; });
  });
  add<rotate_pixels>([](auto job) {
    each_cell(job.columns, job.rows, [=](index_t y, index_t x) {
      std::copy_n(job.in + 3 * (x * job.columns + job.columns - 1 - y), 3, job.out + 3 * (y * job.rows + x));
    });
  });
  add<gather_rows>([](auto job) {
    each_cell(job.rows, job.columns, [=](index_t row, index_t k) {
      job.out[row * job.columns + k] = job.in[job.chosen[row] * job.columns + k];
    });
  });
}

/// Calls `keep(position, its place)` for each flag that is set, and returns their count.
template <class Keep>
index_t for_flagged(const flagged& job, Keep keep) {
  index_t count = 0;
  for (index_t i = 0; i < job.n; ++i) {
    if (job.flags[i] != 0) keep(i, count++);
  }
  return count;
}

void add_selections() {
  add<select_bytes>(
      [](auto job) { *job.count = for_flagged(job, [=](index_t i, index_t k) { job.out[k] = job.in[i]; }); });
  add<select_columns>([](auto job) {
    *job.count = for_flagged(job, [=](index_t i, index_t k) {
      [=](auto... columns) { ((columns.out[k] = columns.in[i]), ...); }(job.keys, job.prices, job.dates,
                                                                        job.kinds);
    });
  });
  add<select_rows>([](auto job) {
    *job.count = job.columns * for_flagged(job, [=](index_t i, index_t k) {
                   std::copy_n(job.in + i * job.columns, job.columns, job.out + k * job.columns);
                 });
  });
  add<partition>([](auto job) {
    index_t count = 0;
    for (index_t i = 0; i < job.n; ++i)
      (job.flags[i] != 0 ? job.out[count++] : job.rest[i - count]) = job.in[i];
    *job.count = count;
  });
}

void add_scans() {
  add<reversed_scan>([](auto job) {
    float total = 0;
    for (index_t i = job.n - 1; i >= 0; --i) job.out[i] = total += job.in[i];
  });
  add<half_scan>([](auto job) {
    float total = 0;
    for (index_t i = 0; i < job.n; ++i)
      job.out[i] = static_cast<half>(total += static_cast<float>(job.in[i]));
  });
  add<segment_scan>([](auto job) {
    each(job.segments, [=](index_t s) {
      const index_t first = job.offsets[s];
      serial_scan(job.out + first, job.offsets[s + 1] - first, [=](index_t k) { return job.in[first + k]; });
    });
  });
}

void add_reductions() {
  add<half_column_sums>([](auto job) {
    std::fill_n(job.out, job.columns, 0.0F);
    down_columns(job.rows, job.columns, [=](index_t row, index_t k) {
      job.out[k] += static_cast<float>(job.in[row * job.columns + k]);
    });
  });
  add<axis_argmax>([](auto job) {
    if (job.axis == 1)
      return each(job.rows, [=](index_t row) {
        job.out[row] = serial_argmax(job.in + row * job.columns, 0, job.columns).position;
      });
    std::vector<float> highest(job.in, job.in + job.columns);
    std::fill_n(job.out, job.columns, 0);
    down_columns(job.rows, job.columns, [=, best = highest.data()](index_t row, index_t k) {
      if (job.in[row * job.columns + k] <= best[k]) return;
      best[k] = job.in[row * job.columns + k];
      job.out[k] = row;
    });
  });
  add<segment_argmax>([](auto job) {
    each(job.segments, [=](index_t s) {
      job.out[s] = static_cast<std::int32_t>(
          serial_argmax(job.in, job.offsets[s], job.offsets[s + 1]).position - job.offsets[s]);
    });
  });
  add<sparse_product>([](auto job) {
    each(job.segments, [=](index_t row) {
      job.out[row] = serial_sum<float>(job.offsets[row], job.offsets[row + 1],
                                       [=](index_t i) { return job.in[i] * job.vector[job.columns[i]]; });
    });
  });
  add<float_histogram>([](auto job) {
    using bins = std::vector<std::uint32_t>;
    const auto count = [=](index_t first, index_t last) {
      bins counts(job.bins);
      for (index_t i = first; i < last; ++i) {
        if (0 <= job.in[i] && job.in[i] < 1)
          ++counts[static_cast<index_t>(static_cast<double>(job.in[i]) * static_cast<double>(job.bins))];
      }
      return counts;
    };
    std::ranges::copy(reduced(job.n, count, add_counts<bins>), job.out);
  });
}

void add_all() {
  add_copies();
  add_selections();
  add_scans();
  add_reductions();
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::cpu
