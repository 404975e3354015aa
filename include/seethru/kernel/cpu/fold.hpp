// Folds a row on the CPU, in lanes that a compiler can keep in vector registers without regrouping anything.
#pragma once

#include <cstdint>
#include <type_traits>

#include <seethru/platform/cpu_vectors.hpp>
#include <seethru/reducer/extremes.hpp>
#include <seethru/reducer/totals.hpp>
#include <seethru/view/shape.hpp>

namespace seethru::detail {

/// The most elements that are folded into one value before it joins others, which bounds a sum's error.
inline constexpr int cpu_run = 64;
inline constexpr int cpu_lanes = 32;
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

/// `count` is at least `Lanes`.
template <int Lanes, class Operation, class Element>
typename Operation::partial fold_in_lanes(const Operation& op, int count, const Element& element) {
  typename Operation::run runs[Lanes];
  for (int lane = 0; lane < Lanes; ++lane) runs[lane] = op.start(element(lane));
  index_t first = Lanes;
  for (; first + Lanes <= count; first += Lanes) {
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
  return op.combine(totals[0], detail::fold_run(op, count - static_cast<int>(first),
                                                detail::elements_from(element, first), 0, 0));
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

/// The first place of `wanted`, or of a NaN. It must be there.
template <class T, class Element>
index_t first_place_of(const T wanted, int count, const Element& element) {
  const auto is_wanted = [&](index_t k) {
    const T value = detail::widened(element(k));
    return static_cast<int>(value == wanted) | static_cast<int>(detail::is_nan(value));
  };
  index_t first = 0;
  for (; first + cpu_run <= count; first += cpu_run) {
    int found = 0;
    for (int k = 0; k < cpu_run; ++k) found |= is_wanted(first + k);
    if (found != 0) break;
  }
  while (first + 1 < count && is_wanted(first) == 0) ++first;
  return first;
}

/// Finds the first block that has the extreme, and then the first place in it.
template <class Operation, class Element>
typename Operation::partial find_extreme(const Operation& op, int count, const Element& element,
                                         row_keys keys) {
  using compared = typename Operation::compared;
  const typename Operation::of_values extreme{};
  total_of<Operation> best;
  int length = count;
  detail::for_blocks(count, cpu_block, [&](int first, int size) {
    if (size == count && !std::is_reference_v<decltype(element(0))>)
      return best.emplace({});  // no choice to make
    detail::append(op, best,
                   {first, detail::fold_block(extreme, size, detail::elements_from(element, first), keys)});
    if ((*best).key == first) length = size;
  });
  const auto block = detail::elements_from(element, (*best).key);
  const auto found = [&](compared wanted, const auto& values) -> typename Operation::partial {
    const index_t place = detail::first_place_of(wanted, length, values);
    return {keys.from((*best).key + place).first, static_cast<compared>(values(place))};
  };
  if constexpr (std::is_reference_v<decltype(element(0))>) {
    return found((*best).value, block);
  } else {
    // A compiler may round a function differently in each loop, so the search must not compute them again.
    compared kept[cpu_block];
    if (length < cpu_run) __builtin_unreachable();  // else g++ warns that `kept` may be unset
    for (int k = 0; k < length; ++k) kept[k] = static_cast<compared>(block(k));
    const auto values = [&](index_t k) -> const compared& { return kept[k]; };
    return found(detail::fold_block(extreme, length, values, keys), values);
  }
}

/// The partial of `cpu_run` to `cpu_chunk` elements. Those that are read twice are still in cache.
template <class Operation, class Element>
typename Operation::partial fold_many(const Operation& op, int count, const Element& element, row_keys keys) {
  if constexpr (requires { typename Operation::inner; }) {
    const auto mapped = [&](index_t k) { return op.mapped(element(k)); };
    return detail::fold_many(static_cast<const typename Operation::inner&>(op), count, mapped, keys);
  } else if constexpr (requires { requires std::is_arithmetic_v<typename Operation::compared>; }) {
    return detail::find_extreme(op, count, element, keys);
  } else {
    constexpr bool is_joint = requires { op.parts; };
    total_of<Operation> total;
    detail::for_blocks(count, suits_lanes<Operation> || is_joint ? cpu_block : 4 * cpu_run,
                       [&](int first, int length) {
                         const auto rest = detail::elements_from(element, first);
                         if constexpr (is_joint) {
                           detail::append(op, total, op.from_each([&](const auto& part) {
                             return detail::fold_many(part, length, rest, keys.from(first));
                           }));
                         } else {
                           detail::append(op, total, detail::fold_block(op, length, rest, keys.from(first)));
                         }
                       });
    return *total;
  }
}

/// The partial of `program`'s elements, from `first` on in a row.
template <class Operation, class Program, class Row>
SEETHRU_NO_INLINE typename Operation::partial fold_long_row(const Operation& op, const Program& program,
                                                            const Row row, index_t first, int count,
                                                            row_keys keys) {
  const auto element = [&](index_t k) -> read_t<Program> { return detail::read(program, row.at(first + k)); };
  return detail::fold_many(op, count, element, keys);
}

/// The same for any count above 0.
template <class Operation, class Program, class Row>
inline typename Operation::partial fold_row(const Operation& op, const Program& program, const Row& row,
                                            index_t first, int count, row_keys keys) {
  if (count >= cpu_run) return detail::fold_long_row(op, program, row, first, count, keys);
  auto run = op.start(detail::read(program, row.at(first)));
  for (index_t k = 1; k < count; ++k) {
    keep_loop_scalar();
    op.extend(run, detail::read(program, row.at(first + k)), static_cast<int>(k));
  }
  return op.close(run, keys.first, keys.step);
}

}  // namespace seethru::detail
