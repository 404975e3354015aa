// Moves one array's part of a tile between global and shared memory.
#pragma once

#include <cstdint>

#include <seethru/gpu/block/box_layout.hpp>
#include <seethru/gpu/thread/words.hpp>

namespace seethru::detail {

template <bool Inward, int Bytes>
SEETHRU_DEVICE void move_piece(unsigned char* shared, unsigned char* global) {
  using part = piece<Bytes>;
  *reinterpret_cast<part*>(Inward ? shared : global) =
      *reinterpret_cast<const part*>(Inward ? global : shared);
}

/// Moves what lies outside the whole chunks of a run of `size` bytes, in aligned pieces that grow and then
/// shrink.
template <bool Inward, int Piece>
SEETHRU_DEVICE void move_ends(unsigned char* shared, unsigned char* global, int& done, int size) {
  if constexpr (Piece < chunk_bytes) {
    if (((misalignment(global, chunk_bytes) + done) & Piece) != 0 && done + Piece <= size) {
      move_piece<Inward, Piece>(shared + done, global + done);
      done += Piece;
    }
    move_ends<Inward, 2 * Piece>(shared, global, done, size);
    if (done + Piece <= size) {
      move_piece<Inward, Piece>(shared + done, global + done);
      done += Piece;
    }
  } else {
    done += (size - done) & -chunk_bytes;
  }
}

/// `global` and `corner` are where index 0 lies. Unless `exact`, the whole chunks round each run are moved.
/// Elements are aligned to `Unit`.
template <bool Inward, int Unit, class Block, class Tile>
SEETHRU_DEVICE void move_box(const Block& block, const box_runs& box, const Tile& tile, unsigned char* global,
                             int corner, bool exact) {
  unsigned char* const shared = block.shared();
  const int begin = box.begin(tile);
  const int end = box.end(tile);
  if (Inward && box.is_tiny) {
    const int byte = begin + (block.thread() * Unit);
    if (byte < end) move_piece<true, Unit>(shared + (corner + byte), global + byte);
    return;
  }
  const int slack = exact ? chunk_bytes - 1 : 0;
  const auto& step = box.chunks.loop.step.of;

  SEETHRU_NO_UNROLL
  for (int item = block.thread(); item < box.chunks.count; item += block.size()) {
    const auto start = box.chunks.start({{0, corner}}, item);
    // The chunk to move is the one that holds this byte, if it starts more than `excess` bytes before it.
    const int byte = static_cast<int>(start.of[box_runs::within]) + begin + slack;
    unsigned char* in_shared = shared + (static_cast<int>(start.of[box_runs::shared]) + byte);
    unsigned char* in_global = global + (start.of[box_runs::global] + byte);
    int excess = byte + slack - end;
    SEETHRU_NO_UNROLL
    for (int left = box.chunks.loop.length(tile, start); left > 0; --left) {
      const unsigned back = misalignment(in_global, chunk_bytes);
      if (static_cast<int>(back) > excess) {
        if (Inward) block.start_copy(in_shared - back, in_global - back);
        if (!Inward) move_piece<false, chunk_bytes>(in_shared - back, in_global - back);
      }
      in_shared += static_cast<int>(step[box_runs::shared] + step[box_runs::within]);
      in_global += step[box_runs::global] + step[box_runs::within];
      excess += static_cast<int>(step[box_runs::within]);
    }
  }

  if (!exact || box.is_aligned) return;
  // From the last thread down, since the first ones had most to do.
  SEETHRU_NO_UNROLL
  for (int number = block.size() - 1 - block.thread(); number < box.count; number += block.size()) {
    const auto start = box.runs.after({{0, corner}}, number);
    if (!tile.holds(start.of[box_runs::items::packed])) continue;
    int done = 0;
    move_ends<Inward, Unit>(shared + (static_cast<int>(start.of[box_runs::shared]) + begin),
                            global + (start.of[box_runs::global] + begin), done, end - begin);
  }
}

}  // namespace seethru::detail
