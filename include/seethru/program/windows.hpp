// Turns a program over sliding windows back into the source that they slide over.
#pragma once

#include <seethru/program/actions.hpp>
#include <seethru/program/program.hpp>
#include <seethru/program/rearranged.hpp>
#include <seethru/reducer/reducer.hpp>
#include <seethru/source/traverse.hpp>
#include <seethru/source/windows.hpp>

namespace seethru::detail {

template <class Program, class Operation, class Output>
concept reduces_windows =
    has_windows<Program> && !std::is_same_v<Output, constructed_at> &&
    suits_staging<source_value_t<Program>> && suits_staging<typename Operation::partial> &&
    alignof(typename Operation::partial) <= 16;

/// For each operand, whether its elements depend on their position.
template <class... Operands>
constexpr array<bool, sizeof...(Operands)> varying_operands(leaf_list<Operands...> /*operands*/) {
  return {{!is_constant<typename Operands::origin_type>...}};
}

/// Makes a program's operands leaves again. They move alike, so the first one's offset serves as the position
/// of all.
template <class Layout>
struct as_flat_source : leaf_rewriter {
  const Layout& work;

  template <use Ignored, class Origin, int Index, use How>
  auto on_leaf(const operand<Origin, Index, How>& old) const {
    const index_t lead = work.operands[Index].offset - work.operands[0].offset;
    if constexpr (is_rearranged<Origin>) {
      auto moved = old.origin.node;
      detail::slot_at<0>(moved.children).offset = lead;
      return moved;
    } else {
      return leaf<Origin>{old.origin, lead};
    }
  }
};

/// Windows of an array give that array, which is quicker to load than a function of it.
template <class Program, class Layout>
auto windowed_source(const Program& program, const Layout& work) {
  if constexpr (is_windows<Program>) {
    return detail::rewrite<use::read>(detail::slot_at<0>(program.children), as_flat_source<Layout>{{}, work});
  } else {
    return detail::rewrite<use::read>(program, as_flat_source<Layout>{{}, work});
  }
}

}  // namespace seethru::detail
