// From a source to a program, on the host.
#pragma once

#include <seethru/program/program.hpp>
#include <seethru/program/rearranged.hpp>
#include <seethru/source/traverse.hpp>

namespace seethru::detail {

/// Makes users' functions and iterators be called through `Site`.
template <class Site>
struct siting {
  template <class Rule>
  static Rule on_function(const Rule& rule) {
    return rule;
  }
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

/// Makes operands take plain offsets.
struct as_leaves : leaf_rewriter {
  template <use Ignored, class Origin, int Index, use How>
  static leaf<Origin> on_leaf(const operand<Origin, Index, How>& old) {
    return {old.origin};
  }
};

/// A rearrangement becomes one operand. With `Straight`, the layout has turned each unravelled leaf into
/// plain strides on the origin under it.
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
    if constexpr (Kind::rearranges) {
      const auto counted = compile_children<How, First>(parent, std::index_sequence_for<Children...>{});
      const auto flat = detail::rewrite<use::any>(counted, as_leaves{});
      return operand<rearranged<std::remove_const_t<decltype(flat)>>, First, How>{{flat}};
    } else {
      return compile_children<How, First>(parent, std::index_sequence_for<Children...>{});
    }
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

/// Numbers operands from 0 again.
template <int First>
struct renumbering : leaf_rewriter {
  template <use Ignored, class Origin, int Index, use How>
  static operand<Origin, Index - First, How> on_leaf(const operand<Origin, Index, How>& old) {
    return {old.origin};
  }
};

template <class First, class... Others>
constexpr int first_operand(leaf_list<First, Others...> /*operands*/) {
  return First::index;
}

}  // namespace seethru::detail
