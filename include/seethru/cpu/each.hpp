// Runs a program once at every position, on the CPU.
#pragma once

#include <seethru/backend/cpu/executor.hpp>
#include <seethru/cpu/panels.hpp>
#include <seethru/cpu/pixels.hpp>
#include <seethru/program/actions.hpp>

namespace seethru::detail {

template <class Program>
inline constexpr bool stores_floats_as_halves = false;
template <class Out, class In>
inline constexpr bool stores_floats_as_halves<node<assign_kind<use::write>, no_function, Out, In>> =
    std::is_lvalue_reference_v<reference_t<Out>> &&
    widens_by_bits<const std::remove_reference_t<reference_t<Out>>&> &&
    std::is_same_v<source_value_t<In>, float>;

/// The size of its elements, if a program only copies one array to another; else 0.
template <class Program>
inline constexpr std::size_t bytes_copied = 0;
template <class T, class From>
  requires std::is_same_v<const T, const From> && std::is_trivially_assignable_v<T&, From&> &&
               may_be_buffered<operand<memory<T>, 0, use::write>>
inline constexpr std::size_t
    bytes_copied<node<assign_kind<use::write>, no_function, operand<memory<T>, 0, use::write>,
                      operand<memory<From>, 1, use::read>>> = sizeof(T);

/// The compiler is told that no store changes the program or the row.
template <class Program, class Row>
void run_row(const Program& __restrict program, const Row row, const int length) {
  if constexpr (bytes_copied<Program> > 0) {
    // The C library can write lines of the cache without reading them first.
    const std::size_t bytes = static_cast<std::size_t>(length) * bytes_copied<Program>;
    if (bytes >= cpu_tuning::memmove_bytes) {
      std::memmove(row.start[0], row.start[1], bytes);
      return;
    }
  }
  if constexpr (stores_floats_as_halves<Program>) {
    // Narrowing has a loop of its own, which is vectorised even if the program is not.
    constexpr int piece = cpu_tuning::narrowed_at_once;
    for (int first = 0; first < length; first += piece) {
      float values[piece];
      const int count = smaller(length - first, piece);
      for (int k = 0; k < count; ++k) values[k] = detail::read(detail::input_of(program), row.at(first + k));
      for (int k = 0; k < count; ++k) {
        const std::uint16_t bits = narrowed_bits(values[k]);
        detail::copy_bytes(&detail::output_of(program).at(row.at(first + k)), &bits, sizeof(bits));
      }
    }
  } else {
    for (int k = 0; k < length; ++k) program.at(row.at(k));
  }
}

/// Whether a program only copies between an array and a rearrangement, which then needs no buffer.
template <class Program>
inline constexpr bool copies_rearranged = false;
template <class Out, class In>
  requires std::is_same_v<source_value_t<Out>, source_value_t<In>> &&
               std::is_trivially_copy_assignable_v<source_value_t<Out>> && (!is_node<Out> && !is_node<In>)
inline constexpr bool copies_rearranged<node<assign_kind<use::write>, no_function, Out, In>> =
    (may_be_buffered<Out> && is_buffered_rearrangement<In> && !has_buffered_patches<In>) ||
    (is_buffered_rearrangement<Out> && may_be_buffered<In>);

/// Returns false, having done nothing, unless both run along the rows, and those are long.
template <int MostAxes, class Program>
bool try_copy_intervals(const cpu_backend& cpu, const Program& program, const layout& work,
                        call_trace& trace) {
  const auto rows = row_walk_of<2, MostAxes>(work);
  if (rows.step.of[0] != 1 || rows.step.of[1] != 1 || rows.row_length() < cpu_tuning::shortest_row)
    return false;

  const auto& out = detail::output_of(program).origin;
  const auto& in = detail::input_of(program).origin;
  trace.print("loop", work.extents(), work.operands[0].element_bytes);
  cpu.run_tasks(ceil_div(work.size(), cpu_tuning::task), [&](index_t task) {
    const index_t end = smaller((task + 1) * cpu_tuning::task, work.size());
    for (index_t position = task * cpu_tuning::task; position < end;) {
      const auto here = rows.locate(position);
      const auto count = static_cast<int>(smaller(here.left, end - position));
      if constexpr (is_memory<std::remove_cvref_t<decltype(out)>>) {
        detail::fetch_requested(in.node, {here.at.of[1], 1, 0, count},
                                buffer_line{out.address + here.at.of[0]});
      } else {
        detail::deliver_requested(out.node, {here.at.of[0], 1, 0, count},
                                  buffer_line{in.address + here.at.of[1]});
      }
      position += count;
    }
  });
  return true;
}

template <int MostAxes, class Program>
void launch_each(const cpu_backend& cpu, const Program& program, layout& work, call_trace& trace) {
  constexpr int operands = operands_t<Program>::size;
  if constexpr (MostAxes > 1 && bytes_copied<Program> > 0) {
    if (detail::try_transpose_pixels(cpu, work, trace)) return;
  }
  if constexpr (copies_rearranged<Program>) {
    if (detail::try_copy_intervals<MostAxes>(cpu, program, work, trace)) return;
  }
  if constexpr (MostAxes > 1) detail::arrange_for_panels(work);
  const cpu_panels<Program, operands, MostAxes> panels(program, work, false);
  panels.print(trace, work);
  const offsets<operands> origin = first_offsets<operands>(work);
  cpu.run_tasks(panels.tasks(), [&](index_t task) {
    panels.cover(origin, task, [&](const auto& row, int length) { detail::run_row(program, row, length); });
  });
}

/// Calls `step(i)` for each `i` below `count`. It checks nothing.
template <class Step>
void for_each_index(const cpu_backend& cpu, index_t count, const Step& step) {
  cpu.run_batches(count, cpu_tuning::task, step);
}

}  // namespace seethru::detail
