// Finds the segment of each position of a tile, a round of a tile loader at a time. A position's label is the
// number of segments that end before it in the tile.
#pragma once

#include <seethru/gpu/warp/tile_loader.hpp>
#include <seethru/program/segments.hpp>

namespace seethru::detail {

/// The lanes hold a window of the segments' ends. Each marks the position after its end with that position's
/// label, and a running maximum gives the others. Labels only grow, so old marks do no harm. The whole warp
/// must come to each member.
template <class Offsets>
class segment_labels {
 public:
  using mark = std::uint16_t;

  /// `marks` is the warp's own shared memory, with so many for each lane. No label passes `last`.
  SEETHRU_DEVICE segment_labels(const thread_block auto& block, const segment_heads<Offsets>& heads,
                                const segment_tile& tile, int last, mark* marks, int marks_each)
      : heads_(heads), tile_(tile), marks_(marks), last_(last), end_(end_of(detail::lane_of(block))) {
    block.warp_barrier();
    for (int k = 0; k < marks_each; ++k) marks[(k * block.warp_size()) + detail::lane_of(block)] = 0;
  }

  /// How many segments have ended in the rounds so far.
  SEETHRU_DEVICE int ended() const { return ended_; }

  /// Those of this lane's elements, in the next round.
  template <lane_vector Vector>
  SEETHRU_DEVICE array<int, Vector::size> of(const thread_block auto& block, const Vector& vector) {
    const int first_label = smaller(ended_, last_);
    int label = first_label;
    array<mark, Vector::size> own{};
    if (detail::from_lane(block, end_, 0) < vector.round.end) {
      mark_ends(block, vector);
      const mark* const mine = marks_ + (detail::lane_of(block) * Vector::size);
      constexpr int alignment = alignment_of(sizeof(own));
      detail::copy_bytes(&own, __builtin_assume_aligned(mine, alignment), sizeof(own));

      // A lane goes on from the last label of the nearest earlier lane that has a new one.
      SEETHRU_UNROLL
      for (int k = 0; k < Vector::size; ++k) label = larger(label, int{own[k]});
      const auto with_new = block.ballot(label > first_label);
      const auto earlier = with_new & ((decltype(with_new){1} << detail::lane_of(block)) - 1);
      const int theirs = detail::from_lane(block, label, earlier != 0 ? highest_bit(earlier) : 0);
      label = earlier != 0 ? theirs : first_label;
    }
    array<int, Vector::size> labels;
    SEETHRU_UNROLL
    for (int k = 0; k < Vector::size; ++k) labels[k] = label = larger(label, int{own[k]});
    return labels;
  }

 private:
  /// Of the segment that ends in the tile after `label` others, or a position past the tile.
  SEETHRU_DEVICE int end_of(int label) const {
    return label < tile_.segments ? heads_.place(tile_, heads_.offset(tile_.first_segment + label + 1))
                                  : INT32_MAX;
  }

  /// Moves the window past the round. Of the segments that end at one position, the last marks it.
  template <lane_vector Vector>
  SEETHRU_DEVICE void mark_ends(const thread_block auto& block, const Vector& vector) {
    const int lane = detail::lane_of(block);
    const int last_lane = block.warp_size() - 1;
    SEETHRU_NO_UNROLL
    for (int passed = block.warp_size(); passed == block.warp_size();) {
      const bool is_last_here =
          detail::from_lane(block, end_, smaller(lane + 1, last_lane)) != end_ || lane == last_lane;
      block.warp_barrier();
      if (is_last_here && vector.round.begin <= end_ && end_ < vector.round.end) {
        const lane_place place = vector.find(end_);
        marks_[(place.lane * Vector::size) + place.k] = static_cast<mark>(smaller(ended_ + lane + 1, last_));
      }
      passed = bit_count(block.ballot(end_ < vector.round.end));
      ended_ += passed;
      end_ = end_of(ended_ + lane);
    }
    block.warp_barrier();
  }

  const segment_heads<Offsets>& heads_;
  const segment_tile& tile_;
  mark* marks_;
  int last_;
  int ended_ = 0;  ///< Segments before the window.
  int end_;        ///< This lane's.
};

}  // namespace seethru::detail
