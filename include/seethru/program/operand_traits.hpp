// What the type of an operand says about how its elements may be moved.
#pragma once

#include <seethru/meta/bounds.hpp>
#include <seethru/program/program.hpp>
#include <seethru/program/rearranged.hpp>

namespace seethru::detail {

inline constexpr int sector_bytes = 32;  ///< The least that a cache moves.

struct operand_traits {
  int bytes = 0;  ///< Of an element; 0 for a counter, constant or sink.
  int alignment = 1;
  bool staged = false;  ///< It passes through registers, a vector at a time.
  bool written = false;
  bool is_texture = false;
  bool is_rearranged = false;
  int loaded_bytes = 0;  ///< For each element of a vector, which in a rearrangement may come from wider ones.
  int patch_rows = 0;    ///< If its elements are patches, the other figures are for one element of one row.

  /// The fewest elements that fill whole accesses of `width` bytes.
  SEETHRU_FN constexpr int period(int width = widest_access) const {
    return width / alignment_of(bytes, width);
  }
  /// The bytes in one access to a vector of `elements`.
  SEETHRU_FN constexpr int width(int elements) const { return alignment_of(bytes * elements); }
  /// Whether that beats an access an element.
  SEETHRU_FN constexpr bool is_wide(int elements) const {
    return staged && !is_texture && width(elements) >= 4 && width(elements) > alignment;
  }
};

template <class Operand>
  requires is_rearranged<typename Operand::origin_type>
SEETHRU_FN constexpr operand_traits traits_of() {
  using node = typename Operand::origin_type::node_type;
  using unit = unit_t<node>;
  operand_traits traits{sizeof(unit), alignof(unit), is_staged_rearrangement<node, Operand::how>,
                        writes(Operand::how)};
  traits.is_rearranged = true;
  traits.loaded_bytes = larger(traits.bytes, source_traits<node>::loaded_bytes);
  if constexpr (is_patches<node>) traits.patch_rows = decltype(node::function)::rows;
  return traits;
}

template <class Operand>
SEETHRU_FN constexpr operand_traits traits_of() {
  using origin = typename Operand::origin_type;
  using under = innermost_t<origin>;
  using value = value_t<typename Operand::reference>;
  if (!is_memory<under> && !is_texture<under> && !is_foreign<under>) return {};
  const bool staged =
      (is_memory<origin> || is_texture<origin>) && !is_exact(Operand::how) && suits_staging<value>;
  return {sizeof(value),      alignof(value), staged,       writes(Operand::how),
          is_texture<origin>, false,          sizeof(value)};
}

template <class... Operands>
SEETHRU_FN constexpr array<operand_traits, sizeof...(Operands)> traits_of_each(
    leaf_list<Operands...> /*operands*/) {
  return {{traits_of<Operands>()...}};
}

template <class Program>
inline constexpr bool has_rearranged =
    detail::any_of(detail::traits_of_each(operands_t<Program>{}), operands_t<Program>::size,
                   [](const operand_traits& operand) { return operand.is_rearranged; });

/// The bytes that a program reads at each position, or that it writes.
template <class Program>
SEETHRU_FN constexpr int bytes_moved(bool written) {
  int bytes = 0;
  for (const operand_traits& operand : detail::traits_of_each(operands_t<Program>{}))
    bytes += operand.written == written ? operand.bytes : 0;
  return bytes;
}

}  // namespace seethru::detail
