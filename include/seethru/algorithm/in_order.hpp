// What the algorithms that go through their input in order share.
#pragma once

#include <bit>
#include <type_traits>

#include <seethru/algorithm/deferred.hpp>
#include <seethru/algorithm/kernels.hpp>
#include <seethru/reducer/scanning.hpp>
#include <seethru/tuning/kernels.hpp>
#include <seethru/view/groups.hpp>

namespace seethru::detail {

/// The loader of `part` of a call's program, in the order of its layout.
template <class Style = loader_style<>, class Backend, class Call, class Part>
auto loader_of(const Backend& backend, Call& call, const Part& part) {
  constexpr int first = detail::first_operand(operands_t<Part>{});
  layout_with<operands_t<Part>::size> own(call.work, first);
  own.merge_axes();
  own.ensure_an_axis();
  return detail::make_loader<Call::most_axes, Style>(
      backend, detail::rewrite<use::any>(part, renumbering<first>{}), own, call.trace);
}

/// Vectors for flagging heads, for listing their elements too, and for reducing, which keeps so many
/// `Bytes` of each element in shared memory.
using for_flagging = loader_style<kernel_tuning::flagging_vector>;
template <class T>
using for_listing = loader_style<kernel_tuning::listing_vector * (sizeof(T) <= 2 ? 2 : 1)>;
template <int Bytes>
using for_reducing =
    loader_style<smaller(kernel_tuning::loader_bytes / Bytes, kernel_tuning::reducing_vector),
                 smaller(power_of_two_up_to(kernel_tuning::exchange_bytes / Bytes), 16)>;

/// The same for segments, which keep an accumulator for each.
template <class State,
          int Most = alignof(State) <= 16
                         ? power_of_two_up_to(smaller(kernel_tuning::running_bytes / sizeof(State), 32))
                         : 1>
using for_segments = loader_style<Most, Most, true>;

/// Prints the trace, once the call has all its loaders.
template <class Call>
void trace_in_order(const Call& call) {
  if (!tracing()) return;
  auto merged = call.work;
  merged.merge_axes();
  merged.ensure_an_axis();
  call.trace.print("ordered", merged.extents());
}

template <class Backend, class Source>
auto heads_of_segments(const Backend& /*backend*/, const side_input<Source>& offsets, index_t size) {
  const auto sited = offsets.template sited<Backend>();
  return segment_heads<std::remove_const_t<decltype(sited)>>{sited, offsets.elements.size - 1, size};
}

/// `keys` is a loader, and `lookup` the same keys.
template <class Backend, class Loader, class Source, class Equal>
auto heads_of_runs(const Backend& /*backend*/, const Loader& keys, const side_input<Source>& lookup,
                   const function<Equal>& equal) {
  const auto sited = lookup.template sited<Backend>();
  return key_heads<Loader, std::remove_const_t<decltype(sited)>, function<Equal, typename Backend::site>>{
      {lookup.elements.size}, keys, sited, {equal.callable}};
}

/// The elements of `in` at heads, or at all other positions, go to `out`.
template <bool AtHeads, class Backend, class In, class Out>
auto compaction_of(const Backend& /*backend*/, const side_input<In>& in, const side_output<Out>& out) {
  auto from = in.template sited<Backend>();
  auto to = out.template sited<Backend>();
  return compaction<AtHeads, decltype(from), decltype(to)>{from, to, out.capacity()};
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
