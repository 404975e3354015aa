// What scripts/bench-build compiles. CALLS is 0, 1 or 10, and SORTS is 0 or 1; thrust.cpp has the same calls.
#include <seethru/seethru.hpp>

#include <cstdint>

#include "calls.hpp"

namespace st = seethru;

#if CALLS >= 1
float dot(const float* a, const float* b, int n) {
  return st::reduce(st::default_executor{}, st::map(st::multiplies{}, st::view(a, n), st::view(b, n)));
}
#endif

#if SORTS
void sort_in_place(float* keys, int n) {
  st::sort(st::default_executor{}, st::view(keys, n), st::view(keys, n));
}
#endif

#if CALLS >= 10
void nine_more(const arrays<st::half>& given) {
  const st::default_executor ex;
  const int n = given.n;
  const auto in = st::view(given.floats, n);
  const auto out = st::view(given.out, n);
  const auto crop = st::view(given.bytes, n, 1024, 1024, 3).box({0, 64, 64, 0}, {n, 896, 896, 3});
  const auto normal = st::map(normalise{}, crop, st::view(given.floats, 3), st::view(given.floats + 3, 3));
  st::copy(ex, normal.permute(0, 3, 1, 2), st::view(given.halves, n, 3, 896, 896));
  st::reduce_into(ex, st::along(st::view(given.floats, n, n), 1), out);
  given.answers[0] = st::reduce(ex, st::map(is_newline{}, st::view(given.bytes, n)));
  given.answers[1] = st::reduce(ex, in, st::argmax).key;
  st::transform(ex, in, out, twice{});
  st::fill(ex, out, 1.0F);
  st::copy(ex, st::gather(in, st::view(given.indices, n)), out);
  st::inclusive_scan(ex, in, out);
  given.answers[2] = st::select_if(ex, in, is_positive{}, out);
}
#endif
