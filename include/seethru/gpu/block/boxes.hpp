// Moves each array's part of a box tile into shared memory and out, and lets a program run on it there.
#pragma once

#include <seethru/gpu/block/box_tile.hpp>
#include <seethru/gpu/thread/lanes.hpp>
#include <seethru/gpu/thread/requested.hpp>
#include <seethru/program/operand_traits.hpp>

namespace seethru::detail {

template <bool Inward, int Bytes>
SEETHRU_DEVICE void move_piece(unsigned char* shared, unsigned char* global) {
  using part = piece<Bytes>;
  *reinterpret_cast<part*>(Inward ? shared : global) =
      *reinterpret_cast<const part*>(Inward ? global : shared);
}

/// Moves what lies outside the whole chunks of a burst of `size` bytes, in pieces that grow, then shrink.
template <bool Inward, int Piece>
SEETHRU_DEVICE void move_ends(unsigned char* shared, unsigned char* global, int& done, int size) {
  if constexpr (Piece < chunk_bytes) {
    if (((detail::misalignment(global, chunk_bytes) + done) & Piece) != 0 && done + Piece <= size) {
      detail::move_piece<Inward, Piece>(shared + done, global + done);
      done += Piece;
    }
    detail::move_ends<Inward, 2 * Piece>(shared, global, done, size);
    if (done + Piece <= size) {
      detail::move_piece<Inward, Piece>(shared + done, global + done);
      done += Piece;
    }
  } else {
    done += (size - done) & -chunk_bytes;
  }
}

/// `global` and `corner` are where index 0 lies. Unless `exact`, the whole chunks round each burst are moved.
/// Elements are aligned to `Unit`.
template <bool Inward, int Unit, class Tile>
SEETHRU_DEVICE void move_box(const thread_block auto& block, const box_bursts& box, const Tile& tile,
                             unsigned char* global, int corner, unsigned char* shared, bool exact) {
  const int begin = box.begin(tile);
  const int end = box.end(tile);
  if (Inward && box.is_tiny) {
    const int byte = begin + (block.thread() * Unit);
    if (byte < end) detail::move_piece<true, Unit>(shared + (corner + byte), global + byte);
    return;
  }
  const int slack = exact ? chunk_bytes - 1 : 0;
  const auto& step = box.chunks.loop.step.of;

  SEETHRU_NO_UNROLL
  for (int item = block.thread(); item < box.chunks.count; item += block.size()) {
    const auto start = box.chunks.starts.after({{0, corner}}, item);
    // The chunk to move is the one that holds this byte, if it starts more than `excess` bytes before it.
    const int byte = static_cast<int>(start.of[box_bursts::within]) + begin + slack;
    unsigned char* in_shared = shared + (static_cast<int>(start.of[box_bursts::shared]) + byte);
    unsigned char* in_global = global + (start.of[box_bursts::global] + byte);
    int excess = byte + slack - end;
    SEETHRU_NO_UNROLL
    for (int left = box.chunks.loop.length(tile, start); left > 0; --left) {
      const unsigned back = detail::misalignment(in_global, chunk_bytes);
      if (static_cast<int>(back) > excess) {
        if (Inward) block.start_copy(in_shared - back, in_global - back);
        if (!Inward) detail::move_piece<false, chunk_bytes>(in_shared - back, in_global - back);
      }
      in_shared += static_cast<int>(step[box_bursts::shared] + step[box_bursts::within]);
      in_global += step[box_bursts::global] + step[box_bursts::within];
      excess += static_cast<int>(step[box_bursts::within]);
    }
  }

  if (!exact || box.is_aligned) return;
  // From the last thread down, since the first ones had most to do.
  SEETHRU_NO_UNROLL
  for (int number = block.size() - 1 - block.thread(); number < box.count; number += block.size()) {
    const auto start = box.bursts.after({{0, corner}}, number);
    if (!tile.holds(start.of[box_bursts::items::packed])) continue;
    int done = 0;
    detail::move_ends<Inward, Unit>(shared + (static_cast<int>(start.of[box_bursts::shared]) + begin),
                                    global + (start.of[box_bursts::global] + begin), done, end - begin);
  }
}

/// Brings in the box of a rearrangement, as though that were an array at address 0. Index 0 is at offset
/// `origin`.
template <class Node, class Tile>
SEETHRU_DEVICE void load_rearranged_box(const thread_block auto& block, const Node& node,
                                        const box_bursts& box, const Tile& tile, index_t origin, int corner,
                                        unsigned char* shared) {
  using value = source_value_t<Node>;
  constexpr int size = sizeof(value);
  const int begin = box.begin(tile);
  const int end = box.end(tile);

  SEETHRU_NO_UNROLL
  for (int item = block.thread(); item < box.chunks.count; item += block.size()) {
    auto at = box.chunks.starts.after({{origin * size, corner}}, item);
    SEETHRU_NO_UNROLL
    for (int left = box.chunks.loop.length(tile, at); left > 0; --left, at.advance(box.chunks.loop.step, 1)) {
      // The chunk starts at this byte of its burst, and only the burst's own elements are asked for.
      const int wanted = static_cast<int>(at.of[box_bursts::within]) + begin;
      const int byte = wanted - static_cast<int>((at.of[box_bursts::global] + wanted) & (chunk_bytes - 1));
      if (byte >= end) continue;
      const int first = larger(byte, begin);
      const requests<1> line{{{(at.of[box_bursts::global] + first) / size, 1, (first - byte) / size,
                               smaller(end - byte, chunk_bytes) / size}}};
      packed_vectors<value, chunk_bytes / size, 1> loaded{};
      detail::load_requested(node, {}, line, loaded);
      detail::store_chunks<chunk_bytes, chunk_bytes>(
          shared + (static_cast<int>(at.of[box_bursts::shared]) + byte), loaded[0].held.data());
    }
  }
}

SEETHRU_FN constexpr bool has_box(const operand_traits& operand) {
  const bool fills_chunks = !operand.written && operand.patch_rows == 0 &&
                            operand.bytes == alignment_of(operand.bytes, chunk_bytes) &&
                            operand.loaded_bytes <= 4 * operand.bytes;
  return operand.staged && !operand.is_texture && operand.alignment <= chunk_bytes &&
         (!operand.is_rearranged || fills_chunks);
}

/// A position in a box tile, at which a program finds its elements in shared memory.
template <int Count>
class box_position {
  static constexpr int unrolling = kernel_tuning::box_unrolling;

 public:
  SEETHRU_DEVICE box_position(unsigned char* shared, const offsets<Count>& start) : at_(start) {
    SEETHRU_UNROLL
    for (int i = 0; i < Count; ++i) in_shared_[i] = shared + static_cast<int>(start.of[i]);
  }

  SEETHRU_DEVICE box_position after(const offsets<Count>& step) const {
    box_position moved = *this;
    moved.at_.advance(step, 1);
    SEETHRU_UNROLL
    for (int i = 0; i < Count; ++i) moved.in_shared_[i] += step.of[i];
    return moved;
  }

  /// Calls `visit(position, k)` for each `k` from `first` up to `length`, starting here.
  SEETHRU_DEVICE void along(const offsets<Count> (&steps)[unrolling], int first, int length,
                            const auto& visit) const {
    box_position at = *this;
    int k = first;
    SEETHRU_NO_UNROLL
    for (; k + unrolling <= length; k += unrolling) {
      visit(at, k);
      SEETHRU_UNROLL
      for (int u = 1; u < unrolling; ++u) visit(at.after(steps[u - 1]), k + u);
      at = at.after(steps[unrolling - 1]);
    }
    SEETHRU_UNROLL
    for (int u = 0; u + 1 < unrolling; ++u) {
      if (k + u >= length) break;
      visit(u == 0 ? at : at.after(steps[u > 0 ? u - 1 : 0]), k + u);
    }
  }

  template <class Operand>
  SEETHRU_DEVICE typename Operand::reference element(const Operand& leaf) const {
    if constexpr (has_box(traits_of<Operand>())) {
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

/// Moves an input's box in, or an output's out. Returns what an item's position counts from for this operand.
template <bool Inward, class Operand, class Tiling, class Tile>
SEETHRU_DEVICE index_t move_operand([[maybe_unused]] const thread_block auto& block,
                                    [[maybe_unused]] const Operand& leaf,
                                    [[maybe_unused]] const Tiling& tiling, const Tile& tile,
                                    [[maybe_unused]] unsigned char* shared) {
  constexpr int i = Operand::index;
  constexpr operand_traits traits = traits_of<Operand>();
  if constexpr (has_box(traits) && traits.is_rearranged) {
    const int corner =
        tiling.boxes[i].corner +
        static_cast<int>(((tile.origin.of[i] * traits.bytes) - tiling.boxes[i].corner) & (chunk_bytes - 1));
    if constexpr (Inward)
      detail::load_rearranged_box(block, leaf.origin.node, tiling.boxes[i], tile, tile.origin.of[i], corner,
                                  shared);
    return corner;
  } else if constexpr (has_box(traits)) {
    unsigned char* const global = tiling.address[i] + (tile.origin.of[i] * traits.bytes);
    const int corner = tiling.boxes[i].corner +
                       static_cast<int>(detail::misalignment(global - tiling.boxes[i].corner, chunk_bytes));
    if constexpr (Inward != traits.written) {
      const bool exact = !Inward || tile.origin.of[i] < tiling.inner[i].lowest ||
                         tile.origin.of[i] > tiling.inner[i].highest;
      detail::move_box<Inward, traits.alignment>(block, tiling.boxes[i], tile, global, corner, shared, exact);
    }
    return corner;
  } else {
    return tile.origin.of[i];
  }
}

/// Brings the inputs in, and returns the position of index 0. The whole block must come here.
template <class Program, int Arrays, int Count>
SEETHRU_DEVICE offsets<Count + 1> load_boxes(const thread_block auto& block, const Program& program,
                                             const box_tiling<Arrays, Count>& tiling,
                                             const box_tile<Count>& tile, unsigned char* shared) {
  offsets<Count + 1> start{};
  SEETHRU_UNROLL
  for (int i = 0; i < Count; ++i) start.of[i] = tile.origin.of[i];
  detail::for_leaves(program, [&]<class Operand>(const Operand& leaf, auto /*how*/) {
    start.of[Operand::index] = detail::move_operand<true>(block, leaf, tiling, tile, shared);
  });
  block.finish_copies();
  block.barrier();
  return start;
}

/// The whole block must come here.
template <class Program, int Arrays, int Count>
SEETHRU_DEVICE void store_boxes(const thread_block auto& block, const Program& program,
                                const box_tiling<Arrays, Count>& tiling, const box_tile<Count>& tile,
                                unsigned char* shared) {
  block.barrier();
  detail::for_leaves(program, [&](const auto& leaf, auto /*how*/) {
    detail::move_operand<false>(block, leaf, tiling, tile, shared);
  });
}

}  // namespace seethru::detail
