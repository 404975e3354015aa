// Folds a block on the CPU, in lanes that a compiler can keep in registers without regrouping anything.
#pragma once

#include <seethru/platform/cpu_vectors.hpp>
#include <seethru/reducer/many.hpp>
#include <seethru/reducer/reducer.hpp>
#include <seethru/tuning/cpu.hpp>
#include <seethru/view/shape.hpp>

namespace seethru::detail {

inline constexpr int cpu_block = cpu_tuning::fold_length * cpu_tuning::lanes;
static_assert(cpu_block <= longest_accumulation && cpu_tuning::fold_length <= longest_pivoted);

/// The positions of a row's elements in their group.
struct row_keys {
  index_t first;
  index_t step;

  row_keys from(index_t k) const { return {first + (k * step), step}; }
};

template <class T>
concept fits_a_lane = std::is_trivial_v<T> && std::is_copy_assignable_v<T> && sizeof(T) <= 16;

/// `element(k)` from `first` on.
auto elements_from(const auto& element, index_t first) {
  return [&element, first](index_t k) -> decltype(auto) { return element(first + k); };
}

/// Calls `visit(first, length)` for blocks of `count` elements. None is shorter than a `fold_length`.
void for_blocks(int count, int longest, const auto& visit) {
  for (int first = 0; first < count;) {
    const int left = count - first;
    const int length = left <= longest ? left : smaller(longest, left - cpu_tuning::fold_length);
    visit(first, length);
    first += length;
  }
}

/// In one accumulator, as each of `accumulate_four`'s is. `count` is at least 1.
template <class Operation, class Element>
inline typename Operation::partial fold_few(const Operation& op, int count, const Element& element,
                                            row_keys keys) {
  auto state = op.start(element(0));
  for (index_t k = 1; k < count; ++k) {
    keep_loop_scalar();
    op.extend(state, element(k), static_cast<int>(k));
  }
  return op.close(state, keys.first, keys.step);
}

/// `count` is at least `Lanes`.
template <int Lanes, class Operation, class Element>
typename Operation::partial fold_in_lanes(const Operation& op, int count, const Element& element) {
  typename Operation::accumulator states[Lanes];
  for (int lane = 0; lane < Lanes; ++lane) states[lane] = op.start(element(lane));
  index_t first = Lanes;
  for (; first + Lanes <= count; first += Lanes) {
    if constexpr (Lanes < cpu_tuning::lanes) keep_loop_scalar();
    for (int lane = 0; lane < Lanes; ++lane) op.extend(states[lane], element(first + lane), 0);
  }
  typename Operation::partial totals[Lanes];
  for (int lane = 0; lane < Lanes; ++lane) totals[lane] = op.close(states[lane], 0, 0);
  for (int lane = 0; lane < Lanes / 2; ++lane)
    totals[lane] = op.combine(totals[lane], totals[lane + (Lanes / 2)]);
  for (int lane = 0; lane < Lanes / 4; ++lane)
    totals[lane] = op.combine(totals[lane], totals[lane + (Lanes / 4)]);
  for (int lane = 1; lane < Lanes / 4; ++lane) totals[0] = op.combine(totals[0], totals[lane]);
  if (first == count) return totals[0];
  return op.combine(totals[0], detail::fold_few(op, count - static_cast<int>(first),
                                                detail::elements_from(element, first), {}));
}

/// Adds flags in lanes of a byte, and bytes in lanes of two.
template <class Value, class Element>
int add_bytes(int count, const Element& element) {
  using lane_type = std::conditional_t<std::is_same_v<Value, bool>, std::uint8_t, std::int16_t>;
  constexpr int lanes = 64;
  lane_type sums[lanes] = {};
  index_t first = 0;
  for (; first + lanes <= count; first += lanes) {
    for (int lane = 0; lane < lanes; ++lane)
      sums[lane] = static_cast<lane_type>(sums[lane] + static_cast<lane_type>(element(first + lane)));
  }
  int total = 0;
  for (const lane_type sum : sums) total += sum;
  for (; first < count; ++first) total += static_cast<int>(element(first));
  return total;
}

/// Four accumulators of `element(part, k)` side by side, whose instructions need not wait for each other.
template <class Operation, class Element>
array<typename Operation::accumulator, 4> accumulate_four(const Operation& op, int count,
                                                          const Element& element) {
  array<typename Operation::accumulator, 4> states{
      {op.start(element(0, 0)), op.start(element(1, 0)), op.start(element(2, 0)), op.start(element(3, 0))}};
  for (int k = 1; k < count; ++k) {
    keep_loop_scalar();
    op.extend(states[0], element(0, k), k);
    op.extend(states[1], element(1, k), k);
    op.extend(states[2], element(2, k), k);
    op.extend(states[3], element(3, k), k);
  }
  return states;
}

/// Keeps order.
template <class Operation, class Element>
typename Operation::partial fold_in_quarters(const Operation& op, int count, const Element& element,
                                             row_keys keys) {
  const int quarter = count / 4;
  auto states = detail::accumulate_four(
      op, quarter, [&](index_t part, index_t k) -> decltype(auto) { return element((part * quarter) + k); });
  for (int k = 4 * quarter; k < count; ++k) op.extend(states[3], element(k), k - (3 * quarter));
  const auto closed = [&](int part) {
    return op.close(states[part], keys.from(part * quarter).first, keys.step);
  };
  return op.combine(op.combine(closed(0), closed(1)), op.combine(closed(2), closed(3)));
}

template <class Operation>
inline constexpr bool suits_lanes =
    Operation::commutes && !Operation::keyed && fits_a_lane<typename Operation::accumulator> &&
    fits_a_lane<typename Operation::partial>;

/// A pass (reducer/many.hpp) over at least `few_lanes` elements.
struct pass_in_lanes {
  int count;

  template <class Term, class Join>
  auto operator()(const Term& term, const Join& join) const {
    using value = decltype(term(index_t{0}));
    if (count >= cpu_tuning::long_pass)
      return detail::fold_in_lanes<cpu_tuning::lanes>(joining<Join, anywhere, true, value>{}, count, term);

    // Few lanes cost less to join.
    constexpr int lanes = cpu_tuning::few_lanes;
    value totals[lanes];
    SEETHRU_KEEP_LOOP
    for (index_t lane = 0; lane < lanes; ++lane) totals[lane] = term(lane);
    index_t first = lanes;
    for (; first + lanes <= count; first += lanes) {
      SEETHRU_KEEP_LOOP
      for (index_t lane = 0; lane < lanes; ++lane) totals[lane] = join(totals[lane], term(first + lane));
    }
    value total = unrolled_pass<lanes>{}([&](int lane) { return totals[lane]; }, join);
    for (; first < count; ++first) {
      keep_loop_scalar();
      total = join(total, term(first));
    }
    return total;
  }
};

/// One that reads its elements twice, as `real` numbers, and is not made of several.
template <class Operation>
concept suits_passes = rereading<Operation> && std::floating_point<typename Operation::real>;

/// Each element is computed or converted only once. That is faster, and a compiler may round a function
/// differently in each loop.
template <suits_passes Operation, class Element>
typename Operation::partial fold_in_passes(const Operation& op, int count, const Element& element) {
  using real = typename Operation::real;
  if constexpr (std::is_same_v<decltype(element(0)), const real&>) {
    return op.close(op.start_many(element, pass_in_lanes{count}), 0, 0);
  } else {
    real kept[cpu_block];
    if (count < cpu_tuning::few_lanes) __builtin_unreachable();  // else g++ warns that `kept` may be unset
    for (int k = 0; k < count; ++k) kept[k] = op.real_of(element(k));
    return detail::fold_in_passes(op, count, [&](index_t k) -> const real& { return kept[k]; });
  }
}

template <class Operation, class Element>
typename Operation::partial fold_block(const Operation& op, int count, const Element& element,
                                       row_keys keys) {
  using value = std::remove_cvref_t<decltype(element(0))>;
  if constexpr (suits_passes<Operation>) {
    return detail::fold_in_passes(op, count, element);
  } else if constexpr (!suits_lanes<Operation>) {
    return detail::fold_in_quarters(op, count, element, keys);
  } else if constexpr (std::is_integral_v<value> && sizeof(value) == 1 && Operation::adds) {
    return op.close(detail::add_bytes<value>(count, element), 0, 0);
  } else if constexpr (widens_by_bits<decltype(element(0))> &&
                       std::is_same_v<typename Operation::accumulator, float>) {
    return detail::fold_in_lanes<cpu_tuning::lanes>(op, count,
                                                    [&](index_t k) { return detail::widened(element(k)); });
  } else {
    return detail::fold_in_lanes<cpu_tuning::lanes>(op, count, element);
  }
}

}  // namespace seethru::detail
