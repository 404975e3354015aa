// AMD devices, and NVIDIA ones on HIP's NVIDIA platform.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>
#include <string>

#include <seethru/backend/stream/backend.hpp>
#include <seethru/backend/stream/calls.hpp>

namespace seethru {

namespace detail {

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
    status code =
        hipDeviceGetAttribute(&facts.limits.processors, hipDeviceAttributeMultiprocessorCount, device);
    if (code == success)
      code = hipDeviceGetAttribute(&facts.limits.shared_bytes, hipDeviceAttributeMaxSharedMemoryPerBlock,
                                   device);
    if (code == success)
      code = hipDeviceGetAttribute(&pageable, hipDeviceAttributePageableMemoryAccess, device);
    if (code == success)
      code = hipDeviceGetAttribute(&all_shared, hipDeviceAttributeMaxSharedMemoryPerMultiprocessor, device);
    facts.share_processor(all_shared);
    facts.reaches_pageable_memory = pageable != 0;
    if (SEETHRU_NVCC) facts.limits.argument_bytes = nvidia_argument_bytes;
    return code;
  }

  static status allocate_pinned(void*& address, std::size_t bytes) {
    return hipHostMalloc(&address, bytes, hipHostMallocMapped);
  }

  /// Before version 6, HIP reports plain host memory by failing.
  static bool is_mapped(const void* address) {
    hipPointerAttribute_t memory{};
    if (hipPointerGetAttributes(&memory, address) == success) return memory.devicePointer != nullptr;
    forget_error();
    return false;
  }

  /// A HIP stream has only its handle, which a later stream may get too.
  static bool identify(stream /*queue*/, std::uint64_t& /*id*/) { return false; }
};

}  // namespace detail

/// Calls are queued on a stream of the current device: by default, the default stream.
class hip_executor : public detail::executor_base<detail::stream_backend<detail::hip_runtime>> {
 public:
  hip_executor() = default;
  explicit hip_executor(hipStream_t stream) : executor_base({stream}) {}

  hipStream_t stream() const { return backend_of(*this).stream; }
};

}  // namespace seethru
