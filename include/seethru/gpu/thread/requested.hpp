// Moves the elements that `requests` name between any flat source and a thread's registers, with wide
// accesses wherever they turn out to be neighbours in memory. A vector that crosses an edge takes a turn for
// each interval.
#pragma once

#include <seethru/gpu/thread/packed_vector.hpp>
#include <seethru/program/fetched.hpp>

namespace seethru::detail {

/// For each request, the element after those that have been moved.
template <std::size_t Count>
using progress = array<int, Count>;

/// Loads at least one element from the front of each request that has any, and some must. Earlier ones in
/// each vector stay as they are, and later ones may be spoilt.
template <class Source, class T, int Elements, std::size_t Count, class Index>
SEETHRU_DEVICE progress<Count> load_fronts(const Source& source, const offset_range& inside,
                                           const requests<Count, Index>& wanted,
                                           packed_vectors<T, Elements, Count>& to);

/// Stands for a leaf or rearrangement whose vectors have been loaded.
template <class Source, int Elements, std::size_t Count>
struct loaded_input {
  using reference = reference_t<Source>;
  using value = source_value_t<Source>;

  packed_vectors<value, Elements, Count> vectors{};
  mutable raw<value> current{};

  SEETHRU_DEVICE reference at(const requested_position& at) const {
    current = vectors[at.u].get(at.k);
    return *reinterpret_cast<value*>(&current);
  }
};

/// From a source that `fetching_inputs` has made `ready`.
template <class Ready, class T, int Elements, std::size_t Count, class Index>
SEETHRU_DEVICE void compute_requested(const Ready& ready, const requests<Count, Index>& wanted,
                                      packed_vectors<T, Elements, Count>& to) {
  SEETHRU_UNROLL
  for (int u = 0; u < static_cast<int>(Count); ++u) {
    SEETHRU_UNROLL
    for (int k = 0; k < Elements; ++k) {
      if (!wanted[u].has(k)) continue;
      const T value = detail::read(ready, requested_position{u, k, wanted[u].at(k)});
      to[u].set(k, detail::address_of(value));
    }
  }
}

/// From a node, whose own inputs are loaded first. It shortens each request to what they all gave.
template <class Source, class T, int Elements, std::size_t Count, class Index>
SEETHRU_DEVICE void load_computed(const Source& source, const offset_range& inside,
                                  requests<Count, Index>& wanted, packed_vectors<T, Elements, Count>& to) {
  const auto fetch = [&]<class Input>(const Input& input) {
    if constexpr (std::is_same_v<Input, Source>) {
      return read_in_place<Input>{input};
    } else {
      loaded_input<Input, Elements, Count> loaded;
      const progress<Count> reached = detail::load_fronts(input, inside, wanted, loaded.vectors);
      SEETHRU_UNROLL
      for (std::size_t u = 0; u < Count; ++u) wanted[u].last = reached[u];
      return loaded;
    }
  };
  const auto ready = detail::rewrite<use::read>(source, fetching_inputs<decltype(fetch)>{{}, fetch});
  detail::compute_requested(ready, wanted, to);
}

/// A request whose positions are not neighbours becomes just its first element.
template <class Index>
SEETHRU_DEVICE request<Index> as_neighbours(const request<Index>& wanted) {
  return {wanted.front, 1, wanted.first,
          wanted.step == 1 ? wanted.last : smaller(wanted.first + 1, wanted.last)};
}

/// Whether all of a vector's fields fit in one integer.
template <class Source, int Elements>
concept unpacks_at_once = is_unpacking<Source> && (Elements * Source::kind::width <= 64);

/// Fields from their words, for a request of neighbours.
template <class Source, int Elements, class Index>
SEETHRU_DEVICE void load_unpacked(const Source& source, const request<Index>& wanted,
                                  packed_vector<std::uint8_t, Elements>& to) {
  using kind = typename Source::kind;
  const auto& data = detail::only_table(source).source;
  using word = source_value_t<std::remove_cvref_t<decltype(data)>>;
  using bits_type = std::conditional_t<(Elements * kind::width > 32), std::uint64_t, std::uint32_t>;
  constexpr int fields = kind::template fields<word>;
  if (wanted.empty()) return;

  const auto position = static_cast<std::make_unsigned_t<Index>>(wanted.front);
  const auto skipped = static_cast<int>(position % fields);
  bits_type bits = 0;
  SEETHRU_UNROLL
  for (int w = 0; w <= static_cast<int>(ceil_div(Elements - 1, fields)); ++w) {
    const int earlier = (w * fields) - skipped;  // The wanted fields in earlier words.
    if (earlier >= wanted.last - wanted.first) continue;
    const word loaded = detail::read(data, static_cast<index_t>(position / fields) + w);
    bits |= w == 0 ? static_cast<bits_type>(loaded >> (skipped * kind::width))
                   : static_cast<bits_type>(loaded) << (earlier * kind::width);
  }
  bits <<= wanted.first * kind::width;

  // One multiplication gives four fields a byte each, but wider ones would run into each other.
  packed_vector<std::uint8_t, Elements> made;
  SEETHRU_UNROLL
  for (int w = 0; w < static_cast<int>(made.held.size()); ++w) {
    const auto four =
        static_cast<std::uint32_t>(bits >> (4 * w * kind::width)) & ((1U << (4 * kind::width)) - 1);
    const std::uint32_t pairs =
        (four | (four << (16 - (2 * kind::width)))) & (((1U << (2 * kind::width)) - 1) * 0x10001U);
    made.held[w] = (kind::width == 1 ? four * 0x204081U : pairs | (pairs << (8 - kind::width))) &
                   (kind::mask * 0x1010101U);
  }
  to.set_from(wanted.first, made.held);
}

/// Takes turns until all that is `wanted` has been loaded.
template <class Source, class T, int Elements, std::size_t Count, class Index>
SEETHRU_DEVICE void load_by_turns(const Source& source, const offset_range& inside,
                                  requests<Count, Index> wanted, packed_vectors<T, Elements, Count>& to) {
  SEETHRU_NO_UNROLL
  do {  // NOLINT(cppcoreguidelines-avoid-do-while)
    const progress<Count> reached = detail::load_fronts(source, inside, wanted, to);
    SEETHRU_UNROLL
    for (std::size_t u = 0; u < Count; ++u) wanted[u] = wanted[u].from(reached[u]);
  } while (Elements > 1 && detail::any_wanted(wanted));
}

/// Bytes from their fields, for requests of neighbours.
template <class Source, int Elements, std::size_t Count, class Index>
SEETHRU_DEVICE void load_packed(const Source& source, const requests<Count, Index>& wanted,
                                packed_vectors<std::uint8_t, Elements, Count>& to) {
  constexpr int fields = Source::kind::fields;
  const auto& data = detail::only_table(source);
  requests<Count, Index> longer;
  SEETHRU_UNROLL
  for (std::size_t u = 0; u < Count; ++u)
    longer[u] = {wanted[u].front * fields, 1, wanted[u].first * fields, wanted[u].last * fields};
  packed_vectors<std::uint8_t, Elements * fields, Count> loaded{};
  detail::load_by_turns(data.source, {0, data.size - 1}, longer, loaded);

  SEETHRU_UNROLL
  for (std::size_t u = 0; u < Count; ++u) {
    packed_vector<std::uint8_t, Elements> made;
    SEETHRU_UNROLL
    for (int k = 0; k < Elements; ++k) {
      std::uint8_t byte = 0;
      SEETHRU_UNROLL
      for (int j = 0; j < fields; ++j)
        byte |= loaded[u].get((k * fields) + j).part[0] << (j * Source::kind::width);
      made.set(k, &byte);
    }
    if (!wanted[u].empty()) to[u].set_from(wanted[u].first, made.held);
  }
}

template <class Source, class T, int Elements, std::size_t Count, class Index>
SEETHRU_DEVICE progress<Count> load_fronts(const Source& source, const offset_range& inside,
                                           const requests<Count, Index>& wanted,
                                           packed_vectors<T, Elements, Count>& to) {
  progress<Count> reached;
  SEETHRU_UNROLL
  for (std::size_t u = 0; u < Count; ++u) reached[u] = wanted[u].last;
  const auto note = [&](const auto& served) {
    SEETHRU_UNROLL
    for (std::size_t u = 0; u < Count; ++u) reached[u] = served[u].empty() ? reached[u] : served[u].last;
  };

  // Arrays are only noted at first, so that the loads from all of them overlap.
  array_requests<const T, Elements, Count> in_arrays{};
  detail::follow_requests(source, inside, wanted,
                          [&]<class Holder>(const Holder& holder, const offset_range& range, auto places) {
                            if constexpr (is_packing<Holder> || unpacks_at_once<Holder, Elements>) {
                              auto counted = detail::counted_by(holder, places);
                              SEETHRU_UNROLL
                              for (std::size_t u = 0; u < Count; ++u) {
                                counted[u] = detail::as_neighbours(counted[u]);
                                if constexpr (is_unpacking<Holder>)
                                  detail::load_unpacked(holder, counted[u], to[u]);
                              }
                              if constexpr (is_packing<Holder>) detail::load_packed(holder, counted, to);
                              note(counted);
                            } else if constexpr (source_traits<Holder>::is_direct) {
                              SEETHRU_UNROLL
                              for (std::size_t u = 0; u < Count; ++u)
                                in_arrays[u].take(holder.origin.address, range, places[u]);
                              note(places);
                            } else {
                              detail::load_computed(holder, range, places, to);
                              note(places);
                            }
                          });
  detail::load_from_arrays<T>(in_arrays, to);
  return reached;
}

/// Loads all that is `wanted`, of which there must be some. `inside` is the range of the source's positions.
template <class Source, class T, int Elements, std::size_t Count>
SEETHRU_DEVICE void load_requested(const Source& source, const offset_range& inside,
                                   const requests<Count>& wanted, packed_vectors<T, Elements, Count>& to) {
  detail::with_narrowest(source, inside, wanted,
                         [&](const auto& same) { detail::load_by_turns(source, inside, same, to); });
}

/// Stores it, in a rearrangement whose elements all lie in memory.
template <rearrangement Node, class T, int Elements, std::size_t Count>
SEETHRU_DEVICE void store_requested(const Node& node, const requests<Count>& wanted,
                                    const packed_vectors<T, Elements, Count>& from) {
  detail::with_narrowest(node, {}, wanted, [&](auto left) {
    SEETHRU_NO_UNROLL
    do {  // NOLINT(cppcoreguidelines-avoid-do-while)
      array_requests<T, Elements, Count> in_arrays{};
      detail::follow_requests(
          node, {}, left, [&](const auto& holder, const offset_range& range, const requests<Count>& places) {
            SEETHRU_UNROLL
            for (std::size_t u = 0; u < Count; ++u)
              in_arrays[u].take(holder.origin.address, range, places[u]);
          });
      SEETHRU_UNROLL
      for (std::size_t u = 0; u < Count; ++u) {
        detail::store_in_array(in_arrays[u], from[u]);
        left[u] = left[u].from(larger(left[u].first, in_arrays[u].last));
      }
    } while (Elements > 1 && detail::any_wanted(left));
  });
}

}  // namespace seethru::detail
