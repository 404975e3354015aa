// Reads rows that lie anywhere in a flat source, a vector of each at a time.
#pragma once

#include <seethru/gpu/thread/whole_vectors.hpp>
#include <seethru/program/row_segments.hpp>
#include <seethru/source/stores.hpp>

namespace seethru::detail {

/// It is like `row_reader`, for plain elements.
template <class Source, int Width>
struct wide_row_reader {
  static constexpr int width = Width;
  using value = source_value_t<Source>;

  Source source;
  index_t size;

  template <class PositionOf, class Visit>
  SEETHRU_DEVICE void for_rows(index_t first, index_t end, int count, const PositionOf& position_of,
                               const Visit& visit) const {
    if (detail::is_narrow(source, {0, size - 1}))
      first = for_whole_rows(first, end, count, position_of, visit);
    constexpr int batch = kernel_tuning::other_rows_at_once;
    SEETHRU_NO_UNROLL
    for (; first < end; first += batch) {
      requests<batch> wanted;
      SEETHRU_UNROLL
      for (int u = 0; u < batch; ++u)
        wanted[u] = {position_of(smaller(first + u, end - 1)), 1, 0, first + u < end ? count : 0};
      packed_vectors<value, Width, batch> loaded;
      detail::load_requested(source, {0, size - 1}, wanted, loaded);
      visit_rows(first, end, loaded, visit);
    }
  }

  /// Assigns `value_at(k)` to `count` elements of the flat source `out`, from `position` on.
  template <class Out, class ValueAt>
  SEETHRU_DEVICE static void store(const Out& out, index_t position, int count, const ValueAt& value_at) {
    using stored = source_value_t<Out>;
    if constexpr (!is_node<Out> && suits_staging<stored> &&
                  overwrites_whole<stored&, decltype(value_at(0))>) {
      if constexpr (is_memory<decltype(out.origin)> && vector_access<stored, Width> >= 4) {
        stored* const to = __builtin_addressof(out.at(position));
        if (count == Width && out.stride == 1 &&
            detail::misalignment(to, vector_access<stored, Width>) == 0) {
          packed_vector<stored, Width> made;
          detail::for_columns<Width>(Width, [&](int k) {
            raw<stored> element;
            detail::assign(*reinterpret_cast<stored*>(&element), value_at(k));
            made.set(k, &element);
          });
          return detail::store_chunks<vector_access<stored, Width>, sizeof(stored) * Width>(to,
                                                                                            made.held.data());
        }
      }
    }
    row_reader<Source, Width>::store(out, position, count, value_at);
  }

 private:
  /// Goes on until some row's vector crosses an edge, and returns the first row that it has not visited.
  template <class PositionOf, class Visit>
  SEETHRU_DEVICE index_t for_whole_rows(index_t first, index_t end, int count, const PositionOf& position_of,
                                        const Visit& visit) const {
    constexpr int batch = kernel_tuning::rows_at_once;
    SEETHRU_NO_UNROLL
    for (; first < end; first += batch) {
      // The last row stands in for those past it, so that no branch keeps the loads apart.
      const auto last = static_cast<int>(end - first) - 1;
      requests<batch, int> wanted;
      SEETHRU_UNROLL
      for (int u = 0; u < batch; ++u)
        wanted[u] = {static_cast<int>(position_of(first + smaller(u, last))), 1, 0, count};
      packed_vectors<value, Width, batch> loaded;
      if (!detail::try_load_whole(source, wanted, loaded)) break;
      visit_rows(first, end, loaded, visit);
    }
    return first;
  }

  template <std::size_t Batch, class Visit>
  SEETHRU_DEVICE static void visit_rows(index_t first, index_t end,
                                        const packed_vectors<value, Width, Batch>& loaded,
                                        const Visit& visit) {
    SEETHRU_UNROLL
    for (int u = 0; u < static_cast<int>(Batch); ++u) {
      if (u > 0 && u >= static_cast<int>(end - first)) break;
      visit(first + u, [&](int k) -> value {
        const raw<value> bytes = loaded[u].get(k);
        return *reinterpret_cast<const value*>(&bytes);
      });
    }
  }
};

}  // namespace seethru::detail
