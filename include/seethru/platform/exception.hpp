// How mistakes are reported on the host: by an exception, whose message is put together from parts.
#pragma once

#include <concepts>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include <seethru/platform/number_types.hpp>

namespace seethru {

/// Every run-time failure. The message names the argument and the figures.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

/// These add text, a number, or a list of integers as "(2, 3)".
SEETHRU_PLANNING inline void spell(std::string& text, const char* words) { text += words; }
inline void spell(std::string& text, const std::string& words) { spell(text, words.c_str()); }

template <class Number>
SEETHRU_PLANNING void spell_as(std::string& text, const char* format, Number number) {
  char digits[32];
  static_cast<void>(std::snprintf(digits, sizeof(digits), format, number));  // NOLINT(*-vararg)
  spell(text, digits);
}

template <class Part>
  requires(!std::convertible_to<const Part&, const char*>)
SEETHRU_PLANNING void spell(std::string& text, const Part& part) {
  if constexpr (std::floating_point<Part> || integer_128<Part>) {
    detail::spell_as(text, sizeof(Part) > 4 ? "%.17Lg" : "%.9Lg", static_cast<long double>(part));
  } else if constexpr (std::unsigned_integral<Part>) {
    detail::spell_as(text, "%llu", static_cast<unsigned long long>(part));
  } else if constexpr (std::integral<Part>) {
    detail::spell_as(text, "%lld", static_cast<long long>(part));
  } else {
    spell(text, "(");
    for (const auto& item : part)
      detail::spell_as(text, &item == &*part.begin() ? "%lld" : ", %lld", static_cast<long long>(item));
    spell(text, ")");
  }
}

/// One of several parts in a row, which each need a space before them.
template <class Part>
struct spaced {
  Part part;
};
template <class Part>
void spell(std::string& text, const spaced<Part>& next) {
  spell(text, " ");
  detail::spell(text, next.part);
}

template <class... Parts>
SEETHRU_PLANNING std::string sentence(Parts... parts) {
  std::string text;
  (detail::spell(text, parts), ...);
  return text;
}

/// Set if any file of the program has exceptions. A linker may give that file the `fail_with` of one that has
/// none, which must then throw too.
inline void (*throw_error)(const std::string&) = nullptr;

#ifdef __cpp_exceptions
[[noreturn]] SEETHRU_PLANNING inline void fail_with(const std::string& message) { throw error(message); }

[[noreturn]] inline void throw_message(const std::string& message) { throw error(message); }
inline const bool has_exceptions = (throw_error = &throw_message, true);
#else
[[noreturn]] SEETHRU_PLANNING inline void fail_with(const std::string& message) {
  if (throw_error != nullptr) throw_error(message);
  static_cast<void>(std::fputs((message + '\n').c_str(), stderr));
  std::abort();
}
#endif

/// Returns `action()`, or if that throws, `recover(the message)`.
template <class Action, class Recover>
decltype(auto) attempt(const Action& action, [[maybe_unused]] const Recover& recover) {
#ifdef __cpp_exceptions
  try {
    return action();
  } catch (const std::exception& cause) {
    return recover(cause.what());
  } catch (...) {
    return recover("an exception of unknown type");
  }
#else
  return action();
#endif
}

template <class... Parts>
[[noreturn]] SEETHRU_PLANNING void fail(Parts... parts) {
  fail_with(detail::sentence("seethru: ", parts...));
}

}  // namespace detail
}  // namespace seethru
