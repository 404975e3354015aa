// What an algorithm may do with a leaf's elements. Each node tells its children, given what it was told.
#pragma once

#include <seethru/platform/config.hpp>

namespace seethru::detail {

enum class use : std::uint8_t {
  read,        ///< Any element may be loaded early, into a copy.
  read_if,     ///< The same, but no function may run on one, nor an index be followed, until it is asked for.
  read_exact,  ///< An element is read where it lies, and only when asked for.
  write,       ///< Every element is overwritten whole, so stores may be gathered.
  write_exact,  ///< An element is read or written where it lies, and only when asked for.
  any,          ///< Not known yet, so a rewritten tree must keep every ability.
};

SEETHRU_FN constexpr bool writes(use how) { return how >= use::write; }
SEETHRU_FN constexpr bool is_exact(use how) { return how == use::read_exact || how == use::write_exact; }
SEETHRU_FN constexpr use exactly(use how) {
  if (how == use::any) return how;
  return writes(how) ? use::write_exact : use::read_exact;
}
SEETHRU_FN constexpr use only_read(use how) {
  if (how == use::any || how == use::read_if) return how;
  return is_exact(how) ? use::read_exact : use::read;
}

}  // namespace seethru::detail
