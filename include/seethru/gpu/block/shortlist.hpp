// Keeps the best k of the records that a block is offered. Those that are no worse than a threshold join a
// list in shared memory. When that is full it is sorted and cut to k, and its last becomes the threshold.
#pragma once

#include <seethru/gpu/block/merge_sort.hpp>

namespace seethru::detail {

/// `Job` compares records, no two of which are equal. The whole block must come to each call.
template <class Job>
class shortlist {
  using record = typename Job::record;

 public:
  SEETHRU_INLINE static constexpr int capacity(int block_size) { return merge_items<record> * block_size; }
  SEETHRU_INLINE static constexpr int shared_bytes(int block_size) {
    return detail::merge_tile_bytes<record>(block_size) + 16;
  }

  record threshold{};  ///< Until the list has been cut, there is none.

  /// `k` is at most half the capacity.
  SEETHRU_DEVICE shortlist(const thread_block auto& block, const Job& job, int k)
      : job_(&job),
        k_(k),
        records_(detail::merge_tile<record>(block)),
        count_(reinterpret_cast<unsigned*>(block.shared() + detail::merge_tile_bytes<record>(block.size()))) {
  }

  SEETHRU_DEVICE int size() const { return static_cast<int>(*count_); }
  SEETHRU_DEVICE record operator[](int j) const { return records_.get(j); }

  static constexpr int batch = sort_tuning::candidates_at_once;

  /// Empties the list, and offers it `count` candidates. `fetch(numbers, records)` fills in a batch of them,
  /// and returns a bit for each that exists. At most `most` records are left, which is k or more; or if that
  /// is 0, the best k in order.
  template <class Fetch>
  SEETHRU_DEVICE void refill(const thread_block auto& block, int count, int most, const Fetch& fetch) {
    block.barrier();
    if (block.thread() == 0) *count_ = 0;
    block.barrier();
    SEETHRU_NO_UNROLL
    for (int first = 0; first < count; first += batch * block.size()) {
      int numbers[batch];
      unsigned waiting = 0;
      SEETHRU_UNROLL
      for (int j = 0; j < batch; ++j) {
        const int number = first + (j * block.size()) + block.thread();
        numbers[j] = smaller(number, count - 1);
        waiting |= number < count ? 1U << j : 0;
      }
      record own[batch];
      waiting &= fetch(numbers, own);
      const bool is_last = count - first <= batch * block.size();
      SEETHRU_NO_UNROLL
      for (bool overflows = true; overflows;) {
        overflows = block.barrier_or(!admit(block, own, waiting));
        if (overflows || (is_last && size() > most)) cut(block);
      }
    }
  }

 private:
  /// Returns false if some are still `waiting` for room. The count then runs past the end.
  SEETHRU_DEVICE bool admit(const thread_block auto& block, const record (&own)[batch],
                            unsigned& waiting) const {
    SEETHRU_UNROLL
    for (int j = 0; j < batch; ++j) {
      if (has_threshold_) waiting &= job_->less(threshold, own[j]) ? ~(1U << j) : ~0U;
    }
    if (waiting == 0) return true;
    unsigned slot = block.add_shared(count_, bit_count(waiting));
    SEETHRU_UNROLL
    for (int j = 0; j < batch; ++j) {
      if ((waiting & (1U << j)) == 0 || slot >= static_cast<unsigned>(capacity(block.size()))) continue;
      records_.set(slot++, own[j]);
      waiting &= ~(1U << j);
    }
    return waiting == 0;
  }

  SEETHRU_DEVICE void cut(const thread_block auto& block) {
    const int count = smaller(size(), capacity(block.size()));
    count <= block.size() ? sort_by_counting(block, count)
                          : detail::block_sort(block, records_, one_piece{{0, count}}, *job_);
    if (count >= k_) threshold = records_.get(k_ - 1);
    has_threshold_ = has_threshold_ || count >= k_;
    if (block.thread() == 0) *count_ = smaller(count, k_);
    block.barrier();
  }

  /// Each record goes after as many as come before it. For so few, that is over long before a merge sort.
  SEETHRU_DEVICE void sort_by_counting(const thread_block auto& block, int count) const {
    const bool has_one = block.thread() < count;
    const record own = records_.get(block.thread());
    int earlier = 0;
    SEETHRU_UNROLL_BY_FOUR
    for (int j = 0; j < (has_one ? count : 0); ++j) earlier += job_->less(records_.get(j), own) ? 1 : 0;
    block.barrier();
    if (has_one) records_.set(smaller(earlier, count - 1), own);
    block.barrier();
  }

  const Job* job_;
  int k_;
  record_array<record> records_;
  unsigned* count_;
  bool has_threshold_ = false;
};

}  // namespace seethru::detail
