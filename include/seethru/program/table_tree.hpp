// Finds memory for the levels of a tree of tables, and runs them in turn.
#pragma once

#include <seethru/program/group_tables.hpp>
#include <seethru/program/record_scratch.hpp>

namespace seethru::detail {

/// Whether a back end's `try_without_sorting` always succeeds, so that no sort need be compiled.
template <class Backend, class Operation, class Output>
inline constexpr bool never_sorts = false;

/// Calls `fill(level)`, which gives every tally of so many `tables`, and joins them. `for_entries(count,
/// step)` is the back end's `for_each_index`.
template <class Backend, class Operation, class Output, class Fill, class ForEntries>
void through_tables(const Backend& backend, table_level<Operation, Output> level, const Fill& fill,
                    const ForEntries& for_entries) {
  constexpr int fan_in = table_level<Operation, Output>::fan_in;
  index_t kept = 0;
  for (index_t tables = level.tables; tables > 1; tables = ceil_div(tables, fan_in)) kept += tables;
  const owned_memory memory = detail::scratch_for(backend, kept * level.groups, sizeof(tally_of<Operation>));
  level.tallies = reinterpret_cast<tally_of<Operation>*>(memory.get());
  fill(level);
  while (level.tables > 1) {
    const table_level<Operation, Output> above{level.op, level.output, level.groups,
                                               ceil_div(level.tables, fan_in),
                                               level.tallies + (level.tables * level.groups)};
    for_entries(above.tables * above.groups,
                join_tables<Operation, Output>{above, level.tallies, level.tables});
    level.tables = above.tables;
    level.tallies = above.tallies;
  }
}

}  // namespace seethru::detail
