// Reduces each group straight from global memory. A group is a row of fragments, which a power of two of
// threads share, and which may be split among blocks.
#pragma once

#include <seethru/gpu/grid/last_block.hpp>
#include <seethru/gpu/thread/prefetch.hpp>
#include <seethru/gpu/thread/row_fragments.hpp>
#include <seethru/reducer/many.hpp>

namespace seethru::detail {

template <class Program, class Operation, class Access>
using reduce_shape =
    shape_for<Program, Access,
              (std::is_same_v<Access, aligned_access> && Operation::commutes ? 2 : 1) *
                  kernel_tuning::fragment_vectors,
              static_cast<int>(larger(sizeof(typename Operation::partial), sizeof(source_value_t<Program>)))>;

/// Two operands follow the program's own: the number of the group, then the position in the group.
template <class Program, class Operation, class Output, class Access, int MostAxes>
struct reduce_kernel {
  using shape = reduce_shape<Program, Operation, Access>;
  static constexpr int operands = shape::operands::size + 2;
  static constexpr int key = operands - 1;
  using rows_type = row_fragments<shape, operands, MostAxes, !Operation::commutes>;
  using total_type = total_of<Operation>;
  static constexpr int resident_blocks = sizeof(total_type) <= 32 ? shape::resident_blocks : 1;
  /// Whether elements go to `start_many`, and how many vectors of them registers hold between its passes.
  static constexpr bool rereads = rereading<Operation> && Operation::commutes && !Operation::keyed;
  static constexpr int reread_vectors = power_of_two_up_to(
      smaller(shape::vectors,
              kernel_tuning::reread_bytes / (shape::elements * larger(sizeof(source_value_t<Program>), 4))));

  Program program;
  Operation op;
  Output output;
  rows_type rows;
  walk<operands, MostAxes> groups;
  offsets<operands> first;
  index_t group_size;
  int thread_bits;  ///< 2^thread_bits threads share a group.
  split_rows<Operation> grid;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    // Find this thread's group, and its block's split of it.
    const row_threads<false> threads{thread_bits, block.thread() & ((1 << thread_bits) - 1)};
    const split_place place = grid.place_of(block.index());
    const index_t group = (place.set * (block.size() >> threads.bits)) + (block.thread() >> threads.bits);
    const bool has_group = group < grid.rows;
    const offsets<operands> origin = groups.after(first, static_cast<std::uint64_t>(has_group ? group : 0));

    // Reduce its own fragments, and then join all threads of all splits.
    total_type total = reduce_split(block, threads, origin, place.split, has_group ? rows.fragments : 0);
    if (detail::grid_reduce(block, op, total, threads, grid, place, has_group ? group : -1, block.shared()))
      output(origin.of[operands - 2], op.finish(*total, group_size));
  }

 private:
  /// Threads take fragments by turns. Where order matters, each warp has a range of its own, and joins it in
  /// its first lane.
  SEETHRU_DEVICE total_type reduce_split(const thread_block auto& block, const row_threads<false>& threads,
                                         const offsets<operands>& origin, index_t split, index_t end) const {
    const int count = 1 << threads.bits;
    const int lanes = Operation::commutes || count < block.warp_size() ? count : block.warp_size();
    const int lane = threads.rank & (lanes - 1);
    const int rounds = grid.rounds_in(split);
    index_t number = (grid.rounds_before(split) * count) + ((threads.rank - lane) * rounds) + lane;

    total_type total;
    SEETHRU_NO_UNROLL
    for (int round = 0; round < rounds; ++round, number += lanes) {
      fragment<rows_type> mine(program, rows, rows.locate(origin, number, end));
      if constexpr (Operation::commutes) {
        if (!shape::wide && lanes >= striped_threads && round + 1 < rounds)
          prefetch_next_round(mine, lanes, lane % striped_threads);
        add_fragment(total, mine);
      } else {
        total_type in_order;
        add_fragment(in_order, mine);
        detail::warp_reduce(block, op, in_order, lanes);
        if (lane == 0) detail::append(op, total, in_order);
      }
    }
    return total;
  }

  /// Loads of single elements keep too few bytes in flight to use all the bandwidth. Wide ones do not.
  SEETHRU_DEVICE void prefetch_next_round(const fragment<rows_type>& mine, int lanes, int lane) const {
    constexpr int length = shape::vectors * shape::elements;
    if (rows.has_short_rows() || !mine.row_reaches((lanes + striped_threads) * length)) return;
    detail::prefetch_operands<cache::l2, true>(
        program, mine.offsets_of(0, (lanes * length) + (lane * (length - shape::elements))));
  }

  SEETHRU_DEVICE void add_fragment(total_type& total, fragment<rows_type>& mine) const {
    if constexpr (rereads) {
      if (mine.is_full(shape::vectors - 1)) return add_batches<reread_vectors>(total, mine);
    }
    // Where order matters, a fragment with a tail goes an element at a time from its start.
    const bool by_elements = !Operation::commutes && rows.may_have_tails(mine);
    if constexpr (rereads && shape::elements > 1) {
      add_batches<1>(total, mine);
    } else if (mine.is_full(0) && !by_elements) {
      detail::append(op, total, reduce_vectors(mine));
    }
    if (!rows.may_have_tails(mine)) return;
    mine.for_tails(by_elements, [&](const offsets<operands>& start, int count) {
      auto state = op.start(detail::read(program, start));
      SEETHRU_NO_UNROLL
      for (int k = 1; k < count; ++k) op.extend(state, detail::read(program, start.after(rows.step, k)), k);
      detail::append(op, total, op.close(state, start.of[key], rows.step.of[key]));
    });
  }

  /// Takes the full vectors, `Vectors` at a time. Each batch must be full or empty.
  template <int Vectors>
  SEETHRU_DEVICE void add_batches(total_type& total, fragment<rows_type>& mine) const {
    SEETHRU_UNROLL
    for (int first = 0; first < shape::vectors; first += Vectors) {
      if (Vectors == 1 && !mine.is_full(first)) continue;
      const auto element = [&](int k) -> source_value_t<Program> {
        const int u = first + (k / shape::elements);
        mine.open(u);
        return detail::read(program, typename fragment<rows_type>::position{mine, u, k % shape::elements});
      };
      detail::append(op, total, op.close(detail::start_many<Vectors * shape::elements>(op, element), 0, 0));
    }
  }

  /// Even and odd elements may have an accumulator each, whose instructions need not wait for the other's.
  SEETHRU_DEVICE typename Operation::partial reduce_vectors(fragment<rows_type>& mine) const {
    constexpr int ways = Operation::commutes && shape::elements >= 4 ? 2 : 1;
    const auto element = [&](int u, int k) -> read_t<Program> {
      return detail::read(program, typename fragment<rows_type>::position{mine, u, k});
    };
    mine.open(0);
    auto even = op.start(element(0, 0));
    auto odd = ways == 2 ? op.start(element(0, 1)) : even;
    SEETHRU_UNROLL
    for (int u = 0; u < shape::vectors; ++u) {
      if (!mine.is_full(u)) continue;  // Clang does not unroll a long loop that may end early
      if (u > 0) mine.open(u);
      SEETHRU_UNROLL
      for (int k = u == 0 ? ways : 0; k < shape::elements; k += ways) {
        op.extend(even, element(u, k), (u * rows.gap()) + k);
        if (ways == 2) op.extend(odd, element(u, k + 1), (u * rows.gap()) + k);
      }
    }
    auto total = op.close(even, mine.offsets_of(0, 0).of[key], rows.step.of[key]);
    if (ways == 1) return total;
    return op.combine(total, op.close(odd, mine.offsets_of(0, 1).of[key], rows.step.of[key]));
  }
};

}  // namespace seethru::detail
