// The parts of a pass in order, which every scan, selection and reduction of runs or segments is. Positions
// are cut into tiles. A head is a flagged position: the first of a group, or one that is selected.
#pragma once

#include <seethru/meta/bounds.hpp>
#include <seethru/reducer/totals.hpp>

namespace seethru::detail {

/// Positions `begin` up to `end`, counted from their tile's first, which is `base`.
struct tile_range {
  index_t base;
  int begin;
  int end;
};

/// One of `tiles`, which have `size` items each.
struct tile_number {
  index_t number;
  index_t tiles;
  int size;
};

/// How many heads a range has, and the last one's position; its first position if it has none.
struct head_count {
  int count;
  int last;
};

/// What is asked of a GPU's tile loader.
/// Vectors grow to `Wanted` elements, which spares work between lanes but does not suit stores, and never
/// pass `Most`. With `Peels` its ranges are long and start anywhere, so a first short round aligns the
/// others.
template <int Wanted = 0, int Most = 32, bool Peels = false>
struct loader_style {
  static constexpr bool peels = Peels;
  static constexpr int wanted = Wanted;
  static constexpr int most = Most;
};

/// A word with `count` bits set, or as near as can be.
SEETHRU_INLINE constexpr unsigned low_bits(int count) {
  if (count <= 0) return 0;
  return count < 32 ? (1U << count) - 1 : ~0U;
}

/// All that later positions need to know of some earlier ones. `{}` stands for no positions.
template <class Operation>
struct aggregate {
  total_of<Operation> open;  ///< Of the elements from the last head on.
  index_t heads = 0;

  SEETHRU_INLINE void extend(const Operation& op, const aggregate& later) {
    if (later.heads > 0) {
      open = later.open;
    } else {
      detail::append(op, open, later.open);
    }
    heads += later.heads;
  }
};

/// For a pass that only counts heads.
struct no_operation {
  using partial = int;
};

template <>
struct aggregate<no_operation> {
  index_t heads = 0;

  aggregate() = default;
  SEETHRU_INLINE aggregate(total_of<no_operation> /*open*/, index_t count) : heads(count) {}
  SEETHRU_INLINE void extend(no_operation /*op*/, const aggregate& later) { heads += later.heads; }
};

/// These give an element's result in a scan, from the totals on each side of it. A head `starts` a group.
struct inclusive {
  template <class Operation>
  SEETHRU_INLINE auto operator()(const Operation& op, bool /*starts*/, const total_of<Operation>& /*before*/,
                                 const typename Operation::partial& after) const {
    return op.finish(after);
  }
};

template <class Empty>
struct exclusive {
  Empty of_nothing;  ///< From the operation's `empty()`.

  SEETHRU_ANY_CALLEE
  template <class Operation>
  SEETHRU_INLINE typename Operation::result operator()(const Operation& op, bool starts,
                                                       const total_of<Operation>& before,
                                                       const typename Operation::partial& /*after*/) const {
    if (starts || !before) return detail::finish_empty(op, of_nothing);
    return op.finish(*before);
  }
};

/// Says that each position stands for one element. A `divisor` in its place says for how many.
struct single_elements {
  SEETHRU_INLINE static constexpr std::uint32_t value() { return 1; }
  SEETHRU_INLINE static constexpr std::uint32_t split(std::uint32_t& /*element*/) { return 0; }
};

/// Moves the elements at heads, or all the others, to consecutive places. `In` and `Out` are flat sources.
/// Only what is moved is read, and only what fits is moved.
template <bool AtHeads, class In, class Out>
struct compaction {
  In in;
  Out out;
  index_t capacity;

  /// Where the first element of `range` that moves goes, given the heads before it.
  SEETHRU_INLINE static index_t first_place(const tile_range& range, index_t heads) {
    return AtHeads ? heads : range.base + range.begin - heads;
  }
  SEETHRU_INLINE static int moved(const tile_range& range, int heads) {
    return AtHeads ? heads : range.end - range.begin - heads;
  }
};

}  // namespace seethru::detail
