// Runs a program once at every position, on a GPU.
#pragma once

#include <seethru/gpu/launch/facts.hpp>
#include <seethru/gpu/launch/halo_tiles.hpp>
#include <seethru/gpu/plan/bands.hpp>

namespace seethru::detail {

template <class Program>
bool try_bands(const gpu_backend auto& gpu, const Program& program, const call_facts& call,
               call_trace& trace) {
  using kernel = each_band_kernel<Program>;
  const auto plan = detail::plan_bands<kernel::count>(call);
  if (!fits_narrow(plan.threads + call.device.block_size)) return false;
  plan_element_access(call).explain(trace);
  trace.print("bands", call.work.extents());
  detail::launch(gpu, kernel{plan, program}, ceil_div(plan.threads, call.device.block_size),
                 call.device.block_size * kernel::shape::exchange_bytes);
  return true;
}

template <int MostAxes, gpu_backend Backend, class Program>
SEETHRU_PLANNING void launch_each(const Backend& gpu, const Program& program, const layout& work,
                                  call_trace& trace) {
  constexpr bool has_halos = detail::halo_operand(operands_t<Program>{}) >= 0;
  if constexpr (has_halos) {
    if (detail::try_patch_tiles(gpu, program, work, trace)) return;
  }
  constexpr int operands = operands_t<Program>::size;
  // What halo tiles leave is too rare to compile wide kernels for.
  using wide = shape_for<Program, std::conditional_t<has_halos, element_access, aligned_access>>;
  const call_facts call = detail::facts_of<wide, Program>(gpu, work);
  if constexpr (MostAxes > 1 && staged_inputs(traits_table<operands_t<Program>>) >= fewest_stencil_inputs) {
    if (is_stencil(work) && detail::try_bands(gpu, program, call, trace)) return;
  }
  const access_plan access = plan_access(call);

  if constexpr (MostAxes > 1 && may_use_boxes<Program>) {
    if (thread_local last_tiling<box_tiling<operands, operands>, operands> last; last.suits(call, access)) {
      trace.print("tiled", work.extents(), chunk_bytes);
      const each_box_kernel<Program> kernel{program, last.tiling};
      return detail::launch(gpu, kernel, last.tiling.grid.tiles, last.tiling.shared_bytes);
    }
  } else if (crossing_axis(work) != work.rank - 1) {
    trace.note(why_no_boxes);
  }

  const fragment_shape& shape = access.kind == access_kind::element ? call.by_element : call.wide;
  const auto rows = detail::plan_rows<operands, MostAxes>(call, work, shape, access, false);
  detail::with_access<wide>(work, access, trace, [&]<class Access>(Access /*tag*/) {
    const each_kernel<Program, Access, MostAxes> kernel{program, {rows}, first_offsets<operands>(work)};
    detail::launch(gpu, kernel, ceil_div(rows.fragments, call.device.block_size),
                   call.device.block_size * shape_for<Program, Access>::exchange_bytes);
  });
}

}  // namespace seethru::detail
