// Folds a block on the CPU, in lanes that a compiler can keep in registers without regrouping anything.
#pragma once

#include <cstdint>
#include <type_traits>

#include <seethru/platform/cpu_vectors.hpp>
#include <seethru/platform/half.hpp>
#include <seethru/reducer/reducer.hpp>
#include <seethru/view/shape.hpp>

namespace seethru::detail {

/// The most elements that are folded into one value before it joins others, which bounds a sum's error.
inline constexpr int cpu_run = 64;
inline constexpr int cpu_lanes = 32;
/// These stay in scalar registers, and cost little to join.
inline constexpr int few_lanes = 8;
inline constexpr int cpu_block = cpu_run * cpu_lanes;
static_assert(cpu_block <= longest_run);

/// The positions of a row's elements in their group.
struct row_keys {
  index_t first;
  index_t step;

  row_keys from(index_t k) const { return {first + (k * step), step}; }
};

template <class T>
concept fits_a_lane = std::is_trivial_v<T> && std::is_copy_assignable_v<T> && sizeof(T) <= 16;

/// `element(k)` from `first` on.
template <class Element>
auto elements_from(const Element& element, index_t first) {
  return [&element, first](index_t k) -> decltype(auto) { return element(first + k); };
}

/// Calls `visit(first, length)` for blocks of `count` elements. None is shorter than `cpu_run`.
template <class Visit>
void for_blocks(int count, int longest, const Visit& visit) {
  for (int first = 0; first < count;) {
    const int left = count - first;
    const int length = left <= longest ? left : static_cast<int>(smaller(longest, left - cpu_run));
    visit(first, length);
    first += length;
  }
}

/// One run, as each of `run_four`'s is. `count` is at least 1.
template <class Operation, class Element>
inline typename Operation::partial fold_few(const Operation& op, int count, const Element& element,
                                            row_keys keys) {
  auto run = op.start(element(0));
  for (index_t k = 1; k < count; ++k) {
    keep_loop_scalar();
    op.extend(run, element(k), static_cast<int>(k));
  }
  return op.close(run, keys.first, keys.step);
}

/// `count` is at least `Lanes`.
template <int Lanes, class Operation, class Element>
typename Operation::partial fold_in_lanes(const Operation& op, int count, const Element& element) {
  typename Operation::run runs[Lanes];
  for (int lane = 0; lane < Lanes; ++lane) runs[lane] = op.start(element(lane));
  index_t first = Lanes;
  for (; first + Lanes <= count; first += Lanes) {
    if constexpr (Lanes < cpu_lanes) keep_loop_scalar();
    for (int lane = 0; lane < Lanes; ++lane) op.extend(runs[lane], element(first + lane), 0);
  }
  typename Operation::partial totals[Lanes];
  for (int lane = 0; lane < Lanes; ++lane) totals[lane] = op.close(runs[lane], 0, 0);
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

/// Four runs of `element(part, k)` side by side, whose instructions need not wait for each other.
template <class Operation, class Element>
array<typename Operation::run, 4> run_four(const Operation& op, int count, const Element& element) {
  array<typename Operation::run, 4> runs{
      {op.start(element(0, 0)), op.start(element(1, 0)), op.start(element(2, 0)), op.start(element(3, 0))}};
  for (int k = 1; k < count; ++k) {
    keep_loop_scalar();
    op.extend(runs[0], element(0, k), k);
    op.extend(runs[1], element(1, k), k);
    op.extend(runs[2], element(2, k), k);
    op.extend(runs[3], element(3, k), k);
  }
  return runs;
}

/// Keeps order.
template <class Operation, class Element>
typename Operation::partial fold_in_quarters(const Operation& op, int count, const Element& element,
                                             row_keys keys) {
  const int quarter = count / 4;
  auto runs = detail::run_four(
      op, quarter, [&](index_t part, index_t k) -> decltype(auto) { return element((part * quarter) + k); });
  for (int k = 4 * quarter; k < count; ++k) op.extend(runs[3], element(k), k - (3 * quarter));
  const auto closed = [&](int part) {
    return op.close(runs[part], keys.from(part * quarter).first, keys.step);
  };
  return op.combine(op.combine(closed(0), closed(1)), op.combine(closed(2), closed(3)));
}

template <class Operation>
inline constexpr bool suits_lanes =
    Operation::commutes && !Operation::keyed && fits_a_lane<typename Operation::run> &&
    fits_a_lane<typename Operation::partial>;

template <class Operation, class Element>
typename Operation::partial fold_block(const Operation& op, int count, const Element& element,
                                       row_keys keys) {
  using value = std::remove_cvref_t<decltype(element(0))>;
  if constexpr (!suits_lanes<Operation>) {
    return detail::fold_in_quarters(op, count, element, keys);
  } else if constexpr (std::is_integral_v<value> && sizeof(value) == 1 && requires { Operation::adds; }) {
    return op.close(detail::add_bytes<value>(count, element), 0, 0);
  } else if constexpr (widens_by_bits<decltype(element(0))> &&
                       std::is_same_v<typename Operation::run, float>) {
    return detail::fold_in_lanes<cpu_lanes>(op, count,
                                            [&](index_t k) { return detail::widened(element(k)); });
  } else {
    return detail::fold_in_lanes<cpu_lanes>(op, count, element);
  }
}

}  // namespace seethru::detail
