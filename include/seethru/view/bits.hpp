// Views between words and their bits, in Arrow's order: the lowest first.
#pragma once

#include <seethru/source/bits.hpp>
#include <seethru/view/rearrange.hpp>

namespace seethru::detail {

template <int Width>
concept field_width = Width == 1 || Width == 2 || Width == 4;

template <class T>
concept unsigned_word = (std::unsigned_integral<T> && !std::same_as<T, bool>) || std::same_as<T, __uint128_t>;

template <class T, int Width>
concept packs_into =
    integer<T> || std::is_enum_v<T> || (Width == 1 && std::constructible_from<bool, working_t<T>>);

namespace no_adl::inline SEETHRU_CHECKS {

/// The fields of `Width` bits in each element, as bytes. The last axis grows.
template <int Width = 1, viewable View>
  requires field_width<Width> && unsigned_word<view_value_t<View>>
SEETHRU_INLINE constexpr auto unpack_bits(View&& words) {
  using kind = unpacking_kind<Width>;
  constexpr int fields = kind::template fields<view_value_t<View>>;
  const auto inner = seethru::view(std::forward<View>(words));
  auto extents = inner.shape();
  index_t& length = extents[view_t<View>::rank - 1];
  require(length <= largest_index / fields, "unpack_bits: the last extent overflows", ": it was ", length);
  length *= fields;
  return detail::rearranged_view<kind, std::uint8_t>(no_function{}, detail::checked(extents), largest_index,
                                                     inner);
}

template <int Width = 1, viewable View>
  requires(!field_width<Width> || !unsigned_word<view_value_t<View>>)
void unpack_bits(View&&) = delete;  // seethru: give unsigned integers, and a width of 1, 2 or 4

/// Bytes that hold `Width` bits of each element: whether it is nonzero, or else its lowest. The last axis
/// shrinks, and ends in zeros.
template <int Width = 1, viewable View>
  requires field_width<Width> && packs_into<view_value_t<View>, Width>
SEETHRU_INLINE constexpr auto pack_bits(View&& elements) {
  using kind = packing_kind<Width>;
  constexpr int last = view_t<View>::rank - 1;
  const auto fields = seethru::map(to_field<Width>{}, std::forward<View>(elements));
  axis_list<last + 1> spare;
  spare[last] = -fields.shape()[last] & (kind::fields - 1);
  const auto whole = no_adl::pad(fields, axis_list<last + 1>(), spare);
  auto extents = whole.shape();
  extents[last] /= kind::fields;
  return detail::rearranged_view<kind, std::uint8_t>(no_function{}, extents, largest_index, whole);
}

template <int Width = 1, viewable View>
  requires(!field_width<Width> || !packs_into<view_value_t<View>, Width>)
void pack_bits(View&&) = delete;  // seethru: the width must be 1, or for integers 2 or 4

}  // namespace no_adl::inline SEETHRU_CHECKS
}  // namespace seethru::detail
