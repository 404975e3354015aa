// `reduce_into` over segments.
#pragma once

#include <seethru/algorithm/in_order.hpp>
#include <seethru/gpu/kernel/reduce_segments.hpp>

namespace seethru::detail {

template <class Backend, class View, class Offsets, class Out, class Operation>
void reduce_segments(const Backend& backend, const View& in, const Offsets& bounds, const Out& out,
                     const Operation& op) {
  call<Backend, decltype(detail::strided_source(in)), View::rank> reducing(
      backend, "reduce_into", detail::strided_source(in), in.shape());
  detail::check_functions<Backend, Operation>(reducing.trace);
  if (bounds.size() == 1) return reducing.trace.print("none", in.shape(), 0);
  auto offsets = detail::input_table(bounds);
  auto results = detail::output_table("reduce_into", out);

  const auto launch = [&](const auto& program) {
    auto reader = detail::stream_of<for_reducing<Operation>>(backend, reducing, program);
    auto to = results.template sited<Backend>();
    auto marks = detail::marks_of_segments(backend, offsets, in.size());
    const segment_pass<decltype(marks), Operation, decltype(reader), decltype(to)> pass{
        marks, op, reader, to, detail::result_of_nothing("reduce_into: a segment may be empty", op)};
    detail::launch_in_order(backend, reducing, pass, reader);
  };
  reducing.template run<true>(launch, offsets, results);
}

template <class Backend, class View, class Offsets, class Out, class Reducer>
void reduce_groups_into(const Backend& backend, const segment_groups<View, Offsets>& groups, const Out& out,
                        const Reducer& reducer) {
  auto op = detail::scanning_with<typename Backend::site, typename View::value_type>(reducer);
  using result = typename decltype(op)::result;
  if constexpr (accepts<Backend, Out, const result&>()) {
    const index_t count = groups.offsets.size() - 1;
    if (!summary_of<typename Out::source_type>::fits_any_shape && out.size() != count) {
      fail("reduce_into: out needs ", count, " elements, one fewer than the offsets, but has ", out.size(),
           " in shape ", out.shape());
    }
    detail::write_safely(
        backend, "reduce_into", {count, false}, detail::reading_views(groups.elements, groups.offsets),
        [&](const auto& to) { detail::reduce_segments(backend, groups.elements, groups.offsets, to, op); },
        detail::receiving<result>(out));
  }
}

}  // namespace seethru::detail
