// The best few of short groups, many to a block. Each row plays a tournament in shared memory. One thread
// then takes its winner out again and again, and replays only the matches that the winner was in.
#pragma once

#include <seethru/gpu/block/even_tile.hpp>
#include <seethru/tuning/sorting.hpp>

namespace seethru::detail {

/// Players are numbered through the tile as though each row had 2^`row_bits`, and so are each round's
/// matches.
template <class Job>
struct top_k_rows_kernel {
  using key = record<typename Job::key>;
  using gaps = skew<sizeof(key)>;
  static constexpr int resident_blocks = sort_tuning::tournament_blocks;
  /// The players in a match. Each thread has one match of the first round.
  static constexpr int fan =
      static_cast<int>(clamped(power_of_two_up_to(sort_tuning::tournament_bytes / sizeof(key)), 2, 16));
  static constexpr int fan_bits = int{fan >= 16} + int{fan >= 8} + int{fan >= 4} + 1;

  static constexpr int shared_bytes(int block_size, int chosen) {
    return key_bytes(block_size) + (((2 * matches(block_size)) + chosen) * static_cast<int>(sizeof(short)));
  }

  Job job;
  divisor<std::uint32_t> length;
  int row_bits;  ///< At least `fan_bits`.
  divisor<std::uint32_t> k;

  SEETHRU_DEVICE void operator()(const thread_block auto& block) const {
    const even_tile tile = even_tile::of_rows(block, job.groups, (fan * block.size()) >> row_bits, length);
    const int rows = tile.number_of(tile.end);
    auto* const keys = reinterpret_cast<key*>(block.shared());
    auto* const shorts = reinterpret_cast<unsigned short*>(block.shared() + key_bytes(block.size()));
    const round first{keys + gaps::of(fan * block.size()), shorts, shorts + matches(block.size()), fan_bits,
                      fan_bits};
    unsigned short* const chosen = first.left + matches(block.size());
    tile.load<fan, gaps>(block, job.groups, record_array<key>(keys, 0),
                         [&](const sort_place& at) { return key::of(job.keys.read(at)); });
    block.barrier();

    // Play all matches. The last of each row may be short of players.
    const auto enter = [&](const round& own) {
      const int player = block.thread() << own.covered;
      const int rest = player >> row_bits < rows ? larger(tile.piece_length() - rank_of(player), 0) : 0;
      own.left[place_of(block.thread())] =
          (1U << smaller(ceil_shift(rest, own.covered - own.bits), 1 << own.bits)) - 1;
    };
    enter(first);
    play_first(keys, first, block.thread());
    const round finals = for_later_rounds(block, first, [&](const round& earlier, const round& own) {
      block.barrier();
      if (block.thread() >= (fan * block.size()) >> own.covered) return;
      enter(own);
      play_later(earlier, own, block.thread());
    });
    block.barrier();

    // Blocks give the rows to different warps, or all would queue at one of a processor's schedulers.
    const auto count = static_cast<int>(k.value());
    const int row = (block.thread() + (32 * static_cast<int>(block.index() & 7))) & (block.size() - 1);
    SEETHRU_NO_UNROLL
    for (int j = 0; j < count && row < rows; ++j) {
      const int player = chosen[(row * count) + j] = finals.winners[place_of(row)];
      if (j + 1 == count) break;
      first.remove(player);
      bool is_over = !play_first(keys, first, player >> fan_bits);
      for_later_rounds(block, first, [&](const round& earlier, const round& own) {
        if (is_over) own.remove(player);
        is_over = !play_later(earlier, own, player >> own.covered);
      });
    }
    block.barrier();

    for (int i = block.thread(); i < rows * count; i += block.size()) {
      const auto own_row = static_cast<int>(k.quotient(i));
      job.give(tile.group + own_row, i - (own_row * count), rank_of(chosen[i]));
    }
  }

 private:
  /// The results of one round's matches.
  struct round {
    key* keys;
    unsigned short* winners;
    unsigned short* left;  ///< A bit for each side of a match that still has a player.
    int bits;              ///< Of the number of sides,
    int covered;           ///< and of the players under each match.

    SEETHRU_DEVICE void remove(int player) const {
      left[place_of(player >> covered)] &= ~(1U << ((player >> (covered - bits)) & ((1 << bits) - 1)));
    }
  };

  /// Where a match's result lies in its round. The gaps keep rows out of each other's banks.
  SEETHRU_INLINE static constexpr int place_of(int match) { return match + (match >> fan_bits); }
  /// Room for those of all rounds.
  SEETHRU_INLINE static constexpr int matches(int block_size) { return place_of(2 * block_size) + fan; }
  SEETHRU_INLINE static constexpr int key_bytes(int block_size) {
    return static_cast<int>(
        padded_to_access((gaps::of(fan * block_size) + matches(block_size)) * index_t{sizeof(key)}));
  }
  SEETHRU_DEVICE int rank_of(int player) const { return player & ((1 << row_bits) - 1); }

  /// Calls `play(the round before, a round)`. Returns the last round, which has a match for each row.
  template <class Play>
  SEETHRU_DEVICE round for_later_rounds(const thread_block auto& block, round earlier,
                                        const Play& play) const {
    SEETHRU_NO_UNROLL
    while (earlier.covered < row_bits) {
      const int size = place_of((fan * block.size()) >> earlier.covered);
      const int bits = smaller(row_bits - earlier.covered, int{fan_bits});
      const round own{earlier.keys + size, earlier.winners + size, earlier.left + size, bits,
                      earlier.covered + bits};
      play(earlier, own);
      earlier = own;
    }
    return earlier;
  }

  /// Side `j` has `key_of(j)` and `player_of(j)`. The first of equals wins. Returns false if nobody is left.
  template <class KeyOf, class PlayerOf>
  SEETHRU_DEVICE bool play(const round& own, int match, const KeyOf& key_of,
                           const PlayerOf& player_of) const {
    const auto left = detail::opaque<unsigned>(own.left[place_of(match)]);
    if (left == 0) return false;
    int best = lowest_bit(left);
    key best_key = key_of(best);
    SEETHRU_UNROLL
    for (int j = 1; j < fan; ++j) {
      const key rival = key_of(j);
      const bool wins = (left & (1U << j)) != 0 && job.keys.less(*rival.key, *best_key.key);
      best = wins ? j : best;
      best_key = wins ? rival : best_key;
    }
    own.keys[place_of(match)] = best_key;
    own.winners[place_of(match)] = static_cast<unsigned short>(player_of(best));
    return true;
  }

  SEETHRU_DEVICE bool play_first(const key* keys, const round& first, int match) const {
    const int player = fan * match;
    const int slot = ((player >> row_bits) * static_cast<int>(length.value())) + rank_of(player);
    const auto player_of = [&](int j) { return player + j; };
    // No gap lies inside an aligned match, so its addresses take no sums.
    if (length.value() % fan == 0)
      return play(first, match, [own = keys + gaps::of(slot)](int j) { return own[j]; }, player_of);
    return play(first, match, [&](int j) { return keys[gaps::of(slot + j)]; }, player_of);
  }

  SEETHRU_DEVICE bool play_later(const round& earlier, const round& own, int match) const {
    const int first = place_of(match << own.bits);
    const auto player_of = [&](int j) { return earlier.winners[first + j]; };
    if (own.bits == fan_bits)
      return play(own, match, [&](int j) { return earlier.keys[first + j]; }, player_of);
    // What follows a match with fewer sides is another row's, whose thread may be writing it.
    return play(
        own, match, [&](int j) { return earlier.keys[first + (j & ((1 << own.bits) - 1))]; }, player_of);
  }
};

}  // namespace seethru::detail
