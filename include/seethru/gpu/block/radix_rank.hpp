// Gives each record of a tile its slot in a stable sort by one digit.
#pragma once

#include <seethru/gpu/block/sum.hpp>
#include <seethru/gpu/warp/match.hpp>

namespace seethru::detail {

/// A block has a thread for each value of a digit.
inline constexpr int radix_bits = 8;
inline constexpr int radix_bins = 1 << radix_bits;

/// Each 32 threads share counters, so that the size of those does not depend on the warp's.
inline constexpr int radix_crews = radix_bins / 32;
inline constexpr int radix_rank_bytes = (radix_crews + 1) * radix_bins * sizeof(unsigned);

/// The records are warp-striped: each warp has consecutive ones, which its lanes take by turns. The whole
/// block must come to each call, in the order of this class.
template <int Items>
class radix_ranker {
 public:
  /// A barrier must follow.
  SEETHRU_DEVICE radix_ranker(const thread_block auto& block, void* shared)
      : counters_(static_cast<unsigned*>(shared)),
        own_(counters_ + (block.thread() / larger(block.warp_size(), 32) * radix_bins)) {
    SEETHRU_UNROLL
    for (int crew = 0; crew < radix_crews; ++crew) counters_[(crew * radix_bins) + block.thread()] = 0;
  }

  /// Counts this thread's record `k`.
  SEETHRU_DEVICE void add(const thread_block auto& block, int k, unsigned digit) {
    const unsigned place = 4 * (k % 4);
    digits_[k / 4] = select_bytes(digits_[k / 4], digit, (0x3210U & ~(0xfU << place)) | (4U << place));
    block.add_shared(own_ + digit, 1);
  }

  SEETHRU_DEVICE unsigned digit(int k) const { return byte_of(digits_[k / 4], k % 4); }

  /// Returns how many records have this thread's number as their digit.
  SEETHRU_DEVICE unsigned count(const thread_block auto& block) const {
    block.barrier();
    unsigned total = 0;
    SEETHRU_UNROLL
    for (int crew = 0; crew < radix_crews; ++crew) total += counters_[(crew * radix_bins) + block.thread()];
    return total;
  }

  /// Takes that count, and returns the first slot of those records.
  SEETHRU_DEVICE unsigned first_slot(const thread_block auto& block, unsigned total) const {
    const unsigned first = detail::block_exclusive_sum(block, total, counters_ + (radix_crews * radix_bins));
    unsigned next = first;
    SEETHRU_UNROLL
    for (int crew = 0; crew < radix_crews; ++crew) {
      unsigned& counter = counters_[(crew * radix_bins) + block.thread()];
      const unsigned counted = counter;
      counter = next;
      next += counted;
    }
    return first;
  }

  /// Calls `put(k, slot)` for each of this thread's records. Narrow warps of one crew take turns. No digit
  /// has more than so many `Bits`.
  template <int Bits = radix_bits, class Put>
  SEETHRU_DEVICE void rank(const thread_block auto& block, const Put& put) const {
    using lanes = decltype(block.ballot(true));
    const lanes earlier = (lanes{1} << detail::lane_of(block)) - 1;
    SEETHRU_NO_UNROLL
    for (int turn = 0; turn < 32; turn += block.warp_size()) {
      block.barrier();
      if (((block.thread() - detail::lane_of(block)) & 31) != turn) continue;
      SEETHRU_UNROLL
      for (int k = 0; k < Items; ++k) {
        const lanes peers = detail::warp_match<Bits>(block, digits_[k / 4], radix_bits * (k % 4));
        unsigned& counter = own_[digit(k)];
        const unsigned slot = counter + bit_count(peers & earlier);
        block.warp_barrier();
        if ((peers & (~earlier << 1U)) == 0) counter = slot + 1;
        block.warp_barrier();
        put(k, static_cast<int>(slot));
      }
    }
  }

 private:
  unsigned* counters_;
  unsigned* own_;
  std::uint32_t digits_[(Items + 3) / 4] = {};  ///< Four to a register.
};

}  // namespace seethru::detail
