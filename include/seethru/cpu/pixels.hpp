// Copies that transpose an array of pixels: a few elements that are neighbours on both sides, and so can move
// as one.
#pragma once

#include <seethru/backend/cpu/executor.hpp>
#include <seethru/cpu/move.hpp>
#include <seethru/platform/trace.hpp>
#include <seethru/program/describe.hpp>
#include <seethru/tuning/cpu.hpp>

namespace seethru::detail {

/// Pixels have from `Piece` to twice as many `bytes`, and move as two pieces that may overlap. Strides count
/// bytes.
template <int Piece>
void move_pixels(const panel_place to, const panel_place from, index_t rows, index_t columns, index_t bytes) {
  for (index_t column = 0; column < columns; ++column) {
    const char* const first = from.first + (column * from.along) + smaller((rows - 1) * from.down, 0);
    for (index_t byte = 0; byte < (rows * magnitude(from.down)) + 63; byte += 64) prefetch_far(first + byte);
  }
  for (index_t row = 0; row < rows; ++row) {
    char* target = to.first + (row * to.down);
    const char* source = from.first + (row * from.down);
    for (index_t column = 0; column < columns; ++column, target += to.along, source += from.along) {
      detail::copy_bytes(target, source, Piece);
      detail::copy_bytes(target + bytes - Piece, source + bytes - Piece, Piece);
    }
  }
}

/// `work` copies operand 1 to operand 0. Returns false, having done nothing, unless it is such a copy.
template <class Backend>
SEETHRU_PLANNING bool try_transpose_pixels(const Backend& cpu, const layout& work, call_trace& trace) {
  const int last = work.rank - 1;
  const int size = work.operands[0].element_bytes;
  const index_t bytes = work.extent[last] * size;
  if (last < 2 || bytes > 32 || work.operands[0].stride[last] != 1 || work.operands[1].stride[last] != 1)
    return false;
  layout_with<2> pixels(work, 0);
  pixels.remove_axis(last);
  const int crossing = crossing_axis(pixels);
  if (crossing == last - 1 || pixels.operands[1].bytes_along(crossing) > 64) return false;
  pixels.move_axis(crossing, last - 2);
  trace.print("blocked", pixels.extents(), static_cast<int>(bytes));

  constexpr index_t side = cpu_tuning::pixel_square;
  const index_t rows = pixels.extent[last - 2];
  const index_t columns = pixels.extent[last - 1];
  const index_t across = ceil_div(columns, side);
  const index_t squares = ceil_div(rows, side) * across;
  const auto planes = walk_of<2, max_rank>(pixels, last - 2);
  const auto down = steps_along<2>(pixels, last - 2);
  const auto along = steps_along<2>(pixels, last - 1);
  constexpr decltype(&move_pixels<2>) movers[] = {move_pixels<2>, move_pixels<2>, move_pixels<4>,
                                                  move_pixels<8>, move_pixels<16>};
  auto* const move = movers[highest_bit(static_cast<unsigned>(bytes - 1))];
  const index_t batch = ceil_div(cpu_tuning::task, smaller(rows, side) * smaller(columns, side));
  cpu.run_batches(pixels.size() / (rows * columns) * squares, batch, [&](index_t number) {
    const index_t row = number % squares / across * side;
    const index_t column = number % across * side;
    const auto corner = planes.after(first_offsets<2>(pixels), static_cast<std::uint64_t>(number / squares))
                            .after(down, row)
                            .after(along, column);
    const auto place = [&](int i) {
      return panel_place{static_cast<char*>(pixels.operands[i].address) + (corner.of[i] * size),
                         down.of[i] * size, along.of[i] * size};
    };
    move(place(0), place(1), smaller(rows - row, side), smaller(columns - column, side), bytes);
  });
  return true;
}

}  // namespace seethru::detail
