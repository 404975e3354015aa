// The operands of jobs that group by an index, and of those on ragged rows.
#pragma once

#include "ordered/jobs.hpp"

namespace bench::indexed {

// `n` members, each a row of `columns`.
struct row_sums {
  index_t n, columns, groups;
  const float* in;
  const std::int32_t* indices;
  float* out;
};

struct sums : row_sums {};
struct sums_in_any_order : row_sums {};

// The aggregates of TPC-H's first query.
struct summary {
  double quantity, price, discounted, charge, mean_quantity, mean_price, mean_discount, count;
};

struct pricing {
  static constexpr index_t groups = 6;
  static constexpr std::int32_t last_day = 250;

  index_t n;
  const std::int32_t* day;
  const std::uint8_t *flag, *status;
  const double *quantity, *price, *discount, *tax;
  summary* out;
};

BENCH_FN inline int pricing_group(std::int32_t day, std::uint8_t flag, std::uint8_t status) {
  return day <= pricing::last_day ? 2 * flag + status : -1;
}

// Bag k sums the rows of `table` that `tokens` names from offsets[k] on.
struct bags {
  index_t count, n, rows, columns;
  const float* table;
  const std::int32_t *tokens, *offsets;
  float* out;
};

// The positions of the indices go to `out`.
struct buckets {
  index_t n, count;
  const std::int32_t* indices;
  std::int32_t *out, *offsets;
};

struct repeats {
  index_t count, n;
  const std::int32_t *values, *offsets;
  std::int32_t* out;
};

// String k of `out` is the text from starts[k] on.
struct strings {
  index_t count, n;
  const std::uint8_t* text;
  const std::int32_t *starts, *offsets;
  std::uint8_t* out;
};

}  // namespace bench::indexed
