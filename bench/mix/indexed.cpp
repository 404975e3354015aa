// The mix's calls that group by an index, and those on ragged rows.
#include "mix/calls.hpp"

namespace bench::mix {
namespace {

// Uniform, or else crowded toward 0.
struct random_groups {
  index_t count;
  bool is_skewed;

  random_groups(mix_case& c, index_t most) : count(c.extent(2, most)), is_skewed(c.below(2) == 0) {
    c.about << " groups=" << count << (is_skewed ? " skewed" : "");
  }

  BENCH_FN index_t operator()(index_t i) const {
    const auto any = static_cast<index_t>(random_bits{7}(i) % static_cast<std::uint64_t>(count));
    return is_skewed ? any >> (random_bits{8}(i) % 16) : any;
  }
};

// An output with the sum of each group's rows of `in`.
template <class Sum, class T>
Sum* sums_by_index(mix_case& c, const T* in, matrix_shape of, random_groups groups) {
  const index_t results = groups.count * of.columns;
  auto* const right = c.allocate<Sum>(results);
  generate(right, results, [] BENCH_FN(index_t /*i*/) -> Sum { return 0; });
  device::for_each_index(of.size(), [=] BENCH_FN(index_t i) {
    st::atomic_add(right[groups(i / of.columns) * of.columns + i % of.columns], static_cast<float>(in[i]));
  });
  return c.output<Sum>(results, element_of<Sum>{right});
}

template <class T, class Index, class Sum>
void sum_by_index(mix_case& c) {
  const index_t n = c.size(sizeof(T) + sizeof(Index));
  const random_groups groups(c, std::min<index_t>(n / 8, std::numeric_limits<Index>::max()));
  const auto* const in = c.array<T>(n);
  const auto* const indices = c.input<Index>(n, groups);
  auto* const out = sums_by_index<Sum>(c, in, {n, 1}, groups);
  c.is_summarised_apart = true;
  spell(c, [=](executor ex) {
    st::reduce_into(ex, st::by_index(st::view(in, n), st::view(indices, n), groups.count),
                    st::view(out, groups.count));
  });
}

void sum_rows_by_index_f16(mix_case& c) {
  const matrix_shape of = c.shape(2, 16, 8192);
  const random_groups groups(c, of.rows / 4);
  const auto* const in = c.array<half>(of.size());
  const auto* const indices = c.input<index_t>(of.rows, groups);
  auto* const out = sums_by_index<float>(c, in, of, groups);
  c.is_summarised_apart = true;
  spell(c, [=](executor ex) {
    st::reduce_into(ex, st::by_index(view_of(in, of), st::view(indices, of.rows), groups.count),
                    st::view(out, groups.count * of.columns));
  });
}

// The columns of some segments of rows, as groups of row-major positions.
struct columns_of_segments {
  index_t count, size, columns;
  ragged_groups rows;

  [[nodiscard]] BENCH_FN index_t size_of(index_t group) const { return rows.size_of(group / columns); }
  BENCH_FN index_t operator()(index_t group, index_t k) const {
    return rows(group / columns, k) * columns + group % columns;
  }
};

struct weigh {
  BENCH_FN float operator()(half x, float weight) const { return static_cast<float>(x) * weight; }
};

template <bool IsWeighted>
void sum_bags_f16(mix_case& c) {
  const matrix_shape of = c.shape(2, 16, 2048);
  const ragged_groups bags = group_starts(c, of.rows).groups(c);
  const auto* const table = c.array<half>(of.size());
  const auto* const weights = c.array<float>(IsWeighted ? of.rows : 1);
  const auto* const tokens =
      c.input<index_t>(of.rows, [=] BENCH_FN(index_t i) -> index_t { return i * 1'000'003 % of.rows; });
  const auto term = [=] BENCH_FN(index_t i, index_t /*k*/) -> float {
    const index_t row = i / of.columns;
    return weigh{}(table[tokens[row] * of.columns + i % of.columns], IsWeighted ? weights[row] : 1);
  };
  const columns_of_segments groups{bags.count * of.columns, bags.size, of.columns, bags};
  auto* const out = c.totals<float>(groups, term, add{});
  spell(c, [=](executor ex) {
    const auto sum = [&](const auto& rows) {
      st::reduce_into(ex, st::segments(rows, st::view(bags.offsets, bags.count + 1), 0),
                      st::view(out, groups.count));
    };
    const auto rows = st::take(view_of(table, of), st::view(tokens, of.rows));
    if constexpr (IsWeighted) {
      sum(st::map(weigh{}, rows, st::view(weights, of.rows, 1)));
    } else {
      sum(rows);
    }
  });
}

// Each run of as many neighbours as there are buckets has one index of each, from a random one on.
void bucket_f64(mix_case& c) {
  const index_t all = c.size(18);
  const index_t count = c.extent(2, std::min<index_t>(all, 4096));
  const index_t each = all / count;
  c.about << " buckets=" << count;
  const auto shift = [=] BENCH_FN(index_t run) -> index_t {
    return static_cast<index_t>(random_bits{9}(run) % static_cast<std::uint64_t>(count));
  };
  const auto* const in = c.array<double>(each * count);
  const auto* const indices = c.input<std::int16_t>(
      each * count, [=] BENCH_FN(index_t i) -> index_t { return (i + shift(i / count)) % count; });
  auto* const out = c.output<double>(each * count, [=] BENCH_FN(index_t i) -> double {
    return in[i % each * count + (i / each + count - shift(i % each)) % count];
  });
  auto* const offsets = c.output<index_t>(count + 1, [=] BENCH_FN(index_t k) -> index_t { return k * each; });
  c.is_summarised_apart = true;
  spell(c, [=](executor ex) {
    st::bucket(ex, st::view(in, each * count), st::view(indices, each * count), st::view(out, each * count),
               st::view(offsets, count + 1));
  });
}

void expand_i16(mix_case& c) {
  const index_t n = c.size(2);
  const ragged_groups groups = group_starts(c, n).groups(c);
  const auto* const values = c.array<std::int16_t>(groups.count);
  auto* const right = c.allocate<std::int16_t>(n);
  device::for_each_index(groups.count, [=] BENCH_FN(index_t group) {
    for (index_t k = 0; k < groups.size_of(group); ++k) right[groups(group, k)] = values[group];
  });
  auto* const out = c.output<std::int16_t>(n, element_of<std::int16_t>{right});
  spell(c, [=](executor ex) {
    st::expand(ex, st::view(values, groups.count), st::view(groups.offsets, groups.count + 1),
               st::view(out, n));
  });
}

void add_all() {
  calls().insert({{"sum_by_index_f64", sum_by_index<double, index_t, double>},
                  {"sum_by_index_i16", sum_by_index<std::int16_t, std::uint16_t, std::int32_t>},
                  {"sum_rows_by_index_f16", sum_rows_by_index_f16},
                  {"sum_bags_f16", sum_bags_f16<false>},
                  {"sum_weighted_bags_f16", sum_bags_f16<true>},
                  {"bucket_f64", bucket_f64},
                  {"expand_i16", expand_i16}});
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::mix
