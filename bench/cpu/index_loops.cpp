// The obvious loop for each job that groups by an index, or has ragged rows.
#include <array>

#include "cpu/loops.hpp"
#include "indexed/jobs.hpp"

namespace bench::cpu {
namespace {

using namespace indexed;  // NOLINT(google-build-using-namespace)

// Each thread has a table of its own, as under a reduction clause.
void sum_by_index(const row_sums& job) {
  const auto stretch = [=](index_t first, index_t last) {
    std::vector<double> own(job.groups);
    for (index_t i = first; i < last; ++i) own[job.indices[i]] += job.in[i];
    return own;
  };
  const std::vector<double> totals = reduced(job.n, stretch, add_counts<std::vector<double>>);
  each(job.groups, [&](index_t k) { job.out[k] = static_cast<float>(totals[k]); });
}

void sum_rows_by_index(const row_sums& job) {
  each(job.groups * job.columns, [=](index_t i) { job.out[i] = 0; });
  down_columns(job.n, job.columns, [=](index_t row, index_t k) {
    job.out[job.indices[row] * job.columns + k] += job.in[row * job.columns + k];
  });
}

void summarise(const pricing& job) {
  using table = std::array<double, 6 * pricing::groups>;
  const auto stretch = [=](index_t first, index_t last) {
    table own{};
    for (index_t i = first; i < last; ++i) {
      const index_t group = pricing_group(job.day[i], job.flag[i], job.status[i]);
      if (group < 0) continue;
      const double discounted = job.price[i] * (1 - job.discount[i]);
      const std::array terms{job.quantity[i], job.price[i], discounted, discounted * (1 + job.tax[i]),
                             job.discount[i], 1.0};
      for (index_t k = 0; k < 6; ++k) own[6 * group + k] += terms[k];
    }
    return own;
  };
  const table totals = reduced(job.n, stretch, add_counts<table>);
  for (index_t group = 0; group < pricing::groups; ++group) {
    const double* const of = &totals[6 * group];
    job.out[group] = {of[0], of[1], of[2], of[3], of[0] / of[5], of[1] / of[5], of[4] / of[5], of[5]};
  }
}

void sum_bags(const bags& job) {
  const auto one_bag = [=](index_t bag) {
    float* const totals = job.out + bag * job.columns;
    std::fill_n(totals, job.columns, 0.0F);
    for (index_t i = job.offsets[bag]; i < job.offsets[bag + 1]; ++i) {
      for (index_t k = 0; k < job.columns; ++k) totals[k] += job.table[job.tokens[i] * job.columns + k];
    }
  };
  each(job.count, one_bag, job.columns);
}

void count_and_place(const buckets& job) {
  std::vector<std::int32_t> next(job.count);
  for (index_t i = 0; i < job.n; ++i) ++next[job.indices[i]];
  job.offsets[0] = 0;
  serial_scan(job.offsets + 1, job.count, [&](index_t k) { return next[k]; });
  std::copy_n(job.offsets, job.count, next.begin());
  for (std::int32_t i = 0; i < job.n; ++i) job.out[next[job.indices[i]]++] = i;
}

void add_all() {
  add<sums>(sum_by_index);
  add<sums_in_any_order>(sum_by_index);
  add<row_sums>(sum_rows_by_index);
  add<pricing>(summarise);
  add<bags>(sum_bags);
  add<buckets>(count_and_place);
  add<repeats>([](auto job) {
    each(job.count, [=](index_t k) {
      std::fill(job.out + job.offsets[k], job.out + job.offsets[k + 1], job.values[k]);
    });
  });
  add<strings>([](auto job) {
    each(job.count, [=](index_t k) {
      for (index_t j = 0; j < job.offsets[k + 1] - job.offsets[k]; ++j)
        job.out[job.offsets[k] + j] = job.text[job.starts[k] + j];
    });
  });
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::cpu
