// Every piece of memory that a call's sources can see, the data of gathers included.
#pragma once

#include <seethru/layout/mapped_leaf.hpp>
#include <seethru/program/describe.hpp>
#include <seethru/source/indirection.hpp>

namespace seethru::detail {

template <class Origin>
void* move_origin(void* erased, std::ptrdiff_t bytes) {
  auto& origin = *static_cast<Origin*>(erased);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the two allocations are unrelated
  void* moved = reinterpret_cast<void*>(reinterpret_cast<std::intptr_t>(origin.address) + bytes);
  origin.address = static_cast<decltype(origin.address)>(moved);
  if constexpr (is_texture<Origin>) origin.binding = {};
  return moved;
}

/// It refers to the leaves and the layout, so those must stay where they are.
template <int Capacity>
class memory_map {
 public:
  /// For the source that `work` describes.
  template <class Source>
  void add_operands(Source& source, layout& work) {
    placement* next = work.operands.data();
    walk<use::read>(
        source, {work.size()},
        [&]<use How>(auto& origin, auto& /*offset*/, auto& /*stride*/, leaf_context context) {
          placement& place = *next++;
          if (!place.is_array()) return add_reshaped<How>(origin, nowhere(context));
          if (add<How>(detail::innermost_origin(origin),
                       {&place.offset, place.stride.data(), work.extent.data(), work.rank}, context))
            leaves_[count_ - 1].placed_address = &place.address;
        });
  }

  /// For a flat source that the call looks up by index: by its own position, if it `is_positional`.
  template <use How, class Source>
  void add_table(table<Source>& data, bool is_positional = false) {
    walk_table<How>(data, {data.size, is_positional});
  }

  std::span<mapped_leaf> leaves() { return {leaves_.data(), static_cast<std::size_t>(count_)}; }

 private:
  static leaf_context nowhere(leaf_context context) {
    context.is_positional = false;
    return context;
  }

  /// Calls `visit<How>(origin, offset, stride, context)` for each leaf that the position reaches.
  template <use How, class Source, class Visit>
  void walk(Source& source, leaf_context context, const Visit& visit) {
    if constexpr (is_node<Source>) {
      walk_children<How>(source, context, visit, typename decltype(Source::children)::indices{});
    } else if constexpr (is_table<Source>) {
      context.is_looked_up = true;
      walk_table<How>(source, nowhere(context));
    } else {
      visit.template operator()<How>(source.origin, source.offset, source.stride, context);
    }
  }

  template <use How, class Node, class Visit, std::size_t... Is>
  void walk_children(Node& parent, leaf_context context, const Visit& visit,
                     std::index_sequence<Is...> /*indices*/) {
    context.is_ambiguous = context.is_ambiguous || (writes(How) && chooses_its_target<Node>);
    leaf_context of_first = context;
    of_first.is_solid = context.is_solid && !hides_elements<Node>;
    (walk<Node::template use_of<Is, How>>(detail::slot_at<Is>(parent.children), Is == 0 ? of_first : context,
                                          visit),
     ...);
  }

  template <use How, class Source>
  void walk_table(table<Source>& data, leaf_context above) {
    const bool bounded = data.size >= 0;
    above.is_solid = above.is_solid && bounded;
    if (bounded) above.positions = smaller(data.size, above.positions);
    walk<How>(data.source, above,
              [&]<use Inner>(auto& origin, index_t& offset, auto& stride, leaf_context context) {
                if constexpr (is_unravelled<std::remove_reference_t<decltype(origin)>>) {
                  index_t size = 1;
                  for (const index_t extent : origin.extents) size *= extent;
                  add_reshaped<Inner>(
                      origin, offset == 0 && stride == 1 && size == data.size ? context : nowhere(context));
                } else {
                  // Of unknown data only the first element is sure, but a scatter covers at least as many as
                  // it writes.
                  const index_t likely = writes(Inner) ? context.positions : smaller(context.positions, 1);
                  leaf_geometry line{&offset, nullptr, bounded ? &data.size : &likely, 1, stride};
                  if constexpr (std::is_same_v<decltype(stride), index_t&>) line.strides = &stride;
                  if (!add<Inner>(origin, line, context) || bounded) return;
                  leaves_[count_ - 1].bounded = false;
                  leaves_[count_ - 1].geometry = {};
                }
              });
  }

  /// Any element under a reshape may be touched.
  template <use How, class Origin>
  void add_reshaped([[maybe_unused]] Origin& origin, [[maybe_unused]] leaf_context context) {
    if constexpr (is_unravelled<Origin>) {
      auto& inner = origin.inner;
      if constexpr (is_unravelled<decltype(inner.origin)>) {
        add_reshaped<How>(inner.origin, nowhere(context));
      } else {
        add<How>(inner.origin,
                 {&inner.offset, inner.stride.data(), origin.extents.data(),
                  static_cast<int>(origin.extents.size())},
                 context);
      }
    }
  }

  /// Returns whether the origin is memory, and any of it is touched.
  template <use How, class Origin>
  bool add([[maybe_unused]] Origin& origin, [[maybe_unused]] const leaf_geometry& geometry,
           [[maybe_unused]] leaf_context context) {
    if constexpr (is_memory<Origin> || is_texture<Origin>) {
      placement place{*geometry.offset};
      detail::note_origin<How>(place, origin);
      for (int k = 0; k < geometry.rank; ++k) place.stride[k] = geometry.stride(k);
      const footprint print =
          detail::footprint_of({geometry.extents, static_cast<std::size_t>(geometry.rank)}, place);
      if (print.span == 0) return false;
      leaves_[count_++] = {print, context, geometry, !owns_resources<value_t<typename Origin::reference>>,
                           false, &origin, nullptr,  &move_origin<Origin>};
      return true;
    } else {
      return false;
    }
  }

  array<mapped_leaf, Capacity> leaves_;
  int count_ = 0;
};

}  // namespace seethru::detail
