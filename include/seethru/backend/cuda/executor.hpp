// NVIDIA devices, through the CUDA runtime.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <string>
#include <vector>

#include <seethru/backend/stream/backend.hpp>
#include <seethru/backend/stream/calls.hpp>

namespace seethru {

namespace detail {

inline namespace SEETHRU_BUILD {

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
    int pools = 0;

    status code = cudaDeviceGetAttribute(&facts.limits.processors, cudaDevAttrMultiProcessorCount, device);
    if (code == success)
      code = cudaDeviceGetAttribute(&facts.limits.shared_bytes, cudaDevAttrMaxSharedMemoryPerBlock, device);
    if (code == success) code = cudaDeviceGetAttribute(&pageable, cudaDevAttrPageableMemoryAccess, device);
    if (code == success)
      code = cudaDeviceGetAttribute(&all_shared, cudaDevAttrMaxSharedMemoryPerMultiprocessor, device);
    if (code == success) code = cudaDeviceGetAttribute(&pools, cudaDevAttrMemoryPoolsSupported, device);

    facts.describe_processor(all_shared);
    facts.has_pools = pools != 0;
    facts.reaches_pageable_memory = pageable != 0;
    return code;
  }

#if CUDART_VERSION >= 12030
  /// Whether the code that this device has for a `run_kernel` waits for the kernel before it. Older drivers
  /// cannot capture an early launch.
  static bool may_launch_early(const void* kernel) {
    cudaFuncAttributes built{};
    int driver = 0;
    return cudaDriverGetVersion(&driver) == success && driver >= 12030 &&
           cudaFuncGetAttributes(&built, kernel) == success && built.ptxVersion >= 90;
  }

  /// A programmatic dependent launch, which hides about a microsecond behind the kernel before it.
  static status launch_early(const void* kernel, unsigned blocks, unsigned threads, void** arguments,
                             std::size_t shared_bytes, stream queue) {
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t shape{dim3(blocks), dim3(threads), shared_bytes, queue, &early, 1};
    return cudaLaunchKernelExC(&shape, kernel, arguments);
  }
#endif

  static status allocate_pinned(void*& address, std::size_t bytes) {
    return cudaHostAlloc(&address, bytes, cudaHostAllocMapped);
  }

  static pointer_facts locate(const void* address) {
    cudaPointerAttributes memory{};
    status code = cudaPointerGetAttributes(&memory, address);
    // A new thread has no context yet, and so no device pointers.
    if (int device = 0; code == success && memory.type != cudaMemoryTypeUnregistered &&
                        memory.devicePointer == nullptr && cudaGetDevice(&device) == success &&
                        cudaSetDevice(device) == success)
      code = cudaPointerGetAttributes(&memory, address);
    if (code != success) {
      forget_error();
      return {true, false, true};  // the launch will say what is wrong
    }
    return {memory.type != cudaMemoryTypeUnregistered, memory.type == cudaMemoryTypeHost,
            memory.devicePointer != nullptr};
  }

  /// Whether the graph that the stream is capturing has allocated the address.
  SEETHRU_PLANNING static bool graph_holds(stream queue, const void* address) {
    auto state = cudaStreamCaptureStatusNone;
    cudaGraph_t graph = nullptr;
    std::size_t count = 0;
    if (cudaStreamGetCaptureInfo(queue, &state, nullptr, &graph) != success || graph == nullptr ||
        cudaGraphGetNodes(graph, nullptr, &count) != success)
      return false;
    std::vector<cudaGraphNode_t> nodes(count);
    if (count == 0 || cudaGraphGetNodes(graph, nodes.data(), &count) != success) return false;

    // The latest allocations are the likeliest.
    while (count-- > 0) {
      auto type = cudaGraphNodeTypeEmpty;
      cudaMemAllocNodeParams memory{};
      if (cudaGraphNodeGetType(nodes[count], &type) == success && type == cudaGraphNodeTypeMemAlloc &&
          cudaGraphMemAllocNodeGetParams(nodes[count], &memory) == success &&
          reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(memory.dptr) <
              memory.bytesize)
        return true;
    }
    return false;
  }

  /// Unlike a stream's handle, its id is never used again.
  static bool identify(stream queue, std::uint64_t& id) {
    unsigned long long unique = 0;
    const bool known = cudaStreamGetId(queue, &unique) == success;
    id = unique;
    return known;
  }
};

}  // namespace SEETHRU_BUILD

struct cuda_state {
  using backend = stream_backend<cuda_runtime>;
  cudaStream_t stream = nullptr;
  resource_ref resource;
};

}  // namespace detail

/// Calls are queued on a stream of the current device: by default, the default stream.
class cuda_executor : public detail::executor_base<detail::cuda_state> {
 public:
  cuda_executor() = default;
  explicit cuda_executor(cudaStream_t stream) : executor_base({stream, {}}) {}

  cudaStream_t stream() const { return state().stream; }

  /// The same executor, whose buffers and scratch come from `resource`, which must outlive them.
  cuda_executor with_memory(memory_resource auto& resource) const {
    return drawing_on(*this, detail::resource_ref(resource));
  }
};

}  // namespace seethru
