// Launches a kernel, however large its arguments.
#pragma once

#include <seethru/backend/scratch.hpp>
#include <seethru/gpu/kernel/each_index.hpp>
#include <seethru/platform/trace.hpp>

namespace seethru::detail {

template <class T>
concept gpu_backend = T::is_gpu;

/// Runs a kernel that lies in global memory.
template <class Kernel>
struct kernel_in_memory {
  static constexpr int resident_blocks = Kernel::resident_blocks;
  static constexpr bool never_starts_early = requires { requires Kernel::never_starts_early; };
  const Kernel* kernel;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const { (*kernel)(block); }
};

/// Carries a piece of it there. Unlike a copy from the host, this needs no wait, and a graph can hold it.
struct kernel_piece {
  static constexpr std::size_t bytes = 1792;
  std::uint32_t words[bytes / 4];
  std::uint32_t* to;

  SEETHRU_DEVICE void operator()(index_t k) const { to[k] = words[k]; }
};

/// What a back end is given for `Kernel`.
template <class Backend, class Kernel>
using launched_t =
    std::conditional_t<sizeof(Kernel) <= Backend::argument_bytes, Kernel, kernel_in_memory<Kernel>>;

template <gpu_backend Backend>
SEETHRU_PLANNING owned_memory put_in_memory(const Backend& gpu, const void* kernel, std::size_t bytes) {
  call_trace("launch", Backend::name).say("the kernel's arguments go through memory");
  owned_memory memory = detail::scratch(gpu, bytes + 3);
  for (std::size_t done = 0; done < bytes; done += kernel_piece::bytes) {
    const std::size_t count = smaller(bytes - done, kernel_piece::bytes);
    index_kernel<kernel_piece> carrier{{{}, reinterpret_cast<std::uint32_t*>(memory.get() + done)},
                                       static_cast<index_t>((count + 3) / 4)};
    detail::copy_bytes(carrier.step.words, static_cast<const char*>(kernel) + done, count);
    gpu.launch(carrier, ceil_div(carrier.count, gpu.limits().block_size), 0);
  }
  return memory;
}

template <gpu_backend Backend, class Kernel>
void launch(const Backend& gpu, const Kernel& kernel, index_t blocks, int shared_bytes = 0) {
  if constexpr (std::is_same_v<launched_t<Backend, Kernel>, Kernel>) {
    gpu.launch(kernel, blocks, shared_bytes);
  } else if (blocks > 0) {
    static_assert(
        !SEETHRU_HAS_SYCL || std::is_trivially_destructible_v<Kernel>,
        "seethru: a function or value that owns memory cannot go to a GPU; capture pointers or views");
    const owned_memory memory = detail::put_in_memory(gpu, &kernel, sizeof(kernel));
    gpu.launch(kernel_in_memory<Kernel>{reinterpret_cast<const Kernel*>(memory.get())}, blocks, shared_bytes);
  }
}

/// Whether a block that has started runs on while another waits for it.
template <gpu_backend Backend>
bool blocks_may_wait([[maybe_unused]] const Backend& gpu) {
  if constexpr (Backend::blocks_always_progress) {
    return true;
  } else {
    return gpu.blocks_progress();
  }
}

/// How many blocks of a kernel fill the device.
template <class Kernel, gpu_backend Backend>
index_t blocks_at_once(const Backend& gpu, int shared_bytes) {
  return gpu.template blocks_at_once<launched_t<Backend, Kernel>>(shared_bytes);
}

/// Lets a kernel take more than a block's usual shared memory, as `blocks_at_once` does too.
template <class Kernel, gpu_backend Backend>
void allow_large_shared(const Backend& gpu, int shared_bytes) {
  if (shared_bytes > gpu.limits().shared_bytes) detail::blocks_at_once<Kernel>(gpu, shared_bytes);
}

/// Calls `step(i)` for each `i` below `count`. It checks nothing, and compiles one small kernel.
template <gpu_backend Backend, class Step>
void for_each_index(const Backend& gpu, index_t count, const Step& step) {
  detail::launch(gpu, index_kernel<Step>{step, count}, ceil_div(count, gpu.limits().block_size));
}

}  // namespace seethru::detail
