// Scans groups that lie side by side on the CPU: a thread takes a strip of them from top to bottom.
#pragma once

#include <seethru/backend/cpu/executor.hpp>
#include <seethru/cpu/strips.hpp>
#include <seethru/program/actions.hpp>

namespace seethru::detail {

/// A `cascade` for each group of a strip.
template <class Operation, int Width>
class strip_cascade {
  using strip_type = strip_of<typename Operation::partial, Width>;
  static constexpr int levels = 5;
  static constexpr int level_size = 64;

 public:
  /// Gives `total` all that has been added, `next` included.
  void add(const Operation& op, const strip_type& next, int width, strip_type& total) {
    const auto append = [&](strip_type& __restrict sum, bool is_empty, const strip_type& __restrict later) {
      for (int lane = 0; lane < width && is_empty; ++lane) sum.set(lane, later[lane]);
      for (int lane = 0; lane < width && !is_empty; ++lane) sum.set(lane, op.combine(sum[lane], later[lane]));
    };
    append(sums_[0], counts_[0]++ == 0, next);
    for (int level = 0; level + 1 < levels && counts_[level] == level_size; counts_[level++] = 0)
      append(sums_[level + 1], counts_[level + 1]++ == 0, sums_[level]);
    bool is_empty = true;
    for (int level = levels - 1; level >= 0; --level) {
      if (counts_[level] > 0) append(total, std::exchange(is_empty, false), sums_[level]);
    }
  }

 private:
  strip_type sums_[levels];
  index_t counts_[levels] = {};
};

/// Results for one row of a band of rows. `running` is each group's total in the band so far, unless the row
/// `Starts` it, and `above` that of all earlier bands, unless there are none.
template <bool Starts, bool HasAbove, class Program, class Operation, class Form, class Row, class Strip>
void scan_across(const Program& __restrict program, const Operation& op, const Form& form, const Row row,
                 const int first, const int end, Strip& __restrict running, const Strip& __restrict above) {
  for (int lane = first; lane < end; ++lane) {
    total_of<Operation> before;
    if (HasAbove) before.emplace(above[lane]);
    if (!Starts) detail::append(op, before, running[lane]);
    const auto element = op.lift(detail::read(detail::input_of(program), row.at(lane)));
    running.set(lane, Starts ? element : op.combine(running[lane], element));
    detail::assign(
        detail::output_of(program).at(row.at(lane)),
        form(op, false, before, HasAbove ? op.combine(above[lane], running[lane]) : running[lane]));
  }
}

/// `Program` is an assigning node. Returns false, having done nothing, unless the groups are columns.
template <class Program, class Operation, class Form, int Operands = operands_t<Program>::size>
bool try_scan_columns(const cpu_backend& cpu, const Program& program, const Operation& op, const Form& form,
                      const reduction& plan, call_trace& trace) {
  if (!plan.groups_are_neighbours() || !detail::wants_strips(plan)) return false;
  constexpr int widest = cpu_tuning::strip_bytes / 2 / larger<int>(sizeof(typename Operation::partial), 4);
  const index_t group_size = plan.reduced.size();
  const cpu_strips<Program, Operands> strips(program, plan, widest, cpu.threads());
  strips.print(trace, plan);
  const index_t batch = ceil_div(cpu_tuning::task, strips.width() * group_size);
  cpu.run_batches(strips.count(), batch, [&](index_t number) {
    const auto strip = strips[number];
    strip_of<typename Operation::partial, widest> running;
    strip_of<typename Operation::partial, widest> above;
    strip_cascade<Operation, widest> earlier;
    for (index_t first = 0; first < group_size; first = strips.fold_end(first, group_size)) {
      if (first > 0) earlier.add(op, running, strip.width, above);
      strips.cover(strip, first, strips.fold_end(first, group_size), [&](const auto& row, int k) {
        const auto scan = [&]<bool Starts, bool HasAbove>() {
          // Asking for the next row piece by piece keeps memory busy, and all at once does not.
          detail::for_blocks(strip.width, cpu_tuning::strip_piece, [&](int lane, int count) {
            strips.prefetch_below(row, lane, count);
            detail::scan_across<Starts, HasAbove>(program, op, form, row, lane, lane + count, running, above);
          });
        };
        if (first == 0)
          return k == 0 ? scan.template operator()<true, false>() : scan.template operator()<false, false>();
        k == 0 ? scan.template operator()<true, true>() : scan.template operator()<false, true>();
      });
    }
  });
  return true;
}

}  // namespace seethru::detail
