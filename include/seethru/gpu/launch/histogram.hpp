// Counts elements by bin on a GPU.
#pragma once

#include <seethru/gpu/launch/launch.hpp>
#include <seethru/gpu/plan/histogram.hpp>
#include <seethru/program/actions.hpp>

namespace seethru::detail {

static_assert(std::endian::native == std::endian::little, "the kernel adds to the halves of a count");

/// Calls `store(counts)`, which must leave them zero. They are counted aside, as the output may be of any
/// type, or overlap the input.
template <gpu_backend Backend, class Loader, class Bins, class Store>
SEETHRU_PLANNING void launch_histogram(const Backend& gpu, const Loader& loader, index_t size,
                                       const Bins& bin_of, index_t bins, const Store& store) {
  constexpr bool counts_bytes = is_counted_by_value<typename Loader::value>;
  const workspace memory(gpu, 2 * bins, 0);
  auto* const counts = reinterpret_cast<std::uint64_t*>(memory.tickets());
  const histogram_plan plan = plan_histogram(size, counts_bytes ? 256 : bins, gpu.limits());
  detail::launch(gpu, histogram_kernel<Loader, Bins, counts_bytes>{plan, loader, bin_of, size, counts},
                 plan.blocks, 4 * (plan.slots + 1) * plan.copies);
  detail::attempt([&] { store(counts); },
                  [&](const char* cause) {
                    gpu.zero(counts, bins * sizeof(*counts));  // The stream's next call relies on that.
                    fail("histogram: its counts could not be stored: ", cause);
                  });
}

}  // namespace seethru::detail
