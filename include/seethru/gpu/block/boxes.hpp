// Brings each array's part of a tile into shared memory, lets a program run on it there, and takes it out.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <seethru/backend/executor.hpp>
#include <seethru/gpu/block/move_box.hpp>
#include <seethru/platform/trace.hpp>
#include <seethru/program/operand_traits.hpp>

namespace seethru::detail {

template <class Operand>
inline constexpr bool has_box = traits_of<Operand>().staged && !traits_of<Operand>().is_texture &&
                                traits_of<Operand>().alignment <= chunk_bytes;

inline constexpr const char* why_no_tiles =
    "tiles take at most 8 operands, and plain values of up to 64 bytes";

/// One to four steps along a line. As kernel arguments they can be part of an address, and need no additions.
template <int Count>
struct line_steps {
  static constexpr int most = 4;
  offsets<Count> times[most];

  explicit line_steps(const offsets<Count>& step) {
    for (int u = 0; u < most; ++u) times[u] = offsets<Count>{}.after(step, u + 1);
  }
};

/// A position in a tile, which moves along a line.
template <int Count>
class tile_position {
 public:
  SEETHRU_DEVICE tile_position(unsigned char* shared, const offsets<Count>& start) : at_(start) {
    SEETHRU_UNROLL
    for (int i = 0; i < Count; ++i) in_shared_[i] = shared + static_cast<int>(start.of[i]);
  }

  SEETHRU_DEVICE tile_position after(const offsets<Count>& step) const {
    tile_position moved = *this;
    moved.at_.advance(step, 1);
    SEETHRU_UNROLL
    for (int i = 0; i < Count; ++i) moved.in_shared_[i] += step.of[i];
    return moved;
  }

  /// Calls `visit(position, k)` for each `k` from `first` up to `length`, starting here.
  template <class Visit>
  SEETHRU_DEVICE void along(const line_steps<Count>& steps, int first, int length, const Visit& visit) const {
    tile_position at = *this;
    int k = first;
    SEETHRU_NO_UNROLL
    for (; k + line_steps<Count>::most <= length; k += line_steps<Count>::most) {
      visit(at, k);
      SEETHRU_UNROLL
      for (int u = 1; u < line_steps<Count>::most; ++u) visit(at.after(steps.times[u - 1]), k + u);
      at = at.after(steps.times[line_steps<Count>::most - 1]);
    }
    SEETHRU_UNROLL
    for (int u = 0; u + 1 < line_steps<Count>::most; ++u) {
      if (k + u >= length) break;
      visit(u == 0 ? at : at.after(steps.times[u > 0 ? u - 1 : 0]), k + u);
    }
  }

  template <class Operand>
  SEETHRU_DEVICE typename Operand::reference element(const Operand& leaf) const {
    if constexpr (has_box<Operand>) {
      return *reinterpret_cast<value_t<typename Operand::reference>*>(in_shared_[Operand::index]);
    } else {
      return at_.element(leaf);
    }
  }

 private:
  // Each operand uses one of these, and the compiler drops the other.
  offsets<Count> at_;
  unsigned char* in_shared_[Count];
};

/// All that the tiled kernels share. `Count` operands include the algorithm's own, after the program's.
template <class Operands, int Count>
class tiles;

template <class... Operands, int Count>
class tiles<leaf_list<Operands...>, Count> {
  static constexpr int own = sizeof...(Operands);

 public:
  static constexpr bool possible = own <= 8 && (has_box<Operands> || ...);
  using position = offsets<Count + 1>;

  tile_grid<Count> grid;
  tile_items<Count + 1> items;
  line_steps<Count + 1> steps;
  int shared_bytes = 0;

  /// `work` as tile plans need it: only operands with a box count as memory.
  static layout<Count> boxes_only(layout<Count> work) {
    ((work.operands[Operands::index].element_bytes *= has_box<Operands> ? 1 : 0), ...);
    return work;
  }

  SEETHRU_PLANNING tiles(const layout<Count>& work, const tile_plan<Count>& plan,
                         const tile_grid<Count>& order, int block_size)
      : grid(order), items(detail::element_items(work, plan)), steps(items.loop.step) {
    for (int i = 0; i < own; ++i) {
      if (work.operands[i].is_memory()) boxes_[i] = {work, i, plan, shared_bytes, block_size};
      shared_bytes += static_cast<int>(plan.boxes[i].bytes);
    }
  }

  /// The rest depends only on extents and strides, so a plan can be used again for other arrays.
  SEETHRU_PLANNING void aim_at(const layout<Count>& work) {
    first_ = detail::first_offsets(work);
    for (int i = 0; i < own; ++i) {
      address_[i] = static_cast<unsigned char*>(work.operands[i].address);
      const offset_range all = work.range_of(work.operands[i]);
      inner_[i] = {all.lowest - boxes_[i].reach.lowest, all.highest - boxes_[i].reach.highest};
    }
  }

  SEETHRU_DEVICE tile_place<Count> locate(index_t number) const {
    return grid.locate(first_, static_cast<std::uint32_t>(number));
  }

  /// Brings the inputs in, and returns the position of index 0. The whole block must come here.
  template <class Block>
  SEETHRU_DEVICE position load(const Block& block, const tile_place<Count>& tile) const {
    position start{};
    SEETHRU_UNROLL
    for (int i = 0; i < Count; ++i) start.of[i] = tile.origin.of[i];
    (load<Operands>(block, tile, start), ...);
    block.finish_copies();
    block.barrier();
    return start;
  }

  /// The whole block must come here.
  template <class Block>
  SEETHRU_DEVICE void store(const Block& block, const tile_place<Count>& tile) const {
    block.barrier();
    (store<Operands>(block, tile), ...);
  }

 private:
  template <class Operand>
  SEETHRU_DEVICE unsigned char* in_global(const tile_place<Count>& tile) const {
    return address_[Operand::index] + (tile.origin.of[Operand::index] *
                                       static_cast<index_t>(sizeof(value_t<typename Operand::reference>)));
  }
  template <class Operand>
  SEETHRU_DEVICE int in_shared(const tile_place<Count>& tile) const {
    const int corner = boxes_[Operand::index].corner;
    return corner + static_cast<int>(misalignment(in_global<Operand>(tile) - corner, chunk_bytes));
  }

  template <class Operand, class Block>
  SEETHRU_DEVICE void load([[maybe_unused]] const Block& block,
                           [[maybe_unused]] const tile_place<Count>& tile,
                           [[maybe_unused]] position& start) const {
    constexpr int i = Operand::index;
    if constexpr (has_box<Operand>) start.of[i] = in_shared<Operand>(tile);
    if constexpr (has_box<Operand> && !writes(Operand::how)) {
      const bool near_an_end = tile.origin.of[i] < inner_[i].lowest || tile.origin.of[i] > inner_[i].highest;
      detail::move_box<true, traits_of<Operand>().alignment>(block, boxes_[i], tile, in_global<Operand>(tile),
                                                             in_shared<Operand>(tile), near_an_end);
    }
  }
  template <class Operand, class Block>
  SEETHRU_DEVICE void store([[maybe_unused]] const Block& block,
                            [[maybe_unused]] const tile_place<Count>& tile) const {
    if constexpr (has_box<Operand> && writes(Operand::how)) {
      detail::move_box<false, traits_of<Operand>().alignment>(
          block, boxes_[Operand::index], tile, in_global<Operand>(tile), in_shared<Operand>(tile), true);
    }
  }

  box_runs boxes_[own];
  offsets<Count> first_{};
  unsigned char* address_[own] = {};
  offset_range inner_[own] = {};  ///< A box whose index 0 lies here has all its chunks inside the array.
};

template <class Kernel>
bool fits_in_arguments(const gpu_limits& limits, call_trace& trace) {
  const bool fits = sizeof(Kernel) + 64 <= limits.argument_bytes;
  if (!fits)
    trace.note("tiles need ", sizeof(Kernel), " bytes of kernel arguments, of ", limits.argument_bytes);
  return fits;
}

/// Planning a tile takes longer than a launch, and calls tend to repeat, so each thread keeps each kernel's
/// last plan. `make()` may return none.
template <int Count, class Make>
SEETHRU_PLANNING auto remembered(const layout<Count>& work, const gpu_limits& limits, const Make& make) {
  struct entry {
    layout<Count> work;
    gpu_limits limits;
    decltype(make()) plan;
  };
  thread_local maybe<entry> last;
  if (!last || (*last).limits != limits || !(*last).work.is_like(work, chunk_bytes))
    last.emplace(entry{work, limits, make()});
  return (*last).plan;
}

}  // namespace seethru::detail
