// What still holds with assertions off. It is a program of its own, since NDEBUG changes inline functions.
#define NDEBUG

#include "support/device.hpp"

namespace tests {
namespace {

using Unchecked = needs_device;

/// Notes a position outside the input.
struct one_within {
  index_t size;
  int* strayed;
  SEETHRU_FN int operator()(index_t i) const {
    if (i < 0 || i >= size) *strayed = 1;
    return 1;
  }
};

TEST_F(Unchecked, BadOffsetsLeadNeitherOutsideTheInputNorTheOutput) {
  for (int k = 0; k < 60; ++k) {
    const index_t n = random_between(0, 100'000) >> random_between(0, 10);
    const index_t count = 1 + (random_between(0, 100'000) >> random_between(0, 16));
    const index_t excess = std::array<index_t, 3>{0, n, INT64_MAX - n}[k % 3];
    auto offsets = random_values<index_t>(count + 1, -excess, n + excess);
    if (k % 2 == 0) std::sort(offsets.begin() + count / 3, offsets.end());
    device_array<index_t> bounds(offsets);
    auto strayed = zeros<int>(1);
    auto out = zeros<index_t>(count);
    st::reduce_into(device(),
                    st::segments(st::map(one_within{n, strayed.data()}, st::iota(n)), bounds.view()),
                    out.view());
    ASSERT_EQ(strayed.read()[0], 0) << "case " << k;
    ASSERT_EQ(std::ssize(out.read()), count);  // reading checks the canaries

    auto expanded = zeros<int>(n);
    st::expand(device(), st::map(one_within{count, strayed.data()}, st::iota(count)), bounds.view(),
               expanded.view());
    const auto rows =
        st::segments(st::map(one_within{n, strayed.data()}, st::iota(n)).reshape(n, 1), bounds.view(), 0);
    st::reduce_into(device(), rows, out.view());
    st::inclusive_scan(device(), rows, expanded.view());
    ASSERT_EQ(strayed.read()[0], 0) << "case " << k;
    ASSERT_EQ(std::ssize(expanded.read()), n);

    auto sorted = zeros<int>(n);
    if (k % 4 < 2 || count > 1'000) continue;  // Overlapping segments may each take a whole sort.
    st::sort(device(), st::segments(st::map(one_within{n, strayed.data()}, st::iota(n)), bounds.view()),
             sorted.view());
    ASSERT_EQ(strayed.read()[0], 0) << "case " << k;
    ASSERT_EQ(std::ssize(sorted.read()), n);
  }
}

}  // namespace
}  // namespace tests
