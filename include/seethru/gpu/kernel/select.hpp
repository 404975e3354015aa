// The work of a selection: moves the elements at heads, or all the others, to consecutive places.
#pragma once

#include <cstdint>

#include <seethru/gpu/thread/prefetch.hpp>
#include <seethru/gpu/warp/held.hpp>
#include <seethru/program/actions.hpp>
#include <seethru/source/restride.hpp>

namespace seethru::detail {

/// `In` and `Out` are flat sources. Only what is moved is read, and only what fits is moved. With
/// `ListBytes`, elements come from the `head_list` if it has them all.
template <bool AtHeads, int ListBytes, class In, class Out>
struct compaction {
  using value = source_value_t<In>;
  static constexpr int list_bytes = ListBytes;

  In in;
  Out out;
  index_t capacity;

  /// `heads_before` counts those of all earlier stretches.
  template <class Block>
  SEETHRU_INLINE void operator()(const Block& block, const tile_memory& memory, const stretch& part,
                                 head_count found, index_t heads_before) const {
    const index_t next = AtHeads ? heads_before : part.base + part.begin - heads_before;
    const int length = part.end - part.begin;
    const int count = AtHeads ? found.count : length - found.count;
    if (count == 0) return;
    if constexpr (ListBytes > 0) {
      const head_list<value, ListBytes> list(memory, part);
      if (count <= list.capacity) return copy_list(block, list, count, next);
    }
    if constexpr (is_lone<Block>) {
      move_alone(memory, part, next, static_cast<int>(clamped(capacity - next, 0, count)));
    } else if constexpr (ListBytes < sizeof(value)) {
      if (16 * count > length)
        detail::prefetch(in, {part.base + part.begin, length, detail::lane_of(block), block.warp_size()});
      move(block, memory, part, next);
    }
  }

 private:
  SEETHRU_INLINE void move_alone(const tile_memory& memory, const stretch& part, index_t start,
                                 int count) const {
    constexpr index_t words_at_once = 512;
    const auto from = detail::stepped(in, part.base);
    const auto to = detail::stepped(out, start);
    index_t place = 0;
    const auto bits_at = [&](index_t first) {
      return AtHeads ? memory.double_word_at(first) : ~memory.double_word_at(first);
    };
    for (index_t begin = part.begin; begin < part.end; begin += 64 * words_at_once) {
      // Listing the words that have any takes no branch that could be guessed wrongly.
      int firsts[words_at_once];
      index_t listed = 0;
      for (index_t first = begin, end = smaller(part.end, begin + (64 * words_at_once)); first < end;
           first += 64) {
        firsts[listed] = static_cast<int>(first);
        listed += bits_at(first) != 0 ? 1 : 0;
      }
      for (int w = 0; w < listed; ++w) {
        const index_t first = firsts[w];
        std::uint64_t bits = bits_at(first);
        if (bits == UINT64_MAX && place + 64 <= count) {
          for (index_t k = 0; k < 64; ++k) detail::assign(to.at(place + k), detail::read(from, first + k));
          place += 64;
          continue;
        }
        for (; bits != 0 && place < count; bits &= bits - 1)
          detail::assign(to.at(place++), detail::read(from, first + lowest_bit(bits)));
      }
    }
  }

  template <class Block>
  SEETHRU_INLINE void copy_list(const Block& block, const head_list<value, ListBytes>& list, int count,
                                index_t start) const {
    const auto to = detail::stepped(out, start);
    const auto fitting = static_cast<int>(clamped(capacity - start, 0, count));
    SEETHRU_UNROLL_BY_FOUR
    for (int k = detail::lane_of(block); k < fitting; k += block.warp_size())
      detail::assign(to.at(index_t{k}), list[k]);
  }

  SEETHRU_INLINE static unsigned moved_from(int first, const tile_memory& memory, const stretch& part) {
    return memory.word_at(first, part) ^ (AtHeads ? 0 : low_bits(part.end - first));
  }

  /// Each lane takes a few words of heads, and moves their elements itself unless there are many.
  template <class Block>
  SEETHRU_INLINE void move(const Block& block, const tile_memory& memory, const stretch& part,
                           index_t next) const {
    constexpr int each = sizeof(value) > 16 ? 1 : 4;
    const int span = 32 * block.warp_size();
    SEETHRU_NO_UNROLL
    for (int begin = part.begin; begin < part.end && next < capacity; begin += each * span) {
      const int first = begin + (32 * each * detail::lane_of(block));
      unsigned words[each];
      int count = 0;
      SEETHRU_UNROLL
      for (int w = 0; w < each; ++w)
        count += bit_count(words[w] = moved_from(first + (32 * w), memory, part));
      index_t start = next;
      index_t place = detail::claim_places(block, count, next);
      if constexpr (plain_bytes<value>) {
        if (const index_t end = smaller(part.end, begin + (each * span)); 16 * (next - start) > end - begin) {
          SEETHRU_NO_UNROLL
          for (int from = begin; from < end; from += span) move_many(block, memory, part, from, start);
          continue;
        }
      }
      move_few(part.base + first, words, place);
    }
  }

  /// Goes through the words side by side, so that their loads overlap.
  SEETHRU_ANY_CALLEE
  template <int Count>
  SEETHRU_INLINE void move_few(index_t base, unsigned (&words)[Count], index_t start) const {
    const auto from = detail::stepped(in, base);
    const auto to = detail::stepped(out, start);
    const auto room = static_cast<int>(clamped(capacity - start, 0, 32 * Count));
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
  SEETHRU_ANY_CALLEE
  template <class Block>
  SEETHRU_INLINE void move_many(const Block& block, const tile_memory& memory, const stretch& part, int first,
                                index_t& next) const {
    constexpr int ahead = sizeof(value) <= 16 ? 8 : 1;
    const auto lane = static_cast<unsigned>(detail::lane_of(block));
    const index_t base = part.base + first;
    const auto length = static_cast<int>(smaller(part.end - first, 32 * block.warp_size()));
    const unsigned bits = moved_from(first + (32 * detail::lane_of(block)), memory, part);
    const index_t start = next;
    const auto offset = static_cast<int>(detail::claim_places(block, bit_count(bits), next) - start);
    const auto room = static_cast<int>(clamped(capacity - start, 0, length));
    const auto to = detail::stepped(out, start);
    SEETHRU_NO_UNROLL
    for (int begin = 0; begin < length; begin += ahead * block.warp_size()) {
      const auto from = detail::stepped(in, base + begin + lane);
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

/// `Count` is a flat source of one element.
template <class Count, class... Compactions>
struct select_work {
  static constexpr int bytes = 0;
  static constexpr int list_bytes = (Compactions::list_bytes + ...);
  static constexpr int held_bytes = list_bytes;
  static constexpr int staging_bytes = 0;

  no_operation op;
  Count count;
  slots<Compactions...> compactions;

  template <class Block>
  SEETHRU_INLINE static total_of<no_operation> fold(const Block& /*block*/, const tile_memory& /*memory*/,
                                                    const stretch& /*part*/, int /*from*/) {
    return {};
  }

  template <class Block>
  SEETHRU_INLINE void finish(const Block& block, const tile_memory& memory, const stretch& part,
                             head_count found, const link<no_operation>& earlier) const {
    detail::slot_at<0>(compactions)(block, memory, part, found, earlier.heads);
    if constexpr (sizeof...(Compactions) > 1)
      detail::slot_at<1>(compactions)(block, memory, part, found, earlier.heads);
  }

  SEETHRU_INLINE void conclude(const link<no_operation>& all) const {
    detail::assign(count.at(0), all.heads);
  }
};

template <class Count, class... Compactions>
select_work<Count, Compactions...> selection(const Count& count, const Compactions&... compactions) {
  return {{}, count, {{compactions}...}};
}

}  // namespace seethru::detail
