// Keys to sort. Each group is a shuffle of values that are a rising function of their rank, so the right
// answers are known without sorting anything.
#pragma once

#include <cmath>

#include "harness/random.hpp"

namespace bench::sorting {

enum class arrangement : std::uint8_t { shuffled, ascending, descending, equal };

// A random one-to-one map of the numbers below `length`: a Feistel network, repeated until it lands there.
BENCH_FN inline index_t shuffled(index_t position, index_t length, std::uint64_t seed) {
  int half_bits = 1;
  while ((index_t{1} << (2 * half_bits)) < length) ++half_bits;
  const index_t mask = (index_t{1} << half_bits) - 1;
  for (bool is_outside = true; is_outside; is_outside = position >= length) {
    for (index_t round = 0; round < 4; ++round) {
      const std::uint64_t noise = random_bits{7}(static_cast<index_t>(seed + (position & mask)) * 4 + round);
      position = ((position & mask) << half_bits) |
                 ((position >> half_bits) ^ (static_cast<index_t>(noise >> 32) & mask));
    }
  }
  return position;
}

// Each of these gives the value of a rank among `length`.

template <class T>
struct uniform_bits {
  BENCH_FN T operator()(index_t rank, index_t length) const {
    constexpr std::uint64_t highest = ~std::uint64_t{0} >> (64 - 8 * sizeof(T));
    constexpr std::uint64_t sign = std::is_signed_v<T> ? highest / 2 + 1 : 0;
    const std::uint64_t step = (highest - length + 1) / length + 1;
    return static_cast<T>((rank * step + random_bits{8}(rank) % step) ^ sign);
  }
};

// Tukey's lambda distribution, which with these figures is within 1% of the normal one.
struct normal_values {
  BENCH_FN float operator()(index_t rank, index_t length) const {
    const double share = (static_cast<double>(rank) + 0.25 + 0.5 * random_fractions<float>{9}(rank)) /
                         static_cast<double>(length);
    const auto value = static_cast<float>(4.91 * (pow(share, 0.14) - pow(1 - share, 0.14)));
    return -1e-7F < value && value < 0 ? 0 : value;  // As halves they would be -0, which ties with 0.
  }
};

// A million neighbours, as of times in seconds.
struct narrow_values {
  BENCH_FN std::int64_t operator()(index_t rank, index_t length) const {
    return 1'700'000'000 + rank * 1'000'000 / length;
  }
};

// Rows of one length, by row-major position.
template <class Values>
struct keys_in_rows {
  index_t length;
  arrangement order = arrangement::shuffled;

  BENCH_FN auto of_rank(index_t rank) const {
    return Values{}(order == arrangement::equal ? length / 3 : rank, length);
  }
  BENCH_FN auto operator()(index_t i) const {
    if (order == arrangement::shuffled) return of_rank(shuffled(i % length, length, i - i % length));
    return of_rank(order == arrangement::descending ? length - 1 - i % length : i % length);
  }
};

// The first `k` of each row in ascending or descending order.
template <class Values>
struct sorted_keys {
  keys_in_rows<Values> keys;
  index_t k = keys.length;
  bool is_descending = false;

  BENCH_FN auto operator()(index_t i) const {
    return keys.of_rank(is_descending ? keys.length - 1 - i % k : i % k);
  }
};

// Their positions, for `trial::recurrence`. One is right if it has the right key, and comes after any
// equal's.
template <class T, class Values>
struct sorted_positions {
  sorted_keys<Values> sorted;
  const T* in;

  BENCH_FN std::int32_t operator()(const std::int32_t* found, index_t i) const {
    const T* const row = in + i / sorted.k * sorted.keys.length;
    const bool has_key = 0 <= found[i] && found[i] < sorted.keys.length && row[found[i]] == sorted(i);
    const bool is_stable = i % sorted.k == 0 || sorted(i - 1) != sorted(i) || found[i - 1] < found[i];
    return has_key && is_stable ? found[i] : ~found[i];
  }
};

// Fills one segment's keys and right answers.
struct fill_segment {
  const std::int32_t* offsets;
  index_t pieces;
  float* keys;
  float* sorted;

  BENCH_FN void operator()(index_t number) const {
    const index_t first = offsets[number / pieces];
    const index_t length = offsets[number / pieces + 1] - first;
    for (index_t k = number % pieces; k < length; k += pieces)
      keys[first + shuffled(k, length, first)] = sorted[first + k] = normal_values{}(k, length);
  }
};

}  // namespace bench::sorting
