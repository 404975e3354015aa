// What is known and kept for each CUDA or HIP device, and how the runtime's answers are checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <seethru/backend/executor.hpp>
#include <seethru/meta/bounds.hpp>
#include <seethru/platform/texture_unit.hpp>

namespace seethru::detail {

/// What a runtime says of a device.
struct device_facts {
  gpu_limits limits;
  bool reaches_pageable_memory = false;
  bool has_pools = true;

  /// NVIDIA lets a block have more than the usual shared memory, and keeps 1 KiB of each for itself.
  void describe_processor(int shared_bytes) {
    limits.large_shared_bytes =
        SEETHRU_HAS_CUDA ? larger(limits.shared_bytes, (shared_bytes / gpu_limits::large_blocks) - 1024)
                         : 32 << 10;
    limits.most_shared_bytes = larger(limits.shared_bytes, SEETHRU_HAS_CUDA ? (shared_bytes / 2) - 1024 : 0);
    limits.tuning = SEETHRU_HAS_CUDA ? &hopper_plans : &generic_plans;
    limits.starts_blocks_in_order = SEETHRU_HAS_CUDA != 0;
  }
};

/// What a runtime says of an address, for the current device.
struct pointer_facts {
  bool is_registered = false;  ///< If not, it is plain host memory, or a graph's that has not run yet.
  bool is_pinned = false;
  bool has_device_pointer = false;
};

/// Files with different flags share this, so it depends on the vendor alone, and handles are untyped.
struct device_state {
  struct stream_workspace {
    std::uint64_t stream_id = 0;
    std::size_t bytes = 0;
    owned_memory memory;
  };

  /// Memory or a texture that its owner has let go, and that cannot be freed yet.
  struct leftover {
    void* stream;
    void* address;
    texture_binding texture;
    void* event;  ///< Follows the calls that read the texture. Null until the stream has stopped capturing.
  };

  int number = 0;
  bool is_only_device = false;
  device_facts facts;

  bool is_locked = false;  ///< Guards all that follows.
  unsigned resets = 0;
  std::uint64_t* witness = nullptr;  ///< A word of pinned memory, whose loss shows that the device was reset.
  void* pool = nullptr;
  void* mailboxes = nullptr;  ///< Each spare one begins with the address of the next.
  std::vector<leftover> leftovers;
  stream_workspace
      workspaces[64];  ///< Nothing tells us that a stream was destroyed, so only so many are served.
};

/// Never destroyed, since the runtime may shut down first. `Vendor` is any type of that vendor's.
template <class Vendor, class Survey>
std::vector<device_state>& devices_of(Survey* survey) {
  static auto* const devices = new std::vector<device_state>(survey());
  return *devices;
}

template <class Runtime>
struct checked_runtime {
  using status = typename Runtime::status;

  /// A failure that we deal with must not show in the user's next error check, and theirs must.
  static bool succeeded(status code) {
    if (code != Runtime::success && Runtime::last_error() == code) Runtime::forget_error();
    return code == Runtime::success;
  }

  template <class... Parts>
  static void check(status code, const Parts&... doing) {
    if (!succeeded(code))
      detail::fail(Runtime::name, " failed while ", doing..., ": ", Runtime::describe(code));
  }

  SEETHRU_PLANNING static device_state& current() {
    int number = 0;
    const status code = Runtime::current_device(number);
    if (!succeeded(code)) fail("there is no usable ", Runtime::name, " device: ", Runtime::describe(code));
    return detail::devices_of<status>(&survey)[number];
  }

  /// While it lives, `device` is current, and this thread may allocate and free without spoiling any capture.
  class housekeeping {  // NOLINT(*-special-member-functions): it is never moved
   public:
    explicit housekeeping(const device_state& device) : device_(device.number), previous_(device.number) {
      succeeded(Runtime::swap_capture_mode(mode_));
      if (succeeded(Runtime::current_device(previous_)) && previous_ != device_)
        succeeded(Runtime::set_device(device_));
    }

    housekeeping(const housekeeping&) = delete;

    ~housekeeping() {
      if (previous_ != device_) succeeded(Runtime::set_device(previous_));
      succeeded(Runtime::swap_capture_mode(mode_));
    }

   private:
    typename Runtime::capture_mode mode_ = Runtime::relaxed_capture;
    int device_;
    int previous_;
  };

 private:
  SEETHRU_PLANNING static std::vector<device_state> survey() {
    int count = 0;
    check(Runtime::count_devices(count), "counting devices");
    std::vector<device_state> all(count);
    for (int number = 0; number < count; ++number) {
      all[number].number = number;
      all[number].is_only_device = count == 1;
      check(Runtime::ask(all[number].facts, number), "asking for the device's limits");
    }
    return all;
  }
};

}  // namespace seethru::detail
