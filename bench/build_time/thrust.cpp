// The calls of seethru.cpp, in Thrust. Each set has only the headers that it needs.
#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform_reduce.h>
#if SORTS
#include <thrust/sort.h>
#endif
#if CALLS >= 10
#include <cuda_fp16.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>
#endif

#include "calls.hpp"

#if CALLS >= 1
struct product {
  CALLS_FN float operator()(thrust::tuple<float, float> pair) const {
    return thrust::get<0>(pair) * thrust::get<1>(pair);
  }
};

float dot(const float* a, const float* b, int n) {
  const auto pairs = thrust::make_zip_iterator(a, b);
  return thrust::transform_reduce(thrust::device, pairs, pairs + n, product{}, 0.0F, cuda::std::plus<>{});
}
#endif

#if SORTS
void sort_in_place(float* keys, int n) { thrust::stable_sort(thrust::device, keys, keys + n); }
#endif

#if CALLS >= 10
struct prepared_pixel {
  arrays<__half> given;

  CALLS_FN __half operator()(std::int64_t i) const {
    const std::int64_t plane = i / 896 / 896;
    const std::int64_t pixel = (plane / 3 * 1024 + 64 + i / 896 % 896) * 1024 + 64 + i % 896;
    return normalise{}(given.bytes[3 * pixel + plane % 3], given.floats[plane % 3],
                       given.floats[3 + plane % 3]);
  }
};

struct row_of {
  int width;

  CALLS_FN int operator()(int i) const { return i / width; }
};

void nine_more(const arrays<__half>& given) {
  const auto& ex = thrust::device;
  const int n = given.n;
  const float* const in = given.floats;
  thrust::tabulate(ex, given.halves, given.halves + std::int64_t{n} * 3 * 896 * 896, prepared_pixel{given});
  const auto rows = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), row_of{n});
  thrust::reduce_by_key(ex, rows, rows + n * n, in, thrust::make_discard_iterator(), given.out);
  given.answers[0] = thrust::count_if(ex, given.bytes, given.bytes + n, is_newline{});
  given.answers[1] = thrust::max_element(ex, in, in + n) - in;
  thrust::transform(ex, in, in + n, given.out, twice{});
  thrust::fill_n(ex, given.out, n, 1.0F);
  thrust::gather(ex, given.indices, given.indices + n, in, given.out);
  thrust::inclusive_scan(ex, in, in + n, given.out);
  given.answers[2] = thrust::copy_if(ex, in, in + n, given.out, is_positive{}) - given.out;
}
#endif
