// Runs a pass in order, with blocks that stay until all tiles are done. A block starts its next tile before
// it finishes the last, by when the earlier tiles have posted their aggregates, so it seldom waits.
#pragma once

#include <seethru/gpu/grid/look_back.hpp>

namespace seethru::detail {

/// What a pass needs of shared memory, and how much it moves.
struct pass_facts {
  int bytes;           ///< That it reads and writes at each position.
  int held_bytes;      ///< That it keeps for each.
  int exchange_bytes;  ///< For each thread.
  bool has_flags;
  /// Where each warp finds its own piece of the merge path, the most items that it may have for each lane.
  /// Else 0.
  int lane_items = 0;
};

/// The whole block calls each of these with a `tile_number`, and the first two with the tile's `tile_state`,
/// which has a `tile_prefix`, and its `tile_memory`:
///
///   start(..., look_back)   sets the warp tiles' aggregates, and writes nothing if the look-back says not to
///   finish(..., parts)      does the rest, once the prefix has so many parts of earlier tiles
///   prefetch(...)           asks the cache for a tile that some block will soon start
template <class T>
concept ordered_pass = head_rule<decltype(T::heads)> && requires(const T& pass) {
  typename T::tile_state;
  { T::facts() } -> std::same_as<pass_facts>;
  { pass.op } -> std::convertible_to<typename T::operation>;
};

/// What is held may start up to so many positions late, to align it.
inline constexpr int held_slack = 16;

/// Shared memory holds two tiles' numbers and a flag, the tiles' states, the exchange area, then each tile's
/// own memory.
struct ordered_tiles {
  int tile_size;
  int turns;  ///< Tiles that a block has at once.

  SEETHRU_INLINE int tile_bytes(const pass_facts& pass) const {
    return ((tile_size + held_slack) * pass.held_bytes) + (pass.has_flags ? (tile_size / 8) + 16 : 0);
  }
};

template <ordered_pass Pass>
struct ordered_kernel {
  using operation = typename Pass::operation;
  using state_type = typename Pass::tile_state;
  static constexpr int alignment = larger(static_cast<int>(alignof(state_type)), 16);
  static constexpr int state_bytes = static_cast<int>(alignment * ceil_div(sizeof(state_type), alignment));
  static constexpr int resident_blocks = sizeof(typename operation::partial) <= 8
                                             ? kernel_tuning::ordered_blocks
                                             : kernel_tuning::large_total_blocks;

  Pass pass;
  look_back<operation> grid;
  ordered_tiles plan;
  int blocks;
  bool takes_tickets;  ///< If not, each block has the tile of its own number.
  unsigned* tickets;   ///< For tiles, then for blocks that have left the look-back.
  int words_to_clear;  ///< From `tickets` on, for the next call.

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const auto tiles = static_cast<int>(grid.tree.tiles);
    const auto tile = [&](int number) { return tile_number{number, tiles, plan.tile_size}; };

    auto* const numbers = reinterpret_cast<int*>(block.shared());
    int next = take_tile(block, static_cast<int>(block.index()));

    SEETHRU_NO_UNROLL
    for (int turn = 0, started = -1;; turn ^= 1) {
      if (block.thread() == 0) numbers[turn] = next;
      block.barrier();
      const int number = numbers[turn];
      const int room = turn & (plan.turns - 1);

      if (number < tiles) {
        pass.start(block, tile(number), state(block, room), memory(block, room), grid);
        state(block, room).prefix.post(block, pass.op, grid, number);
        next = plan.turns > 1 ? take_tile(block, tiles) : tiles;
        if (const int later = number + (blocks * kernel_tuning::prefetch_quarters / 4);
            plan.turns > 1 && later < tiles)
          pass.prefetch(block, tile(later));
      }

      // A block leaves once its posts have landed and its reads are back, so no fence waits for its last
      // stores.
      const bool leaves = number >= tiles && words_to_clear > 0 && block.thread() == 0;
      const bool finishes = started >= 0 && grid.writes_results();
      if (leaves) block.fence();
      const int parts = finishes ? state(block, turn ^ 1).prefix.await(block, pass.op, grid, started) : 0;
      if (leaves) next = static_cast<int>(block.add_global(tickets + 1, 1));
      if (finishes) pass.finish(block, tile(started), state(block, turn ^ 1), memory(block, turn ^ 1), parts);
      if (number >= tiles) return clear_if_last(block, next);
      started = number;
    }
  }

 private:
  /// A block waits only for lower tiles, whose blocks are already running.
  SEETHRU_DEVICE int take_tile(const thread_block auto& block, int otherwise) const {
    return takes_tickets && block.thread() == 0 ? static_cast<int>(block.add_global(tickets, 1)) : otherwise;
  }

  /// The last block to leave zeroes the tickets and the tree. Thread 0 knows how many left before this one.
  SEETHRU_DEVICE void clear_if_last(const thread_block auto& block, int left_before) const {
    if (words_to_clear == 0) return;
    auto* const is_last = reinterpret_cast<bool*>(block.shared() + 8);
    if (block.thread() == 0) {
      if (left_before + 1 == blocks) block.fence();
      *is_last = left_before + 1 == blocks;
    }
    block.barrier();
    if (!*is_last) return;
    for (int w = 4 * block.thread(); w < words_to_clear; w += 4 * block.size())
      *reinterpret_cast<chunk<16>*>(tickets + w) = {};
  }

  SEETHRU_DEVICE static unsigned char* states(unsigned char* shared) {
    return shared + 16 + (alignment > 16 ? -detail::misalignment(shared + 16, alignment) % alignment : 0);
  }

  SEETHRU_DEVICE static state_type& state(const thread_block auto& block, int turn) {
    return *reinterpret_cast<state_type*>(states(block.shared()) + (turn * state_bytes));
  }

  SEETHRU_DEVICE tile_memory memory(const thread_block auto& block, int turn) const {
    constexpr pass_facts facts = Pass::facts();
    unsigned char* const exchange = states(block.shared()) + (plan.turns * state_bytes);
    unsigned char* const held =
        exchange + (block.size() * facts.exchange_bytes) + (turn * plan.tile_bytes(facts));
    return {{reinterpret_cast<unsigned*>(held + ((plan.tile_size + held_slack) * facts.held_bytes))},
            held,
            exchange + ((block.thread() - detail::lane_of(block)) * facts.exchange_bytes)};
  }
};

/// Builds the level above `children`, a node a block, for devices whose blocks may not wait for each other.
template <class Operation>
struct tree_level_kernel {
  static constexpr int resident_blocks = 1;

  Operation op;
  aggregate_tree<Operation> tree;
  tree_level children;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    if (block.thread() >= block.warp_size()) return;
    const auto node = tree.gather(block, op, children.first + (block.index() * fan_in), fan_in);
    if (block.thread() == 0) tree.post(block, children.above().first + block.index(), node);
  }
};

}  // namespace seethru::detail
