// Goes down the levels of heats.hpp, and keeps a shortlist of each. The threshold of one level holds for the
// next, so most need no sort.
#pragma once

#include <seethru/gpu/block/shortlist.hpp>
#include <seethru/gpu/grid/last_block.hpp>
#include <seethru/gpu/kernel/heats.hpp>

namespace seethru::detail {

/// Where groups are few, several blocks share each. All find the best of the top level, each goes on with its
/// share of those, and the last to finish chooses among what they have found.
template <class Job>
struct top_k_kernel {
  using record = typename Job::record;
  static constexpr int resident_blocks = sort_tuning::shortlist_blocks;

  static constexpr int largest_k(int block_size) { return shortlist<Job>::capacity(block_size) / 2; }
  static constexpr int shared_bytes(int block_size, int most_heats) {
    return shortlist<Job>::shared_bytes(block_size) + ((most_heats + 1) * static_cast<int>(sizeof(index_t)));
  }

  heat_levels<Job> levels;
  int most_heats;  ///< From k to `largest_k`.
  int split_bits;
  unsigned* tickets;               ///< Two for each group that is split. Zero, and left so.
  record_array<record> finalists;  ///< Room for k from each of its blocks.

  /// The steps share one loop, since fetching more code would take longer than running it.
  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const auto k = static_cast<int>(levels.job.k);
    const index_t group = block.index() >> split_bits;
    auto* const heats =
        reinterpret_cast<index_t*>(block.shared() + shortlist<Job>::shared_bytes(block.size()));
    shortlist<Job> best(block, levels.job, k);
    const int last = split_bits > 0 ? joining : 0;
    auto count = static_cast<int>(levels.length(levels.top));
    SEETHRU_NO_UNROLL
    for (int level = levels.top;; --level) {
      const int most = level > 0 ? most_heats : k;
      best.refill(
          block, count, level == levels.top || level == last ? 0 : most,
          [&](const auto& numbers, auto& found) { return fetch(level, group, heats, numbers, found); });
      if (level == last) break;
      count =
          level > 0 ? open_heats(block, best, level - 1, heats) : post_finalists(block, best, group, heats);
      if (count < 0) return;
    }
    // A bad order may have let fewer than k through. Older records then stand in.
    for (int j = block.thread(); j < k; j += block.size()) levels.job.give(group, j, *best[j].value);
  }

 private:
  static constexpr int batch = shortlist<Job>::batch;
  static constexpr int joining = -1;  ///< In place of a level.

  SEETHRU_DEVICE index_t first_finalist(index_t group) const { return (group << split_bits) * levels.job.k; }

  /// Each kind of source has its own loop, so that the loads overlap.
  SEETHRU_DEVICE unsigned fetch(int level, index_t group, const index_t* heats, const int (&numbers)[batch],
                                record (&found)[batch]) const {
    const auto for_each = [](const auto& visit) {
      SEETHRU_UNROLL
      for (int j = 0; j < batch; ++j) visit(j);
    };
    if (level == joining) {
      for_each([&](int j) { found[j] = finalists.get(first_finalist(group) + numbers[j]); });
      return ~0U;
    }
    const int bits = levels.bits(level);
    const index_t last = levels.length(level) - 1;
    unsigned existing = 0;
    for_each([&](int j) {
      const index_t rank =
          level == levels.top ? numbers[j] : heats[numbers[j] >> bits] + (numbers[j] & ((1 << bits) - 1));
      existing |= rank <= last ? 1U << j : 0;
      found[j].value = plain<index_t>(smaller(rank, last));
    });
    if (level > 0) {
      for_each([&, keys = levels.keys_of(level, group)](int j) { found[j].key = keys[*found[j].value].key; });
    } else {
      levels.job.groups.simplified([&](const auto& simple) {
        for_each([&](int j) { found[j].key = levels.job.read(simple.place(group, *found[j].value)).key; });
      });
    }
    return existing;
  }

  /// Notes where this block's heats start on that level, and returns how many members they have room for.
  SEETHRU_DEVICE int open_heats(const thread_block auto& block, shortlist<Job>& best, int level,
                                index_t* heats) const {
    const int bits = levels.bits(level);
    const int sharing_bits = level + 1 == levels.top ? split_bits : 0;
    const int own_first = static_cast<int>(block.index()) & ((1 << sharing_bits) - 1);
    const int count = ceil_shift(best.size() - own_first, sharing_bits);
    for (int j = block.thread(); j < count; j += block.size())
      heats[j] = *best[own_first + (j << sharing_bits)].value << bits;
    // Of the threshold's equals, all in its own heat may be needed.
    best.threshold.value = plain<index_t>(((*best.threshold.value + 1) << bits) - 1);
    return count << bits;
  }

  /// Returns how many the group has in the block that comes last, and -1 in the others.
  SEETHRU_DEVICE int post_finalists(const thread_block auto& block, const shortlist<Job>& best, index_t group,
                                    index_t* shared) const {
    unsigned* const posted = tickets + (2 * group) + 1;
    if (block.thread() == 0) *shared = first_finalist(group) + block.add_global(posted, best.size());
    block.barrier();
    for (int j = block.thread(); j < best.size(); j += block.size()) finalists.set(*shared + j, best[j]);
    if (!detail::arrives_last(block, posted - 1, 1 << split_bits,
                              reinterpret_cast<unsigned char*>(shared + 1)))
      return -1;
    const auto count = static_cast<int>(*posted);
    block.barrier();
    if (block.thread() == 0) *posted = 0;
    return count;
  }
};

}  // namespace seethru::detail
