// Adds an amount for each element to its bin, by atomics. Each block keeps some bins in shared memory, and
// adds them to the global ones at its end.
#pragma once

#include <seethru/gpu/grid/bin_totals.hpp>
#include <seethru/gpu/grid/last_block.hpp>
#include <seethru/gpu/warp/tile_loader.hpp>
#include <seethru/program/group_tables.hpp>
#include <seethru/reducer/any_order.hpp>

namespace seethru::detail {

/// Made by `plan_histogram`. A block's slots are all the bins, a slice of them, or a cache.
struct histogram_plan {
  index_t readers = 1;  ///< Blocks for each slice.
  int slices = 1;
  int slots = 0;  ///< In each copy.
  bool is_cache =
      false;       ///< If so, a slot belongs to the first bin that asks for it, which is likely a busy one.
  int tile = 0;    ///< Elements that a warp takes before it moves on.
  int copies = 1;  ///< A power of two, and 1 with slices. With one for each lane, equal values never meet.

  SEETHRU_FN index_t blocks() const { return readers * slices; }
  SEETHRU_FN int shared_bytes(int amount_bytes) const {
    return larger((amount_bytes * (slots + 1) * copies) + (is_cache ? 4 * slots : 0), 16);
  }
};

/// A rule gives the `bin` of a position of a program, or -1, and then its amount. This one is a
/// histogram's. With `CountsBytes`, a slot is a value and not a bin.
template <class Bins, bool CountsBytes>
struct counting_values {
  using amount_type = unsigned;
  static constexpr bool has_bins_of_values = true;
  static constexpr bool counts_bytes = CountsBytes;

  Bins bin_of;

  SEETHRU_DEVICE index_t bin(const auto& program, const auto& position) const {
    const auto element = detail::read(program, position);
    return bin_of.is_quick ? bin_of.quickly(element) : bin_of(element);
  }
  SEETHRU_DEVICE static unsigned amount_at(const auto& /*program*/, const auto& /*position*/) { return 1; }
};

/// This one is for a program of `indexed_kind`.
template <class Operation>
struct adding_by_index {
  using amount_type = std::conditional_t<only_counts<Operation>, unsigned, typename Operation::partial>;
  static constexpr bool has_bins_of_values = false;
  static constexpr bool counts_bytes = false;

  Operation op;
  index_t groups;

  SEETHRU_DEVICE index_t bin(const auto& program, const auto& position) const {
    const index_t index = detail::index_at(program, position);
    return is_within<index_t>(index, groups) ? index : -1;
  }
  SEETHRU_DEVICE amount_type amount_at([[maybe_unused]] const auto& program,
                                       [[maybe_unused]] const auto& position) const {
    if constexpr (only_counts<Operation>) {
      return 1;
    } else {
      return op.close(op.start(detail::element_at(program, position)), 0, 1);
    }
  }
};

/// `Totals` is a `bin_totals`.
template <class Loader, class Rule, class Totals>
struct histogram_kernel : histogram_plan {
  static constexpr int resident_blocks = kernel_tuning::histogram_blocks;
  using amount = typename Rule::amount_type;

  Loader loader;
  Rule rule;
  index_t size;
  Totals totals;
  unsigned* ticket;  ///< Unless it is null, the last block gives the totals, and leaves all zero.

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    // Slot -1 takes the elements that are in no bin, which spares a branch. It is never read.
    auto* const own = reinterpret_cast<amount*>(block.shared()) + copies;
    auto* const owners = reinterpret_cast<unsigned*>(own + (slots * copies));  // Each is a bin plus 1, or 0.
    for (int i = block.thread(); i < slots * copies; i += block.size()) own[i] = 0;
    for (int i = block.thread(); i < slots && is_cache; i += block.size()) owners[i] = 0;
    block.barrier();
    const index_t first_bin = slices > 1 ? block.index() % slices * slots : 0;
    amount* const copy = own + (block.thread() & (copies - 1));
    if constexpr (Rule::counts_bytes) {
      for_positions(block, [&](const auto& position) {
        block.add_shared(copy + (static_cast<std::uint8_t>(detail::read(loader.program, position)) * copies),
                         1);
      });
    } else if (!try_quick_bins(block, copy, static_cast<int>(first_bin))) {
      add_runs(block, copy, owners, first_bin);
    }
    block.barrier();

    for (int slot = block.thread(); slot < slots; slot += block.size()) {
      amount total = 0;
      for (int k = 0; k < copies; ++k) total += own[(slot * copies) + ((slot + k) & (copies - 1))];
      if constexpr (Rule::counts_bytes) {
        totals.add(block, rule.bin_of(static_cast<typename Loader::value>(slot)), total);
      } else {
        totals.add(block, is_cache ? index_t{owners[slot]} - 1 : first_bin + slot, total);
      }
    }
    if (ticket != nullptr && detail::arrives_last(block, ticket, blocks(), block.shared()))
      totals.give_all(block);
  }

 private:
  /// Calls `visit(position in the program)` for this thread's share.
  SEETHRU_DEVICE void for_positions(const thread_block auto& block, const auto& visit) const {
    const int warps = detail::warp_count(block);
    const index_t reader = slices > 1 ? block.index() / slices : block.index();
    SEETHRU_NO_UNROLL
    for (index_t first = ((reader * warps) + detail::shared_warp_of(block)) * tile; first < size;
         first += readers * warps * tile) {
      const tile_range range{first, 0, static_cast<int>(smaller(tile, size - first))};
      loader.for_rounds(block, range, [&]<lane_vector Vector>(const Vector& vector) {
        SEETHRU_UNROLL
        for (int k = 0; k < Vector::size; ++k) {
          if (vector.has(k)) visit(vector.at(k));
        }
      });
    }
  }

  /// Returns false, having done nothing, unless each bin has a fixed slot, and is quick to find.
  SEETHRU_DEVICE bool try_quick_bins([[maybe_unused]] const thread_block auto& block,
                                     [[maybe_unused]] amount* copy, [[maybe_unused]] int first_bin) const {
    if constexpr (Rule::has_bins_of_values) {
      if (is_cache || !rule.bin_of.is_quick) return false;
      const auto bin_at = [&](const auto& position) {
        return rule.bin_of.quickly(detail::read(loader.program, position));
      };
      if (slices == 1) {
        for_positions(block,
                      [&](const auto& position) { block.add_shared(copy + (bin_at(position) * copies), 1); });
      } else {
        for_positions(block, [&](const auto& position) {
          const auto slot = static_cast<unsigned>(bin_at(position) - first_bin);
          if (slot < static_cast<unsigned>(slots)) block.add_shared(copy + slot, 1);
        });
      }
    }
    return Rule::has_bins_of_values;
  }

  /// Equal bins in a row are added at once, since additions to one place wait for each other.
  SEETHRU_DEVICE void add_runs(const thread_block auto& block, amount* copy, unsigned* owners,
                               index_t first_bin) const {
    index_t last_bin = -1;
    amount run = 0;
    const auto add_run = [&] {
      index_t slot = last_bin - first_bin;
      if (is_cache && last_bin >= 0) {
        slot = claimed_slot(owners, last_bin);
        if (slot < 0) totals.add(block, last_bin, run);
      }
      if (is_within<index_t>(slot, slots)) detail::add_atomically(copy[static_cast<int>(slot) * copies], run);
    };
    for_positions(block, [&](const auto& position) {
      if (const index_t bin = rule.bin(loader.program, position); bin != last_bin) {
        add_run();
        last_bin = bin;
        run = 0;
      }
      if (last_bin >= 0) run += rule.amount_at(loader.program, position);
    });
    add_run();
  }

  /// A bin's slot in the cache, or -1 if another has it.
  SEETHRU_DEVICE int claimed_slot(unsigned* owners, index_t bin) const {
    if (bin >= UINT32_MAX) return -1;
    const unsigned claim = static_cast<unsigned>(bin) + 1;
    const auto slot = static_cast<int>(multiply_high(claim * 0x9E3779B1U, static_cast<std::uint32_t>(slots)));
    const unsigned owner = detail::exchange_if_same(owners[slot], 0U, claim);
    return owner == 0 || owner == claim ? slot : -1;
  }
};

}  // namespace seethru::detail
