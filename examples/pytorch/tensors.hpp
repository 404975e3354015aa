// Tensors with any strides as views, and PyTorch's current stream as an executor.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/csrc/autograd/autograd_not_implemented_fallback.h>
#include <torch/library.h>

#include <seethru/seethru.hpp>

namespace st = seethru;

/// `Torch` is PyTorch's name for `T`. Its `data_ptr` throws for a tensor of another type.
template <class T, int Rank, class Torch = T>
st::strided_view<T, Rank> view_of(const at::Tensor& tensor) {
  TORCH_CHECK(tensor.is_cuda() && tensor.get_device() == c10::cuda::current_device(),
              "tensors must be on one CUDA device");
  TORCH_CHECK(tensor.dim() == Rank, "a tensor has rank ", tensor.dim(), ", but must have ", Rank);
  return st::view(reinterpret_cast<T*>(tensor.data_ptr<Torch>()), st::shape<Rank>(tensor.sizes()),
                  st::strides<Rank>(tensor.strides()));
}

/// PyTorch's own allocator, in the order of the current stream. Every block is aligned to 512 bytes.
struct torch_memory {
  static void* allocate(std::size_t bytes, std::size_t /*alignment*/) {
    return c10::cuda::CUDACachingAllocator::raw_alloc(bytes);
  }

  static void deallocate(void* address, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    c10::cuda::CUDACachingAllocator::raw_delete(address);
  }
};

inline st::cuda_executor current_stream() {
  static torch_memory memory;
  return st::cuda_executor(c10::cuda::getCurrentCUDAStream()).with_memory(memory);
}
