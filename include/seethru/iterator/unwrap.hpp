// From any iterator to the source that it stands at the start of.
#pragma once

#include <seethru/source/origins.hpp>
#include <seethru/source/restride.hpp>

namespace seethru {
namespace detail {

template <class It>
concept tagged_random_access = std::convertible_to<typename std::iterator_traits<It>::iterator_category,
                                                   std::random_access_iterator_tag>;

// A variable, since HIP Clang evaluates the standard concept wrongly inside a kernel.
template <class It>
inline constexpr bool is_random_access = tagged_random_access<It> || std::random_access_iterator<It>;

template <class It>
concept thrust_pointer = requires(const It& it) {
  { it.get() } -> std::same_as<typename It::raw_pointer>;
};

template <class A, class B>
inline constexpr bool same_template = false;
template <template <class...> class Template, class... As, class... Bs>
inline constexpr bool same_template<Template<As...>, Template<Bs...>> = true;

/// A Thrust vector's iterator, told from its other adaptors of a pointer without including Thrust.
template <class It>
concept thrust_vector_iterator =
    requires(const It& it) { requires same_template<It, decltype(make_normal_iterator(it))>; };

/// Volatile elements must not be loaded in vectors or copied aside, so they stay foreign.
template <class It>
inline constexpr bool is_contiguous =
    std::contiguous_iterator<It> && !std::is_volatile_v<std::remove_reference_t<std::iter_reference_t<It>>>;

template <class T>
SEETHRU_INLINE constexpr leaf<memory<T>> memory_at(T* address) {
  return {{address}};
}

/// Opens our iterators and views to the library.
struct access {
  template <class Holder>
  SEETHRU_INLINE static constexpr auto source(const Holder& holder) -> decltype(holder.source()) {
    return holder.source();
  }
};

SEETHRU_ANY_CALLEE
template <class It>
SEETHRU_INLINE constexpr auto source_of(const It& it) {
  if constexpr (requires { access::source(it); }) {
    return access::source(it);
  } else if constexpr (is_contiguous<It> && std::is_pointer_v<It>) {
    return detail::memory_at(it);
  } else if constexpr (thrust_pointer<It>) {
    return detail::memory_at(it.get());
  } else if constexpr (thrust_vector_iterator<It>) {
    return detail::source_of(it.base());
  } else if constexpr (is_contiguous<It>) {
    return detail::memory_at(std::to_address(it));
  } else {
    return leaf<foreign<It>>{{held<It>(it)}};
  }
}

template <class It>
using source_t = decltype(detail::source_of(std::declval<const It&>()));

}  // namespace detail

/// A random-access iterator by C++20's concept or by C++17's tag.
template <class It>
concept random_access = detail::is_random_access<It>;  // seethru: pass a random-access iterator

}  // namespace seethru
