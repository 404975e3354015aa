// Every iterator's operators, once.
#pragma once

#include <seethru/iterator/unwrap.hpp>
#include <seethru/meta/tuple.hpp>
#include <seethru/source/convert.hpp>

namespace seethru::detail {

/// What `operator->` gives for an element that has no address.
template <class Element>
struct arrow {
  Element element;
  SEETHRU_INLINE constexpr Element* operator->() { return __builtin_addressof(element); }
};

/// What `iter_move` gives for a `Reference`: in a zip's, each part may be moved from.
template <class Reference>
struct moved : std::type_identity<Reference> {};

template <class T>
struct moved<T&> : std::type_identity<T&&> {};

template <class... Ts>
struct moved<tuple<Ts...>> : std::type_identity<tuple<typename moved<Ts>::type...>> {};

template <class Reference, std::size_t... Is>
SEETHRU_INLINE constexpr typename moved<Reference>::type move_parts(Reference parts,
                                                                    std::index_sequence<Is...> /*indices*/);

template <class Part, class Given>
SEETHRU_INLINE constexpr typename moved<Part>::type move_part(Given& part) {
  if constexpr (is_tuple<Part>) {
    return detail::move_parts<Part>(std::move(part), indices_of<Part>{});
  } else {
    return std::move(part);
  }
}

template <class Reference, std::size_t... Is>
SEETHRU_INLINE constexpr typename moved<Reference>::type move_parts(Reference parts,
                                                                    std::index_sequence<Is...> /*indices*/) {
  return typename moved<Reference>::type(
      detail::move_part<std::tuple_element_t<Is, Reference>>(detail::element<Is>(parts))...);
}

/// The value type of an iterator that can only be written. CUB and rocPRIM want `void`, which oneDPL cannot
/// take.
using no_value = std::conditional_t<SEETHRU_HAS_SYCL != 0, discarded, void>;

template <class It>
inline constexpr bool steps_back = false;

/// A flat source and a position in it. Moving changes only the position, however many leaves there are.
template <class Derived, class Source, class Difference = std::ptrdiff_t>
class iterator_facade {  // NOLINT(bugprone-crtp-constructor-accessibility)
 public:
  using reference = reference_t<Source>;
  using value_type =
      std::conditional_t<std::same_as<value_t<reference>, unreadable>, no_value, value_t<reference>>;
  using pointer = std::conditional_t<std::is_reference_v<reference>, std::remove_reference_t<reference>*,
                                     arrow<argument_t<reference>>>;
  using difference_type = Difference;
  using iterator_category = std::random_access_iterator_tag;
  using iterator_concept = std::random_access_iterator_tag;

  iterator_facade() = default;

  /// From the same kind of iterator over mutable elements.
  template <class Other, source_converts<Source> OtherSource>
    requires same_template<Other, Derived> && (!std::same_as<OtherSource, Source>)
  SEETHRU_INLINE constexpr iterator_facade(
      const iterator_facade<Other, OtherSource, Difference>& other)  // NOLINT(*-explicit-*)
      : source_(detail::converted<Source>(other.source_)), position_(other.position_) {}

  SEETHRU_INLINE constexpr reference operator*() const { return source_.at(position_); }
  SEETHRU_INLINE constexpr reference operator[](Difference n) const { return source_.at(position_ + n); }
  SEETHRU_INLINE constexpr pointer operator->() const {
    if constexpr (std::is_reference_v<reference>) {
      return __builtin_addressof(**this);
    } else {
      return {**this};
    }
  }

  SEETHRU_INLINE constexpr Derived& operator+=(Difference n) { return move_by(n); }
  SEETHRU_INLINE constexpr Derived& operator-=(Difference n) { return move_by(-static_cast<index_t>(n)); }
  SEETHRU_INLINE constexpr Derived& operator++() { return move_by(1); }
  SEETHRU_INLINE constexpr Derived& operator--() { return move_by(-1); }
  SEETHRU_INLINE constexpr Derived operator++(int) { return move_by(1) - 1; }
  SEETHRU_INLINE constexpr Derived operator--(int) { return move_by(-1) + 1; }

  // clang-format off
  // Templates, since nvcc objects to a plain constexpr friend whose result is not of a literal type.
  template <class = void> friend SEETHRU_INLINE constexpr Derived operator+(Derived it, Difference n) { return it += n; }
  template <class = void> friend SEETHRU_INLINE constexpr Derived operator+(Difference n, Derived it) { return it += n; }
  template <class = void> friend SEETHRU_INLINE constexpr Derived operator-(Derived it, Difference n) { return it -= n; }
  friend SEETHRU_INLINE constexpr Difference operator-(const Derived& a, const Derived& b) { return static_cast<Difference>(a.past(b)); }
  friend SEETHRU_INLINE constexpr bool operator==(const Derived& a, const Derived& b) { return a.past(b) == 0; }
  friend SEETHRU_INLINE constexpr bool operator!=(const Derived& a, const Derived& b) { return a.past(b) != 0; }
  friend SEETHRU_INLINE constexpr bool operator<(const Derived& a, const Derived& b) { return a.past(b, true) < 0; }
  friend SEETHRU_INLINE constexpr bool operator>(const Derived& a, const Derived& b) { return a.past(b, true) > 0; }
  friend SEETHRU_INLINE constexpr bool operator<=(const Derived& a, const Derived& b) { return a.past(b, true) <= 0; }
  friend SEETHRU_INLINE constexpr bool operator>=(const Derived& a, const Derived& b) { return a.past(b, true) >= 0; }
  // clang-format on

  template <std::same_as<Derived> It>
    requires is_tuple<reference> && proxy<reference>
  friend SEETHRU_INLINE constexpr typename moved<reference>::type iter_move(const It& it) {
    return detail::move_parts(*it, indices_of<reference>{});
  }

  template <std::same_as<Derived> It>
    requires is_tuple<reference> && writable_with<reference, value_type>
  friend SEETHRU_INLINE constexpr void iter_swap(const It& a, const It& b) {  // NOLINT(*-noexcept-swap)
    detail::swap_referents(*a, *b);
  }

  /// Tells oneDPL that a kernel may use the iterator itself. It would otherwise take it for a host array.
  friend constexpr std::true_type is_onedpl_indirectly_device_accessible(const Derived& /*it*/) { return {}; }

 protected:
  using facade = iterator_facade;
  using source_type = Source;

  SEETHRU_INLINE constexpr explicit iterator_facade(const Source& source, index_t position = 0)
      : source_(source), position_(position) {}

  /// The source whose position 0 is where this iterator stands.
  SEETHRU_INLINE constexpr auto source() const { return detail::stepped(source_, position_); }
  SEETHRU_INLINE constexpr index_t position() const { return position_; }
  SEETHRU_INLINE constexpr void restart(const Source& source) {
    source_ = source;
    position_ = 0;
  }

 private:
  friend access;
  template <class, class, class>
  friend class iterator_facade;

  SEETHRU_INLINE constexpr Derived& move_by(index_t n) {
    position_ += n;
    return static_cast<Derived&>(*this);
  }
  SEETHRU_INLINE constexpr index_t past(const iterator_facade& other, bool orders = false) const {
    const distance apart = source_.distance_from(other.source_);
    // Stepping back from such an end leads to elements that the other never reaches. Loops that meet in the
    // middle do
    // that, and compare by order.
    if (apart.ends_short && (orders || steps_back<Derived>) &&
        (apart.steps > 0 ? position_ : other.position_) != 0)
      detail::stop(
          "an end that lies part of a stride from the start was moved; use start + count as the end");
    return apart.steps + (position_ - other.position_);
  }

  Source source_{};
  index_t position_ = 0;
};

}  // namespace seethru::detail
