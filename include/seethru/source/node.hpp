// The inner nodes of a source, and how an element is read from one.
#pragma once

#include <seethru/meta/slots.hpp>
#include <seethru/platform/error.hpp>
#include <seethru/source/function.hpp>
#include <seethru/source/leaf.hpp>
#include <seethru/source/use.hpp>

namespace seethru::detail {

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
