// The mix's calls that sort, choose, merge and search.
#include "mix/calls.hpp"
#include "sorting/data.hpp"

namespace bench::mix {
namespace {

using keys_in_rows = sorting::keys_in_rows<sorting::normal_values>;
using sorted_keys = sorting::sorted_keys<sorting::normal_values>;

void sort_rows_f16(mix_case& c) {
  const matrix_shape of = c.shape(4, 2, 1 << 24);
  const auto* const in = c.input<half>(of.size(), keys_in_rows{of.columns});
  auto* const out = c.output<half>(of.size(), sorted_keys{{of.columns}, of.columns, true});
  c.is_summarised_apart = true;
  spell(c,
        [=](executor ex) { st::sort(ex, st::along(view_of(in, of), 1), view_of(out, of), st::descending); });
}

void sort_segments_f32(mix_case& c) {
  const index_t n = c.size(8);
  const ragged_groups groups = group_starts(c, n).groups(c);
  const sorting::fill_segment fill{groups.offsets, 4, c.allocate<float>(n), c.allocate<float>(n)};
  device::for_each_index(groups.count * fill.pieces, fill);
  const auto* const in = c.input<float>(n, element_of<float>{fill.keys});
  auto* const out = c.output<float>(n, element_of<float>{fill.sorted});
  c.is_summarised_apart = true;
  spell(c, [=](executor ex) { st::sort(ex, segments_of(st::view(in, n), groups), st::view(out, n)); });
}

void top_k_rows_f16(mix_case& c) {
  const matrix_shape of = c.shape(2, 8, 1 << 24);
  const index_t k = c.between(1, std::min<index_t>(of.columns / 4, 256));
  c.about << " k=" << k;
  const auto* const in = c.input<half>(of.size(), keys_in_rows{of.columns});
  auto* const out = c.output<half>(of.rows * k, sorted_keys{{of.columns}, k, true});
  c.is_summarised_apart = true;
  spell(c, [=](executor ex) {
    st::top_k(ex, st::along(view_of(in, of), 1), k, st::view(out, of.rows * k), st::discard);
  });
}

void kth_of_rows_f32(mix_case& c) {
  const matrix_shape of = c.shape(4, 3, 1 << 24);
  const index_t k = c.below(of.columns);
  const auto* const in = c.input<float>(of.size(), keys_in_rows{of.columns});
  auto* const out = c.output<float>(
      of.rows, [=] BENCH_FN(index_t /*row*/) -> float { return keys_in_rows{of.columns}.of_rank(k); });
  c.is_summarised_apart = true;
  spell(c, [=](executor ex) { st::kth(ex, st::along(view_of(in, of), 1), k, st::view(out, of.rows)); });
}

// The positions that a random share keeps, and the others.
void merge_i32(mix_case& c) {
  const index_t n = c.size(8);
  const chance is_first = c.share();
  const position_list first = c.positions(n, is_first);
  const position_list second = c.positions(n, [=] BENCH_FN(index_t i) -> bool { return !is_first(i); });
  const auto* const a = c.input<std::int32_t>(first.count, element_of<std::int32_t>{first.at});
  const auto* const b = c.input<std::int32_t>(second.count, element_of<std::int32_t>{second.at});
  auto* const out = c.output<std::int32_t>(n, [] BENCH_FN(index_t i) -> index_t { return i; });
  spell(c, [=](executor ex) {
    st::merge(ex, st::view(a, first.count), st::view(b, second.count), st::view(out, n));
  });
}

void upper_bound_f32(mix_case& c) {
  const index_t n = c.size(8);
  const index_t entries = c.extent(2, 1 << 20);
  c.about << " entries=" << entries;
  const auto needle = [=] BENCH_FN(index_t i) -> index_t {
    return static_cast<index_t>(random_bits{5}(i) % static_cast<std::uint64_t>(entries));
  };
  const auto* const sorted = c.input<float>(entries, [] BENCH_FN(index_t i) -> index_t { return i; });
  const auto* const needles = c.input<float>(n, needle);
  auto* const out = c.output<std::int32_t>(n, [=] BENCH_FN(index_t i) -> index_t { return needle(i) + 1; });
  c.is_summarised_apart = true;
  spell(c, [=](executor ex) {
    st::upper_bound(ex, st::view(sorted, entries), st::view(needles, n), st::view(out, n));
  });
}

void add_all() {
  calls().insert({{"sort_rows_f16", sort_rows_f16},
                  {"sort_segments_f32", sort_segments_f32},
                  {"top_k_rows_f16", top_k_rows_f16},
                  {"kth_of_rows_f32", kth_of_rows_f32},
                  {"merge_i32", merge_i32},
                  {"upper_bound_f32", upper_bound_f32}});
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::mix
