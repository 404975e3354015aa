// Cuts the rows of a stencil into bands.
#pragma once

#include <seethru/gpu/kernel/each_band.hpp>
#include <seethru/gpu/plan/access.hpp>
#include <seethru/program/describe.hpp>

namespace seethru::detail {

/// With fewer, wide accesses or box tiles do better.
inline constexpr int fewest_stencil_inputs = 3;

/// Whether so many inputs move through the same memory in the same way, and all arrays run along the rows.
SEETHRU_PLANNING inline bool is_stencil(const layout& work) {
  if (work.rank < 2 || work.rank > max_rank || crossing_axis(work) != work.rank - 1) return false;
  if (work.any_operand(
          [&](const placement& place) { return !fits_narrow(magnitude(place.stride[work.rank - 2])); }))
    return false;
  return work.any_operand([&](const placement& place) {
    if (!place.is_array() || place.is_rearranged() || place.written) return false;
    const offset_range range = work.range_of(place);
    const auto start = [](const placement& of) {
      return reinterpret_cast<std::intptr_t>(of.address) + (of.offset * of.element_bytes);
    };
    int sharing = 0;
    for (const placement& other : work.operands) {
      const bool is_near =
          magnitude(start(other) - start(place)) < (range.highest - range.lowest) * place.element_bytes / 2;
      sharing +=
          other.is_array() && !other.written && is_near &&
                  __builtin_memcmp(other.stride.data(), place.stride.data(), work.rank * sizeof(index_t)) == 0
              ? 1
              : 0;
    }
    return sharing >= fewest_stencil_inputs;
  });
}

/// Bands are as tall as still fills the device. The plan will do only if its threads can be numbered in 31
/// bits.
template <int Operands>
SEETHRU_PLANNING band_plan<Operands> plan_bands(const call_facts& call) {
  const plan_tuning& tuning = *call.device.tuning;
  const int down = call.work.rank - 2;
  const index_t rows = call.work.extent[down];
  const index_t filling = call.work.size() / (tuning.band_threads * call.device.processors);
  const int band_rows =
      power_of_two_up_to(clamped(filling, 1, smaller(power_of_two_from(rows), tuning.tallest_band)));

  auto bands = with_more_operands<Operands>(call.work);
  const auto step = cut_axis<Operands>(bands, down, band_rows, Operands - 1);
  band_plan<Operands> plan{{}, first_offsets<Operands>(bands), {}, {}, 0, rows, band_rows};
  for (int i = 0; i < Operands; ++i) {
    plan.address[i] = bands.operands[i].address;
    plan.down[i] = static_cast<int>(step.of[i]);
  }
  plan.threads = bands.size();
  plan.columns = walk_of<Operands, max_rank>(bands, bands.rank, /*is_narrow=*/true);
  return plan;
}

}  // namespace seethru::detail
