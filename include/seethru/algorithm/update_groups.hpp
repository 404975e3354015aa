// update_groups, which changes only the results of groups that have members. It only enqueues.
#pragma once

#include <type_traits>
#include <utility>

#include <seethru/algorithm/by_index.hpp>

namespace seethru::detail {

/// A function of an element alone, from one that takes a result too.
template <class F, class Result>
struct given_this_result {
  const F& f;
  const Result& result;

  SEETHRU_ANY_CALLEE
  template <class Element>
    requires std::is_invocable_v<const F&, Element, const Result&>
  SEETHRU_INLINE void operator()(Element&& element) const {
    f(std::forward<Element>(element), result);
  }
};

/// Calls `f(element of the flat source out, result)`.
template <class Out, class F>
struct updated_in {
  Out out;
  F f;

  template <class Result>
  SEETHRU_INLINE void operator()(index_t number, const Result& result) const {
    call_kind::at<done>(given_this_result<F, Result>{f, result}, number, out);
  }
};

/// The targets that deferred results have found, as a flat source.
template <class Pending, class Reference>
struct pending_targets {
  using reference = Reference;
  const Pending* pending;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE reference at(index_t number) const { return (*pending[number].target).value; }
};

template <class Pending, class Reference, class F>
struct update_target : updated_in<pending_targets<Pending, Reference>, F> {
  SEETHRU_INLINE void operator()(index_t number) const {
    if (const auto& result = this->out.pending[number].value)
      updated_in<pending_targets<Pending, Reference>, F>::operator()(number, *result);
  }
};

/// `results` is a `side_table`. All of them wait in a list until every target has been found.
template <class Backend, class Groups, class Operation, class Results, class F>
void update_deferred(const Backend& backend, const Groups& groups, const Operation& op,
                     const Results& results, const F& f) {
  using sited = decltype(results.template sited<Backend>());
  using pending = pending_store<typename Operation::result, reference_t<sited>>;
  const index_t count = results.elements.size;
  const scratch_array<pending> list(backend, count);
  auto no_table = detail::input_table(seethru::iota(0));
  const auto keeping = [&] {
    return giving_present_results<Operation, keep_value<pending>>{{op}, {list.data()}};
  };
  detail::tally_by_index(backend, "update_groups", groups, op, keeping, no_table);
  detail::for_each_index(backend, count,
                         find_target<pending, sited>{list.data(), results.template sited<Backend>()});
  detail::for_each_index(backend, count, update_target<pending, reference_t<sited>, F>{{{list.data()}, f}});
}

/// `out` has an element for each result, and there are members.
template <class Backend, class View, class Indices, class Out, class Operation, class F>
void update_by_index(const Backend& backend, const index_groups<View, Indices>& groups, const Out& out,
                     const Operation& op, const F& f) {
  const char* const algorithm = "update_groups";
  const auto written = detail::output_table(algorithm, out);
  side_table<use::write_exact, decltype(written.elements.source)> results{written.elements};
  if constexpr (may_need_deferring<lookups_in<View, Indices>, Out>) {
    if (detail::needs_deferring(backend, algorithm, {out.size(), false}, detail::input_table(groups.elements),
                                detail::input_table(groups.indices), written))
      return detail::update_deferred(backend, groups, op, results, f);
  }
  using output = updated_in<decltype(results.template sited<Backend>()), F>;
  const auto updating = [&] {
    return giving_present_results<Operation, output>{{op}, {results.template sited<Backend>(), f}};
  };
  detail::tally_by_index(backend, algorithm, groups, op, updating, results);
}

template <class F, class Element, class Result>
concept updates = lends_its_element<Element> || std::is_invocable_v<F&, Element, const Result&> ||
                  std::is_invocable_v<F&, Element&, const Result&>;

template <class Backend, class View, class Indices, class Out, class Reducer, class F>
void check_and_update(const Backend& backend, const index_groups<View, Indices>& groups, const Out& out,
                      const Reducer& reducer, const F& f) {
  auto op = detail::operation_for<typename Backend::site, typename View::value_type>(reducer);
  constexpr bool fits = is_discard<Out> || updates<F, typename Out::reference, typename decltype(op)::result>;
  static_assert(fits,
                "seethru: update_groups' function must take an element of out, and then its group's result");
  const index_t count = detail::checked_group_count("update_groups", "out", groups, out);
  call_trace trace("update_groups", Backend::name);
  if (is_discard<Out> || count == 0 || groups.indices.empty())
    return trace.print("none", groups.elements.shape(), 0);

  if constexpr (fits && !is_discard<Out>) {
    function<F, typename Backend::site> sited{held<F>(f)};
    detail::check_functions<Backend, decltype(sited)>(trace);
    detail::update_by_index(backend, groups, out, op, sited);
  }
}

namespace no_adl::inline SEETHRU_BUILD {

/// Calls `f(out's element, result)` once for each result of a group that has members. The rest of `out` is
/// neither read nor written.
template <class View, class Indices, viewable Out, reducer Reducer, std::copy_constructible F>
void update_groups(const executor auto& ex, const index_groups<View, Indices>& groups, Out&& out,
                   const Reducer& reducer, F f) {
  detail::check_and_update(backend_of(ex), groups, seethru::view(std::forward<Out>(out)), reducer, f);
}

template <executor E, scan_grouping Groups, class... Rest>
void update_groups(E, const Groups&, const Rest&...) = delete;  // seethru: the groups must be from by_index

}  // namespace no_adl::inline SEETHRU_BUILD
}  // namespace seethru::detail
