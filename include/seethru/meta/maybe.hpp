// A value that may be absent, for kernels: it needs of T only a copy constructor.
#pragma once

#include <seethru/meta/reference.hpp>

namespace seethru::detail {

/// The one layout of every `maybe`. Only byte storage is both assignable and trivially copyable round a
/// lambda.
template <class T>
class maybe_storage {
 public:
  SEETHRU_INLINE explicit operator bool() const { return full_; }
  SEETHRU_INLINE T& operator*() { return *static_cast<T*>(static_cast<void*>(bytes_)); }
  SEETHRU_INLINE const T& operator*() const {
    return *static_cast<const T*>(static_cast<const void*>(bytes_));
  }

  /// `value` must not be the one held.
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void emplace(const T& value) {
    reset();
    ::new (static_cast<void*>(bytes_)) T(value);
    full_ = true;
  }

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void reset() {
    if (full_) (**this).~T();
    full_ = false;
  }

 private:
  alignas(T) unsigned char bytes_[sizeof(T)] = {};
  bool full_ = false;
};

template <class T>
class maybe : public maybe_storage<T> {
 public:
  maybe() = default;
  SEETHRU_INLINE explicit maybe(const T& value) { this->emplace(value); }
};

template <class T>
  requires(!plain_bytes<T>)
class maybe<T> : public maybe_storage<T> {  // NOLINT(*-special-member-functions): moves are copies
 public:
  maybe() = default;
  SEETHRU_INLINE explicit maybe(const T& value) { this->emplace(value); }
  SEETHRU_INLINE maybe(const maybe& other) : maybe_storage<T>() {
    if (other) this->emplace(*other);
  }
  SEETHRU_INLINE maybe& operator=(const maybe& other) {
    if (this == &other) return *this;
    this->reset();
    if (other) this->emplace(*other);
    return *this;
  }
  SEETHRU_INLINE ~maybe() { this->reset(); }
};

/// Holds a user's function, value or iterator, and is default-constructible and assignable whatever that is.
/// nvcc may choose a different form on host and device, so both have the layout of `maybe`.
template <class T>
class held : public maybe<T> {
 public:
  held() = default;
  SEETHRU_INLINE explicit held(const T& value) : maybe<T>(value) {}
};

// Capturing lambdas fail the first test: asked if one is assignable, g++ 12 forgets it is trivially copyable.
template <class T>
  requires std::is_default_constructible_v<T> && plain_bytes<T> && std::is_trivially_copy_assignable_v<T>
class held<T> {
 public:
  held() = default;
  SEETHRU_INLINE constexpr explicit held(const T& value) : value_(value) {}
  SEETHRU_INLINE constexpr const T& operator*() const { return value_; }

 private:
  T value_{};
  [[maybe_unused]] bool full_ = true;
};

}  // namespace seethru::detail
