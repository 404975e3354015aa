// What a GPU brings to segments of rows. Each task is a thread.
#pragma once

#include <seethru/gpu/launch/launch.hpp>
#include <seethru/gpu/thread/row_reader.hpp>

namespace seethru::detail {

/// For `size` elements of a flat source, whose columns each have a total of so many bytes.
template <int TotalBytes, class Source>
auto reader_of_rows(const gpu_backend auto& /*gpu*/, const Source& source, index_t size) {
  using value = source_value_t<Source>;
  constexpr int width = power_of_two_up_to(
      larger(smaller(widest_access / sizeof(value), kernel_tuning::row_total_bytes / TotalBytes), 1));
  if constexpr (width > 1 && plain_bytes<value> && std::is_trivially_copyable_v<value>) {
    return wide_row_reader<Source, width>{source, size};
  } else {
    return row_reader<Source, 1>{source, size};
  }
}

/// Calls `step(i)` for so many `tasks`.
template <class Step>
void for_row_tasks(const gpu_backend auto& gpu, index_t tasks, index_t /*elements*/, const Step& step) {
  detail::launch(gpu, index_kernel<Step, kernel_tuning::row_task_blocks>{step, tasks},
                 ceil_div(tasks, gpu.limits().block_size));
}

}  // namespace seethru::detail
