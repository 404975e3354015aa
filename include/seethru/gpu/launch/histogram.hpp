// Counts elements by bin on a GPU.
#pragma once

#include <seethru/gpu/launch/launch.hpp>
#include <seethru/gpu/plan/histogram.hpp>
#include <seethru/program/actions.hpp>

namespace seethru::detail {

/// `out` is a flat source. It may be of any type, or overlap the input, so the elements are counted aside.
template <gpu_backend Backend, class Loader, class Bins, class Out>
SEETHRU_PLANNING void launch_histogram(const Backend& gpu, const Loader& loader, index_t size,
                                       const Bins& bin_of, index_t bins, const Out& out) {
  constexpr bool counts_bytes = is_counted_by_value<typename Loader::value>;
  const histogram_plan plan = plan_histogram(size, counts_bytes ? 256 : bins, gpu.limits());
  const auto count_in = [&](unsigned* halves, unsigned* ticket) {
    const histogram_kernel<Loader, Bins, Out, counts_bytes> kernel{
        plan, loader, bin_of, size, {{halves, bins}, out}, ticket};
    detail::launch(gpu, kernel, plan.blocks, 4 * (plan.slots + 1) * plan.copies);
  };

  if (bins <= gpu.limits().tuning->last_block_bins) {
    const workspace memory(gpu, (2 * bins) + 1, 0);
    return count_in(memory.tickets(), memory.tickets() + (2 * bins));
  }
  const scratch_array<unsigned> halves(gpu, 2 * bins);
  count_in(halves.data(), nullptr);
  detail::for_each_index(gpu, bins, bin_counts<Out>{{halves.data(), bins}, out});
}

}  // namespace seethru::detail
