// The roots of the programs that kernels run for their effect, and where reductions put their results.
#pragma once

#include <seethru/source/kinds.hpp>
#include <seethru/source/stores.hpp>

namespace seethru::detail {

struct done {};

/// Children: the output, then the input. The output is used as `Writes` says.
template <use Writes>
struct assign_kind : plain_kind<assign_kind<Writes>> {
  template <class Function, class... References>
  using reference = done;

  template <class Function, class... References>
  SEETHRU_FN static constexpr use use_of(std::size_t child, use /*how*/) {
    return child == 0 ? Writes : use::read;
  }

  SEETHRU_ANY_CALLEE
  template <class Reference, class Position, class Out, class In>
  SEETHRU_INLINE static done at(no_function /*f*/, const Position& position, const Out& out, const In& in) {
    using value = source_value_t<In>;
    if constexpr (std::is_same_v<reference_t<Out>, value&> || !std::is_copy_constructible_v<value>) {
      detail::assign(out.at(position), detail::read(in, position));
    } else {
      // In place, the first part that such an output stores could change what the others are made from.
      const value copy = detail::read(in, position);
      detail::assign(out.at(position), copy);
    }
    return {};
  }
};

/// The node that stores a `Value` in `out` for each element of `in`.
template <class Value, class Out, class In>
auto assigning(const Out& out, const In& in) {
  constexpr use how = overwrites_whole<reference_t<Out>, Value> ? use::write : use::write_exact;
  return detail::make_node<assign_kind<how>>(no_function{}, out, in);
}

/// The two sides of an assigning node.
template <class Node>
SEETHRU_INLINE const auto& output_of(const Node& assignment) {
  return detail::slot_at<0>(assignment.children);
}
template <class Node>
SEETHRU_INLINE const auto& input_of(const Node& assignment) {
  return detail::slot_at<1>(assignment.children);
}

template <class Reference>
concept lends_its_element = requires(Reference element) { element.lend(identity<>{}); };

/// Calls the function with each element itself.
struct call_kind : plain_kind<call_kind> {
  template <class Function, class Reference>
  using reference = done;

  template <class Function, class Reference>
  SEETHRU_FN static constexpr use use_of(std::size_t /*child*/, use /*how*/) {
    return reference_like<Reference> ? use::write_exact : use::read;
  }

  SEETHRU_ANY_CALLEE
  template <class Reference, class Function, class Position, class In>
  SEETHRU_INLINE static done at(const Function& f, const Position& position, const In& in) {
    using element = reference_t<In>;
    if constexpr (lends_its_element<element>) {
      in.at(position).lend(f);
    } else if constexpr (std::is_invocable_v<const Function&, element>) {
      f(in.at(position));
    } else {
      element named = in.at(position);  // for a function that takes `auto&`
      f(named);
    }
    return {};
  }
};

template <class Program>
inline constexpr bool is_for_each = false;
template <class Function, class In>
inline constexpr bool is_for_each<node<call_kind, Function, In>> = true;

/// In a histogram, bytes are counted by value, and only those totals are put in bins.
template <class T>
inline constexpr bool is_counted_by_value = std::integral<T> && sizeof(T) == 1 && !std::same_as<T, bool>;

/// Writes group `i`'s result to element `i` of a flat source.
template <class Source>
struct stored_in {
  Source out;

  SEETHRU_INLINE void operator()(index_t group, const auto& result) const {
    detail::assign(out.at(group), result);
  }
};

/// Constructs the one result in raw memory.
struct constructed_at {
  void* address;

  SEETHRU_ANY_CALLEE
  template <class Result>
  SEETHRU_INLINE void operator()(index_t /*group*/, const Result& result) const {
    ::new (address) Result(result);
  }
};

}  // namespace seethru::detail
