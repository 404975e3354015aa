// Reduces overlapping windows on the CPU, a tile at a time: first across, and then down those totals. No
// element outside a window goes into its total, and its own keep their order.
#pragma once

#include <seethru/backend/cpu/executor.hpp>
#include <seethru/cpu/strips.hpp>
#include <seethru/layout/sliding.hpp>
#include <seethru/program/windows.hpp>

namespace seethru::detail {

/// Each of `count` totals joins two that are `apart`, and with `extra`, one more.
template <class Operation, class Partial>
void double_windows(const Operation& op, const Partial* __restrict halves, index_t apart,
                    const Partial* __restrict extra, index_t count, Partial* __restrict to) {
  if (extra == nullptr) {
    for (index_t k = 0; k < count; ++k)
      ::new (detail::address_of(to[k])) Partial(op.combine(halves[k], halves[k + apart]));
  } else {
    for (index_t k = 0; k < count; ++k)
      ::new (detail::address_of(to[k]))
          Partial(op.combine(op.combine(halves[k], halves[k + apart]), extra[k]));
  }
}

/// The last two `Operands` are the number of the group and the position in it. The first is the position in
/// `source`.
template <class Source, class Operation, class Output, int Operands>
class cpu_windows {
  using partial = typename Operation::partial;
  using value = source_value_t<Source>;
  static constexpr int capacity = cpu_tuning::window_bytes / larger<int>(sizeof(partial), 4);
  using buffer = strip_of<partial, capacity>;

 public:
  /// A tile has several windows' worth of rows, so that few are read twice.
  SEETHRU_PLANNING cpu_windows(const Source& source, const Operation op, const Output& output,
                               const layout& nest, const sliding_axes& sliding)
      : source_(source),
        op_(op),
        output_(output),
        down_(sliding.down),
        across_(sliding.across),
        height_(down_.axis < 0 ? 1 : nest.extent[down_.axis]),
        width_(nest.extent[across_.axis]) {
    const index_t whole_row = covered(across_, width_);
    const index_t wanted = larger(1 + (cpu_tuning::windows_down * (down_.size - 1)), capacity / whole_row);
    const index_t lines =
        smaller(smaller(wanted, covered(down_, height_)), capacity / smaller(2 * across_.size, whole_row));
    if (lines < smaller(2 * down_.size - 1, covered(down_, height_))) return;
    rows_ = ((lines - down_.size) / down_.step) + 1;
    columns_ = smaller((((capacity / lines) - across_.size) / across_.step) + 1, width_);

    // Two more operands count a tile's first row and column.
    auto tiles = with_more_operands<Operands + 2>(nest);
    if (down_.axis >= 0) next_row_ = cut_axis<Operands + 2>(tiles, down_.axis, rows_, Operands);
    next_column_ = cut_axis<Operands + 2>(tiles, across_.axis, columns_, Operands + 1);
    corners_ = walk_of<Operands + 2, max_rank>(tiles, tiles.rank);
    origin_ = first_offsets<Operands + 2>(tiles);
    count_ = tiles.size();
  }

  /// It is 0 if the windows are too large.
  index_t count() const { return count_; }
  index_t results_in_a_tile() const { return rows_ * columns_; }

  void reduce_tile(index_t number) const {
    const auto corner = corners_.after(origin_, static_cast<std::uint64_t>(number));
    const index_t rows = smaller(height_ - corner.of[Operands], rows_);
    const index_t columns = smaller(width_ - corner.of[Operands + 1], columns_);
    buffer line;
    buffer across;
    buffer spare[2];
    for (index_t row = 0; row < covered(down_, rows); ++row) {
      lift_line(corner.of[0] + (row * down_.stride), row * down_.key_step, covered(across_, columns), line);
      const partial* const totals = total_windows(line, across_.size, 1, covered(across_, columns), spare);
      detail::move_line(across.data() + (row * columns), 1, totals, across_.step, static_cast<int>(columns));
    }
    const partial* const totals = total_windows(across, down_.size, columns, covered(down_, rows), spare);
    for (index_t row = 0; row < rows; ++row) {
      const index_t group = corner.after(next_row_, row).of[Operands - 2];
      const partial* const first = totals + (row * down_.step * columns);
      const index_t key = row * down_.step * down_.key_step;
      const index_t apart = next_column_.of[Operands - 2];
      apart == 1 ? give(output_, group, seethru::number<1>{}, first, columns, key)
                 : give(output_, group, apart, first, columns, key);
    }
  }

 private:
  static index_t covered(const sliding_axis& axis, index_t count) {
    return ((count - 1) * axis.step) + axis.size;
  }

  auto start_with(const value& x) const {
    if constexpr (takes_widened<Operation, const value&>) {
      return op_.start(detail::widened(x));
    } else {
      return op_.start(x);
    }
  }

  /// Positions count from the tile's first element until the end.
  void lift_line(index_t start, index_t key, index_t length, buffer& to) const {
    constexpr int piece = cpu_tuning::computed_at_once;
    strip_of<value, piece> values;
    for (int first = 0; first < length; first += piece) {
      const auto count = static_cast<int>(smaller(length - first, piece));
      detail::fetch_requested(source_, {start + first, 1, 0, count}, buffer_line{values.data()});
      for (int k = 0; k < count; ++k)
        to.set(first + k,
               op_.close(start_with(values[k]), key + ((first + k) * across_.key_step), across_.key_step));
    }
  }

  /// The windows of `size` at step 1 along `length` places, each of which is `pitch` partials. They double in
  /// size with each pass, and every pass can be vectorised.
  const partial* total_windows(const buffer& parts, index_t size, index_t pitch, index_t length,
                               buffer (&spare)[2]) const {
    const partial* totals = parts.data();
    for (int bit = highest_bit(static_cast<std::uint64_t>(size)) - 1; bit >= 0; --bit) {
      const index_t half = size >> (bit + 1);
      const index_t whole = size >> bit;
      detail::double_windows(op_, totals, half * pitch,
                             whole % 2 != 0 ? parts.data() + (2 * half * pitch) : nullptr,
                             (length - whole + 1) * pitch, spare[bit % 2].data());
      totals = spare[bit % 2].data();
    }
    return totals;
  }

  void give(const Output& __restrict output, index_t group, auto apart, const partial* __restrict totals,
            index_t count, index_t key) const {
    const index_t size = down_.size * across_.size;
    const index_t key_step = across_.step * across_.key_step;
    for (index_t k = 0; k < count; ++k)
      output(group + (k * apart), op_.finish(op_.rebased(totals[k], -(key + (k * key_step))), size));
  }

  Source source_;
  Operation op_;
  Output output_;
  sliding_axis down_;
  sliding_axis across_;
  index_t height_;  ///< In results.
  index_t width_;
  index_t rows_ = 0;  ///< Of results in a tile.
  index_t columns_ = 0;
  index_t count_ = 0;
  offsets<Operands + 2> next_row_{};
  offsets<Operands + 2> next_column_{};
  offsets<Operands + 2> origin_{};
  walk<Operands + 2, max_rank> corners_;
};

/// Returns false, having done nothing, unless the groups are overlapping windows that fit in a tile.
template <class Program, class Operation, class Output>
bool try_window_tiles(const cpu_backend& cpu, const Program& program, const Operation& op,
                      const reduction& plan, const Output& output, call_trace& trace) {
  constexpr int operands = operands_t<Program>::size + 2;
  layout_with<operands> nest(plan.groups, 0);
  const sliding_axes sliding =
      find_window_axes(nest, plan.reduced, detail::varying_operands(operands_t<Program>{}));
  if (!sliding.is_found) return false;
  const auto source = detail::windowed_source(program, nest);
  const cpu_windows<std::remove_const_t<decltype(source)>, Operation, Output, operands> tiles(
      source, op, output, nest, sliding);
  if (tiles.count() == 0) return false;
  trace.print("halos", plan.whole<operands>().extents(), sizeof(source_value_t<Program>));
  cpu.run_batches(tiles.count(), ceil_div(cpu_tuning::task, tiles.results_in_a_tile()),
                  [&](index_t tile) { tiles.reduce_tile(tile); });
  return true;
}

}  // namespace seethru::detail
