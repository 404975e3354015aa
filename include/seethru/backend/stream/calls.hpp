// The runtime calls that CUDA and HIP share but for their prefix. With what each vendor's `executor.hpp`
// adds, they make up a `Runtime`: the table through which the rest of this folder reaches a device.
#pragma once

#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SEETHRU_STREAM_CALLS(api)                                                                        \
  using status = api##Error_t;                                                                           \
  using stream = api##Stream_t;                                                                          \
  using event = api##Event_t;                                                                            \
  using pool = api##MemPool_t;                                                                           \
  using capture_mode = api##StreamCaptureMode;                                                           \
  static constexpr status success = api##Success;                                                        \
  static constexpr status out_of_memory = api##ErrorMemoryAllocation;                                    \
  static constexpr capture_mode relaxed_capture = api##StreamCaptureModeRelaxed;                         \
                                                                                                         \
  static const char* describe(status code) { return api##GetErrorString(code); }                         \
  static status last_error() { return api##PeekAtLastError(); }                                          \
  static void forget_error() { static_cast<void>(api##GetLastError()); }                                 \
  static status count_devices(int& count) { return api##GetDeviceCount(&count); }                        \
  static status current_device(int& device) { return api##GetDevice(&device); }                          \
  static status set_device(int device) { return api##SetDevice(device); }                                \
  static status wait(stream queue) { return api##StreamSynchronize(queue); }                             \
                                                                                                         \
  /* 0 unless the stream is capturing. No two captures have one number. */                               \
  static status capture_of(stream queue, std::uint64_t& capture) {                                       \
    auto state = api##StreamCaptureStatusNone;                                                           \
    unsigned long long id = 0;                                                                           \
    const status code = api##StreamGetCaptureInfo(queue, &state, &id);                                   \
    capture = state == api##StreamCaptureStatusNone ? 0 : id + 1;                                        \
    return code;                                                                                         \
  }                                                                                                      \
  static status swap_capture_mode(capture_mode& mode) {                                                  \
    return api##ThreadExchangeStreamCaptureMode(&mode);                                                  \
  }                                                                                                      \
                                                                                                         \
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
  static status allocate_unordered(void*& address, std::size_t bytes) {                                  \
    return api##Malloc(&address, bytes);                                                                 \
  }                                                                                                      \
  static status release_unordered(void* address) { return api##Free(address); }                          \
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
  static status destroy(event marker) { return api##EventDestroy(marker); }                              \
  static void unbind(texture_binding binding) { unbind_texture_unit(binding); }
// NOLINTEND(bugprone-macro-parentheses)
