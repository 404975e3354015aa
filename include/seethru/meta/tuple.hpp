// A tuple that works in kernels. One of values is trivially copyable; one of references assigns through them.
#pragma once

#include <seethru/meta/assign.hpp>
#include <seethru/meta/slots.hpp>

namespace seethru {

template <class... Ts>
class tuple;

namespace detail {

template <class T>
inline constexpr bool is_tuple = false;
template <class... Ts>
inline constexpr bool is_tuple<tuple<Ts...>> = true;

template <class Indices, class... Ts>
class tuple_base;

/// Storage and constructors, which both kinds of tuple share.
template <std::size_t... Is, class... Ts>
class tuple_base<std::index_sequence<Is...>, Ts...> {
  template <class Other>
  static consteval bool converts_from() {
    if constexpr (tuple_of_size<Other, sizeof...(Ts)> &&
                  !std::same_as<std::remove_cvref_t<Other>, tuple<Ts...>>) {
      return (std::is_convertible_v<element_t<Is, Other>, Ts> && ...);
    }
    return false;
  }

  template <class... Us>
  static consteval bool takes_elements() {
    // NOLINTNEXTLINE(bugprone-branch-clone): the second condition compiles only if the first is false
    if constexpr (sizeof...(Us) != sizeof...(Ts) || sizeof...(Us) == 0) {
      return false;
    } else if constexpr (sizeof...(Us) == 1 &&
                         ((std::is_base_of_v<tuple_base, std::remove_cvref_t<Us>> || converts_from<Us>()) &&
                          ...)) {
      return false;
    } else {
      return (std::is_convertible_v<Us, Ts> && ...);
    }
  }

 public:
  tuple_base() = default;

  // NOLINTBEGIN(*-explicit-*, bugprone-forwarding-reference-overload, bugprone-use-after-move)
  SEETHRU_ANY_CALLEE
  template <class = void>
    requires(sizeof...(Ts) > 1 && (std::is_copy_constructible_v<Ts> && ...))
  SEETHRU_INLINE constexpr tuple_base(const Ts&... elements) : slots_{{elements}...} {}

  SEETHRU_ANY_CALLEE
  template <class... Us>
    requires(takes_elements<Us...>())
  SEETHRU_INLINE constexpr tuple_base(Us&&... elements)
      : slots_{{static_cast<Ts>(std::forward<Us>(elements))}...} {}

  SEETHRU_ANY_CALLEE
  template <class Other>
    requires(converts_from<Other>())
  SEETHRU_INLINE constexpr tuple_base(Other&& other)
      : slots_{{static_cast<Ts>(detail::element<Is>(std::forward<Other>(other)))}...} {}
  // NOLINTEND(*-explicit-*, bugprone-forwarding-reference-overload, bugprone-use-after-move)

  SEETHRU_INLINE static constexpr std::size_t size() { return sizeof...(Ts); }

  template <index_t Nth>
  SEETHRU_INLINE constexpr auto& operator[](number<Nth> /*index*/) {
    return element<Nth>(*this);
  }
  template <index_t Nth>
  SEETHRU_INLINE constexpr auto& operator[](number<Nth> /*index*/) const {
    return element<Nth>(*this);
  }

  static constexpr bool is_seethru_tuple = true;
  template <std::size_t Nth, class Self>
  SEETHRU_INLINE static constexpr auto&& element(Self&& self) {  // NOLINT(*-missing-std-forward)
    if constexpr (std::is_lvalue_reference_v<Self> || std::is_lvalue_reference_v<nth_t<Nth, Ts...>>) {
      return detail::slot_at<Nth>(self.slots_);
    } else {
      return std::move(detail::slot_at<Nth>(self.slots_));
    }
  }

 private:
  slots<Ts...> slots_;
};

template <class... Ts>
using tuple_base_for = tuple_base<std::index_sequence_for<Ts...>, Ts...>;

/// The values of a tuple-like, so that it can be assigned to a target that shares its elements.
template <class Tuple, std::size_t... Is>
SEETHRU_INLINE constexpr auto snapshot(Tuple&& source,  // NOLINT(*-missing-std-forward)
                                       std::index_sequence<Is...> /*indices*/) {
  return tuple<value_t<element_t<Is, Tuple>>...>(static_cast<value_t<element_t<Is, Tuple>>>(
      detail::element<Is>(static_cast<forwarded_t<Tuple>>(source)))...);
}

template <class Value, class Target>
concept assigns_elementwise = tuple_of_size<Value, size_of_tuple<Target>> &&
                              can_assign_each<Target&, forwarded_t<Value>>(indices_of<Target>{});

template <class Target, class Value>
SEETHRU_INLINE constexpr void assign_snapshot(Target& target, Value&& value) {
  detail::assign_each(target, detail::snapshot(std::forward<Value>(value), indices_of<Value>{}),
                      indices_of<Value>{});
}

}  // namespace detail

template <class... Ts>
class tuple : public detail::tuple_base_for<Ts...> {
  using base = detail::tuple_base_for<Ts...>;

 public:
  using base::base;
};

/// A tuple of references. Assignment never rebinds, so it is const, and reads the whole right side first.
template <class... Ts>
  requires(detail::reference_like<Ts> || ...)
class tuple<Ts...> : public detail::tuple_base_for<Ts...> {  // NOLINT(*-special-member-functions)
  using base = detail::tuple_base_for<Ts...>;

 public:
  using proxied_value = tuple<detail::value_t<Ts>...>;
  static constexpr bool holds_no_value = (detail::refers_only<Ts> && ...);
  using base::base;

  tuple(const tuple&) = default;
  tuple(tuple&&) = default;  // NOLINT(*-noexcept-move*)

  // NOLINTBEGIN(*-unconventional-assign-operator, *-c-copy-assignment-signature, *-self-assignment,
  // cert-oop54-cpp)
  SEETHRU_INLINE constexpr const tuple& operator=(const tuple& other) const
    requires(detail::writable_with<const Ts&, const detail::value_t<Ts>&> && ...)
  {
    detail::assign_snapshot(*this, other);
    return *this;
  }

  SEETHRU_ANY_CALLEE
  template <class Value>
    requires detail::assigns_elementwise<Value, const tuple> ||
             (std::convertible_to<Value, proxied_value> &&
              detail::assigns_elementwise<proxied_value, const tuple>)
  SEETHRU_INLINE constexpr const tuple& operator=(Value&& value) const {
    if constexpr (detail::assigns_elementwise<Value, const tuple>) {
      detail::assign_snapshot(*this, std::forward<Value>(value));
    } else {
      const proxied_value converted = std::forward<Value>(value);
      detail::assign_snapshot(*this, converted);
    }
    return *this;
  }
  // NOLINTEND(*-unconventional-assign-operator, *-c-copy-assignment-signature, *-self-assignment,
  // cert-oop54-cpp)

  // By value, so that it is chosen over std::swap for lvalues too.
  friend SEETHRU_INLINE constexpr void swap(tuple a, tuple b) noexcept {
    detail::swap_each(a, b, std::index_sequence_for<Ts...>{});
  }
};

template <class... Ts>
SEETHRU_GUIDE tuple(Ts...) -> tuple<Ts...>;

SEETHRU_ANY_CALLEE
template <class... Ts>
SEETHRU_INLINE constexpr tuple<Ts...> make_tuple(Ts... elements) {
  return tuple<Ts...>(std::move(elements)...);
}

/// A tuple of references to the arguments.
template <class... Ts>
SEETHRU_INLINE constexpr tuple<Ts&...> tie(Ts&... elements) {
  return tuple<Ts&...>(elements...);
}

}  // namespace seethru

template <class... Ts>
struct SEETHRU_STD::tuple_size<seethru::tuple<Ts...>>
    : SEETHRU_STD::integral_constant<SEETHRU_STD::size_t, sizeof...(Ts)> {};
template <SEETHRU_STD::size_t Nth, class... Ts>
struct SEETHRU_STD::tuple_element<Nth, seethru::tuple<Ts...>>
    : SEETHRU_STD::type_identity<seethru::detail::nth_t<Nth, Ts...>> {};

// What makes a zip's reference and value types meet the iterator concepts.
template <class... Ts, class... Us, template <class> class TQual, template <class> class UQual>
  requires requires { typename seethru::tuple<SEETHRU_STD::common_reference_t<TQual<Ts>, UQual<Us>>...>; }
struct SEETHRU_STD::basic_common_reference<seethru::tuple<Ts...>, seethru::tuple<Us...>, TQual, UQual> {
  using type = seethru::tuple<SEETHRU_STD::common_reference_t<TQual<Ts>, UQual<Us>>...>;
};
