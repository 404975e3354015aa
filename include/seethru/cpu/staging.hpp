// Gives a CPU loop rows in which every array's elements are neighbours, so that one vectorised loop serves
// all strides. Arrays with other strides pass through a buffer that stays in cache.
#pragma once

#include <seethru/cpu/requested.hpp>
#include <seethru/platform/trace.hpp>
#include <seethru/program/describe.hpp>
#include <seethru/program/operand_traits.hpp>
#include <seethru/tuning/cpu.hpp>

namespace seethru::detail {

template <class Operand>
inline constexpr bool may_be_buffered =
    is_memory<typename Operand::origin_type> && traits_of<Operand>().staged;

/// A rearrangement always goes through the buffer, if it can.
template <class Operand>
inline constexpr bool is_buffered_rearrangement =
    traits_of<Operand>().is_rearranged && traits_of<Operand>().staged;

/// Then each row of a panel is as many longer rows there as a patch has, and the row's `step` is their
/// length. That works only if the patches are neighbours.
template <class Operand>
inline constexpr bool has_buffered_patches =
    is_buffered_rearrangement<Operand> && traits_of<Operand>().patch_rows > 0;

/// With `Neighbours`, patches and the arrays that cannot be buffered have stride 1 too.
template <int Operands, bool Neighbours>
struct cpu_row {
  offsets<Operands> first;
  offsets<Operands> step;
  char* start[Operands];  ///< Of each array. A loop that had to load one under a mask would stay scalar.

  struct position {
    const cpu_row& row;
    index_t k;

    template <class Operand>
    SEETHRU_INLINE typename Operand::reference element(const Operand& leaf) const {
      constexpr int i = Operand::index;
      if constexpr (is_memory<typename Operand::origin_type>) {
        const index_t place = Neighbours || may_be_buffered<Operand> ? k : k * row.step.of[i];
        return reinterpret_cast<decltype(leaf.origin.address)>(row.start[i])[place];
      } else if constexpr (has_buffered_patches<Operand> && Neighbours) {
        using unit = unit_t<decltype(leaf.origin.node)>;
        return leaf.origin.node.function.template made_of<unit>([&](int line, int column) {
          return reinterpret_cast<const unit*>(row.start[i])[(line * row.step.of[i]) + column + k];
        });
      } else if constexpr (is_buffered_rearrangement<Operand> && !has_buffered_patches<Operand>) {
        return reinterpret_cast<source_value_t<Operand>*>(row.start[i])[k];
      } else {
        return leaf.origin.at(row.first.of[i] + (k * row.step.of[i]));
      }
    }
  };

  SEETHRU_INLINE position at(index_t k) const { return {*this, k}; }
};

template <int Operands, bool Neighbours>
struct cpu_panel {
  cpu_row<Operands, Neighbours> top;
  offsets<Operands> down;
  index_t pitch[Operands];  ///< Bytes from one row's `start` to the next.
  int rows;
  int columns;

  cpu_row<Operands, Neighbours> row(index_t number) const {
    return [&]<std::size_t... Is>(std::index_sequence<Is...>) -> cpu_row<Operands, Neighbours> {
      return {{{(top.first.of[Is] + (number * down.of[Is]))...}},
              top.step,
              {(top.start[Is] + (number * pitch[Is]))...}};
    }(std::make_index_sequence<Operands>{});
  }
};

/// `Count` operands include the algorithm's own, after the program's.
template <class Operands, int Count>
class cpu_staging;

template <class... Operands, int Count>
class cpu_staging<leaf_list<Operands...>, Count> {
  static constexpr int buffer_bytes = cpu_tuning::buffer_bytes;
  static constexpr int rows_ahead = cpu_tuning::rows_ahead;
  template <class Operand>
  static constexpr bool stays_in_place =
      is_memory<typename Operand::origin_type> && !may_be_buffered<Operand>;

  template <class Operand>
  static constexpr bool needs_step_of_one = stays_in_place<Operand> || has_buffered_patches<Operand>;

 public:
  /// Steps are `along` a row and `down` to the next.
  template <class Program>
  cpu_staging(const Program& program, const layout& work, const offsets<Count>& along,
              const offsets<Count>& down)
      : along_(along), down_(down), address_{static_cast<char*>(work.operands[Operands::index].address)...} {
    detail::for_leaves(program, [&]<class Operand>([[maybe_unused]] const Operand& leaf, auto /*how*/) {
      if constexpr (is_buffered_rearrangement<Operand>)
        detail::slot_at<Operand::index>(rearranged_).emplace(leaf.origin);
    });
  }

  bool has_buffers() const { return (is_buffered<Operands>() || ...); }

  /// The most elements in a panel.
  index_t capacity() const {
    const int bytes =
        ((is_buffered<Operands>() ? static_cast<int>(sizeof(source_value_t<Operands>)) : 0) + ...);
    index_t elements = cpu_tuning::task;
    while (elements * bytes > buffer_bytes && elements > 1) elements /= 2;
    return elements;
  }

  /// Calls `visit(row, its number)` for each row of a panel.
  void cover(const offsets<Count>& first, int rows, int columns, const auto& visit) const {
    with_panel(first, rows, columns, [&](const auto& panel) {
      for (int number = 0; number < rows; ++number) {
        if (number + rows_ahead < rows) (prefetch<Operands>(panel, number + rows_ahead), ...);
        visit(panel.row(number), number);
      }
    });
  }

  void with_panel(const offsets<Count>& first, int rows, int columns, const auto& visit) const {
    if constexpr ((needs_step_of_one<Operands> || ...)) {
      if (((needs_step_of_one<Operands> && along_.of[Operands::index] != 1) || ...))
        return cover_as<false>(first, rows, columns, visit);
    }
    cover_as<true>(first, rows, columns, visit);
  }

  /// Asks for what follows a row, so that memory need not stand idle while the row is worked on.
  void prefetch_after(const auto& row, int length) const {
    (ask_for<Operands>(row, cpu_tuning::prefetch_bytes, length), ...);
  }

  /// Asks for `length` elements of the next row, from `first` on.
  void prefetch_below(const auto& row, int first, int length) const {
    (ask_for<Operands>(row, (down_.of[Operands::index] + first) * size_of<Operands>, length), ...);
  }

  /// Returns the bytes in the largest element.
  int explain(call_trace& trace) const {
    const auto explain_one = [&](int i, bool is_array, bool buffered) {
      if (is_array && along_.of[i] != 1)
        trace.note("array ", i, " has stride ", along_.of[i],
                   buffered ? ", so it is buffered" : ", and stays in place");
    };
    (explain_one(Operands::index, is_memory<typename Operands::origin_type>, may_be_buffered<Operands>), ...);
    int widest = 0;
    ((widest = static_cast<int>(larger(widest, size_of<Operands>))), ...);
    return widest;
  }

 private:
  template <class Operand>
  static constexpr int size_of = traits_of<Operand>().bytes;

  template <class Operand>
  bool is_buffered() const {
    return is_buffered_rearrangement<Operand> || (may_be_buffered<Operand> && along_.of[Operand::index] != 1);
  }

  template <class Operand>
  panel_place in_memory(const offsets<Count>& first) const {
    constexpr int i = Operand::index;
    return {address_[i] + (first.of[i] * size_of<Operand>), down_.of[i], along_.of[i]};
  }

  template <bool Neighbours, class Visit>
  __attribute__((flatten)) void cover_as(const offsets<Count>& first, int rows, int columns,
                                         const Visit& visit) const {
    alignas(64) char buffer[(buffer_bytes * 5 / 4) + (64 * sizeof...(Operands))];
    char* unused = buffer;
    const panel_place places[] = {bring<Operands, Neighbours>(first, rows, columns, unused)...};
    cpu_row<Count, Neighbours> top{first, along_, {places[Operands::index].first...}};
    ((top.step.of[Operands::index] = has_buffered_patches<Operands> && Neighbours
                                         ? places[Operands::index].along
                                         : along_.of[Operands::index]),
     ...);
    visit(cpu_panel<Count, Neighbours>{
        top, down_, {(places[Operands::index].down * size_of<Operands>)...}, rows, columns});
    (take_back<Operands>(first, rows, columns, places[Operands::index]), ...);
  }

  /// `length` elements, from `distance` bytes past a row's start.
  template <class Operand, class Row>
  void ask_for(const Row& row, index_t distance, int length) const {
    const int bytes =
        may_be_buffered<Operand> && along_.of[Operand::index] == 1 ? length * size_of<Operand> : 0;
    for (int byte = 0; byte < bytes; byte += 64) prefetch_far(row.start[Operand::index] + distance + byte);
  }

  /// The processor does not foresee short rows that lie far apart.
  template <class Operand, class Panel>
  static void prefetch(const Panel& panel, int number) {
    constexpr int far = cpu_tuning::prefetch_bytes;
    const int bytes = may_be_buffered<Operand> ? panel.columns * size_of<Operand> : 0;
    if (magnitude(panel.pitch[Operand::index]) < far || 2 * bytes > far) return;
    const char* const start = panel.row(number).start[Operand::index];
    for (int byte = 0; byte < bytes; byte += 64) __builtin_prefetch(start + byte);
  }

  /// Where the loop finds an operand's panel.
  template <class Operand, bool Neighbours>
  panel_place bring([[maybe_unused]] const offsets<Count>& first, [[maybe_unused]] int rows,
                    [[maybe_unused]] int columns, [[maybe_unused]] char*& unused) const {
    if constexpr (may_be_buffered<Operand>) {
      const panel_place home = in_memory<Operand>(first);
      if (home.along == 1) return home;
      // Rows a power of two apart would compete for a few places in the cache.
      const int pitch = columns + (columns * size_of<Operand> % 256 == 0 ? 64 / size_of<Operand> : 0);
      const panel_place copy{unused, home.down == 0 ? 0 : pitch, 1};
      unused += ((rows * pitch * size_of<Operand>)+63) & -64;
      if (!writes(Operand::how))
        element_mover<size_of<Operand>>::move(copy, home, home.down == 0 ? 1 : rows, columns);
      return copy;
    } else if constexpr (has_buffered_patches<Operand>) {
      return Neighbours ? bring_patches<Operand>(first, rows, columns, unused) : panel_place{};
    } else if constexpr (is_buffered_rearrangement<Operand>) {
      const panel_place copy{unused, down_.of[Operand::index] == 0 ? 0 : columns, 1};
      unused += ((rows * columns * size_of<Operand>)+63) & -64;
      if constexpr (!writes(Operand::how)) {
        for_lines<Operand>(first, rows, columns, copy, [](const auto& node, const request<>& line, auto to) {
          detail::fetch_requested(node, line, to);
        });
      }
      return copy;
    } else {
      return stays_in_place<Operand> ? in_memory<Operand>(first) : panel_place{};
    }
  }

  template <class Operand>
  void take_back([[maybe_unused]] const offsets<Count>& first, [[maybe_unused]] int rows,
                 [[maybe_unused]] int columns, [[maybe_unused]] const panel_place& copy) const {
    if constexpr (may_be_buffered<Operand> && writes(Operand::how)) {
      if (is_buffered<Operand>())
        element_mover<size_of<Operand>>::move(in_memory<Operand>(first), copy, rows, columns);
    } else if constexpr (is_buffered_rearrangement<Operand> && writes(Operand::how)) {
      for_lines<Operand>(first, rows, columns, copy, [](const auto& node, const request<>& line, auto from) {
        detail::deliver_requested(node, line, from);
      });
    }
  }

  /// Calls `move(node, request, its line of the buffer)` for a rearrangement's rows, or for its columns if
  /// only those are of neighbours.
  template <class Operand>
  void for_lines(const offsets<Count>& first, int rows, int columns, const panel_place& copy,
                 const auto& move) const {
    constexpr int i = Operand::index;
    const auto& node = (*detail::slot_at<i>(rearranged_)).node;
    auto* const held = reinterpret_cast<source_value_t<Operand>*>(copy.first);
    if (magnitude(along_.of[i]) > 1 && magnitude(down_.of[i]) == 1 && rows > 1) {
      for (int k = 0; k < columns; ++k)
        move(node, {first.of[i] + (k * along_.of[i]), down_.of[i], 0, rows},
             buffer_line{held + k, copy.down});
    } else {
      for (int k = 0; k < (copy.down == 0 ? 1 : rows); ++k)
        move(node, {first.of[i] + (k * down_.of[i]), along_.of[i], 0, columns},
             buffer_line{held + (k * copy.down)});
    }
  }

  template <class Operand>
  panel_place bring_patches(const offsets<Count>& first, int rows, int columns, char*& unused) const {
    constexpr int i = Operand::index;
    const auto& node = (*detail::slot_at<i>(rearranged_)).node;
    using rule = decltype(node.function);
    const int length = columns + rule::width - 1;
    const panel_place copy{unused, index_t{rule::rows} * length, length};
    auto* line = reinterpret_cast<unit_t<std::remove_cvref_t<decltype(node)>>*>(unused);
    for (int k = 0; k < rows * rule::rows; ++k, line += length) {
      const index_t start =
          first.of[i] + (k / rule::rows * down_.of[i]) + node.function.to_row(k % rule::rows);
      detail::fetch_requested(detail::only_table(node).source, {start, 1, 0, length}, buffer_line{line});
    }
    unused += ((rows * copy.down * size_of<Operand>)+63) & -64;
    return copy;
  }

  offsets<Count> along_;
  offsets<Count> down_;
  char* address_[sizeof...(Operands)];
  slots<std::conditional_t<is_buffered_rearrangement<Operands>, maybe<typename Operands::origin_type>,
                           no_function>...>
      rearranged_{};
};

}  // namespace seethru::detail
