// Room for a value whose owner knows whether it is there.
#pragma once

#include <seethru/meta/maybe.hpp>

namespace seethru::detail {

/// A `maybe` without the flag.
template <class T>
struct unflagged {
  T value;

  SEETHRU_INLINE T& operator*() { return value; }
  SEETHRU_INLINE const T& operator*() const { return value; }
  SEETHRU_INLINE void emplace(const T& other) { value = other; }
};

/// The same for a `T` that may have no default value. Compilers would take a `maybe`'s bytes apart.
template <class T>
union unflagged_union {
  char none = 0;
  T value;

  SEETHRU_INLINE unflagged_union() {}  // NOLINT(*-use-equals-default): that would be deleted
  SEETHRU_INLINE T& operator*() { return value; }
  SEETHRU_INLINE const T& operator*() const { return value; }
  SEETHRU_INLINE void emplace(const T& other) { ::new (detail::address_of(value)) T(other); }
};

template <class T>
using room_for =
    std::conditional_t<std::is_trivially_copyable_v<T> && std::is_copy_assignable_v<T>,
                       std::conditional_t<std::is_trivial_v<T>, unflagged<T>, unflagged_union<T>>, maybe<T>>;

}  // namespace seethru::detail
