// Inputs at the very edges of their memory.
#include <memory>
#include <numeric>

#include "support/boxes.hpp"
#include "support/device.hpp"
#include "support/guarded_pages.hpp"
#include "support/layouts.hpp"

namespace tests {
namespace {

/// The copy and the reduction that most of this file shares.
void add_arrays(st::strided_view<std::uint8_t, 1> a, st::strided_view<int, 1> b, st::dense_view<int, 1> out) {
  st::copy(device(), st::map(st::plus{}, a, b), out);
}

std::uint64_t sum_of_bytes(st::strided_view<std::uint8_t, 1> bytes) { return st::reduce(device(), bytes); }

/// A read outside an input faults here, and ends the program.
class GuardPages : public needs_device {
 protected:
  void SetUp() override {
    needs_device::SetUp();
    if (IsSkipped()) return;
    if (SEETHRU_DEFAULT_SYCL && device_is_gpu()) GTEST_SKIP() << "the device may not reach host pages";
    for (auto* pages : {&first, &second, &third}) *pages = std::make_unique<guarded_pages>(capacity);
  }

  static constexpr index_t longest = 10'000;
  static constexpr std::size_t capacity = 3 * longest * sizeof(int);
  std::unique_ptr<guarded_pages> first;
  std::unique_ptr<guarded_pages> second;
  std::unique_ptr<guarded_pages> third;
};

TEST_F(GuardPages, NothingOutsideTheInputsIsRead) {
  for (const index_t n : boundary_lengths(longest)) {
    for (const index_t stride : {1, -1, 2, 3}) {
      for (int ends = 0; ends < 8; ++ends) {  // Each array touches one guard or the other.
        const index_t span = strided_span(n, stride);
        auto* bytes = first->place<std::uint8_t>(span, (ends & 1) != 0);
        int* words = second->place<int>(n, (ends & 2) != 0);
        int* out = third->place<int>(n, (ends & 4) != 0);
        std::fill_n(bytes, span, 2);
        std::iota(words, words + n, 0);

        const index_t start = n == 0 ? 0 : strided_position(0, n, stride);
        const auto strided = st::view(bytes + start, st::shape{n}, st::strides{stride});
        add_arrays(strided, st::view(words, n), st::view(out, n));
        ASSERT_EQ(sum_of_bytes(strided), static_cast<std::uint64_t>(2 * n))
            << "length " << n << ", stride " << stride;
        ASSERT_TRUE(same(first_n(out, n), tabulate<int>(n, [](index_t i) { return i + 2; })))
            << "length " << n << ", stride " << stride;
      }
    }
  }
}

TEST_F(GuardPages, NothingOutsideABoxIsRead) {
  for_random_extents(150, [](const indices& extents) {
    const random_box box(extents, true);
    const guarded_pages pages(box.span);
    const auto values = random_objects<std::uint8_t>(box.span);
    auto* bytes = pages.place<std::uint8_t>(box.span, random_between(0, 1) == 0);
    std::copy(values.begin(), values.end(), bytes);
    const indices offsets = box.offsets();
    EXPECT_TRUE(same(st::download(device(), box.over(bytes)),
                     tabulate<std::uint8_t>(product(extents), [&](index_t i) { return values[offsets[i]]; })))
        << box;
  });
}

TEST_F(GuardPages, AMaskIteratorNeverTouchesARejectedElement) {
  constexpr index_t n = 1'000;
  for (const index_t accepted : {1, 3, 16, 17, 501}) {
    int* data = first->place<int>(accepted, true);  // The rejected elements lie in the guard.
    auto* flags = second->place<std::uint8_t>(n, false);
    for (index_t i = 0; i < n; ++i) flags[i] = i < accepted ? 1 : 0;
    const auto masked = st::view(st::make_mask_iterator(data, flags), n);
    st::fill(device(), masked, 3);
    EXPECT_EQ(st::reduce(device(), masked), 3 * accepted);
  }
}

}  // namespace
}  // namespace tests
