#include "nd/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <numeric>

#include <sstream>
#include <vector>

#include "harness/random_cases.hpp"

namespace bench::nd {
namespace {

constexpr int rank = sweep_case::rank;

index_t product(const sweep_case::per_axis& extents) {
  return std::accumulate(extents.begin(), extents.end(), index_t{1}, std::multiplies<>{});
}

sweep_case draw(dice& roll, index_t least_bytes, bool is_sum, bool is_round) {
  sweep_case drawn;
  drawn.element_bytes = 1 << roll.below(4);
  const int first = static_cast<int>(roll.below(rank - 1));
  const index_t least = least_bytes / drawn.element_bytes;

  // The logarithm of the size is cut at random, and the longest axis makes up what rounding lost.
  std::array<double, rank> shares{};
  for (int k = first; k < rank; ++k) shares[k] = -std::log(roll.fraction()) + 1e-6;
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (int k = 0; k < rank; ++k) {
    const index_t extent = std::llround(std::pow(static_cast<double>(least), shares[k] / total));
    drawn.extents[k] = k < first ? 1 : std::max<index_t>(extent, 2) | (roll.below(4) > 0 ? 1 : 0);
    if (is_round) drawn.extents[k] = index_t{1} << std::llround(std::log2(drawn.extents[k]));
  }
  index_t& longest = *std::max_element(drawn.extents.begin(), drawn.extents.end());
  const index_t needed = least / (product(drawn.extents) / longest);
  longest = is_round ? std::max<index_t>(needed, 2) : (needed + 1) | 1;

  drawn.whole = drawn.extents;
  std::iota(drawn.order.begin(), drawn.order.end(), 0);
  for (int k = first; k < rank; ++k) {
    const index_t margin = roll.below(2) * (1 + roll.below(3));
    if (is_round && drawn.extents[k] >= 16) drawn.extents[k] -= margin;
    if (!is_round && product(drawn.whole) < 2 * least) drawn.whole[k] += margin;
    drawn.corner[k] = roll.below(drawn.whole[k] - drawn.extents[k] + 1);
    drawn.flipped[k] = roll.below(4) == 0;
    std::swap(drawn.order[k], drawn.order[first + roll.below(k - first + 1)]);
  }
  const index_t axes = is_sum ? 1 + roll.below((index_t{1} << (rank - first)) - 2) : 0;
  for (int k = first; k < rank; ++k) {
    if (((axes >> (k - first)) & 1) != 0) drawn.summed.push_back(k);
  }
  return drawn;
}

index_t stride_of(const sweep_case& drawn, index_t axis) {
  return std::accumulate(drawn.whole.begin() + axis + 1, drawn.whole.end(), index_t{1}, std::multiplies<>{});
}

// The axes of the final view that are summed, or those that are not. The latter start at its first element.
offsets_of axes_of(const sweep_case& drawn, bool summed) {
  offsets_of offsets;
  for (int k = 0; k < rank; ++k) {
    const index_t axis = drawn.order[k];
    const index_t stride = stride_of(drawn, axis);
    if (!summed)
      offsets.first += stride * (drawn.corner[axis] + (drawn.flipped[axis] ? drawn.extents[axis] - 1 : 0));
    const bool wanted = (std::count(drawn.summed.begin(), drawn.summed.end(), k) > 0) == summed;
    if (wanted && drawn.extents[axis] > 1)
      offsets.then(drawn.extents[axis], drawn.flipped[axis] ? -stride : stride);
  }
  return offsets;
}

// Counts the 32-byte sectors that the box touches, in the order of memory.
struct sector_counter {
  const sweep_case* drawn;
  index_t count = 0;
  index_t last = -1;

  void visit(int axis, index_t offset) {  // NOLINT(misc-no-recursion)
    offset = offset * drawn->whole[axis] + drawn->corner[axis];
    if (axis == rank - 1) {
      const index_t first = std::max(offset * drawn->element_bytes / 32, last + 1);
      last = ((offset + drawn->extents[axis]) * drawn->element_bytes - 1) / 32;
      count += last - first + 1;
      return;
    }
    for (index_t i = 0; i < drawn->extents[axis]; ++i) visit(axis + 1, offset + i);
  }
};

// As "4 bytes: 7/9 -31 5 | 2 0 1 | sum 1": extents, with the whole array's if larger and a sign if flipped;
// the permutation; the summed axes.
std::string describe(const sweep_case& drawn) {
  const auto first = std::count(drawn.extents.begin(), drawn.extents.end(), 1);
  std::ostringstream text;
  text << drawn.element_bytes << " bytes:";
  for (auto k = first; k < rank; ++k) {
    text << (drawn.flipped[k] ? " -" : " ") << drawn.extents[k];
    if (drawn.whole[k] != drawn.extents[k]) text << '/' << drawn.whole[k];
  }
  text << " |";
  for (auto k = first; k < rank; ++k) text << ' ' << drawn.order[k] - first;
  if (!drawn.summed.empty()) text << " | sum";
  for (const int axis : drawn.summed) text << ' ' << axis - first;
  return text.str();
}

// In percent of the speed of a memcpy that moves as many bytes.
template <class T>
double measure_case(const sweep_case& drawn, const cold_timer& timer) {
  trial arrays;
  launcher launch;
  const index_t size = product(drawn.whole);
  if (drawn.summed.empty()) {
    const T* in = arrays.input<T>(size, random_bytes{1}, 0);
    launch = sweep_copy(
        drawn, in,
        arrays.output<T>(product(drawn.extents), value_at<int, random_bytes>{{1}, axes_of(drawn, false)}));
  } else {
    const T* in = arrays.input<T>(size, sparse_ones{}, 0);
    launch = sweep_sum(drawn, in, group_sums<sum_t<T>>(arrays, axes_of(drawn, false), axes_of(drawn, true)));
  }

  sector_counter sectors{&drawn};
  sectors.visit(0, 0);
  const launcher copy = copy_moving(arrays, 32 * sectors.count + arrays.bytes_moved());
  arrays.verify(launch);
  return 100 * timer.speed_ratio(launch, copy);
}

double measure_case(const sweep_case& drawn, const cold_timer& timer) {
  if (drawn.element_bytes == 1) return measure_case<std::uint8_t>(drawn, timer);
  if (drawn.element_bytes == 2) return measure_case<half>(drawn, timer);
  return drawn.element_bytes == 4 ? measure_case<float>(drawn, timer) : measure_case<double>(drawn, timer);
}

}  // namespace

void run_sweep(std::uint64_t seed, int cases, index_t n, bool is_round) {
  dice roll(seed);
  const cold_timer timer;
  std::ostringstream summary;
  for (const bool is_sum : {false, true}) {
    std::vector<double> shares;
    for (int k = 0; k < cases; ++k) {
      const sweep_case drawn = draw(roll, n / 2, is_sum, is_round);
      try {
        shares.push_back(measure_case(drawn, timer));
      } catch (const std::exception& failure) {
        throw std::runtime_error(describe(drawn) + ": " + failure.what());
      }
      std::cout << std::fixed << std::setprecision(1) << std::setw(6) << shares.back() << "  "
                << describe(drawn) << '\n'
                << std::flush;
    }
    summary << (is_sum ? "sums: " : "copies: ") << summary_of(shares) << '\n';
  }
  std::cout << "\nIn percent of copy bandwidth. The targets are 85, 50 and 25.\n" << summary.str();
}

}  // namespace bench::nd
