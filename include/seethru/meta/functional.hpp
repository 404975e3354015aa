// Function objects. `plus{}` takes any operands; `plus<T>{}` converts them, and the result, to T.
#pragma once

#include <seethru/platform/call.hpp>

namespace seethru {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SEETHRU_ANY_OPERANDS template <class A, class B>
#define SEETHRU_BINARY_FUNCTION(name, Result, expression)                             \
  template <class T = void>                                                           \
  struct name {                                                                       \
    SEETHRU_CALL_OPERATOR(template <class = void>, (const T& a, const T& b),          \
                          static_cast<Result>(expression))                            \
  };                                                                                  \
  template <>                                                                         \
  struct name<void> {                                                                 \
    SEETHRU_CALL_OPERATOR(SEETHRU_ANY_OPERANDS, (const A& a, const B& b), expression) \
  }
// NOLINTEND(bugprone-macro-parentheses)

SEETHRU_BINARY_FUNCTION(plus, T, a + b);
SEETHRU_BINARY_FUNCTION(minus, T, a - b);
SEETHRU_BINARY_FUNCTION(multiplies, T, (a * b));
SEETHRU_BINARY_FUNCTION(minimum, T, b < a ? b : a);
SEETHRU_BINARY_FUNCTION(maximum, T, a < b ? b : a);
SEETHRU_BINARY_FUNCTION(equal_to, bool, a == b);

namespace detail {

SEETHRU_BINARY_FUNCTION(less, bool, a < b);

template <class T>
struct convert_to {
  SEETHRU_CALL_OPERATOR(template <class From>, (const From& value), static_cast<T>(value))
};

}  // namespace detail

#undef SEETHRU_BINARY_FUNCTION
#undef SEETHRU_ANY_OPERANDS

template <class T = void>
struct identity {
  SEETHRU_CALL_OPERATOR(template <class = void>, (const T& value), value)
};

template <>
struct identity<void> {
  template <class T>
  SEETHRU_INLINE constexpr T&& operator()(T&& value) const {
    return std::forward<T>(value);
  }
};

}  // namespace seethru
