// Counts elements by bin. Each block keeps copies of the counters in shared memory where they fit, and adds
// them to the global ones at its end.
#pragma once

#include <seethru/gpu/grid/last_block.hpp>
#include <seethru/gpu/grid/wide_counts.hpp>
#include <seethru/gpu/warp/tile_loader.hpp>

namespace seethru::detail {

/// Made by `plan_histogram`.
struct histogram_plan {
  index_t blocks = 1;
  int slots = 0;   ///< Counters in each copy; 0 if there is no room for one.
  int tile = 0;    ///< Elements that a warp counts before it moves on.
  int copies = 1;  ///< A power of two. With one for each lane, equal values never meet.
};

/// Counts that go to the flat source `out`.
template <class Out>
struct bin_counts : wide_counts {
  Out out;

  SEETHRU_DEVICE void give(index_t bin, const std::uint64_t& amount) const {
    clear(bin);
    detail::assign(out.at(bin), amount);
  }
  SEETHRU_DEVICE void operator()(index_t bin) const { give(bin, (*this)[bin]); }
};

/// With `CountsBytes`, a slot is a value and not a bin. `Out` is a flat source.
template <class Loader, class Bins, class Out, bool CountsBytes>
struct histogram_kernel : histogram_plan {
  static constexpr int resident_blocks = kernel_tuning::histogram_blocks;

  Loader loader;
  Bins bin_of;
  index_t size;
  bin_counts<Out> counts;
  unsigned* ticket;  ///< Unless it is null, the last block gives the counts, and leaves all zero.

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    // Slot -1 takes the elements that are in no bin, which spares a branch. It is never read.
    auto* const own = reinterpret_cast<unsigned*>(block.shared()) + copies;
    for (int i = block.thread(); i < slots * copies; i += block.size()) own[i] = 0;
    block.barrier();
    // Count in this thread's copy if there is one, and a slot is quick to find.
    unsigned* const copy = own + (block.thread() & (copies - 1));
    if constexpr (CountsBytes) {
      for_elements(
          block, [&](auto byte) { block.add_shared(copy + (static_cast<std::uint8_t>(byte) * copies), 1); });
    } else if (slots > 0 && bin_of.is_quick) {
      for_elements(block, [&](const auto& element) {
        block.add_shared(copy + (bin_of.quickly(element) * copies), 1);
      });
    } else {
      count_runs(block, copy);
    }
    block.barrier();

    for (int slot = block.thread(); slot < slots; slot += block.size()) {
      unsigned total = 0;
      for (int k = 0; k < copies; ++k) total += own[(slot * copies) + ((slot + k) & (copies - 1))];
      if constexpr (CountsBytes) {
        add_to_bin(block, bin_of(static_cast<typename Loader::value>(slot)), total);
      } else {
        add_to_bin(block, slot, total);
      }
    }
    if (ticket != nullptr && detail::arrives_last(block, ticket, blocks, block.shared())) give_counts(block);
  }

 private:
  SEETHRU_DEVICE void give_counts(const thread_block auto& block) const {
    constexpr int ahead = kernel_tuning::loads_ahead;
    SEETHRU_NO_UNROLL
    for (int first = block.thread(); first < counts.size; first += ahead * block.size()) {
      std::uint64_t loaded[ahead] = {};
      SEETHRU_UNROLL
      for (int k = 0; k < ahead; ++k) {
        if (const int bin = first + (k * block.size()); bin < counts.size) loaded[k] = counts[bin];
      }
      SEETHRU_UNROLL
      for (int k = 0; k < ahead; ++k) {
        if (const int bin = first + (k * block.size()); bin < counts.size) counts.give(bin, loaded[k]);
      }
    }
  }

  /// Calls `visit(element)` for this thread's share.
  SEETHRU_DEVICE void for_elements(const thread_block auto& block, const auto& visit) const {
    const int warps = detail::warp_count(block);
    SEETHRU_NO_UNROLL
    for (index_t first = ((block.index() * warps) + detail::shared_warp_of(block)) * tile; first < size;
         first += blocks * warps * tile) {
      const tile_range range{first, 0, static_cast<int>(smaller(tile, size - first))};
      loader.for_rounds(block, range, [&]<lane_vector Vector>(const Vector& vector) {
        SEETHRU_UNROLL
        for (int k = 0; k < Vector::size; ++k) {
          if (vector.has(k)) visit(detail::read(loader.program, vector.at(k)));
        }
      });
    }
  }

  /// Equal bins in a row are added at once, since additions to one counter in global memory wait for each
  /// other.
  SEETHRU_DEVICE void count_runs(const thread_block auto& block, unsigned* copy) const {
    index_t last_bin = -1;
    unsigned repeats = 0;
    const auto add_run = [&] {
      if (slots == 0) return add_to_bin(block, last_bin, repeats);
      if (last_bin >= 0) block.add_shared(copy + (static_cast<int>(last_bin) * copies), repeats);
    };
    for_elements(block, [&](const auto& element) {
      if (const index_t bin = bin_of(element); bin != last_bin) {
        add_run();
        last_bin = bin;
        repeats = 0;
      }
      ++repeats;
    });
    add_run();
  }

  SEETHRU_DEVICE void add_to_bin(const thread_block auto& block, index_t bin, unsigned amount) const {
    if (bin < 0 || amount == 0) return;
    if (size <= UINT32_MAX) {
      block.add_global(counts.halves + bin, amount);  // which is faster if its result is not used
    } else {
      counts.add(block, bin, amount);
    }
  }
};

}  // namespace seethru::detail
