// Radix keys: unsigned integers that compare as the numbers that they are made from.
#pragma once

#include <seethru/meta/reference.hpp>
#include <seethru/platform/bytes.hpp>

namespace seethru::detail {

inline constexpr int widest_key_bits = 128;

/// An unsigned integer of 128 bits, which SYCL's kernels do not have.
struct wide_key {
  std::uint64_t low;
  std::uint64_t high;

  wide_key() = default;
  SEETHRU_INLINE constexpr explicit wide_key(std::uint64_t lower, std::uint64_t upper = 0)
      : low(lower), high(upper) {}
  SEETHRU_INLINE constexpr explicit operator std::uint32_t() const { return static_cast<std::uint32_t>(low); }

  SEETHRU_INLINE constexpr wide_key operator~() const { return wide_key(~low, ~high); }
  SEETHRU_INLINE constexpr wide_key operator|(wide_key b) const {
    return wide_key(low | b.low, high | b.high);
  }
  SEETHRU_INLINE constexpr wide_key operator&(wide_key b) const {
    return wide_key(low & b.low, high & b.high);
  }
  SEETHRU_INLINE constexpr wide_key operator^(wide_key b) const {
    return wide_key(low ^ b.low, high ^ b.high);
  }
  SEETHRU_INLINE constexpr bool operator==(wide_key b) const { return low == b.low && high == b.high; }
  SEETHRU_INLINE constexpr bool operator<(wide_key b) const {
    return high == b.high ? low < b.low : high < b.high;
  }

  SEETHRU_INLINE constexpr wide_key operator<<(int bits) const {
    if (bits >= 64) return wide_key(0, low << (bits - 64));
    return wide_key(low << bits, (high << bits) | (low >> 1U >> (63 - bits)));
  }
  SEETHRU_INLINE constexpr wide_key operator>>(int bits) const {
    if (bits >= 64) return wide_key(high >> (bits - 64));
    return wide_key((low >> bits) | (high << 1U << (63 - bits)), high >> bits);
  }
};

/// The narrowest type for a key of so many bits.
template <int Bits>
using radix_key_t = std::conditional_t<(Bits <= 32), unsigned_t<(Bits + 7) / 8>,
                                       std::conditional_t<(Bits <= 64), std::uint64_t, wide_key>>;

/// The key whose lowest `bits` are set.
template <class Key>
SEETHRU_INLINE constexpr Key lowest_bits(int bits) {
  return bits == 0
             ? Key(0)
             : static_cast<Key>(static_cast<Key>(~Key(0)) >> (static_cast<int>(8 * sizeof(Key)) - bits));
}

template <class Key>
SEETHRU_INLINE constexpr unsigned digit_of(Key key, int shift, int bits) {
  return static_cast<std::uint32_t>(key >> shift) & ((1U << bits) - 1);
}

/// The same for a whole byte, which takes fewer instructions.
template <class Key>
SEETHRU_INLINE unsigned byte_of_key(Key key, int which) {
  if constexpr (sizeof(Key) <= 4) {
    return byte_of(key, which);
  } else {
    return byte_of(static_cast<std::uint32_t>(key >> (8 * (which & ~3))), which & 3);
  }
}

/// How many bits are left of a key without its leading zeros.
template <class Key>
SEETHRU_INLINE int significant_bits(Key key) {
  if constexpr (std::same_as<Key, wide_key>) {
    return key.high != 0 ? 64 + detail::significant_bits(key.high) : detail::significant_bits(key.low);
  } else {
    return key != 0 ? detail::highest_bit(key) + 1 : 0;
  }
}

/// One key from several that are compared in turn. `Bits` are their widths.
template <int... Bits, class... Parts>
SEETHRU_INLINE constexpr auto joined_key(Parts... parts) {
  using key = radix_key_t<(Bits + ...)>;
  key joined(0);
  int left = (Bits + ...);
  ((joined = static_cast<key>(joined | (key(parts) << (left -= Bits)))), ...);
  return joined;
}

/// The width of that key, or 0 if a part has none or they are too wide.
template <int... Bits>
inline constexpr int joined_bits =
    ((Bits > 0) && ...) && (0 + ... + Bits) <= widest_key_bits ? (0 + ... + Bits) : 0;

/// Keys of the type `T`. `of(x)` has so many `bits`, which are 0 where there is no such function. If it
/// `is_invertible`, then `inverse(of(x))` has the bits of each `x` that `is_exact`.
template <class T>
struct radix_traits {
  static constexpr int bits = 0;
  static constexpr bool is_invertible = false;
};

template <class T>
concept plain_enum = std::is_enum_v<T> && !requires(T x) { operator<(x, x); };

template <class T>
  requires built_in_integer<T> || plain_enum<T>
struct radix_traits<T> {
  using holder = std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>, std::type_identity<T>>;
  using integer = typename holder::type;
  static constexpr int bits = std::same_as<T, bool> ? 1 : 8 * sizeof(T);
  static constexpr bool is_invertible = !integer_128<integer>;
  using key = radix_key_t<bits>;

  SEETHRU_INLINE static key of(T x) {
    if constexpr (integer_128<integer>) {
      const auto wide = static_cast<integer>(x);
      return key(static_cast<std::uint64_t>(wide), static_cast<std::uint64_t>(wide >> 64U)) ^ sign();
    } else {
      return static_cast<key>(static_cast<key>(x) ^ sign());
    }
  }
  SEETHRU_INLINE static bool is_exact(T /*x*/) { return true; }
  SEETHRU_INLINE static T inverse(key k) { return static_cast<T>(static_cast<integer>(k ^ sign())); }

 private:
  SEETHRU_INLINE static constexpr key sign() {
    return static_cast<key>(key(std::is_signed_v<integer> || std::same_as<integer, __int128_t> ? 1 : 0)
                            << (bits - 1));
  }
};

/// Both zeros have the middle key, and every NaN has the highest.
template <class T>
  requires one_of<T, float, double> || half_precision<T>
struct radix_traits<T> {
  static constexpr int bits = 8 * sizeof(T);
  static constexpr bool is_invertible = true;
  using key = radix_key_t<bits>;

  SEETHRU_INLINE static key of(const T& x) {
    // There is no branch, which a CPU would guess wrong for half of the signs.
    const key stored = bits_of(x);
    const auto negative = static_cast<key>(key{0} - (stored >> (bits - 1)));
    const auto ordered = static_cast<key>((stored ^ (negative | sign)) - negative);
    return (stored & (sign - 1)) > infinity ? detail::lowest_bits<key>(bits) : ordered;
  }
  SEETHRU_INLINE static bool is_exact(const T& x) {
    return bits_of(x) != sign && (bits_of(x) & (sign - 1)) <= infinity;
  }
  SEETHRU_INLINE static T inverse(key k) {
    const auto stored = static_cast<key>(k >= sign ? k - sign : key{0} - k);
    T x;
    detail::copy_bytes(detail::address_of(x), &stored, sizeof(T));
    return x;
  }

 private:
  static constexpr key sign = key{1} << (bits - 1);
  static constexpr int narrow_fraction_bits = brain_float<T> ? 7 : 10;
  static constexpr int wide_fraction_bits = bits == 32 ? 23 : 52;
  static constexpr key infinity = sign - (key{1} << (bits == 16 ? narrow_fraction_bits : wide_fraction_bits));

  /// By value, since a copy of bytes would hide its alignment from nvcc.
  SEETHRU_INLINE static key bits_of(T x) {
    key stored = 0;
    detail::copy_bytes(&stored, detail::address_of(x), sizeof(T));
    return stored;
  }
};

/// Any other narrow float has a format that we do not know.
template <narrow_float T>
  requires(!half_precision<T>)
struct radix_traits<T> {
  static constexpr int bits = 32;
  static constexpr bool is_invertible = false;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE static std::uint32_t of(const T& x) {
    return radix_traits<float>::of(static_cast<float>(x));
  }
};

template <class T, class Indices>
struct radix_traits_of_parts;

template <class T, std::size_t... Is>
struct radix_traits_of_parts<T, std::index_sequence<Is...>> {
  template <std::size_t Nth>
  using part = radix_traits<value_t<element_t<Nth, const T&>>>;
  static constexpr int bits = joined_bits<part<Is>::bits...>;
  static constexpr bool is_invertible = false;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE static radix_key_t<bits> of(const T& x) {
    return detail::joined_key<part<Is>::bits...>(part<Is>::of(detail::element<Is>(x))...);
  }
};

template <tuple_like T>
  requires(size_of_tuple<T> <= widest_key_bits / 8)
struct radix_traits<T> : radix_traits_of_parts<T, indices_of<T>> {};

}  // namespace seethru::detail
