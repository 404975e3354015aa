// An output whose elements are not overwritten, but changed by a function of the value that is assigned.
#pragma once

#include <seethru/program/actions.hpp>

namespace seethru::detail {

/// A function of an element alone, from one that takes a value too.
template <class Function, class Value>
struct given_this_value {
  const Function& f;
  const Value& value;

  SEETHRU_ANY_CALLEE
  template <class Element>
    requires std::is_invocable_v<const Function&, Element, const Value&>
  SEETHRU_INLINE void operator()(Element&& element) const {
    f(std::forward<Element>(element), value);
  }
};

/// A source of one element that has been found already.
template <class Target>
struct found_target {
  using reference = Target;
  Target element;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE reference at(index_t /*position*/) const { return element; }
};

/// Writing `x` calls `function(target, x)`. The function gets the target as `for_each`'s would.
template <class Function, class Target>
struct updating_writer {
  using proxied_value = unreadable;

  Function function;
  found_target<Target> target;

  // NOLINTBEGIN(*-unconventional-assign-operator, *-c-copy-assignment-signature)
  template <class Value>
  SEETHRU_INLINE const updating_writer& operator=(const Value& x) const {
    call_kind::at<done>(given_this_value<Function, Value>{function, x}, index_t{0}, target);
    return *this;
  }
  // NOLINTEND(*-unconventional-assign-operator, *-c-copy-assignment-signature)
};

struct updating_kind : plain_kind<updating_kind> {
  template <class Function, class Target>
  using reference = updating_writer<Function, Target>;

  template <class Function, class Target>
  SEETHRU_FN static constexpr use use_of(std::size_t /*child*/, use how) {
    return exactly(how);
  }

  SEETHRU_ANY_CALLEE
  template <class Reference, class Function, class Position, class Child>
  SEETHRU_INLINE static Reference at(const Function& f, const Position& position, const Child& child) {
    return {f, {child.at(position)}};
  }
};

}  // namespace seethru::detail
