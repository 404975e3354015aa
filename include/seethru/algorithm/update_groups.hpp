// update_groups, which hands each result to a function, together with an element of the output. It is a
// reduction into a view whose elements call that function when they are assigned. It only enqueues.
#pragma once

#include <type_traits>
#include <utility>

#include <seethru/algorithm/by_index.hpp>
#include <seethru/program/updating.hpp>

namespace seethru::detail {

/// Stores the results of the groups that have members in the `side_table` of `results`. There are some.
template <class Backend, class View, class Indices, class Operation, class Results>
void store_present(const Backend& backend, const index_groups<View, Indices>& groups, const Operation& op,
                   Results& results) {
  using stored = decltype(results.template storing<Backend>());
  const auto output = [&] {
    return giving_present_results<Operation, stored>{{op}, results.template storing<Backend>()};
  };
  detail::tally_by_index(backend, "update_groups", groups, op, output, results);
}

template <class Backend, class View, class Operation, class Results>
void store_present(const Backend& backend, const axis_groups<View>& groups, const Operation& op,
                   Results& results) {
  const auto output = [&] { return results.template storing<Backend>(); };
  detail::reduce_groups(backend, "update_groups", groups.elements, groups.axes, op, output, results);
}

template <class F, class Element, class Result>
concept updates = lends_its_element<Element> || std::is_invocable_v<F&, Element, const Result&> ||
                  std::is_invocable_v<F&, Element&, const Result&>;

template <class Backend, class Groups, class Out, class Reducer, class F>
void check_and_update(const Backend& backend, const Groups& groups, const Out& out, const Reducer& reducer,
                      const F& f) {
  const char* const algorithm = "update_groups";
  const auto op =
      detail::operation_for<typename Backend::site, typename decltype(groups.elements)::value_type>(reducer);
  using result = typename decltype(op)::result;
  constexpr bool fits = is_discard<Out> || updates<F, typename Out::reference, result>;
  static_assert(fits,
                "seethru: update_groups' function must take an element of out, and then its group's result");
  const index_t count = detail::checked_group_count(algorithm, "out", groups, out);
  detail::check_no_repeated_output(algorithm, out);
  if (is_discard<Out> || count == 0 || groups.elements.empty())
    return call_trace(algorithm, Backend::name).print("none", groups.elements.shape(), 0);

  if constexpr (fits && !is_discard<Out>) {
    const auto reduce_to = [&](const auto& to) {
      auto results = detail::output_table(algorithm, to);
      detail::store_present(backend, groups, op, results);
    };
    detail::write_safely(backend, algorithm, {count, false}, detail::views_of(groups), reduce_to,
                         detail::receiving<result>(detail::combine<updating_kind>(detail::hold(f), out)));
  }
}

template <class T>
concept updating_groups = is_groups<T, index_groups> || is_groups<T, axis_groups>;

namespace no_adl::inline SEETHRU_BUILD {

/// Calls `f(out's element, result)` once for each result of a group that has members. The rest of `out` is
/// neither read nor written. The groups are from `by_index` or `along`.
template <updating_groups Groups, viewable Out, reducer Reducer, std::copy_constructible F>
void update_groups(const executor auto& ex, const Groups& groups, Out&& out, const Reducer& reducer, F f) {
  detail::check_and_update(backend_of(ex), groups, seethru::view(std::forward<Out>(out)), reducer, f);
}

template <executor E, scan_grouping Groups, class... Rest>
  requires(!updating_groups<Groups>)
void update_groups(E, const Groups&, const Rest&...) = delete;  // seethru: group with by_index or along

}  // namespace no_adl::inline SEETHRU_BUILD
}  // namespace seethru::detail
