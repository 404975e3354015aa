// Runs a pass in order on a GPU. A block starts its next tile before it finishes the last, by when the
// earlier tiles have posted their links, so it seldom waits.
#pragma once

#include <cstddef>
#include <cstdint>

#include <seethru/backend/scratch.hpp>
#include <seethru/gpu/block/reduce.hpp>
#include <seethru/gpu/grid/look_back.hpp>
#include <seethru/gpu/grid/merge_path.hpp>
#include <seethru/gpu/kernel/flagged_pass.hpp>
#include <seethru/gpu/warp/tile_loader.hpp>

namespace seethru::detail {

/// Shared memory holds the numbers of two tiles, their states, the staging area, then each tile's own memory.
template <class Pass>
struct shared_layout {
  using state_type = typename Pass::tile_state;
  static constexpr int alignment = static_cast<int>(larger(alignof(state_type), 16));
  static constexpr int state_bytes = static_cast<int>(alignment * ceil_div(sizeof(state_type), alignment));

  int tile_size;
  int block_size;
  int turns;  ///< Tiles that a block has at once.

  SEETHRU_INLINE int tile_bytes() const {
    return (tile_size * Pass::held_bytes) + (Pass::has_heads ? (tile_size / 8) + 16 : 0);
  }
  int bytes() const {
    return alignment + (block_size * Pass::staging_bytes) + (turns * (state_bytes + tile_bytes()));
  }

  SEETHRU_DEVICE static state_type& state(unsigned char* shared, int turn) {
    return *reinterpret_cast<state_type*>(states(shared) + (turn * state_bytes));
  }
  SEETHRU_DEVICE tile_memory memory(unsigned char* shared, int turn) const {
    unsigned char* const staging = states(shared) + (turns * state_bytes);
    unsigned char* const held = staging + (block_size * Pass::staging_bytes) + (turn * tile_bytes());
    return {reinterpret_cast<unsigned*>(held + (tile_size * Pass::held_bytes)), held, staging};
  }

 private:
  SEETHRU_DEVICE static unsigned char* states(unsigned char* shared) {
    return shared + 16 + (alignment > 16 ? -misalignment(shared + 16, alignment) % alignment : 0);
  }
};

template <class Pass>
struct ordered_kernel {
  using operation = typename Pass::operation;
  static constexpr int resident_blocks = sizeof(typename operation::partial) <= 8 ? 3 : 2;

  Pass pass;
  gpu_chain<operation> chain;
  shared_layout<Pass> layout;
  int blocks;
  unsigned* tickets;   ///< For tiles, then for blocks that have ended. Null if each block has one tile.
  int words_to_clear;  ///< From `tickets` on.

  template <class Block>
  SEETHRU_DEVICE void operator()(const Block& block) const {
    const auto tiles = static_cast<int>(chain.tree.tiles);
    const auto tile = [&](int number) { return tile_number{number, tiles, layout.tile_size}; };
    // A block waits only for lower tickets, whose holders are already running.
    const auto take_tile = [&](int otherwise) {
      return tickets != nullptr && block.thread() == 0 ? static_cast<int>(block.add_global(tickets, 1))
                                                       : otherwise;
    };
    auto* const numbers = reinterpret_cast<int*>(block.shared());
    int next = take_tile(static_cast<int>(block.index()));
    SEETHRU_NO_UNROLL
    for (int turn = 0, started = -1; started < tiles; turn ^= 1) {
      if (block.thread() == 0) numbers[turn] = next;
      block.barrier();
      const int number = numbers[turn];
      const int room = turn & (layout.turns - 1);
      if (number < tiles) {
        pass.start(block, tile(number), layout.state(block.shared(), room),
                   layout.memory(block.shared(), room), chain);
        next = layout.turns > 1 ? take_tile(tiles) : tiles;
        // Some block will soon take this one.
        if (const int later = number + (blocks * 3 / 4); later < tiles) pass.prefetch(block, tile(later));
      }
      if (started >= 0 && chain.writes_results()) {
        pass.finish(block, tile(started), layout.state(block.shared(), turn ^ 1),
                    layout.memory(block.shared(), turn ^ 1), chain);
      }
      started = number;
    }
    if (words_to_clear == 0 || !detail::arrives_last(block, tickets + 1, blocks)) return;
    for (int w = 4 * block.thread(); w < words_to_clear; w += 4 * block.size())
      *reinterpret_cast<chunk<16>*>(tickets + w) = {};
  }
};

template <class Marks>
struct cut_kernel {
  static constexpr int resident_blocks = 1;

  Marks marks;
  int items_between;
  index_t count;
  segment_cut* cuts;

  template <class Block>
  SEETHRU_DEVICE void operator()(const Block& block) const {
    const index_t number = (block.index() * block.size()) + block.thread();
    if (number < count) cuts[number] = marks.cut(number, items_between);
  }
};

/// Tiles are as large as can be, which spreads the cost of each, unless the device would then be idle.
template <class Pass>
shared_layout<Pass> plan_ordered_tiles(const gpu_limits& limits, index_t items) {
  constexpr int shortest = 1024;
  const index_t fills_device = items / (3 * index_t{limits.processors});
  const index_t wanted =
      clamped(fills_device, (16 << 10) / larger(Pass::bytes, 1), Pass::longest_tile(limits.narrowest_warp));
  // Sizes that give each warp as much.
  const auto up_to = [](index_t most) {
    const int unit = most < 8 * shortest ? shortest : 4 * shortest;
    return static_cast<int>(larger(most & -unit, shortest));
  };
  shared_layout<Pass> layout{up_to(wanted), limits.block_size, 2};
  while (layout.tile_size > shortest && layout.bytes() > limits.large_shared_bytes)
    layout.tile_size = up_to(layout.tile_size - 1);
  const int room = larger(limits.shared_bytes, limits.large_shared_bytes);
  if (layout.bytes() > room) layout.turns = 1;
  require(layout.bytes() <= room, "the reducer's partial results are too large for shared memory",
          ": each has ", sizeof(typename Pass::operation::partial), " bytes");
  return layout;
}

template <class Backend, class Pass>
  requires Backend::is_gpu
SEETHRU_PLANNING void run_in_order(const Backend& gpu, Pass pass) {
  using kernel_type = ordered_kernel<Pass>;
  using operation = typename Pass::operation;
  using marks_type = decltype(pass.marks);
  static_assert(!owns_resources<typename operation::partial>,
                "seethru: on a GPU a reducer's values must be copyable as bytes");
  const gpu_limits limits = gpu.limits();
  const shared_layout<Pass> layout = detail::plan_ordered_tiles<Pass>(limits, pass.marks.items());
  const index_t tiles = larger(ceil_div(pass.marks.items(), layout.tile_size), 1);
  require(fits_narrow(2 * tiles), "the input is too large", ": it needs ", tiles, " tiles");

  // The zeroed part of the scratch holds the tickets, then the tree.
  link_tree<operation> tree{nullptr, tiles};
  const index_t zeroed = 4 + (2 * tree.pitch() * tree.word_count);
  const index_t cuts = is_segment_marks<marks_type> ? (tiles * Pass::cuts_per_tile) + 1 : 0;
  const workspace scratch = tiles > 1 ? workspace(gpu, zeroed, cuts * sizeof(segment_cut)) : workspace();
  if (tiles > 1) {
    tree.words = reinterpret_cast<std::uint64_t*>(scratch.tickets() + 4);
    if constexpr (is_segment_marks<marks_type>) {
      auto* const found = static_cast<segment_cut*>(scratch.data());
      gpu.launch(cut_kernel<marks_type>{pass.marks, layout.tile_size / Pass::cuts_per_tile, cuts, found},
                 ceil_div(cuts, limits.block_size), 0);
      pass.marks.cuts = found;
    }
  }

  const index_t at_once = gpu.template blocks_at_once<kernel_type>(layout.bytes());
  const auto launch = [&](chain_role role, unsigned* tickets) {
    const index_t blocks = tickets != nullptr && layout.turns > 1 ? smaller(at_once, tiles) : tiles;
    gpu.launch(kernel_type{pass,
                           {tree, role},
                           layout,
                           static_cast<int>(blocks),
                           tickets,
                           scratch.is_kept() ? static_cast<int>(zeroed) : 0},
               blocks, layout.bytes());
  };
  if constexpr (!Backend::blocks_always_progress) {
    if (tiles > 1 && !gpu.blocks_progress()) {
      launch(chain_role::posts, nullptr);
      for (typename link_tree<operation>::level here{0, tiles}; here.above().nodes > 0; here = here.above())
        gpu.launch(join_level_kernel<operation>{pass.op(), tree, here}, here.above().nodes, 0);
      return launch(chain_role::reads, nullptr);
    }
  }
  launch(chain_role::posts_and_reads, scratch.tickets());
}

}  // namespace seethru::detail
