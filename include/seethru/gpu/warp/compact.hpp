// Carries out a compaction for one warp tile.
#pragma once

#include <seethru/gpu/warp/head_flags.hpp>
#include <seethru/gpu/warp/held.hpp>
#include <seethru/gpu/warp/scan.hpp>
#include <seethru/source/restride.hpp>

namespace seethru::detail {

/// With `ListBytes`, elements come from the `head_list` if it has them all.
template <int ListBytes, bool AtHeads, class In, class Out>
struct warp_compaction : compaction<AtHeads, In, Out> {
  using value = source_value_t<In>;
  static constexpr int list_bytes = ListBytes;

  /// `range` has `heads` of them, and `heads_before` came earlier. The whole warp must come here.
  SEETHRU_DEVICE void operator()(const thread_block auto& block, head_flags flags, void* held,
                                 const tile_range& range, int heads, index_t heads_before) const {
    const index_t next = this->first_place(range, heads_before);
    const int length = range.end - range.begin;
    const int count = this->moved(range, heads);
    if (count == 0) return;
    if constexpr (ListBytes > 0) {
      const head_list<value, ListBytes> list(held, range);
      if (count <= list.capacity) return copy_list(block, list, count, next);
    }
    if constexpr (ListBytes < sizeof(value)) {
      if (kernel_tuning::dense_selection * count > length)
        detail::prefetch_range<cache::l2>(this->in, range.base + range.begin, length, detail::lane_of(block),
                                          block.warp_size());
      move(block, flags, range, next);
    }
  }

 private:
  /// How many of `count` places from `start` the output has.
  SEETHRU_DEVICE int room_from(index_t start, int count) const {
    return static_cast<int>(clamped(this->capacity - start, 0, count));
  }

  SEETHRU_DEVICE void copy_list(const thread_block auto& block, const head_list<value, ListBytes>& list,
                                int count, index_t start) const {
    const auto to = detail::stepped(this->out, start);
    const int room = room_from(start, count);
    SEETHRU_UNROLL_BY_FOUR
    for (int k = detail::lane_of(block); k < room; k += block.warp_size())
      detail::assign(to.at(index_t{k}), list[k]);
  }

  /// A bit for each of 32 positions that moves.
  SEETHRU_DEVICE static unsigned moved_from(int first, head_flags flags, const tile_range& range) {
    return flags.word_at(first, range) ^ (AtHeads ? 0 : low_bits(range.end - first));
  }

  /// Each lane takes a few words of flags, and moves their elements itself unless there are many.
  SEETHRU_DEVICE void move(const thread_block auto& block, head_flags flags, const tile_range& range,
                           index_t next) const {
    constexpr int each = sizeof(value) > widest_access ? 1 : kernel_tuning::loads_ahead / 2;
    const int span = 32 * block.warp_size();
    SEETHRU_NO_UNROLL
    for (int begin = range.begin; begin < range.end && next < this->capacity; begin += each * span) {
      const int first = begin + (32 * each * detail::lane_of(block));
      unsigned words[each];
      int count = 0;
      SEETHRU_UNROLL
      for (int w = 0; w < each; ++w)
        count += bit_count(words[w] = moved_from(first + (32 * w), flags, range));
      index_t start = next;
      const index_t place = detail::warp_exclusive_sum(block, count, next);

      if constexpr (plain_bytes<value>) {
        if (const index_t end = smaller(range.end, begin + (each * span));
            kernel_tuning::dense_selection * (next - start) > end - begin) {
          SEETHRU_NO_UNROLL
          for (int from = begin; from < end; from += span) move_many(block, flags, range, from, start);
          continue;
        }
      }
      move_few(range.base + first, words, place);
    }
  }

  /// Goes through the words side by side, so that their loads overlap.
  template <int Count>
  SEETHRU_DEVICE void move_few(index_t base, unsigned (&words)[Count], index_t start) const {
    const auto from = detail::stepped(this->in, base);
    const auto to = detail::stepped(this->out, start);
    const int room = room_from(start, 32 * Count);
    int places[Count];
    unsigned left = 0;
    SEETHRU_UNROLL
    for (int w = 0; w < Count; ++w) {
      places[w] = w == 0 ? 0 : places[w - 1] + bit_count(words[w - 1]);
      left |= words[w];
    }
    SEETHRU_NO_UNROLL
    while (left != 0) {
      register_maybe<value> loaded[Count];
      left = 0;
      SEETHRU_UNROLL
      for (int w = 0; w < Count; ++w) {
        if (words[w] != 0 && places[w] < room)
          loaded[w].emplace(detail::read(from, index_t{(32 * w) + lowest_bit(words[w])}));
      }
      SEETHRU_UNROLL
      for (int w = 0; w < Count; ++w) {
        if (words[w] != 0 && places[w] < room) detail::assign(to.at(index_t{places[w]++}), *loaded[w]);
        words[w] &= words[w] - 1;
        left |= words[w];
      }
    }
  }

  /// Moves the elements of a word for each lane. Lanes take neighbours, which suits loads and stores.
  SEETHRU_DEVICE void move_many(const thread_block auto& block, head_flags flags, const tile_range& range,
                                int first, index_t& next) const {
    constexpr int ahead = sizeof(value) <= widest_access ? kernel_tuning::loads_ahead : 1;
    const auto lane = static_cast<unsigned>(detail::lane_of(block));
    const index_t base = range.base + first;
    const int length = smaller(range.end - first, 32 * block.warp_size());
    const unsigned bits = moved_from(first + (32 * detail::lane_of(block)), flags, range);
    const index_t start = next;
    const auto offset = static_cast<int>(detail::warp_exclusive_sum(block, bit_count(bits), next) - start);
    const int room = room_from(start, length);
    const auto to = detail::stepped(this->out, start);

    SEETHRU_NO_UNROLL
    for (int begin = 0; begin < length; begin += ahead * block.warp_size()) {
      const auto from = detail::stepped(this->in, base + begin + lane);
      register_maybe<value> loaded[ahead];
      int places[ahead];
      SEETHRU_UNROLL
      for (int u = 0; u < ahead; ++u) {
        const unsigned round = (begin / block.warp_size()) + u;
        const int owner = static_cast<int>(((round * block.warp_size()) + lane) / 32);
        const unsigned bit = 1U << (((round * block.warp_size()) + lane) % 32);
        const unsigned word = detail::from_lane(block, bits, owner);
        const int place = detail::from_lane(block, offset, owner) + bit_count(word & (bit - 1));
        places[u] = (word & bit) != 0 ? place : room;
        if (places[u] < room) loaded[u].emplace(detail::read(from, index_t{u} * block.warp_size()));
      }
      SEETHRU_UNROLL
      for (int u = 0; u < ahead; ++u) {
        if (places[u] < room) detail::assign(to.at(index_t{places[u]}), *loaded[u]);
      }
    }
  }
};

}  // namespace seethru::detail
