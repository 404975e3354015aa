// reduce_into, for groups that are named by an index. It only enqueues.
#pragma once

#include <type_traits>
#include <utility>

#include <seethru/algorithm/reduce.hpp>
#include <seethru/algorithm/sorted_by_index.hpp>
#include <seethru/reducer/any_order.hpp>

namespace seethru {
namespace detail {

/// Whether a sort may move the elements themselves.
template <class T, class Operation>
concept sorts_elements = carried_whole<T, 8> && std::is_trivially_copy_assignable_v<T> && !Operation::keyed;

/// Gives the tally of each result to `output()`, which is as in program/tally_outputs.hpp, once the
/// `side_table` of `results` is safe to use. There is a result.
template <class Backend, class View, class Indices, class Operation, class MakeOutput, class Results>
void tally_by_index(const Backend& backend, const char* algorithm, const index_groups<View, Indices>& groups,
                    const Operation& op, const MakeOutput& output, Results& results) {
  using sorting = sorting_reduction<Backend, Operation, decltype(output())>;
  const View& in = groups.elements;
  const index_sizes sizes{groups.indices.size(), detail::size_of_axes(in, Indices::rank), groups.count};
  const per_axis<3> traced{{sizes.members, sizes.columns, sizes.groups}};
  constexpr bool has_rows = View::rank > Indices::rank;
  auto indices = detail::input_table(groups.indices);
  auto elements = detail::input_table(in);

  const auto by_sorting = [&](const auto& trace) {
    const sorting reduction{backend, sizes, op, output()};
    if constexpr (!has_rows && sorts_elements<typename View::value_type, Operation>) {
      trace.print("sorted", traced, sizeof(typename View::value_type));
      reduction.carrying_elements(indices.template sited<Backend>(), elements.template sited<Backend>());
    } else {
      trace.print("chunks", traced, sizeof(typename View::value_type));
      reduction.looking_up_rows(indices.template sited<Backend>(), elements.template sited<Backend>());
    }
  };

  if constexpr (has_rows || !suits_tables<Operation>) {
    call_trace trace(algorithm, Backend::name);
    detail::check_functions<Backend, Operation>(trace);
    detail::launch_on_tables(
        backend, algorithm, trace, [&] { by_sorting(trace); }, indices, elements, results);
  } else {
    auto both = detail::make_node<indexed_kind>(no_function{}, detail::strided_source(groups.indices),
                                                detail::strided_source(in));
    call<Backend, decltype(both), View::rank> folding(backend, algorithm, both, in.shape());
    detail::check_functions<Backend, Operation>(folding.trace);
    const auto launch = [&](const auto& program) {
      const auto loader =
          detail::loader_of<loader_style<0, Operation::commutes ? 8 : 1>>(backend, folding, program);
      if (const char* const method =
              detail::try_without_sorting(backend, loader, sizes.members, op, sizes.groups, output()))
        return folding.trace.print(method, traced);
      if constexpr (!never_sorts<Backend, Operation, decltype(output())>) by_sorting(folding.trace);
    };
    folding.template run<true>(launch, indices, elements, results);
  }
}

template <class Backend, class View, class Indices, class Out, class Reducer>
void reduce_by_index(const Backend& backend, const index_groups<View, Indices>& groups, const Out& out,
                     const Reducer& reducer) {
  const char* const algorithm = "reduce_into";
  auto op = detail::operation_for<typename Backend::site, typename View::value_type>(reducer);
  using result = typename decltype(op)::result;
  if constexpr (accepts<Backend, Out, const result&>()) {
    const index_t count = detail::checked_group_count(algorithm, "out", groups, out);
    if (count == 0) return call_trace(algorithm, Backend::name).print("none", groups.elements.shape(), 0);
    const finishing_tallies<decltype(op)> finish{
        {op}, detail::needed_empty("reduce_into: a group may be empty", op)};
    const auto reduce_to = [&](const auto& to) {
      auto results = detail::output_table(algorithm, to);
      const auto storing = [&] { return results.template storing<Backend>(); };
      if (groups.indices.empty())
        return detail::give_empty_results(backend, algorithm, count, op, storing, results);
      detail::tally_by_index(
          backend, algorithm, groups, op,
          [&] { return giving_results<decltype(op), decltype(storing())>{finish, storing()}; }, results);
    };
    detail::write_safely(backend, algorithm, {count, false}, detail::views_of(groups), reduce_to,
                         detail::receiving<result>(out));
  }
}

}  // namespace detail

inline namespace SEETHRU_BUILD {

/// Writes each group's results in turn to `out`, which may have any shape of that size.
template <class View, class Indices, viewable Out, reducer Reducer = detail::sum_reducer>
void reduce_into(const executor auto& ex, const detail::index_groups<View, Indices>& groups, Out&& out,
                 const Reducer& reducer = {}) {
  detail::reduce_by_index(backend_of(ex), groups, seethru::view(std::forward<Out>(out)), reducer);
}

}  // namespace SEETHRU_BUILD
}  // namespace seethru
