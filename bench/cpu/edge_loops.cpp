// The obvious loop for each job of edges, windows and rearrangement.
#include "cpu/loops.hpp"
#include "edges/jobs.hpp"

namespace bench::cpu {
namespace {

using namespace edges;  // NOLINT(google-build-using-namespace)

template <int Side, int Channels>
void add_blur() {
  add<box_blur<Side, Channels>>([](auto job) {
    each_cell(job.rows, job.columns, [=](index_t y, index_t x) {
      for (int c = 0; c < Channels; ++c) {
        int total = 0;
        for (int i = -Side / 2; i <= Side / 2; ++i) {
          for (int j = -Side / 2; j <= Side / 2; ++j)
            total +=
                job.in[(clamped(y + i, job.rows) * job.columns + clamped(x + j, job.columns)) * Channels + c];
        }
        job.out[(y * job.columns + x) * Channels + c] = static_cast<std::uint8_t>(total / (Side * Side));
      }
    });
  });
}

void add_neighbours() {
  add<wrapped_stencil>([](auto job) {
    const index_t side = job.side;
    each_cell(job.depth * side, side, [=](index_t row, index_t x) {
      const auto at = [&](int k, int j, int i) {
        return job.in[(wrapped(row / side + k, job.depth) * side + wrapped(row % side + j, side)) * side +
                      wrapped(x + i, side)];
      };
      job.out[row * side + x] = laplacian{}(at(0, 0, 0), at(-1, 0, 0), at(1, 0, 0), at(0, -1, 0), at(0, 1, 0),
                                            at(0, 0, -1), at(0, 0, 1));
    });
  });
  add_blur<3, 1>();
  add_blur<5, 3>();
}

void add_windows() {
  add<square_maxima>([](auto job) {
    const index_t columns = job.columns - job.side + 1;
    each_cell(job.rows - job.side + 1, columns, [=](index_t y, index_t x) {
      float most = job.in[y * job.columns + x];
      for (index_t i = 0; i < job.side; ++i) {
        for (index_t j = 0; j < job.side; ++j) most = std::max(most, job.in[(y + i) * job.columns + x + j]);
      }
      job.out[y * columns + x] = most;
    });
  });
  add<max_pool>([](auto job) {
    const index_t side = job.side / 2;
    each_cell(job.count * side, side, [=](index_t row, index_t x) {
      float most = -std::numeric_limits<float>::infinity();
      for (index_t i = row % side == 0 ? 0 : -1; i <= 1; ++i) {
        for (index_t j = x == 0 ? 0 : -1; j <= 1; ++j)
          most = std::max(most, static_cast<float>(job.in[(2 * row + i) * job.side + 2 * x + j]));
      }
      job.out[row * side + x] = static_cast<half>(most);
    });
  });
}

// Subtracting what leaves a window would keep its rounding errors, so each is summed anew.
void add_rolling_mean() {
  add<rolling_mean>([](auto job) {
    each(job.n - job.size + 1, [=](index_t i) {
      float total = 0;
#pragma omp simd reduction(+ : total)
      for (index_t k = 0; k < job.size; ++k) total += job.in[i + k];
      job.out[i] = total / static_cast<float>(job.size);
    });
  });
}

void add_rearranging() {
  add<reflected_pad>([](auto job) {
    const index_t columns = job.columns + 2 * job.margin;
    each_cell(job.rows + 2 * job.margin, columns, [=](index_t y, index_t x) {
      job.out[y * columns + x] =
          job.in[reflected(y - job.margin, job.rows) * job.columns + reflected(x - job.margin, job.columns)];
    });
  });
  add<roll>([](auto job) {
    each_cell(job.rows, job.columns, [=](index_t y, index_t x) {
      job.out[y * job.columns + x] =
          job.in[wrapped(y - job.down, job.rows) * job.columns + wrapped(x - job.across, job.columns)];
    });
  });
  add<concat>([](auto job) {
    const index_t columns = job.left_columns + job.right_columns;
    each(
        job.rows,
        [=](index_t y) {
          std::copy_n(job.left + y * job.left_columns, job.left_columns, job.out + y * columns);
          std::copy_n(job.right + y * job.right_columns, job.right_columns,
                      job.out + y * columns + job.left_columns);
        },
        columns);
  });
  add<take_rows>([](auto job) {
    each_cell(job.rows, job.columns, [=](index_t y, index_t x) {
      job.out[y * job.columns + x] = job.in[job.chosen[y] * job.columns + x];
    });
  });
  add<put_rows>([](auto job) {
    each_cell(job.rows, job.columns, [=](index_t y, index_t x) {
      job.out[job.chosen[y] * job.columns + x] = job.in[y * job.columns + x];
    });
  });
  add<valid_sum>([](auto job) {
    sum_into(job.out, job.n, [=](index_t i) {
      const index_t bit = i + job.first_bit;
      return job.in[i] * static_cast<float>((job.bitmap[bit / 8] >> (bit % 8)) & 1);
    });
  });
  add<compare_to_bits>([](auto job) {
    each(
        job.n / 8,
        [=](index_t i) {
          int byte = 0;
          for (int k = 0; k < 8; ++k) byte |= static_cast<int>(job.in[8 * i + k] > 0) << k;
          job.out[i] = static_cast<std::uint8_t>(byte);
        },
        8);
  });
}

void add_all() {
  add_neighbours();
  add_windows();
  add_rolling_mean();
  add_rearranging();
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::cpu
