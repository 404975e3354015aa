// Scans a few long columns in one pass. A block takes a tile of a narrow strip, scans it into shared memory,
// looks back for what lies above it, and then writes it out. Its lanes go through the tile in row-major
// order.
#pragma once

#include <seethru/gpu/grid/column_look_back.hpp>
#include <seethru/gpu/kernel/column_scan.hpp>
#include <seethru/gpu/thread/prefetch.hpp>

namespace seethru::detail {

/// Made by `plan_strips`. Here a warp is `lanes` neighbouring threads, which may be part of one of the
/// device's. It goes down its part of a tile in `rounds`, each of as many rows as its lanes cover.
struct strip_plan {
  index_t groups = 0;
  index_t rows = 0;
  int width = 0;  ///< The columns in a strip; 0 if this kernel does not suit.
  int lanes = 0;
  int rounds = 0;  ///< A multiple of the kernel's `ahead`.
  int round_rows = 0;
  divisor<std::uint32_t> strips{1};
  index_t tiles = 0;  ///< In each strip.

  /// Shared memory has a ticket, then a total for each thread and each level's columns, then the held
  /// partials.
  SEETHRU_INLINE int totals(int block_size) const { return block_size + (levels() * width); }
  SEETHRU_INLINE int levels() const { return column_levels(static_cast<unsigned>(tiles)); }
};

/// `Scan` is a `column_scan`.
template <class Scan, class Operation = typename Scan::operation>
struct strip_kernel : strip_plan {
  using partial = typename Operation::partial;
  using total_type = total_of<Operation>;
  static constexpr int ahead = loads_ahead_of<total_type>;
  using position = typename Scan::position;
  static constexpr int resident_blocks = Scan::resident_blocks;

  Scan scan;
  std::uint64_t* slots;  ///< Zero at first: a ticket, then those of the look-back.

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    // A block waits only for lower tickets, whose holders are already running.
    auto* const number = reinterpret_cast<std::uint32_t*>(block.shared());
    if (block.thread() == 0) *number = block.add_global(reinterpret_cast<unsigned*>(slots), 1);
    block.barrier();
    std::uint32_t tile = *number;
    const index_t first_group = index_t{strips.split(tile)} * width;

    // Find this thread's column, and the first of its rows.
    const int lane = block.thread() & (lanes - 1);
    const int warp = block.thread() / lanes;
    const int column = lane % width;
    const index_t row =
        (((index_t{tile} * (block.size() / lanes)) + warp) * rounds * round_rows) + (lane / width);
    const bool is_busy = lane < round_rows * width && first_group + column < groups && row < rows;
    const int count =
        is_busy ? static_cast<int>(smaller(rows - row + round_rows - 1, rounds * round_rows)) / round_rows
                : 0;
    const position start = scan.top_of(first_group + column).after(scan.down, row);

    auto* const of_warps = reinterpret_cast<total_type*>(block.shared() + 16);
    auto* const held = reinterpret_cast<partial*>(of_warps + totals(block.size())) + (warp * rounds * lanes);
    of_warps[block.thread()] = scan_into(held, block, start, count);
    block.barrier();
    total_type* const of_levels = of_warps + block.size();
    look_back(block, first_group, tile, of_warps, of_levels);
    block.barrier();

    total_type above;
    for (int level = levels() - 1; level >= 0 && is_busy; --level)
      detail::append(scan.op, above, of_levels[(level * width) + column]);
    for (int w = 0; w < warp && is_busy; ++w) detail::append(scan.op, above, of_warps[(w * lanes) + column]);
    write(held, lane, start, count, above);
  }

 private:
  /// Holds each element's total from the warp's first row on, in row-major order. Returns that of the column,
  /// if the warp has all its rows.
  SEETHRU_DEVICE total_type scan_into(partial* held, const thread_block auto& block, position at,
                                      int count) const {
    const int lane = block.thread() & (lanes - 1);
    const int size = round_rows * width;
    const int last_row = detail::lane_of(block) - lane + size - width + (lane % width);
    for (int k = ahead + lane; k < count; k += lanes)
      detail::prefetch_operands<cache::l2, true>(scan.program, at.after(scan.down, k * round_rows));

    total_type carry;
    SEETHRU_NO_UNROLL
    for (int first = 0; first < rounds; first += ahead, held += ahead * size) {
      total_type lifted[ahead];
      SEETHRU_UNROLL
      for (int k = 0; k < ahead; ++k, at.advance(scan.down, round_rows)) {
        if (first + k < count) lifted[k].emplace(scan.lift(at));
      }

      // Scan each round by itself, and then carry the totals down them.
      scan_rounds(block, lifted, count - first);
      SEETHRU_UNROLL
      for (int k = 0; k < ahead; ++k) {
        if (first + k < count) {
          if (k > 0 || first > 0) lifted[k].emplace(scan.op.combine(*carry, *lifted[k]));
          ::new (static_cast<void*>(held + (k * size) + lane)) partial(*lifted[k]);
        }
        // The flag is shuffled with the value, or the compiler of DPC++ 2025.3's CPU device crashes.
        carry = size > width ? detail::from_lane(block, lifted[k], last_row) : lifted[k];
      }
    }
    return carry;
  }

  /// Scans the rows of each round across the lanes. This lane has an element in the first `count`.
  SEETHRU_DEVICE void scan_rounds(const thread_block auto& block, total_type (&lifted)[ahead],
                                  int count) const {
    SEETHRU_NO_UNROLL
    for (int distance = width; distance < round_rows * width; distance *= 2) {
      const int scanned = distance <= (block.thread() & (lanes - 1)) ? count : 0;
      SEETHRU_UNROLL
      for (int k = 0; k < ahead; ++k) {
        const partial earlier = detail::from_lane(block, *lifted[k], detail::lane_of(block) - distance);
        if (k < scanned) lifted[k].emplace(scan.op.combine(earlier, *lifted[k]));
      }
    }
  }

  /// The first threads post the tile's totals, while the last ones each read a level of a column.
  SEETHRU_DEVICE void look_back(const thread_block auto& block, index_t first_group, unsigned tile,
                                const total_type* of_warps, total_type* of_levels) const {
    const column_look_back<Operation> grid{slots + 1, groups, static_cast<unsigned>(tiles)};
    if (block.thread() < width && first_group + block.thread() < groups && tile + 1 < grid.tiles) {
      total_type total;
      for (int first = 0; first < block.size(); first += lanes)
        detail::append(scan.op, total, of_warps[first + block.thread()]);
      grid.post(block, scan.op, first_group + block.thread(), tile, *total);
    }
    SEETHRU_NO_UNROLL
    for (int k = block.size() - 1 - block.thread(); k < levels() * width; k += block.size()) {
      const index_t group = first_group + (k % width);
      of_levels[k] = group < groups ? grid.read(block, scan.op, group, tile, k / width) : total_type();
    }
  }

  SEETHRU_DEVICE void write(const partial* held, int lane, position at, int count,
                            const total_type& above) const {
    const int size = round_rows * width;
    SEETHRU_UNROLL_BY_FOUR
    for (int k = 0, place = lane; k < count; ++k, place += size, at.advance(scan.down, round_rows)) {
      total_type before = above;
      if (place >= width) detail::append(scan.op, before, held[place - width]);
      scan.write(at, before, above ? scan.op.combine(*above, held[place]) : held[place]);
    }
  }
};

}  // namespace seethru::detail
