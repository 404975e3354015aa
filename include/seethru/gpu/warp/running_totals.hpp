// Gives any lane the total up to any position of a round, from the last head before it.
#pragma once

#include <seethru/gpu/warp/scan.hpp>
#include <seethru/gpu/warp/tile_loader.hpp>

namespace seethru::detail {

/// Of shared memory for each lane, whose vector has `Size` elements. Vectors of one element need none. An odd
/// count of chunks keeps lanes out of each other's banks.
template <class Operation, int Size>
inline constexpr int running_pitch =
    Size > 1 ? 16 * static_cast<int>(ceil_div(Size * sizeof(typename Operation::accumulator), 16) | 1) : 0;

/// Each lane goes through its own vector, and keeps the accumulator after every element. What came before a
/// vector is added only to the totals that are asked for. Positions in partials are the input's.
template <reducing Operation, lane_vector Vector>
class running_totals {
  using accumulator = typename Operation::accumulator;
  using total_type = total_of<Operation>;
  static constexpr int pitch = running_pitch<Operation, Vector::size>;

 public:
  /// Bit `k` of `heads` is for element `k`. It moves `open` past the round. `shared` is the warp's own.
  /// The whole warp must come here.
  SEETHRU_DEVICE running_totals(const thread_block auto& block, const Operation& op, const Vector& vector,
                                const auto& element, unsigned heads, total_type& open, void* shared)
      : op_(&op), vector_(&vector), shared_(static_cast<unsigned char*>(shared)) {
    raw<accumulator> states[Vector::size] = {};
    total_type mine;
    if (vector.has(0)) {
      accumulator state = op.start(element(0));
      int first = 0;
      SEETHRU_UNROLL
      for (int k = 0; k < Vector::size; ++k) {
        if (!vector.has(k)) continue;
        if (k > 0 && speculating<Operation>) op.extend(state, element(k), k - first);
        if (k > 0 && ((heads >> k) & 1U) != 0) {
          detail::replace(state, op.start(element(k)));
          first = k;
        } else if (k > 0 && !speculating<Operation>) {
          op.extend(state, element(k), k - first);
        }
        detail::copy_bytes(states + k, detail::address_of(state), sizeof(state));
      }
      mine.emplace(op.close(state, vector.round.base + (vector.first + first), 1));
    }

    if constexpr (pitch > 0) {
      words<(sizeof(states) + 15) & ~15U> all{};
      detail::copy_bytes(all.data(), states, sizeof(states));
      detail::store_chunks<16, sizeof(all)>(shared_ + (detail::lane_of(block) * pitch), all.data());
    } else {
      own_ = states[0];
    }
    before_ =
        detail::warp_segmented_scan<heads_in::most, Vector::fills_round>(block, op, mine, heads != 0, open);
  }

  /// Of the positions from the head at `begin` up to `end`, which is in this round and no later than the next
  /// head. A warp barrier must come first, and the whole warp must come here.
  SEETHRU_DEVICE total_type between(const thread_block auto& block, int begin, int end) const {
    const auto [lane, k] = vector_->find(larger(end - 1, vector_->round.begin));
    const int start = end - 1 - k;  // of the vector that has the last element
    const auto earlier = detail::from_lane(block, *before_, lane);
    const raw<accumulator> state = state_of(block, lane, k);

    total_type total;
    if (larger(begin, vector_->round.begin) >= end) return total;
    total.emplace(op_->close(*reinterpret_cast<const accumulator*>(&state),
                             vector_->round.base + larger(begin, start), 1));
    if (begin < start) total.emplace(op_->combine(earlier, *total));
    return total;
  }

 private:
  SEETHRU_DEVICE raw<accumulator> state_of([[maybe_unused]] const thread_block auto& block, int lane,
                                           [[maybe_unused]] int k) const {
    if constexpr (pitch > 0) {
      return reinterpret_cast<const raw<accumulator>*>(shared_ + (lane * pitch))[k];
    } else {
      return detail::from_lane(block, own_, lane);
    }
  }

  const Operation* op_;
  const Vector* vector_;
  unsigned char* shared_;
  raw<accumulator> own_{};
  total_type before_;  ///< The open total before this lane's vector.
};

}  // namespace seethru::detail
