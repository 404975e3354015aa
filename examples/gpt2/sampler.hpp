// Chooses the next token from the logits, on the device.
#pragma once

#include <seethru/seethru.hpp>

#include <cmath>

namespace gpt2 {

namespace st = seethru;

struct sampling {
  st::index_t top_k;  // Only so many of the likeliest tokens are candidates. With 1, the choice is greedy.
  float top_p;        // Of those, only the fewest that have this share of the probability.
  float temperature;
};

struct position_of {
  SEETHRU_FN st::index_t operator()(st::key_value_pair<st::index_t, float> best) const { return best.key; }
};

struct odds_against {
  float temperature;
  SEETHRU_FN float operator()(float logit, float highest) const {
    return expf((logit - highest) / temperature);
  }
};

class sampler {
 public:
  sampler(const st::default_executor& ex, const sampling& how) : ex_(ex), how_(how) {}

  // `draw` is a view of one random number from 0 to 1.
  void choose(const st::buffer<float>& logits, const auto& draw, st::buffer<int>& token) {
    if (how_.top_k == 1) {
      st::reduce_into(ex_, logits, token, st::then(st::argmax, position_of{}));
      return;
    }

    st::top_k(ex_, logits, how_.top_k, best_, candidates_);
    st::inclusive_scan(ex_, st::map(odds_against{how_.temperature}, best_, st::view(best_.data(), 1)),
                       totals_);

    // The first search finds the last candidate that top-p keeps, and the second draws from those up to it.
    // A search that passes all the others gives the last, so no result can lie outside.
    const auto others = st::view(totals_.data(), how_.top_k - 1);
    st::lower_bound(ex_, others,
                    st::map(st::multiplies{}, st::view(totals_.data() + others.size(), 1), how_.top_p),
                    last_);
    st::lower_bound(ex_, others, st::map(st::multiplies{}, st::gather(totals_, last_), draw), drawn_);
    st::copy(ex_, st::gather(candidates_, drawn_), token);
  }

 private:
  st::default_executor ex_;
  sampling how_;
  st::buffer<float> best_{ex_, how_.top_k};
  st::buffer<int> candidates_{ex_, how_.top_k};
  st::buffer<float> totals_{ex_, how_.top_k};
  st::buffer<int> last_{ex_, 1};
  st::buffer<int> drawn_{ex_, 1};
};

}  // namespace gpt2
