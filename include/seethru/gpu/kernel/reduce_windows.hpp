// Reduces overlapping windows in halo tiles: each of a window's rows across, and then those totals down.
#pragma once

#include <seethru/gpu/block/halo_tile.hpp>
#include <seethru/gpu/thread/window_totals.hpp>

namespace seethru::detail {

/// How a tile's results are dealt out in stacks.
struct window_stacks {
  int results;      ///< In each.
  unsigned starts;  ///< A bit for each line of it on which a window starts.
  /// Where windows are one line high and a tile has few lines, each line is folded into rows of so many
  /// results.
  divisor<std::uint32_t> columns;
  bool is_folded;
};

/// The last two `Operands` are as in `reduce_kernel`. The first is the position in `source`.
template <class Source, class Operation, class Output, int Operands>
struct reduce_windows_kernel {
  using value = source_value_t<Source>;
  using partial = typename Operation::partial;
  using tile_type = typename halo_tiles<Operands>::tile;
  static constexpr int resident_blocks = sizeof(partial) <= 8 ? kernel_tuning::window_blocks : 1;
  /// A thread holds the totals of a *stack* of so many lines, and finds from them those of short windows.
  static constexpr int stack_lines =
      power_of_two_up_to(clamped(kernel_tuning::stack_bytes / sizeof(partial), 2, 16));
  static constexpr int short_window = (stack_lines / 2) + 1;
  static constexpr int bundle = sizeof(partial) <= 16 ? kernel_tuning::window_bundle : 3;

  Source source;
  Operation op;
  Output output;
  halo_tiles<Operands> plan;
  offset_range inside;
  index_t key_down;  ///< Positions count from the tile's first element until the end.
  index_t key_across;
  window_stacks stacks;
  divisor<std::uint32_t> columns;  ///< Of results, in a tile.
  divisor<std::uint32_t> pieces;   ///< Of `bundle` elements, in a line.

  SEETHRU_INLINE static constexpr bool shares_cores(index_t width, index_t step) {
    return step == 1 && width >= bundle;
  }

  /// Whether the totals of rows go to shared memory first.
  SEETHRU_INLINE static constexpr bool keeps_rows(index_t height, index_t width, index_t step) {
    return height > short_window || width > longest_chain || shares_cores(width, step);
  }

  /// Those follow the tile, and then come the totals of each line's pieces.
  SEETHRU_INLINE int shared_bytes() const {
    const auto totals =
        static_cast<int>((keeps_rows() ? columns.value() : 0) + (has_long_rows() ? pieces.value() : 0));
    return plan.bytes() + (plan.line_count * totals * static_cast<int>(sizeof(partial)));
  }

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const tile_type tile = plan.locate(block.index());
    const staged_tile staged{
        *this, detail::load_halo_tile(block, source, inside, plan, tile.results, tile.first.of[0]),
        reinterpret_cast<partial*>(block.shared() + plan.bytes())};
    const halo_axis& across = plan.axes.across;
    if (!keeps_rows()) {
      return total_stacks<value>(
          block, tile, across.size, across.step, plan.axes.down.pitch,
          [&](const place& at) { return staged.parts_from(at, at.column * across.step); });
    }

    const tile_axes<int> rows{plan.axes.down.covered_by(tile.results.down), tile.results.middle,
                              tile.results.across};
    if (has_long_rows()) {
      total_long_rows(block, staged, rows);
    } else {
      share_out(block, rows, columns, [&](const place& at) { keep(staged.kept(at), *staged.row_total(at)); });
    }
    block.barrier();
    if (plan.axes.down.size > short_window) return total_tall_windows(block, tile, staged);
    total_stacks<partial>(block, tile, 1, 1, plan.middle_lines.value() * columns.value(),
                          [&](const place& at) {
                            return [first = __builtin_addressof(staged.kept(at))](
                                       int /*k*/, int offset, index_t /*key*/) -> const partial& {
                              return *after_bytes(first, offset);
                            };
                          });
  }

 private:
  struct place {
    int down;
    int middle;
    int column;
  };

  /// Here a place's `down` counts lines.
  struct staged_tile {
    const reduce_windows_kernel& kernel;
    const value* elements;
    partial* totals;

    /// Gives `part(k)`, of the element that is `k` after this `column` of elements. That may be
    /// moved on by an offset in bytes and a difference in position.
    SEETHRU_DEVICE auto parts_from(const place& at, int column) const {
      const auto& axes = kernel.plan.axes;
      const value* const first =
          elements + ((at.down * axes.down.pitch) + (at.middle * axes.middle.pitch) + column);
      return [this, first, key = (at.down * kernel.key_down) + (column * kernel.key_across)](
                 int k, int offset = 0, index_t later = 0) -> partial {
        return kernel.op.close(kernel.op.start(*after_bytes(first + k, offset)),
                               key + later + (k * kernel.key_across), kernel.key_across);
      };
    }
    SEETHRU_DEVICE total_of<Operation> row_total(const place& at) const {
      const halo_axis& across = kernel.plan.axes.across;
      return detail::window_total<1>(kernel.op, across.size, parts_from(at, at.column * across.step));
    }

    SEETHRU_DEVICE partial& kept(const place& at) const {
      return totals[(line_of(at) * kernel.columns.value()) + at.column];
    }
    SEETHRU_DEVICE partial* piece(const place& at) const {
      return totals + ((kernel.plan.line_count * kernel.columns.value()) +
                       (line_of(at) * kernel.pieces.value()) + at.column);
    }
    SEETHRU_DEVICE unsigned line_of(const place& at) const {
      return (at.down * kernel.plan.middle_lines.value()) + at.middle;
    }
  };

  SEETHRU_INLINE bool has_long_rows() const {
    return shares_cores(plan.axes.across.size, plan.axes.across.step);
  }
  SEETHRU_INLINE bool keeps_rows() const {
    return keeps_rows(plan.axes.down.size, plan.axes.across.size, plan.axes.across.step);
  }

  template <class T>
  SEETHRU_DEVICE static const T* after_bytes(const T* first, int bytes) {
    return reinterpret_cast<const T*>(reinterpret_cast<const char*>(first) + bytes);
  }

  SEETHRU_DEVICE static void keep(partial& to, const partial& total) {
    detail::copy_pieces<partial>(detail::address_of(to), detail::address_of(total));
  }

  /// Calls `visit(place)` for each of `counts`, which has no more across than `room`.
  SEETHRU_DEVICE void share_out(const thread_block auto& block, const tile_axes<int>& counts,
                                const divisor<std::uint32_t>& room, const auto& visit) const {
    const auto items = static_cast<int>(counts.down * plan.middle_lines.value() * room.value());
    SEETHRU_NO_UNROLL
    for (int item = block.thread(); item < items; item += block.size()) {
      auto rest = static_cast<std::uint32_t>(item);
      const auto column = static_cast<int>(room.split(rest));
      const auto middle = static_cast<int>(plan.middle_lines.split(rest));
      if (column < counts.across && middle < counts.middle)
        visit(place{static_cast<int>(rest), middle, column});
    }
  }

  SEETHRU_DEVICE index_t group_of(const tile_type& tile, const place& at) const {
    return plan.at(tile, at.down, at.middle, at.column).of[Operands - 2];
  }

  /// Of a window's first element.
  SEETHRU_DEVICE index_t key_of(const place& at) const {
    return (at.down * plan.axes.down.step * key_down) + (at.column * plan.axes.across.step * key_across);
  }

  SEETHRU_DEVICE void give(index_t group, index_t key, const partial& total) const {
    output(group, op.finish(op.rebased(total, -key), plan.axes.down.size * plan.axes.across.size));
  }

  /// For short windows, whose rows have `width` parts. `parts_from(place)` gives those of a line as the
  /// staged tile does, and they lie `column_step` apart for each result across and `pitch` for each line.
  template <class Part>
  SEETHRU_DEVICE void total_stacks(const thread_block auto& block, const tile_type& tile, int width,
                                   int column_step, int pitch, const auto& parts_from) const {
    const halo_axis& down = plan.axes.down;
    const bool is_folded = stacks.is_folded;
    const int fold = is_folded ? static_cast<int>(stacks.columns.value()) : 0;
    const int offset_step = (is_folded ? fold * column_step : pitch) * static_cast<int>(sizeof(Part));
    const index_t key_step = is_folded ? fold * plan.axes.across.step * key_across : key_down;
    const index_t group_step =
        is_folded ? fold * plan.steps.across.of[Operands - 2] : plan.steps.down.of[Operands - 2];
    const int each = is_folded ? 1 : stacks.results;
    const tile_axes<int> counts{(tile.results.down + each - 1) / each, tile.results.middle,
                                tile.results.across};
    share_out(block, counts, stacks.columns, [&](place first) {
      first.down *= each;
      const int results =
          is_folded ? static_cast<int>(stacks.columns.quotient(counts.across - first.column + fold - 1))
                    : smaller(each, tile.results.down - first.down);
      // The last line stands in for those that the tile lacks.
      const int last = down.covered_by(results) - 1;
      const auto part = parts_from(place{first.down * down.step, first.middle, first.column});
      index_t group = group_of(tile, first);
      detail::total_stack<stack_lines, short_window>(
          op, width, down.size, stacks.starts & ((2U << ((results - 1) * down.step)) - 1),
          [&](int line, int k) -> decltype(auto) {
            return part(k, smaller(line, last) * offset_step, line * key_step);
          },
          [&](int line, const partial& total) {
            give(group, key_of(first) + (line * key_step), total);
            group += group_step;
          });
    });
  }

  /// Most of a bundle's core is whole pieces, whose totals are found first.
  SEETHRU_DEVICE void total_long_rows(const thread_block auto& block, const staged_tile& staged,
                                      const tile_axes<int>& rows) const {
    const int size = plan.axes.across.size;
    share_out(block, {rows.down, rows.middle, plan.axes.across.covered_by(rows.across) / bundle}, pieces,
              [&](const place& at) {
                keep(*staged.piece(at),
                     *detail::window_total<bundle>(op, bundle, staged.parts_from(at, at.column * bundle)));
              });
    block.barrier();

    share_out(block, {rows.down, rows.middle, (rows.across + bundle - 1) / bundle}, pieces,
              [&](const place& at) {
                const place first{at.down, at.middle, at.column * bundle};
                const auto part = staged.parts_from(at, first.column);
                const auto piece = [from = staged.piece(at)](int k) -> const partial& { return from[k]; };
                total_of<Operation> core;
                core.emplace(part(bundle - 1));
                core = detail::extended(op, detail::extended(op, core, 1, size / bundle, piece),
                                        size / bundle * bundle, size, part);
                detail::total_bundle<bundle>(op, size, rows.across - first.column, core, part,
                                             [to = __builtin_addressof(staged.kept(first))](
                                                 int k, const partial& total) { keep(to[k], total); });
              });
  }

  /// From the totals of their rows.
  SEETHRU_DEVICE void total_tall_windows(const thread_block auto& block, const tile_type& tile,
                                         const staged_tile& staged) const {
    const halo_axis& down = plan.axes.down;
    const int each = down.step == 1 && down.size >= bundle ? bundle : 1;
    share_out(block, {(tile.results.down + each - 1) / each, tile.results.middle, tile.results.across},
              columns, [&](place first) {
                first.down *= each;
                const auto part = [&](int k) -> const partial& {
                  return staged.kept({(first.down * down.step) + k, first.middle, first.column});
                };
                const auto give_nth = [&](int k, const partial& total) {
                  const place at{first.down + k, first.middle, first.column};
                  give(group_of(tile, at), key_of(at), total);
                };
                const auto core = detail::window_total<1>(
                    op, down.size - each + 1, [&](int k) -> const partial& { return part(each - 1 + k); });
                if (each == 1) return give_nth(0, *core);
                detail::total_bundle<bundle>(op, down.size, tile.results.down - first.down, core, part,
                                             give_nth);
              });
  }
};

}  // namespace seethru::detail
