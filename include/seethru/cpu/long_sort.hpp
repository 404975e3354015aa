// Sorts a group that is too long for one cache, on all the CPU's threads. With radix keys, it is split by the
// highest digit that differs until the parts are short. Without, short runs are merged.
#pragma once

#include <seethru/cpu/workers.hpp>

namespace seethru::detail {

/// Sorts so many `ranks` of `get(rank)` in one thread's `buffers`, and calls `put(rank, record)`.
template <class Job, class Get, class Put>
void sort_in_cache(const Job& job, record_buffers<typename Job::record> buffers, index_range ranks,
                   const Get& get, const Put& put) {
  for (index_t i = 0; i < ranks.length; ++i) buffers.current.set(i, get(ranks.first + i));
  detail::short_sort(job, buffers, ranks.length);
  for (index_t i = 0; i < ranks.length; ++i) put(ranks.first + i, buffers.current.get(i));
}

template <class Job>
class long_sorter {
  using record = typename Job::record;

 public:
  /// It takes all its memory now, for groups of up to `longest`.
  long_sorter(const cpu_backend& cpu, const Job& job, const record_workers<record>& workers, index_t longest)
      : cpu_(&cpu),
        job_(&job),
        workers_(&workers),
        pieces_(workers.size()),
        even_(cpu, longest),
        odd_(cpu, longest),
        counts_(cpu, Job::bits > 0 && longest > 0 ? (pieces_ + most_splits) * (most_bins + 1) : 0) {}

  /// `get(rank)` reads the group's input, all of it before `put(rank, record)` first writes its output.
  template <class Get, class Put>
  void sort(index_t length, const Get& get, const Put& put) const {
    if constexpr (Job::bits > 0) {
      split({0, length}, get, put, {*even_, *odd_}, 0);
    } else {
      merge_runs(length, get, put);
    }
  }

 private:
  static constexpr int most_bins = 1 << cpu_tuning::split_bits;
  static constexpr int fewest_bits = 4;
  static constexpr int most_splits = (Job::bits / fewest_bits) + 1;

  struct reading {
    record_array<record> records;
    record operator()(index_t rank) const { return records.get(rank); }
  };

  template <class Get, class Put>
  void merge_runs(index_t length, const Get& get, const Put& put) const {
    const index_t leaf = workers_->capacity();
    const index_t leaves = ceil_div(length, leaf);
    record_buffers<record> all{*even_, *odd_};
    workers_->for_items(leaves, 1, [&](index_t k, const record_buffers<record>& buffers) {
      detail::sort_in_cache(*job_, buffers, {k * leaf, smaller(length - (k * leaf), leaf)}, get,
                            [&](index_t rank, const record& x) { all.current.set(rank, x); });
    });
    for (index_t run = leaf; run < length; run *= 2, all.flip()) {
      cpu_->run_tasks(leaves, [&](index_t k) {
        const index_t first = k * leaf;
        const index_t end = smaller(first + leaf, length);
        const index_t pair = first - (first % (2 * run));
        const run_pair<index_t> runs{pair, smaller(pair + run, length), smaller(pair + (2 * run), length)};
        if (2 * run < length) {
          detail::merge_part(*job_, runs, first, end, reading{all.current},
                             [to = all.spare](index_t rank, const record& x) { to.set(rank, x); });
        } else if (job_->wants(first, end)) {
          detail::merge_part(*job_, runs, first, end, reading{all.current}, put);
        }
      });
    }
  }

  /// Calls `visit(piece, its first rank, its end)` on a thread each.
  template <class Visit>
  void for_pieces(index_range ranks, const Visit& visit) const {
    const index_t share = ceil_div(ranks.length, pieces_);
    cpu_->run_tasks(pieces_, [&](index_t piece) {
      visit(piece, ranks.first + smaller(piece * share, ranks.length),
            ranks.first + smaller((piece + 1) * share, ranks.length));
    });
  }

  /// How many of the keys' lowest bits are not the same in all.
  template <class Get>
  int differing_bits(index_range ranks, const Get& get) const {
    using key = radix_key_t<Job::bits>;
    const key model = job_->radix(get(ranks.first));
    for_pieces(ranks, [&](index_t piece, index_t first, index_t end) {
      key differing(0);
      for (index_t rank = first; rank < end; ++rank)
        differing = static_cast<key>(differing | (job_->radix(get(rank)) ^ model));
      counts_[piece] = detail::significant_bits(differing);
    });
    return static_cast<int>(counts_[detail::place_of_largest(counts_, 0, static_cast<int>(pieces_))]);
  }

  /// Moves the `ranks` into bins in `to.current`, and then sorts each bin. It recurses at most `most_splits`
  /// deep.
  template <class Get, class Put>
  // NOLINTNEXTLINE(misc-no-recursion)
  void split(index_range ranks, const Get& get, const Put& put, record_buffers<record> to, int depth) const {
    const int differing = depth < most_splits ? differing_bits(ranks, get) : 0;
    if (differing == 0) {
      return for_pieces(ranks, [&](index_t /*piece*/, index_t first, index_t end) {
        for (index_t rank = first; rank < end; ++rank) put(rank, get(rank));
      });
    }
    const int wanted =
        detail::significant_bits(static_cast<std::uint64_t>(ranks.length / workers_->capacity())) + 1;
    const int bits =
        smaller(differing, static_cast<int>(clamped(wanted, fewest_bits, cpu_tuning::split_bits)));
    index_t* const starts = counts_.data() + ((pieces_ + depth) * (most_bins + 1));
    scatter(ranks, get, to.current, differing - bits, bits, starts);

    const auto bin = [&](index_t k) {
      return index_range{starts[k], job_->wants(starts[k], starts[k + 1]) ? starts[k + 1] - starts[k] : 0};
    };
    workers_->for_items(1 << bits, 1, [&](index_t k, const record_buffers<record>& buffers) {
      if (bin(k).length <= workers_->capacity())
        detail::sort_in_cache(*job_, buffers, bin(k), reading{to.current}, put);
    });
    for (int k = 0; k < 1 << bits; ++k) {
      if (bin(k).length > workers_->capacity())
        split(bin(k), reading{to.current}, put, {to.spare, to.current}, depth + 1);
    }
  }

  /// A stable counting sort by one digit. `starts` receives where each bin starts, and where the last ends.
  template <class Get>
  void scatter(index_range ranks, const Get& get, record_array<record> to, int shift, int bits,
               index_t* starts) const {
    const auto digit = [=, job = *job_](const record& x) {
      return detail::digit_of(job.radix(x), shift, bits);
    };
    for_pieces(ranks, [&, digit, get](index_t piece, index_t first, index_t end) {
      index_t counts[most_bins] = {};
      for (index_t rank = first; rank < end; ++rank) ++counts[digit(get(rank))];
      detail::copy_bytes(&counts_[piece * most_bins], counts, sizeof(index_t) << bits);
    });
    index_t total = ranks.first;
    for (int k = 0; k < 1 << bits; ++k) {
      starts[k] = total;
      for (index_t piece = 0; piece < pieces_; ++piece)
        total += std::exchange(counts_[(piece * most_bins) + k], total);
    }
    starts[1 << bits] = total;
    for_pieces(ranks, [&, digit, get](index_t piece, index_t first, index_t end) {
      index_t next[most_bins];
      detail::copy_bytes(next, &counts_[piece * most_bins], sizeof(index_t) << bits);
      const record_array<record> target = to;
      const index_t last = total - 1;  // as in `sort_by_byte`
      for (index_t rank = first; rank < end; ++rank) {
        const record x = get(rank);
        target.set(smaller(next[digit(x)]++, last), x);
      }
    });
  }

  const cpu_backend* cpu_;
  const Job* job_;
  const record_workers<record>* workers_;
  index_t pieces_;
  record_scratch<record> even_;
  record_scratch<record> odd_;
  scratch_array<index_t> counts_;  ///< Each piece's bins, and then the `starts` of each depth.
};

}  // namespace seethru::detail
