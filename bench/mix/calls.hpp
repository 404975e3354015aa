// What seethru's spellings of the mix's calls share.
#pragma once

#include "harness/ours.hpp"
#include "mix/case.hpp"

namespace bench::mix {

using byte = std::uint8_t;

template <class T>
auto view_of(const region<T, 2>& part) {
  return st::view(part.first, st::shape{part.extents[0], part.extents[1]},
                  st::strides{part.strides[0], part.strides[1]});
}

template <class T>
auto view_of(T* array, matrix_shape of) {
  return st::view(array, of.rows, of.columns);
}

template <class View>
auto segments_of(const View& elements, const ragged_groups& groups) {
  return st::segments(elements, st::view(groups.offsets, groups.count + 1));
}

// `call(executor)` is what is timed.
template <class Call>
void spell(mix_case& drawn, Call call) {
  drawn.ours = [=, ex = make_executor()] { call(ex); };
}

struct add {
  template <class T>
  BENCH_FN T operator()(T a, T b) const {
    return a + b;
  }
};

struct higher {
  template <class T>
  BENCH_FN T operator()(T a, T b) const {
    return a < b ? b : a;
  }
};

struct is_positive {
  template <class T>
  BENCH_FN bool operator()(T x) const {
    return static_cast<float>(x) > 0;
  }
};

// The first maximum, which converts to its position.
struct peak {
  float value;
  std::int32_t position;

  BENCH_FN explicit operator std::int32_t() const { return position; }
  BENCH_FN bool operator<(peak other) const { return value < other.value; }
};

template <int Count>
struct floats {
  float part[Count];
};

template <int Count>
const floats<Count>* array_of_floats(mix_case& drawn, index_t n) {
  return reinterpret_cast<const floats<Count>*>(drawn.array<float>(Count * n));
}

}  // namespace bench::mix
