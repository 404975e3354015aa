// Queues, USM and accessors.
#include <numeric>

#include "support/device.hpp"
#include "support/functions.hpp"

namespace tests {
namespace {

using Queue = needs_device;
using Accessor = needs_device;

TEST_F(Queue, OutOfOrderIsRefused) {
  const sycl::queue out_of_order(device().queue().get_device());
  EXPECT_TRUE(refuses([&] { (void)st::sycl_executor(out_of_order); }, {"in_order"}));
}

TEST_F(Queue, OrdersOurCallsWithTheUsersOwnOnAnyKindOfUsm) {
  constexpr index_t n = 300'007;
  sycl::queue queue(device().queue().get_device(), sycl::property::queue::in_order{});
  const st::sycl_executor executor(queue);
  EXPECT_TRUE(executor.queue() == queue);
  for (const auto kind : {sycl::usm::alloc::device, sycl::usm::alloc::shared, sycl::usm::alloc::host}) {
    int* values = sycl::malloc<int>(n, queue, kind);
    ASSERT_NE(values, nullptr);
    queue.fill(values, 3, n);
    EXPECT_EQ(st::reduce(executor, st::view(values, n)), 3 * n);
    sycl::free(values, queue);
  }
}

/// What a kernel sees in part of a buffer numbered 0, 1, 2..., by our view and by the accessor's iterator.
template <int Rank>
void check_visits_as_the_accessor_does(sycl::range<Rank> whole, sycl::range<Rank> part,
                                       sycl::id<Rank> offset) {
  const auto n = static_cast<index_t>(part.size());
  ints numbers(whole.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  ints marked = numbers;
  auto by_view = zeros<int>(n + 1);
  auto by_accessor = zeros<int>(n + 1);
  {
    sycl::buffer<int, Rank> buffer(marked.data(), whole);
    sycl::queue queue = device().queue();
    queue.submit([&](sycl::handler& handler) {
      const sycl::accessor accessor(buffer, handler, part, offset, sycl::read_write);
      handler.single_task([accessor, ours = by_view.data(), theirs = by_accessor.data()] {
        const auto view = st::view(accessor);
        int i = 0;
        for (const int element : accessor) theirs[i++] = element;
        theirs[i] = i;
        i = 0;
        for (int& element : view) ours[i++] = std::exchange(element, -1);
        ours[i] = static_cast<int>(view.size());
      });
    });
  }
  const ints visited = by_accessor.read();
  EXPECT_EQ(by_view.read(), visited);
  for (index_t i = 0; i < n; ++i) numbers[visited[i]] = -1;
  EXPECT_EQ(marked, numbers);
}

TEST_F(Accessor, OneDimension) {
  check_visits_as_the_accessor_does<1>({8}, {8}, {0});
  check_visits_as_the_accessor_does<1>({8}, {1}, {2});
  check_visits_as_the_accessor_does<1>({8}, {5}, {3});
}

TEST_F(Accessor, TwoDimensions) {
  check_visits_as_the_accessor_does<2>({4, 5}, {4, 5}, {0, 0});
  check_visits_as_the_accessor_does<2>({4, 5}, {2, 3}, {1, 2});
  check_visits_as_the_accessor_does<2>({4, 5}, {4, 1}, {0, 4});
}

TEST_F(Accessor, ThreeDimensions) {
  check_visits_as_the_accessor_does<3>({3, 4, 5}, {3, 4, 5}, {0, 0, 0});
  check_visits_as_the_accessor_does<3>({3, 4, 5}, {2, 2, 3}, {1, 2, 1});
  check_visits_as_the_accessor_does<3>({3, 4, 5}, {2, 1, 5}, {0, 3, 0});
}

TEST_F(Queue, AnIteratorAroundACapturingLambdaEntersAKernel) {
  device_array<int> values({1, 2, 3});
  const auto scaled = st::make_transform_iterator(values.data(), [factor = 10](int x) { return x * factor; });
  auto pairs = st::make_zip_iterator(scaled, values.data());
  static_assert(sycl::is_device_copyable_v<decltype(pairs)>);
  sycl::queue queue = device().queue();
  queue.parallel_for(sycl::range<1>(3), [pairs](sycl::id<1> id) {
    auto [product, element] = pairs[static_cast<index_t>(id[0])];
    element += product;
  });
  EXPECT_EQ(values.read(), (ints{11, 22, 33}));
}

// How oneDPL asks whether a kernel may use an iterator, and what it needs of one that it writes to.
static_assert(decltype(is_onedpl_indirectly_device_accessible(
    st::make_strided_iterator(static_cast<int*>(nullptr), 2)))::value);
static_assert(std::is_object_v<st::transform_output_iterator<int*, st::identity<>>::value_type>);

}  // namespace
}  // namespace tests
