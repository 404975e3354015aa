// A tile of groups of one length: several whole ones, or part of one.
#pragma once

#include <seethru/gpu/block/record_tile.hpp>
#include <seethru/program/sort_groups.hpp>

namespace seethru::detail {

/// Its slots start at 0. They are also `Pieces` for `block_sort`.
struct even_tile : slot_range {
  divisor<std::uint32_t> length;  ///< Of each piece.
  index_t first;                  ///< The index, group and rank of slot 0.
  index_t group;
  index_t rank;

  /// That of this block, where each has so many whole groups.
  SEETHRU_DEVICE static even_tile of_rows(const thread_block auto& block, const dense_groups& groups,
                                          int rows, const divisor<std::uint32_t>& row_length) {
    const index_t group = block.index() * rows;
    return {{0, static_cast<int>(smaller(groups.count - group, rows) * groups.length)},
            row_length,
            group * groups.length,
            group,
            0};
  }

  SEETHRU_DEVICE int piece_length() const { return static_cast<int>(length.value()); }
  SEETHRU_DEVICE int number_of(int slot) const { return static_cast<int>(length.quotient(slot)); }
  SEETHRU_DEVICE slot_range piece_of(int slot) const {
    const int start = number_of(slot) * piece_length();
    return {start, smaller(start + piece_length(), end)};
  }
  SEETHRU_DEVICE unsigned heads_from(int slot) const {
    unsigned heads = 0;
    SEETHRU_NO_UNROLL
    for (int k = piece_of(slot).end - slot; k < 32; k += piece_length()) heads |= 1U << k;
    return heads;
  }

  /// Each slot gets `read(place)`.
  template <int Items, class Skew, class Groups, class Record, class Read>
  SEETHRU_DEVICE void load(const thread_block auto& block, const Groups& groups,
                           const record_array<Record>& to, const Read& read) const {
    if (groups.is_dense()) {
      return detail::load_records<Items, Skew>(
          block, to, slot_range{0, end}, first,
          [&](int slot, index_t index) { return read(place(slot, index)); });
    }
    SEETHRU_UNROLL_BY_FOUR
    for (int slot = block.thread(); slot < end; slot += block.size())
      to.set(Skew::of(slot), read(place(slot, groups.position(first + slot))));
  }

  /// Gives each slot's record to `job.write`.
  template <int Items, class Skew, class Groups, class Record, class Job>
  SEETHRU_DEVICE void store(const thread_block auto& block, const Groups& groups,
                            const record_array<Record>& from, const Job& job) const {
    if (groups.is_dense()) {
      return detail::store_records<Items, Skew>(
          block, from, slot_range{0, end}, first,
          [&](int slot, index_t index, const Record& x) { job.write(place(slot, index), x); });
    }
    SEETHRU_NO_UNROLL
    for (int slot = block.thread(); slot < end; slot += block.size())
      job.write(place(slot, groups.position(first + slot)), from.get(Skew::of(slot)));
  }

 private:
  SEETHRU_DEVICE sort_place place(int slot, index_t position) const {
    return {position, group + number_of(slot), rank + (slot - piece_of(slot).begin)};
  }
};

}  // namespace seethru::detail
