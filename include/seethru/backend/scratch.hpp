// Memory that lasts for one call.
#pragma once

#include <bit>
#include <cstddef>
#include <new>

#include <seethru/backend/executor.hpp>
#include <seethru/backend/owned_memory.hpp>
#include <seethru/meta/bounds.hpp>
#include <seethru/platform/error.hpp>

namespace seethru::detail {

/// Null if there is not enough. It is given back in queue order, so it may go as soon as the calls that use
/// it are queued.
template <class Backend>
SEETHRU_PLANNING owned_memory try_allocate(const Backend& backend, std::size_t bytes) {
  return backend.resource ? backend.resource.allocate(bytes) : backend.allocate(bytes);
}

template <class Backend>
owned_memory scratch(const Backend& backend, std::size_t bytes) {
  owned_memory memory = detail::try_allocate(backend, bytes);
  if (!memory) fail("out of memory: ", bytes, " bytes of scratch are needed on ", Backend::name);
  return memory;
}

/// Scratch that holds `count` objects made by `T()`. On a GPU they are only zeroed, and are not destroyed.
template <class T>
class scratch_array {
 public:
  template <class Backend>
  SEETHRU_PLANNING scratch_array(const Backend& backend, index_t count)
      : to_destroy_(Backend::is_gpu ? 0 : count) {
    if (count == 0) return;
    if (count > largest_index / static_cast<index_t>(sizeof(T)))
      fail("out of memory: ", count, " values of ", sizeof(T), " bytes are needed on ", Backend::name);
    memory_ = detail::scratch(backend, count * sizeof(T));
    if (Backend::is_gpu) backend.zero(memory_.get(), count * sizeof(T));
    for (index_t k = 0; k < to_destroy_; ++k) ::new (static_cast<void*>(data() + k)) T();
  }

  scratch_array(const scratch_array&) = delete;
  scratch_array& operator=(const scratch_array&) = delete;

  ~scratch_array() {
    for (index_t k = 0; k < to_destroy_; ++k) data()[k].~T();
  }

  T* data() const { return reinterpret_cast<T*>(memory_.get()); }
  T& operator[](index_t k) const { return data()[k]; }

 private:
  owned_memory memory_;
  index_t to_destroy_;
};

/// Calls `launch(address)`, whose kernel writes `bytes` there, and waits until they are at `host`.
template <class Backend, class Launch>
void fetch_through_scratch(const Backend& backend, void* host, std::size_t bytes, const Launch& launch) {
  const owned_memory on_device = detail::scratch(backend, bytes);
  launch(on_device.get());
  backend.copy(host, on_device.get(), bytes);
  backend.wait();
}

/// Tickets, which a kernel finds zero and must leave zero, and uninitialised bytes after them.
class workspace {
 public:
  /// A stream may keep one, which spares its calls an allocation and a memset. It grows as they need.
  static constexpr std::size_t standing_ticket_bytes = std::size_t{256} << 10U;
  static constexpr std::size_t most_standing_bytes = std::size_t{4} << 20U;

  workspace() = default;

  template <class Backend>
  SEETHRU_PLANNING workspace(const Backend& backend, std::size_t tickets, std::size_t bytes) {
    if (!backend.resource && tickets * sizeof(unsigned) <= ticket_bytes_ &&
        ticket_bytes_ + bytes <= most_standing_bytes) {
      memory_ = backend.standing_workspace(std::bit_ceil(ticket_bytes_ + bytes));
      is_kept_ = static_cast<bool>(memory_);
      if (is_kept_) return;
    }
    ticket_bytes_ = ((tickets * sizeof(unsigned) / allocation_alignment) + 1) * allocation_alignment;
    memory_ = detail::scratch(backend, ticket_bytes_ + bytes);
    backend.zero(memory_.get(), ticket_bytes_);
  }

  /// If not, the tickets may be left as they are.
  bool is_kept() const { return is_kept_; }
  unsigned* tickets() const { return reinterpret_cast<unsigned*>(memory_.get()); }
  void* data() const { return memory_ ? memory_.get() + ticket_bytes_ : nullptr; }

 private:
  owned_memory memory_;
  std::size_t ticket_bytes_ = standing_ticket_bytes;
  bool is_kept_ = false;
};

}  // namespace seethru::detail
