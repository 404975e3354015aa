// Any SYCL 2020 device with unified shared memory.
#pragma once

#include <sycl/sycl.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <exception>
#include <string>

#include <seethru/backend/scratch.hpp>
#include <seethru/backend/sycl/accessor.hpp>
#include <seethru/backend/sycl/block.hpp>
#include <seethru/backend/sycl/pool.hpp>

namespace seethru {

namespace detail {

/// One for all default executors, so that their calls are in order. Never destroyed, like the pool.
inline const sycl::queue& default_queue() {
  const auto rethrow = [](const sycl::exception_list& faults) {
    for (const std::exception_ptr& fault : faults) std::rethrow_exception(fault);
  };
  const auto make = [&] {
    return new sycl::queue(sycl::default_selector_v, rethrow, sycl::property::queue::in_order{});
  };
  static const auto* const queue = detail::attempt(
      make, [](const char* cause) -> sycl::queue* { fail("there is no usable sycl device: ", cause); });
  return *queue;
}

inline namespace SEETHRU_BUILD {

class sycl_backend {
 public:
  static constexpr const char* name = "sycl";
  static constexpr bool is_gpu = true;
  static constexpr bool blocks_always_progress = false;
  /// Intel's GPUs take 2,048, less what goes with the local memory. Their compiler refuses a whole file for
  /// one more.
  static constexpr std::size_t argument_bytes = 2048 - 128;
  using site = device_only;
  using backend = sycl_backend;

  resource_ref resource;

  sycl_backend() : sycl_backend(default_queue()) {}

  explicit sycl_backend(const sycl::queue& queue) : queue_(queue) {
    require(queue.is_in_order(), "sycl_executor: the queue must have sycl::property::queue::in_order");
    const sycl::device device = queue.get_device();
    require(device.has(sycl::aspect::usm_device_allocations),
            "sycl_executor: the queue's device has no unified shared memory");
    const std::size_t widest = device.get_info<sycl::info::device::max_work_group_size>();
    const std::size_t local_bytes = device.get_info<sycl::info::device::local_mem_size>();
    limits_.processors = static_cast<int>(device.get_info<sycl::info::device::max_compute_units>());
    limits_.block_size =
        static_cast<int>(std::bit_floor(std::min<std::size_t>(widest, preferred_block_size)));
    limits_.shared_bytes =
        static_cast<int>(std::min<std::size_t>(local_bytes - sycl_block::own_bytes, 48U << 10U));
    for (const std::size_t width : device.get_info<sycl::info::device::sub_group_sizes>())
      limits_.narrowest_warp = std::min(limits_.narrowest_warp, static_cast<int>(width));
    limits_.large_shared_bytes = limits_.most_shared_bytes = limits_.shared_bytes;
    reaches_all_ = device.is_cpu() || device.has(sycl::aspect::usm_system_allocations);
#ifdef SEETHRU_SYCL_GROUPS_PROGRESS
    blocks_progress_ = SEETHRU_SYCL_GROUPS_PROGRESS != 0;
#else
    blocks_progress_ = device.is_cpu();  // each running group has a thread; SYCL itself promises nothing
#endif
  }

  static bool available() {
    return detail::attempt(
        [] { return default_queue().get_device().has(sycl::aspect::usm_device_allocations); },
        [](const char* /*cause*/) { return false; });
  }

  const sycl::queue& queue() const { return queue_; }
  std::string device_name() const { return queue_.get_device().get_info<sycl::info::device::name>(); }
  gpu_limits limits() const { return limits_; }
  bool blocks_progress() const { return blocks_progress_; }

  bool reaches(const void* address) const {
    return reaches_all_ || sycl::get_pointer_type(address, queue_.get_context()) != sycl::usm::alloc::unknown;
  }

  /// SYCL 2020 has no way to ask.
  template <class Kernel>
  index_t blocks_at_once(int /*shared_bytes*/) const {
    return index_t{4} * limits_.processors;
  }

  template <class Kernel>
  void launch(const Kernel& kernel, index_t blocks, int shared_bytes) const {
    static_assert(sizeof(Kernel) <= argument_bytes);
    const auto threads = static_cast<std::size_t>(limits_.block_size);
    const auto chunks = static_cast<std::size_t>((sycl_block::own_bytes + shared_bytes + 15) / 16);
    for (index_t first = 0; first < blocks; first += blocks_per_launch) {
      const auto count = static_cast<std::size_t>(std::min(blocks - first, blocks_per_launch));
      const auto command = [&](sycl::handler& handler) {
        const sycl::local_accessor<sycl::uint4> local_memory(chunks, handler);
        handler.parallel_for(sycl::nd_range<1>(count * threads, threads),
                             run_kernel<Kernel>{{kernel}, first, local_memory});
      };
      checked("launching a kernel", [&] { queue_.submit(command); });
    }
  }

  void wait() const {
    checked("waiting for the device", [&] { queue_.wait_and_throw(); });
  }
  void trim() const {
    checked("trimming the pool", [&] { sycl_pool::instance().trim(queue_); });
  }

  owned_memory allocate(std::size_t bytes) const {
    void* address = nullptr;
    checked("allocating", [&] { address = sycl_pool::instance().allocate(queue_, bytes); });
    if (address == nullptr) return {};
    return {address,
            [queue = queue_, address, bytes] { sycl_pool::instance().release(queue, address, bytes); }};
  }

  void copy(void* to, const void* from, std::size_t bytes) const {
    checked("copying", [&] { queue_.memcpy(to, from, bytes); });
  }
  void zero(void* address, std::size_t bytes) const {
    checked("clearing scratch memory", [&] { queue_.memset(address, 0, bytes); });
  }
  template <class Launch>
  void fetch(void* host, std::size_t bytes, const Launch& launch) const {
    detail::fetch_through_scratch(*this, host, bytes, launch);
  }
  static owned_memory standing_workspace(std::size_t /*bytes*/) { return {}; }
  static owned_memory own(texture_binding /*binding*/) { return {}; }

 private:
  template <class Action>
  static void checked(const char* doing, const Action& action) {
    detail::attempt(action, [&](const char* cause) { fail("sycl failed while ", doing, ": ", cause); });
  }

  mutable sycl::queue queue_;  // a handle, whose calls are safe from any thread
  gpu_limits limits_;
  bool reaches_all_ = false;
  bool blocks_progress_ = false;
};

}  // namespace SEETHRU_BUILD
}  // namespace detail

/// Calls are submitted to an in-order queue, and take USM pointers.
class sycl_executor : public detail::executor_base<detail::sycl_backend> {
 public:
  sycl_executor() = default;
  explicit sycl_executor(const sycl::queue& queue) : executor_base(detail::sycl_backend(queue)) {}

  sycl::queue queue() const { return state().queue(); }

  /// The same executor, whose buffers and scratch come from `resource`, which must outlive them.
  sycl_executor with_memory(memory_resource auto& resource) const {
    return drawing_on(*this, detail::resource_ref(resource));
  }
};

}  // namespace seethru
