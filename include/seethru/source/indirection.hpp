// Nodes under which strides do not tell which elements a call touches, or whether it reads or writes them.
#pragma once

#include <seethru/source/rearrangement.hpp>
#include <seethru/source/survey.hpp>

namespace seethru::detail {

/// A mask iterator: the rejected elements of its first child need not exist.
template <class Source>
inline constexpr bool hides_elements = false;

template <bool Writable, class... Parts>
inline constexpr bool hides_elements<node<mask_kind<true, Writable>, Parts...>> = true;

/// A map whose function returns a reference, and has several arrays to take it from.
template <class Source>
inline constexpr bool chooses_its_target = false;

template <class Function, class... Children>
inline constexpr bool chooses_its_target<node<map_kind, Function, Children...>> =
    reference_like<reference_t<node<map_kind, Function, Children...>>> &&
    (leaves_t<Children, use::read>::size + ...) > 1;

/// How many such nodes a source has.
template <class Source>
struct indirection {
  static constexpr int lookups = 0;  ///< Gathers, takes and mask iterators.
  static constexpr int choices = 0;
};

template <class Source>
struct indirection<table<Source>> {
  static constexpr int lookups = 1 + indirection<Source>::lookups;
  static constexpr int choices = indirection<Source>::choices;
};

template <class Kind, class Function, class... Children>
struct indirection<node<Kind, Function, Children...>> {
  using self = node<Kind, Function, Children...>;
  /// The tables of a rearrangement can be copied aside whole, unless it takes a few of their elements by
  /// index.
  static constexpr int own = Kind::rearranges ? (follows_indices<Function> ? 2 : 1) - int{sizeof...(Children)}
                                              : int{hides_elements<self>};
  static constexpr int lookups = (own + ... + indirection<Children>::lookups);
  static constexpr int choices = ((chooses_its_target<self> ? 1 : 0) + ... + indirection<Children>::choices);
};

}  // namespace seethru::detail
