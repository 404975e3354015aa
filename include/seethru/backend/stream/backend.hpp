// The back end on a CUDA or HIP stream. `Runtime` is that vendor's calls.
#pragma once

#include <string>
#include <utility>

#include <seethru/backend/executor.hpp>
#include <seethru/backend/stream/block.hpp>
#include <seethru/backend/stream/memory.hpp>
#include <seethru/platform/call.hpp>

#if SEETHRU_HAS_CUDA || SEETHRU_HAS_HIP

namespace seethru::detail {

/// Works on the calling thread's current device, which must be the stream's.
template <class Runtime>
class stream_backend : public stream_memory<Runtime> {
  using base = checked_runtime<Runtime>;

 public:
  static constexpr bool is_gpu = true;
  static constexpr bool blocks_always_progress = true;
  /// NVIDIA's limit holds from CUDA 12.1 and compute capability 7.0. AMD keeps 256 bytes of its own.
  static constexpr std::size_t argument_bytes = (SEETHRU_HAS_CUDA ? 32764 : 4096 - 256) - 64;
  using site = device_only;

  explicit stream_backend(const auto& state) : stream_memory<Runtime>(state.stream) {
    this->resource = state.resource;
  }

  static bool available() {
    int count = 0;
    return base::succeeded(Runtime::count_devices(count)) && count > 0;
  }

  static std::string device_name() {
    std::string text;
    base::check(Runtime::device_name(text, base::current().number), "asking for the device's name");
    return text;
  }

  static gpu_limits limits() { return base::current().facts.limits; }

  /// Asking takes longer than a small kernel runs, so each thread keeps each kernel's last answer.
  template <class Kernel>
  static index_t blocks_at_once(int shared_bytes) {
    thread_local occupancy known;
    return blocks_at_once(reinterpret_cast<const void*>(&run_kernel<Kernel>), shared_bytes, known);
  }

  template <class Kernel>
  void launch(const Kernel& kernel, index_t blocks, int shared_bytes) const {
    static_assert(sizeof(Kernel) <= argument_bytes);
    thread_local launcher known{!requires { requires Kernel::never_starts_early; }};
    launch(reinterpret_cast<const void*>(&run_kernel<Kernel>), &kernel, blocks, shared_bytes, known);
  }

 private:
  struct occupancy {
    const device_state* device = nullptr;
    int shared_bytes = 0;
    int blocks = 0;
  };

  /// The runtime's fastest call that may start some kernel on a device.
  struct launcher {
    bool may_be_early;
    const device_state* device = nullptr;
    decltype(&Runtime::launch) call = &Runtime::launch;

    void choose([[maybe_unused]] const void* function) {
      if constexpr (requires { Runtime::may_launch_early(function); }) {
        if (const device_state* const now = &base::current(); std::exchange(device, now) != now)
          call =
              may_be_early && Runtime::may_launch_early(function) ? &Runtime::launch_early : &Runtime::launch;
      }
    }
  };

  /// Returns false if the kernel needed no leave.
  static bool allow_shared(const void* function, int shared_bytes) {
    const gpu_limits most = limits();
    if (shared_bytes <= most.shared_bytes) return false;
    base::check(Runtime::allow_shared(function, most.most_shared_bytes), "asking for shared memory");
    return true;
  }

  SEETHRU_PLANNING static index_t blocks_at_once(const void* function, int shared_bytes, occupancy& known) {
    const device_state& device = base::current();
    if (known.device != &device || known.shared_bytes != shared_bytes) {
      allow_shared(function, shared_bytes);
      int blocks = 0;
      base::check(Runtime::occupancy(blocks, function, preferred_block_size, shared_bytes), "sizing a grid");
      known = {&device, shared_bytes, larger(blocks, 1)};
    }
    return index_t{known.blocks} * device.facts.limits.processors;
  }

  SEETHRU_PLANNING void launch(const void* function, const void* kernel, index_t blocks, int shared_bytes,
                               launcher& known) const {
    if (blocks > 0) known.choose(function);
    for (index_t first = 0; first < blocks; first += blocks_per_launch) {
      void* arguments[] = {const_cast<void*>(kernel), &first};  // NOLINT(*-const-cast)
      const auto count = static_cast<unsigned>(smaller(blocks - first, blocks_per_launch));
      const auto start = [&] {
        return known.call(function, count, preferred_block_size, arguments, shared_bytes, this->stream);
      };
      auto code = start();
      // A device that was reset has forgotten how much shared memory the kernel may have.
      if (!base::succeeded(code) && allow_shared(function, shared_bytes)) code = start();
      base::check(code, "launching a kernel");
    }
  }
};

}  // namespace seethru::detail

#endif
