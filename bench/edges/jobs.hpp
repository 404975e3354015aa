// The operands of jobs that look at neighbours, cross edges, or put elements in other places.
#pragma once

#include "cliffs/jobs.hpp"

namespace bench::edges {

using cliffs::laplacian;
using cliffs::matrix_to_out;
using ordered::in_to_out;

// Over all of a grid whose edges wrap round.
struct wrapped_stencil : cliffs::stencil {};

// The mean of each `Side` x `Side` square of a picture whose edges are clamped. `columns` counts pixels.
template <int Side, int Channels>
struct box_blur : matrix_to_out<std::uint8_t, std::uint8_t> {};

// The output is smaller by `side - 1` each way.
struct square_maxima : matrix_to_out<float, float> {
  index_t side;
};

// Of squares of 3 at a step of 2, in `count` planes that are padded by 1. `side` is even.
struct max_pool {
  index_t count, side;
  const half* in;
  half* out;
};

struct rolling_mean : in_to_out<float, float> {
  index_t size;
};

struct reflected_pad : matrix_to_out<float, float> {
  index_t margin;
};

struct roll : matrix_to_out<float, float> {
  index_t down, across;
};

// The bits of bfloat16 values.
struct concat {
  index_t rows, left_columns, right_columns;
  const std::uint16_t *left, *right;
  std::uint16_t* out;
};

// Each row is chosen once.
struct chosen_rows : matrix_to_out<half, half> {
  const std::int32_t* chosen;
};

struct take_rows : chosen_rows {};
struct put_rows : chosen_rows {};

struct valid_sum : in_to_out<float, float> {
  const std::uint8_t* bitmap;
  index_t first_bit;
};

// `n` is a multiple of 8.
struct compare_to_bits : in_to_out<float, std::uint8_t> {};

BENCH_FN inline index_t clamped(index_t i, index_t extent) {
  if (i < 0) return 0;
  return i < extent ? i : extent - 1;
}
// For an index that is less than an extent outside.
BENCH_FN inline index_t wrapped(index_t i, index_t extent) {
  if (i < 0) return i + extent;
  return i < extent ? i : i - extent;
}
BENCH_FN inline index_t reflected(index_t i, index_t extent) {
  if (i < 0) return -i;
  return i < extent ? i : 2 * (extent - 1) - i;
}

}  // namespace bench::edges
