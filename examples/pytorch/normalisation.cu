// PyTorch operators that feed each row's statistics back to it: masked softmax, and layer normalisation with
// its backward pass.
#include <cmath>
#include <tuple>

#include "tensors.hpp"

namespace {

template <int Rank>
auto bfloat16_view(const at::Tensor& tensor) {
  return view_of<st::bfloat16, Rank, at::BFloat16>(tensor);
}

struct score_if_kept {
  SEETHRU_FN float operator()(float score, bool kept) const { return kept ? score : -INFINITY; }
};
struct to_probability {
  SEETHRU_FN float operator()(float score, st::tuple<float, float> row) const {
    return expf(score - st::get<0>(row)) * (1 / st::get<1>(row));
  }
};

/// Softmax of each row where the mask is set, and 0 elsewhere. The mask broadcasts.
at::Tensor masked_softmax(const at::Tensor& scores, const at::Tensor& mask) {
  const c10::cuda::CUDAGuard guard(scores.device());
  const auto kept = st::map(score_if_kept{}, bfloat16_view<2>(scores), view_of<bool, 2>(mask));
  const at::Tensor out = at::empty({kept.extent(0), kept.extent(1)}, scores.options());
  st::transform_groups(current_stream(), st::along(kept, 1), bfloat16_view<2>(out), st::max_and_sum_exp,
                       to_probability{});
  return out;
}

struct input_part {
  SEETHRU_FN float operator()(float x, float /*gain*/, float /*bias*/) const { return x; }
};
struct to_scale {
  float epsilon;
  SEETHRU_FN float operator()(float variance) const { return 1 / sqrtf(variance + epsilon); }
};
struct to_normal {
  SEETHRU_FN float operator()(float x, float gain, float bias, st::tuple<float, float> row) const {
    return (x - st::get<0>(row)) * st::get<1>(row) * gain + bias;
  }
};

/// Also gives each row's mean and scale, for the backward pass.
std::tuple<at::Tensor, at::Tensor, at::Tensor> layer_norm(const at::Tensor& in, const at::Tensor& gain,
                                                          const at::Tensor& bias, double epsilon) {
  const c10::cuda::CUDAGuard guard(in.device());
  const auto parts = st::zip(bfloat16_view<2>(in), bfloat16_view<1>(gain), bfloat16_view<1>(bias));
  const at::Tensor out = at::empty(in.sizes(), in.options());
  const at::Tensor means = at::empty({in.size(0)}, in.options().dtype(at::kFloat));
  const at::Tensor scales = at::empty(means.sizes(), means.options());
  const auto statistics =
      st::together(st::mean, st::then(st::variance, to_scale{static_cast<float>(epsilon)}));
  st::transform_groups(current_stream(), st::along(parts, 1), bfloat16_view<2>(out),
                       st::zip(view_of<float, 1>(means), view_of<float, 1>(scales)),
                       st::on(st::spread(input_part{}), statistics), st::spread(to_normal{}));
  return {out, means, scales};
}

/// One element of the backward pass. `gradient` is that of the normalised value, or of the output if the gain
/// is 1.
struct backward_term {
  float gradient;
  float normal;
  float scale;
};
struct to_term {
  SEETHRU_FN backward_term operator()(float gradient, float gain, float x, float mean, float scale) const {
    return {gradient * gain, (x - mean) * scale, scale};
  }
};
struct gradient_of {
  SEETHRU_FN float operator()(backward_term term) const { return term.gradient; }
};
struct moment_of {
  SEETHRU_FN float operator()(backward_term term) const { return term.gradient * term.normal; }
};
struct to_input_gradient {
  SEETHRU_FN float operator()(backward_term term, st::tuple<float, float> means) const {
    return (term.gradient - st::get<0>(means) - term.normal * st::get<1>(means)) * term.scale;
  }
};

/// The gradients of the input, the gain and the bias, from that of the output.
std::tuple<at::Tensor, at::Tensor, at::Tensor> layer_norm_backward(const at::Tensor& gradient,
                                                                   const at::Tensor& in,
                                                                   const at::Tensor& gain,
                                                                   const at::Tensor& means,
                                                                   const at::Tensor& scales) {
  const c10::cuda::CUDAGuard guard(in.device());
  const auto terms_with = [&](const auto& gains) {
    return st::map(to_term{}, bfloat16_view<2>(gradient), gains, bfloat16_view<2>(in),
                   view_of<float, 2>(means.unsqueeze(1)), view_of<float, 2>(scales.unsqueeze(1)));
  };
  const auto both = [](auto reducer) {
    return st::together(st::on(gradient_of{}, reducer), st::on(moment_of{}, reducer));
  };
  const at::Tensor of_in = at::empty(in.sizes(), in.options());
  const at::Tensor of_gain = at::empty(gain.sizes(), gain.options());
  const at::Tensor of_bias = at::empty(gain.sizes(), gain.options());
  st::transform_groups(current_stream(), st::along(terms_with(bfloat16_view<1>(gain)), 1),
                       bfloat16_view<2>(of_in), both(st::mean), to_input_gradient{});
  st::reduce_into(current_stream(), st::along(terms_with(1.0F), 0),
                  st::zip(bfloat16_view<1>(of_bias), bfloat16_view<1>(of_gain)), both(st::sum));
  return {of_in, of_gain, of_bias};
}

}  // namespace

TORCH_LIBRARY_FRAGMENT(seethru, library) {
  library.def("masked_softmax(Tensor scores, Tensor mask) -> Tensor");
  library.def("layer_norm(Tensor x, Tensor gain, Tensor bias, float epsilon) -> (Tensor, Tensor, Tensor)");
  library.def(
      "layer_norm_backward(Tensor gradient, Tensor x, Tensor gain, Tensor means, Tensor scales) -> (Tensor, "
      "Tensor, Tensor)");
}

TORCH_LIBRARY_IMPL(seethru, CUDA, library) {
  library.impl("masked_softmax", &masked_softmax);
  library.impl("layer_norm", &layer_norm);
  library.impl("layer_norm_backward", &layer_norm_backward);
}

// compare.py gives `layer_norm` its derivative. The others have none.
TORCH_LIBRARY_IMPL(seethru, Autograd, library) {
  library.impl("masked_softmax", torch::autograd::autogradNotImplementedFallback());
  library.impl("layer_norm_backward", torch::autograd::autogradNotImplementedFallback());
}
