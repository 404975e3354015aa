// Goes down the levels of heats.hpp where k is too large for a block, by sorting candidates in batches.
#pragma once

#include <seethru/gpu/kernel/heats.hpp>
#include <seethru/order/radix_key.hpp>

namespace seethru::detail {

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
    if (level < levels.top) {
      // A bad order may have left an absent heat among the best.
      const index_t heat =
          smaller(*best_above.get((at.group * k) + (rank >> heat_bits)).value, levels.length(level + 1) - 1);
      rank = (heat << heat_bits) + (rank & (heat_size - 1));
    }
    const index_t real = smaller(rank, levels.length(level) - 1);
    return {level > 0 ? levels.keys_of(level, at.group)[real].key
                      : levels.job.read(levels.job.groups.place(at.group, real)).key,
            plain<index_t>(rank == real ? rank : index_t{absent})};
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
