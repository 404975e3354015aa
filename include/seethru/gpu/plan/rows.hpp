// Cuts rows into fragments, or into the rounds of a tile loader.
#pragma once

#include <seethru/gpu/plan/access.hpp>
#include <seethru/gpu/warp/tile_loader.hpp>
#include <seethru/program/describe.hpp>

namespace seethru::detail {

/// Fills in an `inner_rows`. Operands that are `unshifted` never load past a vector's ends.
SEETHRU_PLANNING inline void find_inner_rows(offset_range* inner, const call_facts& call, const layout& rows,
                                             int elements, std::uint64_t unshifted) {
  for (int i = 0; i < std::ssize(call.operands); ++i, unshifted /= 2) {
    const index_t reach = rows.operands[i].stride[rows.rank - 1] * (rows.extent[rows.rank - 1] - 1);
    inner[i] = {INT64_MIN, INT64_MAX};
    if (!call.operands[i].is_wide(elements) || call.work.operands[i].written ||
        rows.operands[i].stride[rows.rank - 1] == 0 || unshifted % 2 != 0)
      continue;
    const offset_range all = call.work.range_of(call.work.operands[i]);
    const int margin = 2 * elements;
    inner[i] = {all.lowest + margin - smaller(reach, 0), all.highest - margin - larger(reach, 0)};
  }
}

/// `rows` is cut up. It is all of the call's layout, or its last axes, which each group repeats.
template <int Operands, int MostAxes>
SEETHRU_PLANNING row_plan<Operands, MostAxes> plan_rows(const call_facts& call, const layout& rows,
                                                        const fragment_shape& shape,
                                                        const access_plan& access, bool is_blocked) {
  row_plan<Operands, MostAxes> plan{};
  plan.step = steps_along<Operands>(rows, rows.rank - 1);
  plan.length = rows.extent[rows.rank - 1];
  plan.peel = access.peel;
  plan.has_tails = access.kind == access_kind::shifted || shape.loads_late || plan.peel.most > 0 ||
                   plan.length % shape.elements != 0;
  for (int i = 0; i < std::ssize(call.operands); ++i) plan.address[i] = call.work.operands[i].address;
  find_inner_rows(plan.inner.of, call, rows, shape.elements, access.unshifted);

  index_t per_row = ceil_div(plan.length + plan.peel.most, index_t{shape.elements} * shape.vectors);
  if (MostAxes > 1 && per_row < call.device.tuning->short_row_fragments) {
    plan.short_row_threads = static_cast<int>(per_row);
  } else if (!is_blocked) {
    per_row = ceil_div(per_row, striped_threads) * striped_threads;
  }
  plan.fragments = rows.size() / plan.length * per_row;
  plan.is_narrow = fits_narrow(plan.fragments + (index_t{1} << 20));  // threads past the end divide too
  plan.outer = walk_of<Operands, MostAxes - 1>(rows, rows.rank - 1, plan.is_narrow);
  if (rows.rank > 1) plan.per_row = radix_of(per_row, plan.is_narrow);
  return plan;
}

/// Also notes its choice in the trace.
template <int Operands, int MostAxes>
SEETHRU_PLANNING loader_plan<Operands, MostAxes> plan_loader(const call_facts& call, bool peels_loads,
                                                             call_trace& trace) {
  const layout& work = call.work;
  const fragment_shape& shape = call.wide;
  access_plan access = plan_access(call, /*stores_backward=*/true);
  // Wide rounds need rows that hold a warp's vectors.
  if (const index_t length = work.extent[work.rank - 1];
      work.rank > 1 && access.kind != access_kind::element && length / striped_threads < shape.elements) {
    access = plan_element_access(call);
    access.why = {0, "has rows of only", length};
  }
  access.explain(trace);
  // Stores must fall on boundaries. Loads may be shifted from wherever they start, but then jut out.
  const bool stores = shape.lead >= 0 && work.operands[shape.lead].written;
  const bool peels =
      stores || (peels_loads && work.size() >= call.device.tuning->peeled_loads * call.device.processors);
  const int guard = peels && access.kind == access_kind::aligned ? 0 : shape.elements;
  loader_plan<Operands, MostAxes> plan{row_walk_of<Operands, MostAxes>(work),
                                       peels ? access.peel : alignment_peel{}, guard,
                                       access.kind != access_kind::element};
  for (int i = 0; i < Operands; ++i) plan.address[i] = work.operands[i].address;
  find_inner_rows(plan.inner.of, call, work, shape.elements, 0);
  return plan;
}

}  // namespace seethru::detail
