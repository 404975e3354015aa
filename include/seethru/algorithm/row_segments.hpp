// Reductions, scans and transforms of segments along an axis.
#pragma once

#include <seethru/algorithm/group_sizes.hpp>
#include <seethru/program/kept_results.hpp>
#include <seethru/program/row_passes.hpp>
#include <seethru/reducer/boxed.hpp>

namespace seethru::detail {

struct kept_only {
  SEETHRU_INLINE void operator()(index_t /*number*/, const auto& /*value*/) const {}
};

/// Keeps the totals of the chunks of the flat source `in`, and then calls `use(row_totals)`.
template <class Backend, class Layout, class Source, class Operation, class Use>
void with_row_totals(const Backend& backend, const Layout& layout, const Source& in, const Operation& op,
                     index_t longest_unkept, const Use& use) {
  using partial = typename tallying<Operation>::partial;
  static_assert(!Backend::is_gpu || !owns_resources<partial>,
                "seethru: on a GPU a reducer's values must be copyable as bytes");
  const index_t row = layout.sheets * layout.columns;
  chunk_level top{layout.chunk_of(layout.rows())};
  while (top.nodes > 0) top = top.above();
  const kept_results<partial, Backend, kept_only> nodes(backend, larger(top.earlier * row, 1), {});

  auto reader = detail::reader_of_rows<sizeof(partial)>(backend, in, layout.rows() * row);
  using totals_type = row_totals<Layout, decltype(reader), Operation, keeping_results<partial, kept_only>>;
  const totals_type totals{layout, reader, {op}, *nodes, longest_unkept};
  for (chunk_level level = totals.lowest_level(); level.nodes > 0 && layout.rows() > longest_unkept;
       level = level.above()) {
    detail::for_row_tasks(backend, layout.template tasks<totals_type::width>(level.nodes),
                          layout.rows() * row / level.chunks, keep_chunk_totals<totals_type>{totals, level});
  }
  use(totals);
}

/// There is a segment. `output` is as in program/tally_outputs.hpp.
template <class Backend, class Layout, class Source, class Operation, class Output>
void reduce_row_segments(const Backend& backend, const Layout& layout, const Source& in, const Operation& op,
                         const Output& output) {
  detail::with_row_totals(
      backend, layout, in, op, layout.first_row(1), [&]<class Totals>(const Totals& totals) {
        detail::for_row_tasks(backend, layout.template tasks<Totals::width>(layout.segments.count),
                              layout.rows() * layout.sheets * layout.columns,
                              reduce_row_segment<Totals, Output>{totals, output});
      });
}

/// Calls `launch(row_segments, the input as a flat source)`, once those and the other `side_table`s are safe
/// to use.
template <class Operation, class Backend, class View, class Offsets, class Launch, class... Tables>
void on_row_segments(const Backend& backend, const char* algorithm,
                     const row_segment_groups<View, Offsets>& groups, const Launch& launch,
                     Tables&... tables) {
  const View& in = groups.elements;
  call_trace trace(algorithm, Backend::name);
  detail::check_functions<Backend, Operation>(trace);
  const per_axis<3> sheets{{detail::size_of_axes(in, 0, groups.axis), in.shape()[groups.axis],
                            detail::size_of_axes(in, groups.axis + 1)}};
  if (groups.offsets.size() == 1 || sheets[0] * sheets[2] == 0) return trace.print("none", in.shape(), 0);

  auto elements = detail::input_table(in);
  auto offsets = detail::input_table(groups.offsets);
  elements.is_positional = true;
  const auto launch_on_rows = [&] {
    const row_segments<decltype(offsets.template sited<Backend>())> layout{
        {offsets.template sited<Backend>(), groups.offsets.size() - 1, sheets[1]}, sheets[0], sheets[2], {}};
    trace.print("chunks", sheets, sizeof(typename View::value_type));
    launch(layout, elements.template sited<Backend>());
  };
  detail::launch_on_tables(backend, algorithm, trace, launch_on_rows, elements, offsets, tables...);
}

template <class Backend, class View, class Offsets, class Out, class Reducer>
void reduce_groups_into(const Backend& backend, const row_segment_groups<View, Offsets>& groups,
                        const Out& out, const Reducer& reducer) {
  const char* const algorithm = "reduce_into";
  auto op = detail::operation_for<typename Backend::site, typename View::value_type>(reducer);
  using operation = decltype(op);
  if constexpr (accepts<Backend, Out, const typename operation::result&>()) {
    const index_t count = detail::checked_group_count(algorithm, "out", groups, out);
    const auto reduce_to = [&](const auto& to) {
      auto results = detail::output_table(algorithm, to);
      const auto launch = [&](const auto& layout, const auto& in) {
        const giving_results<operation, decltype(results.template storing<Backend>())> output{
            {{op}, detail::needed_empty("reduce_into: a segment may be empty", op)},
            results.template storing<Backend>()};
        detail::reduce_row_segments(backend, layout, in, op, output);
      };
      detail::on_row_segments<operation>(backend, algorithm, groups, launch, results);
    };
    detail::write_safely(backend, algorithm, {count, false}, detail::views_of(groups), reduce_to,
                         detail::receiving<typename operation::result>(out));
  }
}

/// `out` has the input's size, and `form` is `inclusive` or `exclusive`.
template <class Backend, class Groups, class Out, class Operation, class Form>
void scan_row_segments(const Backend& backend, const char* algorithm, const Groups& groups, const Out& out,
                       const Operation& op, const Form& form) {
  auto results = detail::output_table(algorithm, out);
  results.is_positional = true;
  using sited = decltype(results.template sited<Backend>());
  const auto launch = [&](const auto& layout, const auto& in) {
    detail::with_row_totals(backend, layout, in, op, 0, [&]<class Totals>(const Totals& totals) {
      detail::for_row_tasks(
          backend, layout.template tasks<Totals::width>(layout.chunks()), groups.elements.size(),
          scan_row_chunk<Totals, Form, sited>{totals, form, results.template sited<Backend>()});
    });
  };
  detail::on_row_segments<Operation>(backend, algorithm, groups, launch, results);
}

/// For the shortest chunks whose totals take under 4 MiB, or else under 1% of the input. The tree above them
/// adds a fifteenth, for which both limits leave room.
inline int sparing_chunk_bits(index_t elements, index_t element_bytes, index_t total_bytes) {
  constexpr index_t free_bytes = 3 << 20;
  constexpr index_t input_per_total = 110;
  int bits = run_bits;
  while ((elements >> bits) * total_bytes > free_bytes &&
         (element_bytes << bits) < input_per_total * total_bytes)
    ++bits;
  return bits;
}

/// `out` has the input's size, and the `side_output` of `results` takes `count`.
template <class Backend, class Groups, class Out, class Results, class Operation, class F>
void transform_row_segments(const Backend& backend, const Groups& groups, const Out& out, Results& results,
                            index_t count, const Operation& op, const F& f) {
  const char* const algorithm = "transform_groups";
  using result = typename Operation::result;
  using sited_function = function<F, typename Backend::site>;
  auto values = detail::output_table(algorithm, out);
  values.is_positional = true;
  const auto launch = [&]<class Layout>(const Layout& layout, const auto& in) {
    Layout sparing = layout;
    sparing.chunk_bits =
        sparing_chunk_bits(groups.elements.size(), sizeof(typename decltype(groups.elements)::value_type),
                           sizeof(typename tallying<Operation>::partial));

    using output = decltype(results.template storing<Backend>());
    using keeper = keeping_results<result, output>;
    const kept_results<result, Backend, output> kept(backend, count, results.template storing<Backend>());
    detail::reduce_row_segments(
        backend, sparing, in, op,
        giving_results<Operation, keeper>{
            {{op}, detail::needed_empty("transform_groups: a segment may be empty", op)}, *kept});

    auto reader = detail::reader_of_rows<sizeof(result)>(backend, in, groups.elements.size());
    const transform_row_chunk<Layout, decltype(reader), keeper, sited_function,
                              decltype(values.template sited<Backend>())>
        step{layout, reader, *kept, {held<F>(f)}, values.template sited<Backend>()};
    detail::for_row_tasks(backend, layout.template tasks<decltype(reader)::width>(layout.chunks()),
                          groups.elements.size(), step);
  };
  detail::on_row_segments<slots<Operation, sited_function>>(backend, algorithm, groups, launch, values,
                                                            results);
}

}  // namespace seethru::detail
