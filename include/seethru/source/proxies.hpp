// Stand-ins for a reference to one element, where a real one will not do.
#pragma once

#include <seethru/meta/assign.hpp>
#include <seethru/meta/maybe.hpp>
#include <seethru/meta/slots.hpp>

namespace seethru {

/// The value type of `discard_iterator`: made from anything, holding nothing.
struct discarded {
  discarded() = default;
  template <class T>
  SEETHRU_INLINE constexpr discarded(const T& /*value*/) {}  // NOLINT(*-explicit-*)
};

namespace detail {

// NOLINTBEGIN(*-unconventional-assign-operator, *-c-copy-assignment-signature, *-special-member-functions)
// NOLINTBEGIN(*-self-assignment, cert-oop54-cpp, *-explicit-*)

/// A proxy that converts to one value. Users' functions get that value, so that `x.member` works in them.
template <class Reference>
concept value_proxy = std::remove_cvref_t<Reference>::converts_to_value;

template <class Reference>
using argument_t = std::conditional_t<value_proxy<Reference>, value_t<Reference>, Reference>;

/// Given `Derived::load()` and `operator=`, makes it act as a `Value&`.
template <class Derived, class Value>
class acts_as_reference {
  friend Derived;
  acts_as_reference() = default;

 public:
  using proxied_value = Value;
  static constexpr bool holds_no_value = true;
  static constexpr bool converts_to_value = true;

  SEETHRU_INLINE operator Value() const { return static_cast<const Derived&>(*this).load(); }

  // clang-format off
  friend SEETHRU_INLINE void operator+=(const Derived& self, const Value& x) { self = self.load() + x; }
  friend SEETHRU_INLINE void operator-=(const Derived& self, const Value& x) { self = self.load() - x; }
  friend SEETHRU_INLINE void operator*=(const Derived& self, const Value& x) { self = self.load() * x; }
  friend SEETHRU_INLINE void operator/=(const Derived& self, const Value& x) { self = self.load() / x; }
  friend SEETHRU_INLINE void swap(Derived a, Derived b) noexcept { detail::swap_referents(a, b); }
  // clang-format on
};

/// An element behind a mask. If it was rejected, reads give `otherwise` and writes are dropped.
template <class Reference>
class masked_reference : public acts_as_reference<masked_reference<Reference>, value_t<Reference>> {
  using value = value_t<Reference>;

 public:
  using target_type = Reference;
  template <class Value>
  using passes_on = argument_t<const Value&>;

  SEETHRU_INLINE explicit masked_reference(const value& otherwise) : otherwise_(otherwise) {}
  SEETHRU_INLINE masked_reference(Reference kept, const value& otherwise)
      : kept_(slot<0, Reference>{kept}), otherwise_(otherwise) {}
  masked_reference(const masked_reference&) = default;

  SEETHRU_INLINE value load() const { return kept_ ? static_cast<value>((*kept_).value) : otherwise_; }

  SEETHRU_INLINE const masked_reference& operator=(const masked_reference& other) const {
    return *this = other.load();
  }

  template <class Value>
    requires writable_with<const Reference&, argument_t<const Value&>>
  SEETHRU_INLINE const masked_reference& operator=(const Value& x) const {
    if (kept_) detail::assign((*kept_).value, static_cast<argument_t<const Value&>>(x));
    return *this;
  }

  /// Calls `f` with the element itself, or with a spare that is then forgotten.
  template <class F>
    requires std::is_reference_v<Reference>
  SEETHRU_INLINE void lend(const F& f) const {
    if (kept_) {
      f((*kept_).value);
    } else {
      value spare = otherwise_;
      f(spare);
    }
  }

 private:
  maybe<slot<0, Reference>> kept_;
  value otherwise_;
};

template <class Reference, class Value>
consteval bool takes_parts_of();

template <class Reference, class Value, std::size_t... Is>
consteval bool takes_each_part(std::index_sequence<Is...> /*indices*/) {
  return ((takes_parts_of<element_t<Is, Reference&>, std::remove_cvref_t<element_t<Is, const Value&>>>() ||
           std::is_assignable_v<element_t<Is, Reference&>, element_t<Is, const Value&>>) &&
          ...);
}

/// Another library's zip knows only its own tuples, so ours go to it a part at a time.
template <class Reference, class Value>
consteval bool takes_parts_of() {
  if constexpr (tuple_like<Reference> &&
                (own_tuple<Value> || is_std_pair<Value> || is_std_container<Value>)) {
    if constexpr (size_of_tuple<Reference> == size_of_tuple<Value>)
      return takes_each_part<Reference, Value>(indices_of<Value>{});
  }
  return false;
}

/// Another library's proxy, which may be assignable only when not const.
template <class Reference, class Value>
class foreign_reference : public acts_as_reference<foreign_reference<Reference, Value>, Value> {
 public:
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE explicit foreign_reference(Reference reference) : reference_(std::move(reference)) {}
  foreign_reference(const foreign_reference&) = default;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE Value load() const { return reference_; }

  SEETHRU_INLINE const foreign_reference& operator=(const foreign_reference& other) const {
    return *this = other.load();
  }

  SEETHRU_ANY_CALLEE
  template <class Other>
    requires(takes_parts_of<Reference, Other>() || std::is_assignable_v<Reference, argument_t<const Other&>>)
  SEETHRU_INLINE const foreign_reference& operator=(const Other& x) const {
    Reference target = reference_;
    if constexpr (takes_parts_of<Reference, Other>()) {
      detail::assign_each(target, x, indices_of<Other>{});
    } else {
      std::move(target) = static_cast<argument_t<const Other&>>(x);
    }
    return *this;
  }

  /// Calls `f` with the other library's own tuple, whose parts its `get` can write.
  SEETHRU_ANY_CALLEE
  template <class F>
    requires tuple_like<Reference>
  SEETHRU_INLINE void lend(const F& f) const {
    Reference parts = reference_;
    if constexpr (std::is_invocable_v<const F&, Reference&>) {
      f(parts);
    } else if constexpr (std::is_invocable_v<const F&, Reference>) {
      f(std::move(parts));
    } else {
      f(*this);
    }
  }

 private:
  Reference reference_;
};

struct discard_reference {
  using proxied_value = discarded;
  static constexpr bool holds_no_value = true;

  template <class Value>
  SEETHRU_INLINE constexpr const discard_reference& operator=(const Value& /*value*/) const {
    return *this;
  }
};

/// The value type of what can only be written.
struct unreadable {};

/// Writing `x` stores `function(x)` in the target.
template <class Function, class Target>
struct transforming_writer {
  using proxied_value = unreadable;
  using target_type = Target;

  template <class Value>
  using passes_on = std::invoke_result_t<const Function&, argument_t<const Value&>>;

  Function function;
  Target target;

  template <class Value>
    requires writable_with<const Target&, passes_on<Value>>
  SEETHRU_INLINE constexpr const transforming_writer& operator=(const Value& x) const {
    detail::assign(target, function(static_cast<argument_t<const Value&>>(x)));
    return *this;
  }
};

/// Writing `x` calls `function(position, x)`.
template <class Function, class Position>
struct tabulating_writer {
  using proxied_value = unreadable;

  Function function;
  Position position;

  template <class Value>
    requires std::is_invocable_v<const Function&, const Position&, argument_t<const Value&>>
  SEETHRU_INLINE constexpr const tabulating_writer& operator=(const Value& x) const {
    function(position, static_cast<argument_t<const Value&>>(x));
    return *this;
  }
};

// NOLINTEND(*-self-assignment, cert-oop54-cpp, *-explicit-*)
// NOLINTEND(*-unconventional-assign-operator, *-c-copy-assignment-signature, *-special-member-functions)

}  // namespace detail
}  // namespace seethru
