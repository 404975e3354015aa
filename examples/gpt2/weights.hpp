// GPT-2's sizes and weights, as engine.py sends them.
#pragma once

#include <seethru/seethru.hpp>

#include <istream>
#include <stdexcept>
#include <vector>

namespace gpt2 {

namespace st = seethru;

// The type of the weights, the cache and the operands of products. Sums are in float either way.
#ifdef GPT2_HALF
using number = st::half;
#else
using number = float;
#endif

struct sizes {
  st::index_t layers, heads;
  st::index_t width;   // Of the residual stream, which the heads share out.
  st::index_t hidden;  // Of the perceptron in each layer.
  st::index_t vocabulary;
  st::index_t length;  // Of the whole text, in tokens.
};

// A matrix with a row for each output, or else a gain for each. Then a bias for each.
struct affine {
  st::buffer<number> weights, bias;
};

struct layer {
  affine attention_norm, query_key_value, attention_out;
  affine perceptron_norm, perceptron_in, perceptron_out;
};

struct weights {
  st::buffer<number> tokens, positions;  // A row for each.
  std::vector<layer> layers;
  affine last_norm;
};

// The stream has the members in their order, as floats.
inline weights read_weights(const st::default_executor& ex, std::istream& in, const sizes& of) {
  const auto next = [&](st::index_t count) {
    std::vector<float> floats(count);
    if (!in.read(reinterpret_cast<char*>(floats.data()), count * st::index_t{sizeof(float)}))
      throw std::runtime_error("the weights end too soon");
    st::buffer<number> converted(ex, count);
    const auto uploaded = st::upload(ex, floats);
    st::copy(ex, uploaded, converted);
    return converted;
  };
  const auto matrix = [&](st::index_t outputs, st::index_t inputs) {
    return affine{next(outputs * inputs), next(outputs)};
  };
  const auto norm = [&] { return affine{next(of.width), next(of.width)}; };

  weights all{next(of.vocabulary * of.width), next(of.length * of.width), {}, {}};
  for (st::index_t k = 0; k < of.layers; ++k) {
    all.layers.push_back({norm(), matrix(3 * of.width, of.width), matrix(of.width, of.width), norm(),
                          matrix(of.hidden, of.width), matrix(of.width, of.hidden)});
  }
  all.last_norm = norm();
  return all;
}

}  // namespace gpt2
