// Reduces each group on the CPU. Large groups are cut into parts of a fixed size, which are joined in order.
#pragma once

#include <cstdint>

#include <seethru/backend/cpu/executor.hpp>
#include <seethru/backend/scratch.hpp>
#include <seethru/cpu/strips.hpp>
#include <seethru/program/actions.hpp>

namespace seethru::detail {

/// Takes the total of each part of each group, and gives `output` the results.
template <class Operation, class Output>
class cpu_results {
 public:
  cpu_results(const cpu_backend& cpu, const Operation& op, const Output& output, index_t groups,
              index_t members, index_t parts)
      : op_(op),
        output_(output),
        groups_(groups),
        members_(members),
        parts_(parts),
        totals_(cpu, parts > 1 ? groups * parts : 0) {}

  void take(index_t group, index_t part, const typename Operation::partial& total) {
    if (parts_ == 1) return output_(group, op_.finish(total, members_));
    totals_[(group * parts_) + part].emplace(total);
  }

  /// The same for `width` groups, `step` apart.
  template <class Totals>
  void take_strip(index_t first, index_t step, int width, index_t part, const Totals& totals) {
    if (parts_ == 1 && step == 1) return give_neighbours(op_, output_, first, width, totals, members_);
    for (int lane = 0; lane < width; ++lane) take(first + (lane * step), part, totals[lane]);
  }

  void join(const cpu_backend& cpu) const {
    if (parts_ == 1) return;
    cpu.run_batches(groups_, ceil_div(cpu_chunk, 8 * parts_), [&](index_t group) {
      cascade<Operation, 4> total;
      for (index_t part = 0; part < parts_; ++part) total.add(op_, totals_[(group * parts_) + part]);
      output_(group, op_.finish(*total.total(op_), members_));
    });
  }

 private:
  /// With few members, writing results is most of the work, so this loop must vectorise.
  template <class Totals>
  static void give_neighbours(const Operation& op, const Output& __restrict output, index_t first, int width,
                              const Totals& __restrict totals, index_t members) {
    for (int lane = 0; lane < width; ++lane) output(first + lane, op.finish(totals[lane], members));
  }

  const Operation& op_;
  const Output& output_;
  index_t groups_;
  index_t members_;
  index_t parts_;
  scratch_array<total_of<Operation>> totals_;
};

/// A part has so few runs that the error of a sum stays in bounds.
template <int Operands>
index_t strip_part_size(const reduction<Operands>& plan) {
  return 32 * smaller(plan.members.extent[plan.members.rank - 1], cpu_run);
}

template <int Operands>
index_t strip_parts(const reduction<Operands>& plan) {
  const index_t parts = ceil_div(plan.members.size(), detail::strip_part_size(plan));
  return parts <= 3 ? 1 : parts;
}

/// Gives each of `width` runs its element number `k`.
template <class Operation, class Program, class Runs, class Row>
inline void extend_strip(const Operation& op, const Program& program, Runs& runs, const Row row,
                         const int width, const int k) {
  if (k == 0) {
    for (int lane = 0; lane < width; ++lane) runs.set(lane, op.start(detail::read(program, row.at(lane))));
  } else {
    for (int lane = 0; lane < width; ++lane) op.extend(runs[lane], detail::read(program, row.at(lane)), k);
  }
}

template <class Program, class Operation, int Operands, class Output>
void reduce_strips(const cpu_backend& cpu, const Program& program, const Operation& op,
                   const reduction<Operands>& plan, const Output& output, call_trace& trace) {
  constexpr int widest = (16 << 10) / static_cast<int>(larger(sizeof(typename Operation::partial), 4));
  constexpr int key = key_operand<Operands>;
  constexpr int group = group_operand<Operands>;
  const index_t members = plan.members.size();
  const index_t part_size = detail::strip_part_size(plan);
  const index_t parts = detail::strip_parts(plan);
  const cpu_strips<Program, Operands> strips(plan, widest, static_cast<int>(ceil_div(cpu.threads(), parts)));
  strips.print(trace, plan);
  const index_t key_step = plan.members.operands[key].stride[plan.members.rank - 1];
  cpu_results results(cpu, op, output, plan.groups.size(), members, parts);

  cpu.run_batches(
      strips.count() * parts, ceil_div(cpu_chunk, strips.width() * (members / parts)), [&](index_t task) {
        const auto strip = strips[task % strips.count()];
        const index_t part = task / strips.count();
        const index_t end = part + 1 == parts ? members : (part + 1) * part_size;
        strip_of<typename Operation::run, widest> runs;
        strip_of<typename Operation::partial, widest> totals;
        for (index_t first = part * part_size; first < end; first = strips.run_end(first, end)) {
          strips.cover(strip, first, strips.run_end(first, end), [&](const auto row, const int k) {
            detail::extend_strip(op, program, runs, row, strip.width, k);
          });
          const index_t first_key = strips.member(strip, first).of[key];
          for (int lane = 0; lane < strip.width; ++lane) {
            const auto closed = op.close(runs[lane], first_key, key_step);
            totals.set(lane, first == part * part_size ? closed : op.combine(totals[lane], closed));
          }
        }
        results.take_strip(strip.origin.of[group], strips.across().of[group], strip.width, part, totals);
      });
  results.join(cpu);
}

/// Short rows go four at a time, which shares out the cost of the loop.
template <class Program, class Operation, int Operands, bool Neighbours, class Output>
void reduce_each_row(const Program& __restrict program, const Operation& op,
                     const cpu_panel<Operands, Neighbours> panel, const Output& __restrict output) {
  const auto keys = [&](index_t row) {
    return row_keys{panel.row(row).first.of[key_operand<Operands>], panel.top.step.of[key_operand<Operands>]};
  };
  const auto give = [&](index_t row, const typename Operation::partial& total) {
    output(panel.row(row).first.of[group_operand<Operands>], op.finish(total, panel.columns));
  };
  constexpr bool joins_lanes_cheaply =
      suits_few_lanes<Operation, Program> || std::is_integral_v<typename Operation::run>;
  constexpr int shortest_in_lanes = joins_lanes_cheaply ? cpu_run : 3 * cpu_run;
  index_t row = 0;
  for (; panel.columns < shortest_in_lanes && row + 4 <= panel.rows; row += 4) {
    const auto element = [&](int part, index_t k) -> read_t<Program> {
      return detail::read(program, panel.row(row + part).at(k));
    };
    const auto runs = detail::run_four(op, panel.columns, element);
    for (int part = 0; part < 4; ++part)
      give(row + part, op.close(runs[part], keys(row + part).first, keys(0).step));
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

/// Each group is one row of a panel.
template <class Program, class Operation, int Operands, class Output>
bool try_reduce_rows(const cpu_backend& cpu, const Program& program, const Operation& op,
                     const reduction<Operands>& plan, const Output& output, call_trace& trace) {
  if (plan.groups.rank == 0 || plan.members.rank > 1) return false;
  const layout<Operands> whole = plan.whole();
  const cpu_panels<Program, Operands, max_rank> panels(whole, whole, true);
  if (!panels.hold_whole_rows()) return false;
  panels.print(trace, whole);
  cpu.run_tasks(panels.tasks(), [&](index_t task) {
    panels.for_panels(detail::first_offsets(whole), task,
                      [&](const auto& panel) { detail::reduce_each_row(program, op, panel, output); });
  });
  return true;
}

template <int MostAxes, class Program, class Operation, int Operands, class Output>
void run_reduce(const cpu_backend& cpu, const Program& program, const Operation& op,
                reduction<Operands>& plan, const Output& output, call_trace& trace) {
  if constexpr (MostAxes > 1 && !std::is_same_v<Output, constructed_at>) {
    if constexpr (suits_strips<Operation>) {
      // Parts need memory, which a small call should not.
      const bool is_small = plan.groups.size() * plan.members.size() <= cpu_chunk;
      if (detail::wants_strips(plan) && !(is_small && detail::strip_parts(plan) > 1))
        return detail::reduce_strips(cpu, program, op, plan, output, trace);
    }
    if (detail::try_reduce_rows(cpu, program, op, plan, output, trace)) return;
  }
  if constexpr (MostAxes > 1 && Operation::commutes) detail::arrange_for_panels(plan.members);
  const cpu_panels<Program, Operands, MostAxes> panels(plan.members, plan.members, !Operation::commutes);
  panels.print(trace, plan.members);
  const walk<Operands, MostAxes> group_walk(plan.groups, plan.groups.rank, false);
  const offsets<Operands> first_group = detail::first_offsets(plan.groups);
  const index_t groups = plan.groups.size();
  const index_t members = plan.members.size();
  const index_t parts = panels.tasks();
  // Neighbouring groups share lines of the cache, so they take their parts together.
  const bool interleaves = MostAxes > 1 && plan.groups_are_neighbours();
  cpu_results results(cpu, op, output, groups, members, parts);

  const index_t batch = parts > 1 || groups == 1 ? 1 : ceil_div(cpu_chunk, members);
  cpu.run_batches(groups * parts, batch, [&](index_t task) {
    index_t group = task;
    index_t part = 0;
    if (parts > 1) {
      group = interleaves ? task % groups : task / parts;
      part = interleaves ? task / groups : task % parts;
    }
    const offsets<Operands> origin = group_walk.after(first_group, static_cast<std::uint64_t>(group));
    cascade<Operation, 3> total;
    panels.cover(origin, part, [&](const auto& row, int length) {
      constexpr int key = key_operand<Operands>;
      total.add(op, detail::fold_row(op, program, row, 0, length, {row.first.of[key], row.step.of[key]}));
    });
    results.take(origin.of[group_operand<Operands>], part, *total.total(op));
  });
  results.join(cpu);
}

}  // namespace seethru::detail
