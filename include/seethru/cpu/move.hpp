// Copies a panel of elements between any strides, knowing only their size.
#pragma once

#include <seethru/platform/bytes.hpp>
#include <seethru/platform/cpu_vectors.hpp>
#include <seethru/view/shape.hpp>

namespace seethru::detail {

/// Strides count elements.
struct panel_place {
  char* first;
  index_t down;
  index_t along;
};

template <int Size>
class element_mover {
  static constexpr bool is_word = Size == 1 || Size == 2 || Size == 4 || Size == 8;
  static constexpr int side = is_word ? 16 / Size : 1;
  static constexpr int ahead = side < 8 ? 8 : side;
  using word = std::conditional_t<Size == 8, std::uint64_t, unsigned_t<Size>>;

 public:
  SEETHRU_NO_INLINE static void move(panel_place to, panel_place from, int rows, int columns) {
    if constexpr (is_word) {
      if (to.along != 1 && to.down == 1 && rows >= side) {
        std::swap(to.down, to.along);
        std::swap(from.down, from.along);
        std::swap(rows, columns);
      }
      if (to.along == 1 && magnitude(from.down) == 1 && rows >= side && columns >= side) {
        transpose(to, from, rows, columns);
        return;
      }
    }
    for (int row = 0; row < rows; ++row)
      move_row(at(to, row, 0), to.along, at(from, row, 0), from.along, columns);
  }

 private:
  static char* at(const panel_place& place, index_t row, index_t column) {
    return place.first + (((row * place.down) + (column * place.along)) * Size);
  }

  static void move_row(char* to, index_t to_step, const char* from, index_t from_step, index_t count) {
    if constexpr (is_word) {
      if (to_step == 1 && from_step == 0) return copy_steps(to, number<1>{}, from, number<0>{}, count);
      if (to_step == 1 && from_step == -1) return copy_steps(to, number<1>{}, from, number<-1>{}, count);
      if (to_step == 1 && from_step == 2) return copy_steps(to, number<1>{}, from, number<2>{}, count);
      if (to_step == 1 && from_step == 3) return copy_steps(to, number<1>{}, from, number<3>{}, count);
      if (to_step == 1 && from_step == 4) return copy_steps(to, number<1>{}, from, number<4>{}, count);
    }
    copy_steps(to, to_step, from, from_step, count);
  }

  static void copy_steps(char* __restrict to, auto to_step, const char* __restrict from, auto from_step,
                         index_t count) {
    for (index_t k = 0; k < count; ++k)
      detail::copy_bytes(to + (k * to_step * Size), from + (k * from_step * Size), Size);
  }

  /// A square at a time. The last ones overlap their neighbours.
  static void transpose(panel_place to, panel_place from, int rows, int columns) {
    if (from.down < 0) {
      to = {at(to, rows - 1, 0), -to.down, 1};
      from = {at(from, rows - 1, 0), 1, from.along};
    }
    for (int next_column = 0; next_column < columns; next_column += side) {
      const index_t column = smaller(next_column, columns - side);
      const char* source = at(from, 0, column);
      // Rows are too short for the processor to foresee.
      for (index_t later = column + ahead; later < smaller(column + ahead + side, columns); ++later) {
        for (int byte = 0; byte < (rows * Size) + 63; byte += 64) prefetch_far(at(from, 0, later) + byte);
      }
      for (int next_row = 0; next_row < rows; next_row += side) {
        const index_t row = smaller(next_row, rows - side);
        detail::transpose_square<word>(at(to, row, column), to.down * Size, source + (row * Size),
                                       from.along * Size, std::make_index_sequence<side>{});
      }
    }
  }
};

}  // namespace seethru::detail
