// The pass that reduces segments. Only the first that ends in a warp tile can have begun earlier, so only
// that one waits for the look-back.
#pragma once

#include <seethru/gpu/kernel/in_order.hpp>
#include <seethru/gpu/warp/reduce_segments.hpp>
#include <seethru/reducer/boxed.hpp>

namespace seethru::detail {

/// `Reader` loads the input, and `Out` is a flat source.
template <class Offsets, reducing Operation, class Reader, class Out>
struct segment_pass : warp_segments<Offsets, Operation, Reader> {
  using segments = warp_segments<Offsets, Operation, Reader>;
  using segments::heads;
  using segments::op;
  using operation = Operation;
  using total_type = total_of<Operation>;

  SEETHRU_FN static constexpr pass_facts facts() {
    // A warp adds its rounds one after another, and more would pass the bound on a sum's error. Rows may
    // leave half of the lanes idle.
    constexpr int most_rounds = 320;
    return {Reader::bytes, 0, segments::shared_bytes, false,
            Reader::longest_vector > 1 ? most_rounds : most_rounds / 2};
  }

  struct tile_state {
    tile_prefix<Operation> prefix;
    struct {
      index_t segment;   ///< Negative if none ends in the warp tile.
      total_type total;  ///< Of its elements there.
    } firsts[warp_tiles];
  };

  Out out;
  empty_t<Operation> of_nothing;

  SEETHRU_DEVICE void start(const thread_block auto& block, const tile_number& which, tile_state& state,
                            const tile_memory& memory, const look_back<Operation>& grid) const {
    SEETHRU_NO_UNROLL
    for (int w = detail::shared_warp_of(block); w < warp_tiles; w += detail::warp_count(block)) {
      const segment_tile tile = this->find(
          block, {(which.number * warp_tiles) + w, which.tiles * warp_tiles, which.size / warp_tiles});
      const auto to = detail::stepped(out, tile.first_segment);
      const auto emit = [&, &of_first = state.firsts[w].total, writes = grid.writes_results()](
                            int label, const segment_bounds& bounds, const total_type& total) {
        if (label == 0) {
          of_first = total;
        } else if (writes) {
          write(to, label, bounds, total);
        }
      };

      const total_type open = this->reduce(block, memory.exchange, tile, emit);
      if (detail::lane_of(block) != 0) continue;
      state.prefix.of_warp_tile(w) = {open, tile.segments > 0 ? 1 : 0};
      state.firsts[w].segment = tile.segments > 0 ? tile.first_segment : -1;
    }
  }

  SEETHRU_DEVICE void finish(const thread_block auto& block, const tile_number& /*which*/, tile_state& state,
                             const tile_memory& /*memory*/, int parts) const {
    for (int w = block.thread(); w < warp_tiles; w += block.size()) {
      const index_t segment = state.firsts[w].segment;
      if (segment < 0) continue;
      total_type total = state.prefix.before(op, parts, w).open;
      detail::append(op, total, state.firsts[w].total);
      write(out, segment, this->bounds_of(segment), total);
    }
  }

  /// Its warp tiles are long, and ask for their own elements.
  SEETHRU_DEVICE static void prefetch(const thread_block auto& /*block*/, const tile_number& /*which*/) {}

 private:
  SEETHRU_DEVICE void write(const auto& to, index_t segment, const segment_bounds& bounds,
                            const total_type& total) const {
    if constexpr (is_bulky<typename Operation::result>) {
      if (!total) return detail::assign(to.at(segment), detail::finish_empty(op, of_nothing));
      detail::assign(to.at(segment), bounds.result(op, *total));
    } else {
      detail::assign(to.at(segment),
                     total ? bounds.result(op, *total) : detail::finish_empty(op, of_nothing));
    }
  }
};

}  // namespace seethru::detail
