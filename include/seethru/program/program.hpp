// A source made ready for a kernel. Its leaves become numbered operands with no strides of their own, so one
// kernel serves every rank, and the kernel decides how each element is fetched.
#pragma once

#include <seethru/source/survey.hpp>

namespace seethru::detail {

template <class Origin, int Index, use How>
struct operand {
  using origin_type = Origin;
  using reference = typename Origin::reference;
  static constexpr int index = Index;
  static constexpr use how = How;

  Origin origin;

  SEETHRU_INLINE reference at(const auto& position) const { return position.element(*this); }
};

/// A position in a program: one offset for each operand.
template <int Operands>
struct offsets {
  index_t of[Operands];

  template <class Operand>
  SEETHRU_INLINE typename Operand::reference element(const Operand& leaf) const {
    return leaf.origin.at(of[Operand::index]);
  }

  SEETHRU_INLINE void advance(const offsets& step, index_t count) {
    SEETHRU_UNROLL
    for (int i = 0; i < Operands; ++i) of[i] += count * step.of[i];
  }
  SEETHRU_INLINE offsets after(const offsets& step, index_t count) const {
    offsets moved = *this;
    moved.advance(step, count);
    return moved;
  }
};

template <class Source>
inline constexpr int operand_count = is_table<Source> ? 0 : 1;
template <class Kind, class Function, class... Children>
inline constexpr int operand_count<node<Kind, Function, Children...>> = (operand_count<Children> + ...);

/// Whether it has a gather.
template <class Program>
inline constexpr bool looks_up = is_table<Program>;

template <class Kind, class Function, class... Children>
inline constexpr bool looks_up<node<Kind, Function, Children...>> =
    !Kind::rearranges && (looks_up<Children> || ...);

/// A `leaf_list` of a program's operands.
template <class Program>
struct operands_of : std::type_identity<leaf_list<>> {};
template <class Origin, int Index, use How>
struct operands_of<operand<Origin, Index, How>> : std::type_identity<leaf_list<operand<Origin, Index, How>>> {
};
template <class Kind, class Function, class... Children>
struct operands_of<node<Kind, Function, Children...>>
    : std::type_identity<decltype((typename operands_of<Children>::type{} + ...))> {};

template <class Program>
using operands_t = typename operands_of<Program>::type;

/// The operand of a program that has that number.
template <int Index, std::size_t Child = 0, class Program>
SEETHRU_INLINE const auto& operand_at(const Program& program) {
  if constexpr (!is_node<Program>) {
    return program;
  } else if constexpr (constexpr int inside = operands_t<
                           std::remove_cvref_t<decltype(detail::slot_at<Child>(program.children))>>::size;
                       Index < inside) {
    return detail::operand_at<Index>(detail::slot_at<Child>(program.children));
  } else {
    return detail::operand_at<Index - inside, Child + 1>(program);
  }
}

}  // namespace seethru::detail
