// One pass of a radix selection. It counts the next digit of the elements that match the kth's so far, and
// finds which value the kth has there. After the key's digits come those of the rank, which break ties.
#pragma once

#include <seethru/gpu/block/striped.hpp>
#include <seethru/gpu/block/sum.hpp>
#include <seethru/gpu/grid/last_block.hpp>
#include <seethru/gpu/grid/wide_counts.hpp>
#include <seethru/order/radix_key.hpp>
#include <seethru/program/records.hpp>
#include <seethru/program/sort_groups.hpp>
#include <seethru/tuning/sorting.hpp>

namespace seethru::detail {

inline constexpr int kth_digit_bits = 12;
inline constexpr int kth_bins = 1 << kth_digit_bits;

/// What is known of a group's kth element. Zero at first.
template <class Key>
struct kth_progress {
  Key key;
  index_t rank;
  index_t earlier;   ///< Elements that are known to come before it.
  index_t matching;  ///< Elements that may still be it.
  unsigned ticket;
};

template <class Key>
struct kth_digit {
  bool is_of_rank;
  int shift;
  int bits;
  Key known_of_key;  ///< Masks of the bits that earlier passes have found.
  index_t known_of_rank;
  bool is_first;
  bool is_last;
};

/// A block takes the same split of a group in each pass. Once few of the split's elements match, it keeps
/// them in a list of its own, and reads only that.
template <class Job, class Groups>
struct kth_kernel {
  using key = radix_key_t<Job::bits>;
  using candidate = record<key, unsigned>;  ///< With its rank in the split.
  static constexpr int resident_blocks = sort_tuning::counting_blocks;
  static constexpr int items =
      static_cast<int>(clamped(sort_tuning::counting_bytes / sizeof(typename Job::record), 1, 16));
  static constexpr int shared_bytes =
      ((kth_bins + 2) * sizeof(unsigned)) + (preferred_block_size * sizeof(index_t));

  Job job;
  Groups groups;
  index_t k;
  divisor<std::uint64_t> splits;
  int split_length;
  int list_capacity;
  kth_progress<key>* progress;
  unsigned* counts;   ///< `wide_counts` for each group that is split. Zero, and left so.
  int* list_lengths;  ///< Each is one more than it, or 0 where there is no list.
  record_array<candidate> lists;
  kth_digit<key> digit;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    auto* const sums = reinterpret_cast<index_t*>(block.shared());
    auto* const counters = reinterpret_cast<unsigned*>(sums + preferred_block_size);
    for (int i = block.thread(); i <= kth_bins; i += block.size()) counters[i] = 0;
    auto quotient = static_cast<std::uint64_t>(block.index());
    const index_t first = static_cast<index_t>(splits.split(quotient)) * split_length;
    const auto group = static_cast<index_t>(quotient);
    const kth_progress<key> known{progress[group].key, progress[group].rank, progress[group].earlier,
                                  progress[group].matching, 0};
    count_split(block, counters, group, first, known);

    if (splits.value() == 1)
      return choose(block, [&](int bin) { return index_t{counters[bin]}; }, sums, group, known);
    const wide_counts all{counts + (group * 2 * kth_bins), kth_bins};
    for (int bin = block.thread(); bin < 1 << digit.bits; bin += block.size())
      all.add(block, bin, counters[bin]);
    auto* const flag = reinterpret_cast<unsigned char*>(counters + kth_bins + 1);
    if (!detail::arrives_last(block, &progress[group].ticket, static_cast<index_t>(splits.value()), flag))
      return;
    choose(block, [&](int bin) { return all[bin]; }, sums, group, known);
    block.barrier();
    for (int bin = block.thread(); bin < 1 << digit.bits; bin += block.size()) all.clear(bin);
  }

 private:
  /// Whether a key and its rank agree with all the digits that are `known`.
  SEETHRU_DEVICE bool still_matches(const kth_progress<key>& known, key own, index_t rank,
                                    bool is_of_rank) const {
    if (!(((own ^ known.key) & digit.known_of_key) == key(0))) return false;
    return !is_of_rank || ((rank ^ known.rank) & digit.known_of_rank) == 0;
  }

  /// It starts and ends with a barrier.
  SEETHRU_DEVICE void count_split(const thread_block auto& block, unsigned* counters, index_t group,
                                  index_t first, const kth_progress<key>& known) const {
    const int listed = list_lengths[block.index()] - 1;
    const int length = listed >= 0 ? listed : static_cast<int>(smaller(groups.length - first, split_length));
    const bool makes_list = !digit.is_first && (listed >= 0 || known.matching <= groups.length / 4);
    const index_t list = block.index() * list_capacity;
    unsigned* const kept = counters + kth_bins;
    const auto count = [&](key own, unsigned own_rank, bool is_of_rank) {
      if (!still_matches(known, own, first + own_rank, is_of_rank)) return;
      block.add_shared(counters + (is_of_rank ? detail::digit_of(first + own_rank, digit.shift, digit.bits)
                                              : detail::digit_of(own, digit.shift, digit.bits)),
                       1);
      if (!makes_list) return;
      const unsigned slot = block.add_shared(kept, 1);
      if (slot < static_cast<unsigned>(list_capacity)) lists.set(list + slot, candidate::of(own, own_rank));
    };

    // Whole tiles of a dense input take the fewest instructions.
    block.barrier();
    int done = 0;
    SEETHRU_NO_UNROLL
    for (; listed < 0 && groups.is_dense() && length - done >= items * block.size();
         done += items * block.size()) {
      typename Job::record loaded[items];
      const dense_groups& dense = groups;
      const auto for_each = [&](const auto& visit) {
        detail::for_striped<items>(block, all_slots{}, first + done, visit);
      };
      for_each([&](int j, int /*slot*/, index_t rank) { loaded[j] = job.read(dense.place(group, rank)); });
      if (digit.is_first) {
        for_each([&](int j, int /*slot*/, index_t /*rank*/) {
          block.add_shared(counters + static_cast<std::uint32_t>(job.radix(loaded[j]) >> first_shift), 1);
        });
      } else {
        for_each([&](int j, int slot, index_t /*rank*/) {
          count(job.radix(loaded[j]), done + slot, digit.is_of_rank);
        });
      }
    }
    SEETHRU_NO_UNROLL
    for (; done < length; done += loose_items * block.size()) {
      const slot_range slots{0, length - done};
      candidate loaded[loose_items] = {};
      detail::for_striped<loose_items>(block, slots, done, [&](int j, int /*slot*/, index_t i) {
        loaded[j] = listed >= 0 ? lists.get(list + i)
                                : candidate::of(job.radix(job.read(groups.place(group, first + i))),
                                                static_cast<unsigned>(i));
      });
      if (listed >= 0) block.barrier();  // since the list shrinks in place
      detail::for_striped<loose_items>(block, slots, done, [&](int j, int /*slot*/, index_t /*i*/) {
        count(*loaded[j].key, *loaded[j].value, digit.is_of_rank);
      });
    }
    block.barrier();
    if (makes_list) close_list(block, kept);
  }

  /// A list that has overflowed is not used.
  SEETHRU_DEVICE void close_list(const thread_block auto& block, const unsigned* kept) const {
    if (block.thread() == 0 && *kept <= static_cast<unsigned>(list_capacity))
      list_lengths[block.index()] = static_cast<int>(*kept) + 1;
  }

  /// Each thread adds up some neighbouring bins, and the one that has the kth's goes through them again.
  template <class Count>
  SEETHRU_DEVICE void choose(const thread_block auto& block, const Count& count, index_t* sums, index_t group,
                             kth_progress<key> known) const {
    const int share = larger((1 << digit.bits) / block.size(), 1);
    int bin = block.thread() * share;
    index_t total = 0;
    SEETHRU_UNROLL_BY_FOUR
    for (int j = 0; j < share; ++j) total += count(bin + j);
    known.earlier += detail::block_exclusive_sum(block, total, sums);
    if (k < known.earlier || known.earlier + total <= k) return;

    for (; known.earlier + count(bin) <= k; ++bin) known.earlier += count(bin);
    known.matching = count(bin);
    if (digit.is_of_rank) {
      known.rank |= index_t{bin} << digit.shift;
    } else {
      known.key = static_cast<key>(known.key | (key(bin) << digit.shift));
    }
    progress[group] = known;
    if (digit.is_last) job.write({0, group, k}, job.read(groups.place(group, known.rank)));
  }

  static constexpr int loose_items = 4;
  static constexpr int first_shift = larger(Job::bits - kth_digit_bits, 0);
};

}  // namespace seethru::detail
