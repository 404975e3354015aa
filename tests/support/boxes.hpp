// Random N-dimensional layouts, and the plain index calculation that results are compared with.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ostream>

#include "checks.hpp"

namespace tests {

using indices = std::vector<index_t>;

inline index_t product(const indices& extents) {
  return std::accumulate(extents.begin(), extents.end(), index_t{1}, std::multiplies<>{});
}

/// `first` plus each index times its stride, in row-major order.
inline indices offsets_of(const indices& extents, const indices& strides, index_t first = 0) {
  indices offsets{first};
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    offsets = tabulate<index_t>(std::ssize(offsets) * extents[axis], [&](index_t i) {
      return offsets[i / extents[axis]] + i % extents[axis] * strides[axis];
    });
  }
  return offsets;
}

inline indices random_order(index_t count) {
  indices order = tabulate<index_t>(count, std::identity{});
  std::shuffle(order.begin(), order.end(), random_engine());
  return order;
}

/// About `size` elements on one to eight axes, with extents of 1 on the others.
inline indices random_extents(index_t size) {
  indices shares(st::max_rank);
  for (index_t k = random_between(1, st::max_rank); k > 0; --k)
    shares[random_between(0, st::max_rank - 1)] += random_between(1, 10);
  const auto total = static_cast<double>(std::accumulate(shares.begin(), shares.end(), index_t{0}));
  const bool powers_of_two = random_between(0, 3) == 0;
  return tabulate<index_t>(st::max_rank, [&](index_t k) {
    const double bits = std::log2(size) * static_cast<double>(shares[k]) / total;
    return std::round(std::exp2(powers_of_two ? std::round(bits) : bits));
  });
}

/// A permuted, flipped, cropped and stepped part of an array, whose first and last elements it holds.
struct random_box {
  indices extents;
  indices strides = indices(st::max_rank);
  index_t first = 0;
  index_t span = 1;

  /// An input may also repeat along an axis.
  random_box(const indices& wanted, bool is_input) : extents(wanted) {
    const index_t untidiness = random_between(0, 2);
    const auto sometimes = [&](index_t odds) { return random_between(1, 2 * odds) <= untidiness; };
    indices order = random_order(st::max_rank);
    if (random_between(0, 2) == 0) std::sort(order.rbegin(), order.rend());
    index_t pitch = 1;
    for (const index_t axis : order) {
      if (extents[axis] == 1 || (is_input && sometimes(10))) continue;
      if (sometimes(10)) pitch *= 2;
      strides[axis] = sometimes(3) ? -pitch : pitch;
      span += (extents[axis] - 1) * pitch;
      if (strides[axis] < 0) first += (extents[axis] - 1) * pitch;
      pitch = pitch * extents[axis] + (sometimes(2) ? random_between(1, 40) : 0);
      if (sometimes(6)) pitch = (pitch + 31) / 32 * 32;
    }
  }

  static random_box dense(index_t n) {
    random_box box(indices(st::max_rank, 1), false);
    box.extents.back() = box.span = n;
    box.strides.back() = 1;
    return box;
  }

  bool repeats() const {
    for (int k = 0; k < st::max_rank; ++k) {
      if (extents[k] > 1 && strides[k] == 0) return true;
    }
    return false;
  }

  template <class T>
  st::strided_view<T, st::max_rank> over(T* array) const {
    return st::view(array + first, st::shape<st::max_rank>(extents), strides);
  }
  indices offsets() const { return offsets_of(extents, strides, first); }

  friend std::ostream& operator<<(std::ostream& out, const random_box& box) {
    return out << testing::PrintToString(box.extents) << " by " << testing::PrintToString(box.strides);
  }
};

/// Calls `check` with extents for each of `cases` sizes, most of which fill several tiles. Stops at a
/// failure.
inline void for_random_extents(int cases, const std::function<void(const indices&)>& check) {
  for (int k = 0; k < cases && !testing::Test::HasFailure(); ++k) {
    const index_t most = k % 16 == 15 ? 400'000 : 40'000;
    const indices extents = random_extents(random_between(1, k % 4 == 0 ? 500 : most));
    SCOPED_TRACE(testing::Message() << "case " << k << ", extents " << testing::PrintToString(extents));
    check(extents);
  }
}

}  // namespace tests
