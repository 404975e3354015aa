// The inner nodes of a source, and the two ways to walk one: `rewrite` and `visit`.
#pragma once

#include <seethru/meta/maybe.hpp>
#include <seethru/meta/slots.hpp>
#include <seethru/platform/call.hpp>
#include <seethru/platform/error.hpp>
#include <seethru/source/leaf.hpp>
#include <seethru/source/use.hpp>

namespace seethru::detail {

/// A user's function, called through `Site`. Functions are pure, so a call operator need not be const.
template <class F, class Site = anywhere>
struct function {
  held<F> callable;

  SEETHRU_ANY_CALLEE
  template <class... Args>
  SEETHRU_INLINE constexpr std::invoke_result_t<F&, Args...> operator()(Args&&... args) const {
    return Site::call(const_cast<F&>(*callable), std::forward<Args>(args)...);  // NOLINT(*-const-cast)
  }
};

template <class F>
SEETHRU_INLINE constexpr function<F> hold(const F& f) {
  return {held<F>(f)};
}

/// A predicate may take its arguments as `int&` or `auto&`, though it must not change them.
template <class F, class... Args>
concept predicate_of = std::is_invocable_v<F&, Args...> || std::is_invocable_v<F&, value_t<Args>&...>;

SEETHRU_ANY_CALLEE
template <class Predicate, class... Values>
SEETHRU_INLINE constexpr bool passes_copies(const Predicate& p, Values... copies) {
  return static_cast<bool>(p(copies...));
}

/// Every call of a predicate. One that needs mutable arguments gets copies of those that are not.
SEETHRU_ANY_CALLEE
template <class Predicate, class... Args>
SEETHRU_INLINE constexpr bool passes(const Predicate& p, Args&&... args) {
  if constexpr (std::is_invocable_v<const Predicate&, Args...>) {
    return static_cast<bool>(p(std::forward<Args>(args)...));
  } else {
    return detail::passes_copies<Predicate, value_t<Args>...>(p, std::forward<Args>(args)...);
  }
}

/// For functions whose result type matters.
template <class F>
struct shows_result_type : std::true_type {
  static_assert(
      !hides_result_type<F>,
      "seethru: nvcc hides a __device__ lambda's return type from the host; mark the lambda SEETHRU_FN "
      "instead, or give it a trailing return type");
};

struct no_function {};

/// Combines its children's elements as `Kind` (kinds.hpp) says. It follows its first child in comparisons.
template <class Kind, class Function, class... Children>
struct node {
  using kind = Kind;
  using reference = typename Kind::template reference<Function, reference_t<Children>...>;

  Function function{};
  slots<Children...> children{};

  template <std::size_t Child, use How>
  static constexpr use use_of = Kind::template use_of<Function, reference_t<Children>...>(Child, How);

  template <class Position>
  SEETHRU_INLINE constexpr reference at(const Position& position) const {
    return at(position, std::index_sequence_for<Children...>{});
  }

  SEETHRU_INLINE constexpr distance distance_from(const node& other) const {
    return detail::slot_at<0>(children).distance_from(detail::slot_at<0>(other.children));
  }

 private:
  template <class Position, std::size_t... Is>
  SEETHRU_INLINE constexpr reference at(const Position& position,
                                        std::index_sequence<Is...> /*indices*/) const {
    return Kind::template at<reference>(function, position, detail::slot_at<Is>(children)...);
  }
};

template <class Kind, class Function, class... Children>
SEETHRU_INLINE constexpr node<Kind, Function, Children...> make_node(const Function& f,
                                                                     const Children&... children) {
  return {f, {{children}...}};
}

inline namespace SEETHRU_CHECKS {

/// A flat source that is looked up by index, not by the position handed down.
template <class Source>
struct table {
  using reference = reference_t<Source>;
  static constexpr index_t unknown_size = -1;

  Source source{};
  index_t size = unknown_size;

  SEETHRU_INLINE constexpr reference at(index_t index) const {
    if (size != unknown_size && (index < 0 || index >= size)) stop("gather: an index is outside the data");
    return source.at(index);
  }
};

}  // namespace SEETHRU_CHECKS

template <class Source>
inline constexpr bool is_table = false;
template <class Source>
inline constexpr bool is_table<table<Source>> = true;

template <class Source>
concept is_node = requires(Source source) { source.children; };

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

template <class Source>
using source_value_t = value_t<reference_t<Source>>;

/// What reading gives: the element itself where it lies still in memory, else its value.
template <class Source>
using read_t = std::conditional_t<std::is_lvalue_reference_v<reference_t<Source>> &&
                                      !std::is_volatile_v<std::remove_reference_t<reference_t<Source>>>,
                                  const source_value_t<Source>&, source_value_t<Source>>;

SEETHRU_ANY_CALLEE
template <class Source, class Position>
SEETHRU_INLINE constexpr read_t<Source> read(const Source& source, const Position& position) {
  return static_cast<read_t<Source>>(source.at(position));
}

}  // namespace seethru::detail
