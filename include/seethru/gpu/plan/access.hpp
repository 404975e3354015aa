// Chooses, on the host, how a kernel reaches memory.
#pragma once

#include <cstdint>

#include <seethru/layout/layout.hpp>
#include <seethru/platform/trace.hpp>
#include <seethru/program/operand_traits.hpp>

namespace seethru::detail {

/// Starts each row's packs early enough for the lead operand's to fall on boundaries.
struct row_skew {
  unsigned bias = 0;
  unsigned mask = 0;
  int most = 0;  ///< In any row.

  /// How many elements before a row its first pack starts.
  SEETHRU_INLINE int at(index_t lead_offset) const {
    return static_cast<int>((static_cast<unsigned>(lead_offset) + bias) & mask);
  }
};

/// Whether every step from one row to another is a multiple of `period`.
inline bool rows_agree(const per_axis<axis_capacity>& strides, int rank, index_t period) {
  return !any_of(strides, rank - 1, [&](index_t stride) { return stride % period != 0; });
}

SEETHRU_PLANNING inline row_skew skew_for(const placement& lead, int rank, int width, bool rows_are_long) {
  // In a long row, whole warps start on a cache line.
  for (const int boundary : {rows_are_long ? 8 * width : width, width}) {
    const int period = operand_traits{lead.element_bytes}.period(boundary);
    for (int bias = 0; bias < period && lead.stride[rank - 1] == 1; ++bias) {
      if (lead.misalignment(boundary, -lead.offset - bias) != 0) continue;
      row_skew skew{static_cast<unsigned>(bias), static_cast<unsigned>(period - 1)};
      skew.most = rows_agree(lead.stride, rank, period) ? skew.at(lead.offset) : period - 1;
      return skew;
    }
  }
  return {};
}

/// Whether every pack of `place`, whose stride is 1, starts on a boundary of `width` bytes.
SEETHRU_PLANNING inline bool stays_aligned(const placement& place, const placement& lead,
                                           const row_skew& skew, int rank, int width) {
  const int period = operand_traits{place.element_bytes}.period(width);
  per_axis<axis_capacity> drift = place.stride;
  if (static_cast<int>(skew.mask) + 1 >= period) {
    for (int k = 0; k < rank; ++k) drift[k] -= lead.stride[k];  // the skew takes up that much
  } else if (!rows_agree(lead.stride, rank, skew.mask + 1)) {
    return false;
  }
  return rows_agree(drift, rank, period) && place.misalignment(width, -skew.at(lead.offset)) == 0;
}

enum class access_kind : std::uint8_t { aligned, shifted, element };

struct access_plan {
  access_kind kind = access_kind::element;
  row_skew skew;
  int width = 0;           ///< The bytes in the widest access.
  bool suits_rows = true;  ///< Rows are long or neat enough that little time goes on their ends.

  /// Why a faster kind was not chosen: the array, what is wrong with it, and a figure.
  struct reason {
    int array = 0;
    const char* what = nullptr;
    index_t figure = 0;
  } why;

  void explain(call_trace& trace) const {
    if (why.what != nullptr) trace.note("array ", why.array, " ", why.what, " ", why.figure);
  }
};

template <class Packing, int Operands>
SEETHRU_PLANNING access_plan plan_element_access(const layout<Operands>& work) {
  access_plan plan;
  const index_t length = work.extent[work.rank - 1];
  plan.suits_rows = length >= 128;
  for (int i = 0; i < Packing::count; ++i) {
    const operand_traits operand = Packing::traits()[i];
    if (operand.bytes == 0) continue;
    plan.width = larger(plan.width, smaller(operand.alignment, widest_access));
    if (i == Packing::lead && work.operands[i].is_memory() && length >= 1024)
      plan.skew = skew_for(work.operands[i], work.rank, 4, true);
    if (!operand.staged || operand.is_texture)
      plan.why = {i, "is foreign, a texture, large or needed in place, so accesses have size", operand.bytes};
  }
  return plan;
}

template <class Packing, class ElementPacking, int Operands>
SEETHRU_PLANNING access_plan plan_access(const layout<Operands>& work) {
  constexpr index_t elements = Packing::elements;
  access_plan by_element = detail::plan_element_access<ElementPacking>(work);
  if (!Packing::wide) return by_element;

  const auto operands = Packing::traits();
  const int lead = larger(Packing::lead, 0);
  const index_t length = work.extent[work.rank - 1];
  access_plan plan = by_element;
  plan.kind = access_kind::aligned;
  plan.skew =
      skew_for(work.operands[lead], work.rank, operands[lead].width(elements), length >= 1024 * elements);
  for (int i = 0; i < Packing::count; ++i) {
    if (!operands[i].is_wide(elements)) continue;
    const int width = operands[i].width(elements);
    const index_t stride = work.operands[i].stride[work.rank - 1];
    plan.width = larger(plan.width, width);
    if (stride == 1 && stays_aligned(work.operands[i], work.operands[lead], plan.skew, work.rank, width))
      continue;

    plan.kind = access_kind::shifted;
    plan.why = stride == 1 ? access_plan::reason{i, "is off a boundary of", width}
                           : access_plan::reason{i, "has stride", stride};
    by_element.why = plan.why;
    if (operands[i].written ? stride != 1 || i == lead
                            : !loads_wide(operands[i].bytes, stride, Packing::takes_gaps))
      return by_element;
  }

  // Whatever does not fill a pack goes through a slow loop.
  const bool has_ragged_ends = plan.skew.most > 0 || length % elements != 0;
  plan.suits_rows = length >= elements * (has_ragged_ends ? 256 : 4);
  if (work.rank == 1 || !has_ragged_ends || length >= 8 * elements) return plan;
  by_element.why = {lead, "has ragged rows of only", length};
  return by_element;
}

/// Calls `launch(access)` with the tag of that kind. Only the kinds that can occur are compiled.
template <class Packing, class Launch>
void with_access(access_kind kind, const Launch& launch) {
  if constexpr (Packing::wide) {
    if (kind == access_kind::aligned) return launch(aligned_access{});
    if (kind == access_kind::shifted) return launch(shifted_access{});
  }
  launch(element_access{});
}

}  // namespace seethru::detail
