// Deals one split of a group out to a *team* of threads: some of its rows at a time, and neighbouring vectors
// of each. `gpu/plan/teams.hpp` makes the plan.
#pragma once

#include <seethru/gpu/thread/prefetch.hpp>
#include <seethru/gpu/thread/row_fragments.hpp>

namespace seethru::detail {

/// A split is either whole rows, or part of one.
struct team_plan {
  int team_bits = 0;                  ///< 2^team_bits threads share a group.
  int lane_bits = 0;                  ///< So many of them go along a row together.
  int depth = 1;                      ///< The most vectors that a thread has of a row.
  int row_depth = 1;                  ///< The most rows that it has.
  int splits = 1;                     ///< Of a group.
  index_t rows = 1;                   ///< In a group.
  divisor<std::uint32_t> row_splits;  ///< That each row is cut into.
  unsigned unshared = 0;  ///< A bit for each of the first operands that other groups do not read too.

  SEETHRU_INLINE bool is_unshared(int operand) const {
    return operand < 32 && (unshared & (1U << operand)) != 0;
  }
};

/// One thread's share, as fragments of this `Shape` and single elements at the ends of rows. With `Blocked`
/// those come in order, and so do the threads' shares; otherwise vectors are striped.
template <class Shape, int Operands, int MostAxes, bool Blocked = false, bool Prefetches = true>
class team_share {
  using position = offsets<Operands>;

 public:
  using shape = Shape;

  position step;
  void* const* address;

  SEETHRU_DEVICE team_share(const row_plan<Operands, MostAxes>& rows, const team_plan& team, int rank,
                            int thread)
      : step(rows.step), address(rows.address), rows_(rows), team_(team), rank_(rank), thread_(thread) {
    // Steps that the compiler knows need no multiplications.
    if constexpr (std::is_same_v<typename Shape::access, aligned_access>)
      know_steps(typename Shape::operands{});
  }

  SEETHRU_DEVICE int gap() const { return Shape::elements << (Blocked ? 0 : team_.lane_bits); }

  SEETHRU_DEVICE bool is_unshared(int operand) const { return team_.is_unshared(operand); }

  /// Calls `on_fragment(fragment)` equally often in all threads, and `on_element(offsets)`. The group starts
  /// at `origin`, and a thread with none gets only empty fragments.
  template <class Program>
  SEETHRU_DEVICE void visit(const Program& program, const position& origin, bool has_group, int split,
                            const auto& on_fragment, const auto& on_element) const {
    auto row_split = static_cast<std::uint32_t>(split);
    const std::uint32_t part = split == 0 ? 0 : team_.row_splits.split(row_split);
    const index_t first_row =
        ((index_t{row_split} << (team_.team_bits - team_.lane_bits)) + (rank_ >> team_.lane_bits)) *
        team_.row_depth;
    SEETHRU_NO_UNROLL
    for (int k = 0; k < (MostAxes == 1 ? 1 : team_.row_depth); ++k) {
      position start = origin;
      bool has_row = has_group;
      if (MostAxes > 1 && rows_.outer.axes > 0) {
        has_row = has_group && first_row + k < team_.rows;
        start = rows_.outer.after(origin, static_cast<std::uint64_t>(first_row + k));
      }
      visit_row(program, start, has_row ? rows_.length : 0, part, on_fragment, on_element);
    }
  }

 private:
  template <class... Leaves>
  SEETHRU_DEVICE void know_steps(leaf_list<Leaves...> /*operands*/) {
    // The planner allows only step 1, or 0 too for an input that may repeat.
    const auto know = [](index_t& own, const operand_traits& operand) {
      if (operand.is_wide(Shape::elements)) own = Shape::takes_repeats && !operand.written ? own & 1 : 1;
    };
    (know(step.of[Leaves::index], traits_of<Leaves>()), ...);
  }

  /// A row's body is whole vectors, which are aligned in the lead operand and safe to load shifted.
  struct row_body {
    int begin;
    index_t end;
  };

  SEETHRU_DEVICE row_body body_of(const position& start, index_t length) const {
    constexpr bool shifts = std::is_same_v<typename Shape::access, shifted_access>;
    if (!rows_.has_tails) return {0, length};
    const int guard =
        shifts && !rows_.inner.template hold<Shape::operands::size>(start) ? Shape::elements : 0;
    int begin = guard;
    if constexpr (Shape::lead >= 0)
      begin += -(rows_.peel.at(start.of[Shape::lead]) + guard) & static_cast<int>(rows_.peel.mask);
    begin = static_cast<int>(smaller(begin, length));
    return {begin, begin + (larger(length - guard - begin, 0) & -Shape::elements)};
  }

  /// Neighbouring threads share lines of the cache, so each asks for just one of its next vectors.
  template <class Program>
  SEETHRU_DEVICE void prefetch_next(const Program& program, const position& at, int left) const {
    const int later = (Shape::vectors + (thread_ & (Shape::vectors - 1))) * gap();
    if (later < left)
      detail::prefetch_inputs<cache::l2>(program, at.after(step, later),
                                         [&](int i) { return is_unshared(i); });
  }

  template <class Program>
  SEETHRU_DEVICE void visit_row(const Program& program, const position& start, index_t length,
                                std::uint32_t part, const auto& on_fragment, const auto& on_element) const {
    const int lanes = 1 << team_.lane_bits;
    const int lane = rank_ & (lanes - 1);
    const row_body body = body_of(start, length);
    SEETHRU_NO_UNROLL
    for (int k = 0; Blocked && part == 0 && lane == 0 && k < body.begin; ++k)
      on_element(start.after(step, k));

    const int share = team_.depth * Shape::elements;
    const int mine = lane * (Blocked ? share : Shape::elements);
    const index_t begin = body.begin + (index_t{part} * (share * lanes)) + mine;
    const int reach = Blocked ? share : (share * lanes) - mine;
    int left = static_cast<int>(clamped(body.end - begin, 0, reach));
    position at = start.after(step, begin);
    SEETHRU_NO_UNROLL
    for (int done = 0; done < team_.depth; done += Shape::vectors) {
      fragment<team_share> vectors(program, *this, fragment_place<Operands>{at, 0, left, 0});
      if constexpr (Prefetches) prefetch_next(program, at, left);
      on_fragment(vectors);
      left -= Shape::vectors * gap();
      at.advance(step, Shape::vectors * gap());
    }

    // The last split of a row has the elements round its body.
    if (!rows_.has_tails || part + 1 < team_.row_splits.value()) return;
    if (Blocked && lane + 1 < lanes) return;
    const int first = Blocked ? 0 : lane;
    const int earlier = Blocked ? 0 : body.begin;
    const int count = earlier + static_cast<int>(length - body.end);
    SEETHRU_NO_UNROLL
    for (int k = first; k < count; k += Blocked ? 1 : lanes) {
      const index_t column = k < earlier ? k : body.end + (k - earlier);
      on_element(start.after(step, column));
    }
  }

  const row_plan<Operands, MostAxes>& rows_;
  const team_plan& team_;
  int rank_;
  int thread_;
};

}  // namespace seethru::detail
