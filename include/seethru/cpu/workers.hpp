// Threads that each have two arrays of records, and share out items of uneven cost.
#pragma once

#include <seethru/backend/cpu/executor.hpp>
#include <seethru/cpu/short_sort.hpp>
#include <seethru/program/record_scratch.hpp>

namespace seethru::detail {

template <class Record>
class record_workers {
 public:
  /// Each array has room for `capacity` records.
  record_workers(const cpu_backend& cpu, index_t workers, index_t capacity)
      : cpu_(&cpu),
        workers_(clamped(workers, 1, cpu.threads())),
        capacity_(capacity),
        array_bytes_((record_array<Record>::bytes_for(capacity) + line_bytes) / line_bytes * line_bytes),
        memory_(detail::scratch_for(cpu, 2 * workers_, array_bytes_)) {}

  index_t size() const { return workers_; }
  index_t capacity() const { return capacity_; }

  /// Calls `work(item, record_buffers)` for each item below `count`. A thread takes a `batch` whenever it is
  /// free.
  template <class Work>
  void for_items(index_t count, index_t batch, const Work& work) const {
    cpu_->share_out(workers_, count, batch, [&](index_t item, index_t worker) {
      std::byte* const own = memory_.get() + (2 * worker * array_bytes_);
      work(item, record_buffers<Record>{{own, capacity_}, {own + array_bytes_, capacity_}});
    });
  }

 private:
  static constexpr index_t line_bytes = 64;

  const cpu_backend* cpu_;
  index_t workers_;
  index_t capacity_;
  index_t array_bytes_;
  owned_memory memory_;
};

}  // namespace seethru::detail
