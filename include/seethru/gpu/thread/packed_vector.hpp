// A vector as words, since small elements would otherwise take a register each, and how it moves to and from
// an array when its place is known only at run time.
#pragma once

#include <seethru/gpu/thread/words.hpp>
#include <seethru/program/operand_traits.hpp>
#include <seethru/program/requests.hpp>
#include <seethru/tuning/kernels.hpp>

namespace seethru::detail {

template <class T, int Elements>
struct packed_vector {
  static constexpr int size = sizeof(T);
  static constexpr int bytes = ((size * Elements) + 3) & -4;

  words<bytes> held{};

  SEETHRU_DEVICE raw<T> get(int k) const {
    raw<T> element;
    if constexpr (size == 1) {
      element.part[0] = byte_of(held[k / 4], k % 4);
    } else {
      detail::copy_bytes(&element, reinterpret_cast<const char*>(&held) + (k * size), size);
    }
    return element;
  }

  SEETHRU_DEVICE void set(int k, const void* element) {
    if constexpr (size <= 2) {
      unsigned_t<size> bits = 0;
      detail::copy_bytes(&bits, element, size);
      const unsigned place = 4 * (k * size % 4);
      const unsigned digits =
          (0x3210U & ~((size == 1 ? 0xfU : 0xffU) << place)) | ((size == 1 ? 4U : 0x54U) << place);
      held[k * size / 4] = select_bytes(held[k * size / 4], bits, digits);
    } else {
      detail::copy_bytes(reinterpret_cast<char*>(&held) + (k * size), element, size);
    }
  }

  /// Takes the elements of `other` from number `first` on.
  SEETHRU_DEVICE void set_from(int first, const words<bytes>& other) {
    if (first == 0) {
      held = other;
      return;
    }
    SEETHRU_UNROLL
    for (int w = 0; w < bytes / 4; ++w) {
      const int kept = (first * size) - (4 * w);
      const std::uint32_t later = size % 4 == 0 ? ~0U : ~0U << (8 * clamped(kept, 0, 3));
      const std::uint32_t fresh = kept >= 4 ? 0 : later;
      held[w] = (held[w] & ~fresh) | (other[w] & fresh);
    }
  }
};

template <class T, int Elements, std::size_t Count>
using packed_vectors = array<packed_vector<T, Elements>, Count>;

/// Where some elements of a vector lie in an array.
template <class T, int Elements>
struct array_request {
  static constexpr int size = sizeof(T);
  static constexpr int width = power_of_two_up_to(smaller(size * Elements, widest_access));
  static constexpr bool may_be_wide = width >= 4 && width > alignof(T);

  T* start = nullptr;  ///< Of element 0.
  index_t step = 1;
  int first = 0;
  int last = 0;
  bool is_wide = false;  ///< The aligned chunks that hold the whole vector are all in the array.

  /// Takes the place of this one, unless it is empty. Its offsets are from `address`, and those `inside`
  /// exist.
  SEETHRU_DEVICE void take(T* address, const offset_range& inside, const request<>& wanted) {
    if (wanted.empty()) return;
    *this = {address + wanted.at(0), wanted.step, wanted.first, wanted.last};
    is_wide = may_be_wide && step == 1 && has_room(inside, wanted.at(0), Elements);
  }

  SEETHRU_DEVICE bool is_whole_at(int alignment) const {
    return last - first == Elements && step == 1 && detail::misalignment(start, alignment) == 0;
  }

  SEETHRU_DEVICE bool has(int k) const {
    if constexpr (Elements < 32) return (((1U << last) - (1U << first)) & (1U << k)) != 0;
    return first <= k && k < last;
  }

  /// Whether the aligned chunks that hold `count` elements from `offset` on are all `inside`.
  SEETHRU_DEVICE static bool has_room(const offset_range& inside, index_t offset, int count) {
    constexpr int margin = static_cast<int>(ceil_div(width - 1, size));
    return is_within(offset - inside.lowest - margin,
                     larger(inside.highest - inside.lowest + 2 - count - (2 * margin), 0));
  }
};

template <class T, int Elements, std::size_t Count>
using array_requests = array<array_request<T, Elements>, Count>;

/// Loads the requests that are wide, wherever they start.
template <class T, int Elements, std::size_t Count>
SEETHRU_DEVICE void load_shifted(const array_requests<const T, Elements, Count>& from,
                                 packed_vectors<T, Elements, Count>& to) {
  constexpr int width = array_request<T, Elements>::width;
  constexpr int bytes = packed_vector<T, Elements>::bytes;
  constexpr int chunks = static_cast<int>(ceil_div(bytes, width)) + 1;
  words<chunks * width> windows[Count] = {};
  SEETHRU_UNROLL
  for (std::size_t u = 0; u < Count; ++u) {
    const auto shift = static_cast<int>(detail::misalignment(from[u].start, width));
    const auto* const window = reinterpret_cast<const unsigned char*>(from[u].start) - shift;
    SEETHRU_UNROLL
    for (int c = 0; c < chunks; ++c) {
      if (from[u].is_wide && c * width < shift + static_cast<int>(sizeof(T) * Elements))
        detail::load_chunks<width, width>(windows[u].data() + (c * width / 4), window + (c * width));
    }
  }
  SEETHRU_UNROLL
  for (std::size_t u = 0; u < Count; ++u) {
    if (!from[u].is_wide) continue;
    words<bytes + width> needed;
    SEETHRU_UNROLL
    for (int w = 0; w < (bytes + width) / 4; ++w) needed[w] = windows[u][w];
    to[u].set_from(from[u].first, detail::shifted<width, bytes, alignof(T)>(
                                      needed, detail::misalignment(from[u].start, width)));
  }
}

/// Gives `to[k]` each element of a request.
template <class T, int Elements>
SEETHRU_DEVICE void load_loose(const array_request<const T, Elements>& from, raw<T>* to) {
  SEETHRU_UNROLL
  for (int k = 0; k < Elements; ++k) {
    if (from.has(k)) detail::copy_pieces<T>(to + k, from.start + (k * from.step));
  }
}

/// The same straight into a vector, for elements that fill their registers.
template <class T, int Elements>
SEETHRU_DEVICE void load_in_place(const array_request<const T, Elements>& from,
                                  packed_vector<T, Elements>& to) {
  SEETHRU_UNROLL
  for (int k = 0; k < Elements; ++k) {
    raw<T> element = to.get(k);
    if (from.has(k)) detail::copy_pieces<T>(&element, from.start + (k * from.step));
    to.set(k, &element);
  }
}

/// Loads the requests that are not wide. Small elements wait in registers of their own, so that many loads
/// overlap.
template <class T, int Elements, std::size_t Count>
SEETHRU_DEVICE void load_by_elements(const array_requests<const T, Elements, Count>& from,
                                     packed_vectors<T, Elements, Count>& to) {
  constexpr bool fills_words = sizeof(T) % 4 == 0;
  constexpr auto together = power_of_two_up_to(clamped(kernel_tuning::loose_elements / Elements, 1, Count));
  const auto is_left = [&](std::size_t u) { return !from[u].is_wide && from[u].first < from[u].last; };
  SEETHRU_UNROLL
  for (std::size_t earlier = 0; earlier < Count; earlier += together) {
    raw<T> loose[together][Elements] = {};
    SEETHRU_UNROLL
    for (std::size_t u = earlier; u < earlier + together; ++u) {
      if (is_left(u))
        fills_words ? detail::load_in_place<T>(from[u], to[u])
                    : detail::load_loose<T>(from[u], loose[u - earlier]);
    }
    SEETHRU_UNROLL
    for (std::size_t u = earlier; u < earlier + together; ++u) {
      if (fills_words || !is_left(u)) continue;
      packed_vector<T, Elements> made;
      SEETHRU_UNROLL
      for (int k = 0; k < Elements; ++k) made.set(k, &loose[u - earlier][k]);
      to[u].set_from(from[u].first, made.held);
    }
  }
}

/// Earlier elements of each vector stay as they are, and later ones may be spoilt.
template <class T, int Elements, std::size_t Count>
SEETHRU_DEVICE void load_from_arrays(const array_requests<const T, Elements, Count>& from,
                                     packed_vectors<T, Elements, Count>& to) {
  if constexpr (array_request<T, Elements>::may_be_wide) detail::load_shifted<T>(from, to);
  detail::load_by_elements<T>(from, to);
}

/// A whole vector goes in the widest pieces, up to `Width`, that its alignment allows.
template <class T, int Elements, int Width = operand_traits{sizeof(T)}.width(Elements)>
SEETHRU_DEVICE void store_in_array(const array_request<T, Elements>& to,
                                   const packed_vector<T, Elements>& from) {
  if constexpr (Width >= 4 && Width > alignof(T)) {
    if (to.is_whole_at(Width))
      return detail::store_chunks<Width, sizeof(T) * Elements>(to.start, from.held.data());
    detail::store_in_array<T, Elements, Width / 2>(to, from);
  } else if (to.first < to.last) {
    SEETHRU_UNROLL
    for (int k = 0; k < Elements; ++k) {
      const raw<T> element = from.get(k);
      if (to.has(k)) detail::copy_pieces<T>(to.start + (k * to.step), &element);
    }
  }
}

}  // namespace seethru::detail
