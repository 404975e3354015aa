// Data for jobs that go in order. It is random, but made so that each right answer is a function of its
// position alone.
#pragma once

#include <algorithm>
#include <vector>

#include "harness/random.hpp"
#include "harness/trial.hpp"
#include "ordered/jobs.hpp"

namespace bench::ordered {

// The sum of the `steps` before a position. All are small whole numbers, so every sum of them is exact.
struct level {
  BENCH_FN float operator()(index_t i) const { return static_cast<float>(random_integers<int, 6>{1}(i)); }
};

struct steps {
  index_t apart = 1;
  BENCH_FN float operator()(index_t i) const { return level{}(i + apart) - level{}(i); }
};

// Of rows of `length`, or of columns where that is 0.
struct running_sum {
  index_t apart;
  index_t length;
  BENCH_FN float operator()(index_t i) const {
    return level{}(i + apart) - level{}(length > 0 ? i - i % length : i % apart);
  }
};

// Exactly one position, at random, in each `period`.
struct one_in {
  index_t period;
  BENCH_FN index_t operator()(index_t k) const {
    return k * period + static_cast<index_t>(random_bits{2}(k) % static_cast<std::uint64_t>(period));
  }
  [[nodiscard]] BENCH_FN bool has(index_t i) const { return (*this)(i / period) == i; }
};

inline auto scanning_axis(int axis, index_t most_columns = 16384) {
  return [=](trial& arrays, index_t all) -> matrix_scan {
    const index_t columns = std::min(most_columns, all / 4);
    const index_t n = all - all % columns;
    const running_sum sums = axis == 0 ? running_sum{columns, 0} : running_sum{1, columns};
    return {n / columns, columns, axis, arrays.input<float>(n, steps{sums.apart}),
            arrays.output<float>(n, sums)};
  };
}

template <class T>
const T* uploaded(trial& arrays, const std::vector<T>& values) {
  T* const array = arrays.allocate<T>(std::ssize(values));
  device::write(array, values.data(), values.size() * sizeof(T));
  return array;
}

template <class T>
struct stored {
  const T* values;
  BENCH_FN T operator()(index_t i) const { return values[i]; }
};

inline index_t power_law(index_t k, index_t /*n*/) {
  const double uniform = 1 - static_cast<double>(random_fractions<float>{3}(k));
  return static_cast<index_t>(std::min(1e6, 2 / std::pow(uniform, 1 / 1.1)));
}

// How many segments cover `n` elements, and their offsets as an input. `length(k, n)` is that of segment k.
inline std::pair<index_t, const std::int32_t*> offsets_of_lengths(trial& arrays, index_t n,
                                                                  index_t (*length)(index_t, index_t)) {
  std::vector<std::int32_t> ends{0};
  while (ends.back() < n)
    ends.push_back(static_cast<std::int32_t>(std::min(n, ends.back() + length(std::ssize(ends), n))));
  return {std::ssize(ends) - 1,
          arrays.input<std::int32_t>(std::ssize(ends), stored<std::int32_t>{uploaded(arrays, ends)})};
}

}  // namespace bench::ordered
