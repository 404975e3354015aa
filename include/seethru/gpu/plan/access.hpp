// Chooses how a kernel reaches memory along rows.
#pragma once

#include <seethru/backend/executor.hpp>
#include <seethru/gpu/thread/row_fragments.hpp>
#include <seethru/layout/layout.hpp>
#include <seethru/platform/trace.hpp>

namespace seethru::detail {

/// A call as planners see it. Its types give the operands, and the fragments with and without wide accesses.
struct call_facts {
  const layout& work;
  gpu_limits device;
  std::span<const operand_traits> operands;
  fragment_shape wide;
  fragment_shape by_element;
};

inline constexpr const char* one_at_a_time = "it goes an element at a time";

enum class access_kind : std::uint8_t { aligned, shifted, element };

struct access_plan {
  access_kind kind = access_kind::element;
  alignment_peel peel;
  int width = 0;  ///< The bytes in the widest access.
  std::uint64_t unshifted =
      0;                   ///< A bit for each of the first operands whose vectors all start on a boundary.
  bool suits_rows = true;  ///< Rows are long or neat enough that little time goes on their tails.

  /// Why a faster kind was not chosen: the array, what is wrong with it, and a figure.
  struct reason {
    int array = 0;
    const char* what = nullptr;
    index_t figure = 0;
  } why;

  void explain(call_trace& trace) const {
    trace.note_width(width);
    if (why.what != nullptr) trace.note("array ", why.array, " ", why.what, " ", why.figure);
    if (kind == access_kind::element && 0 < width && width < widest_access) trace.note(one_at_a_time);
  }
};

/// Whether every step from one row to another is a multiple of `period`, a power of two.
inline bool rows_agree(const per_axis<axis_capacity>& strides, int rank, index_t period) {
  return !any_of(strides, rank - 1, [&](index_t stride) { return (stride & (period - 1)) != 0; });
}

SEETHRU_PLANNING inline alignment_peel peel_for(const placement& lead, int rank, int width,
                                                bool rows_are_long) {
  const index_t stride = lead.stride[rank - 1];
  if (stride < 0 && !lead.written) return {};
  // In a long row, whole warps start on a cache line.
  for (const int boundary : {rows_are_long ? 8 * width : width, width}) {
    const int period = operand_traits{lead.element_bytes}.period(boundary);
    for (int bias = 0; bias < period && magnitude(stride) == 1; ++bias) {
      if (lead.misalignment(boundary, (stride > 0 ? -bias : bias + 1) - lead.offset) != 0) continue;
      alignment_peel peel{static_cast<unsigned>(bias), static_cast<unsigned>(period - 1), 0,
                          static_cast<int>(stride)};
      peel.most = rows_agree(lead.stride, rank, period) ? peel.at(lead.offset) : period - 1;
      return peel;
    }
  }
  return {};
}

/// Whether every vector of `place`, whose stride is 1, starts on a boundary of `width` bytes.
SEETHRU_PLANNING inline bool stays_aligned(const placement& place, const placement& lead,
                                           const alignment_peel& peel, int rank, int width) {
  const int period = operand_traits{place.element_bytes}.period(width);
  per_axis<axis_capacity> drift = place.stride;
  if (static_cast<int>(peel.mask) + 1 >= period) {
    for (int k = 0; k < rank; ++k) drift[k] -= lead.stride[k];  // the peel takes up that much
  } else if (!rows_agree(lead.stride, rank, peel.mask + 1)) {
    return false;
  }
  return rows_agree(drift, rank, period) && place.misalignment(width, -peel.at(lead.offset)) == 0;
}

SEETHRU_PLANNING inline access_plan plan_element_access(const call_facts& call) {
  const layout& work = call.work;
  access_plan plan;
  const index_t length = work.extent[work.rank - 1];
  plan.suits_rows = length >= call.device.tuning->shortest_row_of_elements;
  for (int i = 0; i < std::ssize(call.operands); ++i) {
    const operand_traits operand = call.operands[i];
    if (operand.bytes == 0) continue;
    plan.width = larger(plan.width, smaller(operand.alignment, widest_access));
    if (i == call.by_element.lead && work.operands[i].is_array() &&
        work.operands[i].stride[work.rank - 1] == 1 && length >= call.device.tuning->row_aligned_to_lines)
      plan.peel = peel_for(work.operands[i], work.rank, 4, true);
    if (!operand.staged || operand.is_texture)
      plan.why = {i, "is foreign, a texture, large or needed in place, so accesses have size", operand.bytes};
  }
  return plan;
}

/// A rearrangement finds its own alignment, but its vectors must lie along intervals that are long enough.
inline access_plan::reason why_not_in_vectors(const call_facts& call) {
  for (int i = 0; i < std::ssize(call.operands); ++i) {
    if (!call.operands[i].is_rearranged || !call.operands[i].staged) continue;
    const placement& place = call.work.operands[i];
    const index_t stride = place.stride[call.work.rank - 1];
    if (stride != 1) return {i, "has stride", stride};
    if (place.typical_interval < call.wide.elements)
      return {i, "has intervals of only", place.typical_interval};
  }
  return {};
}

inline access_plan::reason why_shifted(int array, index_t stride, int width) {
  if (stride == 1) return {array, "is off a boundary of", width};
  return {array, "has stride", stride};
}

/// With `stores_backward`, the lead operand may be written at stride -1.
SEETHRU_PLANNING inline access_plan plan_access(const call_facts& call, bool stores_backward = false) {
  const layout& work = call.work;
  const plan_tuning& tuning = *call.device.tuning;
  access_plan by_element = plan_element_access(call);
  if (!call.wide.wide) return by_element;
  if (const auto why = why_not_in_vectors(call); why.what != nullptr) {
    by_element.why = why;
    return by_element;
  }
  const int elements = call.wide.elements;
  const int lead = call.wide.lead;
  const index_t length = work.extent[work.rank - 1];

  access_plan plan = by_element;
  plan.kind = access_kind::aligned;
  plan.peel = peel_for(work.operands[lead], work.rank, call.operands[lead].width(elements),
                       length >= tuning.row_aligned_to_lines * elements);
  for (int i = 0; i < std::ssize(call.operands); ++i) {
    const operand_traits operand = call.operands[i];

    if (!operand.is_wide(elements)) continue;
    const int width = operand.width(elements);
    const index_t stride = work.operands[i].stride[work.rank - 1];
    plan.width = larger(plan.width, width);
    if (operand.is_rearranged || (stride == 0 && !operand.written && call.wide.takes_repeats) ||
        (stride == 1 && plan.peel.direction > 0 &&
         stays_aligned(work.operands[i], work.operands[lead], plan.peel, work.rank, width))) {
      plan.unshifted |= i < 64 ? std::uint64_t{1} << i : 0;
      continue;
    }
    plan.kind = access_kind::shifted;
    plan.why = why_shifted(i, stride, width);
    by_element.why = plan.why;
    if (stores_backward && i == lead && operand.written && stride == -1 && reverses_wide(operand.bytes) &&
        plan.peel.direction < 0)
      continue;
    if (operand.written ? stride != 1 || i == lead : !loads_wide(operand.bytes, stride, call.wide.takes_gaps))
      return by_element;
  }

  // Tails go through a slow loop.
  const bool has_tails = plan.peel.most > 0 || length % elements != 0;
  plan.suits_rows = length >= elements * (has_tails ? tuning.shortest_row_with_tails : tuning.shortest_row);
  if (work.rank == 1 || !has_tails || length >= tuning.shortest_wide_row_with_tails * elements) return plan;
  by_element.why = {lead, "has ragged rows of only", length};
  return by_element;
}

}  // namespace seethru::detail
