// The bytes that a leaf touches, and whether two leaves share any.
#pragma once

#include <numeric>

#include <seethru/layout/layout.hpp>

namespace seethru::detail {

struct footprint {
  /// Steps of `bytes`, from none to `count` of them.
  struct axis {
    index_t bytes;
    index_t count;
  };

  const char* lowest = nullptr;  ///< Null for any part of a null array.
  index_t span = 0;              ///< From the lowest byte to one past the highest; 0 if nothing is touched.
  int element_bytes = 0;
  bool written = false;
  bool bounded = true;  ///< If not, `lowest` is just an iterator's address, and the extent is unknown.

  int rank = 0;
  array<axis, axis_capacity> axes{};

  index_t start() const { return static_cast<index_t>(reinterpret_cast<std::uintptr_t>(lowest)); }
  bool spans_meet(const footprint& other) const {
    return start() < other.start() + other.span && other.start() < start() + span;
  }

  /// Puts the axes in the order of memory, shortest step first.
  void sort_axes() {
    for (int sorted = 1; sorted < rank; ++sorted) {
      for (int k = sorted; k > 0 && axes[k].bytes < axes[k - 1].bytes; --k) std::swap(axes[k], axes[k - 1]);
    }
  }

  /// How many elements it has, counting one that comes twice twice.
  index_t elements() const {
    index_t count = 1;
    for (int k = 0; k < rank; ++k) count *= axes[k].count + 1;
    return count;
  }
};

SEETHRU_PLANNING inline footprint footprint_of(std::span<const index_t> extents, const placement& place) {
  footprint print{nullptr, place.element_bytes, place.element_bytes, place.written};
  index_t lowest = place.offset;
  for (std::size_t k = 0; k < extents.size(); ++k) {
    if (extents[k] == 0) return {};
    if (extents[k] == 1 || place.stride[k] == 0) continue;
    const footprint::axis steps{magnitude(place.stride[k]) * place.element_bytes, extents[k] - 1};
    print.axes[print.rank++] = steps;
    print.span += steps.bytes * steps.count;
    lowest += smaller(place.stride[k], 0) * steps.count;
  }
  if (place.address != nullptr)
    print.lowest = static_cast<const char*>(place.address) + (lowest * place.element_bytes);
  return print;
}

/// Asks whether some choice of steps adds up to a value in a range. After many tries it says yes.
class step_search {
 public:
  void add(footprint::axis steps) {
    for (int k = 0; k < count_; ++k) {
      if (axes_[k].bytes != steps.bytes) continue;
      axes_[k].count += steps.count;
      return;
    }
    int k = count_++;
    for (; k > 0 && axes_[k - 1].bytes < steps.bytes; --k) axes_[k] = axes_[k - 1];
    axes_[k] = steps;
  }

  // NOLINTNEXTLINE(misc-no-recursion): one level an axis
  SEETHRU_PLANNING bool reaches(index_t low, index_t high, int first = 0) {
    if (first == count_) return low <= 0 && 0 <= high;
    index_t rest = 0;
    for (int k = first + 1; k < count_; ++k) rest += axes_[k].bytes * axes_[k].count;

    // The longest steps add up to a multiple of their common factor, and the others to at most their reach.
    // This tells boxes apart that lie side by side, however many rows they have.
    index_t unit = 0;
    index_t reach = rest;
    for (int k = first; k < count_; ++k) {
      unit = std::gcd(unit, axes_[k].bytes);
      if (k > first) reach -= axes_[k].bytes * axes_[k].count;
      if (high < 0 || (high / unit * unit) + reach < low) return false;
    }

    const auto [bytes, count] = axes_[first];
    for (index_t n = ceil_div(larger(low - rest, 0), bytes); n <= smaller(count, high / bytes); ++n) {
      if (--tries_left_ < 0 || reaches(low - (n * bytes), high - (n * bytes), first + 1)) return true;
    }
    return false;
  }

 private:
  array<footprint::axis, 2 * axis_capacity> axes_{};  // longest step first
  int count_ = 0;
  int tries_left_ = 4096;
};

/// Never wrongly false. Interleaved arrays and disjoint boxes of one array do not overlap.
SEETHRU_PLANNING inline bool may_overlap(const footprint& a, const footprint& b) {
  if (!a.spans_meet(b)) return false;
  // Count `a`'s steps up from its first element, and `b`'s down from its last, so that both add.
  step_search search;
  for (int k = 0; k < a.rank; ++k) search.add(a.axes[k]);
  for (int k = 0; k < b.rank; ++k) search.add(b.axes[k]);
  const index_t gap = b.start() + b.span - b.element_bytes - a.start();
  return search.reaches(gap - a.element_bytes + 1, gap + b.element_bytes - 1);
}

/// Whether each axis steps clear of all shorter ones, so that no element comes twice.
inline bool is_one_to_one(const footprint& print) {
  for (int k = 0; k < print.rank; ++k) {
    index_t covered = print.element_bytes;
    for (int j = 0; j < print.rank; ++j) {
      if (j != k && print.axes[j].bytes <= print.axes[k].bytes)
        covered += print.axes[j].bytes * print.axes[j].count;
    }
    if (print.axes[k].bytes < covered) return false;
  }
  return true;
}

}  // namespace seethru::detail
