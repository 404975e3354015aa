// Starts bringing part of a flat source into a GPU's cache, for code that will read it a little at a time.
#pragma once

#include <seethru/source/survey.hpp>

namespace seethru::detail {

enum class cache : std::uint8_t { first, second };

/// Thread `thread` of `threads` takes its share of `count` elements from `first`.
template <cache Level>
struct prefetching {
  index_t first;
  int count;
  int thread;
  int threads;

  template <use How, class Leaf>
  SEETHRU_INLINE void on_leaf([[maybe_unused]] const Leaf& source) const {
    if constexpr (is_memory<decltype(source.origin)>) {
      constexpr int line = 128;
      if (source.stride != 1) return;
      const auto* const start =
          reinterpret_cast<const char*>(source.origin.address + (source.offset + first));
      const int bytes = count * static_cast<int>(sizeof(*source.origin.address));
      SEETHRU_NO_UNROLL
      for (int byte = thread * line; byte < bytes; byte += threads * line)
        Level == cache::first ? prefetch_to_l1(start + byte) : prefetch_to_l2(start + byte);
    }
  }
  template <use How, class Table>
  SEETHRU_INLINE static void on_table(const Table& /*data*/) {}
};

template <cache Level = cache::second, class Source>
SEETHRU_INLINE void prefetch(const Source& source, prefetching<Level> part) {
  detail::visit<use::read>(source, part);
}

}  // namespace seethru::detail
