// The operands of jobs that sort, choose, merge and search.
#pragma once

#include "ordered/jobs.hpp"

namespace bench::sorting {

template <class T>
struct sort : ordered::in_to_out<T, T> {};

struct argsort : ordered::in_to_out<float, std::int32_t> {};

// Each key's value is its position, but no spelling may know that.
struct sort_pairs : ordered::in_to_out<std::int64_t, std::int64_t> {
  const std::int32_t* values;
  std::int32_t* values_out;
};

struct sort_by_less : ordered::in_to_out<float, float> {};

struct is_less {
  BENCH_FN bool operator()(float a, float b) const { return a < b; }
};

struct sort_rows {
  index_t rows, columns;
  const float* in;
  float* out;
};

struct argsort_rows : sort_rows {
  std::int32_t* positions;
};

struct sort_segments : ordered::segment_sums {};

// The greatest `k` of each row, in descending order.
struct top_k_rows : argsort_rows {
  index_t k;
};

struct top_k : top_k_rows {};

// The element of rank n / 2.
struct median : ordered::in_to_out<float, float> {};

struct two_inputs {
  index_t a_size, b_size;
  const std::int32_t *a, *b;
  std::int32_t* out;
};

struct merge : two_inputs {};

// The needles are `b`.
struct lower_bound : two_inputs {};

}  // namespace bench::sorting
