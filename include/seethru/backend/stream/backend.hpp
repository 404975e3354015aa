// The back end on a CUDA or HIP stream. `Runtime` is that vendor's calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include <seethru/backend/scratch.hpp>
#include <seethru/backend/stream/block.hpp>
#include <seethru/meta/bounds.hpp>
#include <seethru/platform/call.hpp>
#include <seethru/platform/host_threads.hpp>
#include <seethru/platform/texture_unit.hpp>

#if SEETHRU_HAS_CUDA || SEETHRU_HAS_HIP

namespace seethru::detail {

/// From CUDA 12.1 and compute capability 7.0, which the library needs.
inline constexpr std::size_t nvidia_argument_bytes = 32764;

/// What a runtime says of a device.
struct device_facts {
  gpu_limits limits;
  bool reaches_pageable_memory = false;

  /// NVIDIA lets a block have more than the usual shared memory, and keeps 1 KiB of each for itself.
  void share_processor(int shared_bytes) {
    limits.large_shared_bytes =
        SEETHRU_HAS_CUDA ? larger(limits.shared_bytes, (shared_bytes / 3) - 1024) : 32 << 10;
  }
};

/// Works on the calling thread's current device, which must be the stream's.
template <class Runtime>
class stream_backend {
 public:
  static constexpr const char* name = Runtime::name;
  static constexpr bool is_gpu = true;
  static constexpr bool blocks_always_progress = true;
  using site = device_only;

  typename Runtime::stream stream = nullptr;

  static bool available() {
    int count = 0;
    return succeeded(Runtime::count_devices(count)) && count > 0;
  }

  static std::string device_name() {
    std::string text;
    check(Runtime::device_name(text, current_device()), "asking for the device's name");
    return text;
  }

  static gpu_limits limits() { return state().facts.limits; }

  SEETHRU_PLANNING static bool reaches(const void* address) {
    return state().facts.reaches_pageable_memory || Runtime::is_mapped(address);
  }

  /// Asking takes longer than a small kernel runs, so each thread keeps each kernel's last answer.
  template <class Kernel>
  static index_t blocks_at_once(int shared_bytes) {
    thread_local struct {
      const device_state* device;
      int shared_bytes;
      int each;
    } known{};
    const device_state& device = state();
    if (known.device != &device || known.shared_bytes != shared_bytes) {
      const auto* const kernel = reinterpret_cast<const void*>(&run_kernel<Kernel>);
      const gpu_limits& most = device.facts.limits;
      if (shared_bytes > most.shared_bytes)
        check(Runtime::allow_shared(kernel, most.large_shared_bytes), "asking for shared memory");
      int each = 0;
      check(Runtime::occupancy(each, kernel, preferred_block_size, shared_bytes), "sizing a grid");
      known = {&device, shared_bytes, larger(each, 1)};
    }
    return index_t{known.each} * device.facts.limits.processors;
  }

  template <class Kernel>
  void launch(const Kernel& kernel, index_t blocks, int shared_bytes) const {
    for (index_t first = 0; first < blocks; first += blocks_per_launch) {
      void* arguments[] = {const_cast<Kernel*>(&kernel), &first};  // NOLINT(*-const-cast)
      const auto count = static_cast<unsigned>(smaller(blocks - first, blocks_per_launch));
      check(Runtime::launch(reinterpret_cast<const void*>(&run_kernel<Kernel>), count, preferred_block_size,
                            arguments, shared_bytes, stream),
            "launching a kernel");
    }
  }

  SEETHRU_PLANNING void wait() const {
    check(Runtime::wait(stream), "waiting for the device");
    unbind_finished_textures();
  }

  SEETHRU_PLANNING void* allocate(std::size_t bytes) const {
    void* address = nullptr;
    const auto code = Runtime::is_capturing(stream) ? Runtime::allocate_in_graph(address, bytes, stream)
                                                    : Runtime::allocate(address, bytes, pool(), stream);
    if (code != Runtime::out_of_memory) check(code, "allocating ", bytes, " bytes");
    return succeeded(code) ? address : nullptr;
  }
  void release(void* address, std::size_t /*bytes*/) const { succeeded(Runtime::release(address, stream)); }
  void copy(void* to, const void* from, std::size_t bytes) const {
    check(Runtime::copy(to, from, bytes, stream), "copying ", bytes, " bytes");
  }
  void zero(void* address, std::size_t bytes) const {
    check(Runtime::zero(address, bytes, stream), "clearing scratch memory");
  }

  /// A kernel that writes straight to pinned host memory spares the copy.
  template <class Launch>
  void fetch(void* host, std::size_t bytes, const Launch& launch) const {
    if (bytes > mailbox_bytes) return detail::fetch_through_scratch(*this, host, bytes, launch);
    void* const address = take_mailbox();
    const owned_memory mailbox(address, [address, &device = state()] { put_back(device, address); });
    launch(mailbox.get());
    wait();
    std::memcpy(host, mailbox.get(), bytes);
  }

  /// This stream's own, of at least `bytes`, or null. A graph gets none, as it may be replayed on any stream;
  /// nor does a call while another thread's has it, as their launches may interleave.
  SEETHRU_PLANNING owned_memory standing_workspace(std::size_t bytes) const {
    std::uint64_t id = 0;
    if (Runtime::is_capturing(stream) || !Runtime::identify(stream, id)) return {};
    device_state& device = state();
    const thread_lock lock(device.is_locked);
    standing* const place = device.place_for(id);
    if (place == nullptr || (place->memory && place->memory.is_shared())) return {};
    if (place->bytes < bytes) {
      const owned_memory grown = detail::scratch(*this, bytes);
      zero(grown.get(), workspace::standing_ticket_bytes);
      *place = {id, bytes, grown};
    }
    return place->memory;
  }

  void trim() const {
    device_state& device = state();
    if (std::uint64_t id = 0; Runtime::identify(stream, id)) {
      const thread_lock lock(device.is_locked);
      for (standing& place : device.workspaces) {
        if (place.stream_id == id) place = {};
      }
    }
    wait();
    check(Runtime::trim(pool()), "trimming the pool");
  }

  void retire(texture_binding binding) const {
    typename Runtime::event done{};
    if (!binding.object || !succeeded(Runtime::record_new(done, stream))) return;
    unbind_finished_textures();
    device_state& device = state();
    const thread_lock lock(device.is_locked);
    device.retired.emplace_back(done, binding);
  }

 private:
  static constexpr std::size_t mailbox_bytes = 4096;

  struct standing {
    std::uint64_t stream_id = 0;
    std::size_t bytes = 0;
    owned_memory memory;
  };

  struct device_state {
    device_facts facts;
    bool is_pool_locked = false;
    typename Runtime::pool pool{};
    bool is_locked = false;
    standing workspaces[64];    ///< Nothing tells us that a stream was destroyed, so only so many are served.
    void* mailboxes = nullptr;  ///< Each spare one begins with the address of the next.
    std::vector<std::pair<typename Runtime::event, texture_binding>> retired;

    /// The stream's own, else an unused one, else null.
    standing* place_for(std::uint64_t stream_id) {
      standing* unused = nullptr;
      for (standing& place : workspaces) {
        if (place.memory && place.stream_id == stream_id) return &place;
        if (!place.memory && unused == nullptr) unused = &place;
      }
      return unused;
    }
  };

  /// A failure that we deal with must not show in the user's next error check.
  static bool succeeded(typename Runtime::status code) {
    if (code != Runtime::success) Runtime::forget_error();
    return code == Runtime::success;
  }

  template <class... Parts>
  static void check(typename Runtime::status code, const Parts&... doing) {
    if (!succeeded(code)) fail(name, " failed while ", doing..., ": ", Runtime::describe(code));
  }

  static int current_device() {
    int device = 0;
    const auto code = Runtime::current_device(device);
    if (!succeeded(code)) fail("there is no usable ", name, " device: ", Runtime::describe(code));
    return device;
  }

  /// Never destroyed, since the runtime may shut down first.
  SEETHRU_PLANNING static device_state& state() {
    const int current = current_device();
    static auto* const devices = [] {
      int count = 0;
      check(Runtime::count_devices(count), "counting devices");
      std::vector<device_state> all(count);
      for (int device = 0; device < count; ++device)
        check(Runtime::ask(all[device].facts, device), "asking for the device's limits");
      return new std::vector<device_state>(std::move(all));
    }();
    return (*devices)[current];
  }

  static typename Runtime::pool pool() {
    device_state& device = state();
    const thread_lock lock(device.is_pool_locked);
    if (device.pool == nullptr)
      check(Runtime::create_pool(device.pool, current_device()), "creating the memory pool");
    return device.pool;
  }

  SEETHRU_PLANNING static void* take_mailbox() {
    device_state& device = state();
    const thread_lock lock(device.is_locked);
    void* mailbox = device.mailboxes;
    if (mailbox == nullptr) {
      check(Runtime::allocate_pinned(mailbox, mailbox_bytes), "allocating pinned memory");
    } else {
      std::memcpy(static_cast<void*>(&device.mailboxes), mailbox, sizeof(void*));
    }
    return mailbox;
  }

  SEETHRU_PLANNING static void put_back(device_state& device, void* mailbox) {
    const thread_lock lock(device.is_locked);
    std::memcpy(mailbox, static_cast<void*>(&device.mailboxes), sizeof(void*));
    device.mailboxes = mailbox;
  }

  static void unbind_finished_textures() {
    device_state& device = state();
    const thread_lock lock(device.is_locked);
    std::erase_if(device.retired, [](const auto& texture) {
      if (!succeeded(Runtime::query(texture.first))) return false;
      succeeded(Runtime::destroy(texture.first));
      unbind_texture_unit(texture.second);
      return true;
    });
  }
};

}  // namespace seethru::detail

#endif
