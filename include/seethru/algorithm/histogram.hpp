// histogram. It only enqueues.
#pragma once

#include <cstdint>
#include <utility>

#include <seethru/algorithm/copy.hpp>
#include <seethru/algorithm/in_order.hpp>
#include <seethru/kernel/cpu/histogram.hpp>
#include <seethru/kernel/gpu/histogram.hpp>
#include <seethru/plan/even_bins.hpp>

namespace seethru {

namespace detail {

template <class In, class Out>
struct copy_at {
  In in;
  Out out;
  SEETHRU_INLINE void operator()(index_t i) const { detail::assign(out.at(i), in.at(i)); }
};

/// Takes the one kernel that is quickest to compile. `out` is a flat source.
template <class Backend, class Out>
void store_counts(const Backend& backend, const std::uint64_t* counts, index_t bins, const Out& out) {
  const auto store = detail::hold(copy_at<leaf<memory<const std::uint64_t>>, Out>{{{counts}}, out});
  layout<1> work = detail::layout_of<1>(per_axis<1>{{bins}});
  work.operands[0].stride[0] = 1;
  call_trace silent;
  detail::run_each<1>(backend,
                      detail::make_node<call_kind>(siting<typename Backend::site>::on_function(store),
                                                   operand<positions, 0, use::read>{}),
                      work, silent);
}

template <class Backend, class In, class Low, class High, class Out>
void histogram_of(const Backend& backend, const In& in, const Low& low, const High& high, const Out& out) {
  if constexpr (accepts<Out, const std::uint64_t&>()) {
    const index_t bins = out.size();
    require(bins > 0, "histogram: bins is empty");
    auto results = detail::output_table("histogram", out);
    auto bin_of = detail::even_bins<typename In::value_type>(low, high, bins);
    call<Backend, decltype(detail::strided_source(in)), In::rank> counting(
        backend, "histogram", detail::strided_source(in), in.shape());
    const auto launch = [&](const auto& program) {
      counting.work.follow_memory();
      auto stream = detail::stream_of(backend, counting, program);
      counting.trace.print("histogram", counting.work.extents(), stream.explain(counting.trace));
      detail::run_histogram(backend, stream, in.size(), bin_of, bins, [&](const std::uint64_t* counts) {
        detail::store_counts(backend, counts, bins, results.template sited<Backend>());
      });
    };
    counting.template run<false>(launch, results);
  }
}

}  // namespace detail

/// Overwrites `bins` with counts in even bins on [low, high). Other values, and NaN, are left out. With
/// integer elements and bounds it is exact.
template <viewable In, detail::binnable Low, detail::binnable High, viewable Bins>
  requires detail::binnable<detail::view_value_t<In>>
void histogram(const executor auto& ex, In&& in, Low low, High high, Bins&& bins) {
  detail::histogram_of(backend_of(ex), seethru::view(std::forward<In>(in)), low, high,
                       seethru::view(std::forward<Bins>(bins)));
}

}  // namespace seethru
