// `reduce_into` over segments.
#pragma once

#include <seethru/algorithm/group_sizes.hpp>
#include <seethru/algorithm/in_order.hpp>
#include <seethru/algorithm/kernels.hpp>

namespace seethru::detail {

template <class Backend, class View, class Offsets, class Out, class Operation>
void reduce_segments(const Backend& backend, const View& in, const Offsets& bounds, const Out& out,
                     const Operation& op) {
  call<Backend, decltype(detail::strided_source(in)), View::rank> folding(
      backend, "reduce_into", detail::strided_source(in), in.shape());
  detail::check_functions<Backend, Operation>(folding.trace);
  if (bounds.size() == 1) return folding.trace.print("none", in.shape(), 0);
  auto offsets = detail::input_table(bounds);
  auto results = detail::output_table("reduce_into", out);

  const auto launch = [&](const auto& program) {
    using style = for_segments<typename decltype(op.op)::accumulator>;
    auto reader = detail::loader_of<style>(backend, folding, program);
    const auto of_nothing = detail::needed_empty("reduce_into: a segment may be empty", op);
    detail::trace_in_order(folding);
    detail::launch_reduce_segments(backend, detail::heads_of_segments(backend, offsets, in.size()), op,
                                   reader, results.template sited<Backend>(), of_nothing);
  };
  folding.template run<true>(launch, offsets, results);
}

template <class Backend, class View, class Offsets, class Out, class Reducer>
void reduce_groups_into(const Backend& backend, const segment_groups<View, Offsets>& groups, const Out& out,
                        const Reducer& reducer) {
  auto op = detail::scanning_with<typename Backend::site, typename View::value_type>(reducer);
  using result = typename decltype(op)::result;
  if constexpr (accepts<Backend, Out, const result&>()) {
    const index_t count = detail::checked_group_count("reduce_into", "out", groups, out);
    detail::write_safely(
        backend, "reduce_into", {count, false}, detail::reading_views(groups.elements, groups.offsets),
        [&](const auto& to) { detail::reduce_segments(backend, groups.elements, groups.offsets, to, op); },
        detail::receiving<result>(out));
  }
}

}  // namespace seethru::detail
