// Stable sorts of records that fit in one thread's cache.
#pragma once

#include <seethru/cpu/merge.hpp>
#include <seethru/order/radix_key.hpp>
#include <seethru/program/records.hpp>
#include <seethru/tuning/cpu.hpp>

namespace seethru::detail {

/// Two arrays of records, of which `current` holds the data.
template <class Record>
struct record_buffers {
  record_array<Record> current;
  record_array<Record> spare;

  void flip() { *this = {spare, current}; }
};

/// Sorts up to `counted_run` records into the spare array. With radix keys, each goes after as many as are
/// less, which vectorises.
template <class Job>
void sort_first_run(const Job& job, const record_buffers<typename Job::record>& records, index_t first,
                    int count) {
  if constexpr (Job::bits > 0 && Job::bits <= 64) {
    using key = radix_key_t<Job::bits>;
    key keys[cpu_tuning::counted_run] = {};
    key ranks[cpu_tuning::counted_run] = {};
    for (int k = 0; k < count; ++k) keys[k] = job.radix(records.current.get(first + k));
    for (int other = 0; other < count; ++other) {
      SEETHRU_KEEP_LOOP
      for (int k = 0; k < cpu_tuning::counted_run; ++k)
        ranks[k] += static_cast<key>(keys[other] < keys[k]) |
                    (static_cast<key>(keys[other] == keys[k]) & static_cast<key>(other < k));
    }
    for (int k = 0; k < count; ++k)
      records.spare.set(first + static_cast<index_t>(ranks[k]), records.current.get(first + k));
  } else {
    for (int k = 0; k < count; ++k) {
      const auto inserted = records.current.get(first + k);
      index_t hole = first + k;
      for (; hole > first && job.less(inserted, records.spare.get(hole - 1)); --hole)
        records.spare.set(hole, records.spare.get(hole - 1));
      records.spare.set(hole, inserted);
    }
  }
}

template <class Job>
void short_merge_sort(const Job& job, record_buffers<typename Job::record>& records, index_t count) {
  constexpr index_t first_run = Job::bits > 0 && Job::bits <= 64 ? cpu_tuning::counted_run : 2;
  for (index_t first = 0; first < count; first += first_run)
    detail::sort_first_run(job, records, first, static_cast<int>(smaller(count - first, first_run)));
  records.flip();
  for (index_t run = first_run; run < count; run *= 2, records.flip()) {
    for (index_t first = 0; first < count; first += 2 * run) {
      const run_pair<index_t> runs{first, smaller(first + run, count), smaller(first + (2 * run), count)};
      detail::merge_part(
          job, runs, first, runs.end, [from = records.current](index_t i) { return from.get(i); },
          [to = records.spare](index_t i, const auto& x) { to.set(i, x); });
    }
  }
}

/// By the byte of each key from bit `shift` on.
template <class Job>
void sort_by_byte(const Job& job, record_buffers<typename Job::record> records, index_t count, int shift) {
  const auto digit = [&](const auto& x) { return detail::digit_of(job.radix(x), shift, 8); };
  unsigned next[256] = {};
  for (index_t i = 0; i < count; ++i) ++next[digit(records.current.get(i))];
  unsigned total = 0;
  for (unsigned& first : next) total += std::exchange(first, total);
  // The clamp matters only if a function gives a key different bits the second time.
  for (index_t i = 0; i < count; ++i) {
    const auto x = records.current.get(i);
    records.spare.set(smaller(next[digit(x)]++, count - 1), x);
  }
}

/// Sorts the first `count` records, under 2^32, and leaves them `current`. Bytes that all keys share are
/// skipped.
template <class Job>
void short_sort(const Job& job, record_buffers<typename Job::record>& records, index_t count) {
  if constexpr (Job::bits > 0) {
    if (count > cpu_tuning::radix_records) {
      using key = radix_key_t<Job::bits>;
      const key first = job.radix(records.current.get(0));
      key differing(0);
      for (index_t i = 1; i < count; ++i)
        differing = static_cast<key>(differing | (job.radix(records.current.get(i)) ^ first));
      const auto differs = [&](int shift) { return detail::digit_of(differing, shift, 8) != 0; };
      index_t passes = 0;
      for (int shift = 0; shift < Job::bits; shift += 8) passes += differs(shift) ? 1 : 0;
      if (count < passes * cpu_tuning::radix_records) return detail::short_merge_sort(job, records, count);
      for (int shift = 0; shift < Job::bits; shift += 8) {
        if (!differs(shift)) continue;
        detail::sort_by_byte(job, records, count, shift);
        records.flip();
      }
      return;
    }
  }
  detail::short_merge_sort(job, records, count);
}

}  // namespace seethru::detail
