// Our iterators in Thrust and CUB, and Thrust's iterators and vectors in ours.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/reverse.h>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "support/device.hpp"
#include "support/functions.hpp"

namespace tests {
namespace {

using Thrust = needs_device;
using Cub = needs_device;

/// Calls a CUB algorithm twice: for the size of its scratch memory, then to run.
template <class Call>
void run_cub(Call call) {
  std::size_t bytes = 0;
  ASSERT_EQ(call(nullptr, bytes), cudaSuccess);
  st::buffer<std::uint8_t> scratch(device(), bytes);
  device().wait();
  ASSERT_EQ(call(scratch.data(), bytes), cudaSuccess);
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

TEST_F(Cub, ReducesATransformOfAZip) {
  device_array<int> weights(ints(5'003, 2));
  auto out = zeros<int>(1);
  const auto pairs = st::make_zip_iterator(weights.data(), st::make_counting_iterator(0));
  const auto products = st::make_transform_iterator(pairs, multiply_pair{});
  run_cub([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, products, out.data(), 5'003);
  });
  EXPECT_EQ(out.read(), ints{5'003 * 5'002});
}

struct add_pairs {
  using pair = st::tuple<int, int>;
  SEETHRU_FN pair operator()(const pair& a, const pair& b) const {
    return st::make_tuple(st::get<0>(a) + st::get<0>(b), st::get<1>(a) + st::get<1>(b));
  }
};

TEST_F(Cub, ScansAZipIntoAZipWithADiscard) {
  device_array<int> a({1, 2, 3});
  device_array<int> b({4, 5, 6});
  auto out = zeros<int>(3);
  const auto in = st::make_zip_iterator(a.data(), b.data());
  const auto first_only = st::make_zip_iterator(out.data(), st::make_discard_iterator());
  run_cub([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveScan(scratch, bytes, in, first_only, add_pairs{}, 3);
  });
  EXPECT_EQ(out.read(), (ints{1, 3, 6}));
}

TEST_F(Thrust, CopiesFromAPermutationToATransformOutput) {
  device_array<int> data({1, 2, 3, 4});
  device_array<int> indices({3, 0, 2});
  auto out = zeros<int>(3);
  const auto in = st::make_permutation_iterator(data.data(), indices.data());
  thrust::copy(thrust::device, in, in + 3, st::make_transform_output_iterator(out.data(), square{}));
  EXPECT_EQ(out.read(), (ints{16, 1, 9}));
}

TEST_F(Thrust, ReducesAMaskOverAStride) {
  device_array<int> data({1, 0, 2, 0, 4, 0});
  device_array<int> flags({1, 0, 1});
  const auto in = st::make_mask_iterator(st::make_strided_iterator(data.data(), 2), flags.data());
  EXPECT_EQ(thrust::reduce(thrust::device, in, in + 3), 5);
}

TEST_F(Thrust, SwapsThroughAZip) {
  device_array<int> a({1, 2, 3, 4});
  device_array<int> b({10, 20, 30, 40});
  const auto it = st::make_zip_iterator(a.data(), b.data());
  thrust::reverse(thrust::device, it, it + 4);
  EXPECT_EQ(a.read(), (ints{4, 3, 2, 1}));
  EXPECT_EQ(b.read(), (ints{40, 30, 20, 10}));
}

struct add_first_to_second {
  template <class Pair>
  SEETHRU_FN void operator()(Pair pair) const {
    thrust::get<1>(pair) += thrust::get<0>(pair);
  }
};

TEST_F(Thrust, ItsZipIsAnOutput) {
  thrust::device_vector<int> a(3);
  auto b = zeros<int>(3);
  const auto theirs = st::view(thrust::make_zip_iterator(a.begin(), b.data()), 3);
  st::copy(device(), st::zip(st::iota(3), st::repeat(10, 3)), theirs);
  st::for_each(device(), theirs, add_first_to_second{});
  EXPECT_EQ(st::download(device(), a), (ints{0, 1, 2}));
  EXPECT_EQ(b.read(), (ints{10, 11, 12}));
}

TEST_F(Thrust, VectorsAndPointersCountAsMemory) {
  thrust::device_vector<int> vector(4);
  static_assert(is<decltype(st::view(vector)), st::dense_view<int, 1>>);
  static_assert(is<decltype(st::view(vector.data(), 4)), st::dense_view<int, 1>>);
  static_assert(is<decltype(st::view(vector.begin(), vector.end())), st::dense_view<int, 1>>);

  const auto squares = thrust::make_transform_iterator(thrust::make_counting_iterator(1), square{});
  st::copy(device(), st::view(squares, 4), vector);
  EXPECT_EQ(st::download(device(), vector), (ints{1, 4, 9, 16}));
}

}  // namespace
}  // namespace tests
