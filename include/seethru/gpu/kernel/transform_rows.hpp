// Reduces each group, and then transforms its elements while they are still in the cache.
//
// A team of threads takes a group. One that is too long for a block is split: each block reduces one split,
// and then transforms the split that is `lag` earlier, once the totals of all that group's splits have been
// posted. Where blocks may not wait for each other, the lag is all the splits, and each half has a launch of
// its own.
#pragma once

#include <seethru/gpu/block/team_share.hpp>
#include <seethru/gpu/grid/all_reduce.hpp>
#include <seethru/gpu/thread/reduce_fragment.hpp>
#include <seethru/gpu/thread/run_fragment.hpp>
#include <seethru/program/group_result.hpp>

namespace seethru::detail {

template <class Program>
inline constexpr int largest_operand = [] {
  int most = 1;
  for (const operand_traits& operand : detail::traits_of_each(operands_t<Program>{}))
    most = larger(most, operand.bytes);
  return most;
}();

/// A share's fragments may end after any vector. What they load and store leaves the caches first, or those
/// would not keep what other teams have yet to read again.
template <class Program, class Operation, class Access>
struct transform_shape
    : shape_for<Program, Access, kernel_tuning::fragment_vectors,
                static_cast<int>(larger(sizeof(typename Operation::partial),
                                        sizeof(source_value_t<reduced_part_t<Program>>)))> {
  using natural = typename transform_shape::shape_for;
  static constexpr int most_vectors = power_of_two_up_to(
      smaller(kernel_tuning::transform_vectors,
              kernel_tuning::loader_bytes / (natural::elements * largest_operand<Program>)));
  static constexpr int vectors = smaller(natural::vectors, most_vectors);
  static constexpr bool loads_late = false;
  static constexpr bool is_often_aligned = true;
  static constexpr bool is_last_pass = true;
  static constexpr int inputs = detail::staged_inputs(detail::traits_of_each(operands_t<Program>{}));
  /// Its inputs are so many that one vector of each fills a fragment. Shifted access then runs short of
  /// registers, which is too much to pay for an input that has one value a row.
  static constexpr bool is_heavy =
      natural::wide && natural::vectors == 1 && inputs > 1 && !has_rearranged<Program>;
  static constexpr bool takes_repeats = is_heavy && std::is_same_v<Access, aligned_access>;

  SEETHRU_FN static constexpr fragment_shape value() {
    fragment_shape shape = natural::value();
    shape.takes_repeats = takes_repeats;
    return shape;
  }
};

/// The reducer often leaves out some operands, such as gains, so its fragments may have more vectors.
template <class Program, class Shape>
struct reducing_shape : Shape {
  static constexpr bool is_last_pass = false;
  static constexpr int vectors =
      has_rearranged<Program> || Shape::elements == 1
          ? Shape::vectors
          : larger(Shape::vectors,
                   power_of_two_up_to(smaller(Shape::most_vectors,
                                              2 * kernel_tuning::fragment_bytes /
                                                  larger(Shape::elements * bytes_moved<Program>(false), 1))));
};

/// Two operands follow the program's own, as in `reduce_kernel`. If teams are `Striped`, neighbouring threads
/// take neighbouring groups.
template <class Program, class Operation, class Output, class Access, int MostAxes, bool Striped>
struct transform_rows_kernel {
  using shape = transform_shape<Program, Operation, Access>;
  using total_type = total_of<Operation>;
  using result_type = typename Operation::result;
  static constexpr int operands = shape::operands::size + 2;
  /// Short groups cannot afford to be general, so the aligned kernel takes only those that are one row.
  static constexpr bool takes_one_row = std::is_same_v<Access, aligned_access>;
  static constexpr int row_axes = takes_one_row ? 1 : MostAxes;
  static constexpr bool is_light = takes_one_row && shape::inputs <= 1;
  static constexpr int wanted_blocks = is_light ? kernel_tuning::transform_blocks : kernel_tuning::row_blocks;
  static constexpr int one_vector_blocks = shape::is_heavy ? kernel_tuning::heavy_transform_blocks : 1;
  static constexpr int bounded_blocks = shape::vectors > 1 ? wanted_blocks : one_vector_blocks;
  static constexpr int resident_blocks = sizeof(total_type) <= 32 ? bounded_blocks : 1;
  static constexpr bool awaits_earlier_kernels = true;

  Program program;
  Operation op;
  Output output;
  row_plan<operands, row_axes> rows;
  team_plan team;
  walk<operands, MostAxes> groups;
  offsets<operands> first;
  index_t group_size;
  posted_totals<Operation, Striped> grid;
  index_t tasks;           ///< A task is one split of each of the groups that share a block.
  index_t lag = 0;         ///< In tasks.
  index_t first_task = 0;  ///< Of this launch.
  bool is_early = false;   ///< All blocks may start while an earlier kernel runs, and prefetch meanwhile.

  SEETHRU_FN static constexpr int exchange_offset(int block_size) {
    return (block_reduce_bytes<Striped, Operation>(block_size) + 15) & -16;
  }

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const int teams = block.size() >> team.team_bits;
    const int rank =
        Striped ? block.thread() >> lowest_bit(teams) : block.thread() & ((1 << team.team_bits) - 1);
    const row_threads<Striped> threads{team.team_bits, rank, teams};
    const index_t task = first_task + block.index();

    // Reduce a split.
    total_type total;
    assignment mine = locate(block, task);
    if (is_early && mine.has_group)
      detail::prefetch_inputs<cache::l2>(program,
                                         mine.origin.after(rows.step, (rows.length * rank) >> team.team_bits),
                                         [&](int operand) { return team.is_unshared(operand); });
    block.await_earlier_kernels();
    if (task < tasks) {
      total = reduce(block, mine, rank);
      detail::block_reduce(block, op, total, threads, block.shared());
    }

    // Bring a whole group's total to the threads that transform it.
    if (team.splits == 1) {
      detail::block_broadcast(block, total, threads, block.shared());
    } else {
      if (task < tasks && rank == 0 && mine.has_group) grid.post(block, mine.group, mine.split, total);
      if (task < lag) return;
      mine = locate(block, task - lag);
      total = grid.await(block, op, threads, mine.has_group ? mine.group : -1, block.shared());
    }

    // Transform the split. A thread with no group has no result, and is given no element.
    register_maybe<result_type> result;
    if (mine.has_group) result.emplace(op.finish(*total, group_size));
    if (mine.has_group && mine.split == 0 && rank == 0) output(mine.origin.of[operands - 2], *result);
    transform(block, mine, rank, {program, *result});
  }

 private:
  struct assignment {
    index_t group;
    int split;
    bool has_group;
    offsets<operands> origin;
  };

  SEETHRU_DEVICE assignment locate(const thread_block auto& block, index_t task) const {
    auto set = static_cast<std::uint64_t>(task);
    const int split = team.splits > 1 ? static_cast<int>(grid.splits.split(set)) : 0;
    const unsigned teams = block.size() >> team.team_bits;
    const std::uint64_t group =
        (set * teams) + (Striped ? block.thread() & (teams - 1) : block.thread() >> team.team_bits);
    return {static_cast<index_t>(group), split, static_cast<index_t>(group) < grid.rows,
            groups.after(first, group)};
  }

  SEETHRU_DEVICE total_type reduce(const thread_block auto& block, const assignment& mine, int rank) const {
    using share_type = team_share<reducing_shape<Program, shape>, operands, row_axes, !Operation::commutes>;
    const share_type share(rows, team, rank, block.thread());
    const auto& input = detail::reduced_part(program);
    total_type total;
    share.visit(
        program, mine.origin, mine.has_group, mine.split,
        [&](fragment<share_type>& vectors) { detail::add_full_vectors(op, total, input, share, vectors); },
        [&](const offsets<operands>& at) {
          detail::append(op, total, op.close(op.start(detail::read(input, at)), at.of[operands - 1], 0));
        });
    return total;
  }

  /// Rows are in the cache by now, but long columns are not.
  SEETHRU_DEVICE void transform(const thread_block auto& block, const assignment& mine, int rank,
                                const given_result<Program, result_type>& finishing) const {
    using share_type = team_share<shape, operands, row_axes, false, Striped>;
    share_type(rows, team, rank, block.thread())
        .visit(
            program, mine.origin, mine.has_group, mine.split,
            [&](fragment<share_type>& vectors) {
              detail::run_fragment(block, finishing, vectors, block.shared() + exchange_offset(block.size()));
            },
            [&](const offsets<operands>& at) { finishing.at(at); });
  }
};

}  // namespace seethru::detail
