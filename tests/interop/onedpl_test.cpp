// Our iterators under oneDPL's device policies, and its iterators in our algorithms.
#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/iterator>
#include <oneapi/dpl/numeric>

#include "../support/device.hpp"
#include "../support/functions.hpp"

namespace tests {
namespace {

using OneDpl = needs_device;

auto policy() { return oneapi::dpl::execution::make_device_policy(device().queue()); }

TEST_F(OneDpl, SortsAndTransformsThroughOurIterators) {
  device_array<int> data({5, 0, 3, 0, 4, 0});
  const auto odd = st::make_strided_iterator(data.data(), 2);
  oneapi::dpl::sort(policy(), odd, odd + 3);
  EXPECT_EQ(data.read(), (ints{3, 0, 4, 0, 5, 0}));

  auto out = zeros<int>(6);
  const auto columns = data.view().reshape(3, 2).transpose();
  oneapi::dpl::transform(policy(), columns.begin(), columns.end(), st::make_reverse_iterator(out.data() + 6),
                         add{1});
  EXPECT_EQ(out.read(), (ints{1, 1, 1, 6, 5, 4}));
}

TEST_F(OneDpl, WritesThroughAnOutputFunction) {
  device_array<int> data({1, 2, 3});
  auto out = zeros<int>(3);
  const auto squares = st::make_transform_output_iterator(out.data(), square{});
  oneapi::dpl::copy(policy(), data.data(), data.data() + 3, squares);
  EXPECT_EQ(out.read(), (ints{1, 4, 9}));
  oneapi::dpl::copy_if(policy(), data.data(), data.data() + 3, squares, is_odd{});
  EXPECT_EQ(out.read(), (ints{1, 9, 9}));
}

struct add_first_to_second {
  void operator()(auto pair) const { std::get<1>(pair) += std::get<0>(pair); }
};

TEST_F(OneDpl, ItsZipAndDiscardAreOutputs) {
  auto a = zeros<int>(3);
  auto b = zeros<int>(3);
  const auto theirs = st::view(oneapi::dpl::make_zip_iterator(a.data(), b.data()), 3);
  st::copy(device(), st::zip(st::iota(3), st::repeat(10, 3)), theirs);
  st::for_each(device(), theirs, add_first_to_second{});
  EXPECT_EQ(b.read(), (ints{10, 11, 12}));
  st::copy(device(), st::zip(a.view(), a.view()),
           st::zip(st::view(oneapi::dpl::discard_iterator(), 3), b.view()));
  EXPECT_EQ(b.read(), (ints{0, 1, 2}));
}

}  // namespace
}  // namespace tests
