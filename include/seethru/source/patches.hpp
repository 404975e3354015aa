// The rearrangement whose elements are patches. Its count is the row-major position of a patch's first
// element.
#pragma once

#include <seethru/meta/patch.hpp>
#include <seethru/source/rearrangement.hpp>

namespace seethru::detail {

/// A patch is `rows` of `width` elements that are neighbours in its table.
template <index_t... Sizes>
struct patch_rule {
  static constexpr int rank = sizeof...(Sizes);
  static constexpr int width = static_cast<int>(array<index_t, rank>{{Sizes...}}[rank - 1]);
  static constexpr int height = static_cast<int>(array<index_t, rank>{{Sizes...}}[0]);
  static constexpr int rows = static_cast<int>((Sizes * ...)) / width;

  per_axis<rank> strides{};  ///< In the table, for each axis of a patch.

  SEETHRU_INLINE static constexpr per_axis<rank> sizes() { return {{Sizes...}}; }

  /// From a patch's first element to the first of one of its rows.
  SEETHRU_INLINE constexpr index_t to_row(int row) const {
    constexpr int lengths[] = {Sizes...};
    index_t offset = 0;
    SEETHRU_UNROLL
    for (int k = rank - 2; k >= 0; row /= lengths[k--]) offset += row % lengths[k] * strides[k];
    return offset;
  }

  /// The patch of `element(row, column)`. Only a small one can stay in registers, and only if its code is
  /// unrolled.
  template <class T, bool Unrolls = (rows * width <= 128), class Element>
  SEETHRU_INLINE static constexpr patch<T, Sizes...> made_of(const Element& element) {
    if constexpr (!Unrolls && std::default_initializable<T> && plain_bytes<T>) {
      patch<T, Sizes...> made;
      SEETHRU_NO_UNROLL
      for (int k = 0; k < rows * width; ++k) detail::replace(made[k], element(k / width, k % width));
      return made;
    } else {
      return listed<T>(element, std::make_integer_sequence<int, rows * width>{});
    }
  }

 private:
  SEETHRU_ANY_CALLEE
  template <class T, class Element, int... Ks>
  SEETHRU_INLINE static constexpr patch<T, Sizes...> listed(const Element& element,
                                                            std::integer_sequence<int, Ks...> /*positions*/) {
    return {{element(Ks / width, Ks % width)...}};
  }
};

/// The element function of `made_of`, for a flat source.
template <class Rule, class Source>
struct patch_reader {
  const Rule& rule;
  const Source& source;
  index_t corner;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE constexpr source_value_t<Source> operator()(int row, int column) const {
    return detail::read(source, corner + rule.to_row(row) + column);
  }
};

template <index_t... Sizes>
struct patch_kind : plain_kind<patch_kind<Sizes...>> {
  static constexpr bool rearranges = true;

  template <class Rule, class Count, class Element>
  using reference = patch<value_t<Element>, Sizes...>;

  template <class Rule, class Count, class Element>
  SEETHRU_FN static constexpr use use_of(std::size_t /*child*/, use how) {
    return only_read(how);
  }

  SEETHRU_ANY_CALLEE
  template <class Reference, class Rule, class Position, class Count, class Source>
  SEETHRU_INLINE static constexpr Reference at(const Rule& rule, const Position& position, const Count& count,
                                               const table<Source>& data) {
    return Rule::template made_of<source_value_t<Source>>(
        patch_reader<Rule, Source>{rule, data.source, count.at(position)});
  }
};

template <class Source>
inline constexpr bool is_patches = false;
template <index_t... Sizes, class... Parts>
inline constexpr bool is_patches<node<patch_kind<Sizes...>, Parts...>> = true;

}  // namespace seethru::detail
