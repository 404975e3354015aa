// Reduces and then transforms each group, on the CPU. A row that fits in a panel is still in the cache when
// its result is known. Other groups take a second pass.
#pragma once

#include <seethru/cpu/each.hpp>
#include <seethru/cpu/reduce.hpp>
#include <seethru/cpu/row_with_results.hpp>
#include <seethru/program/compile.hpp>
#include <seethru/program/group_result.hpp>
#include <seethru/program/kept_results.hpp>

namespace seethru::detail {

/// Returns false, having done nothing, unless each group is one row of a panel.
template <int MostAxes, class Program, class Operation, class Output>
bool try_transform_rows(const cpu_backend& cpu, const Program& program, const Operation& op,
                        const reduction& plan, const Output& output, call_trace& trace) {
  constexpr int operands = operands_t<Program>::size + 2;
  if (plan.reduced.rank > 1 || (suits_strips<Operation> && wants_strips(plan))) return false;
  const layout_with<operands> whole = plan.whole<operands>();
  const cpu_panels<Program, operands, MostAxes> panels(program, whole, true);
  if (!panels.hold_whole_rows()) return false;
  panels.print(trace, whole);
  cpu.run_tasks(panels.tasks(), [&](index_t task) {
    panels.cover(first_offsets<operands>(whole), task, [&](const auto& row, int length) {
      const row_keys keys{row.first.of[operands - 1], row.step.of[operands - 1]};
      const typename Operation::result result =
          op.finish(detail::fold_row(op, detail::reduced_part(program), row, 0, length, keys), length);
      output(row.first.of[operands - 2], result);
      detail::transform_piece(program, row, 0, length, result);
    });
  });
  return true;
}

/// The first of two passes. Only the operands that are reduced take part.
template <int MostAxes, class Program, class Operation, class Output>
void reduce_ahead(const cpu_backend& cpu, const Program& program, const Operation& op, const layout& whole,
                  const Output& output, call_trace& trace) {
  using part = reduced_part_t<Program>;
  constexpr int first = detail::first_operand(operands_t<part>{});
  constexpr int count = operands_t<part>::size;
  layout_with<count + 2> groups(whole, first);
  groups.operands[count] = group_numbers(whole);
  groups.operands[count + 1] = group_positions(whole);
  auto within = groups;
  const reduction plan(groups, within, Operation::commutes, Operation::keyed);
  detail::launch_reduce<MostAxes>(
      cpu, detail::rewrite<use::any>(detail::reduced_part(program), renumbering<first>{}), op, plan, output,
      trace);
}

template <int MostAxes, class Program, reducing Operation, class Output>
void launch_transform_groups(const cpu_backend& cpu, const Program& program, const Operation& op,
                             const reduction& plan, const Output& output, call_trace& trace) {
  constexpr int operands = operands_t<Program>::size + 2;
  constexpr int number = operands - 2;
  using result = typename Operation::result;
  if (detail::try_transform_rows<MostAxes == 1 ? 2 : MostAxes>(cpu, program, op, plan, output, trace)) return;

  trace.note("a group is not one short row, so it is read twice");
  layout_with<operands> work = plan.whole<operands>();
  const kept_results<result, cpu_backend, Output> kept(cpu, plan.groups.size(), output);
  detail::reduce_ahead<MostAxes>(cpu, program, op, work, *kept, trace);

  work.operands.back().stride = {};
  work.follow_memory();
  detail::arrange_for_panels(work);
  const cpu_panels<Program, operands, max_rank> panels(program, work, false);
  cpu.run_tasks(panels.tasks(), [&](index_t task) {
    panels.cover(first_offsets<operands>(work), task, [&]<class Row>(const Row& row, int length) {
      const index_t group = row.first.of[number];
      const index_t apart = row.step.of[number];
      if (apart == 0) return detail::transform_piece(program, row, 0, length, (*kept)[group]);
      const auto result_at = [results = *kept, group, apart](index_t k) -> const result& {
        return results[group + (k * apart)];
      };
      detail::run_row(program, row_with_results<Row, decltype(result_at)>{row, 0, result_at}, length);
    });
  });
}

}  // namespace seethru::detail
