// Runs programs over patches, and reductions of windows, in halo tiles. Each returns false, having done
// nothing, if the call's strides do not suit those.
#pragma once

#include <seethru/gpu/kernel/each_patch.hpp>
#include <seethru/gpu/kernel/reduce_windows.hpp>
#include <seethru/gpu/launch/launch.hpp>
#include <seethru/gpu/plan/halo_tiles.hpp>
#include <seethru/gpu/thread/row_fragments.hpp>
#include <seethru/program/windows.hpp>

namespace seethru::detail {

template <class Program>
SEETHRU_PLANNING bool try_patch_tiles(const gpu_backend auto& gpu, const Program& program, const layout& work,
                                      call_trace& trace) {
  using kernel = each_patch_kernel<Program>;
  const gpu_limits device = gpu.limits();
  const auto& patches = detail::operand_at<kernel::patches>(program).origin.node;
  auto rule = patches.function;
  layout_with<kernel::count> nest(work, 0);
  nest.follow_memory(kernel::patches);
  const sliding_axes sliding =
      find_patch_axes(nest, kernel::patches, rule.sizes(), rule.strides, device.tuning->widest_pixel_reach);
  if (!sliding.is_found) return false;
  const auto& data = detail::only_table(patches);
  const halo_job job{
      sizeof(typename kernel::unit),
      {kernel::rows, 1, striped_threads * kernel::columns},
      0,
      detail::find_array_pitch(data.source, {0, data.size - 1}, nest, sliding, kernel::patches)};
  const auto plan = detail::plan_halo_tiles<kernel::count>(nest, sliding, job, device);
  if (plan.count == 0) return false;

  if (sliding.middle.size > 1) rule.strides[1] = plan.axes.middle.pitch;
  trace.print("halos", nest.extents(), widest_access);
  const divisor<std::uint32_t> strips(ceil_div(plan.axes.across.per_tile, kernel::columns));
  detail::launch(gpu, kernel{program, plan, rule, strips, divisor<std::uint32_t>(plan.axes.middle.per_tile)},
                 plan.count, plan.bytes());
  return true;
}

template <class Program, class Operation, class Output>
SEETHRU_PLANNING bool try_window_tiles(const gpu_backend auto& gpu, const Program& program,
                                       const Operation op, const reduction& work, const Output& output,
                                       call_trace& trace) {
  constexpr int operands = operands_t<Program>::size + 2;
  const gpu_limits device = gpu.limits();
  layout_with<operands> nest(work.groups, 0);
  const sliding_axes sliding =
      find_window_axes(nest, work.reduced, detail::varying_operands(operands_t<Program>{}));
  if (!sliding.is_found) return false;
  const auto source = detail::windowed_source(program, nest);
  using kernel = reduce_windows_kernel<std::remove_const_t<decltype(source)>, Operation, Output, operands>;
  const layout_with<operands> whole = work.whole<operands>();
  const offset_range inside = whole.range_of(whole.operands[0]);
  const bool keeps_rows = kernel::keeps_rows(sliding.down.size, sliding.across.size, sliding.across.step);
  const auto stacked =
      static_cast<int>(larger(kernel::stack_lines - sliding.down.size, 0) / sliding.down.step) + 1;
  const halo_job job{sizeof(source_value_t<Program>),
                     {keeps_rows ? 1 : stacked, 1, striped_threads},
                     keeps_rows ? static_cast<int>(sizeof(typename Operation::partial)) : 0,
                     detail::find_array_pitch(source, inside, nest, sliding, 0)};
  const auto plan = detail::plan_halo_tiles<operands>(nest, sliding, job, device);
  if (plan.count == 0) return false;

  const halo_axis& across = plan.axes.across;
  const kernel windows{source,
                       op,
                       output,
                       plan,
                       inside,
                       sliding.down.key_step,
                       sliding.across.key_step,
                       plan_stacks(plan.axes, kernel::stack_lines, stacked),
                       divisor<std::uint32_t>(across.per_tile),
                       divisor<std::uint32_t>(ceil_div(across.covered_by(across.per_tile), kernel::bundle))};
  if (windows.shared_bytes() > device.shared_bytes) return false;
  trace.print("halos", whole.extents(), widest_access);
  detail::launch(gpu, windows, plan.count, windows.shared_bytes());
  return true;
}

}  // namespace seethru::detail
