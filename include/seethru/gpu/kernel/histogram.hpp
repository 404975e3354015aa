// Counts elements by bin. Each block keeps copies of the counters in shared memory where they fit, and adds
// them to the global ones at its end.
#pragma once

#include <seethru/gpu/warp/tile_loader.hpp>

namespace seethru::detail {

/// Made by `plan_histogram`.
struct histogram_plan {
  index_t blocks = 1;
  int slots = 0;   ///< Counters in each copy; 0 if there is no room for one.
  int copies = 1;  ///< A power of two. With one for each lane, equal values never meet.
};

/// With `CountsBytes`, a slot is a value and not a bin.
template <class Loader, class Bins, bool CountsBytes>
struct histogram_kernel : histogram_plan {
  static constexpr int resident_blocks = kernel_tuning::histogram_blocks;
  static constexpr int tile = kernel_tuning::histogram_tile;

  Loader loader;
  Bins bin_of;
  index_t size;
  std::uint64_t* counts;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    auto* const own = reinterpret_cast<unsigned*>(block.shared());
    for (int i = block.thread(); i < slots * copies; i += block.size()) own[i] = 0;
    block.barrier();
    count_share(block, own);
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
  }

 private:
  SEETHRU_DEVICE void count_share(const thread_block auto& block, unsigned* own) const {
    const auto add = [&](index_t slot, unsigned amount) {
      const int copy = block.thread() & (copies - 1);
      if (!CountsBytes && slots == 0) return add_to_bin(block, slot, amount);
      if (CountsBytes || slot >= 0) block.add_shared(own + copy + (static_cast<int>(slot) * copies), amount);
    };

    // Equal bins in a row are added at once.
    index_t last_bin = -1;
    unsigned repeats = 0;
    const int warps = detail::warp_count(block);
    SEETHRU_NO_UNROLL
    for (index_t first = ((block.index() * warps) + detail::warp_of(block)) * tile; first < size;
         first += blocks * warps * tile) {
      loader.for_rounds(block, {first, 0, static_cast<int>(smaller(tile, size - first))},
                        [&]<lane_vector Vector>(const Vector& vector) {
                          SEETHRU_UNROLL
                          for (int k = 0; k < Vector::size; ++k) {
                            if (!vector.has(k)) continue;
                            if constexpr (CountsBytes) {
                              add(static_cast<std::uint8_t>(detail::read(loader.program, vector.at(k))), 1);
                            } else if (const index_t bin = bin_of(detail::read(loader.program, vector.at(k)));
                                       bin == last_bin) {
                              ++repeats;
                            } else {
                              add(last_bin, repeats);
                              last_bin = bin;
                              repeats = 1;
                            }
                          }
                        });
    }
    if constexpr (!CountsBytes) add(last_bin, repeats);
  }

  /// In halves, low one first, since not every device has 64-bit atomics.
  SEETHRU_DEVICE void add_to_bin(const thread_block auto& block, index_t bin, unsigned amount) const {
    if (bin < 0 || amount == 0) return;
    auto* const halves = reinterpret_cast<unsigned*>(counts + bin);
    if (size <= UINT32_MAX) {
      block.add_global(halves, amount);  // which is faster if its result is not used
    } else if (block.add_global(halves, amount) > ~amount) {
      block.add_global(halves + 1, 1);
    }
  }
};

}  // namespace seethru::detail
