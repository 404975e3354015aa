// transform_groups, which feeds each group's result back to its elements. It only enqueues.
#pragma once

#include <type_traits>
#include <utility>

#include <seethru/algorithm/reduce.hpp>

namespace seethru::detail {

/// One call, once its outputs are known to be safe to write. `action` is as in `program/group_result.hpp`.
template <class Backend, class Action, class Operation, class Results>
struct group_transform {
  static constexpr const char* algorithm = "transform_groups";
  using result = typename Operation::result;

  const Backend& backend;
  Action action;
  Operation op;
  Results results;  ///< A `side_output`.

  template <class View>
  void over(const axis_groups<View>& groups, index_t count) {
    using call_type = call<Backend, Action, View::rank, 2>;
    call_type transform(backend, algorithm, action, groups.elements.shape());
    detail::check_functions<Backend, Operation>(transform.trace);
    if (groups.elements.empty()) {
      if constexpr (!summary_of<decltype(results.elements.source)>::fits_any_shape) {
        if (count > 0)
          return detail::give_empty_results(backend, algorithm, count, op, [&] { return output(); }, results);
      }
      return transform.trace.print("none", groups.elements.shape(), 0);
    }

    detail::number_groups(transform.work, groups.axes, Operation::keyed);
    const auto launch = [&](const auto& program) {
      auto within = transform.work;
      const reduction plan(transform.work, within, Operation::commutes, Operation::keyed);
      detail::launch_transform_groups<call_type::most_axes>(backend, program, op, plan, output(),
                                                            transform.trace);
    };
    transform.template run<true>(launch, results);
  }

  /// Segments take two passes, and keep their results in between.
  template <class View, class Offsets>
  void over(const segment_groups<View, Offsets>& groups, index_t count) {
    call<Backend, Action, View::rank> transform(backend, algorithm, action, groups.elements.shape());
    detail::check_functions<Backend, Operation>(transform.trace);
    if (count == 0) return transform.trace.print("none", groups.elements.shape(), 0);
    auto offsets = detail::input_table(groups.offsets);

    const auto launch = [&](const auto& program) {
      const scanning<Operation> in_order{op};
      const auto of_nothing = detail::needed_empty("transform_groups: a segment may be empty", in_order);
      const auto heads = detail::heads_of_segments(backend, offsets, groups.elements.size());
      const auto reader = detail::loader_of<for_segments<typename Operation::accumulator>>(
          backend, transform, detail::reduced_part(program));
      const auto writer = detail::loader_of<loader_style<0, 8, true>>(backend, transform, program);
      detail::trace_in_order(transform);

      const kept_results<result, Backend, decltype(output())> kept(backend, count, output());
      const auto keeping =
          detail::make_node<output_kind<tabulating_writer>>(detail::hold(*kept), leaf<positions>{});
      detail::launch_reduce_segments(backend, heads, in_order, reader, keeping, of_nothing);
      detail::launch_transform_segments(backend, heads, writer, *kept);
    };
    transform.template run<true>(launch, offsets, results);
  }

 private:
  auto output() const { return results.template storing<Backend>(); }
};

template <class F, class... Sources>
concept gives_a_value = takes_elements_of<F, Sources...> &&
                        !std::is_void_v<std::invoke_result_t<F&, argument_t<reference_t<Sources>>...>>;

template <class Backend, class Groups, class Out, class Results, class Reducer, class F>
void reduce_then_transform(const Backend& backend, const Groups& groups, const Out& out,
                           const Results& results, const Reducer& reducer, const F& f) {
  const char* const algorithm = "transform_groups";
  const auto& in = groups.elements;
  using in_type = std::remove_cvref_t<decltype(in)>;
  const auto op = detail::operation_for<typename Backend::site, typename in_type::value_type>(reducer);
  using result = typename decltype(op)::result;
  using result_leaf = leaf<group_result<result>, per_axis<in_type::rank>>;
  constexpr bool fits = gives_a_value<F, typename in_type::source_type, result_leaf>;
  constexpr bool takes_results = writable_with<typename Results::reference, const result&>;
  static_assert(fits,
                "seethru: transform_groups' function must take an element, and then its group's result, and "
                "return a value");
  static_assert(takes_results,
                "seethru: results must be writable, and the reducer's result must convert to its elements");
  if constexpr (fits && takes_results) {
    const auto mapped =
        detail::make_node<map_kind>(detail::hold(f), detail::strided_source(in), result_leaf{});
    using value = read_t<std::remove_const_t<decltype(mapped)>>;
    if constexpr (accepts<Backend, Out, value>() && accepts<Backend, Results, const result&>()) {
      detail::check_output_for_elements(algorithm, in, out);
      const index_t count = detail::checked_group_count(algorithm, "results", groups, results);
      detail::check_no_repeated_output(algorithm, results, "results");
      const auto transform_to = [&](const auto& to, const auto& results_to) {
        const auto shaped = detail::make_view(detail::flattened_source(to), in.shape());
        auto table = detail::output_table(algorithm, results_to, count);
        if constexpr (is_groups<Groups, row_segment_groups>) {
          detail::transform_row_segments(backend, groups, shaped, table, count, op, f);
        } else {
          auto action = detail::assigning<value>(detail::strided_source(shaped), mapped);
          group_transform<Backend, decltype(action), std::remove_const_t<decltype(op)>, decltype(table)>{
              backend, action, op, table}
              .over(groups, count);
        }
      };
      // Offsets are read, and results written, at other positions than an element's own.
      const bool is_by_position = is_groups<Groups, axis_groups> && is_discard<Results>;
      detail::write_safely(backend, algorithm, {larger(in.size(), count), is_by_position},
                           detail::views_of(groups), transform_to, detail::receiving<value>(out),
                           detail::receiving<result>(results));
    }
  }
}

template <class... Arguments>
inline constexpr bool fit_for_transform = false;
template <grouping Groups, viewable Out, reducer Reducer, class F>
inline constexpr bool fit_for_transform<Groups, Out, Reducer, F> = true;
template <grouping Groups, viewable Out, viewable Results, reducer Reducer, class F>
inline constexpr bool fit_for_transform<Groups, Out, Results, Reducer, F> = true;

/// A view is one group.
template <grouping Groups>
auto with_axes(Groups&& groups) {
  if constexpr (viewable<Groups>) {
    return axis_groups<view_t<Groups>>{seethru::view(std::forward<Groups>(groups)), all_axes};
  } else {
    return groups;
  }
}

namespace no_adl::inline SEETHRU_BUILD {

/// Writes `f(element, its group's result)` at each element's position in `out`, which may have any shape of
/// the input's size, and may be the input. `results` receives each group's result, as from `reduce_into`.
template <grouping Groups, viewable Out, viewable Results, reducer Reducer, std::copy_constructible F>
void transform_groups(const executor auto& ex, Groups&& groups, Out&& out, Results&& results,
                      const Reducer& reducer, F f) {
  detail::reduce_then_transform(backend_of(ex), detail::with_axes(std::forward<Groups>(groups)),
                                seethru::view(std::forward<Out>(out)),
                                seethru::view(std::forward<Results>(results)), reducer, f);
}

template <grouping Groups, viewable Out, reducer Reducer, std::copy_constructible F>
void transform_groups(const executor auto& ex, Groups&& groups, Out&& out, const Reducer& reducer, F f) {
  no_adl::transform_groups(ex, std::forward<Groups>(groups), std::forward<Out>(out), discard, reducer, f);
}

template <executor E, like_an_input In, class... Rest>
  requires(!fit_for_transform<In, Rest...>)
void transform_groups(E, const In&, const Rest&...) = delete;  // seethru: pass views, a reducer, then f

}  // namespace no_adl::inline SEETHRU_BUILD
}  // namespace seethru::detail
