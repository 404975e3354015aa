// histogram. It only enqueues.
#pragma once

#include <cstdint>
#include <utility>

#include <seethru/algorithm/copy.hpp>
#include <seethru/algorithm/even_bins.hpp>
#include <seethru/algorithm/in_order.hpp>
#include <seethru/algorithm/kernels.hpp>

namespace seethru {

namespace detail {

template <class Backend, class In, class Low, class High, class Out>
void count_in_bins(const Backend& backend, const In& in, const Low& low, const High& high, const Out& out) {
  const index_t bins = out.size();
  auto results = detail::output_table("histogram", out);
  auto bin_of = detail::even_bins<typename In::value_type>(low, high, bins);
  call<Backend, decltype(detail::strided_source(in)), In::rank> counting(
      backend, "histogram", detail::strided_source(in), in.shape());

  const auto launch = [&](const auto& program) {
    counting.work.follow_memory();  // since any order will do
    const auto loader = detail::loader_of(backend, counting, program);
    counting.trace.print("histogram", counting.work.extents());
    detail::launch_histogram(backend, loader, in.size(), bin_of, bins, results.template sited<Backend>());
  };
  // The counts are written after all reading is done, so only their own indices and flags can overlap them.
  detail::launch_on_tables(
      backend, "histogram", counting.trace, [&] { counting.template run<false>(launch); }, results);
}

template <class Backend, class In, class Low, class High, class Out>
void histogram_of(const Backend& backend, const In& in, const Low& low, const High& high, const Out& out) {
  if constexpr (accepts<Backend, Out, const std::uint64_t&>()) {
    require(!out.empty(), "histogram: bins is empty");
    require(out.size() <= largest_index / 32, "histogram: out of memory", " for ", out.size(), " bins");
    // All of the input is read before any bin is written.
    detail::write_safely(
        backend, "histogram", {out.size(), false}, detail::reading_views(),
        [&](const auto& bins) { detail::count_in_bins(backend, in, low, high, bins); },
        detail::receiving<std::uint64_t>(out));
  }
}

}  // namespace detail

inline namespace SEETHRU_BUILD {

/// Overwrites `bins` with counts in even bins on [low, high). Other values, and NaN, are left out. With
/// integer elements and bounds it is exact.
template <viewable In, detail::binnable Low, detail::binnable High, viewable Bins>
  requires detail::binnable<detail::view_value_t<In>>
void histogram(const executor auto& ex, In&& in, Low low, High high, Bins&& bins) {
  detail::histogram_of(backend_of(ex), seethru::view(std::forward<In>(in)), low, high,
                       seethru::view(std::forward<Bins>(bins)));
}

}  // namespace SEETHRU_BUILD
}  // namespace seethru
