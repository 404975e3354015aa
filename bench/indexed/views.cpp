// seethru's spellings of the jobs that group by an index, and of those on ragged rows.
#include "harness/ours.hpp"
#include "indexed/jobs.hpp"

namespace bench::indexed {
namespace {

auto groups_of(const row_sums& job) {
  return st::by_index(st::view(job.in, job.n), st::view(job.indices, job.n), job.groups);
}

void with_views(executor ex, const sums& job) {
  st::reduce_into(ex, groups_of(job), st::view(job.out, job.groups));
}

void with_views(executor ex, const sums_in_any_order& job) {
  st::reduce_into(ex, groups_of(job), st::view(job.out, job.groups), st::any_order(st::sum));
}

void with_views(executor ex, const row_sums& job) {
  st::reduce_into(
      ex, st::by_index(st::view(job.in, job.n, job.columns), st::view(job.indices, job.n), job.groups),
      st::view(job.out, job.groups, job.columns));
}

struct group_of_item {
  BENCH_FN int operator()(std::int32_t day, std::uint8_t flag, std::uint8_t status) const {
    return pricing_group(day, flag, status);
  }
};

struct item {
  double quantity, price, discounted, charge, discount;
};

struct item_of {
  BENCH_FN item operator()(double quantity, double price, double discount, double tax) const {
    return {quantity, price, price * (1 - discount), price * (1 - discount) * (1 + tax), discount};
  }
};

struct summary_of {
  BENCH_FN summary operator()(double quantity, double price, double discounted, double charge,
                              double mean_quantity, double mean_price, double mean_discount,
                              index_t count) const {
    return {quantity,      price,      discounted,    charge,
            mean_quantity, mean_price, mean_discount, static_cast<double>(count)};
  }
};

template <double item::* Member>
struct field {
  BENCH_FN double operator()(const item& x) const { return x.*Member; }
};

void with_views(executor ex, const pricing& job) {
  const auto column = [&](const auto* values) { return st::view(values, job.n); };
  const auto items =
      st::map(item_of{}, column(job.quantity), column(job.price), column(job.discount), column(job.tax));
  const auto groups = st::map(group_of_item{}, column(job.day), column(job.flag), column(job.status));
  const field<&item::quantity> quantity;
  const field<&item::price> price;
  const auto aggregates = st::together(
      st::on(quantity, st::sum), st::on(price, st::sum), st::on(field<&item::discounted>{}, st::sum),
      st::on(field<&item::charge>{}, st::sum), st::on(quantity, st::mean), st::on(price, st::mean),
      st::on(field<&item::discount>{}, st::mean), st::element_count);
  st::reduce_into(ex, st::by_index(items, groups, pricing::groups), st::view(job.out, pricing::groups),
                  st::then(aggregates, st::spread(summary_of{})));
}

void with_views(executor ex, const bags& job) {
  const auto rows = st::take(st::view(job.table, job.rows, job.columns), st::view(job.tokens, job.n));
  st::reduce_into(ex, st::segments(rows, st::view(job.offsets, job.count + 1), 0),
                  st::view(job.out, job.count, job.columns));
}

void with_views(executor ex, const buckets& job) {
  st::bucket(ex, st::iota(static_cast<std::int32_t>(job.n)), st::view(job.indices, job.n),
             st::view(job.out, job.n), st::view(job.offsets, job.count + 1));
}

void with_views(executor ex, const repeats& job) {
  st::expand(ex, st::view(job.values, job.count), st::view(job.offsets, job.count + 1),
             st::view(job.out, job.n));
}

struct byte_of_text {
  const std::uint8_t* text;
  BENCH_FN std::uint8_t operator()(std::int32_t start, index_t j) const { return text[start + j]; }
};

void with_views(executor ex, const strings& job) {
  st::expand(ex, st::view(job.starts, job.count), st::view(job.offsets, job.count + 1),
             st::view(job.out, job.n), byte_of_text{job.text});
}

void add_all() {
  add<sums>(with_views);
  add<sums_in_any_order>(with_views);
  add<row_sums>(with_views);
  add<pricing>(with_views);
  add<bags>(with_views);
  add<buckets>(with_views);
  add<repeats>(with_views);
  add<strings>(with_views);
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::indexed
