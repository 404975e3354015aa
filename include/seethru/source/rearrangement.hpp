// Nodes that move elements to other positions, as padding and concatenation do.
//
// No node can change the position that it hands down, and none need. A rearrangement's first child counts the
// row-major positions of the view that it made, and takes any later change of layout as other leaves do. Its
// other children are tables, which it looks up at places that it works out from that count.
#pragma once

#include <seethru/meta/bounds.hpp>
#include <seethru/source/either_reference.hpp>
#include <seethru/source/interval.hpp>
#include <seethru/source/kinds.hpp>
#include <seethru/source/origins.hpp>

namespace seethru::detail {

/// The origin of that first child. To a planner it stands for an array of elements of so many `Bytes`.
template <int Bytes>
struct rearranged_positions : positions {
  static constexpr int element_bytes = Bytes;
  index_t count = 0;
  index_t typical_interval = largest_index;
};

template <class Origin>
concept counts_rearranged = requires(const Origin& origin) { origin.typical_interval; };

template <class Value>
SEETHRU_INLINE constexpr auto counting_leaf(index_t count, index_t typical_interval = largest_index) {
  return leaf<rearranged_positions<sizeof(Value)>>{{{}, count, larger(typical_interval, 1)}};
}

template <class Source>
concept rearrangement = is_node<Source> && Source::kind::rearranges;

/// The first table of such a rule's node is not a part, but has its indices.
template <class Rule>
concept follows_indices = Rule::follows_indices;

template <class Reference>
concept takes_writes = mutable_lvalue<Reference> || proxy<Reference>;

/// What is common to the elements of several sources with one value type.
template <bool Writable, bool MayBeProxy, class First, class... Others>
consteval auto common_reference_type() {
  if constexpr (Writable && (std::same_as<First, Others> && ...)) {
    return std::type_identity<First>{};
  } else if constexpr (Writable && MayBeProxy && (takes_writes<First> && ... && takes_writes<Others>)) {
    return std::type_identity<either_reference<First, Others...>>{};
  } else {
    return std::type_identity<value_t<First>>{};
  }
}

/// Each element is one element of a *part*. The function is a rule (rules.hpp), whose `locate` gives the
/// `interval` round a position. Any power of two that divides its `boundaries()` also divides the first
/// position and place of every interval. The tables are the parts, after the indices of a rule that
/// `follows_indices`.
template <bool Writable, bool MayBeProxy = true>
struct piecewise_kind : plain_kind<piecewise_kind<Writable, MayBeProxy>> {
  static constexpr bool rearranges = true;

  template <use How>
  using under = piecewise_kind<Writable, MayBeProxy && writes(How)>;

  template <class Rule, class Count, class First, class... Others>
  static consteval auto reference_type() {
    if constexpr (follows_indices<Rule>) {
      return common_reference_type<Writable, MayBeProxy, Others...>();
    } else {
      return common_reference_type<Writable, MayBeProxy, First, Others...>();
    }
  }

  template <class Rule, class... References>
  using reference = typename decltype(reference_type<Rule, References...>())::type;

  template <class Rule, class... References>
  SEETHRU_FN static constexpr use use_of(std::size_t child, use how) {
    return !Writable || (follows_indices<Rule> && child == 1) ? only_read(how) : how;
  }

  template <class Reference, class Rule, class Position, class Count, class First, class... Others>
  SEETHRU_INLINE static constexpr Reference at(const Rule& rule, const Position& position, const Count& count,
                                               const First& first, const Others&... others) {
    if constexpr (follows_indices<Rule>) {
      return in_part<Reference, 0>(rule.locate(count.at(position), first.source), others...);
    } else {
      return in_part<Reference, 0>(rule.locate(count.at(position)), first, others...);
    }
  }

 private:
  SEETHRU_ANY_CALLEE
  template <class Reference, int Number, class Part, class... Later>
  SEETHRU_INLINE static constexpr Reference in_part(const interval<index_t>& found, const Part& part,
                                                    const Later&... later) {
    if constexpr (sizeof...(Later) > 0) {
      if (found.part != Number) return in_part<Reference, Number + 1>(found, later...);
    }
    if constexpr (std::same_as<Reference, reference_t<Part>>) {
      return part.source.at(found.place);
    } else if constexpr (is_either_reference<Reference>) {
      return Reference(number<Number>{}, part.source.at(found.place));
    } else {
      return detail::read(part.source, found.place);
    }
  }
};

template <class Source>
inline constexpr bool is_piecewise = false;
template <bool Writable, bool MayBeProxy, class... Parts>
inline constexpr bool is_piecewise<node<piecewise_kind<Writable, MayBeProxy>, Parts...>> = true;

}  // namespace seethru::detail
