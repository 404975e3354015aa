// The operands and functions that both libraries' calls take.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define CALLS_FN __host__ __device__
#else
#define CALLS_FN
#endif

template <class Half>
struct arrays {
  int n;
  const float* floats;
  const std::uint8_t* bytes;
  const int* indices;
  float* out;
  Half* halves;
  std::int64_t* answers;
};

struct normalise {
  CALLS_FN float operator()(std::uint8_t pixel, float mean, float scale) const {
    return (static_cast<float>(pixel) - mean) * scale;
  }
};
struct is_newline {
  CALLS_FN bool operator()(std::uint8_t byte) const { return byte == '\n'; }
};
struct is_positive {
  CALLS_FN bool operator()(float x) const { return x > 0; }
};
struct twice {
  CALLS_FN float operator()(float x) const { return 2 * x; }
};
