// Reduces the full vectors of a fragment. Its rows' last operand is the position in the group.
#pragma once

#include <seethru/gpu/thread/fragment.hpp>
#include <seethru/reducer/many.hpp>
#include <seethru/reducer/totals.hpp>

namespace seethru::detail {

/// Gives `start_many` so many full `Vectors`, from number `first` on.
template <int Vectors, class Operation, class Program, class Rows>
SEETHRU_DEVICE void add_batch(const Operation& op, total_of<Operation>& total, const Program& program,
                              fragment<Rows>& mine, int first) {
  constexpr int elements = Rows::shape::elements;
  const auto element = [&](int k) -> source_value_t<Program> {
    const int u = first + (k / elements);
    mine.open(u);
    return detail::read(program, typename fragment<Rows>::position{mine, u, k % elements});
  };
  detail::append(op, total, op.close(detail::start_many<Vectors * elements>(op, element), 0, 0));
}

/// The full vectors in batches of so many, and what is left of them one at a time.
template <int Vectors, class Operation, class Program, class Rows>
SEETHRU_DEVICE void add_batches(const Operation& op, total_of<Operation>& total, const Program& program,
                                fragment<Rows>& mine) {
  SEETHRU_UNROLL
  for (int first = 0; first < Rows::shape::vectors; first += Vectors) {
    if (mine.is_full(first + Vectors - 1)) {
      detail::add_batch<Vectors>(op, total, program, mine, first);
    } else if constexpr (Rows::shape::elements > 1) {
      SEETHRU_UNROLL
      for (int u = first; u + 1 < first + Vectors; ++u) {
        if (mine.is_full(u)) detail::add_batch<1>(op, total, program, mine, u);
      }
    }
  }
}

/// The first must be full. Even and odd elements may have an accumulator each, whose instructions need not
/// wait for the other's.
template <class Operation, class Program, class Rows>
SEETHRU_DEVICE typename Operation::partial reduce_vectors(const Operation& op, const Program& program,
                                                          const Rows& rows, fragment<Rows>& mine) {
  using shape = typename Rows::shape;
  constexpr int key = (sizeof(rows.step.of) / sizeof(index_t)) - 1;
  constexpr int ways = Operation::commutes && shape::elements >= 4 ? 2 : 1;
  const auto element = [&](int u, int k) -> read_t<Program> {
    return detail::read(program, typename fragment<Rows>::position{mine, u, k});
  };
  mine.open(0);
  auto even = op.start(element(0, 0));
  auto odd = ways == 2 ? op.start(element(0, 1)) : even;
  SEETHRU_UNROLL
  for (int u = 0; u < shape::vectors; ++u) {
    if (!mine.is_full(u)) continue;  // Clang does not unroll a long loop that may end early
    if (u > 0) mine.open(u);
    SEETHRU_UNROLL
    for (int k = u == 0 ? ways : 0; k < shape::elements; k += ways) {
      op.extend(even, element(u, k), (u * rows.gap()) + k);
      if (ways == 2) op.extend(odd, element(u, k + 1), (u * rows.gap()) + k);
    }
  }
  auto total = op.close(even, mine.offsets_of(0, 0).of[key], rows.step.of[key]);
  if (ways == 1) return total;
  return op.combine(total, op.close(odd, mine.offsets_of(0, 1).of[key], rows.step.of[key]));
}

/// Puts them after what `total` holds. `program` may be a part of the one that the fragment was loaded for.
template <reducing Operation, class Program, class Rows>
SEETHRU_DEVICE void add_full_vectors(const Operation& op, total_of<Operation>& total, const Program& program,
                                     const Rows& rows, fragment<Rows>& mine) {
  using shape = typename Rows::shape;
  constexpr bool rereads = rereading<Operation> && Operation::commutes && !Operation::keyed;
  constexpr int held = power_of_two_up_to(smaller(
      shape::vectors, (pivoting<Operation> ? 2 : 1) * kernel_tuning::reread_elements / shape::elements));
  if constexpr (rereads) {
    if (shape::elements > 1 || mine.is_full(shape::vectors - 1))
      return detail::add_batches<held>(op, total, program, mine);
  }
  if constexpr (!rereads || shape::elements == 1) {
    if (mine.is_full(0)) detail::append(op, total, detail::reduce_vectors(op, program, rows, mine));
  }
}

}  // namespace seethru::detail
