// Passes links between a GPU's tiles through a fixed tree, in which a node joins 32 of the level below. A
// tile joins its left siblings at each level, so the order of every operation depends on its number alone.
#pragma once

#include <cstdint>

#include <seethru/program/tile.hpp>

namespace seethru::detail {

/// Each 32 bits of a link travel with their own flag, so nothing needs a fence.
template <class Operation>
struct link_tree {
  using link_type = link<Operation>;
  static constexpr int fan_bits = 5;
  static constexpr int fan_in = 1 << fan_bits;
  static constexpr int word_count = sizeof(link_type) / 4;

  /// One level: its first node, and how many it has. Only nodes with all their children exist.
  struct level {
    index_t first;
    index_t nodes;
    SEETHRU_INLINE level above() const { return {first + nodes, nodes >> fan_bits}; }
  };

  std::uint64_t* words;  ///< Zero at first. Word `w` of every node, then word `w + 1`.
  index_t tiles;

  SEETHRU_INLINE index_t pitch() const { return tiles + (tiles >> (fan_bits - 1)); }

  template <class Block>
  SEETHRU_DEVICE void post(const Block& block, index_t node, const link_type& value) const {
    std::uint32_t parts[word_count];
    detail::copy_bytes(parts, detail::address_of(value), sizeof(value));
    for (int w = 0; w < word_count; ++w) block.post(words + (w * pitch()) + node, parts[w]);
  }

  /// Waits for `count` nodes from `first`, and joins them in lane 0.
  template <class Block>
  SEETHRU_DEVICE link_type gather(const Block& block, const Operation& op, index_t first, int count) const {
    const int lane = detail::lane_of(block);
    link_type all;
    SEETHRU_NO_UNROLL
    for (int done = 0; done < count; done += block.warp_size()) {
      link_type mine;
      if (done + lane < count) mine = await(block, first + done + lane);
      detail::join_lanes(block, mine,
                         [&](link_type& value, const link_type& later) { value.extend(op, later); });
      if (lane == 0) all.extend(op, mine);
    }
    return all;
  }

 private:
  template <class Block>
  SEETHRU_DEVICE link_type await(const Block& block, index_t node) const {
    std::uint32_t parts[word_count];
    for (;; block.pause()) {
      int arrived = 0;
      for (int w = 0; w < word_count; ++w)
        arrived += block.peek(words + (w * pitch()) + node, parts[w]) ? 1 : 0;
      if (arrived == word_count) break;
    }
    link_type value;
    detail::copy_bytes(detail::address_of(value), parts, sizeof(value));
    return value;
  }
};

/// Where blocks may not wait for each other, one launch posts the tiles' links, others build each level, and
/// a last one reads them.
enum class chain_role : std::uint8_t { posts_and_reads, posts, reads };

template <class Operation>
struct gpu_chain {
  using tree_type = link_tree<Operation>;
  static constexpr int fan_in = tree_type::fan_in;

  tree_type tree;
  chain_role role;

  SEETHRU_DEVICE bool writes_results() const { return role != chain_role::posts; }

  /// A parent is posted a poll later than its children, so the nearest few are not waited for: their
  /// children are read instead, as further levels.
  static constexpr int nearest = 3;

  SEETHRU_DEVICE static int levels(index_t tile) {
    const auto parent = static_cast<int>(tile >> tree_type::fan_bits);
    if (parent <= nearest) return tile == 0 ? 0 : parent + 1;
    return nearest + 2 + (highest_bit(static_cast<unsigned>(parent - nearest)) / tree_type::fan_bits);
  }

  /// The last child of a node also posts that.
  template <class Block>
  SEETHRU_DEVICE void post(const Block& block, const Operation& op, index_t tile,
                           link<Operation> node) const {
    if (role == chain_role::reads || tree.tiles == 1) return;
    const bool leads = detail::lane_of(block) == 0;
    typename tree_type::level here{0, tree.tiles};
    SEETHRU_NO_UNROLL
    for (auto number = static_cast<unsigned>(tile);; number /= fan_in, here = here.above()) {
      if (leads) tree.post(block, here.first + number, node);
      if (role == chain_role::posts || number % fan_in != fan_in - 1) return;
      link<Operation> parent = tree.gather(block, op, here.first + number - (fan_in - 1), fan_in - 1);
      if (leads) parent.extend(op, node);
      node = parent;
    }
  }

  template <class Block>
  SEETHRU_DEVICE link<Operation> read(const Block& block, const Operation& op, index_t tile,
                                      int level) const {
    typename tree_type::level here{0, tree.tiles};
    auto number = static_cast<unsigned>(tile) - (fan_in * (level < nearest ? level : nearest));
    SEETHRU_NO_UNROLL
    for (int below = nearest; below < level; ++below, number /= fan_in) here = here.above();
    const int count = 0 < level && level <= nearest ? fan_in : static_cast<int>(number % fan_in);
    return tree.gather(block, op, here.first + number - (number % fan_in), count);
  }
};

/// Builds the level above `children`, a node a block.
template <class Operation>
struct join_level_kernel {
  static constexpr int resident_blocks = 1;
  using tree_type = link_tree<Operation>;

  Operation op;
  tree_type tree;
  typename tree_type::level children;

  template <class Block>
  SEETHRU_DEVICE void operator()(const Block& block) const {
    if (block.thread() >= block.warp_size()) return;
    const auto node =
        tree.gather(block, op, children.first + (block.index() * tree_type::fan_in), tree_type::fan_in);
    if (block.thread() == 0) tree.post(block, children.above().first + block.index(), node);
  }
};

}  // namespace seethru::detail
