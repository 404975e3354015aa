// A halo tile is a box of a call's results, for which a block stages in shared memory all the elements that
// their patches or windows cover. `gpu/plan/halo_tiles.hpp` makes the plan.
#pragma once

#include <seethru/gpu/thread/lanes.hpp>
#include <seethru/gpu/thread/requested.hpp>
#include <seethru/program/walk.hpp>
#include <seethru/tuning/kernels.hpp>
#include <seethru/view/shape.hpp>

namespace seethru::detail {

/// One number for each axis of such a tile. Elements are neighbours `across` it, in *lines*.
template <class T>
struct tile_axes {
  T down;
  T middle;
  T across;
};

struct halo_axis {
  index_t results = 1;  ///< In the whole call.
  index_t stride = 0;   ///< From one staged element to the next, in their source.
  int size = 1;         ///< Of a window.
  int step = 1;         ///< From one window to the next.
  int per_tile = 1;     ///< Results.
  int pitch = 1;  ///< As `stride`, in shared memory. Lines keep the alignment that they have in their array.

  SEETHRU_INLINE int covered_by(int count) const { return ((count - 1) * step) + size; }
};

/// Whether whole elements fill a chunk, and so may be staged.
template <class T>
concept suits_halos = plain_bytes<T> && widest_access % sizeof(T) == 0;

/// A line as the aligned chunks round its middle that lie whole in an array, which may reach past its ends.
struct alignas(16) halo_line {
  std::uintptr_t start;  ///< The address of the first.
  std::int16_t column;   ///< Of its first element in the line.
  std::uint16_t copied;  ///< How many there are.
  std::uint16_t others;  ///< How many more chunks the line touches.
  std::uint16_t place;   ///< Of the line's element 0 in shared memory, from the tile's own.
};

/// Finds `start`, `column` and `copied`. `position` is that of element 0, and the line has `length` elements.
SEETHRU_ANY_CALLEE
template <class Source>
SEETHRU_INLINE halo_line find_halo_line(const Source& source, const offset_range& inside, index_t position,
                                        int length) {
  constexpr int size = sizeof(source_value_t<Source>);
  constexpr int per_chunk = widest_access / size;
  const int middle = length / 2;
  const requests<2> outward{
      {{position + middle, 1, 0,
        static_cast<int>(smaller(length + per_chunk - 1, inside.highest + 1 - position)) - middle},
       {position + middle, -1, 0,
        static_cast<int>(smaller(per_chunk - 1, position - inside.lowest)) + middle + 1}}};
  halo_line line{};
  const auto note = [&]<class Holder>(const Holder& holder, const offset_range& /*range*/,
                                      const auto& places) {
    if constexpr (source_traits<Holder>::is_direct) {
      const int earlier = places[1].last - 1;
      const auto first = reinterpret_cast<std::uintptr_t>(holder.origin.address + places[0].front - earlier);
      if (places[0].step != 1 || first % size != 0) return;
      const auto skipped = static_cast<int>(-first % widest_access) / size;
      const int column = middle - earlier + skipped;
      line = {first + (skipped * size), static_cast<std::int16_t>(column),
              static_cast<std::uint16_t>(larger(earlier + places[0].last - skipped, 0) / per_chunk), 0, 0};
    }
  };
  detail::follow_requests(source, inside, outward, note);
  return line;
}

template <int Operands>
struct halo_tiles {
  /// Three more offsets follow the operands': the index of a tile's first result along each of its axes.
  using position = offsets<Operands + 3>;

  struct tile {
    position first;
    tile_axes<int> results;
  };

  walk<Operands + 3, max_rank> corners;
  position origin;
  tile_axes<halo_axis> axes;
  tile_axes<position> steps;  ///< From one result to the next.
  index_t count;
  int line_count;
  int element_bytes;                    ///< Of shared memory, after which come the `halo_line`s.
  divisor<std::uint32_t> line_pairs;    ///< The most sectors in a line, made even so that no item splits one.
  divisor<std::uint32_t> middle_lines;  ///< Lines at one index of `down`.

  SEETHRU_INLINE int bytes() const {
    return element_bytes + (line_count * static_cast<int>(sizeof(halo_line)));
  }

  SEETHRU_DEVICE tile locate(index_t number) const {
    const position first = corners.after(origin, static_cast<std::uint32_t>(number));
    const auto left = [&](const halo_axis& axis, int which) {
      return static_cast<int>(smaller(axis.results - first.of[Operands + which], axis.per_tile));
    };
    return {first, {left(axes.down, 0), left(axes.middle, 1), left(axes.across, 2)}};
  }

  /// Of a result in a tile. Unsigned indices make the products shorter.
  SEETHRU_DEVICE position at(const tile& here, unsigned down, unsigned middle, unsigned across) const {
    return here.first.after(steps.down, down).after(steps.middle, middle).after(steps.across, across);
  }
};

/// Brings in one tile's lines. Most chunks of one lie whole in an array, and are only copied. The others are
/// loaded as any vector is.
template <class Source, int Operands>
struct halo_loader {
  using value = source_value_t<Source>;
  static constexpr int size = sizeof(value);
  static constexpr int length = widest_access / size;  ///< Of a chunk.

  const Source& source;
  offset_range inside;  ///< The source's positions.
  const halo_tiles<Operands>& plan;
  tile_axes<int> counts;  ///< Of the elements.
  index_t corner;         ///< The position of the first.

  /// Returns where the first is in shared memory. The whole block must come here.
  SEETHRU_DEVICE const value* load(const thread_block auto& block) const {
    auto* const lines = reinterpret_cast<halo_line*>(block.shared() + plan.element_bytes);
    const int line_count = counts.down * static_cast<int>(plan.middle_lines.value());
    SEETHRU_NO_UNROLL
    for (int number = block.thread(); number < line_count; number += block.size())
      lines[number] = find_line(number);
    block.barrier();
    // Shared memory takes the alignment of the tile's central line.
    const halo_line central =
        lines[(counts.down / 2 * static_cast<int>(plan.middle_lines.value())) + (counts.middle / 2)];
    const int skew =
        (static_cast<int>(central.start % sector_bytes / size) - central.place - central.column) &
        ((2 * length) - 1);
    load_others(block, lines, line_count, skew, copy_chunks(block, lines, line_count, skew));
    block.finish_copies();
    block.barrier();
    return reinterpret_cast<const value*>(block.shared()) + skew;
  }

 private:
  SEETHRU_DEVICE static bool is_aligned(const halo_line& line, int skew) {
    return ((line.place + skew + line.column) & (length - 1)) == 0;
  }

  /// An item is two chunks of a line. Returns this thread's first item that may have other chunks to load.
  /// A sector is read twice unless neighbouring lanes take its two chunks, and keep them aligned as a pair.
  SEETHRU_DEVICE int copy_chunks(const thread_block auto& block, const halo_line* lines, int line_count,
                                 int skew) const {
    const auto pairs = static_cast<int>(plan.line_pairs.value());
    int item = block.thread();
    bool has_more = false;
    SEETHRU_NO_UNROLL
    for (; item < line_count * pairs; item += block.size()) {
      auto number = static_cast<std::uint32_t>(item);
      const auto nth = static_cast<int>(plan.line_pairs.split(number));
      const halo_line line = lines[number];
      const int chunk = nth - static_cast<int>(line.start % sector_bytes / widest_access);
      has_more = has_more || line.others > 2 || !is_aligned(line, skew);
      const int left = is_aligned(line, skew) ? line.copied - chunk : 0;
      unsigned char* const to =
          block.shared() + ((line.place + skew + line.column) * size) + (chunk * widest_access);
      const auto* const from =
          reinterpret_cast<const piece<widest_access>*>(line.start) + chunk;  // NOLINT(*-int-to-ptr)
      if (left > 0 && chunk >= 0) block.start_copy(to, from);
      if (left > pairs) block.start_copy(to + (pairs * widest_access), from + pairs);
    }
    return has_more ? block.thread() : item;
  }

  /// Few lines have more than two others, so those two are items of their own, which keep few warps busy.
  SEETHRU_DEVICE void load_others(const thread_block auto& block, const halo_line* lines, int line_count,
                                  int skew, int item) const {
    const auto pairs = static_cast<int>(plan.line_pairs.value());
    SEETHRU_NO_UNROLL
    for (; item < line_count * (pairs + 2); item += block.size()) {
      const int end_item = item - (line_count * pairs);
      auto number = static_cast<std::uint32_t>(item);
      int nth = static_cast<int>(plan.line_pairs.split(number)) + 2;
      if (end_item >= 0) {
        nth = end_item < line_count ? 0 : 1;
        number = end_item - (nth * line_count);
      }
      const halo_line line = lines[number];
      const int copied = is_aligned(line, skew) ? line.copied : 0;
      if (line.others == 0 && copied == line.copied) continue;
      SEETHRU_NO_UNROLL
      for (int turn = end_item >= 0 ? 1 : 0; turn < 2; ++turn, nth += pairs) {
        int column = (nth * length) - ((line.place + skew) & (length - 1));
        if (column >= line.column) column += copied * length;
        if (column < counts.across)
          load_chunk(block.shared() + ((line.place + skew + column) * size), position_of(number), column);
      }
    }
  }

  SEETHRU_DEVICE index_t position_of(std::uint32_t line) const {
    const std::uint32_t middle = plan.middle_lines.split(line);
    return corner + (line * plan.axes.down.stride) + (middle * plan.axes.middle.stride);
  }

  SEETHRU_DEVICE halo_line find_line(std::uint32_t number) const {
    std::uint32_t down = number;
    const auto middle = static_cast<int>(plan.middle_lines.split(down));
    if (middle >= counts.middle) return {};
    halo_line line = detail::find_halo_line(source, inside, position_of(number), counts.across);
    line.place =
        static_cast<std::uint16_t>((down * plan.axes.down.pitch) + (middle * plan.axes.middle.pitch));
    const int later = counts.across - line.column - (line.copied * length);
    line.others = static_cast<std::uint16_t>(ceil_shift(larger(int{line.column}, 0), lowest_bit(length)) +
                                             ceil_shift(larger(later, 0), lowest_bit(length)));
    return line;
  }

  SEETHRU_DEVICE void load_chunk(void* to, index_t line, int column) const {
    const requests<1> wanted{
        {{line + larger(column, 0), 1, larger(-column, 0), smaller(counts.across - column, length)}}};
    packed_vectors<value, length, 1> loaded{};
    detail::load_requested(source, inside, wanted, loaded);
    detail::store_chunks<widest_access, widest_access>(to, loaded[0].held.data());
  }
};

/// Stages what `results` cover of a flat source, from position `corner` on, and returns where that is in
/// shared memory. The whole block must come here.
template <class Source, int Operands>
SEETHRU_DEVICE auto load_halo_tile(const thread_block auto& block, const Source& source,
                                   const offset_range& inside, const halo_tiles<Operands>& plan,
                                   const tile_axes<int>& results, index_t corner) {
  const tile_axes<int> counts{plan.axes.down.covered_by(results.down),
                              plan.axes.middle.covered_by(results.middle),
                              plan.axes.across.covered_by(results.across)};
  return halo_loader<Source, Operands>{source, inside, plan, counts, corner}.load(block);
}

}  // namespace seethru::detail
