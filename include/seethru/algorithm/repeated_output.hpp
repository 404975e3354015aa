// Refuses an output whose elements share one place.
#pragma once

#include <cstddef>

#include <seethru/algorithm/memory_map.hpp>
#include <seethru/program/program.hpp>
#include <seethru/program/rearranged.hpp>
#include <seethru/source/traverse.hpp>
#include <seethru/view/forms.hpp>

namespace seethru::detail {

template <class Origin>
inline constexpr bool is_stored = is_memory<innermost_t<Origin>> || is_foreign<innermost_t<Origin>>;

/// Which operands of an output are arrays that it writes, and how many places each has at most.
template <int Operands>
struct written_arrays {
  struct facts {
    bool is_written = false;
    bool is_surely_written = false;  ///< No mask or function may keep a position from it.
    index_t places = largest_index;
  };

  array<facts, Operands> of{};
  int next = 0;
  bool scatters = false;

  template <use How, class Leaf>
  void on_leaf(const Leaf& source) {
    // A constant part of an output, such as a bias that `update_groups` reads, may repeat.
    constexpr bool is_constant =
        How == use::write && std::is_const_v<std::remove_reference_t<reference_t<Leaf>>>;
    const bool is_written = writes(How) && !is_constant && is_stored<decltype(source.origin)>;
    of[next++] = {is_written, is_written && How == use::write, places_in(source.origin)};
    if constexpr (integer<decltype(source.stride)>) {
      if (source.stride == 0) of[next - 1].places = 1;
    }
  }

  /// A rearrangement has no more places than its parts.
  template <use How, class Node>
    requires is_piecewise<Node> && (writes(How))
  void on_node(const Node& parent) {
    of[next++] = {true, How == use::write, places_in_parts(parent)};
  }

  template <use How, class Table>
  void on_table(const Table& /*data*/) {
    scatters = scatters || writes(How);
  }

  /// Indices may choose one place twice, so they are held only to a part that repeats.
  template <class Node>
  static index_t places_in_parts(const Node& parent) {
    if constexpr (follows_indices<decltype(Node::function)>) {
      const auto& part = detail::slot_at<2>(parent.children);
      return places_in_part(part) < part.size ? places_in_part(part) : largest_index;
    } else {
      return [&]<std::size_t... Is>(std::index_sequence<0, Is...> /*children*/) {
        return (places_in_part(detail::slot_at<Is>(parent.children)) + ...);
      }(typename decltype(Node::children)::indices{});
    }
  }

  template <class Source>
  static index_t places_in_part(const table<Source>& part) {
    written_arrays<operand_count<Source>> inner;
    detail::visit<use::write>(part.source, inner);
    index_t places = part.size;
    for (const auto& one : inner.of) places = one.is_surely_written ? smaller(places, one.places) : places;
    return places;
  }

  template <class Origin>
  static index_t places_in([[maybe_unused]] const Origin& origin) {
    if constexpr (is_unravelled<Origin>) {
      index_t places = 1;
      for (std::size_t k = 0; k < origin.extents.size(); ++k)
        places *= origin.inner.stride[k] != 0 ? origin.extents[k] : 1;
      return smaller(places, places_in(origin.inner.origin));
    } else {
      return largest_index;
    }
  }

  /// Whether `repeats(operand)` holds for an array that is surely written, for all that may be, or for all of
  /// a scatter's operands.
  template <class Test>
  bool any(const Test& repeats) const {
    int written = 0;
    int repeating = 0;
    bool all_repeat = true;
    for (int i = 0; i < Operands; ++i) {
      if (of[i].is_surely_written && repeats(i)) return true;
      all_repeat = all_repeat && repeats(i);
      written += of[i].is_written ? 1 : 0;
      repeating += of[i].is_written && repeats(i) ? 1 : 0;
    }
    return (written > 0 && repeating == written) || (scatters && all_repeat);
  }
};

template <class View>
SEETHRU_PLANNING void check_no_repeated_output(const char* algorithm, const View& out,
                                               const char* name = "out") {
  if (out.empty()) return;
  const auto source = detail::strided_source(out);
  using source_type = std::remove_const_t<decltype(source)>;
  constexpr int operands = operand_count<source_type>;
  written_arrays<operands> arrays;
  detail::visit<use::write>(source, arrays);
  layout_with<operands> work(out.shape());
  detail::place_leaves(work, source);

  const auto repeating_axis = [&] {
    for (int k = 0; k < work.rank; ++k) {
      if (work.extent[k] > 1 && arrays.any([&](int i) { return work.operands[i].stride[k] == 0; })) return k;
    }
    return -1;
  };
  if (const int axis = repeating_axis(); axis >= 0)
    fail(algorithm, ": ", name, " has stride 0 on axis ", axis, " of shape ", out.shape(),
         ", so its elements share one place");

  bool repeats = arrays.any([&](int i) { return arrays.of[i].places < out.size(); });
  if constexpr (summary_of<source_type>::has_unravelled)
    repeats = repeats || (detail::straighten_leaves(work, source) && repeating_axis() >= 0);
  if (repeats)
    fail(algorithm, ": ", name, ", of shape ", out.shape(),
         ", is a reshape or rearrangement of an axis with stride 0, so its elements share one place");
}

}  // namespace seethru::detail
