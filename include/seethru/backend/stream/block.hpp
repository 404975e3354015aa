// A thread block on CUDA and HIP, and the one `__global__` function.
#pragma once

#include <seethru/platform/intrinsics.hpp>
#include <seethru/tuning/kernels.hpp>

#if SEETHRU_HAS_CUDA || SEETHRU_HAS_HIP

namespace seethru::detail {

struct stream_block {
  index_t first_block;

  SEETHRU_DEVICE static int thread() { return static_cast<int>(threadIdx.x); }
  SEETHRU_DEVICE static constexpr int size() { return preferred_block_size; }
  SEETHRU_DEVICE index_t index() const { return first_block + blockIdx.x; }
  SEETHRU_DEVICE static void barrier() { __syncthreads(); }
  SEETHRU_DEVICE static bool barrier_or(bool vote) { return __syncthreads_or(vote ? 1 : 0) != 0; }

  /// Aligned to 16 bytes.
  SEETHRU_DEVICE static unsigned char* shared() {
    extern __shared__ uint4 dynamic_shared_memory[];
    return reinterpret_cast<unsigned char*>(dynamic_shared_memory);
  }

#if SEETHRU_HAS_CUDA
  SEETHRU_DEVICE static constexpr int warp_size() { return 32; }
  SEETHRU_DEVICE static std::uint32_t shuffle(std::uint32_t word, int lane) {
    return __shfl_sync(~0U, word, lane);
  }
  SEETHRU_DEVICE static std::uint32_t ballot(bool vote) { return __ballot_sync(~0U, vote ? 1 : 0); }
  SEETHRU_DEVICE static void warp_barrier() { __syncwarp(); }
#else
  SEETHRU_DEVICE static int warp_size() { return warpSize; }
  SEETHRU_DEVICE static std::uint32_t shuffle(std::uint32_t word, int lane) { return __shfl(word, lane); }
  SEETHRU_DEVICE static std::uint64_t ballot(bool vote) { return __ballot(vote ? 1 : 0); }
  /// Lanes run in step, so only their memory accesses need ordering.
  SEETHRU_DEVICE static void warp_barrier() {
    __threadfence_block();
    __builtin_amdgcn_wave_barrier();
  }
#endif

  /// Copies 16 aligned bytes to shared memory. This thread's copies are done when it calls `finish_copies`.
#if SEETHRU_NVIDIA_PASS && __CUDA_ARCH__ >= 800
  SEETHRU_DEVICE static void start_copy(void* to, const void* from) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(
                     static_cast<unsigned>(__cvta_generic_to_shared(to))),
                 "l"(from)
                 : "memory");
  }
  SEETHRU_DEVICE static void finish_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }
#else
  SEETHRU_DEVICE static void start_copy(void* to, const void* from) {
    detail::copy_bytes(__builtin_assume_aligned(to, 16), __builtin_assume_aligned(from, 16), 16);
  }
  SEETHRU_DEVICE static void finish_copies() {}
#endif

  SEETHRU_DEVICE static void await_earlier_kernels() {
#if SEETHRU_NVIDIA_PASS && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
  }

  /// Adds one with release order across the device, and returns the old count.
  SEETHRU_DEVICE static unsigned take_ticket(unsigned* counter) {
#if SEETHRU_NVIDIA_PASS && __CUDA_ARCH__ >= 700
    unsigned ticket = 0;
    asm volatile("atom.release.gpu.add.u32 %0, [%1], 1;" : "=r"(ticket) : "l"(counter) : "memory");
    return ticket;
#else
    __threadfence();
    return atomicAdd(counter, 1U);
#endif
  }
  SEETHRU_DEVICE static void fence() {
#if SEETHRU_NVIDIA_PASS && __CUDA_ARCH__ >= 700
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
#else
    __threadfence();
#endif
  }

  SEETHRU_DEVICE static void set_shared(unsigned* word, unsigned bits) { atomicOr(word, bits); }
  SEETHRU_DEVICE static void set_global(unsigned* word, unsigned bits) { atomicOr(word, bits); }
  SEETHRU_DEVICE static unsigned add_shared(unsigned* counter, unsigned amount) {
    return atomicAdd(counter, amount);
  }
  SEETHRU_DEVICE static unsigned add_global(unsigned* counter, unsigned amount) {
    return atomicAdd(counter, amount);
  }

  SEETHRU_DEVICE static void store_relaxed(unsigned* word, unsigned value) {
#if SEETHRU_NVIDIA_PASS
    asm volatile("st.relaxed.gpu.u32 [%0], %1;" ::"l"(word), "r"(value) : "memory");
#else
    __atomic_store_n(word, value, __ATOMIC_RELAXED);
#endif
  }
  SEETHRU_DEVICE static unsigned load_relaxed(unsigned* word) {
#if SEETHRU_NVIDIA_PASS
    unsigned value = 0;
    asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
    return value;
#else
    return __atomic_load_n(word, __ATOMIC_RELAXED);
#endif
  }

  SEETHRU_DEVICE static void post(std::uint64_t* slot, std::uint32_t word) {
    const std::uint64_t flagged = (std::uint64_t{1} << 32U) | word;
#if SEETHRU_NVIDIA_PASS
    asm volatile("st.relaxed.gpu.u64 [%0], %1;" ::"l"(slot), "l"(flagged) : "memory");
#else
    __atomic_store_n(slot, flagged, __ATOMIC_RELAXED);
#endif
  }
  SEETHRU_DEVICE static bool peek(std::uint64_t* slot, std::uint32_t& word) {
    std::uint64_t flagged = 0;
#if SEETHRU_NVIDIA_PASS
    asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(flagged) : "l"(slot) : "memory");
#else
    flagged = __atomic_load_n(slot, __ATOMIC_RELAXED);
#endif
    word = static_cast<std::uint32_t>(flagged);
    return (flagged >> 32U) != 0;
  }
  SEETHRU_DEVICE static void pause([[maybe_unused]] int nanoseconds) {
#if SEETHRU_NVIDIA_PASS
    __nanosleep(nanoseconds);
#elif SEETHRU_AMD_PASS
    __builtin_amdgcn_s_sleep(8);  // which takes only a constant
#endif
  }
};

// Lets a kernel index its argument at run time without first copying it to local memory.
#if SEETHRU_NVCC && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700)
#define SEETHRU_KERNEL_ARGUMENT __grid_constant__
#else
#define SEETHRU_KERNEL_ARGUMENT
#endif

// At -O1 Clang cannot unroll every loop that asks for it, and says so here.
#if SEETHRU_AMD_PASS
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

template <class Kernel>
__global__ __launch_bounds__(preferred_block_size, Kernel::resident_blocks) void run_kernel(
    const SEETHRU_KERNEL_ARGUMENT Kernel kernel, index_t first_block) {
#if SEETHRU_NVIDIA_PASS && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");  // The next kernel may start once all our blocks have.
#endif
  if constexpr (!requires { requires Kernel::awaits_earlier_kernels; }) stream_block::await_earlier_kernels();
  kernel(stream_block{first_block});
}

#if SEETHRU_AMD_PASS
#pragma clang diagnostic pop
#endif
#undef SEETHRU_KERNEL_ARGUMENT

}  // namespace seethru::detail

#endif
