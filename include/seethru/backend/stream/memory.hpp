// Memory in the order of a CUDA or HIP stream: the pool, what a stream keeps between calls, and what must
// wait to be freed. It works on the calling thread's current device, but frees on the device that allocated.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <utility>
#include <vector>

#include <seethru/backend/scratch.hpp>
#include <seethru/backend/stream/device.hpp>
#include <seethru/platform/host_threads.hpp>

namespace seethru::detail {

template <class Runtime>
class stream_memory : protected checked_runtime<Runtime> {
  using base = checked_runtime<Runtime>;
  using stream_type = typename Runtime::stream;
  using typename base::housekeeping;

 public:
  static constexpr const char* name = Runtime::name;

  stream_type stream;
  resource_ref resource;

  explicit stream_memory(stream_type queue = nullptr) : stream(queue) {}

  SEETHRU_PLANNING bool reaches(const void* address) const {
    const device_state& device = base::current();
    if (device.facts.reaches_pageable_memory && device.is_only_device) return true;
    const pointer_facts memory = Runtime::locate(address);
    if (memory.is_registered) return memory.has_device_pointer;
    return device.facts.reaches_pageable_memory ||
           (capture_of(stream) != 0 && Runtime::graph_holds(stream, address));
  }

  SEETHRU_PLANNING owned_memory allocate(std::size_t bytes) const {
    device_state& device = base::current();
    const housekeeping scope(device);
    const std::uint64_t capture = capture_of(stream);
    const unsigned resets = prepare(device);
    if (capture == 0) free_leftovers(device);

    void* address = nullptr;
    auto code = allocate_on(device, address, bytes, capture);
    // ROCm before 7 reports no memory while the pool holds free blocks of other sizes.
    if (code == Runtime::out_of_memory && capture == 0 && device.facts.has_pools) {
      base::succeeded(code);
      wait();
      base::check(Runtime::trim(pool_of(device)), "trimming the pool");
      code = allocate_on(device, address, bytes, capture);
    }
    if (code != Runtime::out_of_memory) base::check(code, "allocating ", bytes, " bytes");
    if (!base::succeeded(code)) return {};

    // Without pools a graph cannot own memory, and nothing says when it has been replayed for the last time.
    if (capture != 0 && !device.facts.has_pools) return {address, [] {}};
    return {address, [&device, resets, capture, left = leftover{stream, address, {}, nullptr}] {
              let_go(device, resets, capture, left);
            }};
  }

  owned_memory own(texture_binding binding) const {
    if (!binding.object) return {};
    device_state& device = base::current();
    const housekeeping scope(device);
    return {nullptr, [&device, resets = prepare(device), left = leftover{stream, nullptr, binding, nullptr}] {
              let_go(device, resets, 0, left);
            }};
  }

  void copy(void* to, const void* from, std::size_t bytes) const {
    base::check(Runtime::copy(to, from, bytes, stream), "copying ", bytes, " bytes");
  }

  void zero(void* address, std::size_t bytes) const {
    base::check(Runtime::zero(address, bytes, stream), "clearing scratch memory");
  }

  SEETHRU_PLANNING void wait() const {
    base::check(Runtime::wait(stream), "waiting for the device");
    free_leftovers(base::current());
  }

  /// A kernel that writes straight to pinned host memory spares the copy.
  template <class Launch>
  void fetch(void* host, std::size_t bytes, const Launch& launch) const {
    if (bytes > mailbox_bytes) return detail::fetch_through_scratch(*this, host, bytes, launch);
    const owned_memory mailbox = take_mailbox();
    launch(mailbox.get());
    wait();
    std::memcpy(host, mailbox.get(), bytes);
  }

  /// This stream's own, of at least `bytes`, or null. A graph gets none, as it may be replayed on any stream;
  /// nor does a call while another thread's has it, as their launches may interleave.
  SEETHRU_PLANNING owned_memory standing_workspace(std::size_t bytes) const {
    std::uint64_t id = 0;
    if (capture_of(stream) != 0 || !Runtime::identify(stream, id)) return {};
    device_state& device = base::current();
    notice_reset(device);

    // Memory is never freed under the lock, since freeing takes it too.
    stream_workspace kept;
    {
      const thread_lock lock(device.is_locked);
      const stream_workspace* const place = place_for(device, id);
      if (place == nullptr || place->memory.is_shared()) return {};
      if (place->bytes >= bytes) return place->memory;
    }
    const owned_memory grown = detail::scratch(*this, bytes);
    zero(grown.get(), workspace::standing_ticket_bytes);
    const thread_lock lock(device.is_locked);
    if (stream_workspace* const place = place_for(device, id))
      kept = std::exchange(*place, {id, bytes, grown});
    return grown;
  }

  SEETHRU_PLANNING void trim() const {
    device_state& device = base::current();
    notice_reset(device);
    if (std::uint64_t id = 0; Runtime::identify(stream, id)) {
      stream_workspace kept;
      const thread_lock lock(device.is_locked);
      if (stream_workspace* const place = place_for(device, id)) kept = std::exchange(*place, {});
    }
    free_leftovers(device);
    wait();
    if (device.pool != nullptr) base::check(Runtime::trim(pool_of(device)), "trimming the pool");
  }

 private:
  using leftover = device_state::leftover;
  using stream_workspace = device_state::stream_workspace;
  static constexpr std::size_t mailbox_bytes = 4096;
  static constexpr std::uint64_t witness_value = 0x7365657468727521;

  /// A stream that cannot be asked, as the default one while another captures, is as good as capturing.
  static std::uint64_t capture_of(stream_type queue) {
    std::uint64_t capture = 0;
    return base::succeeded(Runtime::capture_of(queue, capture)) ? capture : UINT64_MAX;
  }

  static typename Runtime::pool pool_of(const device_state& device) {
    return static_cast<typename Runtime::pool>(device.pool);
  }

  /// The stream's own, else an unused one, else null.
  static stream_workspace* place_for(device_state& device, std::uint64_t stream_id) {
    stream_workspace* unused = nullptr;
    for (stream_workspace& place : device.workspaces) {
      if (place.memory && place.stream_id == stream_id) return &place;
      if (!place.memory && unused == nullptr) unused = &place;
    }
    return unused;
  }

  /// A reset frees all that the device had, so whatever was kept is forgotten. Returns the count of resets.
  SEETHRU_PLANNING static unsigned notice_reset(device_state& device) {
    std::vector<owned_memory> lost;
    const thread_lock lock(device.is_locked);
    if (device.witness == nullptr ||
        (Runtime::locate(device.witness).is_pinned && *device.witness == witness_value))
      return device.resets;
    device.witness = nullptr;
    device.pool = device.mailboxes = nullptr;
    device.leftovers.clear();
    for (stream_workspace& place : device.workspaces) lost.push_back(std::exchange(place, {}).memory);
    return ++device.resets;
  }

  /// Makes what a device has only once. Returns the count of resets.
  SEETHRU_PLANNING static unsigned prepare(device_state& device) {
    const unsigned resets = notice_reset(device);
    const thread_lock lock(device.is_locked);
    if (device.witness == nullptr) {
      void* word = nullptr;
      base::check(Runtime::allocate_pinned(word, sizeof(witness_value)), "allocating pinned memory");
      device.witness = ::new (word) std::uint64_t(witness_value);
    }
    return resets;
  }

  typename Runtime::status allocate_on(device_state& device, void*& address, std::size_t bytes,
                                       std::uint64_t capture) const {
    if (!device.facts.has_pools) return Runtime::allocate_unordered(address, bytes);
    if (capture != 0) return Runtime::allocate_in_graph(address, bytes, stream);
    if (const thread_lock lock(device.is_locked); device.pool == nullptr) {
      typename Runtime::pool created{};
      base::check(Runtime::create_pool(created, device.number), "creating the memory pool");
      device.pool = created;
    }
    return Runtime::allocate(address, bytes, pool_of(device), stream);
  }

  /// For the last owner. A capture may free only what was allocated in it, which is `own_capture`.
  SEETHRU_PLANNING static void let_go(device_state& device, unsigned resets, std::uint64_t own_capture,
                                      leftover left) {
    const housekeeping scope(device);
    if (notice_reset(device) != resets) return;
    const std::uint64_t capture = capture_of(static_cast<stream_type>(left.stream));
    if ((capture == 0 || capture == own_capture) && try_free(device, left)) return;
    const thread_lock lock(device.is_locked);
    device.leftovers.push_back(left);
  }

  /// Frees memory in its stream's order. A texture must wait until that stream has got this far.
  static bool try_free(const device_state& device, leftover& left) {
    const auto queue = static_cast<stream_type>(left.stream);
    if (left.address != nullptr) {
      if (!device.facts.has_pools) base::succeeded(Runtime::wait(queue));
      base::succeeded(device.facts.has_pools ? Runtime::release(left.address, queue)
                                             : Runtime::release_unordered(left.address));
      return true;
    }
    auto done = static_cast<typename Runtime::event>(left.event);
    // With no event nothing says when the kernels have ended, so the texture stays bound for good.
    if (done == nullptr && !base::succeeded(Runtime::record_new(done, queue))) return true;
    left.event = done;
    if (!base::succeeded(Runtime::query(done))) return false;
    base::succeeded(Runtime::destroy(done));
    Runtime::unbind(left.texture);
    return true;
  }

  /// This stream is not capturing. Another one may be, or may be gone, so only its events are asked.
  SEETHRU_PLANNING void free_leftovers(device_state& device) const {
    if (const thread_lock lock(device.is_locked); device.leftovers.empty()) return;
    const housekeeping scope(device);
    notice_reset(device);
    const thread_lock lock(device.is_locked);
    std::size_t waiting = 0;
    for (leftover left : device.leftovers) {
      if ((left.stream != stream && left.event == nullptr) || !try_free(device, left))
        device.leftovers[waiting++] = left;
    }
    while (device.leftovers.size() > waiting) device.leftovers.pop_back();
  }

  SEETHRU_PLANNING static owned_memory take_mailbox() {
    device_state& device = base::current();
    prepare(device);
    void* mailbox = nullptr;
    if (const thread_lock lock(device.is_locked); device.mailboxes != nullptr) {
      mailbox = device.mailboxes;
      std::memcpy(static_cast<void*>(&device.mailboxes), mailbox, sizeof(void*));
    }
    if (mailbox == nullptr)
      base::check(Runtime::allocate_pinned(mailbox, mailbox_bytes), "allocating pinned memory");
    return {mailbox, [&device, mailbox] {
              const thread_lock lock(device.is_locked);
              std::memcpy(mailbox, static_cast<void*>(&device.mailboxes), sizeof(void*));
              device.mailboxes = mailbox;
            }};
  }
};

}  // namespace seethru::detail
