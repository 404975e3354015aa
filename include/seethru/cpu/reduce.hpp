// Reduces each group on the CPU. Large groups are cut into splits of a fixed size, which are joined in order.
#pragma once

#include <seethru/backend/cpu/executor.hpp>
#include <seethru/backend/scratch.hpp>
#include <seethru/cpu/strips.hpp>
#include <seethru/cpu/windows.hpp>
#include <seethru/program/actions.hpp>

namespace seethru::detail {

/// Gives each of `width` accumulators its element number `k`.
template <class Operation, class Program, class States, class Row>
inline void extend_strip(const Operation& op, const Program& program, States& states, const Row row,
                         const int width, const int k) {
  if (k == 0) {
    for (int lane = 0; lane < width; ++lane) states.set(lane, op.start(detail::read(program, row.at(lane))));
  } else {
    for (int lane = 0; lane < width; ++lane) {
      if constexpr (suits_planes<Operation>) {
        auto state = states[lane];
        op.extend(state, detail::read(program, row.at(lane)), k);
        states.set(lane, state);
      } else if constexpr (takes_widened<Operation, read_t<Program>>) {
        op.extend(states[lane], detail::widened(detail::read(program, row.at(lane))), k);
      } else if constexpr (searching<Operation> && !mapping<Operation>) {
        op.extend_in_lane(states[lane], detail::read(program, row.at(lane)), k);
      } else {
        op.extend(states[lane], detail::read(program, row.at(lane)), k);
      }
    }
  }
}

/// With small groups, writing results is most of the work, so this loop must vectorise.
template <class Operation, class Totals, class Output>
void give_neighbours(const Operation& op, const Output& __restrict output, index_t first, int width,
                     const Totals& __restrict totals, index_t group_size) {
  for (int lane = 0; lane < width; ++lane) output(first + lane, op.finish(totals[lane], group_size));
}

/// Short rows go four at a time, which shares out the cost of the loop.
template <class Program, class Operation, int Operands, bool Neighbours, class Output>
void reduce_each_row(const Program& __restrict program, const Operation& op,
                     const cpu_panel<Operands, Neighbours> panel, const Output& __restrict output) {
  const auto keys = [&](index_t row) {
    return row_keys{panel.row(row).first.of[Operands - 1], panel.top.step.of[Operands - 1]};
  };
  const auto give = [&](index_t row, const typename Operation::partial& total) {
    output(panel.row(row).first.of[Operands - 2], op.finish(total, panel.columns));
  };
  constexpr bool joins_lanes_cheaply =
      suits_few_lanes<Operation, Program> || std::is_integral_v<typename Operation::accumulator>;
  constexpr int shortest_in_lanes =
      joins_lanes_cheaply || rereading<Operation> || filtering<Operation> || pivoting<Operation>
          ? shortest_fold<Operation>
          : 3 * cpu_tuning::fold_length;
  index_t row = 0;
  for (; panel.columns < shortest_in_lanes && row + 4 <= panel.rows; row += 4) {
    const auto element = [&](int which, index_t k) -> read_t<Program> {
      return detail::read(program, panel.row(row + which).at(k));
    };
    const auto states = detail::accumulate_four(op, panel.columns, element);
    for (int which = 0; which < 4; ++which)
      give(row + which, op.close(states[which], keys(row + which).first, keys(0).step));
  }
  for (; row < panel.rows; ++row) {
    const auto element = [&](index_t k) -> read_t<Program> {
      return detail::read(program, panel.row(row).at(k));
    };
    // A row that is left over must round as the others do.
    give(row, panel.columns < shortest_in_lanes
                  ? detail::fold_few(op, panel.columns, element, keys(row))
                  : detail::fold_row(op, program, panel.row(row), 0, panel.columns, keys(row)));
  }
}

/// One call. The first two ways return false, having done nothing, if they do not suit the plan.
template <class Program, class Operation, class Output>
struct cpu_reduction {
  static constexpr int operands = operands_t<Program>::size + 2;
  static constexpr int number = operands - 2;
  static constexpr int key = operands - 1;

  const cpu_backend& cpu;
  const Program& program;
  const Operation& op;
  const reduction& plan;
  const Output& output;
  call_trace& trace;
  index_t groups = plan.groups.size();
  index_t group_size = plan.reduced.size();

  bool by_strips() const {
    constexpr int widest = cpu_tuning::strip_bytes / larger<int>(sizeof(typename Operation::partial), 4);
    // A split joins so few accumulators that the error of a sum stays in bounds.
    const index_t size = cpu_tuning::folds_in_a_split *
                         smaller(plan.reduced.extent[plan.reduced.rank - 1], cpu_tuning::fold_length);
    const index_t splits = group_size <= 3 * size ? 1 : ceil_div(group_size, size);
    // Splits need memory, which a small call should not.
    if (!wants_strips(plan) || (splits > 1 && groups * group_size <= cpu_tuning::task)) return false;
    const cpu_strips<Program, operands> strips(program, plan, widest, ceil_div(cpu.threads(), splits));
    strips.print(trace, plan);
    const index_t key_step = group_positions(plan.reduced).stride[plan.reduced.rank - 1];
    const index_t apart = strips.across().of[number];
    const index_t batch = ceil_div(cpu_tuning::task, strips.width() * (group_size / splits));
    run_splits(splits, strips.count() * splits, batch, [&](index_t task, const auto& take) {
      const auto strip = strips[task % strips.count()];
      const index_t split = task / strips.count();
      const index_t end = split + 1 == splits ? group_size : (split + 1) * size;
      strip_states<Operation, widest> states;
      strip_of<typename Operation::partial, widest> totals;
      for (index_t first = split * size; first < end; first = strips.fold_end(first, end)) {
        strips.cover(strip, first, strips.fold_end(first, end), [&](const auto row, const int k) {
          detail::extend_strip(op, program, states, row, strip.width, k);
        });
        const index_t first_key = strips.row_start(strip, first).of[key];
        for (int lane = 0; lane < strip.width; ++lane) {
          const auto closed = op.close(states[lane], first_key, key_step);
          totals.set(lane, first == split * size ? closed : op.combine(totals[lane], closed));
        }
      }
      const index_t group = strip.origin.of[number];
      if (splits == 1 && apart == 1)
        return detail::give_neighbours(op, output, group, strip.width, totals, group_size);
      for (int lane = 0; lane < strip.width; ++lane) take(group + (lane * apart), split, totals[lane]);
    });
    return true;
  }

  /// Each group is one row of a panel.
  bool by_rows() const {
    if (plan.groups.rank == 0 || plan.reduced.rank > 1) return false;
    const layout_with<operands> whole = plan.whole<operands>();
    const cpu_panels<Program, operands, max_rank> panels(program, whole, true);
    if (!panels.hold_whole_rows()) return false;
    panels.print(trace, whole);
    const auto reduce_panel = [&](const auto& panel) { detail::reduce_each_row(program, op, panel, output); };
    cpu.run_tasks(panels.tasks(), [&](index_t task) {
      panels.for_panels(first_offsets<operands>(whole), task, reduce_panel);
    });
    return true;
  }

  /// Each group has panels of its own.
  template <int MostAxes>
  void by_panels() const {
    if constexpr (MostAxes > 1 && Operation::commutes) arrange_for_panels(plan.reduced);
    const cpu_panels<Program, operands, MostAxes> panels(program, plan.reduced, !Operation::commutes);
    panels.print(trace, plan.reduced);
    const auto group_walk = walk_of<operands, MostAxes>(plan.groups, plan.groups.rank);
    const offsets<operands> first_group = first_offsets<operands>(plan.groups);
    const index_t splits = panels.tasks();
    // Neighbouring groups share lines of the cache, so they take their splits together.
    const bool interleaves = MostAxes > 1 && plan.groups_are_neighbours();
    const index_t batch = splits > 1 || groups == 1 ? 1 : ceil_div(cpu_tuning::task, group_size);
    run_splits(splits, groups * splits, batch, [&](index_t task, const auto& take) {
      index_t group = task;
      index_t split = 0;
      if (splits > 1) {
        group = interleaves ? task % groups : task / splits;
        split = interleaves ? task / groups : task % splits;
      }
      const offsets<operands> origin = group_walk.after(first_group, static_cast<std::uint64_t>(group));
      cascade<Operation, 3> total;
      panels.cover(origin, split, [&](const auto& row, int length) {
        total.add(op, detail::fold_row(op, program, row, 0, length, {row.first.of[key], row.step.of[key]}));
      });
      take(origin.of[number], split, *total.total(op));
    });
  }

 private:
  /// Calls `run(task, take)`, which calls `take(group, split, its total)`, and gives `output` the results.
  void run_splits(index_t splits, index_t tasks, index_t batch, const auto& run) const {
    const scratch_array<total_of<Operation>> totals(cpu, splits > 1 ? groups * splits : 0);
    const auto take = [&](index_t group, index_t split, const typename Operation::partial& total) {
      splits == 1 ? output(group, op.finish(total, group_size))
                  : totals[(group * splits) + split].emplace(total);
    };
    cpu.run_batches(tasks, batch, [&](index_t task) { run(task, take); });
    if (splits == 1) return;
    cpu.run_batches(groups, ceil_div(cpu_tuning::task, 8 * splits), [&](index_t group) {
      cascade<Operation, 4> total;
      for (index_t split = 0; split < splits; ++split) total.add(op, totals[(group * splits) + split]);
      output(group, op.finish(*total.total(op), group_size));
    });
  }
};

template <int MostAxes, class Program, reducing Operation, class Output>
void launch_reduce(const cpu_backend& cpu, const Program& program, const Operation& op, const reduction& plan,
                   const Output& output, call_trace& trace) {
  if constexpr (reduces_windows<Program, Operation, Output>) {
    if (detail::try_window_tiles(cpu, program, op, plan, output, trace)) return;
  }
  const cpu_reduction<Program, Operation, Output> call{cpu, program, op, plan, output, trace};
  if constexpr (MostAxes > 1 && !std::is_same_v<Output, constructed_at>) {
    if constexpr (suits_strips<Operation>) {
      if (call.by_strips()) return;
    }
    if (call.by_rows()) return;
  }
  call.template by_panels<MostAxes>();
}

}  // namespace seethru::detail
