// Deals the elements of a range out to a warp in order, a round at a time. In each round the lanes hold
// consecutive vectors: wide ones wherever a row has room for a whole round of them, and loose ones elsewhere.
#pragma once

#include <seethru/gpu/thread/prefetch.hpp>
#include <seethru/gpu/thread/row_fragments.hpp>
#include <seethru/gpu/warp/reduce.hpp>
#include <seethru/program/tile.hpp>

namespace seethru::detail {

/// What a lane gets in one round. It has room for `size` elements and holds `count`, perhaps none. Element
/// `k` is at `at(k)` in the program and `first + k` in the tile. `round` is the whole warp's range, and
/// `fills_round` says that every lane is known to be full. `find(position)` gives the `lane_place` of any in
/// it.
template <class T>
concept lane_vector = requires(const T& vector) {
  { T::size + vector.count + vector.first + vector.round.end } -> std::same_as<int>;
  { T::fills_round && vector.has(0) } -> std::same_as<bool>;
  vector.at(0);
  vector.find(0);
};

/// Element `k` of a lane's vector.
struct lane_place {
  int lane;
  int k;
};

/// Whether shared memory keeps such elements for later. Larger ones would leave tiles too short.
template <class T>
inline constexpr bool is_worth_holding = plain_bytes<T> && sizeof(T) <= kernel_tuning::largest_held;

/// Made by `plan_loader`.
template <int Operands, int MostAxes>
struct loader_plan {
  row_walk<Operands, MostAxes> rows;
  alignment_peel peel;
  int guard;  ///< Wide vectors stay this far from the ends of a row that is not `inner`.
  bool is_wide;
  void* address[Operands] = {};
  inner_rows<Operands> inner{};
};

template <class Program, int MostAxes, class Style>
struct tile_loader {
  using value = source_value_t<Program>;
  static constexpr int operands = operands_t<Program>::size;
  static constexpr int bytes = bytes_moved<Program>(false);
  static constexpr int bytes_written = bytes_moved<Program>(true);

  using natural = shape_for<Program, streamed_access, kernel_tuning::fragment_vectors, sizeof(value)>;
  static constexpr int wanted =
      power_of_two_up_to(smaller(Style::wanted, kernel_tuning::loader_bytes / larger(bytes, 1)));

  /// Each vector's code is compiled apart, and a fragment may end after any of them. Only loads gain from
  /// having several.
  struct shape : natural {
    static constexpr int elements = static_cast<int>(clamped(wanted, natural::elements, Style::most));
    static constexpr int vectors = static_cast<int>(
        clamped(kernel_tuning::loader_bytes / larger(elements * bytes, 1), 1,
                bytes == 0 || has_rearranged<Program> ? 1 : kernel_tuning::fragment_vectors));
    static constexpr bool loads_late = false;

    static constexpr fragment_shape value() {
      return {elements, vectors, natural::lead, natural::wide, natural::takes_gaps, loads_late};
    }
  };

  static constexpr int elements = shape::elements;
  static constexpr int loose_size = bytes > kernel_tuning::loader_bytes / 2
                                        ? 1
                                        : static_cast<int>(clamped(wanted, 4, smaller(Style::most, 16)));
  static constexpr bool holds_elements = is_worth_holding<value>;
  static constexpr int longest_vector = larger(natural::wide ? elements : 1, loose_size);

  Program program;
  loader_plan<operands, MostAxes> plan;

  /// Calls `visit(lane_vector)` on every lane, once a round. The whole warp must come here.
  SEETHRU_DEVICE void for_rounds(const thread_block auto& block, const tile_range& range,
                                 const auto& visit) const {
    const int lane = detail::lane_of(block);
    SEETHRU_NO_UNROLL
    for (int first = range.begin; first < range.end;) {
      const auto here = plan.rows.locate(range.base + first);
      const auto left = static_cast<int>(smaller(here.left, INT32_MAX));
      int taken = smaller(smaller(range.end - first, left), block.warp_size() * loose_size);

      if constexpr (natural::wide) {
        const int guard = is_inner(here) ? 0 : plan.guard;
        const int wait = before_a_vector(here, guard);
        const int round = block.warp_size() * elements;
        const int room = smaller(range.end - first, left - guard);
        if (plan.is_wide && wait == 0 && room >= round) {
          taken = room & -round;
          for_wide_rounds(block, here.at, {range.base, first, first + taken}, visit);
          first += taken;
          continue;
        }
        if (plan.is_wide && wait > 0 && left - wait >= round) taken = smaller(taken, wait);
      }

      loose_vector vector{here.at.after(plan.rows.step, lane * loose_size),
                          plan.rows.step,
                          first + (lane * loose_size),
                          smaller(taken - (lane * loose_size), loose_size),
                          {range.base, first, first + taken}};
      if constexpr (MostAxes > 1) {
        if (plan.rows.has_rows() && here.column == 0 &&
            plan.rows.row_length() <= block.warp_size() / 2 * loose_size)
          take_rows(block, range.end, vector);
      }
      vector.count = larger(vector.count, 0);
      visit(vector);
      first = vector.round.end;
    }
  }

  SEETHRU_INLINE const row_walk<operands, MostAxes>& rows() const { return plan.rows; }

  /// How many positions before this one a wide vector could start. It is 0 where rows may differ in that.
  SEETHRU_DEVICE int past_a_vector(index_t position) const {
    if constexpr (natural::wide) {
      if (plan.is_wide && !plan.rows.has_rows())
        return plan.peel.at(plan.rows.locate(position).at.of[natural::lead]);
    }
    return 0;
  }

  /// Asks the cache for the start of a range.
  SEETHRU_DEVICE void prefetch(const thread_block auto& block, const tile_range& range) const {
    const auto here = plan.rows.locate(range.base + range.begin);
    const auto count = static_cast<int>(smaller(range.end - range.begin, here.left));
    constexpr int spacing = larger(kernel_tuning::prefetch_bytes / (striped_threads * larger(bytes, 1)), 1);
    prefetch(here.at, detail::lane_of(block) * spacing, count);
  }

 private:
  using position = offsets<operands>;

  struct warp_rows {
    using shape = tile_loader::shape;
    const position& step;
    void* const* address;
    int lanes;
    bool is_aligned = false;

    SEETHRU_DEVICE int gap() const { return lanes * elements; }
  };

  template <unsigned Size>
  SEETHRU_DEVICE static lane_place place_of(unsigned number) {
    return {static_cast<int>(number / Size), static_cast<int>(number % Size)};
  }

  struct wide_vector {
    static constexpr int size = elements;
    static constexpr int count = elements;
    static constexpr bool fills_round = true;

    const fragment<warp_rows>& owner;
    int u;
    int first;
    tile_range round;

    SEETHRU_DEVICE static constexpr bool has(int /*k*/) { return true; }
    SEETHRU_DEVICE typename fragment<warp_rows>::position at(int k) const { return {owner, u, k}; }
    SEETHRU_DEVICE lane_place find(int place) const {
      return tile_loader::place_of<size>(place - round.begin);
    }
  };

  struct loose_vector {
    static constexpr int size = loose_size;
    static constexpr bool fills_round = false;

    position start;
    const position& step;
    int first;
    int count;
    tile_range round;
    int row_length = 0;  ///< If the round has several rows, each of which starts a new vector.

    SEETHRU_DEVICE bool has(int k) const { return k < count; }
    SEETHRU_DEVICE position at(int k) const { return start.after(step, k); }
    SEETHRU_DEVICE lane_place find(int place) const {
      const int earlier = place - round.begin;
      const int gaps = MostAxes > 1 && row_length > 0 ? earlier / row_length * (-row_length & (size - 1)) : 0;
      return tile_loader::place_of<size>(earlier + gaps);
    }
  };

  SEETHRU_DEVICE bool is_inner(const auto& here) const {
    return plan.rows.has_rows() &&
           plan.inner.template hold<operands>(here.at.after(plan.rows.step, -here.column));
  }

  /// Makes a round that starts a short row take as many whole rows as the warp has vectors for, up to `end`.
  SEETHRU_DEVICE void take_rows(const thread_block auto& block, int end, loose_vector& vector) const {
    const auto length = static_cast<int>(plan.rows.row_length());
    const int lanes_a_row = (length + loose_size - 1) / loose_size;
    const int rows = block.warp_size() / lanes_a_row;
    const int row = detail::lane_of(block) / lanes_a_row;
    const int column = (detail::lane_of(block) - (row * lanes_a_row)) * loose_size;
    vector.row_length = length;
    vector.round.end = smaller(vector.round.begin + (rows * length), end);
    vector.first = vector.round.begin + (row * length) + column;
    vector.count = smaller(smaller(length - column, vector.round.end - vector.first), loose_size);
    vector.start = plan.rows.locate(vector.round.base + vector.first).at;
    if (vector.first + (2 * rows * length) < end)
      detail::prefetch_operands<cache::l2, true>(program,
                                                 vector.start.after(plan.rows.to_next_row(), 2 * rows));
  }

  /// The elements from here to where a wide vector may start.
  SEETHRU_DEVICE int before_a_vector(const auto& here, int guard) const {
    const int guarded = static_cast<int>(larger(guard - here.column, 0));
    const int past = plan.peel.at(here.at.of[natural::lead]) + guarded;
    return guarded + (-past & static_cast<int>(plan.peel.mask));
  }

  SEETHRU_DEVICE void for_wide_rounds(const thread_block auto& block, const position& start,
                                      const tile_range& range, const auto& visit) const {
    const int lane = detail::lane_of(block);
    const int round = block.warp_size() * elements;
    position at = start.after(plan.rows.step, lane * elements);
    warp_rows rows{plan.rows.step, plan.address, block.warp_size()};
    rows.is_aligned = fragment<warp_rows>::is_aligned_at(rows, at);

    SEETHRU_NO_UNROLL
    for (int begin = range.begin; begin < range.end;
         begin += round * shape::vectors, at.advance(rows.step, round * shape::vectors)) {
      // Registers hold too few bytes to keep memory busy, so the cache is asked for the next fragment.
      prefetch(at, (round * shape::vectors) + (lane * elements * (shape::vectors - 1)),
               range.end - begin - (lane * elements));
      fragment<warp_rows> mine(program, rows,
                               fragment_place<operands>{at, 0, range.end - begin - round + elements, 0});

      SEETHRU_UNROLL
      for (int u = 0; u < shape::vectors; ++u) {
        if (!mine.is_full(u)) continue;
        mine.open(u);
        const int first = begin + (u * round);
        visit(wide_vector{mine, u, first + (lane * elements), {range.base, first, first + round}});
        mine.close(u);
      }
      mine.store(block);
    }
  }

  /// The element that is so many after `start` in its row, if that is before `end`.
  SEETHRU_DEVICE void prefetch(const position& start, int later, int end) const {
    if (later < end) detail::prefetch_operands<cache::l2, true>(program, start.after(plan.rows.step, later));
  }
};

/// The elements of a vector, as a function of `k`.
template <class Program, lane_vector Vector>
SEETHRU_DEVICE auto reading(const Program& program, const Vector& vector) {
  return [&](int k) -> read_t<Program> { return detail::read(program, vector.at(k)); };
}

/// The total of a range, in lane 0. If `also(vector)` is to see it all, the total is from position `from` on.
template <combining Operation, class Loader, class Also = std::nullptr_t>
SEETHRU_DEVICE total_of<Operation> warp_tile_reduce(const thread_block auto& block, const Operation& op,
                                                    const Loader& loader, const tile_range& range,
                                                    int from = 0, [[maybe_unused]] const Also& also = {}) {
  total_of<Operation> total;
  loader.for_rounds(block, range, [&]<lane_vector Vector>(const Vector& vector) {
    if constexpr (!std::is_null_pointer_v<Also>) also(vector);
    const int skipped = !std::is_null_pointer_v<Also> && from > range.begin ? from - vector.first : 0;
    total_of<Operation> mine;
    SEETHRU_UNROLL
    for (int k = 0; k < Vector::size; ++k) {
      if (vector.has(k) && k >= skipped)
        detail::append(op, mine, op.lift(detail::read(loader.program, vector.at(k))));
    }
    if constexpr (!Operation::commutes) detail::warp_reduce(block, op, mine, block.warp_size());
    if (Operation::commutes || detail::lane_of(block) == 0) detail::append(op, total, mine);
  });
  if constexpr (Operation::commutes) detail::warp_reduce(block, op, total, block.warp_size());
  return total;
}

}  // namespace seethru::detail
