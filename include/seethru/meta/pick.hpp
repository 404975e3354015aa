// A reference to chosen elements of a tuple-like.
#pragma once

#include <seethru/meta/functional.hpp>
#include <seethru/meta/tuple.hpp>

namespace seethru {

/// Elements `Is...` of a `Container`, which is a reference, or a value if the pick was made of a temporary.
/// Assignment never rebinds, and reads the whole right side first.
template <class Container, index_t... Is>
class picked {  // NOLINT(*-special-member-functions)
  using indices = std::make_index_sequence<sizeof...(Is)>;

  template <class Op, class Self, class Value, std::size_t... Ks>
  SEETHRU_INLINE static constexpr void update(Self& self, const Value& value,
                                              std::index_sequence<Ks...> /*indices*/) {
    detail::assign_snapshot(self,
                            seethru::make_tuple(Op{}(element<Ks>(self), detail::element<Ks>(value))...));
  }

 public:
  using proxied_value = tuple<detail::value_t<detail::element_t<Is, Container&>>...>;
  static constexpr bool holds_no_value = detail::refers_only<Container>;

  SEETHRU_INLINE constexpr explicit picked(Container container)
      : container_(std::forward<Container>(container)) {}
  picked(const picked&) = default;

  SEETHRU_INLINE static constexpr std::size_t size() { return sizeof...(Is); }

  template <index_t Nth>
  SEETHRU_INLINE constexpr decltype(auto) operator[](number<Nth> /*index*/) {
    return seethru::get<Nth>(*this);
  }
  template <index_t Nth>
  SEETHRU_INLINE constexpr decltype(auto) operator[](number<Nth> /*index*/) const {
    return seethru::get<Nth>(*this);
  }

  /// To an array or pair of the same size. A `tuple` has its own constructor for this.
  SEETHRU_ANY_CALLEE
  template <detail::tuple_of_size<sizeof...(Is)> Value>
    requires(!detail::is_tuple<Value> && !detail::proxy<Value> && std::is_default_constructible_v<Value>)
  SEETHRU_INLINE constexpr operator Value() const {  // NOLINT(*-explicit-*)
    Value value{};
    detail::assign_each(value, *this, indices{});
    return value;
  }

  // Each comes twice: const for elements stored elsewhere, and not const for those of a held copy.
  // NOLINTBEGIN(*-unconventional-assign-operator, *-c-copy-assignment-signature, *-self-assignment,
  // cert-oop54-cpp)
  SEETHRU_INLINE constexpr picked& operator=(const picked& other)
    requires(detail::writable_with<detail::element_t<Is, Container&>, detail::element_t<Is, Container&>> &&
             ...)
  {
    detail::assign_snapshot(*this, other);
    return *this;
  }
  template <detail::assigns_elementwise<picked> Value>
  SEETHRU_INLINE constexpr picked& operator=(const Value& value) {
    detail::assign_snapshot(*this, value);
    return *this;
  }
  template <detail::assigns_elementwise<const picked> Value>
  SEETHRU_INLINE constexpr const picked& operator=(const Value& value) const {
    detail::assign_snapshot(*this, value);
    return *this;
  }
  // NOLINTEND(*-unconventional-assign-operator, *-c-copy-assignment-signature, *-self-assignment,
  // cert-oop54-cpp)

  template <class Self, detail::assigns_elementwise<std::remove_reference_t<Self>> Value>
    requires std::same_as<std::remove_cvref_t<Self>, picked>
  friend SEETHRU_INLINE constexpr Self operator+=(Self&& self, const Value& value) {
    update<plus<>>(self, value, indices{});
    return std::forward<Self>(self);
  }
  template <class Self, detail::assigns_elementwise<std::remove_reference_t<Self>> Value>
    requires std::same_as<std::remove_cvref_t<Self>, picked>
  friend SEETHRU_INLINE constexpr Self operator-=(Self&& self, const Value& value) {
    update<minus<>>(self, value, indices{});
    return std::forward<Self>(self);
  }

  friend SEETHRU_INLINE constexpr void swap(picked a, picked b) noexcept
    requires holds_no_value
  {
    detail::swap_each(a, b, indices{});
  }

  static constexpr bool is_seethru_tuple = true;
  template <std::size_t K, class Self>
  SEETHRU_INLINE static constexpr decltype(auto) element(Self&& self) {  // NOLINT(*-missing-std-forward)
    return detail::element<detail::nth_t<K, number<Is>...>::value>(self.container_);
  }

 private:
  Container container_;
};

template <index_t... Is, tuple_like Container>
SEETHRU_INLINE constexpr auto pick(Container&& container) {
  constexpr bool in_range = ((0 <= Is && Is < static_cast<index_t>(detail::size_of_tuple<Container>)) && ...);
  static_assert(in_range, "seethru: a picked index is outside the container; use 0 up to its size");
  // A container of references is copied, so that the pick may outlive it.
  using plain = std::remove_cvref_t<Container>;
  using kept = std::conditional_t<detail::refers_only<plain>, plain, Container>;
  if constexpr (in_range) return picked<kept, Is...>(std::forward<Container>(container));
}

template <tuple_like Container, index_t... Is>
SEETHRU_INLINE constexpr auto pick(Container&& container, sequence<Is...> /*indices*/) {
  return seethru::pick<Is...>(std::forward<Container>(container));
}

}  // namespace seethru

template <class Container, seethru::index_t... Is>
struct SEETHRU_STD::tuple_size<seethru::picked<Container, Is...>>
    : SEETHRU_STD::integral_constant<SEETHRU_STD::size_t, sizeof...(Is)> {};
template <SEETHRU_STD::size_t K, class Container, seethru::index_t... Is>
struct SEETHRU_STD::tuple_element<K, seethru::picked<Container, Is...>> {
  using type = seethru::detail::element_t<K, seethru::picked<Container, Is...>&>;
};
template <SEETHRU_STD::size_t K, class Container, seethru::index_t... Is>
struct SEETHRU_STD::tuple_element<K, const seethru::picked<Container, Is...>> {
  using type = seethru::detail::element_t<K, const seethru::picked<Container, Is...>&>;
};
