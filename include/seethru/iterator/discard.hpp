// Accepts any write and keeps nothing.
#pragma once

#include <seethru/iterator/facade.hpp>

namespace seethru {

class discard_iterator : public detail::iterator_facade<discard_iterator, detail::leaf<detail::sink<false>>> {
 public:
  discard_iterator() = default;
  SEETHRU_INLINE constexpr explicit discard_iterator(index_t index) : facade(source_type{{}, index}) {}

  SEETHRU_INLINE constexpr index_t index() const { return source().offset; }
};

SEETHRU_INLINE constexpr discard_iterator make_discard_iterator(index_t index = 0) {
  return discard_iterator(index);
}

}  // namespace seethru
