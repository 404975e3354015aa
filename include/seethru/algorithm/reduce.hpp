// reduce, which waits for its result, and reduce_into, which only enqueues.
#pragma once

#include <new>
#include <type_traits>
#include <utility>

#include <seethru/algorithm/copy.hpp>
#include <seethru/algorithm/kernels.hpp>
#include <seethru/algorithm/misfits.hpp>
#include <seethru/algorithm/reduce_segments.hpp>
#include <seethru/algorithm/row_segments.hpp>
#include <seethru/reducer/arithmetic.hpp>
#include <seethru/reducer/boxed.hpp>
#include <seethru/reducer/fold.hpp>
#include <seethru/view/groups.hpp>

namespace seethru {

namespace detail {

inline constexpr unsigned all_axes = ~0U;

/// Reduces the nonempty groups of `in`. `output()` gives where results go, once `tables` have been made safe.
template <class Backend, class View, class Operation, class Output, class... Tables>
void reduce_groups(const Backend& backend, const char* algorithm, const View& in, unsigned axes,
                   const Operation& op, const Output& output, Tables&... tables) {
  using call_type = call<Backend, decltype(detail::strided_source(in)), View::rank, 2>;
  call_type folding(backend, algorithm, detail::strided_source(in), in.shape());
  detail::check_functions<Backend, Operation>(folding.trace);
  detail::number_groups(folding.work, axes, Operation::keyed);

  const auto launch = [&](const auto& program) {
    auto within = folding.work;
    const reduction plan(folding.work, within, Operation::commutes, Operation::keyed);
    detail::launch_reduce<call_type::most_axes>(backend, program, op, plan, output(), folding.trace);
  };
  // A lone result is written after everything has been read.
  if (axes == all_axes) return folding.template run<false>(launch, tables...);
  folding.template run<true>(launch, tables...);
}

template <class Result, class Output>
struct give_result {
  Result result;
  Output output;
  SEETHRU_INLINE void operator()(index_t group) const { output(group, result); }
};

template <class Operation, class Output>
struct give_finished_empty {
  Operation op;
  empty_t<Operation> none;
  Output output;
  SEETHRU_INLINE void operator()(index_t group) const { output(group, op.finish_empty(none)); }
};

/// A function of a group's number that gives `output` the result for no elements.
template <class Operation, class Output>
auto giving_empty(const Operation& op, const empty_t<Operation>& none, const Output& output) {
  if constexpr (finishes_on_device<Operation>) {
    return give_finished_empty<Operation, Output>{op, none, output};
  } else {
    return give_result<typename Operation::result, Output>{none, output};
  }
}

/// Calls `enqueue(address)`, which is to construct a `Result` there, and waits for that.
template <class Result, class Backend, class Enqueue>
Result waited_result(const Backend& backend, const Enqueue& enqueue) {
  alignas(Result) unsigned char storage[sizeof(Result)];
  backend.fetch(storage, sizeof(Result), enqueue);
  Result* const stored = std::launder(reinterpret_cast<Result*>(storage));
  Result value = std::move(*stored);
  stored->~Result();
  return value;
}

/// The result for no elements, on the host.
template <class Backend, class Operation>
typename Operation::result waited_empty([[maybe_unused]] const Backend& backend, const Operation& op) {
  if constexpr (finishes_on_device<Operation>) {
    const auto none = op.empty();
    return detail::waited_result<typename Operation::result>(backend, [&](void* address) {
      detail::for_each_index(backend, 1, detail::giving_empty(op, none, constructed_at{address}));
    });
  } else {
    return op.empty();
  }
}

template <class Backend, class Operation, class MakeOutput, class Table>
void give_empty_results(const Backend& backend, const char* algorithm, index_t groups, const Operation& op,
                        const MakeOutput& output, Table& results) {
  const auto none = op.empty();
  call_trace trace(algorithm, Backend::name);
  const auto launch = [&] {
    trace.print("none", per_axis<1>{{0}}, 0);
    detail::for_each_index(backend, groups, detail::giving_empty(op, none, output()));
  };
  detail::launch_on_tables(backend, algorithm, trace, launch, results);
}

template <class Backend, class View, class Out, class Reducer>
void reduce_groups_into(const Backend& backend, const axis_groups<View>& grouped, const Out& out,
                        const Reducer& reducer) {
  const View& in = grouped.elements;
  const unsigned axes = grouped.axes;
  const auto op = detail::operation_for<typename Backend::site, typename View::value_type>(reducer);
  if constexpr (accepts<Backend, Out, const typename decltype(op)::result&>()) {
    const index_t groups = detail::checked_group_count("reduce_into", "out", grouped, out);
    const auto reduce_to = [&](const auto& to) {
      auto results = detail::output_table("reduce_into", to);
      if (groups == 0) return call_trace("reduce_into", Backend::name).print("none", in.shape(), 0);

      const auto output = [&] { return results.template storing<Backend>(); };
      if (in.empty()) return detail::give_empty_results(backend, "reduce_into", groups, op, output, results);
      detail::reduce_groups(backend, "reduce_into", in, axes, op, output, results);
    };
    detail::write_safely(backend, "reduce_into", {groups, false}, detail::reading_views(in), reduce_to,
                         detail::receiving<typename decltype(op)::result>(out));
  }
}

template <class Backend, viewable View, class Out, class Reducer>
void reduce_groups_into(const Backend& backend, const View& whole, const Out& out, const Reducer& reducer) {
  detail::reduce_groups_into(backend, axis_groups<View>{whole, all_axes}, out, reducer);
}

}  // namespace detail

inline namespace SEETHRU_BUILD {

/// Reduces all of `in`, and waits for the result.
template <executor Executor, viewable In, reducer Reducer = detail::sum_reducer>
auto reduce(const Executor& ex, In&& in, const Reducer& reducer = {}) {
  using backend_type = typename Executor::backend_type;
  const auto elements = seethru::view(std::forward<In>(in));
  const auto op = detail::operation_for<typename backend_type::site, detail::view_value_t<In>>(reducer);
  const backend_type& backend = backend_of(ex);
  if (elements.empty()) {
    detail::call_trace("reduce", ex.name).print("none", elements.shape(), 0);
    return detail::waited_empty(backend, op);
  }
  return detail::waited_result<typename decltype(op)::result>(backend, [&](void* address) {
    detail::reduce_groups(backend, "reduce", elements, detail::all_axes, op,
                          [=] { return detail::constructed_at{address}; });
  });
}

/// `reduce(ex, in, fold(init, op))`.
template <viewable In, std::copy_constructible Init, std::copy_constructible Op>
auto reduce(const executor auto& ex, In&& in, Init init, Op op) {
  return seethru::reduce(ex, std::forward<In>(in), seethru::fold(init, op));
}

template <executor Executor, viewable In, class Other>
  requires(!reducer<Other>)
void reduce(Executor, const In&, Other) = delete;  // seethru: pass a reducer, such as sum or fold(init, op)

template <executor Executor, detail::like_an_input In, class... Rest>
  requires(!scan_grouping<In>)
void reduce(Executor, const In&, Rest...) = delete;  // seethru: pass a view, or a sized random-access range

template <executor Executor, scan_grouping Groups, class... Rest>
  requires(!viewable<Groups>)
void reduce(Executor, const Groups&, Rest...) = delete;  // seethru: for a result a group, use reduce_into

/// Writes one result for each group to `out`, which may have any shape of that size.
template <grouping Groups, viewable Out, reducer Reducer = detail::sum_reducer>
void reduce_into(const executor auto& ex, Groups&& groups, Out&& out, const Reducer& reducer = {}) {
  detail::reduce_groups_into(backend_of(ex), detail::as_groups(std::forward<Groups>(groups)),
                             seethru::view(std::forward<Out>(out)), reducer);
}

template <executor E, detail::like_an_input In, class... Rest>
  requires detail::misfits_for_groups<In, Rest...>
void reduce_into(E, const In&, const Rest&...) = delete;  // seethru: pass views, then a reducer like fold(op)

template <executor E, scan_grouping Runs, viewable Out, reducer... Reducer>
  requires(!grouping<Runs>)
void reduce_into(E, const Runs&, const Out&, Reducer...) = delete;  // seethru: for runs, use reduce_by_key

}  // namespace SEETHRU_BUILD
}  // namespace seethru
