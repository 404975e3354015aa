// What the CPU brings to segments of rows.
#pragma once

#include <seethru/backend/cpu/executor.hpp>
#include <seethru/cpu/requested.hpp>
#include <seethru/program/row_segments.hpp>

namespace seethru::detail {

/// A lambda would be host-only, and nvcc would refuse it to the steps that GPUs share.
template <class T>
struct array_elements {
  const T* elements;

  SEETHRU_INLINE const T& operator()(int k) const { return elements[k]; }
};

/// It is like `row_reader`, for plain elements. Each row is given as an array, whose loops can be vectorised:
/// where it lies if it is one, and else a copy. All rows are found first, so that the cache can be asked for
/// them.
template <class Source, int Width>
struct array_row_reader : row_reader<Source, Width> {
  using value = source_value_t<Source>;

  /// There are at most `run_rows`.
  template <class PositionOf, class Visit>
  void for_rows(index_t first, index_t end, int count, const PositionOf& position_of,
                const Visit& visit) const {
    if (count < cpu_tuning::few_lanes)
      return row_reader<Source, Width>::for_rows(first, end, count, position_of, visit);
    const auto line = [&](index_t row) { return request<>{position_of(row), 1, 0, count}; };
    const value* arrays[run_rows];
    for (index_t row = first; row < end; ++row) arrays[row - first] = array_of(line(row));

    raw<value> buffer[Width];
    auto* const copy = reinterpret_cast<value*>(buffer);
    for (index_t row = first; row < end; ++row) {
      const value* const array = arrays[row - first];
      if (array == nullptr) detail::fetch_requested(this->source, line(row), buffer_line<value>{copy});
      visit(row, array_elements<value>{array != nullptr ? array : copy});
    }
  }

 private:
  /// Null unless the elements are neighbours in memory.
  const value* array_of(const request<>& wanted) const {
    const value* found = nullptr;
    detail::follow_requests(
        this->source, {}, requests<1>{{wanted}},
        [&]<class Holder>(const Holder& holder, const offset_range& /*inside*/, const requests<1>& places) {
          if constexpr (source_traits<Holder>::is_direct) {
            if (places[0].step == 1 && places[0].last == wanted.last)
              found = holder.origin.address + places[0].front;
          }
        });
    for (int byte = 0;
         found != nullptr && byte < smaller(wanted.last * sizeof(value), cpu_tuning::row_prefetch_bytes);
         byte += 64)
      __builtin_prefetch(reinterpret_cast<const char*>(found) + byte);
    return found;
  }
};

/// For `size` elements of a flat source, whose columns each have a total of so many bytes.
template <int TotalBytes, class Source>
auto reader_of_rows(const cpu_backend& /*cpu*/, const Source& source, index_t size) {
  using value = source_value_t<Source>;
  constexpr int width =
      larger(cpu_tuning::row_total_bytes / larger(TotalBytes, static_cast<int>(sizeof(value))), 1);
  if constexpr (plain_bytes<value>) {
    return array_row_reader<Source, width>{{source, size}};
  } else {
    return row_reader<Source, width>{source, size};
  }
}

/// Calls `step(i)` for so many `tasks`, which between them take up to so many `elements`.
template <class Step>
void for_row_tasks(const cpu_backend& cpu, index_t tasks, index_t elements, const Step& step) {
  const index_t batch = ceil_div(cpu_tuning::task, (elements / larger(tasks, 1)) + 1);
  cpu.share_out(cpu.threads(), tasks, batch, [&](index_t task, index_t /*worker*/) { step(task); });
}

}  // namespace seethru::detail
