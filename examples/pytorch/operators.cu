// Two PyTorch operators that each make one pass: image preparation, and a mean under a mask.
#include <cstdint>

#include "tensors.hpp"

namespace {

struct normalise {
  SEETHRU_FN float operator()(std::uint8_t pixel, float mean, float scale) const {
    return (pixel - mean) * scale;
  }
};

/// From N x H x W x C bytes to N x C x H x W halves.
at::Tensor prepare_images(const at::Tensor& pixels, const at::Tensor& mean, const at::Tensor& scale) {
  const c10::cuda::CUDAGuard guard(pixels.device());
  const auto planes = st::map(normalise{}, view_of<std::uint8_t, 4>(pixels), view_of<float, 1>(mean),
                              view_of<float, 1>(scale))
                          .permute(0, 3, 1, 2);
  const auto [n, channels, height, width] = planes.shape();
  const at::Tensor out = at::empty({n, channels, height, width}, pixels.options().dtype(at::kHalf));
  st::copy(current_stream(), planes, view_of<st::half, 4, at::Half>(out));
  return out;
}

struct counted {
  float total;
  int count;
};
struct count_if_kept {
  SEETHRU_FN counted operator()(st::half x, bool kept) const {
    return {kept ? static_cast<float>(x) : 0, kept ? 1 : 0};
  }
};
struct add {
  SEETHRU_FN counted operator()(counted a, counted b) const { return {a.total + b.total, a.count + b.count}; }
};
struct mean_of {
  SEETHRU_FN float operator()(counted all) const { return all.total / static_cast<float>(all.count); }
};

/// The mean of each row's halves where the mask is set. The mask broadcasts.
at::Tensor masked_row_mean(const at::Tensor& values, const at::Tensor& mask) {
  const c10::cuda::CUDAGuard guard(values.device());
  const auto kept = st::map(count_if_kept{}, view_of<st::half, 2, at::Half>(values), view_of<bool, 2>(mask));
  const at::Tensor out = at::empty({kept.extent(0)}, values.options().dtype(at::kFloat));
  st::reduce_into(current_stream(), st::along(kept, 1), st::map_output(view_of<float, 1>(out), mean_of{}),
                  st::unordered_fold(counted{}, add{}));
  return out;
}

}  // namespace

TORCH_LIBRARY(seethru, library) {
  library.def("prepare_images(Tensor pixels, Tensor mean, Tensor scale) -> Tensor");
  library.def("masked_row_mean(Tensor values, Tensor mask) -> Tensor");
}

TORCH_LIBRARY_IMPL(seethru, CUDA, library) {
  library.impl("prepare_images", &prepare_images);
  library.impl("masked_row_mean", &masked_row_mean);
}

// They have no derivatives, so a backward pass through one must be an error and not a gradient of zero.
TORCH_LIBRARY_IMPL(seethru, Autograd, library) {
  library.impl("prepare_images", torch::autograd::autogradNotImplementedFallback());
  library.impl("masked_row_mean", torch::autograd::autogradNotImplementedFallback());
}
