// Goes down the levels of heats.hpp, and keeps the best k of each: in one block where they fit in half a
// tile, and otherwise by sorting candidates in batches.
#pragma once

#include <seethru/gpu/block/merge_sort.hpp>
#include <seethru/gpu/kernel/heats.hpp>
#include <seethru/order/radix_key.hpp>

namespace seethru::detail {

/// A block takes each group. Candidates that are no worse than a threshold join a list in shared memory.
/// When that is full it is sorted and cut to k, and its last becomes the threshold.
template <class Job>
struct top_k_kernel {
  using record = typename Job::record;
  static constexpr int resident_blocks = sort_tuning::shortlist_blocks;

  static constexpr int largest_k(int block_size) { return merge_items<record> * block_size / 2; }
  static constexpr int shared_bytes(int block_size, int k) {
    return detail::merge_tile_bytes<record>(block_size) + ((k + 1) * static_cast<int>(sizeof(index_t)));
  }

  heat_levels<Job> levels;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const auto k = static_cast<int>(levels.job.k);
    auto* const heats =
        reinterpret_cast<index_t*>(block.shared() + detail::merge_tile_bytes<record>(block.size()));
    shortlist best{detail::merge_tile<record>(block), reinterpret_cast<unsigned*>(heats + k)};
    SEETHRU_NO_UNROLL
    for (int level = levels.top; level >= 0; --level) {
      if (block.thread() == 0) *best.count = 0;
      block.barrier();
      const index_t candidates = level == levels.top ? levels.length(level) : index_t{k} * heat_size;
      SEETHRU_NO_UNROLL
      for (index_t first = 0; first < candidates; first += batch * block.size())
        consider(block, best, level, heats, {first, candidates - first});

      // The last of these heats' winners is a threshold for their members. Of its equals, all may be needed.
      for (int j = block.thread(); j < k; j += block.size()) heats[j] = *best.records.get(j).value;
      best.threshold.value =
          plain<index_t>(levels.member_of(larger(level - 1, 0), *best.threshold.value, heat_size - 1));
    }
    for (int j = block.thread(); j < k; j += block.size()) levels.job.give(block.index(), j, heats[j]);
  }

 private:
  static constexpr int batch = sort_tuning::candidates_at_once;

  struct shortlist {
    record_array<record> records;
    unsigned* count;  ///< It runs past the end while the list is full.
    record threshold{};
    bool has_threshold = false;
  };

  /// Takes a batch from the front of the candidates that are `left`. After the last, the list is sorted.
  SEETHRU_DEVICE void consider(const thread_block auto& block, shortlist& best, int level,
                               const index_t* heats, const index_range& left) const {
    const Job& job = levels.job;
    record own[batch] = {};
    unsigned waiting = 0;
    const auto* const keys = levels.keys_of(level, block.index());
    const slot_range slots{0, static_cast<int>(smaller(left.length, batch * block.size()))};
    detail::for_striped<batch>(block, slots, left.first, [&](int j, int /*slot*/, index_t number) {
      const index_t rank =
          level == levels.top ? number : levels.member_of(level, heats[number >> heat_bits], number);
      own[j] = levels.at(level, block.index(), keys, smaller(rank, levels.length(level) - 1));
      waiting |= rank < levels.length(level) ? 1U << j : 0;
    });

    const auto room = static_cast<unsigned>(merge_items<record> * block.size());
    SEETHRU_NO_UNROLL
    for (bool overflows = true; overflows;) {
      SEETHRU_UNROLL
      for (int j = 0; j < batch; ++j) {
        if (((waiting >> j) & 1U) == 0) continue;
        const bool loses = best.has_threshold && job.less(best.threshold, own[j]);
        const unsigned slot = loses ? 0 : block.add_shared(best.count, 1);
        if (!loses && slot < room) best.records.set(slot, own[j]);
        waiting &= slot < room ? ~(1U << j) : ~0U;
      }
      overflows = block.barrier_or(waiting != 0);
      if (!overflows && left.length > batch * block.size()) return;

      // A bad order may have let fewer than k through. Older records then stand in.
      const auto k = static_cast<int>(job.k);
      detail::block_sort(block, best.records, one_piece{{0, static_cast<int>(smaller(*best.count, room))}},
                         job);
      best.threshold = best.records.get(k - 1);
      best.has_threshold = true;
      if (block.thread() == 0) *best.count = k;
      block.barrier();
    }
  }
};

/// A job for a sort, as in program/sort_job.hpp, of the best so far and a batch of one level's candidates.
template <class Job>
struct candidate_batch {
  using record = typename Job::record;
  static constexpr int bits = Job::bits;
  static constexpr bool is_invertible = false;
  /// The rank of a candidate past the end of a short heat. It comes last.
  static constexpr index_t absent = largest_index;

  heat_levels<Job> levels;
  int level = 0;
  index_t first = 0;          ///< The number of the batch's first candidate.
  record_array<record> best;  ///< Each group's k.
  record_array<record> best_above;

  SEETHRU_INLINE index_t kept() const { return first > 0 ? levels.job.k : 0; }

  SEETHRU_DEVICE record read(const sort_place& at) const {
    const index_t k = levels.job.k;
    if (at.rank < kept()) return best.get((at.group * k) + at.rank);
    index_t rank = first + at.rank - kept();
    if (level < levels.top)
      rank = levels.member_of(level, *best_above.get((at.group * k) + (rank >> heat_bits)).value, rank);
    const index_t last = levels.length(level) - 1;
    const record found = levels.at(level, at.group, levels.keys_of(level, at.group), smaller(rank, last));
    return {found.key, plain<index_t>(rank <= last ? rank : index_t{absent})};
  }

  SEETHRU_DEVICE void write(const sort_place& at, const record& sorted) const {
    if (at.rank < levels.job.k) best.set((at.group * levels.job.k) + at.rank, sorted);
  }

  SEETHRU_DEVICE bool less(const record& a, const record& b) const {
    return *a.value == absent || *b.value == absent ? *a.value < *b.value : levels.job.less(a, b);
  }
  /// It orders alike only where the candidates are the whole input, in order.
  SEETHRU_DEVICE radix_key_t<bits> radix(const record& x) const { return levels.job.radix(x); }
};

/// Gives the `best` of level 0.
template <class Job>
struct give_best {
  Job job;
  record_array<typename Job::record> best;
  divisor<std::uint64_t> k;

  SEETHRU_DEVICE void operator()(index_t i) const {
    auto group = static_cast<std::uint64_t>(i);
    const auto j = static_cast<index_t>(k.split(group));
    job.give(static_cast<index_t>(group), j, *best.get(i).value);
  }
};

}  // namespace seethru::detail
