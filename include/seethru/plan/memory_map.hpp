// Every piece of memory that a call's sources can see, the data of gathers included.
#pragma once

#include <cstddef>
#include <type_traits>

#include <seethru/plan/describe.hpp>
#include <seethru/plan/footprint.hpp>

namespace seethru::detail {

struct mapped_leaf : footprint {
  bool is_copyable = true;  ///< As bytes.
  void* origin = nullptr;
  /// Points the leaf at a copy of its memory, `bytes` away, and returns its new address.
  void* (*move)(void* origin, std::ptrdiff_t bytes) = nullptr;
};

template <class Origin>
void* move_origin(void* erased, std::ptrdiff_t bytes) {
  auto& origin = *static_cast<Origin*>(erased);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the two allocations are unrelated
  void* moved = reinterpret_cast<void*>(reinterpret_cast<std::intptr_t>(origin.address) + bytes);
  origin.address = static_cast<decltype(origin.address)>(moved);
  if constexpr (is_texture<Origin>) origin.binding = {};
  return moved;
}

/// It refers to the leaves, so the sources must stay where they are.
template <int Capacity, int Operands>
class memory_map {
 public:
  explicit memory_map(const layout<Operands>& work) : work_(&work) {}

  /// For the source that the layout describes.
  template <class Source>
  void add_operands(Source& source) {
    detail::visit<use::read>(source, *this);
  }

  template <use How, class Source>
  void on_table(table<Source>& data) {
    table_leaves leaves{*this, data.size};
    detail::visit<How>(data.source, leaves);
  }

  template <use How, class Leaf>
  void on_leaf(Leaf& source) {
    const placement& place = work_->operands[next_operand_];
    if (place.is_memory()) {
      footprint print = detail::footprint_of(*work_, place);
      print.operand = next_operand_;
      add(print, source.origin);
    } else if constexpr (is_unravelled<decltype(source.origin)>) {
      add_whole<How>(source.origin);
    }
    ++next_operand_;
  }

  std::span<const mapped_leaf> leaves() const { return {leaves_.data(), static_cast<std::size_t>(count_)}; }

 private:
  struct table_leaves {
    memory_map& map;
    index_t size;

    template <use How, class Leaf>
    void on_leaf(Leaf& source) {
      if constexpr (is_unravelled<decltype(source.origin)>) {
        map.add_whole<How>(source.origin);
      } else {
        const bool bounded = size >= 0;
        layout<1> line = detail::layout_of<1>(per_axis<1>{{bounded ? size : 1}});
        line.operands[0] = detail::placed(source.offset, per_axis<1>{{source.stride}});
        map.add_placed<How>(line, source.origin, bounded);
      }
    }
    template <use How, class Table>
    void on_table(Table& data) {
      map.on_table<How>(data);
    }
  };

  /// Any element under a reshape may be touched.
  template <use How, class Origin, int Rank>
  void add_whole(unravelled<Origin, Rank>& origin) {
    if constexpr (is_unravelled<Origin>) {
      add_whole<How>(origin.inner.origin);
    } else {
      add_placed<How>(detail::inner_layout(origin), origin.inner.origin, true);
    }
  }

  template <use How, class Origin>
  void add_placed(layout<1> alone, Origin& origin, bool bounded) {
    detail::note_origin<How>(alone.operands[0], origin);
    footprint print = detail::footprint_of(alone, alone.operands[0]);
    print.bounded = bounded;
    add(print, origin);
  }

  template <class Origin>
  void add([[maybe_unused]] const footprint& print, [[maybe_unused]] Origin& origin) {
    if constexpr (is_unravelled<Origin>) {
      add(print, origin.inner.origin);
    } else if constexpr (is_memory<Origin> || is_texture<Origin>) {
      if (print.span > 0)
        leaves_[count_++] = {print, !owns_resources<value_t<typename Origin::reference>>, &origin,
                             &move_origin<Origin>};
    }
  }

  const layout<Operands>* work_;
  array<mapped_leaf, Capacity> leaves_;
  int count_ = 0;
  int next_operand_ = 0;
};

}  // namespace seethru::detail
