// The operands of jobs that reduce each group, and then transform its elements.
#pragma once

#include <cmath>

#include "ordered/jobs.hpp"

namespace bench::groups {

// The bits of a bfloat16, for the files that do not include the library.
struct brain_float {
  std::uint16_t bits;

  brain_float() = default;
  // Rounds a finite number to the nearest even.
  BENCH_FN explicit brain_float(float x) {
    const auto word = __builtin_bit_cast(std::uint32_t, x);
    bits = static_cast<std::uint16_t>((word + 0x7fffU + ((word >> 16U) & 1U)) >> 16U);
  }
  BENCH_FN explicit operator float() const { return __builtin_bit_cast(float, std::uint32_t{bits} << 16U); }
};

// Softmax may use a GPU's fast instructions.
BENCH_FN inline float softmax_of(float x, float max, float sum) {
#ifdef __CUDA_ARCH__
  return __fdividef(__expf(x - max), sum);
#else
  return expf(x - max) / sum;
#endif
}

BENCH_FN inline float normalised(float x, float mean, float variance, float gain, float bias) {
  return (x - mean) * (1 / sqrtf(variance + 1e-5F)) * gain + bias;
}

BENCH_FN inline std::int8_t quantised(float x, float scale) {
  return static_cast<std::int8_t>(rintf(x * (scale > 0 ? 1 / scale : 0)));
}

// Along the middle axis of `outer` x `length` x `inner`.
template <class T>
struct softmax {
  index_t outer, length, inner;
  const T* in;
  T* out;
};

template <class Out>
struct rows_to_out {
  index_t rows, columns;
  const brain_float* in;
  Out* out;
};

struct layer_norm : rows_to_out<brain_float> {
  const brain_float *gain, *bias;
};

// A row's scale is its greatest magnitude, over 127.
struct quantise : rows_to_out<std::int8_t> {
  float* scales;
};

struct row_logsumexp : rows_to_out<float> {};

struct segment_softmax : ordered::segment_sums {};

struct variance : ordered::in_to_out<float, float> {};

}  // namespace bench::groups
