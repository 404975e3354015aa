// The first step of a radix sort. It counts every digit of every key, and its last block decides which digits
// need a pass, so the host never waits.
#pragma once

#include <seethru/gpu/block/radix_rank.hpp>
#include <seethru/gpu/block/striped.hpp>
#include <seethru/gpu/grid/last_block.hpp>
#include <seethru/gpu/grid/wide_counts.hpp>
#include <seethru/order/radix_key.hpp>
#include <seethru/program/sort_groups.hpp>
#include <seethru/tuning/sorting.hpp>

namespace seethru::detail {

inline constexpr int most_radix_passes = widest_key_bits / radix_bits;

/// Zero at first.
struct radix_schedule {
  unsigned ticket;
  unsigned reaches;  ///< Bit `k` is set if some key needs `k` digits to say how far it is from the first.
  int passes;
  int digits[most_radix_passes];  ///< That each pass sorts by.
};

/// One group's sort, and the memory that its kernels share.
struct radix_sort_state {
  index_t group;
  index_range all;
  radix_schedule* schedule;
  index_t* bases;      ///< For each portion and pass, where each digit's records start.
  unsigned* statuses;  ///< For `digit_look_back`.
  index_t tiles;

  SEETHRU_INLINE sort_place place(index_t rank) const { return {all.first + rank, group, rank}; }
};

template <class Job>
struct radix_count_kernel {
  using key = radix_key_t<Job::bits>;
  static constexpr int resident_blocks = sort_tuning::counting_blocks;
  static constexpr int digits = (Job::bits + radix_bits - 1) / radix_bits;
  static constexpr int items =
      static_cast<int>(clamped(sort_tuning::counting_bytes / sizeof(Job::record::key), 1, 16));
  static constexpr int shared_bytes =
      ((digits * radix_bins) + 1) * sizeof(unsigned) + (radix_bins * sizeof(index_t));

  Job job;
  radix_sort_state sort;
  wide_counts counts;  ///< Zero at first.
  index_t blocks;
  int fewest_passes;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    auto* const sums = reinterpret_cast<index_t*>(block.shared());
    auto* const counters = reinterpret_cast<unsigned*>(sums + radix_bins);
    unsigned* const reaches = counters + (digits * radix_bins);
    for (int i = block.thread(); i <= digits * radix_bins; i += radix_bins) counters[i] = 0;
    for (index_t tile = block.index(); tile < sort.tiles; tile += blocks)
      sort.statuses[(tile * radix_bins) + block.thread()] = 0;
    block.barrier();

    // Count this block's keys.
    const key first_key = job.radix(job.read(sort.place(0)));
    key lowest = first_key;
    key highest = first_key;
    constexpr int tile_size = items * radix_bins;
    SEETHRU_NO_UNROLL
    for (index_t first = block.index() * tile_size; first < sort.all.length; first += blocks * tile_size) {
      detail::with_slots<items>(block, sort.all.length - first, [&](const auto& slots) {
        typename Job::record loaded[items] = {};
        detail::for_striped<items>(block, slots, first, [&](int k, int /*slot*/, index_t rank) {
          loaded[k] = job.read(sort.place(rank));
        });
        detail::for_striped<items>(block, slots, first, [&](int k, int /*slot*/, index_t /*rank*/) {
          const key own = job.radix(loaded[k]);
          lowest = detail::smaller(lowest, own);
          highest = detail::larger(highest, own);
          SEETHRU_UNROLL
          for (int d = 0; d < digits; ++d)
            block.add_shared(counters + (d * radix_bins) + detail::byte_of_key(own, d), 1);
        });
      });
    }
    block.set_shared(reaches, 1U << reach_of(lowest, first_key, highest));
    block.barrier();

    // Add them to the others'.
    for (int i = block.thread(); i < digits * radix_bins; i += radix_bins) counts.add(block, i, counters[i]);
    if (block.thread() == 0) block.set_global(&sort.schedule->reaches, *reaches);
    if (detail::arrives_last(block, &sort.schedule->ticket, blocks, block.shared()))
      plan_passes(block, first_key, sums);
  }

 private:
  /// So many of the lowest digits tell the keys apart, with two bits to spare. Keys on both sides of zero
  /// differ in all the others too.
  SEETHRU_DEVICE static int reach_of([[maybe_unused]] key lowest, [[maybe_unused]] key first,
                                     [[maybe_unused]] key highest) {
    if constexpr (std::integral<key>) {
      const int bits = detail::significant_bits(static_cast<key>((first - lowest) | (highest - first)));
      return smaller(ceil_shift(bits + 2, 3), int{digits});
    } else {
      return digits;
    }
  }

  SEETHRU_DEVICE void plan_passes(const thread_block auto& block, key first_key, index_t* sums) const {
    const int reach = highest_bit(sort.schedule->reaches);
    int passes = 0;
    int latest = 0;
    for (int d = 0; d < reach || passes < fewest_passes; ++d) {
      // A digit that all keys share needs no pass. Where more are needed, sorting by one again does no harm.
      const bool is_shared =
          block.barrier_or(d < reach && counts[(d * radix_bins) + block.thread()] == sort.all.length);
      if (is_shared) continue;
      latest = d < reach ? d : latest;
      // If higher digits are left out, the values of the top one wrap round, opposite to the first key's.
      const bool wraps_round = latest == reach - 1 && reach < digits;
      const unsigned start = wraps_round ? detail::byte_of_key(first_key, latest) + (radix_bins / 2) : 0;
      const int bin = static_cast<int>(start + block.thread()) & (radix_bins - 1);
      sort.bases[(passes * radix_bins) + bin] =
          detail::block_exclusive_sum(block, counts[(latest * radix_bins) + bin], sums);
      if (block.thread() == 0) sort.schedule->digits[passes] = latest;
      ++passes;
    }
    if (block.thread() == 0) sort.schedule->passes = passes;
  }
};

}  // namespace seethru::detail
