// Reduces each group straight from global memory. A group is a row of fragments, which a power of two of
// threads share, and which may be split among blocks.
#pragma once

#include <seethru/gpu/grid/reduce.hpp>
#include <seethru/gpu/thread/prefetch.hpp>
#include <seethru/gpu/thread/reduce_fragment.hpp>
#include <seethru/gpu/thread/row_fragments.hpp>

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
  /// Finding a fragment takes much of a short call. The other kinds of access have no registers to spare for
  /// this.
  static constexpr bool awaits_earlier_kernels = std::is_same_v<Access, aligned_access>;

  Program program;
  Operation op;
  Output output;
  rows_type rows;
  walk<operands, MostAxes> groups;
  offsets<operands> first;
  index_t group_size;
  int thread_bits;  ///< 2^thread_bits threads share a group.
  split_rows<Operation> grid;
  int early_blocks;  ///< That may start while an earlier kernel runs, and then have time to prefetch.

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    // Find this thread's group, and its block's split of it.
    const row_threads<false> threads{thread_bits, block.thread() & ((1 << thread_bits) - 1)};
    const split_place place = grid.place_of(block.index());
    const index_t group = (place.set * (block.size() >> threads.bits)) + (block.thread() >> threads.bits);
    const bool has_group = group < grid.rows;
    const offsets<operands> origin = groups.after(first, static_cast<std::uint64_t>(has_group ? group : 0));

    if (awaits_earlier_kernels && block.index() < early_blocks) prefetch_group(threads, origin);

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
      const auto place = rows.locate(origin, number, end);
      if (awaits_earlier_kernels && round == 0) block.await_earlier_kernels();  // Every split has a round.
      fragment<rows_type> mine(program, rows, place);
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

  /// Each thread asks for a line of each input, but for those that all groups share: so many requests for one
  /// line would queue up.
  SEETHRU_DEVICE void prefetch_group(const row_threads<false>& threads,
                                     const offsets<operands>& origin) const {
    const offsets<operands> at = origin.after(rows.step, (rows.length * threads.rank) >> threads.bits);
    detail::prefetch_inputs<cache::l2>(program, at, [&](int operand) {
      return groups.along[groups.axes - 1].step.of[operand] != 0 && groups.along[0].step.of[operand] != 0;
    });
  }

  /// Loads of single elements keep too few bytes in flight to use all the bandwidth. Wide ones do not.
  SEETHRU_DEVICE void prefetch_next_round(const fragment<rows_type>& mine, int lanes, int lane) const {
    constexpr int length = shape::vectors * shape::elements;
    if (rows.has_short_rows() || !mine.row_reaches((lanes + striped_threads) * length)) return;
    detail::prefetch_operands<cache::l2, true>(
        program, mine.offsets_of(0, (lanes * length) + (lane * (length - shape::elements))));
  }

  SEETHRU_DEVICE void add_fragment(total_type& total, fragment<rows_type>& mine) const {
    // Where order matters, a fragment with a tail goes an element at a time from its start.
    const bool by_elements = !Operation::commutes && rows.may_have_tails(mine);
    if (!by_elements) detail::add_full_vectors(op, total, program, rows, mine);
    if (!rows.may_have_tails(mine)) return;
    mine.for_tails(by_elements, [&](const offsets<operands>& start, int count) {
      auto state = op.start(detail::read(program, start));
      SEETHRU_NO_UNROLL
      for (int k = 1; k < count; ++k) op.extend(state, detail::read(program, start.after(rows.step, k)), k);
      detail::append(op, total, op.close(state, start.of[key], rows.step.of[key]));
    });
  }
};

}  // namespace seethru::detail
