// A counting sort into fewer buckets than a block has threads. Each block counts the keys of one stretch of
// the input, and in a second launch moves that stretch's elements. So no block waits for another.
#pragma once

#include <seethru/gpu/block/radix_rank.hpp>
#include <seethru/gpu/thread/prefetch.hpp>
#include <seethru/program/index_jobs.hpp>
#include <seethru/reducer/where.hpp>
#include <seethru/tuning/sorting.hpp>

namespace seethru::detail {

/// What the two kernels share. `Indices` is a flat source.
template <class Indices>
struct bucket_stretches {
  static constexpr int items = sort_tuning::bucket_items;
  static constexpr int tile_size = items * radix_bins;

  index_keys<Indices> keys;
  index_t size;
  index_t stretch;  ///< A multiple of `tile_size`.
  int stretches;
  int pitch;         ///< A power of two, and more than the buckets.
  unsigned* counts;  ///< A row of `pitch` for each stretch.

  /// Calls `visit(first position, size)` for each tile of this block's stretch.
  SEETHRU_DEVICE void for_tiles(const thread_block auto& block, const auto& visit) const {
    const index_t end = smaller((block.index() + 1) * stretch, size);
    SEETHRU_NO_UNROLL
    for (index_t first = block.index() * stretch; first < end; first += tile_size)
      visit(first, static_cast<int>(smaller(end - first, tile_size)));
  }

  /// The slot of this thread's key `k` in a tile. Keys are warp-striped.
  SEETHRU_DEVICE static int slot_of(const thread_block auto& block, int k) {
    return (((detail::warp_of(block) * items) + k) * block.warp_size()) + detail::lane_of(block);
  }

  /// This thread's keys of a tile. Slots past its end are left out, as wrong indices are.
  SEETHRU_DEVICE array<std::uint32_t, items> load(const thread_block auto& block, index_t first,
                                                  int count) const {
    array<std::uint32_t, items> own;
    if (count == tile_size) {
      const index_t own_first = detail::opaque(first + slot_of(block, 0));
      SEETHRU_UNROLL
      for (int k = 0; k < items; ++k) own[k] = keys.key_at(own_first + (k * block.warp_size()));
    } else {
      SEETHRU_UNROLL
      for (int k = 0; k < items; ++k)
        own[k] = slot_of(block, k) < count ? keys.key_at(first + slot_of(block, k)) : keys.groups;
    }
    return own;
  }
};

template <class Indices>
struct bucket_count_kernel {
  static constexpr int resident_blocks = sort_tuning::bucket_blocks;
  static constexpr int shared_bytes = radix_bins * sizeof(unsigned);

  bucket_stretches<Indices> all;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    auto* const counters = reinterpret_cast<unsigned*>(block.shared());
    counters[block.thread()] = 0;
    block.barrier();
    all.for_tiles(block, [&](index_t first, int count) {
      const auto own = all.load(block, first, count);
      SEETHRU_UNROLL
      for (const std::uint32_t key : own) block.add_shared(counters + key, 1);
    });
    block.barrier();
    if (block.thread() < all.pitch)
      all.counts[(block.index() * all.pitch) + block.thread()] = counters[block.thread()];
  }
};

/// `In`, `Out` and `Offsets` are flat sources. Each thread keeps the books of the bucket that has its number.
template <class Indices, class In, class Out, class Offsets>
struct bucket_move_kernel {
  using stretches = bucket_stretches<Indices>;
  static constexpr int resident_blocks = sort_tuning::bucket_blocks;

  struct shared_memory {
    index_t targets[radix_bins];  ///< From a slot that has each key to its position in `out`.
    index_t sums[2][radix_bins];
    std::uint32_t sorted[stretches::tile_size];  ///< Each key, and above it the slot that it came from.
    unsigned char ranker[radix_rank_bytes];
    int kept;  ///< Slots whose keys are not left out.
  };

  stretches all;
  In in;
  Out out;
  Offsets offsets;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    auto& shared = *reinterpret_cast<shared_memory*>(block.shared());
    index_t next = first_target(block, shared);
    all.for_tiles(block, [&](index_t first, int count) {
      // Count the tile's keys, and ask ahead for its elements and for the next keys.
      const auto own = all.load(block, first, count);
      const auto later = static_cast<int>(smaller(all.size - first - count, count));
      detail::prefetch_range<cache::l2>(in, first, count, block.thread(), radix_bins);
      detail::prefetch_range<cache::l2>(all.keys.indices, first + count, later, block.thread(), radix_bins);
      radix_ranker<stretches::items> ranker(block, shared.ranker);
      block.barrier();
      SEETHRU_UNROLL
      for (int k = 0; k < stretches::items; ++k) ranker.add(block, k, own[k]);
      const unsigned members = ranker.count(block);
      const unsigned first_slot = ranker.first_slot(block, members);
      shared.targets[block.thread()] = next - first_slot;
      next += members;
      if (block.thread() == static_cast<int>(all.keys.groups)) shared.kept = static_cast<int>(first_slot);

      // Sort the slots, so that neighbouring threads write neighbouring elements.
      const auto put = [&](int k, int slot) {
        shared.sorted[slot] = (stretches::slot_of(block, k) << radix_bits) | ranker.digit(k);
      };
      all.keys.groups < 16 ? ranker.template rank<4>(block, put) : ranker.rank(block, put);
      block.barrier();
      scatter(block, shared, first);
    });
  }

 private:
  /// Adds up the counts, and returns where this stretch's first member of this thread's bucket goes.
  SEETHRU_DEVICE index_t first_target(const thread_block auto& block, shared_memory& shared) const {
    index_t total = 0;
    index_t earlier = 0;
    SEETHRU_UNROLL_BY_FOUR
    for (int i = block.thread(); i < all.stretches * all.pitch; i += radix_bins) {
      total += all.counts[i];
      earlier += i < block.index() * all.pitch ? all.counts[i] : 0;
    }
    shared.sums[0][block.thread()] = total;
    shared.sums[1][block.thread()] = earlier;
    block.barrier();
    for (int i = block.thread() + all.pitch; i < radix_bins && block.thread() < all.pitch; i += all.pitch) {
      total += shared.sums[0][i];
      earlier += shared.sums[1][i];
    }
    const index_t offset = detail::block_exclusive_sum(block, total, shared.targets);
    if (block.index() == 0 && block.thread() <= static_cast<int>(all.keys.groups))
      detail::assign(offsets.at(block.thread()), offset);
    return offset + earlier;
  }

  /// The counts would be wrong if a function gave another index the second time. Nothing outside is touched
  /// even then.
  SEETHRU_DEVICE void scatter(const thread_block auto& block, const shared_memory& shared,
                              index_t first) const {
    using value = source_value_t<In>;
    constexpr int ahead = loads_ahead_of<value>;
    const int kept = shared.kept;
    SEETHRU_NO_UNROLL
    for (int slot = block.thread(); slot < kept; slot += ahead * radix_bins) {
      std::uint32_t words[ahead];
      room_for<value> moved[ahead];
      SEETHRU_UNROLL
      for (int k = 0; k < ahead; ++k) {
        words[k] = shared.sorted[smaller(slot + (k * radix_bins), kept - 1)];
        moved[k].emplace(detail::read(in, first + (words[k] >> radix_bits)));
      }
      SEETHRU_UNROLL
      for (int k = 0; k < ahead; ++k) {
        const index_t target = shared.targets[words[k] % radix_bins] + slot + (k * radix_bins);
        if (slot + (k * radix_bins) < kept && target < all.size)
          detail::assign(out.at(target), static_cast<const value&>(*moved[k]));
      }
    }
  }
};

}  // namespace seethru::detail
