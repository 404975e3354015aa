// How many elements a thread takes at once, worked out from the types of a program's operands.
#pragma once

#include <numeric>
#include <type_traits>

#include <seethru/meta/bounds.hpp>
#include <seethru/program/program.hpp>

namespace seethru::detail {

inline constexpr int widest_access = 16;
/// Larger elements are read and written where they lie.
inline constexpr int largest_staged_element = 64;

struct operand_traits {
  int bytes = 0;  ///< Of an element; 0 for a counter, constant or sink.
  int alignment = 1;
  bool staged = false;  ///< It passes through registers, a pack at a time.
  bool written = false;
  bool is_texture = false;

  /// The fewest elements that fill whole accesses of `width` bytes.
  constexpr int period(int width = widest_access) const { return width / std::gcd(width, bytes); }
  /// The bytes in one access to a pack of `elements`.
  constexpr int width(int elements) const { return std::gcd(widest_access, bytes * elements); }
  /// Whether that beats an access an element.
  constexpr bool is_wide(int elements) const {
    return staged && !is_texture && width(elements) >= 4 && width(elements) > alignment;
  }
};

template <class Operand>
consteval operand_traits traits_of() {
  using origin = typename Operand::origin_type;
  using under = innermost_t<origin>;
  using value = value_t<typename Operand::reference>;
  if (!is_memory<under> && !is_texture<under> && !is_foreign<under>) return {};
  const bool staged = (is_memory<origin> || is_texture<origin>) && !is_exact(Operand::how) &&
                      plain_bytes<value> && sizeof(value) <= largest_staged_element;
  return {sizeof(value), alignof(value), staged, writes(Operand::how), is_texture<origin>};
}

/// A pack is `elements` neighbours along a row. A thread loads `packs` of them before it uses any.
struct pack_shape {
  int elements = 4;
  int packs = 4;
  int lead = -1;  ///< The operand that packs are aligned to: the widest output, else the widest input.
  bool wide = false;
};

/// Enough for the narrowest operand to fill an access, unless a wider one would then be too large.
template <std::size_t Count>
constexpr int elements_per_pack(const array<operand_traits, Count>& operands) {
  int wanted = 1;
  int most = widest_access;
  for (const operand_traits& operand : operands) {
    if (operand.staged && !operand.is_texture) {
      wanted = larger(wanted, operand.period());
      // Neighbouring threads' stores should fill whole sectors at once; loads meet in the cache.
      most = smaller(most, operand.written ? operand.period() : widest_access);
      while (most * operand.bytes > 64) most /= 2;
    } else if (operand.bytes > 0) {
      most = smaller(most, operand.written ? 1 : 4);
    }
  }
  return smaller(wanted, most);
}

template <std::size_t Count>
constexpr int lead_of(const array<operand_traits, Count>& operands, const pack_shape& shape) {
  const auto rank = [](const operand_traits& operand) {
    return operand.bytes + (operand.written ? 1000 : 0);
  };
  int lead = -1;
  for (int i = 0; i < static_cast<int>(Count); ++i) {
    const bool may_lead =
        shape.wide ? operands[i].is_wide(shape.elements) : operands[i].written && operands[i].bytes > 0;
    if (may_lead && (lead < 0 || rank(operands[i]) > rank(operands[lead]))) lead = i;
  }
  return lead;
}

template <std::size_t Count>
constexpr pack_shape choose_pack_shape(const array<operand_traits, Count>& operands, bool wide,
                                       int most_packs, int value_bytes) {
  constexpr int bytes_in_flight = 128;
  int largest = 0;
  int bytes_read = 0;
  for (const operand_traits& operand : operands) {
    largest = larger(largest, operand.bytes);
    if (!operand.written) bytes_read += operand.bytes;
  }
  if (larger(largest, value_bytes) > largest_staged_element) return {1, 1};
  if (largest == 0) return {};

  pack_shape shape{wide ? elements_per_pack(operands) : 1, most_packs};
  while (shape.elements > 1 && shape.elements * bytes_read > bytes_in_flight) shape.elements /= 2;
  if (shape.elements * bytes_read <= 8) shape.packs = shape.elements == 1 && bytes_read <= 4 ? 16 : 8;
  if (bytes_read == 0) shape.packs = shape.elements > 1 ? 4 : 8;
  while (shape.packs > 1 && shape.packs * shape.elements * bytes_read > bytes_in_flight) shape.packs /= 2;

  for (const operand_traits& operand : operands)
    shape.wide = shape.wide || (wide && operand.is_wide(shape.elements));
  shape.lead = detail::lead_of(operands, shape);
  return shape;
}

/// Every wide operand has stride 1, and starts each pack on a boundary.
struct aligned_access {};
/// Wide operands lie anywhere, and are shifted in registers. Inputs have any stride that `loads_wide`.
struct shifted_access {};
/// The same for a stream: aligned inputs take a shortcut, and stores leave the cache to what was prefetched.
struct streamed_access {};
/// Any strides. Neighbouring threads take neighbouring elements.
struct element_access {};

SEETHRU_INLINE constexpr bool reverses_wide(int size) { return size <= 2 || size % 4 == 0; }

constexpr bool loads_wide(int size, index_t stride, bool takes_gaps) {
  return stride == 1 || stride == 0 || (stride == -1 && reverses_wide(size)) ||
         (stride == 2 && size <= 2 && takes_gaps);
}

template <class Program>
inline constexpr bool looks_up = is_table<Program>;
template <class Kind, class Function, class... Children>
inline constexpr bool looks_up<node<Kind, Function, Children...>> = (looks_up<Children> || ...);

/// `ValueBytes` is the size of what a thread holds beside its operands.
template <class Program, class Access, int MostPacks = 4, int ValueBytes = 0,
          class Operands = operands_t<Program>>
struct packing_for;

template <class Program, class Access, int MostPacks, int ValueBytes, class... Operands>
struct packing_for<Program, Access, MostPacks, ValueBytes, leaf_list<Operands...>> {
  static constexpr int count = sizeof...(Operands);
  static constexpr array<operand_traits, count> traits() { return {{traits_of<Operands>()...}}; }
  static consteval pack_shape shape() {
    return choose_pack_shape(traits(), !std::is_same_v<Access, element_access>, MostPacks, ValueBytes);
  }

  static constexpr int elements = shape().elements;
  static constexpr int packs = shape().packs;
  static constexpr int lead = shape().lead;
  static constexpr bool wide = shape().wide;
  /// Loading gaps takes twice the registers, which only a lone input can afford.
  static constexpr bool takes_gaps =
      ((traits_of<Operands>().staged && !writes(Operands::how) ? 1 : 0) + ...) == 1;
  /// The program itself loads from memory. Those loads overlap only if no branch lies between packs.
  static constexpr bool loads_late =
      looks_up<Program> ||
      ((traits_of<Operands>().bytes > 0 && !traits_of<Operands>().staged && !writes(Operands::how)) || ...);
};

}  // namespace seethru::detail
