// One thread's table of tallies, in memory that it does not own.
#pragma once

#include <bit>
#include <utility>

#include <seethru/backend/cpu/executor.hpp>
#include <seethru/meta/room_for.hpp>
#include <seethru/reducer/tallying.hpp>
#include <seethru/tuning/cpu.hpp>

namespace seethru::detail {

/// For any operation. To bound the error of a float sum, an entry that has taken `fold_length` partials moves
/// to a list, and that list goes through the table again.
template <class Operation>
class cpu_table {
  using partial = typename tallying<Operation>::partial;

  struct entry {
    room_for<partial> total;
    std::uint32_t number;  ///< In the table, of the partials that it has taken. In the list, of its group.
  };

 public:
  static index_t bytes_for(index_t groups, index_t elements) {
    return ((2 * groups) + ceil_div(elements, cpu_tuning::fold_length - 1)) *
           static_cast<index_t>(sizeof(entry));
  }

  cpu_table(const tallying<Operation>& op, void* memory, index_t groups)
      : op_(op), table_(static_cast<entry*>(memory)), list_(table_ + groups), list_end_(list_) {
    cpu_backend::zero(table_, groups * sizeof(entry));
  }

  void prefetch(index_t group) const { __builtin_prefetch(table_ + group); }

  void add(index_t group, const partial& next) {
    entry& own = table_[group];
    own.total.emplace(own.number == 0 ? next : op_.combine(*own.total, next));
    if (++own.number == cpu_tuning::fold_length) [[unlikely]]
      move_to_list(group);
  }

  /// Calls `give(group, total)` for each group.
  void finish(const auto& give) {
    const index_t groups = list_ - table_;
    while (list_end_ != list_) {
      for (index_t group = 0; group < groups; ++group) {
        if (table_[group].number > 0) move_to_list(group);
      }
      // The new list grows more slowly than the old one is read.
      for (const entry *next = list_, *end = std::exchange(list_end_, list_); next != end; ++next)
        add(next->number, *next->total);
    }
    for (index_t group = 0; group < groups; ++group) {
      tally_of<Operation> total;
      if (table_[group].number > 0) total.emplace(*table_[group].total);
      give(group, total);
    }
  }

 private:
  void move_to_list(index_t group) {
    ::new (static_cast<void*>(list_end_++)) entry{table_[group].total, static_cast<std::uint32_t>(group)};
    table_[group].number = 0;
  }

  tallying<Operation> op_;
  entry* table_;
  entry* list_;
  entry* list_end_;
};

/// For sums of integers, which are exact, and of floats, which are accurate enough in `double`. A group has
/// members if its sum has changed, so a flag is set only where an addition leaves the first value.
template <class Operation>
  requires Operation::adds && (!Operation::counts) &&
           (std::integral<typename Operation::partial> || std::same_as<typename Operation::partial, float>)
class cpu_table<Operation> {
  using partial = typename Operation::partial;
  using sum = std::conditional_t<std::integral<partial>, partial, double>;
  enum class flag : bool {};  ///< A type of its own, so that storing one is known to change nothing else.

 public:
  static index_t bytes_for(index_t groups, index_t /*elements*/) {
    return groups * static_cast<index_t>(sizeof(sum) + sizeof(flag));
  }

  cpu_table(const tallying<Operation>& /*op*/, void* memory, index_t groups)
      : sums_(static_cast<sum*>(memory)),
        have_members_(reinterpret_cast<flag*>(sums_ + groups)),
        groups_(groups) {
    for (index_t group = 0; group < groups; ++group) sums_[group] = untouched;
    cpu_backend::zero(have_members_, groups * sizeof(flag));
  }

  void prefetch(index_t group) const { __builtin_prefetch(sums_ + group); }

  void add(index_t group, partial next) {
    sums_[group] += next;
    if (is_untouched(sums_[group])) [[unlikely]]
      have_members_[group] = flag{true};
  }

  void finish(const auto& give) const {
    for (index_t group = 0; group < groups_; ++group) {
      tally_of<Operation> total;
      if (!is_untouched(sums_[group]) || have_members_[group] == flag{true})
        total.emplace(static_cast<partial>(sums_[group]));
      give(group, total);
    }
  }

 private:
  /// Adding -0 changes no number, where +0 would change -0.
  static constexpr auto untouched = static_cast<sum>(-0.0);

  static bool is_untouched(sum total) {
    if constexpr (std::integral<sum>) {
      return total == untouched;
    } else {
      return std::bit_cast<std::uint64_t>(total) == std::bit_cast<std::uint64_t>(untouched);
    }
  }

  sum* sums_;
  flag* have_members_;
  index_t groups_;
};

}  // namespace seethru::detail
