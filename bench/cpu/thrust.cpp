// Each job in Thrust, on its OpenMP system. Where Thrust has no such algorithm, it goes through iterators.
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/system/omp/execution_policy.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include <functional>
#include <numeric>

#include "cpu/peer.hpp"

namespace bench::cpu {
namespace {

using namespace flat;     // NOLINT(google-build-using-namespace)
using namespace nd;       // NOLINT(google-build-using-namespace)
using namespace ordered;  // NOLINT(google-build-using-namespace)
using thrust::omp::par;

template <class Operands, class Spell>
void add(Spell spell) {
  add_peer<Operands>(column::thrust, "Thrust on OpenMP", spell);
}

thrust::counting_iterator<index_t> position(index_t i) { return thrust::counting_iterator<index_t>(i); }

template <class Sum, class Term>
void sum_into(Sum* sum, index_t n, Term term) {
  const auto widened = [=](index_t i) { return static_cast<total_t<Sum>>(term(i)); };
  *sum = static_cast<Sum>(
      thrust::transform_reduce(par, position(0), position(n), widened, total_t<Sum>{}, std::plus<>{}));
}

template <class Out, class Element>
void tabulate(Out* out, index_t n, Element element) {
  thrust::tabulate(par, out, out + n, element);
}

template <class T, class Out>
auto inside(const interior<T, Out>& job) {
  return [=, inner = job.side - 2](index_t i) {
    return job.in[((i / inner / inner + 1) * job.side + i / inner % inner + 1) * job.side + i % inner + 1];
  };
}

template <class T, class Out>
index_t size_inside(const interior<T, Out>& job) {
  return (job.depth - 2) * (job.side - 2) * (job.side - 2);
}

/// Thrust does not take a pointer to `_Float16` for an iterator.
template <class Policy, class T>
index_t first_maximum(const Policy& policy, const T* values, index_t n) {
  const auto first =
      thrust::make_transform_iterator(position(0), [=](index_t i) { return static_cast<float>(values[i]); });
  return thrust::max_element(policy, first, first + n) - first;
}

template <class T>
void add_for_floats() {
  add<dot<T>>([](auto job) {
    sum_into(job.sum, job.n, [=](index_t i) { return float_product{}(job.a[i], job.b[i]); });
  });
  add<argmax<T>>([](auto job) {
    *job.position = first_maximum(par, job.values, job.n);
    *job.maximum = job.values[*job.position];
  });
  add<box_copy<T>>([](auto job) { tabulate(job.out, size_inside(job), inside(job)); });
}

void add_flat_reductions() {
  const auto sum = [](auto job) {
    *job.sum = static_cast<float>(thrust::reduce(par, job.values, job.values + job.n, 0.0));
  };
  add<sum_f32>(sum);
  add<texture_sum_f32>(sum);
  add<count_u8>([](auto job) { *job.count = thrust::count(par, job.bytes, job.bytes + job.n, job.wanted); });
  add<hamming_u8>(
      [](auto job) { sum_into(job.count, job.n, [=](index_t i) { return job.a[i] != job.b[i]; }); });
  add<masked_sum_f16>([](auto job) {
    sum_into(job.sum, job.n,
             [=](index_t i) { return job.flags[i] != 0 ? static_cast<float>(job.values[i]) : 0; });
  });
  const auto strided = [](auto job) {
    sum_into(job.sum, job.n / job.stride, [=](index_t i) { return job.values[i * job.stride]; });
  };
  add<strided_sum_f16>(strided);
  add<strided_sum_u8>(strided);
  add<gather_sum_f32>(
      [](auto job) { sum_into(job.sum, job.n, [=](index_t i) { return job.values[job.indices[i]]; }); });
  add<stats_f32>([](auto job) {
    const auto of = [](float x) { return statistics::of(x); };
    const auto joined = [](statistics a, statistics b) { return statistics::joined(a, b); };
    thrust::transform_reduce(par, job.values + 1, job.values + job.n, of, of(job.values[0]), joined)
        .store(job);
  });
  // Thrust does not promise order, but this system keeps it.
  add<ordered_fold>([](auto job) {
    *job.composed = thrust::reduce(par, job.maps, job.maps + job.n, affine{1, 0}, compose{});
  });
}

void add_flat_copies() {
  add<zip_to_zip_f16>([](auto job) {
    thrust::transform(par, job.a, job.a + job.n, job.b, thrust::make_zip_iterator(job.sums, job.differences),
                      [](half a, half b) { return cuda::std::tuple<half, half>(a + b, a - b); });
  });
  add<pick_u8>([](auto job) {
    thrust::transform(par, job.pixels, job.pixels + job.n,
                      thrust::make_zip_iterator(job.red, job.green, job.blue),
                      [](pixel rgba) { return cuda::std::make_tuple(rgba.red, rgba.green, rgba.blue); });
  });
  add<reverse_u8>([](auto job) { thrust::reverse_copy(par, job.in, job.in + job.n, job.out); });
  add<widen_u8_f32>(
      [](auto job) { thrust::transform(par, job.in, job.in + job.n, job.out, byte_to_fraction{}); });
  add<narrow_f32_u8>(
      [](auto job) { thrust::transform(par, job.in, job.in + job.n, job.out, fraction_to_byte{}); });
  add<copy_12_bytes>([](auto job) { thrust::copy_n(par, job.in, job.n, job.out); });
  add<axpy_f32>(
      [](auto job) { thrust::transform(par, job.x, job.x + job.n, job.y, job.y, scaled_sum{job.a}); });
  add<fill_f32>([](auto job) { thrust::fill_n(par, job.out, job.n, job.value); });
  add<for_each_u32>([](auto job) { thrust::for_each_n(par, job.states, job.n, advance_state{}); });
  add<masked_write_f32>([](auto job) {
    thrust::transform_if(par, job.in, job.in + job.n, job.flags, job.out, std::identity{},
                         [](std::uint8_t flag) { return flag != 0; });
  });
}

void add_nd_copies() {
  const auto transposing = [](auto job) {
    tabulate(job.out, job.rows * job.columns,
             [=](index_t i) { return job.in[i % job.rows * job.columns + i / job.rows]; });
  };
  add<transpose<float>>(transposing);
  add<transpose<half>>(transposing);
  add<transpose<std::uint8_t>>(transposing);
  add<nchw_to_nhwc>([](auto job) {
    const index_t map = job.height * job.width;
    tabulate(job.out, job.images * job.channels * map, [=](index_t i) {
      const index_t pixel = i / job.channels;
      return job.in[(pixel / map * job.channels + i % job.channels) * map + pixel % map];
    });
  });
  add<image_prep>([](auto job) {
    const index_t kept = job.side - 2 * job.border;
    tabulate(job.out, job.images * 3 * kept * kept, [=](index_t i) {
      const index_t plane = i / kept / kept;
      const index_t pixel =
          (plane / 3 * job.side + job.border + i / kept % kept) * job.side + job.border + i % kept;
      return static_cast<half>(
          normalise{}(job.pixels[3 * pixel + plane % 3], job.mean[plane % 3], job.scale[plane % 3]));
    });
  });
  add<add_transposed>([](auto job) {
    tabulate(job.out, job.rows * job.columns,
             [=](index_t i) { return job.a[i] + job.b[i % job.columns * job.rows + i / job.columns]; });
  });
}

/// A thread takes whole groups, which is faster here than `reduce_by_key`.
template <class Term>
void sum_groups(float* sums, index_t groups, index_t members, Term term) {
  tabulate(sums, groups, [=](index_t group) {
    float total = 0;
    for (index_t k = 0; k < members; ++k) total += static_cast<float>(term(group, k));
    return total;
  });
}

void add_nd_reductions() {
  add<box_sum>([](auto job) { sum_into(job.out, size_inside(job), inside(job)); });
  add<row_sums>([](auto job) {
    sum_groups(job.sums, job.rows, job.columns,
               [=](index_t row, index_t k) { return job.in[row * job.columns + k]; });
  });
  add<column_sums>([](auto job) {
    sum_groups(job.sums, job.columns, job.rows,
               [=](index_t k, index_t row) { return job.in[row * job.columns + k]; });
  });
  add<channel_sums>([](auto job) {
    const index_t map = job.height * job.width;
    sum_groups(job.sums, job.channels, job.images * map,
               [=](index_t c, index_t k) { return job.in[(k / map * job.channels + c) * map + k % map]; });
  });
  add<row_argmax>([](auto job) {
    tabulate(job.positions, job.rows, [=](index_t row) {
      return first_maximum(thrust::seq, job.in + row * job.columns, job.columns);
    });
  });
}

void add_ordered() {
  add<scan>([](auto job) { thrust::inclusive_scan(par, job.in, job.in + job.n, job.out); });
  add<count_small_bytes>([](auto job) {
    const auto ones =
        thrust::make_transform_iterator(job.in, [](std::uint8_t byte) { return is_small{}(byte) ? 1 : 0; });
    thrust::inclusive_scan(par, ones, ones + job.n, job.out);
  });
  add<matrix_scan>([](auto job) {
    const index_t length = job.axis == 1 ? job.columns : job.rows;
    const index_t step = job.axis == 1 ? 1 : job.columns;
    thrust::for_each_n(par, position(0), job.rows * job.columns / length, [=](index_t line) {
      const index_t first = job.axis == 1 ? line * length : line;
      float total = 0;
      for (index_t i = first; i < first + length * step; i += step) job.out[i] = total += job.in[i];
    });
  });
  add<find_newlines>([](auto job) {
    const thrust::counting_iterator<std::int32_t> first(0);
    *job.count = thrust::copy_if(par, first, first + job.n, job.in, job.out, is_newline{}) - job.out;
  });
  add<select_positive>([](auto job) {
    *job.count = thrust::copy_if(par, job.in, job.in + job.n, job.out, is_positive{}) - job.out;
  });
  add<segment_sums>([](auto job) {
    tabulate(job.out, job.segments, [=](index_t k) {
      return std::accumulate(job.in + job.offsets[k], job.in + job.offsets[k + 1], 0.0F);
    });
  });
  add<sums_by_key>([](auto job) {
    *job.count =
        thrust::reduce_by_key(par, job.keys, job.keys + job.n, job.in, job.keys_out, job.out).second -
        job.out;
  });
}

void add_all() {
  add_for_floats<float>();
  add_for_floats<half>();
  add_flat_reductions();
  add_flat_copies();
  add_nd_copies();
  add_nd_reductions();
  add_ordered();
}

[[maybe_unused]] const bool registered = at_start_up(add_all);

}  // namespace
}  // namespace bench::cpu
