// Reduces by index where the groups are few. Each block fills one table from its stretch of the input.
#pragma once

#include <seethru/gpu/block/group_tables.hpp>
#include <seethru/gpu/warp/tile_loader.hpp>
#include <seethru/program/group_tables.hpp>

namespace seethru::detail {

/// Made by `plan_group_tables`.
struct group_tables_plan {
  int tables = 0;  ///< In each block's shared memory; 0 if they do not fit.
  int share = 0;   ///< Elements for each thread.
};

/// The loader's program is an `indexed_kind`. Where order matters, its vectors have one element.
template <class Loader, class Operation, class Output>
struct group_tables_kernel : group_tables_plan {
  static constexpr int resident_blocks =
      sizeof(tally_of<Operation>) > 32 ? kernel_tuning::large_total_blocks : kernel_tuning::table_blocks;
  using tables_type = shared_tables<tallying<Operation>>;

  Loader loader;
  index_t size;
  table_level<Operation, Output> level;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const auto groups = static_cast<int>(level.groups);
    const tables_type own(block, block.shared(), groups, tables);
    const int length = share * block.warp_size();
    const index_t base =
        ((block.index() * detail::warp_count(block)) + detail::shared_warp_of(block)) * length;
    const tile_range range{base, 0, static_cast<int>(clamped(size - base, 0, length))};

    loader.for_rounds(block, range, [&]<lane_vector Vector>(const Vector& vector) {
      SEETHRU_UNROLL
      for (int k = 0; k < Vector::size; ++k) {
        const index_t group = vector.has(k) ? detail::index_at(loader.program, vector.at(k)) : -1;
        tally_of<Operation> mine;
        if (is_within<index_t>(group, groups))
          mine.emplace(
              level.op.lift(detail::element_at(loader.program, vector.at(k)), base + vector.first + k));
        own.add(block, level.op, mine ? static_cast<int>(group) : groups, mine);
      }
    });
    own.join(block, level.op,
             [&](int group, const tally_of<Operation>& tally) { level.give(block.index(), group, tally); });
  }
};

}  // namespace seethru::detail
