// Adds amounts to bins on a GPU.
#pragma once

#include <seethru/gpu/launch/launch.hpp>
#include <seethru/gpu/plan/histogram.hpp>
#include <seethru/program/actions.hpp>

namespace seethru::detail {

/// The output may be of any type, or overlap the input, so the totals are made aside.
template <gpu_backend Backend, class Loader, class Rule, class Output>
SEETHRU_PLANNING void add_to_bins(const Backend& gpu, const Loader& loader, index_t size, const Rule& rule,
                                  index_t bins, const Output& output) {
  using amount = typename Rule::amount_type;
  using totals = bin_totals<amount, Output>;
  const histogram_plan plan =
      plan_histogram(size, Loader::bytes, Rule::counts_bytes ? 256 : bins, sizeof(amount), gpu.limits());
  using kernel_type = histogram_kernel<Loader, Rule, totals>;
  const int shared_bytes = plan.shared_bytes(sizeof(amount));
  detail::allow_large_shared<kernel_type>(gpu, shared_bytes);
  const auto add_in = [&](unsigned* memory, unsigned* ticket) {
    const kernel_type kernel{plan, loader, rule, size, {memory, bins, size > UINT32_MAX, output}, ticket};
    detail::launch(gpu, kernel, plan.blocks(), shared_bytes);
    return kernel.totals;
  };

  const index_t words = totals::words * bins;
  if (bins <= gpu.limits().tuning->last_block_bins) {
    const workspace memory(gpu, words + 1, 0);
    add_in(memory.tickets(), memory.tickets() + words);
  } else {
    const scratch_array<unsigned> memory(gpu, words);
    detail::for_each_index(gpu, bins, add_in(memory.data(), nullptr));
  }
}

/// `out` is a flat source.
template <gpu_backend Backend, class Loader, class Bins, class Out>
void launch_histogram(const Backend& gpu, const Loader& loader, index_t size, const Bins& bin_of,
                      index_t bins, const Out& out) {
  detail::add_to_bins(gpu, loader, size,
                      counting_values<Bins, is_counted_by_value<typename Loader::value>>{bin_of}, bins,
                      stored_in<Out>{out});
}

}  // namespace seethru::detail
