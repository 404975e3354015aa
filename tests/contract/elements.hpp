// What the differential tests put together: element types, compositions with a reducer, and groups. Each has
// a plain form beside the library's.
#pragma once

#include <cmath>
#include <memory>

#include "../support/class_elements.hpp"
#include "../support/functions.hpp"
#include "cases.hpp"

namespace tests {

using three_bytes = record<std::uint8_t, 3>;
using twelve_bytes = record<std::uint32_t, 3>;
using kilobyte = record<std::uint32_t, 256>;

/// Composes affine maps that share a factor, which is word 0. Any swap, gap or repeat changes the result.
struct compose_records {
  template <class Word, int Words>
  SEETHRU_FN record<Word, Words> operator()(const record<Word, Words>& a,
                                            const record<Word, Words>& b) const {
    record<Word, Words> both;
    const std::uint32_t factor = b.word[0] | 1U;
    both.word[0] = static_cast<Word>((a.word[0] | 1U) * factor);
    for (int k = 1; k < Words; ++k) both.word[k] = static_cast<Word>(a.word[k] * factor + b.word[k]);
    return both;
  }
};

/// Few values, so that there are ties, and float sums are exact.
template <class To>
struct low_bits {
  SEETHRU_FN To operator()(unsigned x) const { return static_cast<To>(x % 16); }
};

// A reduction has: `element` and `result`; `over(view)` and `reducer()`; and in plain form, `of_nothing()`
// and `step(result so far, element, its position in the group)`.

struct byte_sum {
  using element = std::uint8_t;
  using result = std::uint64_t;
  static auto over(const auto& view) { return view; }
  static auto reducer() { return st::sum; }
  static result of_nothing() { return 0; }
  static result step(result total, element x, index_t) { return total + x; }
};

struct float_sum {
  using element = std::uint32_t;
  using result = float;
  static auto over(const auto& view) { return st::map(low_bits<float>{}, view); }
  static auto reducer() { return st::sum; }
  static result of_nothing() { return 0; }
  static result step(result total, element x, index_t) { return total + low_bits<float>{}(x); }
};

struct first_maximum {
  using element = std::uint16_t;
  using result = st::key_value_pair<index_t, index_t>;
  static auto over(const auto& view) { return view; }
  static auto reducer() { return st::on(low_bits<index_t>{}, st::argmax); }
  static result of_nothing() { return {-1, INT64_MIN}; }
  static result step(result best, element x, index_t k) {
    return x % 16 > best.value ? result{k, x % 16} : best;
  }
};

/// Now and then a NaN, in a class.
struct as_metres {
  SEETHRU_FN metres operator()(unsigned x) const {
    return metres(x % 512 == 0 ? __builtin_bit_cast(float, 0x7fc00000U) : static_cast<float>(x % 64));
  }
};

struct longest_length {
  using element = std::uint32_t;
  using result = metres;
  static auto over(const auto& view) { return st::map(as_metres{}, view); }
  static auto reducer() { return st::max; }
  static result of_nothing() { return {}; }
  static result step(result best, element x, index_t k) {
    const metres next = as_metres{}(x);
    return k == 0 || best < next || std::isnan(next.count()) ? next : best;
  }
};

struct wide_sum {
  using element = __uint128_t;
  using result = __uint128_t;
  static auto over(const auto& view) { return view; }
  static auto reducer() { return st::sum; }
  static result of_nothing() { return 0; }
  static result step(result total, element x, index_t) { return total + x; }
};

/// Each test counts the copies of its functions that are alive.
inline thread_local const auto token = std::make_shared<int>();  // NOLINT(*-throwing-static-initialization)

/// Owns something where functions may, which is on the CPU.
struct owning_identity {
#if SEETHRU_DEFAULT_CPU
  std::shared_ptr<int> owned = token;
#endif

  template <class T>
  SEETHRU_FN T operator()(const T& x) const {
    return x;
  }
};

template <class Record>
struct composition {
  using element = Record;
  using result = Record;
  static auto over(const auto& view) { return view; }
  static auto reducer() { return st::fold(of_nothing(), compose_records{}); }
  static result of_nothing() { return {{3, 5}}; }
  static result step(const result& total, const element& x, index_t) { return compose_records{}(total, x); }
};

/// An input of any rank and strides, or with `Dense`, a plain array.
template <class Reduction, bool Dense>
struct random_input : placed<typename Reduction::element> {
  using element = typename Reduction::element;

  explicit random_input(random_case& drawn)
      : placed<element>(
            Dense ? drawn.dense_input<element>(random_case::length(std::max<index_t>(sizeof(element), 8)))
                  : drawn.input<element>(random_case::extents(sizeof(element)))) {}

  auto composed() const {
    if constexpr (Dense) {
      return st::map(owning_identity{}, Reduction::over(this->dense()));
    } else {
      return Reduction::over(this->view());
    }
  }

  /// Calls `visit(position, result before it, result after it)`, and returns each group's result.
  template <class Visit>
  auto walk(const std::vector<indices>& groups, const Visit& visit) const {
    const std::vector<element> all = this->values();
    return tabulate<typename Reduction::result>(std::ssize(groups), [&](index_t group) {
      auto total = Reduction::of_nothing();
      for (index_t k = 0; k < std::ssize(groups[group]); ++k) {
        const auto before = std::exchange(total, Reduction::step(total, all[groups[group][k]], k));
        visit(groups[group][k], before, total);
      }
      return total;
    });
  }
};

// A grouping has the `members` of each group, by position, and `of(view)` for the library.

struct by_axes {
  std::vector<indices> members;
  indices axes;

  by_axes(random_case&, const indices& extents) {
    indices kept = extents;
    indices within(st::max_rank, 1);
    for (const index_t axis : random_order(st::max_rank)) {
      if (random_case::one_in(2)) continue;
      axes.push_back(axis);
      std::swap(kept[axis], within[axis]);
    }
    indices strides(st::max_rank, 1);
    for (int k = st::max_rank - 1; k > 0; --k) strides[k - 1] = strides[k] * extents[k];
    const indices of_first = offsets_of(within, strides);
    for (const index_t first : offsets_of(kept, strides))
      members.push_back(
          tabulate<index_t>(std::ssize(of_first), [&](index_t k) { return first + of_first[k]; }));
  }
  auto of(const auto& view) const { return st::along(view, axes); }
};

struct as_a_whole {
  std::vector<indices> members;

  as_a_whole(random_case&, const indices& extents)
      : members{tabulate<index_t>(product(extents), std::identity{})} {}
  static auto of(const auto& view) { return view; }
};

/// Cuts positions `first` up to `last` into lengths of one random kind, each at least `shortest`.
inline std::vector<indices> random_cuts(index_t first, index_t last, index_t shortest) {
  const index_t usual = index_t{1} << random_between(0, 13);
  const index_t spread = random_case::one_in(3) ? 0 : usual;
  const bool mostly_shortest = random_case::one_in(3);
  std::vector<indices> members;
  while (first < last || (shortest == 0 && random_case::one_in(2))) {
    const index_t wanted =
        mostly_shortest && !random_case::one_in(4) ? 0 : usual + random_between(-spread, spread);
    const index_t length = std::min(std::max(wanted, shortest), last - first);
    members.push_back(tabulate<index_t>(length, [&](index_t k) { return first + k; }));
    first += length;
    if (shortest == 0 && members.size() > 4'000 && length == 0) break;
  }
  return members;
}

struct by_segments {
  index_t first;
  std::vector<indices> members;
  placed<int> offsets;

  by_segments(random_case& drawn, const indices& extents)
      : first(random_case::one_in(3) ? random_between(0, product(extents) / 2) : 0),
        members(random_cuts(first, product(extents) - (random_case::one_in(3) ? first : 0), 0)),
        offsets(drawn.dense_input(bounds())) {}
  auto of(const auto& view) const { return st::segments(view, offsets.dense()); }

 private:
  ints bounds() const {
    ints all{static_cast<int>(first)};
    for (const indices& group : members) all.push_back(all.back() + static_cast<int>(group.size()));
    return all;
  }
};

struct by_segments_of_rows {
  index_t axis = random_between(0, st::max_rank - 1);
  by_segments along;
  std::vector<indices> members;

  by_segments_of_rows(random_case& drawn, const indices& extents) : along(drawn, {extents[axis]}) {
    const index_t sheets = product(indices(extents.begin(), extents.begin() + axis));
    const index_t columns = product(indices(extents.begin() + axis + 1, extents.end()));
    // So that the results fit in a region.
    along.members.resize(
        std::min<index_t>(std::ssize(along.members), (1 << 19) / std::max<index_t>(sheets * columns, 1)));
    const index_t count = std::ssize(along.members);
    for (index_t i = 0; i < sheets * count * columns; ++i) {
      members.push_back(along.members[i / columns % count]);
      for (index_t& row : members.back())
        row = (i / columns / count * extents[axis] + row) * columns + i % columns;
    }
  }
  auto of(const auto& view) const {
    return st::segments(view, st::view(along.offsets.lowest, along.members.size() + 1), axis);
  }
};

struct by_runs {
  std::vector<indices> members;
  placed<std::uint16_t> keys;

  by_runs(random_case& drawn, const indices& extents)
      : members(random_cuts(0, product(extents), 1)), keys(drawn.dense_input(all_keys())) {}
  static std::uint16_t key_of(std::size_t run) { return static_cast<std::uint16_t>(run % 3 * 256); }
  auto keys_like(const auto& view) const { return keys.dense().reshape(view.shape()); }
  auto of(const auto& view) const { return st::runs(view, keys_like(view)); }

 private:
  std::vector<std::uint16_t> all_keys() const {
    std::vector<std::uint16_t> all;
    for (std::size_t run = 0; run < members.size(); ++run)
      all.resize(all.size() + members[run].size(), key_of(run));
    return all;
  }
};

}  // namespace tests
