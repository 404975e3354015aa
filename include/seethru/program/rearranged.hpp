// A rearrangement as one operand of a program, and what its type says about how it may be moved.
#pragma once

#include <seethru/source/bits.hpp>
#include <seethru/source/patches.hpp>
#include <seethru/source/survey.hpp>

namespace seethru::detail {

/// Larger elements are read and written where they lie.
inline constexpr int largest_staged_element = 64;
inline constexpr int largest_staged_patch = 256;

/// The origin of such an operand. Its node is flat.
template <class Node>
struct rearranged {
  using reference = reference_t<Node>;
  using node_type = Node;
  Node node;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE reference at(index_t offset) const {
    if constexpr (is_patches<Node>) {
      // Kernels seldom come this way, so a search for each element is not worth unrolling.
      const auto& data = detail::slot_at<1>(node.children).source;
      using source = std::remove_cvref_t<decltype(data)>;
      if constexpr (leaves_t<source, use::read>::size > 1 || summary_of<source>::has_unravelled) {
        return node.function.template made_of<source_value_t<source>, false>(
            patch_reader<decltype(node.function), source>{node.function, data,
                                                          detail::slot_at<0>(node.children).at(offset)});
      }
    }
    return node.at(offset);
  }
};

template <class Origin>
inline constexpr bool is_rearranged = false;
template <class Node>
inline constexpr bool is_rearranged<rearranged<Node>> = true;

/// The table of a rearrangement that has only one.
template <rearrangement Node>
SEETHRU_INLINE constexpr const auto& only_table(const Node& parent) {
  return detail::slot_at<1>(parent.children);
}

/// Of a piecewise node, whose last tables they are.
template <class Node>
inline constexpr int first_part = follows_indices<decltype(Node::function)> ? 2 : 1;
template <class Node>
inline constexpr int part_count = decltype(Node::children)::indices::size() - first_part<Node>;

template <int Part, rearrangement Node>
SEETHRU_INLINE constexpr const auto& part_at(const Node& parent) {
  return detail::slot_at<first_part<Node> + Part>(parent.children);
}

template <class T>
concept suits_staging = plain_bytes<T> && sizeof(T) <= largest_staged_element;

/// What reading an element of a source takes.
template <class Source>
struct source_traits;

template <class Origin, class Stride>
struct source_traits<leaf<Origin, Stride>> {
  using value = value_t<typename Origin::reference>;
  static constexpr bool is_direct = is_memory<innermost_t<Origin>>;  ///< It is an element in memory.
  static constexpr bool is_inert =
      !is_foreign<innermost_t<Origin>>;  ///< It calls nothing, and follows no index.
  static constexpr int loaded_bytes = is_direct && suits_staging<value> ? sizeof(value) : 0;
};

template <class Source>
struct source_traits<table<Source>> : source_traits<Source> {};

template <class Kind, class Function, class First, class... Others>
struct source_traits<node<Kind, Function, First, Others...>> {
  using self = node<Kind, Function, First, Others...>;
  static constexpr bool is_taken = follows_indices<Function>;

  static constexpr bool is_direct =
      is_piecewise<self> && (is_taken ? source_traits<nth_t<sizeof...(Others), First, Others...>>::is_direct
                                      : (source_traits<Others>::is_direct && ...));
  static constexpr bool is_inert = (Kind::rearranges || std::same_as<Kind, zip_kind>) && !is_taken &&
                                   (source_traits<First>::is_inert && ... && source_traits<Others>::is_inert);

  static constexpr int loaded_bytes = [] {
    int most = 0;
    if constexpr (is_packing<self>) return Kind::fields * (source_traits<Others>::loaded_bytes + ...);
    if (is_unpacking<self>) return 1;
    if (!Kind::rearranges)
      return (source_traits<First>::loaded_bytes + ... + source_traits<Others>::loaded_bytes);
    int number = 0;
    ((most = is_taken && number++ == 0 ? 0 : larger(most, source_traits<Others>::loaded_bytes)), ...);
    return most;
  }();
};

/// What a rearrangement's vectors are made of: its elements, or those of its patches.
template <rearrangement Node>
struct unit_of : std::type_identity<source_value_t<Node>> {};
template <rearrangement Node>
  requires is_patches<Node>
struct unit_of<Node> : std::type_identity<typename source_value_t<Node>::value_type> {};
template <class Node>
using unit_t = typename unit_of<Node>::type;

/// No reshape stands between a rearrangement and its count.
template <class Node>
concept counts_plainly =
    counts_rearranged<decltype(detail::slot_at<0>(std::declval<Node>().children).origin)>;

template <class Node, use How>
concept may_be_read_early = How == use::read || (How == use::read_if && source_traits<Node>::is_inert);

/// Whether its elements may pass through registers or a buffer, a vector at a time.
template <class Node, use How>
concept is_staged_rearrangement =
    rearrangement<Node> && suits_staging<unit_t<Node>> &&
    (!is_patches<Node> || (sizeof(source_value_t<Node>) <= largest_staged_patch && counts_plainly<Node>)) &&
    std::same_as<std::remove_cvref_t<reference_t<Node>>, source_value_t<Node>> &&
    (may_be_read_early<Node, How> || (How == use::write && source_traits<Node>::is_direct));

}  // namespace seethru::detail
