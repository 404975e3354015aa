// Follows lines of positions through reshapes and piecewise rearrangements, down to the sources that hold
// their elements. The GPU's vectors and the CPU's rows both come this way, an interval at a time.
#pragma once

#include <seethru/program/rearranged.hpp>
#include <seethru/source/traverse.hpp>

namespace seethru::detail {

/// Elements `first` up to `last` of a line. The first of them is at `front`, and no other need exist.
template <class Index = index_t>
struct request {
  Index front;
  Index step;
  int first;
  int last;

  SEETHRU_INLINE bool empty() const { return first >= last; }
  SEETHRU_INLINE bool has(int k) const { return first <= k && k < last; }
  SEETHRU_INLINE Index at(int k) const { return front + ((k - first) * step); }
  /// What is left from element `k` on.
  SEETHRU_INLINE request from(int k) const { return {at(k), step, k, last}; }

  /// As places: as much of it as lies in `found`, the interval of its front.
  template <class Place>
  SEETHRU_INLINE request<Place> within(const interval<Index, Place>& found) const {
    const Index reach = (last - 1 - first) * step;
    const bool is_whole = step == 1 ? reach < found.after : -found.before <= reach && reach < found.after;
    const Index backward = step == -1 ? found.before + 1 : 1;
    const Index near = step == 1 ? found.after : backward;
    return {found.place, step * found.slope, first,
            is_whole || empty() ? last : first + static_cast<int>(near)};
  }
};

/// Several go together, so that their loads overlap.
template <std::size_t Count, class Index = index_t>
using requests = array<request<Index>, Count>;

template <std::size_t Count, class Index>
SEETHRU_INLINE bool any_wanted(const requests<Count, Index>& wanted) {
  bool any = false;
  SEETHRU_UNROLL
  for (std::size_t u = 0; u < Count; ++u) any = any || !wanted[u].empty();
  return any;
}

/// The same elements, where position `i` has become `offset + i * stride`.
template <class To, std::size_t Count, class Index>
SEETHRU_INLINE requests<Count, To> moved_requests(const requests<Count, Index>& wanted, index_t offset = 0,
                                                  index_t stride = 1) {
  requests<Count, To> moved;
  SEETHRU_UNROLL
  for (std::size_t u = 0; u < Count; ++u) {
    moved[u] = {static_cast<To>(offset + (wanted[u].front * stride)),
                static_cast<To>(wanted[u].step * stride), wanted[u].first, wanted[u].last};
  }
  return moved;
}

/// Finds whether all that a source searches through is small enough for `int`, with room for a fragment past
/// its end.
struct narrow_check {
  static constexpr index_t limit = INT32_MAX - (1 << 20);
  bool holds = true;

  template <use How, class Leaf>
  SEETHRU_INLINE void on_leaf([[maybe_unused]] const Leaf& source) {
    if constexpr (is_unravelled<decltype(source.origin)>) {
      index_t size = 1;
      for (const index_t extent : source.origin.extents) size *= extent;
      holds = holds && size <= limit;
      on_leaf<How>(source.origin.inner);
    } else if constexpr (counts_rearranged<decltype(source.origin)>) {
      holds = holds && source.origin.count <= limit;
    }
  }

  template <use How, class Source>
  SEETHRU_INLINE void on_table(const table<Source>& data) {
    holds = holds && data.size <= limit;
    detail::visit<How>(data.source, *this);
  }
};

SEETHRU_ANY_CALLEE
template <class Source>
SEETHRU_INLINE bool is_narrow(const Source& source, const offset_range& inside = {}) {
  narrow_check narrow{-narrow_check::limit <= inside.lowest && inside.highest <= narrow_check::limit};
  detail::visit<use::read>(source, narrow);
  return narrow.holds;
}

/// Calls `run(requests)`, with `int` positions if the source allows them. Those take half the instructions.
SEETHRU_ANY_CALLEE
template <class Source, std::size_t Count, class Run>
SEETHRU_INLINE void with_narrowest(const Source& source, const offset_range& inside,
                                   const requests<Count>& wanted, const Run& run) {
  detail::is_narrow(source, inside) ? run(detail::moved_requests<int>(wanted)) : run(wanted);
}

/// The front of each request as places, and the part that those are in.
template <std::size_t Count, class Place>
struct located_requests {
  requests<Count, Place> places;
  array<int, Count> parts;
};

/// `locate(position)` gives an interval. Later requests often lie in the first one's, and then need no
/// search.
SEETHRU_ANY_CALLEE
template <std::size_t Count, class Index, class Locate>
SEETHRU_INLINE auto locate_fronts(const requests<Count, Index>& wanted, const Locate& locate) {
  const auto shared = locate(wanted[0].front);
  located_requests<Count, decltype(shared.place)> all{{{wanted[0].within(shared)}}, {{shared.part}}};
  SEETHRU_UNROLL
  for (std::size_t u = 1; u < Count; ++u) {
    const Index later = wanted[u].front - wanted[0].front;
    auto found = shared;
    found = {shared.place + (later * shared.slope), shared.before + later, shared.after - later, shared.slope,
             shared.part};
    if (!wanted[u].empty() && (wanted[0].empty() || !is_within(later, shared.after)))
      found = locate(wanted[u].front);
    all.places[u] = wanted[u].within(found);
    all.parts[u] = found.part;
  }
  return all;
}

/// The same for a search that loads an index. A branch would keep those loads apart, so an empty request
/// repeats another's search.
SEETHRU_ANY_CALLEE
template <std::size_t Count, class Index, class Locate>
SEETHRU_INLINE located_requests<Count, Index> look_up_fronts(const requests<Count, Index>& wanted,
                                                             const Locate& locate) {
  Index spare = wanted[0].front;
  SEETHRU_UNROLL
  for (std::size_t u = 1; u < Count; ++u) spare = wanted[u].empty() ? spare : wanted[u].front;
  located_requests<Count, Index> all{};
  SEETHRU_UNROLL
  for (std::size_t u = 0; u < Count; ++u)
    all.places[u] = wanted[u].within(locate(wanted[u].empty() ? spare : wanted[u].front));
  return all;
}

/// Calls `visit(holder, the range of its offsets, requests)` for each source that holds the front of some
/// request. That is a plain leaf, or a node that is not piecewise. What it is given of a request may end
/// early, and is empty if it has none. Some request must not be empty. `inside` is the range of the positions
/// that `source` has.
SEETHRU_ANY_CALLEE
template <class Source, std::size_t Count, class Index, class Visit>
SEETHRU_INLINE void follow_requests(const Source& source, const offset_range& inside,
                                    const requests<Count, Index>& wanted, const Visit& visit);

/// The same in terms of what a rearrangement counts.
SEETHRU_ANY_CALLEE
template <rearrangement Node, std::size_t Count, class Index>
SEETHRU_INLINE requests<Count, Index> counted_by(const Node& parent, const requests<Count, Index>& wanted) {
  requests<Count, Index> counted;
  detail::follow_requests(
      detail::slot_at<0>(parent.children), {}, wanted,
      [&](const auto& /*counter*/, const offset_range& /*inside*/, const requests<Count>& places) {
        counted = detail::moved_requests<Index>(places);
      });
  return counted;
}

/// Follows the places that lie in part number `Part`, or in a later one.
SEETHRU_ANY_CALLEE
template <int Part, class Node, std::size_t Count, class Index, class Visit>
SEETHRU_INLINE void follow_parts(const Node& parent, const located_requests<Count, Index>& found,
                                 const Visit& visit) {
  constexpr int count = part_count<Node>;
  requests<Count, Index> own = found.places;
  SEETHRU_UNROLL
  for (std::size_t u = 0; u < Count; ++u)
    own[u].last = count == 1 || found.parts[u] == Part ? own[u].last : 0;
  const auto& part = detail::part_at<Part>(parent);
  if (count == 1 || detail::any_wanted(own))
    detail::follow_requests(part.source, {0, part.size - 1}, own, visit);
  if constexpr (Part + 1 < count) detail::follow_parts<Part + 1>(parent, found, visit);
}

SEETHRU_ANY_CALLEE
template <class Source, std::size_t Count, class Index, class Visit>
SEETHRU_INLINE void follow_requests(const Source& source, [[maybe_unused]] const offset_range& inside,
                                    const requests<Count, Index>& wanted, const Visit& visit) {
  if constexpr (is_piecewise<Source>) {
    if constexpr (follows_indices<decltype(Source::function)>) {
      const auto& indices = detail::slot_at<1>(source.children).source;
      const auto locate = [&](Index position) { return source.function.locate(position, indices); };
      detail::follow_parts<0>(source, detail::look_up_fronts(detail::counted_by(source, wanted), locate),
                              visit);
    } else {
      const auto locate = [&](Index position) { return source.function.locate(position); };
      detail::follow_parts<0>(source, detail::locate_fronts(detail::counted_by(source, wanted), locate),
                              visit);
    }
  } else if constexpr (is_node<Source>) {
    visit(source, inside, wanted);
  } else if constexpr (is_unravelled<decltype(source.origin)>) {
    const leaf<decltype(source.origin.inner.origin)> under{source.origin.inner.origin};
    const auto locate = [&](Index position) { return source.origin.locate(position); };
    const auto found =
        detail::locate_fronts(detail::moved_requests<Index>(wanted, source.offset, source.stride), locate);
    detail::follow_requests(under, source.origin.range(), found.places, visit);
  } else {
    const index_t one = source.offset + (inside.lowest * source.stride);
    const index_t other = source.offset + (inside.highest * source.stride);
    visit(leaf<decltype(source.origin)>{source.origin},
          source.stride < 0 ? offset_range{other, one} : offset_range{one, other},
          detail::moved_requests<index_t>(wanted, source.offset, source.stride));
  }
}

}  // namespace seethru::detail
