// SEETHRU_TRACE=1: one line on standard error for each call.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <seethru/platform/error.hpp>

namespace seethru::detail {

inline bool tracing() {
  static const bool enabled = [] {
    const char* setting = std::getenv("SEETHRU_TRACE");  // NOLINT(concurrency-mt-unsafe): read once
    return setting != nullptr && *setting != '\0' && std::strcmp(setting, "0") != 0;
  }();
  return enabled;
}

/// Gathers what each layer decided about one call. Costs one branch a note while tracing is off.
class call_trace {
 public:
  call_trace(const char* algorithm, const char* backend) : algorithm_(algorithm), backend_(backend) {}

  /// Why a faster path was not taken.
  template <class... Parts>
  void note(const Parts&... parts) {
    if (tracing()) add("; ", parts...);
  }

  /// The bytes in the widest access of one of the call's steps. The line gives the least of them.
  void note_width(int bytes) { width_ = width_ < 0 || bytes < width_ ? bytes : width_; }

  /// Prints a line of its own.
  void say(const char* words) const {
    // NOLINTNEXTLINE(*-vararg)
    if (tracing())
      static_cast<void>(std::fprintf(stderr, "seethru: %s on %s: %s\n", algorithm_, backend_, words));
  }

  /// Prints the line. `width` takes the place of those that were noted.
  template <class Shape>
  void print(const char* kernel, const Shape& shape, int width = -1) const {
    if (tracing()) write(kernel, detail::sentence(shape).c_str(), width < 0 ? width_ : width);
  }

 private:
  SEETHRU_PLANNING void write(const char* kernel, const char* shape, int width) const {
    // NOLINTNEXTLINE(*-vararg)
    static_cast<void>(std::fprintf(stderr, "seethru: %s on %s: kernel=%s shape=%s width=%d%s\n", algorithm_,
                                   backend_, kernel, shape, width, notes_.c_str()));
  }

  template <class... Parts>
  SEETHRU_PLANNING void add(Parts... parts) {
    (detail::spell(notes_, parts), ...);
  }

  const char* algorithm_;
  const char* backend_;
  std::string notes_;
  int width_ = -1;
};

}  // namespace seethru::detail
