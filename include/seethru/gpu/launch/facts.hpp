// From a program's types to plain data for the planners, and from a plan back to a type.
#pragma once

#include <seethru/gpu/launch/launch.hpp>
#include <seethru/gpu/plan/box_tiling.hpp>
#include <seethru/gpu/plan/rows.hpp>

namespace seethru::detail {

template <class Operands>
inline constexpr auto traits_table = detail::traits_of_each(Operands{});

template <class Wide, class Program, class ByElement = shape_for<Program, element_access>>
call_facts facts_of(const gpu_backend auto& gpu, const layout& work) {
  const auto& operands = traits_table<operands_t<Program>>;
  constexpr fragment_shape shapes[] = {Wide::value(), ByElement::value()};
  return {work, gpu.limits(), {operands.data(), operands.size()}, shapes[0], shapes[1]};
}

/// Prints the trace, and calls `launch(the tag of the planned access)`. Only possible kinds are compiled.
template <class Wide, class Launch>
void with_access(const layout& work, const access_plan& access, call_trace& trace, const Launch& launch) {
  access.explain(trace);
  trace.print(work.rank == 1 ? "flat" : "rows", work.extents());
  if constexpr (Wide::wide) {
    if (access.kind == access_kind::aligned) return launch(aligned_access{});
    if (access.kind == access_kind::shifted) return launch(shifted_access{});
  }
  launch(element_access{});
}

template <class Program, int Count = operands_t<Program>::size>
inline constexpr bool may_use_boxes =
    Count <= most_boxed_operands && detail::any_of(traits_table<operands_t<Program>>, Count, has_box) &&
    !detail::any_of(traits_table<operands_t<Program>>, Count,
                    [](const operand_traits& operand) { return operand.patch_rows > 0; });
inline constexpr const char* why_no_boxes =
    "tiles take at most 8 operands, and plain values of up to 64 bytes, but no patches";

}  // namespace seethru::detail
