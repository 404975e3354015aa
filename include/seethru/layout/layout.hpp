// A call's loop nest as plain numbers, and the changes to it that keep its meaning.
#pragma once

#include <seethru/view/shape.hpp>

namespace seethru::detail {

/// One more than a view has: groups may take every axis, and a reduction still needs one to reduce.
inline constexpr int axis_capacity = max_rank + 1;

/// Where one operand's elements lie: at `offset` plus each index times its stride.
struct placement {
  index_t offset = 0;
  per_axis<axis_capacity> stride{};
  void* address = nullptr;  ///< Of offset 0, if the operand is memory.
  int element_bytes = 0;    ///< 0 unless it is an array: memory, or a rearrangement that is planned as such.
  bool written = false;
  index_t typical_interval = 0;  ///< In a rearrangement, about how many offsets in a row lead to neighbours.

  bool is_rearranged() const { return typical_interval > 0; }
  bool is_array() const { return element_bytes > 0; }
  index_t bytes_along(int axis) const { return magnitude(stride[axis]) * element_bytes; }
  /// Of the element at `offset + further`, from a `boundary` that is a power of two.
  int misalignment(int boundary, index_t further = 0) const {
    return static_cast<int>((reinterpret_cast<std::uintptr_t>(address) +
                             static_cast<std::uintptr_t>((offset + further) * element_bytes)) &
                            static_cast<unsigned>(boundary - 1));
  }
};

/// Its operands belong to a `layout_with`, so that no planner is compiled once for each count of them.
struct layout {  // NOLINT(*-special-member-functions): only `layout_with` is copied
  int rank = 0;
  per_axis<axis_capacity> extent{};
  std::span<placement> operands;

  layout(const layout&) = delete;
  int count() const { return static_cast<int>(operands.size()); }

  std::span<const index_t> extents() const { return {extent.data(), static_cast<std::size_t>(rank)}; }

  index_t size() const {
    index_t count = 1;
    for (int k = 0; k < rank; ++k) count *= extent[k];
    return count;
  }

  /// Whether they differ only in where their arrays lie, and not in how those are aligned to `boundary`.
  SEETHRU_PLANNING bool is_like(const layout& other, int boundary) const {
    const auto same = [&](const per_axis<axis_capacity>& a, const per_axis<axis_capacity>& b) {
      return __builtin_memcmp(a.data(), b.data(), rank * sizeof(index_t)) == 0;
    };
    for (int i = 0; i < count(); ++i) {
      if (!same(operands[i].stride, other.operands[i].stride)) return false;
      if (operands[i].misalignment(boundary) != other.operands[i].misalignment(boundary)) return false;
    }
    return rank == other.rank && same(extent, other.extent);
  }

  bool any_operand(const auto& test) const { return detail::any_of(operands, count(), test); }

  SEETHRU_PLANNING offset_range range_of(const placement& operand) const {
    offset_range range{operand.offset, operand.offset};
    for (int k = 0; k < rank; ++k)
      (operand.stride[k] < 0 ? range.lowest : range.highest) += operand.stride[k] * (extent[k] - 1);
    return range;
  }

  void swap_axes(int a, int b) {
    std::swap(extent[a], extent[b]);
    for (placement& operand : operands) std::swap(operand.stride[a], operand.stride[b]);
  }

  /// To a later place. The others keep their order.
  SEETHRU_PLANNING void move_axis(int axis, int to) {
    for (; axis < to; ++axis) swap_axes(axis, axis + 1);
  }

  void remove_axis(int axis) { move_axis(axis, --rank); }

  /// Makes two axes of one: the new one follows it, with `inner_extent`, which must divide its extent.
  SEETHRU_PLANNING void split_axis(int axis, index_t inner_extent) {
    for (int k = rank++; k > axis + 1; --k) swap_axes(k, k - 1);
    extent[axis] /= inner_extent;
    extent[axis + 1] = inner_extent;
    for (placement& operand : operands) {
      operand.stride[axis + 1] = operand.stride[axis];
      operand.stride[axis] *= inner_extent;
    }
  }

  void flip_axis(int axis) {
    for (placement& operand : operands) {
      operand.offset += operand.stride[axis] * (extent[axis] - 1);
      operand.stride[axis] = -operand.stride[axis];
    }
  }

  /// Drops axes of extent 1, and joins neighbours that every operand steps through evenly. Keeps the order.
  SEETHRU_PLANNING void merge_axes() {
    for (int k = rank - 1; k >= 0; --k) {
      if (extent[k] == 1) remove_axis(k);
    }
    for (int k = rank - 2; k >= 0; --k) {
      const auto is_uneven = [&](const placement& operand) {
        return operand.stride[k] != operand.stride[k + 1] * extent[k + 1];
      };
      if (any_operand(is_uneven)) continue;
      extent[k + 1] *= extent[k];
      remove_axis(k);
    }
  }

  /// Kernels need a last axis, even for one element.
  void ensure_an_axis() {
    if (rank > 0) return;
    rank = 1;
    extent[0] = 1;
    for (placement& operand : operands) operand.stride[0] = 1;
  }

  /// The operand whose order in memory matters most: one that is written, else the one with the most bytes.
  SEETHRU_PLANNING int principal() const {
    int best = 0;
    double most = 0;
    for (int i = 0; i < count(); ++i) {
      double weight = operands[i].element_bytes * (operands[i].written ? 16.0 : 1.0);
      for (int k = 0; k < rank; ++k)
        weight *= operands[i].stride[k] != 0 ? static_cast<double>(extent[k]) : 1.0;
      if (weight > most) best = i;
      most = larger(most, weight);
    }
    return best;
  }

  /// Makes every axis run forward through operand `lead`.
  SEETHRU_PLANNING void face_forward(int lead) {
    for (int k = 0; k < rank; ++k) {
      if (operands[lead].stride[k] < 0) flip_axis(k);
    }
  }

  /// Puts the axes in the order of operand `lead`'s memory, with those that it repeats along outermost.
  SEETHRU_PLANNING void sort_axes(int lead) {
    const auto pitch = [&](int k) {
      return operands[lead].stride[k] == 0 ? largest_index : magnitude(operands[lead].stride[k]);
    };
    for (int sorted = 1; sorted < rank; ++sorted) {
      for (int k = sorted; k > 0 && pitch(k - 1) < pitch(k); --k) swap_axes(k - 1, k);
    }
  }

  /// For work that may go in any order.
  void follow_memory() { follow_memory(principal()); }
  void follow_memory(int lead) {
    face_forward(lead);
    sort_axes(lead);
    merge_axes();
    ensure_an_axis();
  }

  /// Takes the axes of `other`, and its operands from `first` on.
  SEETHRU_PLANNING void copy_from(const layout& other, int first = 0) {
    rank = other.rank;
    extent = other.extent;
    for (int i = 0; i < count(); ++i) operands[i] = other.operands[first + i];
  }

 protected:
  layout(placement* first, std::size_t count) : operands(first, count) {}
};

template <int Operands>
class layout_with : public layout {  // NOLINT(*-special-member-functions): `copy_from` assigns
 public:
  layout_with() : layout(storage_, Operands) {}
  layout_with(const layout_with& other) : layout_with(other, 0) {}
  layout_with(const layout& other, int first) : layout_with() { copy_from(other, first); }

  /// Its operands are yet to be placed.
  template <std::size_t Rank>
  explicit layout_with(const array<index_t, Rank>& lengths) : layout_with() {
    for (const index_t length : lengths) extent[rank++] = length;
  }

 private:
  placement storage_[Operands];
};

/// The axis along which an array's elements are closest together; the last, if it does not move.
SEETHRU_PLANNING inline int fastest_axis(const layout& work, const placement& place) {
  int fastest = work.rank - 1;
  for (int k = work.rank - 2; k >= 0; --k) {
    if (place.stride[k] != 0 &&
        (place.stride[fastest] == 0 || magnitude(place.stride[k]) < magnitude(place.stride[fastest])))
      fastest = k;
  }
  return fastest;
}

/// The fastest axis of an array that going along rows would stride through, or else the last axis.
SEETHRU_PLANNING inline int crossing_axis(const layout& work) {
  const int last = work.rank - 1;
  for (const placement& place : work.operands) {
    if (place.is_array() && magnitude(place.stride[last]) > 1 && fastest_axis(work, place) != last)
      return fastest_axis(work, place);
  }
  return last;
}

}  // namespace seethru::detail
