// How many elements a thread takes at once, worked out from the types of a program's operands. A vector is a
// few neighbours along a row, which move in wide accesses. A fragment is the vectors that a thread loads
// before it uses any.
#pragma once

#include <seethru/program/operand_traits.hpp>
#include <seethru/tuning/kernels.hpp>

namespace seethru::detail {

/// Every wide operand has stride 1, and starts each vector on a boundary. If the shape `takes_repeats`, an
/// input may have stride 0 instead.
struct aligned_access {};

/// Wide operands lie anywhere, and are shifted in registers. Inputs have any stride that `loads_wide`.
struct shifted_access {};

/// The same in a tile loader: aligned inputs take a shortcut, and stores go past the cache.
struct streamed_access {};

/// Any strides. Neighbouring threads take neighbouring elements.
struct element_access {};

SEETHRU_INLINE constexpr bool reverses_wide(int size) { return size <= 2 || size % 4 == 0; }

SEETHRU_INLINE constexpr bool loads_wide(int size, index_t stride, bool takes_gaps) {
  return stride == 1 || stride == 0 || (stride == -1 && reverses_wide(size)) ||
         (stride == 2 && size <= 2 && takes_gaps);
}

/// Whether a thread's `bytes`, in accesses of `width`, are stored by way of shared memory.
SEETHRU_INLINE constexpr bool is_coalesced(int bytes, int width) {
  return bytes > widest_access && width >= 4 && bytes > width;
}

struct fragment_shape {
  int elements = 4;  ///< In a vector.
  int vectors = kernel_tuning::fragment_vectors;
  int lead = -1;      ///< The operand that vectors are aligned to: the widest output, else the widest input.
  bool wide = false;  ///< Some operand gains from wide accesses.
  bool takes_gaps = false;     ///< Every second element may be loaded wide, which takes twice the registers.
  bool loads_late = false;     ///< The program itself loads, so no branch may come between vectors.
  bool takes_repeats = false;  ///< Aligned access allows inputs of stride 0, at the cost of a test for each.
};

/// Enough for the narrowest operand to fill an access, unless a wider one would then be too large.
SEETHRU_FN constexpr int vector_length(const auto& operands) {
  int wanted = 1;
  int most = widest_access;
  for (const operand_traits& operand : operands) {
    if (operand.staged && !operand.is_texture) {
      wanted = larger(wanted, operand.period());
      // Neighbouring threads' stores should fill whole sectors at once. Loads meet in the cache.
      most = smaller(most, operand.written ? operand.period() : widest_access);
      while (most > 1 && (most * operand.loaded_bytes > largest_staged_element ||
                          most * operand.bytes * operand.patch_rows > largest_staged_patch))
        most /= 2;
    } else if (operand.bytes > 0) {
      most = smaller(most, operand.written ? 1 : 4);
    }
  }
  return smaller(wanted, most);
}

SEETHRU_FN constexpr int lead_of(const auto& operands, const fragment_shape& shape) {
  int lead = -1;
  int best = 0;
  for (int i = 0; i < static_cast<int>(operands.size()); ++i) {
    const bool may_lead =
        shape.wide ? operands[i].is_wide(shape.elements) : operands[i].written && operands[i].bytes > 0;
    const int weight = operands[i].bytes + (operands[i].written ? 1000 : 0);
    if (!may_lead || weight <= best) continue;
    lead = i;
    best = weight;
  }
  return lead;
}

SEETHRU_FN constexpr int staged_inputs(const auto& operands) {
  int count = 0;
  for (const operand_traits& operand : operands) count += operand.staged && !operand.written ? 1 : 0;
  return count;
}

/// Each vector of a rearrangement is searched for apart, which takes many registers.
SEETHRU_FN constexpr int most_vectors_of(const operand_traits& operand, int elements) {
  if (!operand.is_rearranged) return INT32_MAX;
  if (operand.patch_rows > 0) return 1;
  return power_of_two_up_to(smaller(kernel_tuning::rearranged_vectors * (elements == 1 ? 2 : 1),
                                    kernel_tuning::loader_bytes / (elements * operand.loaded_bytes)));
}

/// `value_bytes` is the size of what a thread holds beside its operands.
template <class Program>
SEETHRU_FN constexpr fragment_shape choose_fragment(bool wide, int most_vectors, int value_bytes) {
  constexpr int budget = kernel_tuning::fragment_bytes;
  constexpr int usual = kernel_tuning::fragment_vectors;
  const auto operands = detail::traits_of_each(operands_t<Program>{});
  const int read = detail::bytes_moved<Program>(false);
  int largest = 0;

  bool loads_late = looks_up<Program>;
  for (const operand_traits& operand : operands) {
    largest = larger(largest, operand.bytes);

    loads_late = loads_late || (operand.bytes > 0 && !operand.staged && !operand.written);
  }
  if (larger(largest, value_bytes) > largest_staged_element) return {1, 1, -1, false, false, loads_late};
  if (largest == 0) return {.loads_late = loads_late};

  fragment_shape shape{wide ? detail::vector_length(operands) : 1, most_vectors, -1, false,
                       detail::staged_inputs(operands) == 1,       loads_late};
  while (shape.elements > 1 && shape.elements * read > budget) shape.elements /= 2;
  if (shape.elements * read <= 8) shape.vectors = shape.elements == 1 && read <= 4 ? 4 * usual : 2 * usual;
  if (read == 0) shape.vectors = shape.elements > 1 ? usual : 2 * usual;
  while (shape.vectors > 1 && shape.vectors * shape.elements * read > budget) shape.vectors /= 2;
  for (const operand_traits& operand : operands) {
    shape.wide = shape.wide || (wide && operand.is_wide(shape.elements));
    shape.vectors = smaller(shape.vectors, detail::most_vectors_of(operand, shape.elements));
  }
  shape.lead = detail::lead_of(operands, shape);
  return shape;
}

/// The shared memory that a thread needs to store its vectors.
SEETHRU_FN constexpr int coalesced_bytes(const auto& operands, int elements) {
  int most = 0;
  for (const operand_traits& operand : operands) {
    if (operand.staged && operand.written && operand.bytes * elements > widest_access)
      most = larger(most, operand.bytes * elements);
  }
  return (most + widest_access - 1) & -widest_access;
}

/// The shape as constants. Device code cannot use a constant structure, so `value()` makes it anew.
template <class Program, class Access, int MostVectors = kernel_tuning::fragment_vectors, int ValueBytes = 0>
struct shape_for {
  using operands = operands_t<Program>;
  using access = Access;

  SEETHRU_FN static constexpr fragment_shape value() {
    return detail::choose_fragment<Program>(!std::is_same_v<Access, element_access>, MostVectors, ValueBytes);
  }

  static constexpr int elements = value().elements;
  static constexpr int vectors = value().vectors;
  static constexpr int lead = value().lead;
  static constexpr bool wide = value().wide;
  static constexpr bool takes_gaps = value().takes_gaps;
  static constexpr bool loads_late = value().loads_late;
  /// Its rows then say which inputs no other thread needs: `is_unshared(operand)`.
  static constexpr bool is_last_pass = false;
  static constexpr bool takes_repeats = false;
  static constexpr bool is_often_aligned = false;  ///< Shifted access is then worth a test for that.
  /// A rearrangement that goes by elements keeps few loads in flight, so it needs more threads.
  static constexpr int wanted_blocks =
      has_rearranged<Program> && !wide ? kernel_tuning::narrow_rearranged_blocks : kernel_tuning::row_blocks;
  static constexpr int resident_blocks = vectors == 1 ? 1 : wanted_blocks;
  static constexpr int exchange_bytes = detail::coalesced_bytes(detail::traits_of_each(operands{}), elements);
};

}  // namespace seethru::detail
