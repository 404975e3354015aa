// `reduce_into` over segments.
#pragma once

#include <seethru/algorithm/in_order.hpp>
#include <seethru/kernel/ordered/segment_pass.hpp>

namespace seethru::detail {

template <class Backend, class View, class Offsets, class Out, class Reducer>
void reduce_groups_into(const Backend& backend, const segment_groups<View, Offsets>& groups, const Out& out,
                        const Reducer& reducer) {
  auto op = detail::scanning_with<typename Backend::site, typename View::value_type>(reducer);
  if constexpr (accepts<Out, const typename decltype(op)::result&>()) {
    const View& in = groups.elements;
    const index_t count = groups.offsets.size() - 1;
    if (!summary_of<typename Out::source_type>::fits_any_shape && out.size() != count) {
      fail("reduce_into: out needs ", count, " elements, one fewer than the offsets, but has ", out.size(),
           " in shape ", out.shape());
    }
    call<Backend, decltype(detail::strided_source(in)), View::rank> reducing(
        backend, "reduce_into", detail::strided_source(in), in.shape());
    detail::check_functions<Backend, decltype(op)>(reducing.trace);
    if (count == 0) return reducing.trace.print("none", in.shape(), 0);
    auto offsets = detail::input_table(groups.offsets);
    auto results = detail::output_table("reduce_into", out);

    const auto launch = [&](const auto& program) {
      auto reader = detail::stream_of<for_reducing<decltype(op)>>(backend, reducing, program);
      auto to = results.template sited<Backend>();
      auto marks = detail::marks_of_segments(backend, offsets, in.size());
      const segment_pass<decltype(marks), decltype(op), decltype(reader), decltype(to)> pass{
          marks, op, reader, to, detail::result_of_nothing("reduce_into: a segment may be empty", op)};
      detail::launch_in_order(backend, reducing, pass, reader);
    };
    reducing.template run<true>(launch, offsets, results);
  }
}

}  // namespace seethru::detail
