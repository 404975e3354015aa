// The program of `transform_groups`: it assigns to the output a map over the input and one more operand,
// which stands for the result of the element's group.
#pragma once

#include <seethru/program/actions.hpp>
#include <seethru/source/origins.hpp>

namespace seethru::detail {

/// The origin of that operand. Only a `beside_result` position can read it.
template <class Result>
struct group_result : placeless {
  using reference = const Result&;
};

template <class Origin>
inline constexpr bool is_group_result = false;
template <class Result>
inline constexpr bool is_group_result<group_result<Result>> = true;

/// Any kind of position, together with its group's result.
template <class Position, class Result>
struct beside_result {
  Position inner;
  const Result& result;

  template <class Operand>
  SEETHRU_INLINE typename Operand::reference element([[maybe_unused]] const Operand& leaf) const {
    if constexpr (is_group_result<typename Operand::origin_type>) {
      return result;
    } else {
      return inner.element(leaf);
    }
  }
};

/// Such a program, for the elements of one group.
template <class Program, class Result>
struct given_result {
  const Program& program;
  const Result& result;

  template <class Position>
  SEETHRU_INLINE void at(const Position& position) const {
    program.at(beside_result<Position, Result>{position, result});
  }
};

/// The part of such a program that is reduced.
template <class Program>
SEETHRU_INLINE const auto& reduced_part(const Program& program) {
  return detail::slot_at<0>(detail::input_of(program).children);
}

template <class Program>
using reduced_part_t = std::remove_cvref_t<decltype(detail::reduced_part(std::declval<const Program&>()))>;

}  // namespace seethru::detail
