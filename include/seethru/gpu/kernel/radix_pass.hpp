// One pass of a radix sort, which reads and writes each record once (Adinets and Merrill's "onesweep"). The
// first pass reads the input, and the last writes the output.
#pragma once

#include <seethru/gpu/block/record_tile.hpp>
#include <seethru/gpu/grid/digit_look_back.hpp>
#include <seethru/gpu/kernel/radix_count.hpp>

namespace seethru::detail {

/// A launch takes a portion of the tiles, so that look-back's counts fit in its words.
template <class Job>
struct radix_pass_kernel {
  using record = typename Job::record;
  static constexpr int resident_blocks =
      record::bytes <= 4 ? sort_tuning::narrow_radix_blocks : sort_tuning::radix_blocks;
  static constexpr int items =
      static_cast<int>(clamped(sort_tuning::radix_bytes / record::bytes, 1, sort_tuning::radix_items));
  static constexpr int tile_size = items * radix_bins;
  /// Blocks that start early crowd onto the processors that the last pass left free, and slow each other.
  static constexpr bool never_starts_early = true;

  struct shared_memory {
    alignas(16) unsigned char records[record_array<record>::bytes_for(tile_size)];
    index_t targets[radix_bins];  ///< From a slot that has each digit to its rank.
    unsigned char ranker[radix_rank_bytes];
    unsigned ticket;
  };

  Job job;
  radix_sort_state sort;
  int pass;
  record_array<record> from;
  record_array<record> to;
  index_t first_tile;
  int tiles;
  unsigned* ticket;
  const index_t* bases;
  index_t* next_bases;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const int passes = sort.schedule->passes;
    if (pass >= passes) return;
    const int digit = sort.schedule->digits[pass];
    auto& shared = *reinterpret_cast<shared_memory*>(block.shared());
    SEETHRU_NO_UNROLL
    for (;;) {
      if (block.thread() == 0) shared.ticket = block.add_global(ticket, 1);
      radix_ranker<items> ranker(block, shared.ranker);
      block.barrier();
      const auto tile = static_cast<int>(shared.ticket);
      if (tile >= tiles) return;
      const index_t first = (first_tile + tile) * tile_size;
      const auto count = static_cast<int>(smaller(sort.all.length - first, tile_size));
      sort_tile(block, shared, ranker, tile, {first, count}, digit);
      block.barrier();
      if (pass + 1 == passes) {
        scatter(block, shared, count, digit,
                [&](index_t rank, const record& x) { job.write(sort.place(rank), x); });
      } else {
        scatter(block, shared, count, digit, [&](index_t rank, const record& x) { to.set(rank, x); });
      }
    }
  }

 private:
  /// Leaves the tile in shared memory in the order of its digits, and finds where each digit's records go.
  SEETHRU_DEVICE void sort_tile(const thread_block auto& block, shared_memory& shared,
                                radix_ranker<items>& ranker, int tile, const index_range& ranks,
                                int digit) const {
    const int own_first = (detail::warp_of(block) * block.warp_size() * items) + detail::lane_of(block);
    const record_array<record> sorted(shared.records, tile_size);
    record own[items];
    const auto for_own = [&](const auto& visit) {
      SEETHRU_UNROLL
      for (int k = 0; k < items; ++k) visit(k, k * block.warp_size());
    };
    const auto digit_at = [&](int k) { return detail::byte_of_key(job.radix(own[k]), digit); };
    if (ranks.length == tile_size) {
      const index_t first = detail::opaque((pass == 0 ? sort.all.first : 0) + ranks.first + own_first);
      if (pass == 0)
        for_own([&](int k, int step) {
          own[k] = job.read({first + step, sort.group, first + step - sort.all.first});
        });
      if (pass != 0) for_own([&](int k, int step) { own[k] = from.get(first + step); });
      for_own([&](int k, int /*step*/) { ranker.add(block, k, digit_at(k)); });
    } else {
      // The last tile comes through shared memory. Slots past its end have the highest digit, so they stay
      // there.
      const slot_range slots{0, static_cast<int>(ranks.length)};
      if (pass == 0) {
        detail::load_records<items>(block, sorted, slots, sort.all.first + ranks.first,
                                    [&](int /*slot*/, index_t index) {
                                      return job.read({index, sort.group, index - sort.all.first});
                                    });
      } else {
        detail::load_records<items>(block, sorted, slots, ranks.first,
                                    [&](int /*slot*/, index_t rank) { return from.get(rank); });
      }
      block.barrier();
      const int left = detail::opaque(static_cast<int>(ranks.length) - own_first);
      for_own([&](int k, int step) {
        own[k] = sorted.get(own_first + step);
        ranker.add(block, k, step < left ? digit_at(k) : radix_bins - 1);
      });
    }

    // Count, and tell later tiles at once. They have until this one is ranked to do the same.
    const digit_look_back others(block, sort.statuses + (first_tile * radix_bins), tile, pass);
    const unsigned count = ranker.count(block);
    others.post_count(block, count);
    const unsigned first_slot = ranker.first_slot(block, count);
    ranker.rank(block, [&](int k, int slot) { sorted.set(slot, own[k]); });

    const index_t base = bases[block.thread()];
    const index_t first_rank = base + others.earlier_count(block, count);
    // The counts would be wrong if a function gave a key different bits the second time. Nothing outside is
    // touched even then.
    const index_t real_count = smaller(count, ranks.length - first_slot);
    shared.targets[block.thread()] = first_rank + real_count <= sort.all.length ? first_rank - first_slot : 0;
    if (tile + 1 == tiles) next_bases[block.thread()] = first_rank + count;
  }

  template <class Write>
  SEETHRU_DEVICE void scatter(const thread_block auto& block, shared_memory& shared, int count, int digit,
                              const Write& write) const {
    const record_array<record> sorted(shared.records, tile_size);
    const auto move = [&](int step) {
      const record x = sorted.get(block.thread() + step);
      write(detail::opaque(shared.targets[detail::byte_of_key(job.radix(x), digit)] + block.thread()) + step,
            x);
    };
    if (count == tile_size) {
      SEETHRU_UNROLL
      for (int k = 0; k < items; ++k) move(k * radix_bins);
    } else {
      SEETHRU_UNROLL_BY_FOUR
      for (int step = 0; block.thread() + step < count; step += radix_bins) move(step);
    }
  }
};

}  // namespace seethru::detail
