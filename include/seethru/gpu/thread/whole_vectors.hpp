// Loads vectors from anywhere in a flat source, in the usual case that none crosses an edge. That takes a
// third of the instructions of `load_requested`, which handles every case.
#pragma once

#include <seethru/gpu/thread/requested.hpp>

namespace seethru::detail {

/// The bytes in one access to a vector.
template <class T, int Elements>
inline constexpr int vector_access = alignment_of(sizeof(T) * Elements);

/// Returns false if it cannot load all that is `wanted`. The requests
/// start at element 0, and have the same number of elements, which is not 0.
template <class Source, class T, int Elements, std::size_t Count>
SEETHRU_DEVICE bool try_load_whole(const Source& source, const requests<Count, int>& wanted,
                                   packed_vectors<T, Elements, Count>& to);

/// From a source whose elements all lie in arrays.
template <class Source, class T, int Elements, std::size_t Count>
SEETHRU_DEVICE bool try_load_stored(const Source& source, const requests<Count, int>& wanted,
                                    packed_vectors<T, Elements, Count>& to) {
  constexpr int width = vector_access<T, Elements>;
  const int count = wanted[0].last;
  const T* starts[Count] = {};
  int steps[Count] = {};
  int missing = static_cast<int>(Count) * count;
  detail::follow_requests(source, {}, wanted,
                          [&](const auto& holder, const offset_range& /*inside*/, const auto& places) {
                            SEETHRU_UNROLL
                            for (std::size_t u = 0; u < Count; ++u) {
                              if (places[u].empty()) continue;
                              starts[u] = holder.origin.address + places[u].front;
                              steps[u] = static_cast<int>(places[u].step);
                              missing -= steps[u] == places[u].step ? places[u].last : 0;
                            }
                          });
  if (missing != 0) return false;

  int any_step = 0;
  int faults = Elements - count;  // 0 if all can be wide.
  SEETHRU_UNROLL
  for (std::size_t u = 0; u < Count; ++u) {
    any_step |= steps[u];
    faults |= (steps[u] - 1) | static_cast<int>(detail::misalignment(starts[u], width));
  }
  const auto load_elements = [&](const auto& offset_of) {
    SEETHRU_UNROLL
    for (std::size_t u = 0; u < Count; ++u) {
      SEETHRU_UNROLL
      for (int k = 0; k < Elements; ++k) {
        raw<T> element;
        detail::copy_pieces<T>(&element, starts[u] + offset_of(u, k));
        to[u].set(k, &element);
      }
    }
  };
  if constexpr (width >= 4) {
    if (faults == 0) {
      SEETHRU_UNROLL
      for (std::size_t u = 0; u < Count; ++u)
        detail::load_chunks<width, sizeof(T) * Elements>(to[u].held.data(), starts[u]);
      return true;
    }
  }
  if (any_step == 0) {
    load_elements([](std::size_t /*u*/, int /*k*/) { return 0; });
  } else {
    load_elements([&](std::size_t u, int k) { return index_t{steps[u]} * smaller(k, count - 1); });
  }
  return true;
}

template <class Source, class T, int Elements, std::size_t Count>
SEETHRU_DEVICE bool try_load_whole([[maybe_unused]] const Source& source,
                                   [[maybe_unused]] const requests<Count, int>& wanted,
                                   [[maybe_unused]] packed_vectors<T, Elements, Count>& to) {
  if constexpr (source_traits<Source>::is_direct) {
    return detail::try_load_stored(source, wanted, to);
  } else if constexpr (is_node<Source> && !rearrangement<Source>) {
    bool are_whole = true;
    const auto fetch = [&]<class Input>(const Input& input) {
      loaded_input<Input, Elements, Count> loaded;
      are_whole = are_whole && detail::try_load_whole(input, wanted, loaded.vectors);
      return loaded;
    };
    const auto ready = detail::rewrite<use::read>(source, fetching_inputs<decltype(fetch)>{{}, fetch});
    if (are_whole) detail::compute_requested(ready, wanted, to);
    return are_whole;
  } else {
    return false;
  }
}

}  // namespace seethru::detail
