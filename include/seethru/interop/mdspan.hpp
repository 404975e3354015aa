// Makes an mdspan work wherever a view does. It knows `std::`'s, `cuda::std::`'s and the reference one by
// their members, so it includes none of them.
#pragma once

#include <cstddef>
#include <type_traits>

#include <seethru/view/make.hpp>

namespace seethru::detail {

/// Its accessor is the default one, or converts to that.
template <class Span>
inline constexpr bool has_plain_accessor = false;
template <template <class...> class Span, class T, class Extents, class Layout, class Accessor>
  requires requires { typename Span<T, Extents, Layout>::accessor_type; }
inline constexpr bool has_plain_accessor<Span<T, Extents, Layout, Accessor>> =
    std::is_convertible_v<Accessor, typename Span<T, Extents, Layout>::accessor_type>;

template <class T>
concept strided_mdspan = requires {
  typename T::layout_type;
  requires T::is_always_strided() && has_plain_accessor<T>;
};

/// Asks the layout how it would place a small matrix.
template <class Layout, class Extents>
inline constexpr bool is_row_major = false;
template <class Layout, template <class, std::size_t...> class Extents, class Index, std::size_t... Sizes>
  requires(Layout::template mapping<Extents<Index, 3, 5>>::is_always_exhaustive())
inline constexpr bool is_row_major<Layout, Extents<Index, Sizes...>> =
    typename Layout::template mapping<Extents<Index, 3, 5>>{}.stride(0) == 5 &&
    Layout::template mapping<Extents<Index, Sizes...>>::is_always_exhaustive();

/// `layout_right` gives a dense view, and the others a strided one. Rank 0 gives one element.
template <strided_mdspan Span>
struct view_adapter<Span> {
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE static constexpr auto view(const Span& span) {
    if constexpr (rank == 0) {
      return seethru::view(span.data_handle(), 1);
    } else {
      shape<rank> extents;
      strides<rank> steps;
      for (int k = 0; k < rank; ++k) {
        extents[k] = static_cast<index_t>(span.extent(k));
        steps[k] = static_cast<index_t>(span.stride(k));
      }
      if constexpr (is_row_major<typename Span::layout_type, typename Span::extents_type>) {
        return seethru::view(span.data_handle(), extents);
      } else {
        return seethru::view(span.data_handle(), extents, steps);
      }
    }
  }

 private:
  static constexpr int rank = Span::rank();
};

}  // namespace seethru::detail
