// Reduces by index on the CPU without sorting. Each stretch of the input fills one table. Where there are
// fewer stretches than threads, each thread takes a slice of the groups, which changes no result.
#pragma once

#include <seethru/cpu/group_table.hpp>
#include <seethru/cpu/row_loader.hpp>
#include <seethru/program/sort_groups.hpp>
#include <seethru/program/table_tree.hpp>

namespace seethru::detail {

/// Adds the elements of a row whose groups are among `wanted`. The first is at `position`. Unless
/// it `lists_first`, those start at group 0.
template <class Program, class Row, class Operation>
SEETHRU_NO_INLINE void add_to_table(const Program& program, const Row row, index_t position, int length,
                                    const tallying<Operation>& op, index_range wanted, bool lists_first,
                                    cpu_table<Operation>& table) {
  cpu_table<Operation> own = table;  // so that it stays in registers
  const auto add = [&](int k, index_t place) {
    own.add(place, op.lift(detail::element_at(program, row.at(k)), position + k));
  };

  if (lists_first) {
    // This loop has no branch to guess, and the next can ask for its entries ahead.
    struct {
      int k;
      std::uint32_t place;
    } listed[cpu_tuning::scan_piece];
    int count = 0;
    for (int k = 0; k < length; ++k) {
      const auto place = static_cast<index_t>(
          static_cast<std::uint64_t>(detail::index_at(program, row.at(k))) - wanted.first);
      listed[count] = {k, static_cast<std::uint32_t>(place)};
      count += is_within(place, wanted.length) ? 1 : 0;
    }
    for (int i = 0; i < count; ++i) {
      own.prefetch(listed[smaller(i + cpu_tuning::entries_ahead, count - 1)].place);
      add(listed[i].k, listed[i].place);
    }
  } else {
    for (int k = 0; k < length; ++k) {
      if (const index_t group = detail::index_at(program, row.at(k)); is_within(group, wanted.length))
        add(k, group);
    }
  }
  detail::replace(table, own);
}

/// The loader's program is an `indexed_kind`, and has some elements. Returns the method's name,
/// or null if it has done nothing.
template <class Loader, suits_tables Operation, class Output>
const char* try_without_sorting(const cpu_backend& cpu, const Loader& loader, index_t size,
                                const Operation& op, index_t groups, const Output& output) {
  using table = cpu_table<Operation>;
  using level = table_level<Operation, Output>;

  // Long stretches repay their tables best, but threads need several. Powers of two share out evenly.
  const index_t wanted = clamped(size / cpu_tuning::wanted_tables, cpu_tuning::fewest_per_entry * groups,
                                 cpu_tuning::most_per_entry * groups);
  const index_t stretch = ceil_div(
      size, power_of_two_up_to(clamped(size / clamped(wanted, cpu_tuning::task, 1 << 29), 1, 1 << 30)));
  const index_t stretches = ceil_div(size, stretch);
  if (table::bytes_for(groups, 0) > (cpu_tuning::table_bytes_per_element * size) + (1 << 20) ||
      groups > size + cpu_tuning::task)
    return nullptr;

  const index_t threads = clamped(size / cpu_tuning::task, 1, cpu.threads());
  const index_t slice =
      ceil_div(groups, clamped(threads / stretches, 1, ceil_div(groups, cpu_tuning::task / 8)));
  const index_t slices = ceil_div(groups, slice);
  const index_t tasks = stretches * slices;
  const index_t workers = smaller(threads, tasks);
  const index_t bytes =
      (table::bytes_for(slice, stretch) | 127) + 1;  // which keeps threads off each other's lines
  const owned_memory memory = detail::scratch_for(cpu, workers, bytes);
  const bool lists_first = slices > 1 || bytes > cpu_tuning::cached_table_bytes;

  const auto fill = [&](const level& first) {
    cpu.run_tasks(workers, [&](index_t worker) {
      for (index_t task = worker * tasks / workers; task < (worker + 1) * tasks / workers; ++task) {
        const index_t base = task / slices * stretch;
        const index_range own_groups{task % slices * slice, smaller(slice, groups - (task % slices * slice))};
        table own(first.op, memory.get() + (worker * bytes), own_groups.length);
        loader.for_rows({base, 0, static_cast<int>(smaller(stretch, size - base))},
                        [&](const auto& row, int start, int length) {
                          detail::add_to_table(loader.program, row, base + start, length, first.op,
                                               own_groups, lists_first, own);
                        });
        own.finish([&](index_t place, const tally_of<Operation>& tally) {
          first.give(task / slices, own_groups.first + place, tally);
        });
      }
    });
  };
  detail::through_tables(cpu, level{{op}, output, groups, stretches, nullptr}, fill,
                         [&](index_t count, const auto& step) {
                           cpu.run_batches(count, cpu_tuning::task / level::fan_in, step);
                         });
  return "tables";
}

}  // namespace seethru::detail
