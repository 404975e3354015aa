// The two ways to go through a source's tree: `rewrite` and `visit`.
#pragma once

#include <seethru/source/node.hpp>

namespace seethru::detail {

/// The base of rewriters that change only leaves, and only those that the position reaches.
struct leaf_rewriter {
  template <class Function>
  SEETHRU_INLINE static constexpr const Function& on_function(const Function& f) {
    return f;
  }
  template <use How, class Table>
  SEETHRU_INLINE static constexpr const Table& on_table(const Table& data) {
    return data;
  }
};

template <use How, class Source, class Rewriter>
SEETHRU_INLINE constexpr auto rewrite(const Source& source, const Rewriter& rewriter);

SEETHRU_ANY_CALLEE
template <use How, class Kind, class Function, class... Children, class Rewriter, std::size_t... Is>
SEETHRU_INLINE constexpr auto rewrite_node(const node<Kind, Function, Children...>& parent,
                                           const Rewriter& rewriter, std::index_sequence<Is...> /*indices*/) {
  using before = node<Kind, Function, Children...>;
  using after = node<typename Kind::template under<How>,
                     std::remove_cvref_t<decltype(rewriter.on_function(parent.function))>,
                     decltype(detail::rewrite<before::template use_of<Is, How>>(
                         detail::slot_at<Is>(parent.children), rewriter))...>;
  return after{rewriter.on_function(parent.function),
               {{detail::rewrite<before::template use_of<Is, How>>(detail::slot_at<Is>(parent.children),
                                                                   rewriter)}...}};
}

/// The same tree with `rewriter.on_leaf<How>(leaf)` for each leaf, `on_table` and `on_function` likewise. A
/// node that the rewriter has an `on_node` for is replaced whole.
SEETHRU_ANY_CALLEE
template <use How, class Source, class Rewriter>
SEETHRU_INLINE constexpr auto rewrite(const Source& source, const Rewriter& rewriter) {
  if constexpr (requires { rewriter.template on_node<How>(source); }) {
    return rewriter.template on_node<How>(source);
  } else if constexpr (is_node<Source>) {
    return detail::rewrite_node<How>(source, rewriter, typename decltype(Source::children)::indices{});
  } else if constexpr (is_table<Source>) {
    return rewriter.template on_table<How>(source);
  } else {
    return rewriter.template on_leaf<How>(source);
  }
}

template <use How, class Source, class Visitor>
SEETHRU_INLINE constexpr void visit(Source& source, Visitor& visitor);

template <use How, class Node, class Visitor, std::size_t... Is>
SEETHRU_INLINE constexpr void visit_children(Node& parent, Visitor& visitor,
                                             std::index_sequence<Is...> /*indices*/) {
  (detail::visit<Node::template use_of<Is, How>>(detail::slot_at<Is>(parent.children), visitor), ...);
}

/// Calls `visitor.on_leaf<How>(leaf)` and `visitor.on_table<How>(table)`, left to right. It does not enter a
/// node that the visitor has an `on_node` for.
SEETHRU_ANY_CALLEE
template <use How, class Source, class Visitor>
SEETHRU_INLINE constexpr void visit(Source& source, Visitor& visitor) {
  if constexpr (requires { visitor.template on_node<How>(source); }) {
    visitor.template on_node<How>(source);
  } else if constexpr (is_node<Source>) {
    detail::visit_children<How>(source, visitor, typename decltype(Source::children)::indices{});
  } else if constexpr (is_table<std::remove_const_t<Source>>) {
    visitor.template on_table<How>(source);
  } else {
    visitor.template on_leaf<How>(source);
  }
}

template <class Function>
struct leaf_visitor {
  const Function& f;

  SEETHRU_ANY_CALLEE
  template <use How, class Leaf>
  SEETHRU_INLINE void on_leaf(const Leaf& source) const {
    f(source, std::integral_constant<use, How>{});
  }
  template <use How, class Table>
  SEETHRU_INLINE static void on_table(const Table& /*data*/) {}
};

/// Calls `f(leaf, its use as a constant)` for the leaves that a position reaches.
template <class Source, class Function>
SEETHRU_INLINE void for_leaves(const Source& source, const Function& f) {
  const leaf_visitor<Function> visitor{f};
  detail::visit<use::read>(source, visitor);
}

}  // namespace seethru::detail
