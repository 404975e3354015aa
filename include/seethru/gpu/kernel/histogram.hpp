// Counts elements by bin. Each block keeps copies of the counters in shared memory where they fit, and adds
// them to the global ones at its end.
#pragma once

#include <bit>
#include <cstdint>

#include <seethru/backend/scratch.hpp>
#include <seethru/gpu/plan/box_choice.hpp>
#include <seethru/program/even_bins.hpp>
#include <seethru/program/tile.hpp>
#include <seethru/source/node.hpp>

namespace seethru::detail {

template <class Stream, class Bins>
struct histogram_kernel {
  using value = typename Stream::value;
  static constexpr bool counts_bytes = is_counted_by_value<value>;
  static constexpr int resident_blocks = 4;
  static constexpr int chunk = 4096;

  Stream stream;
  Bins bin_of;
  index_t size;
  std::uint64_t* counts;
  index_t blocks = 1;
  int slots = 0;   ///< Counters in each copy; 0 if there is no room for one.
  int copies = 1;  ///< A power of two. With one for each lane, equal values never meet.

  /// Fits the copies in `room` counters, and shares the work among up to `most_blocks`.
  void plan(index_t bins, index_t room, index_t most_blocks) {
    const index_t wanted = counts_bytes ? 256 : bins;
    if (wanted <= room) slots = static_cast<int>(wanted);
    while (slots > 0 && copies < 32 && 2 * wanted * copies <= smaller(room, 8192)) copies *= 2;
    const index_t worthwhile = size / larger(8 * index_t{slots} * copies, 8 * chunk);
    blocks =
        larger(smaller(worthwhile, most_blocks), (size >> 31) + 1);  // so that 32 bits hold a block's count
  }

  template <class Block>
  SEETHRU_DEVICE void operator()(const Block& block) const {
    auto* const own = reinterpret_cast<unsigned*>(block.shared());
    for (int i = block.thread(); i < slots * copies; i += block.size()) own[i] = 0;
    block.barrier();
    count_share(block, own);
    block.barrier();
    for (int slot = block.thread(); slot < slots; slot += block.size()) {
      unsigned total = 0;
      for (int k = 0; k < copies; ++k) total += own[(slot * copies) + ((slot + k) & (copies - 1))];
      if constexpr (counts_bytes) {
        add_to_bin(block, bin_of(static_cast<value>(slot)), total);
      } else {
        add_to_bin(block, slot, total);
      }
    }
  }

 private:
  template <class Block>
  SEETHRU_DEVICE void count_share(const Block& block, unsigned* own) const {
    const auto add = [&](index_t slot, unsigned amount) {
      const int copy = block.thread() & (copies - 1);
      if (!counts_bytes && slots == 0) return add_to_bin(block, slot, amount);
      if (counts_bytes || slot >= 0) block.add_shared(own + copy + (static_cast<int>(slot) * copies), amount);
    };
    // Equal bins in a row are added at once.
    index_t last_bin = -1;
    unsigned repeats = 0;
    const int warps = detail::warp_count(block);
    SEETHRU_NO_UNROLL
    for (index_t first = ((block.index() * warps) + detail::warp_of(block)) * chunk; first < size;
         first += blocks * warps * chunk) {
      const stretch part{first, 0, static_cast<int>(smaller(chunk, size - first))};
      stream.cover(block, part, [&]<class Pack>(const Pack& pack) {
        SEETHRU_UNROLL
        for (int k = 0; k < Pack::size; ++k) {
          if (!pack.has(k)) continue;
          if constexpr (counts_bytes) {
            add(static_cast<std::uint8_t>(detail::read(stream.program, pack.at(k))), 1);
          } else if (const index_t bin = bin_of(detail::read(stream.program, pack.at(k))); bin == last_bin) {
            ++repeats;
          } else {
            add(last_bin, repeats);
            last_bin = bin;
            repeats = 1;
          }
        }
      });
    }
    if constexpr (!counts_bytes) add(last_bin, repeats);
  }

  /// In halves, low one first, since not every device has 64-bit atomics.
  template <class Block>
  SEETHRU_DEVICE void add_to_bin(const Block& block, index_t bin, unsigned amount) const {
    if (bin < 0 || amount == 0) return;
    auto* const halves = reinterpret_cast<unsigned*>(counts + bin);
    if (size <= UINT32_MAX) {
      block.add_global(halves, amount);  // faster for not using the result
    } else if (block.add_global(halves, amount) > ~amount) {
      block.add_global(halves + 1, 1);
    }
  }
};

static_assert(std::endian::native == std::endian::little);

/// Calls `store(counts)`. They are counted aside, since the output may be of any type, and may overlap the
/// input.
template <class Backend, class Stream, class Bins, class Store>
  requires Backend::is_gpu
SEETHRU_PLANNING void run_histogram(const Backend& gpu, const Stream& stream, index_t size,
                                    const Bins& bin_of, index_t bins, const Store& store) {
  const owned_memory counts = detail::scratch(gpu, bins * sizeof(std::uint64_t));
  gpu.zero(counts.get(), bins * sizeof(std::uint64_t));
  histogram_kernel<Stream, Bins> kernel{stream, bin_of, size, reinterpret_cast<std::uint64_t*>(counts.get())};
  const gpu_limits limits = gpu.limits();
  kernel.plan(bins, tile_room(limits.shared_bytes) / 4, 16 * index_t{limits.processors});
  gpu.launch(kernel, kernel.blocks, 4 * kernel.slots * kernel.copies);
  store(kernel.counts);
}

}  // namespace seethru::detail
