// Decoupled look-back for a radix pass: each thread finds how many records of its digit lie in earlier tiles.
// A tile waits only for lower tickets, whose holders are already running.
#pragma once

#include <seethru/gpu/block/radix_rank.hpp>
#include <seethru/tuning/sorting.hpp>

namespace seethru::detail {

/// One word holds a count, whether that includes the earlier tiles', and the parity of the pass that wrote
/// it. So the words are zeroed only once, before pass 0, and each pass must post all of them.
class digit_look_back {
 public:
  /// Counts must stay below this.
  static constexpr unsigned count_limit = 1U << 30U;

  /// `words` has a row for each tile.
  SEETHRU_DEVICE digit_look_back(const thread_block auto& block, unsigned* words, int tile, int pass)
      : own_(words + (index_t{tile} * radix_bins) + block.thread()),
        tile_(tile),
        stamp_(pass % 2 == 0 ? parity : 0) {}

  SEETHRU_DEVICE void post_count(const thread_block auto& block, unsigned count) const {
    block.store_relaxed(own_, stamp_ | (tile_ == 0 ? inclusive : 0) | count);
  }

  /// Takes the same count. Several words are asked for at once, since a tile starts every few cycles of one
  /// load.
  SEETHRU_DEVICE unsigned earlier_count(const thread_block auto& block, unsigned count) const {
    constexpr int batch = sort_tuning::look_back_batch;
    unsigned total = 0;
    bool is_done = tile_ == 0;
    for (int back = 1; !is_done;) {
      unsigned words[batch];
      SEETHRU_UNROLL
      for (int k = 0; k < batch; ++k)
        words[k] = block.load_relaxed(own_ - (smaller(back + k, tile_) * radix_bins));
      bool goes_on = true;
      SEETHRU_UNROLL
      for (int k = 0; k < batch; ++k) {
        goes_on = goes_on && !is_done && (words[k] & parity) == stamp_;
        if (!goes_on) continue;
        total += words[k] & (count_limit - 1);
        is_done = (words[k] & inclusive) != 0;
        ++back;
      }
    }
    block.store_relaxed(own_, stamp_ | inclusive | (total + count));
    return total;
  }

 private:
  static constexpr unsigned inclusive = count_limit;
  static constexpr unsigned parity = count_limit << 1U;

  unsigned* own_;
  int tile_;
  unsigned stamp_;
};

}  // namespace seethru::detail
