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

}  // namespace bench::ordered
