// NVIDIA devices, through the CUDA runtime.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <string>

#include <seethru/backend/stream/backend.hpp>
#include <seethru/backend/stream/calls.hpp>

namespace seethru {

namespace detail {

struct cuda_runtime {
  static constexpr const char* name = "cuda";
  SEETHRU_STREAM_CALLS(cuda)

  static status device_name(std::string& text, int device) {
    cudaDeviceProp properties{};
    const status code = cudaGetDeviceProperties(&properties, device);
    text = properties.name;
    return code;
  }

  static status ask(device_facts& facts, int device) {
    int pageable = 0;
    int all_shared = 0;
    status code = cudaDeviceGetAttribute(&facts.limits.processors, cudaDevAttrMultiProcessorCount, device);
    if (code == success)
      code = cudaDeviceGetAttribute(&facts.limits.shared_bytes, cudaDevAttrMaxSharedMemoryPerBlock, device);
    if (code == success) code = cudaDeviceGetAttribute(&pageable, cudaDevAttrPageableMemoryAccess, device);
    if (code == success)
      code = cudaDeviceGetAttribute(&all_shared, cudaDevAttrMaxSharedMemoryPerMultiprocessor, device);
    facts.share_processor(all_shared);
    facts.reaches_pageable_memory = pageable != 0;
    facts.limits.argument_bytes = nvidia_argument_bytes;
    return code;
  }

  static status allocate_pinned(void*& address, std::size_t bytes) {
    return cudaHostAlloc(&address, bytes, cudaHostAllocMapped);
  }

  static bool is_mapped(const void* address) {
    cudaPointerAttributes memory{};
    if (cudaPointerGetAttributes(&memory, address) == success)
      return memory.type != cudaMemoryTypeUnregistered;
    forget_error();
    return true;
  }

  /// Unlike a stream's handle, its id is never used again.
  static bool identify(stream queue, std::uint64_t& id) {
    unsigned long long unique = 0;
    const bool known = cudaStreamGetId(queue, &unique) == success;
    id = unique;
    return known;
  }
};

}  // namespace detail

/// Calls are queued on a stream of the current device: by default, the default stream.
class cuda_executor : public detail::executor_base<detail::stream_backend<detail::cuda_runtime>> {
 public:
  cuda_executor() = default;
  explicit cuda_executor(cudaStream_t stream) : executor_base({stream}) {}

  cudaStream_t stream() const { return backend_of(*this).stream; }
};

}  // namespace seethru
