// Runs a program once at every position, on a GPU.
#pragma once

#include <seethru/backend/executor.hpp>
#include <seethru/gpu/kernel/each_box.hpp>
#include <seethru/gpu/thread/fragment.hpp>
#include <seethru/program/actions.hpp>

namespace seethru::detail {

template <class Program, class Access, int MostAxes>
struct each_kernel {
  using packing = packing_for<Program, Access>;
  using rows_type = row_packs<packing, Access, packing::count, MostAxes>;

  static constexpr int resident_blocks = packing::packs > 1 ? 3 : 1;

  Program program;
  rows_type rows;
  typename rows_type::position origin;

  template <class Block>
  SEETHRU_DEVICE void operator()(const Block& block) const {
    using batch_type = batch<operands_t<Program>, rows_type>;

    // Full packs go through registers.
    batch_type mine(program, rows, origin, (block.index() * block.size()) + block.thread(), rows.batches);
    if constexpr (is_for_each<Program>) mine.prefetch();
    SEETHRU_UNROLL
    for (int u = 0; u < packing::packs; ++u) {
      if (!mine.is_full(u)) continue;
      mine.open(u);
      SEETHRU_UNROLL
      for (int k = 0; k < packing::elements; ++k) program.at(typename batch_type::position{mine, u, k});
      mine.close(u);
    }
    mine.store(block);

    // The ends of rows go an element at a time.
    if (!mine.may_be_ragged()) return;
    mine.for_ragged(false, [&](const typename rows_type::position& first, int count) {
      SEETHRU_NO_UNROLL
      for (int k = 0; k < count; ++k) program.at(first.after(rows.step, k));
    });
  }
};

template <int MostAxes, class Backend, class Program, int Operands>
  requires Backend::is_gpu
SEETHRU_PLANNING void run_each(const Backend& gpu, const Program& program, const layout<Operands>& work,
                               call_trace& trace) {
  using wide_packing = packing_for<Program, aligned_access>;
  const access_plan access = detail::plan_access<wide_packing, packing_for<Program, element_access>>(work);
  if constexpr (MostAxes > 1 && tiles_for<Program>::possible) {
    if (detail::try_each_tile(gpu, program, work, access.suits_rows, trace)) return;
  } else if (detail::crossing_axis(work) != work.rank - 1) {
    trace.note(why_no_tiles);
  }
  access.explain(trace);
  trace.print(work.rank == 1 ? "flat" : "rows", work.extents(), access.width);

  detail::with_access<wide_packing>(access.kind, [&]<class Access>(Access /*tag*/) {
    const each_kernel<Program, Access, MostAxes> kernel{
        program, {work, work, access.skew}, detail::first_offsets(work)};
    gpu.launch(kernel, ceil_div(kernel.rows.batches, gpu.limits().block_size), 0);
  });
}

}  // namespace seethru::detail
