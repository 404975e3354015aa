// What the algorithms that go through their input in order share.
#pragma once

#include <bit>
#include <type_traits>

#include <seethru/algorithm/deferred.hpp>
#include <seethru/cpu/in_order.hpp>
#include <seethru/gpu/kernel/in_order.hpp>
#include <seethru/gpu/kernel/select.hpp>
#include <seethru/gpu/warp/exchange.hpp>
#include <seethru/reducer/scanning.hpp>
#include <seethru/view/groups.hpp>

namespace seethru::detail {

/// The stream of `part` of a call's program, in the order of its layout.
template <class Style = stream_style<>, class Backend, class Call, class Part>
auto stream_of(const Backend& /*backend*/, const Call& call, const Part& part) {
  if constexpr (Backend::is_gpu) {
    return detail::stream_of_part<gpu_stream, Call::most_axes, Style>(part, call.work);
  } else {
    return detail::stream_of_part<cpu_stream, Call::most_axes, void>(part, call.work);
  }
}

/// Packs for marking heads; for listing them too, where lanes that lie far apart would meet in a bank of
/// shared memory; and for reducing, which keeps and stages a partial for each element.
using for_marking = stream_style<32>;
using for_listing = stream_style<8>;
template <class Operation, unsigned Bytes = sizeof(typename Operation::partial)>
using for_reducing =
    stream_style<smaller(64 / Bytes, 16), clamped(std::bit_floor(most_staged_bytes / Bytes), 1, 16)>;

/// Prints the trace, which describes `streams`, and runs the pass.
template <class Backend, class Call, class Pass, class... Streams>
void launch_in_order(const Backend& backend, Call& call, const Pass& pass, const Streams&... streams) {
  if (tracing()) {
    auto merged = call.work;
    merged.merge_axes();
    merged.ensure_an_axis();
    int narrowest = INT32_MAX;
    ((narrowest = smaller(narrowest, streams.explain(call.trace))), ...);
    call.trace.print("ordered", merged.extents(), narrowest);
  }
  detail::run_in_order(backend, pass);
}

template <class Backend, class Source>
auto marks_of_segments(const Backend& /*backend*/, const side_input<Source>& offsets, index_t size) {
  const auto sited = offsets.template sited<Backend>();
  return segment_marks<std::remove_const_t<decltype(sited)>>{sited, offsets.elements.size - 1, size};
}

/// `keys` is a stream, and `lookup` the same keys.
template <class Backend, class Stream, class Source, class Equal>
auto marks_of_runs(const Backend& /*backend*/, const Stream& keys, const side_input<Source>& lookup,
                   const function<Equal>& equal) {
  const auto sited = lookup.template sited<Backend>();
  return key_marks<Stream, std::remove_const_t<decltype(sited)>, function<Equal, typename Backend::site>>{
      {lookup.elements.size}, keys, sited, {equal.callable}};
}

/// The elements of `in` at heads, or at all other positions, go to `out`.
template <bool AtHeads, int ListBytes, class Backend, class In, class Out>
auto compaction_of(const Backend& /*backend*/, const side_input<In>& in, const side_output<Out>& out) {
  auto from = in.template sited<Backend>();
  auto to = out.template sited<Backend>();
  constexpr bool lists = Backend::is_gpu && is_worth_holding<source_value_t<In>>;
  return compaction<AtHeads, lists ? ListBytes : 0, decltype(from), decltype(to)>{from, to, out.capacity()};
}

template <class Operation>
typename Operation::result result_of_nothing(const char* why_needed, const Operation& op) {
  using result = typename Operation::result;
  return detail::attempt(
      [&]() -> result { return op.op.empty(); },
      [&](const char* /*cause*/) -> result {
        fail(why_needed, ", and the reducer has no result for no elements of this type; use fold(init, op)");
      });
}

template <class Count>
auto count_output(const char* algorithm, const Count& count) {
  if (count.size() != 1) fail(algorithm, ": count must have one element, but has shape ", count.shape());
  return detail::output_table(algorithm, count);
}

/// Calls `enqueue(view of one count)`, and waits for that count.
template <class Backend, class Enqueue>
index_t waited_count(const Backend& backend, const Enqueue& enqueue) {
  index_t count = 0;
  backend.fetch(&count, sizeof(count),
                [&](void* address) { enqueue(seethru::view(static_cast<index_t*>(address), 1)); });
  return count;
}

template <class Out>
void check_room(const char* algorithm, const char* name, const Out& out, index_t needed) {
  if (summary_of<typename Out::source_type>::fits_any_shape || needed <= out.size()) return;
  fail(algorithm, ": ", name, " needs ", needed, " elements, but has ", out.size(),
       "; it holds those that fit");
}

}  // namespace seethru::detail
