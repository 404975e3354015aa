// AMD devices, and NVIDIA ones on HIP's NVIDIA platform.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>
#include <string>

#include <seethru/backend/stream/backend.hpp>
#include <seethru/backend/stream/calls.hpp>

namespace seethru {

namespace detail {

inline namespace SEETHRU_BUILD {

struct hip_runtime {
  static constexpr const char* name = "hip";
  SEETHRU_STREAM_CALLS(hip)

  static status device_name(std::string& text, int device) {
    hipDeviceProp_t properties{};
    const status code = hipGetDeviceProperties(&properties, device);
    text = properties.name;
    return code;
  }

  static status ask(device_facts& facts, int device) {
    int pageable = 0;
    int all_shared = 0;
    int pools = 0;

    status code =
        hipDeviceGetAttribute(&facts.limits.processors, hipDeviceAttributeMultiprocessorCount, device);
    if (code == success)
      code = hipDeviceGetAttribute(&facts.limits.shared_bytes, hipDeviceAttributeMaxSharedMemoryPerBlock,
                                   device);
    if (code == success)
      code = hipDeviceGetAttribute(&pageable, hipDeviceAttributePageableMemoryAccess, device);
    if (code == success)
      code = hipDeviceGetAttribute(&all_shared, hipDeviceAttributeMaxSharedMemoryPerMultiprocessor, device);
    if (code == success) code = hipDeviceGetAttribute(&pools, hipDeviceAttributeMemoryPoolsSupported, device);

    facts.describe_processor(all_shared);
    facts.has_pools = pools != 0;
    facts.reaches_pageable_memory = pageable != 0;
    return code;
  }

  static status allocate_pinned(void*& address, std::size_t bytes) {
    return hipHostMalloc(&address, bytes, hipHostMallocMapped);
  }

  /// Before version 6, HIP reports plain host memory by failing.
  static pointer_facts locate(const void* address) {
    const bool has_pending_error = last_error() != success;
    hipPointerAttribute_t memory{};
    if (hipPointerGetAttributes(&memory, address) != success) {
      if (!has_pending_error) forget_error();
      return {};
    }
    const bool is_pinned = memory.type == hipMemoryTypeHost && memory.devicePointer != nullptr;
    return {memory.type == hipMemoryTypeDevice || memory.devicePointer != nullptr, is_pinned,
            memory.devicePointer != nullptr};
  }

  /// Not every version of HIP can list a graph's allocations, so a captured call is trusted.
  static bool graph_holds(stream /*queue*/, const void* /*address*/) { return true; }

  /// Before ROCm 7 a stream has only its handle, which a later stream may get too.
  template <class Stream>
  static bool identify([[maybe_unused]] Stream queue, [[maybe_unused]] std::uint64_t& id) {
    unsigned long long unique = 0;
    if constexpr (requires { hipStreamGetId(queue, &unique); }) {
      const bool known = hipStreamGetId(queue, &unique) == success;
      id = unique;
      return known;
    }
    return false;
  }
};

}  // namespace SEETHRU_BUILD

struct hip_state {
  using backend = stream_backend<hip_runtime>;
  hipStream_t stream = nullptr;
  resource_ref resource;
};

}  // namespace detail

/// Calls are queued on a stream of the current device: by default, the default stream.
class hip_executor : public detail::executor_base<detail::hip_state> {
 public:
  hip_executor() = default;
  explicit hip_executor(hipStream_t stream) : executor_base({stream, {}}) {}

  hipStream_t stream() const { return state().stream; }

  /// The same executor, whose buffers and scratch come from `resource`, which must outlive them.
  hip_executor with_memory(memory_resource auto& resource) const {
    return drawing_on(*this, detail::resource_ref(resource));
  }
};

}  // namespace seethru
