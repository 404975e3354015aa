// One step of GPT-2: from a token to the logits of the next. The token and its position are read on the
// device, so every step makes the same calls, and a graph can replay them.
#pragma once

#include <cmath>
#include <utility>

#include "weights.hpp"

namespace gpt2 {

SEETHRU_FN inline float widened(number x) { return static_cast<float>(x); }

struct add {
  SEETHRU_FN float operator()(number a, number b) const { return widened(a) + widened(b); }
};

struct multiply {
  SEETHRU_FN float operator()(number a, number b) const { return widened(a) * widened(b); }
};

// Each group is one row's products with the vector, whose sum is an element of the matrix-vector product.
auto row_products(const auto& matrix, const auto& vector) {
  return st::along(st::map(multiply{}, matrix, vector), -1);
}

// Three ways to finish such a sum.
struct store {
  SEETHRU_FN void operator()(number& out, number bias, float sum) const {
    out = static_cast<number>(sum + widened(bias));
  }
};

struct add_to_stream {
  SEETHRU_FN void operator()(float& out, number bias, float sum) const { out += sum + widened(bias); }
};

struct store_gelu {
  SEETHRU_FN void operator()(number& out, number bias, float sum) const {
    const float x = sum + widened(bias);
    out = static_cast<number>(0.5F * x * (1 + tanhf(0.7978845608F * (x + 0.044715F * x * x * x))));
  }
};

struct first_part {
  SEETHRU_FN float operator()(float x, number /*gain*/, number /*bias*/) const { return x; }
};

struct normalised {
  float epsilon;
  SEETHRU_FN float operator()(float x, number gain, number bias, st::tuple<float, float> moments) const {
    const auto [mean, variance] = moments;
    return (x - mean) / sqrtf(variance + epsilon) * widened(gain) + widened(bias);
  }
};

struct store_if_seen {
  float scale;
  SEETHRU_FN void operator()(float& score, st::index_t place, int position, float sum) const {
    score = place <= position ? sum * scale : -INFINITY;
  }
};

struct softmax {
  SEETHRU_FN float operator()(float score, st::tuple<float, float> head) const {
    const auto [highest, total] = head;
    return expf(score - highest) * (1 / total);  // A GPU divides the zeros of masked places slowly.
  }
};

class model {
 public:
  model(const st::default_executor& ex, const sizes& of, float epsilon, weights all)
      : ex_(ex), of_(of), epsilon_(epsilon), weights_(std::move(all)) {
    // Places that are not yet filled get no attention, but a NaN there would still spoil a sum.
    st::fill(ex, keys_, number{});
    st::fill(ex, values_, number{});
  }

  // `token` and `position` have one element each. All earlier positions must have had their steps.
  void predict(const st::buffer<int>& token, const st::buffer<int>& position, st::buffer<float>& logits) {
    const auto embeddings = st::view(weights_.tokens, of_.vocabulary, of_.width);
    const auto by_position = st::view(weights_.positions, of_.length, of_.width);
    st::copy(ex_, st::map(add{}, st::take(embeddings, token), st::take(by_position, position)),
             st::view(stream_, 1, of_.width));

    for (st::index_t k = 0; k < of_.layers; ++k) {
      const layer& own = weights_.layers[k];
      normalise(own.attention_norm);
      attend(own.query_key_value, k, position);
      linear(own.attention_out, attended_, st::view(stream_), add_to_stream{});
      normalise(own.perceptron_norm);
      linear(own.perceptron_in, normal_, st::view(hidden_), store_gelu{});
      linear(own.perceptron_out, hidden_, st::view(stream_), add_to_stream{});
    }

    normalise(weights_.last_norm);
    st::reduce_into(ex_, row_products(embeddings, normal_), logits);
  }

 private:
  // From `stream_` to `normal_`.
  void normalise(const affine& norm) {
    st::transform_groups(ex_, st::zip(stream_, norm.weights, norm.bias), normal_,
                         st::on(st::spread(first_part{}), st::together(st::mean, st::variance)),
                         st::spread(normalised{epsilon_}));
  }

  // Calls `finish(out[i], bias[i], row i of the weights times in)`.
  void linear(const affine& by, const st::buffer<number>& in, const auto& out, auto finish) const {
    st::update_groups(ex_, row_products(st::view(by.weights, out.size(), in.size()), in),
                      st::zip(out, st::view(by.bias, out.shape())), st::sum, st::spread(finish));
  }

  // From `normal_` to `attended_`, through the cache of layer `k`.
  void attend(const affine& query_key_value, st::index_t k, const st::buffer<int>& position) {
    // Each is laid out so that its sums run along rows.
    const auto keys = st::view(keys_.data() + k * places_ * of_.width, places_, of_.width);
    const auto values = st::view(values_.data() + k * places_ * of_.width, of_.width, places_);

    // One product gives the query, and writes the key and the value straight into the cache.
    linear(query_key_value, normal_,
           st::concat(0, st::view(query_, 1, of_.width), st::take(keys, position),
                      st::take(values.transpose(), position)),
           store{});

    const st::index_t each = of_.width / of_.heads;
    const auto keys_by_head = keys.reshape(places_, of_.heads, each).permute(1, 0, 2);
    const auto scores = st::view(scores_, of_.heads, places_);
    st::update_groups(ex_, row_products(keys_by_head, st::view(query_, of_.heads, 1, each)),
                      st::zip(scores, st::iota(places_), position), st::sum,
                      st::spread(store_if_seen{1 / std::sqrt(static_cast<float>(each))}));
    st::transform_groups(ex_, st::along(scores, -1), attention_, st::max_and_sum_exp, softmax{});
    st::reduce_into(
        ex_,
        row_products(values.reshape(of_.heads, each, places_), st::view(attention_, of_.heads, 1, places_)),
        attended_);
  }

  st::default_executor ex_;
  sizes of_;
  float epsilon_;
  weights weights_;

  st::index_t places_ = (of_.length + 7) / 8 * 8;  // In the cache. Rows of whole vectors load fastest.
  st::buffer<number> keys_{ex_, of_.layers * places_ * of_.width};
  st::buffer<number> values_{ex_, keys_.size()};

  st::buffer<float> stream_{ex_, of_.width};
  st::buffer<number> normal_{ex_, of_.width};
  st::buffer<number> query_{ex_, of_.width};
  st::buffer<float> scores_{ex_, (of_.heads * places_)};
  st::buffer<number> attention_{ex_, scores_.size()};
  st::buffer<number> attended_{ex_, of_.width};
  st::buffer<number> hidden_{ex_, of_.hidden};
};

}  // namespace gpt2
