// Carries out a compaction for one warp tile. Lanes write neighbouring places, whichever elements those take.
#pragma once

#include <seethru/gpu/warp/exchange.hpp>
#include <seethru/gpu/warp/head_flags.hpp>
#include <seethru/gpu/warp/held.hpp>
#include <seethru/gpu/warp/scan.hpp>
#include <seethru/source/restride.hpp>

namespace seethru::detail {

/// With `ListBytes`, elements come from the `head_list` if it has them all. Otherwise the warp lists their
/// positions, up to 32 for each lane at a time, and then reads them.
template <int ListBytes, bool AtHeads, class In, class Out, class Span = single_elements>
struct warp_compaction : compaction<AtHeads, In, Out> {
  using value = source_value_t<In>;
  using position_list = warp_exchange<std::uint16_t>;
  static constexpr int list_bytes = ListBytes;
  static constexpr int bytes = ListBytes == 0 && summary_of<In>::has_memory ? sizeof(value) : 0;
  static constexpr int exchange_bytes =
      ListBytes < sizeof(value) ? detail::exchange_bytes<std::uint16_t, 32> : 0;

  Span span{};

  /// `range` has `heads` of them, and `heads_before` came earlier. The whole warp must come here.
  SEETHRU_DEVICE void operator()(const thread_block auto& block, const tile_memory& memory,
                                 const tile_range& range, int heads, index_t heads_before) const {
    const index_t next = this->first_place(range, heads_before) * span.value();
    const int count = this->moved(range, heads);
    if (count == 0) return;
    if constexpr (ListBytes > 0) {
      const head_list<value, ListBytes> list(memory.held, range);
      if (count <= list.capacity)
        return write(block, next, count, [&](int k) -> const value& { return list[k]; }, [](int /*k*/) {});
    }
    if constexpr (exchange_bytes > 0) move(block, memory, range, count, next);
  }

 private:
  SEETHRU_DEVICE void move(const thread_block auto& block, const tile_memory& memory, const tile_range& range,
                           int count, index_t next) const {
    const position_list positions(memory.exchange);
    const auto moved_from = [&](int first) {
      return memory.flags.word_at(first, range) ^ (AtHeads ? 0 : low_bits(range.end - first));
    };
    // A lane takes enough words of flags to half fill the list. With an odd count, lanes meet in no bank.
    const int length = range.end - range.begin;
    int words = smaller(smaller(length / (2 * count), (length / (32 * block.warp_size())) + 1), 31) | 1;
    SEETHRU_NO_UNROLL
    for (int begin = range.begin; begin < range.end && next < this->capacity;) {
      const auto from = detail::stepped(this->in, (range.base + begin) * span.value());
      const int first = 32 * words * detail::lane_of(block);
      int mine = 0;
      unsigned busy_words = 0;
      SEETHRU_UNROLL_BY_FOUR
      for (int w = 0; w < words; ++w) {
        const unsigned bits = moved_from(begin + first + (32 * w));
        mine += bit_count(bits);
        busy_words |= (bits != 0 ? 1U : 0U) << w;
      }
      const auto each = static_cast<int>(span.value());
      if (each * sizeof(value) <= kernel_tuning::largest_prefetched &&
          mine > words * kernel_tuning::dense_word)
        detail::prefetch_range<cache::l2>(from, first * each, 32 * words * each, 0, 1);
      index_t listed = 0;
      auto place = static_cast<int>(detail::warp_exclusive_sum(block, mine, listed));
      if (listed > 32 * block.warp_size()) {
        words = 1;
        continue;
      }

      for (; busy_words != 0; busy_words &= busy_words - 1) {
        const int k = first + (32 * lowest_bit(busy_words));
        for (unsigned bits = moved_from(begin + k); bits != 0; bits &= bits - 1)
          positions.set(place++, static_cast<std::uint16_t>(k + lowest_bit(bits)));
      }
      block.warp_barrier();
      const auto source_of = [&](int k) {
        auto place = static_cast<std::uint32_t>(k);
        const std::uint32_t within = span.split(place);
        const std::uint32_t element = (positions[static_cast<int>(place)] * span.value()) + within;
        return index_t{element};
      };
      write(
          block, next, static_cast<int>(listed * span.value()),
          [&](int k) -> read_t<In> { return detail::read(from, source_of(k)); },
          [&](int k) { detail::prefetch_range<cache::l2>(from, source_of(k), 1, 0, 1); });
      block.warp_barrier();
      next += listed * span.value();
      begin += 32 * words * block.warp_size();
    }
  }

  /// Writes `element(k)` for each `k` below `count`, from place `start` on, as far as the output has room.
  /// Where positions stand for several, it calls `foresee(k)` for a line of them at a time, well before.
  SEETHRU_DEVICE void write(const thread_block auto& block, index_t start, int count, const auto& element,
                            const auto& foresee) const {
    constexpr int ahead = loads_ahead_of<value>;
    const auto room = static_cast<int>(clamped(this->capacity - start, 0, count));
    const int round = ahead * block.warp_size();
    constexpr int line = larger<int>(kernel_tuning::prefetch_step / sizeof(value), 1);
    constexpr int distance = kernel_tuning::span_prefetch_bytes / sizeof(value);
    int later = span.value() > 1 ? round + (line * detail::lane_of(block)) : room;
    SEETHRU_NO_UNROLL
    for (int first = detail::lane_of(block); first < room; first += round) {
      const auto to = detail::stepped(this->out, start + first);
      if (later < room && later - (line * detail::lane_of(block)) < first + round + distance) {
        foresee(later);
        later += line * block.warp_size();
      }
      register_maybe<value> loaded[ahead];
      SEETHRU_UNROLL
      for (int u = 0; u < ahead; ++u) {
        if (const int k = first + (u * block.warp_size()); k < room) loaded[u].emplace(element(k));
      }
      SEETHRU_UNROLL
      for (int u = 0; u < ahead; ++u) {
        if (const int k = u * block.warp_size(); first + k < room)
          detail::assign(to.at(index_t{k}), *loaded[u]);
      }
    }
  }
};

}  // namespace seethru::detail
