// How mistakes are reported: by an exception on the host, by stopping where none can be thrown.
#pragma once

#include <seethru/platform/build.hpp>
#include <seethru/platform/number_types.hpp>

#if !SEETHRU_NVRTC
#include <cassert>

#include <seethru/platform/exception.hpp>
#endif

namespace seethru::detail {

#if SEETHRU_NVRTC
template <class Part>
struct spaced {
  Part part;
};

template <class... Parts>
[[noreturn]] void fail(Parts... /*parts*/) {
  __trap();
  __builtin_unreachable();
}

template <class Action, class Recover>
decltype(auto) attempt(const Action& action, const Recover& /*recover*/) {
  return action();
}
#endif

inline namespace SEETHRU_CHECKS {

#ifdef NDEBUG
inline constexpr bool has_assertions = false;
#else
inline constexpr bool has_assertions = true;
#endif

/// Stops the program with a message, from a kernel or a parallel loop. Does nothing under NDEBUG.
SEETHRU_INLINE void stop([[maybe_unused]] const char* message) {
#ifndef NDEBUG
#ifdef __GLIBC__
  __assert_fail(message, __FILE__, __LINE__, "seethru");
#else
  assert(!message && "seethru: an index, axis or shape is out of range");
#endif
#endif
}

}  // namespace SEETHRU_CHECKS

/// Throws `what` and `figures` unless `holds`. A kernel stops with `what` alone, so it must stand by itself.
template <class... Figures>
SEETHRU_INLINE constexpr void require(bool holds, const char* what,
                                      [[maybe_unused]] const Figures&... figures) {
  if (holds) return;
#if SEETHRU_DEVICE_PASS
  stop(what);
#else
  detail::fail(what, figures...);
#endif
}

}  // namespace seethru::detail
