// The operands of jobs that are as plain to write as the others, but on which a general kernel easily falls
// far below the speed of memory.
#pragma once

#include <cstdint>

#include "ordered/jobs.hpp"

namespace bench::cliffs {

using ordered::in_to_out;

template <class T, class Out>
struct matrix_to_out {
  index_t rows, columns;
  const T* in;
  Out* out;
};

// From the interior of a depth x side x side array to that of another.
struct stencil {
  index_t depth, side;
  const float* in;
  float* out;
};

struct laplacian {
  BENCH_FN float operator()(float centre, float a, float b, float c, float d, float e, float f) const {
    return a + b + c + d + e + f - 6 * centre;
  }
};

// The output is smaller by 2 each way.
template <class T>
struct blur : matrix_to_out<T, T> {};

struct binomial {
  template <class T>
  BENCH_FN T operator()(T a, T b, T c, T d, T e, T f, T g, T h, T i) const {
    return static_cast<T>((a + c + g + i + 2 * (b + d + f + h) + 4 * e) / 16);
  }
};

struct scale_bias : matrix_to_out<half, half> {
  const float* row_scales;
  const half* column_biases;
};

struct scaled_and_biased {
  BENCH_FN float operator()(half x, float scale, half bias) const {
    return static_cast<float>(x) * scale + static_cast<float>(bias);
  }
};

// From three planes of `n` bytes.
struct planes_to_pixels : in_to_out<std::uint8_t, std::uint8_t> {};
// A quarter turn to the left, of pixels of three bytes.
struct rotate_pixels : matrix_to_out<std::uint8_t, std::uint8_t> {};

struct gather_rows : matrix_to_out<float, float> {
  const std::int32_t* chosen;
};

struct in_row {
  index_t columns;
  BENCH_FN index_t operator()(std::int32_t row, index_t column) const { return row * columns + column; }
};

// Half of the `n` flags are set.
struct flagged {
  index_t n;
  const std::uint8_t* flags;
  index_t* count;
};

template <class T>
struct column {
  const T* in;
  T* out;
};

struct select_bytes : flagged, column<std::uint8_t> {};

struct select_columns : flagged {
  column<std::int64_t> keys;
  column<double> prices;
  column<std::int32_t> dates;
  column<std::uint8_t> kinds;
};

struct select_rows : flagged, column<std::int32_t> {
  index_t columns;
};

struct partition : flagged, column<std::int32_t> {
  std::int32_t* rest;
};

struct reversed_scan : in_to_out<float, float> {};
struct half_scan : in_to_out<half, half> {};
struct half_column_sums : matrix_to_out<half, float> {};

struct axis_argmax : matrix_to_out<float, index_t> {
  int axis;
};

template <class Out>
struct in_segments : in_to_out<float, Out> {
  index_t segments;
  const std::int32_t* offsets;
};

struct segment_argmax : in_segments<std::int32_t> {};
struct segment_scan : in_segments<float> {};

// A square matrix, of which `in` has the entries, times `vector`.
struct sparse_product : in_segments<float> {
  const std::int32_t* columns;
  const float* vector;
};

// On [0, 1).
struct float_histogram : in_to_out<float, std::uint32_t> {
  index_t bins;
};

}  // namespace bench::cliffs
