// Sorts rows of unsigned integers in registers, by Batcher's networks. It is not stable, so ties must be
// alike in every way.
#pragma once

#include <seethru/gpu/thread/lanes.hpp>

namespace seethru::detail {

/// Of shared memory for each thread, through which words pass between warps.
inline constexpr int network_exchange_bytes = 32;

/// The odd-even merge of each two neighbouring runs of `Run` words.
template <int Run, int Distance = Run, class Word, int Items>
SEETHRU_DEVICE void merge_in_thread(Word (&words)[Items]) {
  SEETHRU_UNROLL
  for (int k = 0; k + Distance < Items; ++k) {
    const bool leads = ((k & Distance) != 0) == (Distance != Run);
    if (leads && k / (2 * Run) == (k + Distance) / (2 * Run))
      detail::put_in_order(words[k], words[k + Distance]);
  }
  if constexpr (Distance > 1) detail::merge_in_thread<Run, Distance / 2>(words);
}

/// Sorts each `row` of one thread's words, or all of them if that is longer.
template <int Run = 1, class Word, int Items>
SEETHRU_DEVICE void sort_in_thread([[maybe_unused]] Word (&words)[Items], [[maybe_unused]] int row) {
  if constexpr (Run < Items) {
    if (Run >= row) return;
    detail::merge_in_thread<Run>(words);
    detail::sort_in_thread<2 * Run>(words, row);
  }
}

/// Sorts words that rise and then fall, or any rotation of such.
template <int Distance, class Word, int Items>
SEETHRU_DEVICE void sort_bitonic([[maybe_unused]] Word (&words)[Items]) {
  if constexpr (Distance > 0) {
    SEETHRU_UNROLL
    for (int k = 0; k < Items; ++k) {
      if ((k & Distance) == 0) detail::put_in_order(words[k], words[k | Distance]);
    }
    detail::sort_bitonic<Distance / 2>(words);
  }
}

/// Pairs each word with one of the thread whose number differs in the bits of `partner`. The lower thread
/// keeps the lower word.
template <bool Mirrored, class Word, int Items>
SEETHRU_DEVICE void exchange_words(const thread_block auto& block, Word (&words)[Items], int partner,
                                   void* shared) {
  const int other = block.thread() ^ partner;
  const bool is_upper = other < block.thread();
  const auto keep = [&](int k, Word theirs) {
    words[k] = (theirs < words[k]) != is_upper ? theirs : words[k];
  };
  // Words go in pairs from both ends, so that a mirrored one is sent before it is replaced.
  const auto pair_of = [](int j) { return j % 2 == 0 ? j / 2 : Items - 1 - (j / 2); };
  const auto sent = [&](int j) { return words[pair_of(Mirrored ? j ^ 1 : j)]; };
  if (partner < block.warp_size()) {
    SEETHRU_UNROLL
    for (int j = 0; j < Items; j += 2) {
      const Word theirs[] = {detail::from_lane(block, sent(j), other),
                             detail::from_lane(block, sent(j + 1), other)};
      keep(pair_of(j), theirs[0]);
      keep(pair_of(j + 1), theirs[1]);
    }
    return;
  }
  constexpr int batch = smaller(static_cast<int>(network_exchange_bytes / sizeof(Word)), Items);
  auto* const room = static_cast<Word*>(shared);
  SEETHRU_UNROLL
  for (int first = 0; first < Items; first += batch) {
    block.barrier();
    SEETHRU_UNROLL
    for (int j = 0; j < batch; ++j) room[(j * block.size()) + block.thread()] = sent(first + j);
    block.barrier();
    SEETHRU_UNROLL
    for (int j = 0; j < batch; ++j) keep(pair_of(first + j), room[(j * block.size()) + other]);
  }
}

/// Each thread has `Items` neighbouring words, a power of two from 2 up. Sorts each 2^`row_bits` of the
/// block's. The whole block must come here.
template <class Word, int Items>
SEETHRU_DEVICE void network_sort(const thread_block auto& block, Word (&words)[Items], int row_bits,
                                 void* shared) {
  detail::sort_in_thread(words, 1 << row_bits);
  SEETHRU_NO_UNROLL
  for (int threads = 2; threads * Items <= 1 << row_bits; threads *= 2) {
    detail::exchange_words<true>(block, words, threads - 1, shared);
    SEETHRU_NO_UNROLL
    for (int distance = threads / 4; distance > 0; distance /= 2)
      detail::exchange_words<false>(block, words, distance, shared);
    detail::sort_bitonic<Items / 2>(words);
  }
}

}  // namespace seethru::detail
