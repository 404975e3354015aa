// Cuts the rows of a layout into numbered fragments. Each lies in one row, so a thread finds its row once for
// all its vectors.
#pragma once

#include <seethru/gpu/thread/fragment.hpp>
#include <seethru/program/walk.hpp>

namespace seethru::detail {

/// Starts a row's vectors early enough for the lead operand's to fall on boundaries. The first is a tail.
struct alignment_peel {
  unsigned bias = 0;
  unsigned mask = 0;
  int most = 0;       ///< In any row.
  int direction = 1;  ///< The lead operand's stride.

  /// How many elements before a row its first vector starts.
  SEETHRU_INLINE int at(index_t lead_offset) const {
    return static_cast<int>((static_cast<unsigned>(direction * lead_offset) + bias) & mask);
  }
};

/// For each operand, the offsets at which a row may start if its shifted loads are to stay inside the array.
template <int Operands>
struct inner_rows {
  offset_range of[Operands];

  template <int Count>
  SEETHRU_DEVICE bool hold(const offsets<Operands>& row) const {
    bool inner = true;
    SEETHRU_UNROLL
    for (int i = 0; i < Count; ++i) inner = inner && of[i].lowest <= row.of[i] && row.of[i] <= of[i].highest;
    return inner;
  }
};

/// In a long row, so many threads take neighbouring vectors by turns.
inline constexpr int striped_threads = 32;

/// Made by `plan_rows`.
template <int Operands, int MostAxes>
struct row_plan {
  offsets<Operands> step;
  void* address[Operands];
  index_t fragments;
  walk<Operands, MostAxes - 1> outer;
  radix per_row;
  index_t length;
  inner_rows<Operands> inner;
  alignment_peel peel;
  int short_row_threads;  ///< Takes the place of `striped_threads`, unless it is 0.
  bool has_tails;
  bool is_narrow;  ///< Fragments are numbered in 32 bits.
};

/// With `Blocked` a fragment's vectors are neighbours, which keeps them in order. Otherwise they are striped.
template <class Shape, int Operands, int MostAxes, bool Blocked = false>
struct row_fragments : row_plan<Operands, MostAxes> {
  using shape = Shape;
  using position = offsets<Operands>;

  SEETHRU_DEVICE bool has_short_rows() const { return MostAxes > 1 && this->short_row_threads > 0; }

  SEETHRU_DEVICE int gap() const {
    if constexpr (Blocked) return Shape::elements;
    return Shape::elements * (has_short_rows() ? this->short_row_threads : striped_threads);
  }

  /// Fragment `number` of the rows from `origin`. One from `end` on is empty.
  SEETHRU_DEVICE fragment_place<Operands> locate(const position& origin, index_t number, index_t end) const {
    position row = origin;
    index_t column = number;
    if (MostAxes > 1 && this->outer.axes > 0)
      column = this->is_narrow ? find_row<std::uint32_t>(row, number) : find_row<std::uint64_t>(row, number);
    const index_t in_stripe = has_short_rows() ? column : column & (striped_threads - 1);
    const index_t lane = Blocked ? 0 : in_stripe;
    index_t begin = (((column - lane) * Shape::vectors) + lane) * Shape::elements;
    if constexpr (Shape::lead >= 0) begin -= this->peel.at(row.of[Shape::lead]);

    constexpr index_t far = 1 << 30;
    constexpr bool shifts = std::is_same_v<typename Shape::access, shifted_access>;
    const index_t last = number < end ? smaller(this->length - begin, far) : 0;
    return {row.after(this->step, begin), -static_cast<int>(smaller(begin, far)), static_cast<int>(last),
            shifts && !(MostAxes > 1 && this->inner.template hold<Shape::operands::size>(row))
                ? Shape::elements
                : 0};
  }

  SEETHRU_DEVICE bool may_have_tails(const auto& mine) const {
    return this->has_tails && !mine.is_full(Shape::vectors - 1);
  }

 private:
  /// Moves `row` to the fragment's row, and returns the fragment's number within it.
  template <class Word>
  SEETHRU_DEVICE index_t find_row(position& row, index_t number) const {
    auto rest = static_cast<Word>(number);
    const Word column = this->per_row.split(rest);
    row = this->outer.after(row, rest);
    return static_cast<index_t>(column);
  }
};

}  // namespace seethru::detail
