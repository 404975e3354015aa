// The rearrangements between words and their fields of `Width` bits, lowest first.
#pragma once

#include <seethru/source/rearrangement.hpp>

namespace seethru::detail {

template <class Kind, int Width>
struct bits_kind : plain_kind<Kind> {
  static constexpr bool rearranges = true;
  static constexpr int width = Width;
  static constexpr unsigned mask = (1U << static_cast<unsigned>(Width)) - 1;

  template <class Function, class... References>
  using reference = std::uint8_t;

  template <class Function, class... References>
  SEETHRU_FN static constexpr use use_of(std::size_t /*child*/, use how) {
    return only_read(how);
  }
};

/// The table has the words.
template <int Width>
struct unpacking_kind : bits_kind<unpacking_kind<Width>, Width> {
  template <class Word>
  static constexpr int fields = 8 * sizeof(Word) / Width;

  template <class Word>
  SEETHRU_INLINE static constexpr std::uint8_t field_of(Word word, index_t position) {
    const auto field = static_cast<unsigned>(position) % fields<Word>;
    return static_cast<std::uint8_t>((word >> (field * Width)) & unpacking_kind::mask);
  }

  template <class Reference, class Position, class Count, class Source>
  SEETHRU_INLINE static constexpr std::uint8_t at(no_function /*f*/, const Position& position,
                                                  const Count& count, const table<Source>& words) {
    using word = source_value_t<Source>;
    const index_t field = count.at(position);
    const auto place = static_cast<index_t>(static_cast<std::uint64_t>(field) / fields<word>);
    return field_of<word>(detail::read(words.source, place), field);
  }
};

/// The table has the fields, as bytes that are already in range, and whole bytes' worth of them.
template <int Width>
struct packing_kind : bits_kind<packing_kind<Width>, Width> {
  static constexpr int fields = 8 / Width;

  template <class Reference, class Position, class Count, class Source>
  SEETHRU_INLINE static constexpr std::uint8_t at(no_function /*f*/, const Position& position,
                                                  const Count& count, const table<Source>& data) {
    const index_t first = count.at(position) * fields;
    unsigned byte = 0;
    SEETHRU_UNROLL
    for (int k = 0; k < fields; ++k) byte |= unsigned{detail::read(data.source, first + k)} << (k * Width);
    return static_cast<std::uint8_t>(byte);
  }
};

/// What `pack_bits` keeps of an element.
template <int Width>
struct to_field {
  SEETHRU_CALL_OPERATOR(template <class T>, (const T& x),
                        static_cast<std::uint8_t>(static_cast<unsigned>(x) & packing_kind<Width>::mask))
};

template <>
struct to_field<1> {
  SEETHRU_CALL_OPERATOR(template <class T>, (const T& x),
                        static_cast<std::uint8_t>(static_cast<bool>(static_cast<working_t<T>>(x))))
};

template <class Source>
inline constexpr bool is_unpacking = false;
template <int Width, class... Parts>
inline constexpr bool is_unpacking<node<unpacking_kind<Width>, Parts...>> = true;

template <class Source>
inline constexpr bool is_packing = false;
template <int Width, class... Parts>
inline constexpr bool is_packing<node<packing_kind<Width>, Parts...>> = true;

}  // namespace seethru::detail
