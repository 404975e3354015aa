// A total for each bin in global memory, which all blocks add to.
#pragma once

#include <seethru/gpu/grid/wide_counts.hpp>
#include <seethru/platform/atomic.hpp>
#include <seethru/tuning/kernels.hpp>

namespace seethru::detail {

/// `unsigned` amounts are counts, whose totals have 64 bits. In the end each goes to `output(bin, total)`.
template <class Amount, class Output>
struct bin_totals {
  static constexpr bool are_counts = std::same_as<Amount, unsigned>;
  using total = std::conditional_t<are_counts, std::uint64_t, Amount>;
  static constexpr int words = sizeof(total) / 4;

  unsigned* memory;  ///< So many zeroed `words` for each bin.
  index_t bins;
  bool may_carry;  ///< Whether a count may pass 32 bits.
  Output output;

  /// A negative `bin` is none.
  SEETHRU_DEVICE void add([[maybe_unused]] const thread_block auto& block, index_t bin, Amount amount) const {
    if (bin < 0 || amount == 0) return;
    if constexpr (!are_counts) {
      detail::add_without_reply(sums()[bin], amount);
    } else if (may_carry) {
      counts().add(block, bin, amount);
    } else {
      detail::add_without_reply(memory[bin], amount);
    }
  }

  /// Gives one bin's total, once all adding is done, and leaves it zero.
  SEETHRU_DEVICE void operator()(index_t bin) const { give(bin, total_in(bin)); }

  /// The same for all bins, in one block.
  SEETHRU_DEVICE void give_all(const thread_block auto& block) const {
    constexpr int ahead = kernel_tuning::loads_ahead;
    SEETHRU_NO_UNROLL
    for (int first = block.thread(); first < bins; first += ahead * block.size()) {
      total loaded[ahead] = {};
      SEETHRU_UNROLL
      for (int k = 0; k < ahead; ++k) {
        if (const int bin = first + (k * block.size()); bin < bins) loaded[k] = total_in(bin);
      }
      SEETHRU_UNROLL
      for (int k = 0; k < ahead; ++k) {
        if (const int bin = first + (k * block.size()); bin < bins) give(bin, loaded[k]);
      }
    }
  }

 private:
  SEETHRU_DEVICE wide_counts counts() const { return {memory, bins}; }
  SEETHRU_DEVICE Amount* sums() const { return reinterpret_cast<Amount*>(memory); }

  SEETHRU_DEVICE total total_in(index_t bin) const {
    if constexpr (are_counts) {
      return counts()[bin];
    } else {
      return sums()[bin];
    }
  }

  SEETHRU_DEVICE void give(index_t bin, const total& value) const {
    if constexpr (are_counts) {
      counts().clear(bin);
    } else {
      sums()[bin] = 0;
    }
    output(bin, value);
  }
};

}  // namespace seethru::detail
