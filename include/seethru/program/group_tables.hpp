// Tables with a tally for each group. Each stretch of the input fills one, and they are joined in order, by a
// tree whose shape depends only on their number.
#pragma once

#include <seethru/program/actions.hpp>
#include <seethru/reducer/tallying.hpp>

namespace seethru::detail {

/// Whether an operation's tallies may be kept in tables.
template <class Operation>
concept suits_tables = plain_bytes<typename tallying<Operation>::partial> &&
                       sizeof(tally_of<Operation>) <= 128 && alignof(tally_of<Operation>) <= 16;

/// The root of a program whose children are indices, and the elements that those may leave out.
struct indexed_kind : plain_kind<indexed_kind> {
  template <class Function, class... References>
  using reference = done;

  template <class Function, class... References>
  SEETHRU_FN static constexpr use use_of(std::size_t child, use /*how*/) {
    return child == 0 ? use::read : use::read_if;
  }
};

/// The two sides of such a program.
template <class Program, class Position>
SEETHRU_INLINE index_t index_at(const Program& program, const Position& position) {
  return detail::to_index(detail::read(detail::slot_at<0>(program.children), position));
}

SEETHRU_ANY_CALLEE
template <class Program, class Position>
SEETHRU_INLINE decltype(auto) element_at(const Program& program, const Position& position) {
  return detail::read(detail::slot_at<1>(program.children), position);
}

/// One level of the tree. The last has a single table, which is the `output`.
template <class Operation, class Output>
struct table_level {
  static constexpr int fan_in = 16;  ///< It bounds the error of a float sum.

  tallying<Operation> op;
  Output output;
  index_t groups;
  index_t tables;
  tally_of<Operation>* tallies;

  SEETHRU_INLINE void give(index_t table, index_t group, const tally_of<Operation>& tally) const {
    if (tables == 1) return output(group, tally);
    ::new (static_cast<void*>(tallies + (table * groups) + group)) tally_of<Operation>(tally);
  }
};

template <class Operation, class Output>
struct join_tables {
  using level = table_level<Operation, Output>;

  level to;
  const tally_of<Operation>* from;
  index_t from_tables;

  SEETHRU_INLINE void operator()(index_t entry) const {
    const index_t table = entry / to.groups;
    const index_t group = entry % to.groups;
    tally_of<Operation> tally;
    SEETHRU_UNROLL_BY_FOUR
    for (index_t k = table * level::fan_in; k < smaller((table + 1) * level::fan_in, from_tables); ++k)
      detail::append(to.op, tally, tally_of<Operation>(from[(k * to.groups) + group]));
    to.give(table, group, tally);
  }
};

}  // namespace seethru::detail
