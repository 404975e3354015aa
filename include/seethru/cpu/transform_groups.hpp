// Reduces and then transforms each group, on the CPU. A row that fits in a panel is still in the cache when
// its result is known. Other groups take a second pass.
#pragma once

#include <seethru/cpu/each.hpp>
#include <seethru/cpu/reduce.hpp>
#include <seethru/cpu/row_loader.hpp>
#include <seethru/program/compile.hpp>
#include <seethru/program/group_result.hpp>
#include <seethru/program/kept_results.hpp>
#include <seethru/program/segments.hpp>

namespace seethru::detail {

/// A row from element `first` on, with `result_at(k)` beside each element.
template <class Row, class ResultAt>
struct row_with_results {
  Row row;
  index_t first;
  ResultAt result_at;

  auto at(index_t k) const {
    return beside_result<decltype(row.at(k)), std::remove_cvref_t<decltype(result_at(k))>>{row.at(first + k),
                                                                                           result_at(k)};
  }
};

/// Runs the program on `count` elements of one group. A plain result is copied, so that no store can change
/// it.
template <class Program, class Row, class Result>
void transform_piece(const Program& program, const Row& row, index_t first, int count, const Result& result) {
  const std::conditional_t<plain_bytes<Result>, const Result, const Result&> own = result;
  const auto result_at = [one = detail::address_of(own)](index_t /*k*/) -> const Result& {
    return *static_cast<const Result*>(one);
  };
  detail::run_row(program, row_with_results<Row, decltype(result_at)>{row, first, result_at}, count);
}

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

/// Runs the program on a row that has these `positions` of a tile, of whose segments `label` have ended
/// earlier. Returns how many have then. It copies its arguments, so that they stay in registers.
template <class Program, class Row, class Offsets, class Results>
int transform_pieces(const Program& program, const Row row, const tile_range positions,
                     const segment_heads<Offsets> heads, const segment_tile tile, int label,
                     const Results results) {
  for (int done = positions.begin; done < positions.end; ++label) {
    const index_t segment = smaller(tile.first_segment + label, heads.segments - 1);
    const int end = label < tile.segments ? heads.place(tile, heads.offset(segment + 1)) : INT32_MAX;
    const int count = smaller(end, positions.end) - done;
    if (count > 0 && results.has(segment))
      detail::transform_piece(program, row, done - positions.begin, count, results[segment]);
    if (end > positions.end) break;
    done = larger(done, end);
  }
  return label;
}

/// `loader` has the whole program, and `results` the result of each segment.
template <class Offsets, class Loader, class Results>
void launch_transform_segments(const cpu_backend& cpu, const segment_heads<Offsets>& heads,
                               const Loader& loader, const Results& results) {
  const index_t tiles = ceil_div(heads.items(), cpu_tuning::task);
  cpu.run_tasks(tiles, [&](index_t number) {
    const segment_tile tile = heads.tile({number, tiles, cpu_tuning::task});
    if constexpr (has_assertions) heads.check(tile);
    int label = 0;
    loader.for_rows(tile, [&](const auto& row, int first, int length) {
      label = detail::transform_pieces(loader.program, row, {0, first, first + length}, heads, tile, label,
                                       results);
    });
  });
}

}  // namespace seethru::detail
