// Moves a rearrangement's elements a *grain* at a time: a few neighbours that never cross an edge, and are
// aligned in every array. Where intervals are short, a bare search for each grain is quicker than following
// requests by turns. The source must be narrow.
#pragma once

#include <seethru/gpu/thread/requested.hpp>

namespace seethru::detail {

/// Where position 0 of a flat leaf is in its innermost origin.
template <class Origin, class Stride>
SEETHRU_DEVICE index_t first_offset_of(const leaf<Origin, Stride>& source) {
  if constexpr (is_unravelled<Origin>) return source.offset + source.origin.first_offset();
  return source.offset;
}

/// A source has grains of each power of two that divides this.
template <class Origin, class Stride>
SEETHRU_DEVICE index_t boundaries_of(const leaf<Origin, Stride>& source) {
  if constexpr (is_constant<innermost_t<Origin>>) return 0;
  bool is_consecutive = source.stride == 1;
  if constexpr (is_unravelled<Origin>) is_consecutive = is_consecutive && source.origin.is_consecutive();
  index_t first = detail::first_offset_of(source);
  if constexpr (is_memory<innermost_t<Origin>>) {
    constexpr std::size_t size = sizeof(value_t<typename Origin::reference>);
    const auto address = reinterpret_cast<std::uintptr_t>(detail::innermost_origin(source.origin).address);
    is_consecutive = is_consecutive && widest_access % size == 0 && address % size == 0;
    first += static_cast<index_t>(address / size);
  }
  return is_consecutive ? first : 1;
}

/// A gather reads its table in place, as the views of bits and patches do theirs.
template <class Source>
SEETHRU_DEVICE index_t boundaries_of(const table<Source>& /*data*/) {
  return 0;
}

template <class Kind, class Function, class... Children>
SEETHRU_DEVICE index_t boundaries_of(const node<Kind, Function, Children...>& source) {
  using self = node<Kind, Function, Children...>;
  const auto of_parts = [&]<int... Parts>(std::integer_sequence<int, Parts...> /*parts*/) {
    return (detail::boundaries_of(detail::part_at<Parts>(source).source) | ...);
  };
  const auto of_children = [&]<std::size_t... Is>(std::index_sequence<Is...> /*children*/) {
    return (detail::boundaries_of(detail::slot_at<Is>(source.children)) | ...);
  };
  index_t all = of_children(std::index_sequence_for<Children...>{});
  if constexpr (is_piecewise<self>)
    all |= source.function.boundaries() | of_parts(std::make_integer_sequence<int, part_count<self>>{});
  return all;
}

/// Of a grain's first element, in a flat leaf's innermost origin.
template <int Grain, class Origin, class Stride>
SEETHRU_DEVICE index_t grain_offset(const leaf<Origin, Stride>& source, int position) {
  if constexpr (Grain > 1) {
    return detail::first_offset_of(source) + position;
  } else if constexpr (is_unravelled<Origin>) {
    const index_t place =
        source.origin.locate(static_cast<int>(source.offset + (position * source.stride))).place;
    const leaf<decltype(source.origin.inner.origin)> under{source.origin.inner.origin, place};
    return detail::grain_offset<Grain>(under, 0);
  } else {
    return source.offset + (position * source.stride);
  }
}

/// Calls `visit(holder, position in it)` for the leaf or other node that has the grain at `position`.
template <int Grain, class Source, class Visit>
SEETHRU_DEVICE void follow_grain(const Source& source, int position, const Visit& visit);

template <int Grain, int Part, class Node, class Visit>
SEETHRU_DEVICE void follow_grain_in_part(const Node& parent, const interval<int>& found, const Visit& visit) {
  if constexpr (Part + 1 < part_count<Node>) {
    if (found.part != Part) return detail::follow_grain_in_part<Grain, Part + 1>(parent, found, visit);
  }
  detail::follow_grain<Grain>(detail::part_at<Part>(parent).source, found.place, visit);
}

template <int Grain, class Source, class Visit>
SEETHRU_DEVICE void follow_grain(const Source& source, int position, const Visit& visit) {
  if constexpr (is_piecewise<Source>) {
    const auto counted =
        static_cast<int>(detail::grain_offset<Grain>(detail::slot_at<0>(source.children), position));
    if constexpr (follows_indices<decltype(Source::function)>) {
      const auto& indices = detail::slot_at<1>(source.children).source;
      detail::follow_grain_in_part<Grain, 0>(source, source.function.locate(counted, indices), visit);
    } else {
      detail::follow_grain_in_part<Grain, 0>(source, source.function.locate(counted), visit);
    }
  } else {
    visit(source, position);
  }
}

/// The bytes of a grain, aligned as they are in an array.
template <class T, int Grain>
struct __attribute__((aligned(Grain == 1 ? alignof(T) : smaller(Grain * sizeof(T), widest_access)),
                      may_alias)) grain {
  raw<T> elements[Grain];
};

template <class T, int Grain, class Source>
SEETHRU_DEVICE raw<grain<T, Grain>> load_grain(const Source& source, int position);

/// Stands for a leaf or rearrangement whose grain has been loaded.
template <class Source, int Grain>
struct loaded_grain {
  using reference = reference_t<Source>;
  using value = source_value_t<Source>;

  mutable grain<value, Grain> loaded;

  SEETHRU_DEVICE reference at(const requested_position& at) const {
    return *reinterpret_cast<value*>(&loaded.elements[at.k]);
  }
};

/// From a leaf that is not in memory, or from a node, whose own inputs are loaded first.
template <class T, int Grain, class Source>
SEETHRU_DEVICE void compute_grain(const Source& source, int position, void* to) {
  const auto fetch = [&]<class Input>(const Input& input) {
    if constexpr (std::is_same_v<Input, Source>) {
      return read_in_place<Input>{input};
    } else {
      const auto bytes = detail::load_grain<source_value_t<Input>, Grain>(input, position);
      return loaded_grain<Input, Grain>{bytes.get()};
    }
  };
  const auto ready = detail::rewrite<use::read>(source, fetching_inputs<decltype(fetch)>{{}, fetch});
  grain<T, Grain> made;
  SEETHRU_UNROLL
  for (int k = 0; k < Grain; ++k)
    made.elements[k].set(detail::read(ready, requested_position{0, k, position + k}));
  detail::copy_bytes(to, &made, sizeof(made));
}

template <int Grain, class Origin, class Stride>
SEETHRU_DEVICE auto* grain_address(const leaf<Origin, Stride>& source, int position) {
  return detail::innermost_origin(source.origin).address + detail::grain_offset<Grain>(source, position);
}

template <class T, int Grain, class Source>
SEETHRU_DEVICE raw<grain<T, Grain>> load_grain(const Source& source, int position) {
  raw<grain<T, Grain>> loaded;
  detail::follow_grain<Grain>(source, position, [&]<class Holder>(const Holder& holder, int place) {
    if constexpr (source_traits<Holder>::is_direct) {
      detail::copy_pieces<grain<T, Grain>>(&loaded, detail::grain_address<Grain>(holder, place));
    } else {
      detail::compute_grain<T, Grain>(holder, place, &loaded);
    }
  });
  return loaded;
}

/// In a rearrangement whose elements all lie in memory.
template <class T, int Grain, class Node>
SEETHRU_DEVICE void store_grain(const Node& node, int position, const raw<grain<T, Grain>>& from) {
  detail::follow_grain<Grain>(node, position, [&](const auto& holder, int place) {
    detail::copy_pieces<grain<T, Grain>>(detail::grain_address<Grain>(holder, place), &from);
  });
}

}  // namespace seethru::detail
