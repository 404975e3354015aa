// A reference to an element of one of several sources, whose own references differ in type.
#pragma once

#include <seethru/source/proxies.hpp>

namespace seethru::detail {

// NOLINTBEGIN(*-unconventional-assign-operator, *-c-copy-assignment-signature, *-special-member-functions)
// NOLINTBEGIN(*-self-assignment, cert-oop54-cpp)
template <class... References>
class either_reference
    : public acts_as_reference<either_reference<References...>, value_t<nth_t<0, References...>>> {
  using value = value_t<nth_t<0, References...>>;

 public:
  template <index_t Nth>
  SEETHRU_INLINE either_reference(number<Nth> /*which*/, nth_t<Nth, References...> target) {
    detail::slot_at<Nth>(targets_).emplace({target});
  }
  either_reference(const either_reference&) = default;

  SEETHRU_INLINE value load() const {
    return with_target([](const auto& target) { return static_cast<value>(target.value); });
  }

  SEETHRU_INLINE const either_reference& operator=(const either_reference& other) const {
    return *this = other.load();
  }

  template <class Value>
    requires(writable_with<const References&, argument_t<const Value&>> && ...)
  SEETHRU_INLINE const either_reference& operator=(const Value& x) const {
    with_target(
        [&](const auto& target) { detail::assign(target.value, static_cast<argument_t<const Value&>>(x)); });
    return *this;
  }

  /// Calls `f` with the element itself.
  template <class F>
    requires(std::is_reference_v<References> || ...)
  SEETHRU_INLINE void lend(const F& f) const {
    with_target([&](const auto& target) {
      if constexpr (requires { target.value.lend(f); }) {
        target.value.lend(f);
      } else {
        f(target.value);
      }
    });
  }

 private:
  template <std::size_t Nth = 0, class Visit>
  SEETHRU_INLINE auto with_target(const Visit& visit) const {
    if constexpr (Nth + 1 < sizeof...(References)) {
      if (!detail::slot_at<Nth>(targets_)) return with_target<Nth + 1>(visit);
    }
    return visit(*detail::slot_at<Nth>(targets_));
  }

  slots<maybe<slot<0, References>>...> targets_;
};
// NOLINTEND(*-self-assignment, cert-oop54-cpp)
// NOLINTEND(*-unconventional-assign-operator, *-c-copy-assignment-signature, *-special-member-functions)

template <class T>
inline constexpr bool is_either_reference = false;
template <class... References>
inline constexpr bool is_either_reference<either_reference<References...>> = true;

}  // namespace seethru::detail
