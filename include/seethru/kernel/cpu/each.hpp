// Runs a program once at every position, on the CPU.
#pragma once

#include <seethru/backend/cpu/executor.hpp>
#include <seethru/kernel/cpu/panels.hpp>

namespace seethru::detail {

/// The compiler is told that no store changes the program or the row.
template <class Program, class Row>
void run_row(const Program& __restrict program, const Row row, const int length) {
  for (int k = 0; k < length; ++k) program.at(row.at(k));
}

template <int MostAxes, class Program, int Operands>
void run_each(const cpu_backend& cpu, const Program& program, layout<Operands>& work, call_trace& trace) {
  if constexpr (MostAxes > 1) detail::arrange_for_panels(work);
  const cpu_panels<Program, Operands, MostAxes> panels(work, work, false);
  panels.print(trace, work);
  const offsets<Operands> origin = detail::first_offsets(work);
  cpu.run_tasks(panels.tasks(), [&](index_t task) {
    panels.cover(origin, task, [&](const auto& row, int length) { detail::run_row(program, row, length); });
  });
}

}  // namespace seethru::detail
