// The CPU, on OpenMP's threads, or on the calling one without OpenMP.
#pragma once

#include <cstddef>
#include <cstring>
#include <new>
#include <string>

#ifdef _OPENMP
#include <omp.h>
#endif

#include <seethru/backend/executor.hpp>
#include <seethru/platform/call.hpp>
#include <seethru/platform/texture_unit.hpp>

namespace seethru {

namespace detail {

inline namespace SEETHRU_BUILD {
struct cpu_backend;
}

struct cpu_state {
  using backend = cpu_backend;
  int asked_threads = 0;
  resource_ref resource;
};

inline namespace SEETHRU_BUILD {

struct cpu_backend : cpu_state {
  static constexpr const char* name = "cpu";
  static constexpr bool is_gpu = false;
  using site = anywhere;

  explicit cpu_backend(const cpu_state& state) : cpu_state(state) {}

  int threads() const {  // NOLINT(*-member-functions-to-static): only without OpenMP
#ifdef _OPENMP
    return asked_threads > 0 ? asked_threads : omp_get_max_threads();
#else
    return 1;
#endif
  }

  /// Calls `task(i)` for each `i` below `count`. Each thread takes one range, and its own copy of `task`.
  template <class Task>
  void run_tasks(index_t count, const Task& task) const {
#ifdef _OPENMP
    if (count > 1 && threads() > 1) {
#pragma omp parallel num_threads(threads())
      {
        const Task own = task;
#pragma omp for schedule(static) nowait
        for (index_t i = 0; i < count; ++i) own(i);
      }
      return;
    }
#endif
    for (index_t i = 0; i < count; ++i) task(i);
  }

  /// The same, where it takes `batch` of them to be worth a thread.
  template <class Task>
  void run_batches(index_t count, index_t batch, const Task& task) const {
    const index_t batches = count <= batch ? 1 : ((count - 1) / batch) + 1;
    run_tasks(batches, [&](index_t number) {
      const index_t end = number + 1 == batches ? count : (number + 1) * batch;
      for (index_t i = number * batch; i < end; ++i) task(i);
    });
  }

  /// Calls `task(i, worker)` for tasks of uneven cost. Each of so many `workers` takes a `batch` whenever it
  /// is free.
  template <class Task>
  void share_out(index_t workers, index_t count, index_t batch, const Task& task) const {
    index_t taken = 0;
    run_tasks(smaller(workers, ceil_div(count, batch)), [&](index_t worker) {
      for (index_t first = 0; (first = __atomic_fetch_add(&taken, batch, __ATOMIC_RELAXED)) < count;) {
        for (index_t i = first; i < smaller(first + batch, count); ++i) task(i, worker);
      }
    });
  }

  static bool available() { return true; }
  std::string device_name() const {
    return sentence("CPU, ", threads(), threads() == 1 ? " thread" : " threads");
  }

  static owned_memory allocate(std::size_t bytes) {
    void* const address = ::operator new(bytes, std::align_val_t{allocation_alignment}, std::nothrow);
    if (address == nullptr) return {};
    return {address, [address] { ::operator delete(address, std::align_val_t{allocation_alignment}); }};
  }

  static void copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
  static void zero(void* address, std::size_t bytes) { std::memset(address, 0, bytes); }
  template <class Launch>
  static void fetch(void* host, std::size_t /*bytes*/, const Launch& launch) {
    launch(host);
  }
  static void wait() {}
  static void trim() {}
  static bool reaches(const void* /*address*/) { return true; }
  static owned_memory own(texture_binding binding) {
    return {nullptr, [binding] { unbind_texture_unit(binding); }};
  }
};

}  // namespace SEETHRU_BUILD
}  // namespace detail

/// Calls finish before they return. Results do not depend on the thread count.
class cpu_executor : public detail::executor_base<detail::cpu_state> {
 public:
  cpu_executor() = default;
  /// 0 means OpenMP's default.
  explicit cpu_executor(int threads) : executor_base({threads, {}}) {
    detail::require(threads >= 0, "cpu_executor: the thread count is negative", ": it is ", threads);
  }

  template <class Backend = backend_type>
  int threads() const {
    return Backend(state()).threads();
  }

  /// The same executor, whose buffers and scratch come from `resource`, which must outlive them.
  cpu_executor with_memory(memory_resource auto& resource) const {
    return drawing_on(*this, detail::resource_ref(resource));
  }
};

}  // namespace seethru
