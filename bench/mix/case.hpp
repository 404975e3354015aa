// One case of the mix: what is drawn for it, its arrays, and their right answers. The answers come from plain
// kernels, which share no code with the library.
#pragma once

#include <cmath>
#include <map>
#include <numeric>

#include "harness/random.hpp"
#include "harness/random_cases.hpp"

namespace bench::mix {

// Whole numbers from -2 to 2, or any byte, so that every sum is exact.
template <class T>
struct sample {
  std::uint64_t seed;

  BENCH_FN T operator()(index_t i) const {
    const int byte = random_bytes{seed}(i);
    if constexpr (std::is_unsigned_v<T>) {
      return static_cast<T>(byte);
    } else {
      return static_cast<T>(static_cast<float>(byte % 3 - byte / 3 % 3));
    }
  }
};

// True at random, for a share of the positions.
struct chance {
  double share;
  BENCH_FN bool operator()(index_t i) const { return random_integers<std::uint32_t>{99}(i) < threshold; }
  std::uint32_t threshold = static_cast<std::uint32_t>(share * UINT32_MAX);
};

// Part of an array. The last of its axes is the fastest.
template <class T, int Rank>
struct region {
  const T* first;
  index_t extents[Rank];
  index_t strides[Rank];

  // By row-major position, which is below 2^32.
  BENCH_FN T operator()(index_t position) const {
    auto rest = static_cast<std::uint32_t>(position);
    index_t offset = 0;
    for (int k = Rank - 1; k > 0; rest /= static_cast<std::uint32_t>(extents[k--]))
      offset += rest % static_cast<std::uint32_t>(extents[k]) * strides[k];
    return first[offset + rest * strides[0]];
  }
};

struct matrix_shape {
  index_t rows, columns;
  [[nodiscard]] BENCH_FN index_t size() const { return rows * columns; }
};

// Groups of `size` elements. Element k of group g is at position `g * between_groups + k * between_elements`.
struct even_groups {
  index_t count, size, between_groups, between_elements;

  [[nodiscard]] BENCH_FN index_t size_of(index_t /*group*/) const { return size; }
  BENCH_FN index_t operator()(index_t group, index_t k) const {
    return group * between_groups + k * between_elements;
  }
};

// Groups of about `size` elements, between offsets.
struct ragged_groups {
  index_t count, size;
  const std::int32_t* offsets;

  [[nodiscard]] BENCH_FN index_t size_of(index_t group) const { return offsets[group + 1] - offsets[group]; }
  BENCH_FN index_t operator()(index_t group, index_t k) const { return offsets[group] + k; }
};

// Joins `term(position, k)` over one of the `pieces` of a group. No piece is empty.
template <class Groups, class Term, class Join>
struct fold_piece {
  Groups groups;
  Term term;
  Join join;
  index_t pieces;

  BENCH_FN auto operator()(index_t piece) const {
    const index_t group = piece / pieces;
    const index_t size = groups.size_of(group);
    index_t k = pieces == 1 ? 0 : size * (piece % pieces) / pieces;
    const index_t end = pieces == 1 ? size : size * (piece % pieces + 1) / pieces;
    auto total = term(groups(group, k), k);
    while (++k < end) total = join(total, term(groups(group, k), k));
    return total;
  }
};

template <class T>
struct element_of {
  const T* array;
  BENCH_FN T operator()(index_t i, index_t /*k*/ = 0) const { return array[i]; }
};

// Counts the positions that `keeps` in each chunk, or with `positions`, lists them from `counts[chunk]` on.
template <class Keeps>
struct list_chunk {
  static constexpr index_t size = 2048;
  Keeps keeps;
  index_t n;
  std::int32_t* counts;
  std::int32_t* positions;

  BENCH_FN void operator()(index_t chunk) const {
    std::int32_t count = positions != nullptr ? counts[chunk] : 0;
    for (index_t i = chunk * size; i < (chunk + 1) * size && i < n; ++i) {
      if (!keeps(i)) continue;
      if (positions != nullptr) positions[count] = static_cast<std::int32_t>(i);
      ++count;
    }
    counts[chunk] = count;
  }
};

struct position_list {
  index_t count;
  const std::int32_t* at;
};

class mix_case : public trial {
 public:
  mix_case(std::uint64_t seed, index_t bytes) : roll_(seed), bytes_(bytes) {
    if (roll_.below(3) > 0) return;
    restart(layout::misaligned);
    about << " misaligned";
  }

  std::ostringstream about;
  launcher ours;
  bool is_summarised_apart = false;  // Its kind of call has a target under 75.
  std::vector<launcher> plain;  // Kernels with an element or a group for each thread, if such can do the job.

  // Evenly spread in its logarithm.
  index_t between(index_t least, index_t most) {
    return std::llround(static_cast<double>(least) *
                        std::pow(static_cast<double>(most) / static_cast<double>(least), roll_.fraction()));
  }
  index_t below(index_t limit) { return roll_.below(limit); }

  // The same, but half are powers of two.
  index_t extent(index_t least, index_t most) {
    const index_t drawn = between(least, std::max(least, most));
    return below(2) == 0 ? drawn : std::max(least, index_t{1} << std::ilogb(drawn));
  }

  // How many positions there are, if each moves so many bytes.
  index_t size(index_t bytes_each) {
    about << " n=" << bytes_ / bytes_each;
    return bytes_ / bytes_each;
  }

  matrix_shape shape(index_t bytes_each, index_t fewest_columns = 2, index_t most_columns = 1 << 16) {
    const index_t columns = extent(fewest_columns, std::min(most_columns, bytes_ / bytes_each / 4));
    about << ' ' << bytes_ / bytes_each / columns << 'x' << columns;
    return {bytes_ / bytes_each / columns, columns};
  }

  // The rows of a matrix, or its columns.
  even_groups along(int axis, matrix_shape of) {
    about << " axis=" << axis;
    return axis == 1 ? even_groups{of.rows, of.columns, of.columns, 1}
                     : even_groups{of.columns, of.rows, 1, of.columns};
  }

  chance share() {
    const double drawn =
        below(2) == 0 ? 0.999 * roll_.fraction() : 1.0 / static_cast<double>(between(2, 1000));
    about << " share=" << std::setprecision(2) << drawn;
    return {drawn};
  }

  template <class T>
  const T* array(index_t n) {
    return input<T>(n, sample<T>{++arrays_});
  }

  // One from which so large a share of the elements is needed. The sectors that hold none do not count.
  template <class T>
  const T* array(index_t n, chance needed) {
    const double read = 1 - std::pow(1 - needed.share, 32.0 / sizeof(T));
    return input<T>(n, sample<T>{++arrays_}, std::llround(read * static_cast<double>(n)));
  }

  // A matrix that may be cropped from a wider one, and flipped. Gaps within a sector count as read.
  template <class T>
  region<T, 2> box(matrix_shape of) {
    const index_t margin = below(2) * between(1, std::max<index_t>(of.columns / 4, 1));
    const index_t pitch = of.columns + margin;
    const index_t read = of.rows * std::min<index_t>(pitch, of.columns + 32 / sizeof(T) - 1);
    region<T, 2> part{input<T>(of.rows * pitch, sample<T>{++arrays_}, read) + below(margin + 1),
                      {of.rows, of.columns},
                      {pitch, 1}};
    if (margin > 0) about << " pitch=" << pitch;
    for (int axis = 0; axis < 2; ++axis) {
      if (below(5) > 0) continue;
      part.first += (part.extents[axis] - 1) * part.strides[axis];
      part.strides[axis] *= -1;
      about << " flip=" << axis;
    }
    return part;
  }

  // An output whose element i must be `value(i)`.
  template <class T, class Value>
  T* elements(index_t n, Value value) {
    T* const out = output<T>(n, value);
    plain.emplace_back([=] { generate(out, n, value); });
    return out;
  }

  // An output with each group's `term(position, k)`, joined in order.
  template <class T, class Groups, class Term, class Join>
  T* totals(Groups groups, Term term, Join join) {
    using whole_groups = fold_piece<Groups, Term, Join>;
    if (groups.size <= 4096) return elements<T>(groups.count, whole_groups{groups, term, join, 1});
    using total = decltype(whole_groups{groups, term, join, 1}(0));
    const auto pieces = static_cast<index_t>(std::sqrt(groups.size));
    auto* const parts = allocate<total>(groups.count * pieces);
    generate(parts, groups.count * pieces, whole_groups{groups, term, join, pieces});
    return output<T>(groups.count, fold_piece<even_groups, element_of<total>, Join>{
                                       {groups.count, pieces, pieces, 1}, {parts}, join, 1});
  }

  // The positions below `n` that `keeps`.
  template <class Keeps>
  position_list positions(index_t n, Keeps keeps) {
    std::vector<std::int32_t> counts(n / list_chunk<Keeps>::size + 2);
    list_chunk<Keeps> lister{keeps, n, allocate<std::int32_t>(std::ssize(counts)), nullptr};
    device::for_each_index(std::ssize(counts), lister);
    device::read(counts.data(), lister.counts, 4 * counts.size());
    std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), 0);
    device::write(lister.counts, counts.data(), 4 * counts.size());
    lister.positions = allocate<std::int32_t>(counts.back() + 1);
    device::for_each_index(std::ssize(counts), lister);
    return {counts.back(), lister.positions};
  }

 private:
  dice roll_;
  index_t bytes_;
  std::uint64_t arrays_ = 0;
};

// Where groups start: evenly, or at random, which gives some many times the mean length.
struct group_starts {
  index_t n;
  index_t mean;
  bool is_even;
  chance at_random{1.0 / static_cast<double>(mean)};

  group_starts(mix_case& drawn, index_t size)
      : n(size), mean(drawn.extent(2, 2048)), is_even(drawn.below(2) == 0) {
    drawn.about << (is_even ? " length=" : " mean=") << mean;
  }

  BENCH_FN bool operator()(index_t i) const {
    return i == 0 || i == n || (is_even ? i % mean == 0 : at_random(i));
  }

  // The offsets count as read only if they are an `is_operand`.
  ragged_groups groups(mix_case& drawn, bool is_operand = true) const {
    const position_list starts = drawn.positions(n + 1, *this);
    return {starts.count - 1, mean,
            is_operand ? drawn.input<std::int32_t>(starts.count, element_of<std::int32_t>{starts.at})
                       : starts.at};
  }
};

// Each call sets up a case. They are by name, so that a seed's cases do not depend on the order of linking.
inline std::map<std::string, void (*)(mix_case&)>& calls() {
  static std::map<std::string, void (*)(mix_case&)> all;
  return all;
}

}  // namespace bench::mix
