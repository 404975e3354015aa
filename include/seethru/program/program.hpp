// A source made ready for a kernel. Its leaves become numbered operands with no strides of their own, so one
// kernel serves every rank, and the kernel decides how each element is fetched.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <seethru/source/survey.hpp>

namespace seethru::detail {

template <class Origin, int Index, use How>
struct operand {
  using origin_type = Origin;
  using reference = typename Origin::reference;
  static constexpr int index = Index;
  static constexpr use how = How;

  Origin origin;

  template <class Position>
  SEETHRU_INLINE reference at(const Position& position) const {
    return position.element(*this);
  }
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

/// Makes users' functions and iterators be called through `Site`.
template <class Site>
struct siting {
  static no_function on_function(no_function f) { return f; }
  template <class F>
  static function<F, Site> on_function(const function<F>& f) {
    return {f.callable};
  }

  template <class Origin>
  static auto on_origin(const Origin& origin) {
    if constexpr (is_foreign<Origin>) {
      return foreign<std::remove_cvref_t<decltype(*origin.iterator)>, Site>{origin.iterator};
    } else if constexpr (is_unravelled<Origin>) {
      const auto inner = on_leaf<use::any>(origin.inner);
      return unravelled<decltype(inner.origin), decltype(origin.extents)::size()>{inner, origin.extents,
                                                                                  origin.inner_extents};
    } else {
      return origin;
    }
  }

  template <use How, class Origin, class Stride>
  static auto on_leaf(const leaf<Origin, Stride>& old) {
    return leaf<decltype(on_origin(old.origin)), Stride>{on_origin(old.origin), old.offset, old.stride};
  }

  template <use How, class Source>
  static auto on_table(const table<Source>& old) {
    return table<decltype(on_source<How>(old.source))>{on_source<How>(old.source), old.size};
  }

  template <use How, class Source>
  static auto on_source(const Source& source) {
    return detail::rewrite<How>(source, siting{});
  }
};

template <class Source>
inline constexpr int operand_count = is_table<Source> ? 0 : 1;
template <class Kind, class Function, class... Children>
inline constexpr int operand_count<node<Kind, Function, Children...>> = (operand_count<Children> + ...);

/// With `Straight`, the layout has turned each unravelled leaf into plain strides on the origin under it.
template <class Site, bool Straight>
struct compiler {
  template <use How, int First, class Origin, class Stride>
  static auto compile(const leaf<Origin, Stride>& source) {
    if constexpr (Straight && is_unravelled<Origin>) {
      return compile<How, First>(leaf<innermost_t<Origin>>{detail::innermost_origin(source.origin)});
    } else {
      return operand<decltype(siting<Site>::on_origin(source.origin)), First, How>{
          siting<Site>::on_origin(source.origin)};
    }
  }

  template <use How, int First, class Source>
  static auto compile(const table<Source>& source) {
    return siting<Site>::template on_table<How>(source);
  }

  template <use How, int First, class Kind, class Function, class... Children>
  static auto compile(const node<Kind, Function, Children...>& parent) {
    return compile_children<How, First>(parent, std::index_sequence_for<Children...>{});
  }

  template <use How, int First, class Kind, class Function, class... Children, std::size_t... Is>
  static auto compile_children(const node<Kind, Function, Children...>& parent,
                               std::index_sequence<Is...> /*indices*/) {
    using before = node<Kind, Function, Children...>;
    return detail::make_node<typename Kind::template under<How>>(
        siting<Site>::on_function(parent.function),
        compile<before::template use_of<Is, How>, First + operands_before<Children...>(Is)>(
            detail::slot_at<Is>(parent.children))...);
  }

  template <class... Children>
  static consteval int operands_before(std::size_t child) {
    int count = 0;
    std::size_t k = 0;
    ((count += k++ < child ? operand_count<Children> : 0), ...);
    return count;
  }
};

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

}  // namespace seethru::detail
