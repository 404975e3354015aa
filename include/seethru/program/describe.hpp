// From a source's leaves to a layout, and from a layout to the offsets and walks that a kernel is given.
#pragma once

#include <seethru/layout/straighten.hpp>
#include <seethru/program/walk.hpp>
#include <seethru/source/rearrangement.hpp>
#include <seethru/source/traverse.hpp>

namespace seethru::detail {

template <std::size_t Rank>
placement placed(index_t offset, const array<index_t, Rank>& strides) {
  placement place{offset};
  for (std::size_t k = 0; k < Rank; ++k) place.stride[k] = strides[k];
  return place;
}

/// Notes the address, if the origin has one, and the size of the elements of whatever is planned as an array.
template <use How, class Origin>
void note_origin(placement& place, const Origin& origin) {
  if constexpr (is_memory<Origin> || is_texture<Origin>) {
    using element = std::remove_pointer_t<decltype(origin.address)>;
    place.address = const_cast<std::remove_const_t<element>*>(origin.address);  // NOLINT(*-const-cast)
    place.element_bytes = sizeof(element);
    place.written = writes(How) && !std::is_const_v<element>;
  } else if constexpr (counts_rearranged<innermost_t<Origin>>) {
    place.element_bytes = innermost_t<Origin>::element_bytes;
    place.written = writes(How);
    place.typical_interval = detail::innermost_origin(origin).typical_interval;
  }
}

/// Fills in the first operands of `work` from the leaves of a strided source.
void place_leaves(layout& work, const auto& source) {
  placement* next = work.operands.data();
  detail::for_leaves(source, [&](const auto& leaf, auto how) {
    *next = detail::placed(leaf.offset, leaf.stride);
    detail::note_origin<decltype(how)::value>(*next++, leaf.origin);
  });
}

template <use How, class Origin>
bool straighten_origin(layout& work, int which, const Origin& origin) {
  if constexpr (is_unravelled<Origin>) {
    layout_with<1> inner(origin.extents);
    inner.operands[0] = detail::placed(origin.inner.offset, origin.inner.stride);
    return straighten(work, which, inner) && detail::straighten_origin<How>(work, which, origin.inner.origin);
  } else {
    detail::note_origin<How>(work.operands[which], origin);
    return true;
  }
}

/// Gives every reshaped leaf plain strides, or leaves `work` as it was and returns false.
template <class Source, int Operands>
bool straighten_leaves(layout_with<Operands>& work, const Source& source) {
  layout_with<Operands> trial = work;
  trial.merge_axes();
  int next = 0;
  bool succeeded = true;
  detail::for_leaves(source, [&](const auto& leaf, auto how) {
    succeeded = succeeded && detail::straighten_origin<decltype(how)::value>(trial, next++, leaf.origin);
  });
  if (succeeded) work.copy_from(trial);
  return succeeded;
}

/// Whether numbers below `count` can be divided in 32 bits.
constexpr bool fits_narrow(index_t count) { return count <= INT32_MAX; }

inline radix radix_of(index_t value, bool is_narrow) {
  return is_narrow ? radix{divisor<std::uint32_t>(value), {}} : radix{{}, divisor<std::uint64_t>(value)};
}

template <int Operands>
offsets<Operands> first_offsets(const layout& work) {
  offsets<Operands> first{};
  for (int i = 0; i < Operands; ++i) first.of[i] = work.operands[i].offset;
  return first;
}

template <int Operands>
offsets<Operands> steps_along(const layout& work, int axis) {
  offsets<Operands> step{};
  for (int i = 0; i < Operands; ++i) step.of[i] = work.operands[i].stride[axis];
  return step;
}

/// Makes `axis` count tiles of `size`, and operand `counter` count the indices along it. Returns what one
/// index added to each operand.
template <int Operands>
offsets<Operands> cut_axis(layout& work, int axis, index_t size, int counter) {
  work.operands[counter].stride[axis] = 1;
  const offsets<Operands> step = steps_along<Operands>(work, axis);
  work.extent[axis] = ceil_div(work.extent[axis], size);
  for (placement& operand : work.operands) operand.stride[axis] *= size;
  return step;
}

/// A copy of `work` whose further operands are yet to be placed.
template <int Operands>
layout_with<Operands> with_more_operands(const layout& work) {
  layout_with<Operands> wider;
  wider.rank = work.rank;
  wider.extent = work.extent;
  for (int i = 0; i < work.count(); ++i) wider.operands[i] = work.operands[i];
  return wider;
}

/// Over the first `axes` of `work`.
template <int Operands, int MostAxes>
SEETHRU_PLANNING walk<Operands, MostAxes> walk_of(const layout& work, int axes, bool is_narrow = false) {
  walk<Operands, MostAxes> made{axes};
  for (int k = 0; k < axes && k < MostAxes; ++k)
    made.along[k] = {k > 0 ? radix_of(work.extent[k], is_narrow) : radix(), steps_along<Operands>(work, k)};
  return made;
}

/// `work` has at least one axis.
template <int Operands, int MostAxes>
row_walk<Operands, MostAxes> row_walk_of(const layout& work) {
  const int last = work.rank - 1;
  return {steps_along<Operands>(work, last), first_offsets<Operands>(work),
          walk_of<Operands, MostAxes - 1>(work, last), divisor<std::uint64_t>(work.extent[last])};
}

}  // namespace seethru::detail
