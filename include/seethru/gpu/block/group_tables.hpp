// Tables of tallies in shared memory, which need no atomics. No two warps share one, and lanes that do take
// their turns in lane order, so a result depends only on the data.
#pragma once

#include <seethru/gpu/warp/match.hpp>
#include <seethru/program/records.hpp>
#include <seethru/reducer/totals.hpp>

namespace seethru::detail {

/// The whole block must come to each member, but only a whole warp to `add`.
template <combining Operation>
class shared_tables {
  using partial = typename Operation::partial;
  static constexpr int words = (sizeof(partial) + 3) / 4;

 public:
  static constexpr int entry_bytes = (4 * words) + 1;
  static constexpr int most_groups = 4095;

  /// There is room for so many `tables`: a power of two, from one for each warp to one for each thread.
  SEETHRU_DEVICE shared_tables(const thread_block auto& block, unsigned char* memory, int groups, int tables)
      : words_(reinterpret_cast<std::uint32_t*>(memory)),
        flags_(memory + (4 * words * groups * tables)),
        entries_(groups * tables),
        groups_(groups),
        copies_(Operation::commutes ? tables / detail::warp_count(block) : 1),
        own_(first_entry((detail::warp_of(block) * copies_) + (block.thread() & (copies_ - 1)))),
        sharers_(detail::warp_match<6>(block, block.thread() & (copies_ - 1))) {
    for (int entry = block.thread(); entry < entries_; entry += block.size()) flags_[entry] = 0;
    block.barrier();
  }

  /// Appends each lane's total to its `group`. A lane with none passes the number of groups.
  SEETHRU_DEVICE void add(const thread_block auto& block, const Operation& op, int group,
                          total_of<Operation> mine) const {
    const bool are_shared = copies_ < block.warp_size();
    if (are_shared) gather_peers(block, op, group, mine);
    if (mine) append(op, own_ + (group * copies_), *mine);
    if (are_shared) block.warp_barrier();
  }

  /// Joins the tables in order, and calls `give(group, total)` for each group.
  SEETHRU_DEVICE void join(const thread_block auto& block, const Operation& op, const auto& give) const {
    block.barrier();
    SEETHRU_NO_UNROLL
    for (int pairs = detail::warp_count(block) * copies_ / 2, apart = 1; pairs > 0; pairs /= 2, apart *= 2) {
      SEETHRU_NO_UNROLL
      for (int item = block.thread(); item < pairs * groups_; item += block.size()) {
        const int table = 2 * apart * (item & (pairs - 1));
        const int place = (item >> lowest_bit(pairs)) * copies_;
        if (const auto later = total_at(first_entry(table + apart) + place))
          append(op, first_entry(table) + place, *later);
      }
      block.barrier();
    }
    for (int group = block.thread(); group < groups_; group += block.size())
      give(group, total_at(group * copies_));
  }

 private:
  /// A warp's tables are interleaved, so that its lanes use different banks.
  SEETHRU_DEVICE int first_entry(int table) const {
    return ((table & -copies_) * groups_) + (table & (copies_ - 1));
  }

  /// Of the lanes that have one entry in common, the first gets the total of all, and the others none.
  SEETHRU_DEVICE void gather_peers(const thread_block auto& block, const Operation& op, int group,
                                   total_of<Operation>& mine) const {
    auto peers = detail::warp_match<4>(block, group);
    if (groups_ >= 16) peers &= detail::warp_match<4>(block, group, 4);
    if (groups_ >= 256) peers &= detail::warp_match<4>(block, group, 8);
    peers &= static_cast<decltype(peers)>(mine ? sharers_ : 0);

    // Each turn doubles the number of later peers whose totals a lane has taken.
    const int lane = detail::lane_of(block);
    const auto later = peers >> lane >> 1;
    SEETHRU_NO_UNROLL
    for (int next = later != 0 ? lane + 1 + lowest_bit(later) : -1; block.ballot(next >= 0) != 0;) {
      const total_of<Operation> theirs = detail::from_lane(block, mine, next);
      const int after = detail::from_lane(block, next, next);
      if (next < 0) continue;
      detail::append(op, mine, theirs);
      next = after;
    }
    if ((peers >> lane << lane) != peers) mine.reset();
  }

  /// A partial's words lie far apart, so that neighbouring entries use different banks whatever its size.
  SEETHRU_DEVICE total_of<Operation> total_at(int entry) const {
    total_of<Operation> total;
    if (flags_[entry] == 0) return total;
    std::uint32_t parts[words];
    SEETHRU_UNROLL
    for (int w = 0; w < words; ++w) parts[w] = words_[(w * entries_) + entry];
    plain<partial> bytes;
    detail::copy_bytes(&bytes, parts, sizeof(partial));
    total.emplace(*bytes);
    return total;
  }

  SEETHRU_DEVICE void append(const Operation& op, int entry, const partial& next) const {
    total_of<Operation> total = total_at(entry);
    if (!total) flags_[entry] = 1;
    detail::append(op, total, next);
    std::uint32_t parts[words] = {};
    detail::copy_bytes(parts, detail::address_of(*total), sizeof(partial));
    SEETHRU_UNROLL
    for (int w = 0; w < words; ++w) words_[(w * entries_) + entry] = parts[w];
  }

  std::uint32_t* words_;
  unsigned char* flags_;  ///< Whether each entry has a partial.
  int entries_;
  int groups_;
  int copies_;             ///< Tables for each warp.
  int own_;                ///< This thread's table's first entry.
  std::uint64_t sharers_;  ///< The lanes that use it.
};

}  // namespace seethru::detail
