// Folds a row on the CPU, in the way that suits its length, its program and the reducer.
#pragma once

#include <seethru/cpu/lanes.hpp>
#include <seethru/reducer/extremes.hpp>
#include <seethru/reducer/totals.hpp>
#include <seethru/source/kinds.hpp>

namespace seethru::detail {

/// The first place of `wanted`, or of a NaN. It must be there.
template <class T, class Element>
index_t first_place_of(const T wanted, int count, const Element& element) {
  const auto is_wanted = [&](index_t k) {
    const T value = detail::widened(element(k));
    return static_cast<int>(value == wanted) | static_cast<int>(detail::is_nan(value));
  };
  index_t first = 0;
  for (; first + cpu_tuning::fold_length <= count; first += cpu_tuning::fold_length) {
    int found = 0;
    for (int k = 0; k < cpu_tuning::fold_length; ++k) found |= is_wanted(first + k);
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
    if (length < cpu_tuning::fold_length) __builtin_unreachable();  // else g++ warns that `kept` may be unset
    for (int k = 0; k < length; ++k) kept[k] = static_cast<compared>(block(k));
    const auto values = [&](index_t k) -> const compared& { return kept[k]; };
    return found(detail::fold_block(extreme, length, values, keys), values);
  }
}

/// Filtering first would lose the elements' positions.
template <class Operation>
concept suits_filtering = filtering<Operation> && !Operation::keyed;

/// The fewest elements that `fold_many` takes. Exponentials repay vectors sooner than a variance's sums.
template <class Operation>
inline constexpr int shortest_fold =
    suits_passes<Operation> && !pivoting<Operation> ? 2 * cpu_tuning::few_lanes : cpu_tuning::fold_length;

template <class Operation, class Element>
typename Operation::partial fold_many(const Operation& op, int count, const Element& element, row_keys keys);

/// `fold_many` for any count above 0.
template <class Operation, class Element>
typename Operation::partial fold_unkeyed(const Operation& op, int count, const Element& element) {
  if (count < shortest_fold<Operation>) return detail::fold_few(op, count, element, {});
  return detail::fold_many(op, count, element, {});
}

/// Filters up to a block with no branch, which a CPU would often guess wrong, and then folds what is left.
template <class Operation, class Element>
typename Operation::partial fold_filtered(const Operation& op, int count, const Element& element) {
  using inner = typename Operation::filtered;
  using value = std::remove_cvref_t<decltype(element(0))>;
  using partial = typename Operation::partial;
  int size = 0;
  if (count < 1) __builtin_unreachable();  // else g++ warns that the arrays may be unset
  if constexpr (std::is_empty_v<typename inner::accumulator> && !mapping<inner>) {
    for (index_t k = 0; k < count; ++k) size += static_cast<int>(op.passes(element(k)));
    return size == 0 ? partial{} : op.holding({}, size);
  } else if constexpr (Operation::adds_zeros) {
    typename inner::accumulator terms[cpu_block];
    for (index_t k = 0; k < count; ++k) {
      const value x = element(k);
      const bool passes = op.passes(x);
      terms[k] = op.term_of(x, passes);
      size += static_cast<int>(passes);
    }
    const auto term = [&](index_t k) { return terms[k]; };
    return size == 0 ? partial{} : op.holding(detail::fold_unkeyed(op.op, count, term), size);
  } else {
    value packed[cpu_block];
    for (index_t k = 0; k < count; ++k) {
      const value x = element(k);
      packed[size] = x;
      size += static_cast<int>(op.passes(x));
    }
    const auto passed = [&](index_t k) -> const value& { return packed[k]; };
    return size == 0 ? partial{} : op.holding(detail::fold_unkeyed(op.op, size, passed), size);
  }
}

/// The partial of one accumulator's worth of elements up to a task's. Those read twice are still in cache.
template <class Operation, class Element>
typename Operation::partial fold_many(const Operation& op, int count, const Element& element, row_keys keys) {
  if constexpr (mapping<Operation>) {
    const auto mapped = [&](index_t k) { return op.mapped(element(k)); };
    return detail::fold_many(static_cast<const typename Operation::inner&>(op), count, mapped, keys);
  } else if constexpr (searching<Operation>) {
    return detail::find_extreme(op, count, element, keys);
  } else {
    total_of<Operation> total;
    constexpr bool filters =
        suits_filtering<Operation> && fits_a_lane<std::remove_cvref_t<decltype(element(0))>>;
    constexpr int longest = suits_lanes<Operation> || joint<Operation> || rereading<Operation> || filters
                                ? cpu_block
                                : 4 * cpu_tuning::fold_length;
    detail::for_blocks(count, longest, [&](int first, int length) {
      const auto rest = detail::elements_from(element, first);
      if constexpr (joint<Operation>) {
        detail::append(op, total, op.from_each([&](const auto& part) {
          return detail::fold_many(part, length, rest, keys.from(first));
        }));
      } else if constexpr (filters) {
        detail::append(op, total, detail::fold_filtered(op, length, rest));
      } else {
        detail::append(op, total, detail::fold_block(op, length, rest, keys.from(first)));
      }
    });
    return *total;
  }
}

/// Sums of floats from memory: each addition takes several cycles, and there is no function to vectorise.
template <class Operation, class Program>
concept suits_few_lanes =
    std::is_floating_point_v<typename Operation::accumulator> && Operation::adds && !mapping<Operation> &&
    std::is_same_v<read_t<Program>, const typename Operation::accumulator&>;

template <class Program>
inline constexpr bool is_gather = false;
template <class... Parts>
inline constexpr bool is_gather<node<gather_kind, Parts...>> = true;

/// The partial of `program`'s elements, from `first` on in a row.
template <class Operation, class Program, class Row>
SEETHRU_NO_INLINE typename Operation::partial fold_long_row(const Operation& op, const Program& program,
                                                            const Row row, index_t first, int count,
                                                            row_keys keys) {
  const auto element = [&](index_t k) -> read_t<Program> { return detail::read(program, row.at(first + k)); };
  if constexpr (is_gather<Program> && !has_fast_gathers && suits_few_lanes<Operation, Program>) {
    cascade<Operation, 2> total;
    detail::for_blocks(count, cpu_tuning::fold_length * cpu_tuning::few_lanes, [&](int begin, int length) {
      total.add(op, detail::fold_in_lanes<cpu_tuning::few_lanes>(op, length,
                                                                 detail::elements_from(element, begin)));
    });
    return *total.total(op);
  } else {
    return detail::fold_many(op, count, element, keys);
  }
}

/// The same for any count above 0.
template <class Operation, class Program, class Row>
inline typename Operation::partial fold_row(const Operation& op, const Program& program, const Row& row,
                                            index_t first, int count, row_keys keys) {
  const auto element = [&](index_t k) -> read_t<Program> { return detail::read(program, row.at(first + k)); };
  if (count < 2 * cpu_tuning::few_lanes) return detail::fold_few(op, count, element, keys);
  if constexpr (suits_few_lanes<Operation, Program>) {
    if (count < 4 * cpu_tuning::fold_length)
      return detail::fold_in_lanes<cpu_tuning::few_lanes>(op, count, element);
  }
  if (count < shortest_fold<Operation>) return detail::fold_few(op, count, element, keys);
  return detail::fold_long_row(op, program, row, first, count, keys);
}

}  // namespace seethru::detail
