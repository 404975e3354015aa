// Runs scans, selections, and reductions of runs and segments on the CPU. Threads take tiles by turns, and
// each is still in cache when it is finished. A thread starts its next tile first, so it seldom waits.
#pragma once

#include <seethru/backend/scratch.hpp>
#include <seethru/cpu/head_flags.hpp>
#include <seethru/platform/host_threads.hpp>

namespace seethru::detail {

template <class Operation>
struct joining_aggregates {
  using partial = aggregate<Operation>;
  const Operation& op;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE partial combine(partial a, const partial& b) const {
    a.extend(op, b);
    return a;
  }
};

/// For each tile, calls `start(tile_number, State&)`, which returns its aggregate, and later
/// `finish(tile_number, State&, the aggregate of all earlier tiles)`.
template <class State, class Operation, class Start, class Finish>
void run_tiles(const cpu_backend& cpu, const Operation& op, index_t items, const Start& start,
               const Finish& finish) {
  struct posted {
    aggregate<Operation> value;
    thread_flag is_ready;
  };
  const index_t tiles = larger(ceil_div(items, cpu_tuning::task), 1);
  const scratch_array<posted> aggregates(cpu, tiles > 1 ? tiles : 0);
  const auto start_and_post = [&](index_t number, State& state) {
    const aggregate<Operation> own = start(tile_number{number, tiles, cpu_tuning::task}, state);
    if (tiles == 1) return;
    aggregates[number].value = own;
    aggregates[number].is_ready.raise();
  };
  index_t taken = 0;
  cpu.run_tasks(tiles > 1 ? smaller(tiles, cpu.threads()) : 1, [&](index_t /*thread*/) {
    // Each thread joins all aggregates itself, and all in the same way.
    cascade<joining_aggregates<Operation>, 4> earlier;
    index_t joined = 0;
    State states[2];
    for (index_t turn = 0, last = -1; last < tiles; turn ^= 1) {
      const index_t number = tiles > 1 ? count_up(taken) : turn;
      if (number < tiles) start_and_post(number, states[turn]);
      for (; joined < last; ++joined) {
        aggregates[joined].is_ready.await();
        earlier.add({op}, aggregates[joined].value);
      }
      if (last >= 0)
        finish(tile_number{last, tiles, cpu_tuning::task}, states[turn ^ 1],
               last > 0 ? *decltype(earlier)(earlier).total({op}) : aggregate<Operation>());
      last = number;
    }
  });
}

template <class Operation>
struct flagged_tile {
  tile_range range;
  tile_flags flags;
  head_count found;
  aggregate<Operation> own;
};

/// `reader`, unless it is null, totals what follows each tile's last head. Then come `finish(flagged_tile,
/// the aggregate of all earlier tiles)`, and in the end `conclude(the aggregate of all)`.
template <head_rule Heads, class Operation, class Reader>
void run_flagged(const cpu_backend& cpu, const Heads& heads, const Operation& op, const Reader& reader,
                 const auto& finish, const auto& conclude) {
  const auto start_tile = [&](const tile_number& which, flagged_tile<Operation>& tile) {
    const auto range = heads.tile(which);
    tile.range = {range.base, range.begin, range.end};
    if constexpr (Heads::has_heads) tile.flags.set(heads, range);
    tile.found = Heads::has_heads ? tile.flags.count(range) : head_count{0, 0};
    tile.own.heads = tile.found.count;
    if constexpr (!std::is_null_pointer_v<Reader>)
      tile.own.open = reader.fold(op, {range.base, tile.found.last, range.end});
    return tile.own;
  };
  const auto finish_tile = [&](const tile_number& which, const auto& tile, aggregate<Operation> earlier) {
    finish(tile, earlier);
    if (which.number + 1 < which.tiles) return;
    earlier.extend(op, tile.own);
    conclude(earlier);
  };
  detail::run_tiles<flagged_tile<Operation>>(cpu, op, heads.items(), start_tile, finish_tile);
}

/// Where there are many rows, a thread takes whole ones, and reads them once.
bool try_whole_rows(const cpu_backend& cpu, const row_heads& rows, const auto& op, const auto& form,
                    const auto& writer) {
  const auto length = static_cast<index_t>(rows.length.value());
  if (length > (1 << 24) || (rows.size / length < cpu_tuning::many_rows && length > cpu_tuning::task))
    return false;
  const index_t each = ceil_div(cpu_tuning::task, length) * length;
  cpu.run_tasks(ceil_div(rows.size, each), [&](index_t task) {
    const auto next_end = [step = static_cast<int>(length), end = 0]() mutable { return end += step; };
    writer.scan_groups(op, form, {task * each, 0, static_cast<int>(smaller(each, rows.size - (task * each)))},
                       {}, next_end);
  });
  return true;
}

template <head_rule Heads, class Operation>
void launch_scan(const cpu_backend& cpu, const Heads& heads, const Operation& op, const auto& form,
                 const auto& reader, const auto& writer) {
  if constexpr (std::is_same_v<Heads, row_heads>) {
    if (detail::try_whole_rows(cpu, heads, op, form, writer)) return;
  }
  const auto finish = [&](const flagged_tile<Operation>& tile, const aggregate<Operation>& earlier) {
    writer.scan_groups(op, form, tile.range, earlier.open,
                       tile.flags.heads_before(Heads::has_heads ? tile.range.end : 0));
  };
  detail::run_flagged(cpu, heads, op, reader, finish, [](const auto& /*all*/) {});
}

inline single_elements shorten_rows(const cpu_backend& /*cpu*/, layout& /*flags*/) { return {}; }

template <int ListBytes, class... Compactions>
void launch_select(const cpu_backend& cpu, const head_rule auto& heads, single_elements /*span*/,
                   const auto& count, const Compactions&... moving) {
  const auto finish = [&](const flagged_tile<no_operation>& tile, const aggregate<no_operation>& earlier) {
    (detail::compact(moving, tile.flags, tile.range, tile.found.count, earlier.heads), ...);
  };
  detail::run_flagged(cpu, heads, no_operation{}, nullptr, finish,
                      [&](const auto& all) { detail::assign(count.at(0), all.heads); });
}

template <class Operation>
void launch_reduce_runs(const cpu_backend& cpu, const head_rule auto& heads, const Operation& op,
                        const auto& reader, const auto& out, index_t capacity, const auto& first_keys,
                        const auto& count) {
  // Each head ends the run before it.
  const auto finish = [&](const flagged_tile<Operation>& tile, const aggregate<Operation>& earlier) {
    if (tile.found.count == 0) return;
    detail::compact(first_keys, tile.flags, tile.range, tile.found.count, earlier.heads);
    const auto emit = [&op, out, capacity, run = earlier.heads - 1](const total_of<Operation>& total,
                                                                    bool /*may_be_first*/) mutable {
      if (total && run < capacity) detail::assign(out.at(run), op.finish(*total));
      ++run;
    };
    reader.fold_groups(op, {tile.range.base, 0, tile.found.last}, earlier.open,
                       tile.flags.heads_before(tile.range.end), emit);
  };
  const auto conclude = [&](const aggregate<Operation>& all) {
    if (all.open && all.heads <= capacity) detail::assign(out.at(all.heads - 1), op.finish(*all.open));
    detail::assign(count.at(0), all.heads);
  };
  detail::run_flagged(cpu, heads, op, reader, finish, conclude);
}

/// Only the first segment that ends in a tile can have begun earlier, so only that one waits.
template <class Offsets, class Operation>
void launch_reduce_segments(const cpu_backend& cpu, const segment_heads<Offsets>& heads, const Operation& op,
                            const auto& reader, const auto& out, const empty_t<Operation>& of_nothing) {
  struct first_segment {
    index_t segment;  ///< Negative if none ends in the tile.
    total_of<Operation> total;
  };
  const auto result_of = [&](const total_of<Operation>& total) {
    return total ? op.finish(*total) : detail::finish_empty(op, of_nothing);
  };
  const auto start = [&](const tile_number& which, first_segment& first) -> aggregate<Operation> {
    const segment_tile tile = heads.tile(which);
    first.segment = tile.segments > 0 ? tile.first_segment : -1;
    const auto next_end = [heads, tile, own = detail::stepped(heads.offsets, tile.first_segment),
                           label = index_t{0}]() mutable {
      if (label++ >= tile.segments) return INT32_MAX;
      const auto offset = [&](index_t k) { return detail::to_index(detail::read(own, k)); };
      return heads.piece(tile, 0, offset(label - 1), offset(label)).end;
    };
    const auto emit = [&first, result_of, to = detail::stepped(out, tile.first_segment), label = index_t{0}](
                          const total_of<Operation>& total, bool may_be_first) mutable {
      if (may_be_first && label == 0) {
        first.total = total;
      } else {
        detail::assign(to.at(label), result_of(total));
      }
      ++label;
    };
    return {reader.fold_groups(op, tile, {}, next_end, emit), tile.segments > 0 ? 1 : 0};
  };
  const auto finish = [&](tile_number /*which*/, const first_segment& first, aggregate<Operation> earlier) {
    if (first.segment < 0) return;
    detail::append(op, earlier.open, first.total);
    detail::assign(out.at(first.segment), result_of(earlier.open));
  };
  detail::run_tiles<first_segment>(cpu, op, heads.items(), start, finish);
}

}  // namespace seethru::detail
