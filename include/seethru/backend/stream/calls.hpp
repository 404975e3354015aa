// The runtime calls that CUDA and HIP share but for their prefix.
#pragma once

#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SEETHRU_STREAM_CALLS(api)                                                                        \
  using status = api##Error_t;                                                                           \
  using stream = api##Stream_t;                                                                          \
  using event = api##Event_t;                                                                            \
  using pool = api##MemPool_t;                                                                           \
  static constexpr status success = api##Success;                                                        \
  static constexpr status out_of_memory = api##ErrorMemoryAllocation;                                    \
                                                                                                         \
  static const char* describe(status code) { return api##GetErrorString(code); }                         \
  static void forget_error() { static_cast<void>(api##GetLastError()); }                                 \
  static status count_devices(int& count) { return api##GetDeviceCount(&count); }                        \
  static status current_device(int& device) { return api##GetDevice(&device); }                          \
  static status wait(stream queue) { return api##StreamSynchronize(queue); }                             \
  static bool is_capturing(stream queue) {                                                               \
    auto state = api##StreamCaptureStatusNone;                                                           \
    return api##StreamIsCapturing(queue, &state) == success && state != api##StreamCaptureStatusNone;    \
  }                                                                                                      \
  static status occupancy(int& blocks, const void* kernel, int threads, std::size_t shared_bytes) {      \
    return api##OccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes);       \
  }                                                                                                      \
  static status allow_shared(const void* kernel, int bytes) {                                            \
    return api##FuncSetAttribute(kernel, api##FuncAttributeMaxDynamicSharedMemorySize, bytes);           \
  }                                                                                                      \
  static status launch(const void* kernel, unsigned blocks, unsigned threads, void** arguments,          \
                       std::size_t shared_bytes, stream queue) {                                         \
    return api##LaunchKernel(kernel, dim3(blocks), dim3(threads), arguments, shared_bytes, queue);       \
  }                                                                                                      \
                                                                                                         \
  /* A pool that keeps its memory; the default one gives it back at every wait. */                       \
  static status create_pool(pool& created, int device) {                                                 \
    api##MemPoolProps properties{};                                                                      \
    properties.allocType = api##MemAllocationTypePinned;                                                 \
    properties.location = {api##MemLocationTypeDevice, device};                                          \
    std::uint64_t keep = UINT64_MAX;                                                                     \
    const status code = api##MemPoolCreate(&created, &properties);                                       \
    return code != success ? code                                                                        \
                           : api##MemPoolSetAttribute(created, api##MemPoolAttrReleaseThreshold, &keep); \
  }                                                                                                      \
  static status trim(pool memory) { return api##MemPoolTrimTo(memory, 0); }                              \
  static status allocate(void*& address, std::size_t bytes, pool memory, stream queue) {                 \
    return api##MallocFromPoolAsync(&address, bytes, memory, queue);                                     \
  }                                                                                                      \
  static status allocate_in_graph(void*& address, std::size_t bytes, stream queue) {                     \
    return api##MallocAsync(&address, bytes, queue);                                                     \
  }                                                                                                      \
  static status release(void* address, stream queue) { return api##FreeAsync(address, queue); }          \
  static status copy(void* to, const void* from, std::size_t bytes, stream queue) {                      \
    return api##MemcpyAsync(to, from, bytes, api##MemcpyDefault, queue);                                 \
  }                                                                                                      \
  static status zero(void* address, std::size_t bytes, stream queue) {                                   \
    return api##MemsetAsync(address, 0, bytes, queue);                                                   \
  }                                                                                                      \
                                                                                                         \
  static status record_new(event& marker, stream queue) {                                                \
    const status code = api##EventCreateWithFlags(&marker, api##EventDisableTiming);                     \
    return code != success ? code : api##EventRecord(marker, queue);                                     \
  }                                                                                                      \
  static status query(event marker) { return api##EventQuery(marker); }                                  \
  static status destroy(event marker) { return api##EventDestroy(marker); }
// NOLINTEND(bugprone-macro-parentheses)
