// From a source's leaves to a layout.
#pragma once

#include <cstddef>
#include <type_traits>

#include <seethru/layout/layout.hpp>
#include <seethru/layout/straighten.hpp>
#include <seethru/source/survey.hpp>

namespace seethru::detail {

template <std::size_t Rank>
placement placed(index_t offset, const array<index_t, Rank>& strides) {
  placement place{offset};
  for (std::size_t k = 0; k < Rank; ++k) place.stride[k] = strides[k];
  return place;
}

/// A layout of `extents` whose operands are yet to be placed.
template <int Operands, std::size_t Rank>
layout<Operands> layout_of(const array<index_t, Rank>& extents) {
  layout<Operands> work{Rank};
  for (std::size_t k = 0; k < Rank; ++k) work.extent[k] = extents[k];
  return work;
}

template <class Origin, int Rank>
layout<1> inner_layout(const unravelled<Origin, Rank>& origin) {
  layout<1> inner = detail::layout_of<1>(origin.extents);
  inner.operands[0] = detail::placed(origin.inner.offset, origin.inner.stride);
  return inner;
}

/// Notes the address, if the origin has one.
template <use How, class Origin>
void note_origin(placement& place, const Origin& origin) {
  if constexpr (is_memory<Origin> || is_texture<Origin>) {
    using element = std::remove_pointer_t<decltype(origin.address)>;
    place.address = const_cast<std::remove_const_t<element>*>(origin.address);  // NOLINT(*-const-cast)
    place.element_bytes = sizeof(element);
    place.written = writes(How) && !std::is_const_v<element>;
  }
}

template <int Operands>
struct placing_leaves {
  layout<Operands>& work;
  int next = 0;

  template <use How, class Leaf>
  void on_leaf(const Leaf& source) {
    work.operands[next] = detail::placed(source.offset, source.stride);
    detail::note_origin<How>(work.operands[next++], source.origin);
  }
  template <use How, class Table>
  static void on_table(const Table& /*data*/) {}
};

template <int Operands>
struct straightening_leaves {
  layout<Operands>& work;
  int next = 0;
  bool succeeded = true;

  template <use How, class Leaf>
  void on_leaf(const Leaf& source) {
    succeeded = succeeded && on_origin<How>(source.origin);
    ++next;
  }
  template <use How, class Table>
  static void on_table(const Table& /*data*/) {}

  template <use How, class Origin>
  bool on_origin(const Origin& origin) {
    if constexpr (is_unravelled<Origin>) {
      return detail::straighten(work, next, detail::inner_layout(origin)) &&
             on_origin<How>(origin.inner.origin);
    } else {
      detail::note_origin<How>(work.operands[next], origin);
      return true;
    }
  }
};

/// Fills in the first operands of `work` from the leaves of a strided source.
template <class Source, int Operands>
void place_leaves(layout<Operands>& work, const Source& source) {
  placing_leaves<Operands> placing{work};
  detail::visit<use::read>(source, placing);
}

/// Gives every reshaped leaf plain strides, or leaves `work` as it was and returns false.
template <class Source, int Operands>
bool straighten_leaves(layout<Operands>& work, const Source& source) {
  layout<Operands> trial = work;
  trial.merge_axes();
  straightening_leaves<Operands> straightening{trial};
  detail::visit<use::read>(source, straightening);
  if (straightening.succeeded) work = trial;
  return straightening.succeeded;
}

}  // namespace seethru::detail
