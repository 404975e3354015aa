// For the small steps beside an algorithm's main kernel, where compile time matters more than speed.
#pragma once

#include <seethru/kernel/actions.hpp>
#include <seethru/kernel/cpu/each.hpp>
#include <seethru/kernel/gpu/each.hpp>
#include <seethru/plan/describe.hpp>
#include <seethru/plan/program.hpp>

namespace seethru::detail {

/// Calls `step(i)` for each `i` below `count`, which is positive. It checks nothing, and compiles one kernel.
template <class Backend, class Step>
void for_each_index(const Backend& backend, index_t count, const Step& step, call_trace& trace) {
  layout<1> work = detail::layout_of<1>(per_axis<1>{{count}});
  work.operands[0].stride[0] = 1;
  const auto program = detail::make_node<call_kind>(
      siting<typename Backend::site>::on_function(detail::hold(step)), operand<positions, 0, use::read>{});
  detail::run_each<1>(backend, program, work, trace);
}

}  // namespace seethru::detail
