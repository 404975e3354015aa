// What all tuple-likes share, ours and the standard's: element access and comparison.
#pragma once

#include <seethru/meta/number.hpp>
#include <seethru/platform/error.hpp>

namespace seethru {

/// Has `std::tuple_size` and a `get<I>`: our array, tuple, key_value_pair and picks, and others' too.
template <class T>
concept tuple_like = requires { std::tuple_size<std::remove_cvref_t<T>>::value; };  // NOLINT(*-type-traits)

namespace detail {

template <class T>
inline constexpr std::size_t size_of_tuple = std::tuple_size_v<std::remove_cvref_t<T>>;
template <class T>
using indices_of = std::make_index_sequence<size_of_tuple<T>>;

template <class T, std::size_t Size>
concept tuple_of_size = tuple_like<T> && size_of_tuple<T> == Size;

/// One of ours: it has `template <size_t I> static element(self)`.
template <class T>
concept own_tuple = std::remove_cvref_t<T>::is_seethru_tuple;

template <class T>
inline constexpr bool is_std_pair = false;
template <class A, class B>
inline constexpr bool is_std_pair<std::pair<A, B>> = true;

template <class T>
inline constexpr bool is_std_container = false;
template <class... Ts>
inline constexpr bool is_std_container<std::tuple<Ts...>> = true;
template <class T, std::size_t N>
inline constexpr bool is_std_container<std::array<T, N>> = true;

}  // namespace detail

template <std::size_t Nth, detail::own_tuple Tuple>
SEETHRU_INLINE constexpr decltype(auto) get(Tuple&& tuple) {
  static_assert(Nth < detail::size_of_tuple<Tuple>, "seethru: get's index is past the last element");
  return std::remove_cvref_t<Tuple>::template element<Nth>(std::forward<Tuple>(tuple));
}

namespace detail {

/// `get<I>` of anyone's tuple-like.
SEETHRU_ANY_CALLEE
template <std::size_t Nth, class Tuple>
SEETHRU_INLINE constexpr decltype(auto) element(Tuple&& tuple) {
  if constexpr (is_std_pair<std::remove_cvref_t<Tuple>> && Nth == 0) {
    return (std::forward<Tuple>(tuple).first);  // std::get is host-only under nvcc
  } else if constexpr (is_std_pair<std::remove_cvref_t<Tuple>>) {
    return (std::forward<Tuple>(tuple).second);
  } else if constexpr (own_tuple<Tuple>) {
    return std::remove_cvref_t<Tuple>::template element<Nth>(std::forward<Tuple>(tuple));
  } else if constexpr (requires { std::forward<Tuple>(tuple).template get<Nth>(); }) {
    return std::forward<Tuple>(tuple).template get<Nth>();
  } else {
#if SEETHRU_STD_IS_HOST_ONLY && SEETHRU_DEVICE_PASS
    if (is_std_container<std::remove_cvref_t<Tuple>> && !__builtin_is_constant_evaluated()) {
      stop("std::array and std::tuple need --expt-relaxed-constexpr in a kernel");
      __trap();
    }
#endif
    return get<Nth>(std::forward<Tuple>(tuple));
  }
}

template <std::size_t Nth, class Tuple>
using element_t = decltype(detail::element<Nth>(std::declval<Tuple>()));

template <class A, class B>
concept comparable_tuples =
    (own_tuple<A> || own_tuple<B>) && tuple_like<A> && tuple_of_size<B, size_of_tuple<A>>;

SEETHRU_ANY_CALLEE
template <class A, class B, std::size_t... Is>
SEETHRU_INLINE constexpr bool all_equal(const A& a, const B& b, std::index_sequence<Is...> /*indices*/) {
  return (static_cast<bool>(detail::element<Is>(a) == detail::element<Is>(b)) && ...);
}

SEETHRU_ANY_CALLEE
template <std::size_t Nth, class A, class B>
SEETHRU_INLINE constexpr bool less_from([[maybe_unused]] const A& a, [[maybe_unused]] const B& b) {
  if constexpr (Nth == size_of_tuple<A>) {
    return false;
  } else {
    if (detail::element<Nth>(a) < detail::element<Nth>(b)) return true;
    return !(detail::element<Nth>(b) < detail::element<Nth>(a)) && detail::less_from<Nth + 1>(a, b);
  }
}

}  // namespace detail

// Lexicographic. Written out because `<=>` does not compile in an nvcc kernel.
template <class A, class B>
  requires detail::comparable_tuples<A, B>
SEETHRU_INLINE constexpr bool operator==(const A& a, const B& b) {
  return detail::all_equal(a, b, detail::indices_of<A>{});
}
template <class A, class B>
  requires detail::comparable_tuples<A, B>
SEETHRU_INLINE constexpr bool operator<(const A& a, const B& b) {
  return detail::less_from<0>(a, b);
}
template <class A, class B>
  requires detail::comparable_tuples<A, B>
SEETHRU_INLINE constexpr bool operator>(const A& a, const B& b) {
  return detail::less_from<0>(b, a);
}
template <class A, class B>
  requires detail::comparable_tuples<A, B>
SEETHRU_INLINE constexpr bool operator<=(const A& a, const B& b) {
  return !detail::less_from<0>(b, a);
}
template <class A, class B>
  requires detail::comparable_tuples<A, B>
SEETHRU_INLINE constexpr bool operator>=(const A& a, const B& b) {
  return !detail::less_from<0>(a, b);
}

}  // namespace seethru

#if SEETHRU_NVRTC
// Structured bindings look in the real `std`.
template <seethru::detail::own_tuple T>
struct std::tuple_size<T> : cuda::std::tuple_size<T> {};
template <size_t Nth, seethru::detail::own_tuple T>
struct std::tuple_element<Nth, T> : cuda::std::tuple_element<Nth, T> {};
#endif
