// References, the proxies that stand in for them, and their values.
#pragma once

#include <seethru/meta/tuple_like.hpp>
#include <seethru/platform/half.hpp>
#include <seethru/platform/intrinsics.hpp>

namespace seethru::detail {

template <class T>
concept names_its_value = requires { typename T::proxied_value; };

template <class T>
inline constexpr bool holds_references = false;
template <template <class...> class Tuple, class... Ts>
  requires tuple_like<Tuple<Ts...>>
inline constexpr bool holds_references<Tuple<Ts...>> =
    ((std::is_reference_v<Ts> || names_its_value<Ts> || holds_references<Ts>) || ...);

/// An object that refers to elements stored elsewhere, so that a copy of it is no snapshot.
template <class T>
concept proxy = names_its_value<T> || holds_references<T>;

template <class T>
concept reference_like = std::is_reference_v<T> || proxy<std::remove_cv_t<T>>;

/// A reference, or a proxy with no value inside: what is reached through it outlives it.
template <class T>
concept refers_only = std::is_lvalue_reference_v<T> || T::holds_no_value;

template <class T>
struct value_of : std::type_identity<T> {};

/// The value that a reference stands for. A proxy of ours says so through its member `proxied_value`.
template <class T>
using value_t = typename value_of<std::remove_cvref_t<T>>::type;

template <names_its_value T>
struct value_of<T> : std::type_identity<typename T::proxied_value> {};
template <template <class...> class Tuple, class... Ts>
  requires(holds_references<Tuple<Ts...>> && !names_its_value<Tuple<Ts...>>)
struct value_of<Tuple<Ts...>> : std::type_identity<Tuple<value_t<Ts>...>> {};

/// How a tuple-like is handed on to be read: a temporary may be moved from, but not what a proxy refers to.
template <class T>
using forwarded_t = std::conditional_t<std::is_lvalue_reference_v<T>, const std::remove_reference_t<T>&, T&&>;

/// Copyable by `memcpy`, though perhaps not assignable: a capturing lambda, a `std::pair`.
template <class T>
concept plain_bytes = (std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>) ||
                      half_pair<std::remove_cv_t<T>>;

/// A copy of its bytes would be no object of its own, as with a `std::string`.
template <class T>
concept owns_resources = !std::is_trivially_destructible_v<T>;

}  // namespace seethru::detail
