// Random copies and axis sums, to find shapes that are slow.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "harness/registry.hpp"
#include "nd/group_sums.hpp"

namespace bench::nd {

// A box of a dense array, flipped, then permuted. Leading extents of 1 stand for a lower rank.
struct sweep_case {
  static constexpr int rank = offsets_of::most_axes;
  using per_axis = std::array<index_t, rank>;

  int element_bytes = 1;
  per_axis whole{}, corner{}, extents{}, order{};
  std::array<bool, rank> flipped{};
  std::vector<int> summed;  // Axes of the permuted view. None, for a copy.
};

// Sums of bytes are 64-bit, and of halves, floats.
template <class T>
using sum_t =
    std::conditional_t<sizeof(T) == 1, std::uint64_t, std::conditional_t<sizeof(T) == 8, double, float>>;

// seethru's spellings, for T of std::uint8_t, half, float and double.
template <class T>
launcher sweep_copy(const sweep_case& drawn, const T* in, T* out);
template <class T>
launcher sweep_sum(const sweep_case& drawn, const T* in, sum_t<T>* out);

// Prints each case and a summary. Cases have at least n / 2 bytes. Throws if a result is wrong.
// Extents are mostly odd, unless `is_round`.
void run_sweep(std::uint64_t seed, int cases, index_t n, bool is_round);

}  // namespace bench::nd
