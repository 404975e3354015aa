// Sorts short groups that have radix keys, many to a block, by a network in registers.
#pragma once

#include <seethru/gpu/block/even_tile.hpp>
#include <seethru/gpu/block/network_sort.hpp>
#include <seethru/order/radix_key.hpp>
#include <seethru/tuning/sorting.hpp>

namespace seethru::detail {

/// A slot's number goes below its key, and breaks ties.
inline constexpr int slot_bits = 12;

template <class Job>
concept fits_a_network = Job::bits > 0 && Job::bits + slot_bits <= widest_key_bits&& Job::record::bytes <= 32;

template <class Job, class Groups>
struct sort_rows_kernel {
  using record = typename Job::record;
  using key = radix_key_t<Job::bits>;
  using bare_word = radix_key_t<larger(Job::bits, 32)>;
  using word = radix_key_t<larger(Job::bits + slot_bits, 32)>;

  static constexpr int resident_blocks = sort_tuning::network_blocks;
  static constexpr int items = static_cast<int>(
      clamped(power_of_two_up_to(sort_tuning::network_bytes / larger(sizeof(word), sizeof(record))), 2, 16));
  static_assert(items * preferred_block_size <= 1 << slot_bits);

  using gaps = skew<record::is_split ? sizeof(record::key) : sizeof(record)>;

  static constexpr int shared_bytes(int block_size) {
    return (network_exchange_bytes * block_size) +
           static_cast<int>(record_array<record>::bytes_for(gaps::of(items * block_size)));
  }

  Job job;
  Groups groups;
  divisor<std::uint32_t> length;
  int row_bits;  ///< In registers, each row is padded to so many bits' worth of words.

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const int slots = items * block.size();
    const even_tile tile = even_tile::of_rows(block, groups, slots >> row_bits, length);
    const record_array<record> records(block.shared() + (network_exchange_bytes * block.size()),
                                       gaps::of(slots));
    tile.load<items, gaps>(block, groups, records, [&](const sort_place& at) { return job.read(at); });
    block.barrier();

    // Each thread takes neighbouring keys. Padding has the highest.
    bare_word own[items];
    bool is_exact = true;
    for_own(block, tile, [&](int k, int place, bool is_real) {
      const record x = records.get(place);
      own[k] = is_real ? bare_word(job.radix(x)) : detail::lowest_bits<bare_word>(Job::bits);
      if constexpr (Job::is_invertible) is_exact &= !is_real || job.is_exact(x);
    });

    // Keys that say all about their elements are sorted bare.
    if constexpr (Job::is_invertible) is_exact = !block.barrier_or(!is_exact);
    if (!Job::is_invertible || !is_exact) {
      sort_with_slots(block, tile, records, own);
    } else if constexpr (Job::is_invertible) {
      detail::network_sort(block, own, row_bits, block.shared());
      for_own(block, tile, [&](int k, int place, bool is_real) {
        const record x = job.inverse(static_cast<key>(own[k]));
        if (is_real) records.set(place, x);
      });
    }
    block.barrier();
    tile.store<items, gaps>(block, groups, records, job);
  }

 private:
  /// Calls `visit(k, where its record lies, false for padding)` for each of this thread's words.
  template <class Visit>
  SEETHRU_DEVICE void for_own(const thread_block auto& block, const even_tile& tile,
                              const Visit& visit) const {
    if (tile.end == items * block.size()) {
      SEETHRU_UNROLL
      for (int k = 0; k < items; ++k) visit(k, gaps::template blocked<items>(block.thread(), k), true);
      return;
    }
    const int first = items * block.thread();
    const int rest = tile.piece_length() - (first & ((1 << row_bits) - 1));
    unsigned real = 0;
    SEETHRU_NO_UNROLL
    for (int k = 0; k < items && slot_of(first + k) < tile.end; k += 1 << row_bits)
      real |= ((1U << clamped(rest, 0, items)) - 1) << k;
    const int first_slot = detail::opaque(slot_of(first));
    SEETHRU_UNROLL
    for (int k = 0; k < items; ++k) visit(k, gaps::of(first_slot + slot_of(k)), (real & (1U << k)) != 0);
  }

  SEETHRU_DEVICE int slot_of(int padded) const {
    return padded - ((padded >> row_bits) * ((1 << row_bits) - static_cast<int>(length.value())));
  }

  SEETHRU_DEVICE void sort_with_slots(const thread_block auto& block, const even_tile& tile,
                                      const record_array<record>& records,
                                      const bare_word (&own)[items]) const {
    constexpr int spare_bits = (8 * sizeof(word)) - Job::bits;
    word words[items];
    SEETHRU_UNROLL
    for (int k = 0; k < items; ++k)
      words[k] = (word(own[k]) << spare_bits) | word((items * block.thread()) + k);
    detail::network_sort(block, words, row_bits, block.shared());

    record sorted[items];
    SEETHRU_UNROLL
    for (int k = 0; k < items; ++k)
      sorted[k] = records.get(gaps::of(slot_of(static_cast<int>(detail::digit_of(words[k], 0, slot_bits)))));
    block.barrier();
    for_own(block, tile, [&](int k, int place, bool is_real) {
      if (is_real) records.set(place, sorted[k]);
    });
  }
};

}  // namespace seethru::detail
