// Makes an mdspan work wherever a view does. It knows `std::`'s, `cuda::std::`'s and the reference one by
// their members, so it includes none of them.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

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

/// The default layout is `layout_right`. Nothing is assumed of any other.
template <class Span>
inline constexpr bool is_row_major = false;

template <template <class...> class Span, class T, class Extents, class Layout, class Accessor>
inline constexpr bool is_row_major<Span<T, Extents, Layout, Accessor>> =
    std::is_same_v<Layout, typename Span<T, Extents>::layout_type>;

/// `layout_right` gives a dense view, and the others a strided one. Rank 0 gives one element.
template <strided_mdspan Span>
struct view_adapter<Span> {
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE static constexpr auto view(const Span& span) {
    if constexpr (rank == 0) {
      return seethru::view(first_of(span, std::index_sequence<>{}), 1);
    } else {
      shape<rank> extents;
      strides<rank> steps;
      for (int k = 0; k < rank; ++k) {
        extents[k] = static_cast<index_t>(span.extent(k));
        steps[k] = static_cast<index_t>(span.stride(k));
      }
      if constexpr (is_row_major<Span>) {
        return seethru::view(span.data_handle(), extents);
      } else {
        return seethru::view(first_of(span, std::make_index_sequence<rank>{}), extents, steps);
      }
    }
  }

 private:
  static constexpr int rank = Span::rank();

  /// A layout may put its first element anywhere.
  SEETHRU_ANY_CALLEE
  template <std::size_t... Axes>
  SEETHRU_INLINE static constexpr auto first_of(const Span& span, std::index_sequence<Axes...> /*axes*/) {
    if (span.empty()) return span.data_handle();
    return span.data_handle() + span.mapping()(static_cast<typename Span::index_type>(0 * Axes)...);
  }
};

}  // namespace seethru::detail
