// A stream is a program with its layout, and deals the elements of any stretch out to a warp in order:
// `cover(block, stretch, visit)` calls `visit(pack)` on every lane, once a round. A pack has:
//
//   size, count   how many elements it may hold, and does; perhaps none
//   fills_round   every lane's is known to be full
//   first         the position of element 0 in the tile
//   has(k), at(k) whether there is an element `k`, and its position in the program
//   round         the positions that the whole warp has
//
// This is the part that the GPU's and the CPU's streams share.
#pragma once

#include <cstdint>

#include <seethru/program/operand_traits.hpp>
#include <seethru/program/tile.hpp>
#include <seethru/program/walk.hpp>

namespace seethru::detail {

/// What a GPU's stream is asked for. Packs grow to `Wanted` elements, which spares work between lanes but
/// does not suit stores, and never pass `Most`. With `Holds`, elements are kept in `tile_memory` if they are
/// worth it.
template <int Wanted = 0, int Most = 32, bool Holds = false>
struct stream_style {
  static constexpr int wanted = Wanted;
  static constexpr int most = Most;
  static constexpr bool holds = Holds;
};

template <class Program, int MostAxes>
class stream_base {
  template <class... Operands>
  static constexpr int bytes_moved(leaf_list<Operands...> /*operands*/, bool written) {
    return ((writes(Operands::how) == written ? traits_of<Operands>().bytes : 0) + ...);
  }

 public:
  using value = source_value_t<Program>;
  static constexpr int operands = operands_t<Program>::size;
  static constexpr int bytes = bytes_moved(operands_t<Program>{}, false);
  static constexpr int bytes_written = bytes_moved(operands_t<Program>{}, true);

  Program program;

  /// `work` has at least one axis.
  stream_base(const Program& source, const layout<operands>& work)
      : program(source),
        step_(detail::steps_along(work, work.rank - 1)),
        origin_(detail::first_offsets(work)),
        rows_(work, work.rank - 1, false),
        length_(work.extent[work.rank - 1]) {}

 protected:
  struct cursor {
    offsets<operands> at;
    index_t column;
    index_t left;  ///< In its row, itself included.
  };

  SEETHRU_INLINE cursor locate(index_t position) const {
    auto row = static_cast<std::uint64_t>(position);
    const index_t column = has_rows() ? static_cast<index_t>(length_.split(row)) : position;
    const offsets<operands> start = has_rows() ? rows_.after(origin_, row) : origin_;
    return {start.after(step_, column), column, row_length() - column};
  }

  SEETHRU_INLINE bool has_rows() const { return MostAxes > 1 && rows_.axes > 0; }
  SEETHRU_INLINE index_t row_length() const { return static_cast<index_t>(length_.value()); }
  SEETHRU_INLINE const offsets<operands>& step() const { return step_; }

 private:
  offsets<operands> step_;
  offsets<operands> origin_;
  walk<operands, MostAxes - 1> rows_;
  divisor<std::uint64_t> length_;
};

/// Numbers operands from 0 again.
template <int First>
struct renumbering : leaf_rewriter {
  template <use Ignored, class Origin, int Index, use How>
  static operand<Origin, Index - First, How> on_leaf(const operand<Origin, Index, How>& old) {
    return {old.origin};
  }
};

template <class First, class... Others>
constexpr int first_operand(leaf_list<First, Others...> /*operands*/) {
  return First::index;
}

/// The stream of `part` of a program, which `work` describes in the order that is wanted.
template <template <class, int, class> class Stream, int MostAxes, class Style, class Part, int Operands>
auto stream_of_part(const Part& part, const layout<Operands>& work) {
  constexpr int first = detail::first_operand(operands_t<Part>{});
  const auto program = detail::rewrite<use::any>(part, renumbering<first>{});
  layout<operands_t<Part>::size> own{work.rank, work.extent};
  for (int i = 0; i < operands_t<Part>::size; ++i) own.operands[i] = work.operands[first + i];
  own.merge_axes();
  own.ensure_an_axis();
  return Stream<std::remove_const_t<decltype(program)>, MostAxes, Style>(program, own);
}

}  // namespace seethru::detail
