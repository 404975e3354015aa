// Decoupled look-back: each tile posts its aggregate, and reads those of all earlier tiles. They go through a
// fixed tree, in which a node joins 32 of the level below, so the order of every operation depends on a
// tile's number and not on timing.
#pragma once

#include <seethru/gpu/block/flag_heads.hpp>
#include <seethru/gpu/grid/slots.hpp>

namespace seethru::detail {

inline constexpr int fan_bits = 5;
inline constexpr int fan_in = 1 << fan_bits;

/// One level: its first node, and how many it has. Only nodes with all their children exist.
struct tree_level {
  index_t first;
  index_t nodes;

  SEETHRU_INLINE tree_level above() const { return {first + nodes, nodes >> fan_bits}; }
};

template <class Operation>
struct aggregate_tree {
  using node_type = aggregate<Operation>;
  static constexpr int word_count = slots_for<node_type>;

  std::uint64_t* words;  ///< Zero at first. Word `w` of every node, then word `w + 1`.
  index_t tiles;

  SEETHRU_INLINE index_t pitch() const { return tiles + (tiles >> (fan_bits - 1)); }

  SEETHRU_DEVICE void post(const thread_block auto& block, index_t node, const node_type& value) const {
    detail::post_value(block, words + node, pitch(), value);
  }

  /// Waits for `count` nodes from `first`, and joins them in lane 0. The whole warp must come here.
  SEETHRU_DEVICE node_type gather(const thread_block auto& block, const Operation& op, index_t first,
                                  int count) const {
    const int lane = detail::lane_of(block);
    node_type all;
    SEETHRU_NO_UNROLL
    for (int done = 0; done < count; done += block.warp_size()) {
      node_type mine;
      if (done + lane < count) detail::await_values<1>(block, words + first + done + lane, pitch(), &mine, 1);
      block.warp_barrier();  // Lanes that leave the wait one by one would each shuffle slowly.
      detail::warp_reduce(block, mine, block.warp_size(),
                          [&](node_type& value, const node_type& later) { value.extend(op, later); });
      if (lane == 0) all.extend(op, mine);
    }
    return all;
  }
};

/// Where blocks may not wait for each other, one launch only posts, others build each level, and a last one
/// only reads.
enum class look_back_role : std::uint8_t { posts_and_reads, posts, reads };

/// One whole warp makes each call.
template <class Operation>
struct look_back {
  /// A parent is posted a poll later than its children, so the nearest few are not waited for. Their children
  /// are read instead, as further parts.
  static constexpr int nearest = kernel_tuning::look_back_near;
  static constexpr int most_parts = nearest + 7;

  aggregate_tree<Operation> tree;
  look_back_role role;

  SEETHRU_DEVICE bool writes_results() const { return role != look_back_role::posts; }

  /// `node` is in lane 0. The last child of a parent also posts that.
  SEETHRU_DEVICE void post(const thread_block auto& block, const Operation& op, index_t tile,
                           aggregate<Operation> node) const {
    if (role == look_back_role::reads || tree.tiles == 1) return;
    const bool leads = detail::lane_of(block) == 0;
    tree_level here{0, tree.tiles};
    SEETHRU_NO_UNROLL
    for (auto number = static_cast<unsigned>(tile);; number /= fan_in, here = here.above()) {
      if (leads) tree.post(block, here.first + number, node);
      if (role == look_back_role::posts || number % fan_in != fan_in - 1) return;
      aggregate<Operation> parent = tree.gather(block, op, here.first + number - (fan_in - 1), fan_in - 1);
      if (leads) parent.extend(op, node);
      node = parent;
    }
  }

  /// All tiles before `tile` are so many parts, of which part 0 is the latest.
  SEETHRU_DEVICE static int parts_before(index_t tile) {
    const auto parent = static_cast<int>(tile >> fan_bits);
    if (parent <= nearest) return tile == 0 ? 0 : parent + 1;
    return nearest + 2 + (highest_bit(static_cast<unsigned>(parent - nearest)) / fan_bits);
  }

  /// Waits for one of them, and returns its aggregate in lane 0.
  SEETHRU_DEVICE aggregate<Operation> read(const thread_block auto& block, const Operation& op, index_t tile,
                                           int part) const {
    tree_level here{0, tree.tiles};
    auto number = static_cast<unsigned>(tile) - (fan_in * smaller(nearest, part));
    SEETHRU_NO_UNROLL
    for (int below = nearest; below < part; ++below, number /= fan_in) here = here.above();
    const int count = 0 < part && part <= nearest ? fan_in : static_cast<int>(number % fan_in);
    return tree.gather(block, op, here.first + number - (number % fan_in), count);
  }
};

/// A block's end of it, in shared memory: the aggregates of its own warp tiles, and of all earlier tiles.
template <class Operation>
class tile_prefix {
  static constexpr int most_parts = look_back<Operation>::most_parts;

 public:
  SEETHRU_DEVICE aggregate<Operation>& of_warp_tile(int w) { return warp_tiles_[w]; }

  /// Posts the tile's aggregate, once those of its warp tiles are set. The whole block must come here.
  SEETHRU_DEVICE void post(const thread_block auto& block, const Operation& op,
                           const look_back<Operation>& grid, index_t tile) {
    block.barrier();
    if (detail::warp_of(block) != 0) return;
    aggregate<Operation> joined;
    if (detail::lane_of(block) == 0) {
      for_each_ahead(warp_tiles_, warp_tiles, [&](int w, const aggregate<Operation>& later) {
        joined.extend(op, later);
        warp_tiles_[w] = joined;
      });
    }
    grid.post(block, op, tile, joined);
  }

  /// Waits for the earlier tiles, and returns how many parts they make. The whole block must come here.
  SEETHRU_DEVICE int await(const thread_block auto& block, const Operation& op,
                           const look_back<Operation>& grid, index_t tile) {
    const int parts = grid.parts_before(tile);
    const int warps = detail::warp_count(block);
    SEETHRU_NO_UNROLL
    for (int part = warps - 1 - detail::warp_of(block); part < parts; part += warps) {
      const aggregate<Operation> earlier = grid.read(block, op, tile, part);
      if (detail::lane_of(block) == 0) parts_[parts - 1 - part] = earlier;
    }
    block.barrier();
    return parts;
  }

  /// Joins those `parts`, and the warp tiles before `w`.
  SEETHRU_DEVICE aggregate<Operation> before(const Operation& op, int parts, int w) const {
    aggregate<Operation> joined;
    for_each_ahead(parts_, parts,
                   [&](int /*part*/, const aggregate<Operation>& later) { joined.extend(op, later); });
    if (w > 0) joined.extend(op, warp_tiles_[w - 1]);
    return joined;
  }

 private:
  /// Calls `visit(k, all[k])` in order. They are loaded ahead, since every tile that follows may be waiting.
  SEETHRU_DEVICE static void for_each_ahead(const aggregate<Operation>* all, int count, const auto& visit) {
    constexpr int ahead = sizeof(*all) <= 32 ? kernel_tuning::loads_ahead / 2 : 1;
    SEETHRU_NO_UNROLL
    for (int first = 0; first < count; first += ahead) {
      aggregate<Operation> loaded[ahead];
      SEETHRU_UNROLL
      for (int k = 0; k < ahead; ++k) {
        if (first + k < count) loaded[k] = all[first + k];
      }
      SEETHRU_UNROLL
      for (int k = 0; k < ahead; ++k) {
        if (first + k < count) visit(first + k, loaded[k]);
      }
    }
  }

  aggregate<Operation> parts_[most_parts];       ///< The earliest first.
  aggregate<Operation> warp_tiles_[warp_tiles];  ///< Once posted, each includes those before it.
};

}  // namespace seethru::detail
