// How an element is stored: what may be assigned to what, and the one function that does it.
#pragma once

#include <seethru/meta/reference.hpp>

namespace seethru::detail {

/// Totals of a narrow float are floats, and may be stored back even if its constructor is explicit.
template <class Target, class Value>
concept narrows_explicitly =
    std::is_lvalue_reference_v<Target> && narrow_float<std::remove_reference_t<Target>> &&
    !std::is_const_v<std::remove_reference_t<Target>> && std::same_as<std::remove_cvref_t<Value>, float> &&
    !std::is_assignable_v<Target, Value>;

template <class Target, class Value>
consteval bool can_assign();

template <class Target, class Value, std::size_t... Is>
consteval bool can_assign_each(std::index_sequence<Is...> /*indices*/) {
  return (can_assign<element_t<Is, Target>, element_t<Is, Value>>() && ...);
}

template <class Target, class Value>
consteval bool can_assign() {
  if constexpr (!reference_like<Target>) {
    return false;
  } else if constexpr (std::is_assignable_v<Target, Value> || narrows_explicitly<Target, Value>) {
    return true;
  } else if constexpr (tuple_like<Target> && tuple_like<Value>) {
    if constexpr (size_of_tuple<Target> == size_of_tuple<Value>) {
      return can_assign_each<Target&, forwarded_t<Value>>(indices_of<Target>{});
    }
  }
  return false;
}

/// `target = value` stores somewhere. Tuple-likes of one size also convert element by element.
template <class Target, class Value>
concept writable_with = can_assign<Target, Value>();

template <class Target, class Value>
SEETHRU_INLINE constexpr void assign(Target&& target, Value&& value);

template <class Target, class Value, std::size_t... Is>
SEETHRU_INLINE constexpr void assign_each(Target& target, Value&& value,  // NOLINT(*-missing-std-forward)
                                          std::index_sequence<Is...> /*indices*/) {
  (detail::assign(detail::element<Is>(target), detail::element<Is>(static_cast<forwarded_t<Value>>(value))),
   ...);
}

SEETHRU_ANY_CALLEE
template <class T>
constexpr bool assigns_in_a_constant_expression() {
  T target{};
  const T value{};
  target = value;
  return true;
}

/// Called from device code, an implicit assignment would become device code itself.
SEETHRU_ANY_CALLEE
template <class T>
constexpr void assign_on_the_host(T& target, const T& value) {
  target = value;
}

/// A class whose assignment is the compiler's, but is not trivial because it holds a `std::pair` or the like.
/// Such an assignment can move, and is constexpr. One that its author wrote is seldom both.
template <class T>
concept assigns_through_std = plain_bytes<T> && !proxy<T> && !std::is_trivially_copy_assignable_v<T> &&
                              requires { static_cast<T & (T::*)(T&&)>(&T::operator=); } &&
                              (!std::is_default_constructible_v<T> || is_std_container<T> || requires {
                                typename std::bool_constant<assigns_in_a_constant_expression<T>()>;
                              });

/// An nvcc kernel cannot call the standard library's operators, unless it is allowed all that is constexpr.
template <class Target, class Value>
concept assigned_as_bytes = std::same_as<Target, std::remove_cvref_t<Value>> &&
                            (half_pair<Target> || (SEETHRU_STD_IS_HOST_ONLY != 0 && !is_std_pair<Target> &&
                                                   assigns_through_std<Target>));

template <class Target, class Value>
concept assigned_by_element =
    !std::is_assignable_v<Target&, Value> || (is_std_pair<Target> && is_std_pair<std::remove_cvref_t<Value>>);

/// Every store of an element. The target's own assignment runs, if it has one.
SEETHRU_ANY_CALLEE
template <class Target, class Value>
SEETHRU_INLINE constexpr void assign(Target&& target, Value&& value) {
  using stored = std::remove_reference_t<Target>;
  if constexpr ((built_in_arithmetic<stored> && built_in_arithmetic<std::remove_reference_t<Value>>) ||
                narrows_explicitly<Target, Value>) {
    target = static_cast<std::remove_cv_t<stored>>(value);
  } else if constexpr (SEETHRU_DEVICE_PASS != 0 && assigned_as_bytes<stored, Value>) {
    if (__builtin_is_constant_evaluated()) {
      detail::assign_on_the_host(target, value);
    } else {
      detail::copy_bytes(detail::address_of(target), detail::address_of(value), sizeof(stored));
    }
  } else if constexpr (assigned_by_element<stored, Value>) {
    detail::assign_each(target, std::forward<Value>(value), indices_of<Target>{});
  } else {
    target = std::forward<Value>(value);
  }
}

/// For the library's own variables. Unlike an assignment, which may keep part of its target, this leaves a
/// copy of `value`, which must not be part of the target.
SEETHRU_ANY_CALLEE
template <class T>
SEETHRU_INLINE void replace(T& target, std::type_identity_t<T> value) {
  if constexpr (std::is_scalar_v<T> || (std::is_trivial_v<T> && std::is_copy_assignable_v<T>)) {
    target = value;
  } else {
    target.~T();
    ::new (detail::address_of(target)) T(std::move(value));
  }
}

/// Exchanges what two references stand for.
SEETHRU_ANY_CALLEE
template <class Reference>
SEETHRU_INLINE constexpr void swap_referents(Reference&& a, Reference&& b) {
  using referent = std::remove_cvref_t<Reference>;
  if constexpr (proxy<referent> && tuple_like<referent>) {
    swap(a, b);
  } else {
    value_t<Reference> kept = std::move(a);  // NOLINT(bugprone-move-forwarding-reference)
    detail::assign(a, std::move(b));         // NOLINT(bugprone-move-forwarding-reference)
    detail::assign(b, std::move(kept));
  }
}

template <class Tuple, std::size_t... Is>
SEETHRU_INLINE constexpr void swap_each(const Tuple& a, const Tuple& b,
                                        std::index_sequence<Is...> /*indices*/) {
  (detail::swap_referents(detail::element<Is>(a), detail::element<Is>(b)), ...);
}

}  // namespace seethru::detail
