// Reduces the segments in a warp tile, which is a piece of the merge path. The warp goes through its elements
// and its offsets side by side. A segment's label counts those that end in the warp tile before it.
#pragma once

#include <seethru/gpu/warp/find_tile.hpp>
#include <seethru/gpu/warp/head_flags.hpp>
#include <seethru/gpu/warp/running_totals.hpp>
#include <seethru/source/restride.hpp>

namespace seethru::detail {

/// A segment's offsets.
struct segment_bounds {
  index_t begin;
  index_t end;

  /// Of a segment that has elements, whose `total` has the input's positions.
  template <reducing Operation>
  SEETHRU_DEVICE auto result(const Operation& op, const typename Operation::partial& total) const {
    return op.finish(op.rebased(total, -begin), end - begin);
  }
};

/// `Reader` loads the input.
template <class Offsets, reducing Operation, class Reader>
struct warp_segments {
  using total_type = total_of<Operation>;
  static constexpr int totals_bytes = running_pitch<Operation, Reader::longest_vector>;
  /// For each lane. A round's flags follow the totals, and take up to three words a lane.
  static constexpr int shared_bytes = totals_bytes + 16;

  segment_heads<Offsets> heads;
  Operation op;
  Reader reader;

  SEETHRU_DEVICE segment_bounds bounds_of(index_t segment) const {
    return {heads.offset(segment), heads.offset(segment + 1)};
  }

  /// Finds the tile. During the search, the cache is asked for what the tile would start with if all
  /// segments were of one length.
  SEETHRU_DEVICE segment_tile find(const thread_block auto& block, const tile_number& which) const {
    const index_t items = which.number * which.size;
    const float share = static_cast<float>(heads.segments) / static_cast<float>(heads.items());
    const index_t segment = smaller(static_cast<index_t>(share * static_cast<float>(items)), items);
    const auto elements = static_cast<int>(smaller(heads.size - (items - segment), which.size));
    prefetch_offsets<cache::l2>(block, segment,
                                clamped(heads.segments - segment, 0, kernel_tuning::spare_offsets));
    if (elements > 0) reader.prefetch(block, {items - segment, 0, elements});
    return detail::search_for_tile(block, heads, which);
  }

  /// Calls `emit(label, bounds, total)` for each segment that ends here, and gives every lane the total after
  /// them. `shared` is the warp's own.
  SEETHRU_DEVICE total_type reduce(const thread_block auto& block, void* shared, const segment_tile& tile,
                                   const auto& emit) const {
    const int lane = detail::lane_of(block);
    const head_flags flags{static_cast<unsigned*>(shared) + (block.warp_size() * totals_bytes / 4)};
    const auto offsets = detail::stepped(heads.offsets, tile.first_segment + lane);
    const auto own_bounds = [&](int first_label) -> segment_bounds {
      return {detail::to_index(detail::read(offsets, index_t{first_label})),
              detail::to_index(detail::read(offsets, index_t{first_label} + 1))};
    };

    prefetch_offsets<cache::l2>(block, tile.first_segment, tile.segments);
    cursor next{0, tile.segments > 0 ? 0 : INT32_MAX};
    total_type open;
    reader.for_rounds(block, tile, [&]<lane_vector Vector>(const Vector& vector) {
      // Flag where segments end in this round. The next is likely to end as many.
      const tile_range round = vector.round;
      const int done = next.label;
      const bool has_ends = next.end <= round.end;
      unsigned starts = 0;
      if (has_ends) {
        flags.words[lane] = flags.words[lane + block.warp_size()] = 0;
        block.warp_barrier();
        next = flag_ends(block, offsets, tile, round, done, flags);
        prefetch_offsets<cache::l1>(
            block, tile.first_segment + next.label,
            smaller(next.label - done + kernel_tuning::spare_offsets, tile.segments - next.label));
        block.warp_barrier();
        starts = flags.at(vector.first - round.begin, vector.count);
      }

      const running_totals<Operation, Vector> totals(
          block, op, vector, detail::reading(reader.program, vector), starts, open, shared);
      block.warp_barrier();  // Also without ends, since a later round may lay its totals out differently.
      if (!has_ends) return;
      if (flags.at(round.end - round.begin, 1) != 0) open.reset();

      // Each lane takes a segment that ends here.
      segment_bounds loaded = done + lane < next.label ? own_bounds(done) : segment_bounds{};
      SEETHRU_NO_UNROLL
      for (int first = done; first < next.label; first += block.warp_size()) {
        const bool has_segment = first + lane < next.label;
        const segment_bounds mine = loaded;
        if (first + block.warp_size() + lane < next.label) loaded = own_bounds(first + block.warp_size());
        const tile_range piece = heads.piece(tile, first + lane, mine.begin, mine.end);
        const total_type total = totals.between(block, piece.begin, smaller(piece.end, round.end));
        if (has_segment) emit(first + lane, mine, total);
      }
      block.warp_barrier();
    });

    SEETHRU_NO_UNROLL
    for (int first = next.label; first + lane < tile.segments; first += block.warp_size()) {
      const segment_bounds mine = own_bounds(first);
      static_cast<void>(heads.piece(tile, 0, mine.begin, mine.end));  // checks the offsets
      emit(first + lane, mine, total_type());
    }
    return open;
  }

 private:
  /// The first segment that has not ended yet, and a position that its end is not before.
  struct cursor {
    int label;
    int end;
  };

  /// Flags the ends of the segments from `label` on that `round` reaches, counting from its start. `offsets`
  /// start at this lane's label.
  SEETHRU_DEVICE cursor flag_ends(const thread_block auto& block, const auto& offsets,
                                  const segment_tile& tile, const tile_range& round, int label,
                                  head_flags flags) const {
    SEETHRU_NO_UNROLL
    for (;;) {
      const auto mine = detail::stepped(offsets, index_t{label} + 1);
      const int left = tile.segments - label - detail::lane_of(block);
      int ends[kernel_tuning::offsets_ahead];
      SEETHRU_UNROLL
      for (int u = 0; u < kernel_tuning::offsets_ahead; ++u) {
        const int k = u * block.warp_size();
        ends[u] = k < left ? heads.place(tile, detail::to_index(detail::read(mine, index_t{k}))) : INT32_MAX;
      }

      SEETHRU_UNROLL
      for (const int end : ends) {
        if (round.begin < end && end <= round.end) flags.set(block, end - round.begin);
        const int reached = bit_count(block.ballot(end <= round.end));
        label += reached;
        if (reached < block.warp_size()) return {label, detail::from_lane(block, end, reached)};
      }
    }
  }

  template <cache Level>
  SEETHRU_DEVICE void prefetch_offsets(const thread_block auto& block, index_t first, index_t count) const {
    detail::prefetch_range<Level>(heads.offsets, first, static_cast<int>(count), detail::lane_of(block),
                                  block.warp_size());
  }
};

}  // namespace seethru::detail
