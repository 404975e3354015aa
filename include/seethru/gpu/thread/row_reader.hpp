// Reads rows that lie anywhere in a flat source, a vector of each at a time.
#pragma once

#include <seethru/gpu/thread/requested.hpp>
#include <seethru/program/row_segments.hpp>

namespace seethru::detail {

/// It is like `row_reader`, for plain elements.
template <class Source, int Width>
struct wide_row_reader {
  static constexpr int width = Width;

  Source source;
  index_t size;

  template <class PositionOf, class Visit>
  SEETHRU_DEVICE void for_rows(index_t first, index_t end, int count, const PositionOf& position_of,
                               const Visit& visit) const {
    using value = source_value_t<Source>;
    constexpr int batch = kernel_tuning::rows_at_once;
    SEETHRU_NO_UNROLL
    for (; first < end; first += batch) {
      requests<batch> wanted;
      SEETHRU_UNROLL
      for (int u = 0; u < batch; ++u)
        wanted[u] = {position_of(smaller(first + u, end - 1)), 1, 0, first + u < end ? count : 0};
      packed_vectors<value, Width, batch> loaded;
      detail::load_requested(source, {0, size - 1}, wanted, loaded);
      SEETHRU_UNROLL
      for (int u = 0; u < batch; ++u) {
        if (first + u >= end) continue;
        visit(first + u, [&](int k) -> value {
          const raw<value> bytes = loaded[u].get(k);
          return *reinterpret_cast<const value*>(&bytes);
        });
      }
    }
  }
};

}  // namespace seethru::detail
