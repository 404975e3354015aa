// Counts elements by bin on the CPU. Each thread has counters of its own.
#pragma once

#include <seethru/backend/scratch.hpp>
#include <seethru/cpu/row_loader.hpp>

namespace seethru::detail {

/// Zeroed, and on the stack if they are few.
class cpu_counters {
 public:
  template <class Backend>
  cpu_counters(const Backend& cpu, index_t count) : many_(cpu, count > few ? count : 0) {
    if (count <= few) Backend::zero(few_, count * sizeof(std::uint64_t));
  }
  std::uint64_t* data() { return many_.data() == nullptr ? few_ : many_.data(); }

 private:
  static constexpr index_t few = cpu_tuning::stack_counters;
  std::uint64_t few_[few];
  scratch_array<std::uint64_t> many_;
};

/// Calls `add(bin, amount)`; the bin may be -1. Neighbours take turns at `Copies` tables, so that equal ones
/// need not wait for each other.
template <int Copies, class Loader, class Bins, class Add>
void count_bytes(const Loader& loader, const tile_range& range, const Bins& bin_of, const Add& add) {
  unsigned tables[Copies][256 + (Copies > 1 ? 16 : 0)] = {};
  loader.for_rows(range, [&](const auto row, int /*first*/, const int length) {
    const auto byte = [&](index_t k) {
      return static_cast<std::uint8_t>(detail::read(loader.program, row.at(k)));
    };
    index_t k = 0;
    for (; k + 4 <= length; k += 4) {
      for (int u = 0; u < 4; ++u) ++tables[u % Copies][byte(k + u)];
    }
    for (; k < length; ++k) ++tables[0][byte(k)];
  });
  for (int value = 0; value < 256; ++value) {
    unsigned total = 0;
    for (const auto& table : tables) total += table[value];
    add(bin_of(static_cast<typename Loader::value>(value)), total);
  }
}

template <class Loader, class Bins, class Add>
void count_positions(const Loader& loader, index_t begin, index_t end, const Bins bin_of, const Add& add) {
  constexpr index_t longest = 1 << 30;
  for (; begin < end; begin += longest) {
    const tile_range range{begin, 0, static_cast<int>(smaller(longest, end - begin))};
    if constexpr (is_counted_by_value<typename Loader::value>) {
      range.end < cpu_tuning::long_count ? detail::count_bytes<1>(loader, range, bin_of, add)
                                         : detail::count_bytes<4>(loader, range, bin_of, add);
    } else {
      loader.for_rows(range, [&](const auto row, int /*first*/, const int length) {
        const auto element = [&](int k) -> decltype(auto) { return detail::read(loader.program, row.at(k)); };
        if (!bin_of.is_quick) {
          for (int k = 0; k < length; ++k) add(bin_of(element(k)), 1);
          return;
        }
        // A loop that only finds bins can be vectorised.
        int bins[cpu_tuning::scan_piece];
        const Bins own = bin_of;
        for (int k = 0; k < length; ++k) bins[k] = own.quickly(element(k));
        for (int k = 0; k < length; ++k) add(bins[k], 1);
      });
    }
  }
}

/// `out` is a flat source.
template <class Out>
void launch_histogram(const cpu_backend& cpu, const auto& loader, index_t size, const auto& bin_of,
                      index_t bins, const Out& out) {
  // A thread must have enough elements to repay its counters.
  const index_t threads =
      size <= cpu_tuning::task ? 1 : clamped(size / larger(2 * bins, cpu_tuning::task), 1, cpu.threads());
  const index_t pitch = bins + 16;  // keeps threads off each other's lines, and leaves a place for bin -1
  cpu_counters counters(cpu, threads * pitch);
  std::uint64_t* const counts = counters.data() + 1;
  cpu.run_tasks(threads, [&](index_t thread) {
    const index_t share = threads == 1 ? size : ceil_div(size, threads);
    detail::count_positions(
        loader, thread * share, smaller(size, (thread + 1) * share), bin_of,
        [own = counts + (thread * pitch)](index_t bin, unsigned amount) { own[bin] += amount; });
  });
  cpu.run_batches(threads > 1 ? bins : 0, cpu_tuning::task, [&](index_t bin) {
    for (index_t thread = 1; thread < threads; ++thread) counts[bin] += counts[(thread * pitch) + bin];
  });
  cpu.run_batches(bins, cpu_tuning::task,
                  [&](index_t bin) { detail::assign(out.at(bin), std::as_const(counts[bin])); });
}

}  // namespace seethru::detail
