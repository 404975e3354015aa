// The obvious loops' building blocks. They are shared out by OpenMP where their steps are independent or make
// a reduction, and are serial where they are not, or where the input is small.
#pragma once

#include <functional>
#include <vector>

#include "cpu/peer.hpp"

namespace bench::cpu {

template <class Operands, class Spell>
void add(Spell spell) {
  add_peer<Operands>(column::loop, "the obvious loop", spell);
}

/// Calls `step(i)`. Each does `weight` elements' work.
template <class Step>
void each(index_t n, Step step, index_t weight = 1) {
  if (n * weight > 8192 && device::threads() > 1) return device::for_each_index(n, step);
  for (index_t i = 0; i < n; ++i) step(i);
}

/// Calls `step(row, column)`, with rows shared among the threads.
template <class Step>
void each_cell(index_t rows, index_t columns, Step step) {
  each(
      rows,
      [=](index_t row) {
        for (index_t k = 0; k < columns; ++k) step(row, k);
      },
      columns);
}

/// As a reduction clause would, but in order. `stretch(first, last)` is never empty.
template <class Stretch, class Combine>
auto reduced(index_t n, Stretch stretch, Combine combine, index_t weight = 1) {
  const index_t parts = n * weight > 8192 ? std::min<index_t>(device::threads(), n) : 1;
  if (parts == 1) return stretch(0, n);
  std::vector<decltype(stretch(0, n))> totals(parts);
  device::for_each_index(parts, [&](index_t k) { totals[k] = stretch(n * k / parts, n * (k + 1) / parts); });
  for (index_t k = 1; k < parts; ++k) totals[0] = combine(totals[0], totals[k]);
  return totals[0];
}

template <class Total, class Term>
Total serial_sum(index_t first, index_t last, Term term) {
  Total total = 0;
  for (index_t i = first; i < last; ++i) total += static_cast<Total>(term(i));
  return total;
}

template <class Sum, class Term>
void sum_into(Sum* sum, index_t n, Term term, index_t weight = 1) {
  const auto stretch = [=](index_t first, index_t last) {
    return serial_sum<total_t<Sum>>(first, last, term);
  };
  *sum = static_cast<Sum>(reduced(n, stretch, std::plus<>{}, weight));
}

template <class T>
best_so_far serial_argmax(const T* values, index_t first, index_t last) {
  best_so_far best{first, static_cast<float>(values[first])};
  for (index_t i = first + 1; i < last; ++i)
    best = best_so_far::better(best, {i, static_cast<float>(values[i])});
  return best;
}

/// Gives each thread some columns, which it takes a row at a time.
template <class Step>
void down_columns(index_t rows, index_t columns, Step step) {
  const index_t parts = device::threads();
  each(
      parts,
      [=](index_t part) {
        const index_t last = columns * (part + 1) / parts;
        for (index_t row = 0; row < rows; ++row) {
          for (index_t k = columns * part / parts; k < last; ++k) step(row, k);
        }
      },
      rows * columns);
}

template <class Out, class Term>
void serial_scan(Out* out, index_t n, Term term) {
  Out total = 0;
  for (index_t i = 0; i < n; ++i) out[i] = total += term(i);
}

template <class Counts>
Counts add_counts(Counts a, const Counts& b) {
  std::ranges::transform(a, b, a.begin(), std::plus<>{});
  return a;
}

}  // namespace bench::cpu
