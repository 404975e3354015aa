// How an element travels in a record. A carrier's `read(place)` gives a `part` of one, and `element(part)`
// gives the element back. For parts, a carrier of keys is also a comparison, as in order/order.hpp.
#pragma once

#include <seethru/order/order.hpp>
#include <seethru/program/records.hpp>
#include <seethru/program/sort_groups.hpp>

namespace seethru::detail {

/// Larger keys and values stay where they are, and are looked up.
inline constexpr std::size_t largest_carried_key = 32;
inline constexpr std::size_t largest_carried_value = 16;

template <class T, std::size_t Largest>
concept carried_whole = plain_bytes<T> && sizeof(T) <= Largest && alignof(T) <= 16;

/// A copy that has been through memory. A compiler might otherwise fuse the product that made it with a sum
/// in the order's function, and its key would then change between the passes of a radix sort.
SEETHRU_ANY_CALLEE
template <class T>
SEETHRU_INLINE T settled(const T& value) {
  using word = unsigned_t<alignment_of(sizeof(T))>;
  word words[sizeof(T) / sizeof(word)];
  detail::copy_bytes(words, detail::address_of(value), sizeof(T));
  for (word& each : words) {
    const volatile word stored = each;
    each = stored;
  }
  plain<T> copy;
  detail::copy_bytes(detail::address_of(copy), words, sizeof(T));
  return *copy;
}

template <class Source, class Comparison>
struct element_carrier : Comparison {
  using part = source_value_t<Source>;

  Source source;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE part read(const sort_place& at) const {
    if constexpr (is_node<Source> && Comparison::bits > 0 && Comparison::calls_functions) {
      return detail::settled<part>(detail::read(source, at.position));
    } else {
      return detail::read(source, at.position);
    }
  }
  SEETHRU_INLINE static const part& element(const part& carried) { return carried; }
};

/// Carries only the radix key, for a call that does not need the elements themselves.
template <class Source, class Comparison>
struct radix_carrier {
  static constexpr int bits = Comparison::bits;
  static constexpr bool is_invertible = false;
  using part = radix_key_t<bits>;

  Comparison comparison;
  Source source;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE part read(const sort_place& at) const {
    return comparison.radix(detail::read(source, at.position));
  }
  SEETHRU_INLINE static bool less(part a, part b) { return a < b; }
  SEETHRU_INLINE static part radix(part carried) { return carried; }
};

template <class Key>
struct key_and_position {
  Key key;
  index_t position;
};

/// The source must stay as it is until the last element has been written. A radix key goes along if there is
/// one, so that only then need anything be looked up.
template <class Source, class Comparison>
struct position_carrier {
  static constexpr int bits = Comparison::bits;
  static constexpr bool is_invertible = false;
  using part = std::conditional_t<(bits > 0), key_and_position<radix_key_t<bits>>, index_t>;

  Comparison comparison;
  Source source;
  index_t size;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE part read(const sort_place& at) const {
    if constexpr (bits > 0) {
      return {comparison.radix(detail::read(source, at.position)), at.position};
    } else {
      return at.position;
    }
  }

  /// Under bad offsets a record may hold anything, and must still not lead outside.
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE read_t<Source> element(const part& carried) const {
    if constexpr (bits > 0) {
      return detail::read(source, clamped(carried.position, 0, size - 1));
    } else {
      return detail::read(source, clamped(carried, 0, size - 1));
    }
  }

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE bool less(const part& a, const part& b) const {
    if constexpr (bits > 0) {
      return radix(a) < radix(b);
    } else {
      return comparison.less(element(a), element(b));
    }
  }
  SEETHRU_INLINE static radix_key_t<bits> radix(const part& carried) { return carried.key; }
};

/// Each element's rank before the sort.
template <class Index>
struct rank_carrier {
  using part = Index;

  SEETHRU_INLINE static part read(const sort_place& at) { return static_cast<part>(at.rank); }
  SEETHRU_INLINE static index_t element(part carried) { return static_cast<index_t>(carried); }
};

struct no_carrier {
  using part = valueless;

  SEETHRU_INLINE static part read(const sort_place& /*at*/) { return {}; }
};

/// Whether keys are best reduced to radix keys, given whether the elements are needed afterwards.
template <class T, class Comparison, bool NeedsElements>
inline constexpr bool carries_radix_keys =
    !NeedsElements && Comparison::bits > 0 &&
    (sizeof(radix_key_t<Comparison::bits>) <= sizeof(T) || !carried_whole<T, largest_carried_key>);

template <class T, class Comparison, bool NeedsElements, std::size_t Largest>
inline constexpr bool carries_positions =
    !carries_radix_keys<T, Comparison, NeedsElements> && !carried_whole<T, Largest>;

/// The best carrier for the `size` elements of a flat source.
template <bool NeedsElements, std::size_t Largest = largest_carried_key, class Source, class Comparison>
auto carrier_of(const Source& source, [[maybe_unused]] index_t size, const Comparison& comparison) {
  using element = source_value_t<Source>;
  if constexpr (carries_radix_keys<element, Comparison, NeedsElements>) {
    return radix_carrier<Source, Comparison>{comparison, source};
  } else if constexpr (carries_positions<element, Comparison, NeedsElements, Largest>) {
    return position_carrier<Source, Comparison>{comparison, source, size};
  } else {
    return element_carrier<Source, Comparison>{comparison, source};
  }
}

}  // namespace seethru::detail
