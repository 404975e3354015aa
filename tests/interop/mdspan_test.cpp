// Views of mdspans: libcu++'s under nvcc, and the reference one elsewhere.
#if __has_include(<cuda/std/mdspan>) && defined(__NVCC__)
#include <cuda/std/array>
#include <cuda/std/mdspan>
namespace md = cuda::std;
using cuda::std::array;
#else
#include <array>
#include <experimental/mdspan>
namespace md = std::experimental;
using std::array;
#endif

#include <seethru/interop/mdspan.hpp>

#include "../support/device.hpp"

namespace tests {

struct every_other {  // NOLINT(misc-use-internal-linkage): nvcc would warn of its unused members
  using element_type = int;
  using reference = int&;
  using data_handle_type = int*;
  using offset_policy = every_other;
  SEETHRU_FN static int& access(int* first, std::size_t k) { return first[2 * k]; }
  SEETHRU_FN static int* offset(int* first, std::size_t k) { return first + 2 * k; }
};

/// Starts at offset 1. With three axes the first is the fastest, and with two the last.
struct own_layout {  // NOLINT(misc-use-internal-linkage): likewise
  template <class Extents>
  struct mapping : md::layout_right::mapping<Extents> {
    using layout_type = own_layout;
    using md::layout_right::mapping<Extents>::mapping;

    SEETHRU_FN constexpr int stride(std::size_t axis) const {
      return Extents::rank() == 3 ? md::layout_left::mapping<Extents>(this->extents()).stride(axis)
                                  : md::layout_right::mapping<Extents>::stride(axis);
    }

    template <class... Indices>
    SEETHRU_FN constexpr int operator()(Indices... indices) const {
      int offset = 1;
      std::size_t axis = 0;
      ((offset += indices * stride(axis++)), ...);
      return offset;
    }
  };
};

namespace {

using Mdspan = needs_device;
using matrix = md::dextents<int, 2>;

static_assert(!st::viewable<md::mdspan<int, matrix, md::layout_right, every_other>>);

template <class Span>
ints elements_of(const Span& span) {
  return st::download(device(), st::strided_view<const int, 2>(st::view(span)));
}

TEST_F(Mdspan, HasItsOwnOrderInEachLayout) {
  device_array<int> data({0, 1, 2, 3, 4, 5, 6, 7});
  const md::mdspan<int, matrix> right(data.data(), 2, 3);
  const md::mdspan<const int, md::extents<std::size_t, 2, 3>, md::layout_left> left(data.data());
  const md::mdspan<int, matrix, md::layout_stride> strided(data.data() + 1,
                                                           {matrix(2, 2), array<int, 2>{1, 4}});
  static_assert(is<st::view_t<decltype(right)>, st::dense_view<int, 2>>);
  static_assert(is<st::view_t<decltype(left)>, st::strided_view<const int, 2>>);
  EXPECT_EQ(elements_of(right), (ints{0, 1, 2, 3, 4, 5}));
  EXPECT_EQ(elements_of(left), (ints{0, 2, 4, 1, 3, 5}));
  EXPECT_EQ(elements_of(strided), (ints{1, 5, 2, 6}));
  EXPECT_EQ(elements_of(md::mdspan<int, matrix>(data.data(), 0, 3)), ints{});
  EXPECT_EQ(st::download(device(), md::mdspan<int, md::extents<int>>(data.data() + 7)), ints{7});
}

TEST_F(Mdspan, MayHaveALayoutOfItsOwn) {
  device_array<int> data({0, 1, 2, 3, 4, 5, 6, 7, 8});
  EXPECT_EQ(elements_of(md::mdspan<int, matrix, own_layout>(data.data(), 2, 2)), (ints{1, 2, 3, 4}));
  EXPECT_EQ(st::download(device(), md::mdspan<int, md::dextents<int, 3>, own_layout>(data.data(), 2, 2, 2)),
            (ints{1, 5, 3, 7, 2, 6, 4, 8}));
}

TEST_F(Mdspan, IsAnInputAndAnOutput) {
  device_array<int> in({0, 1, 2, 3, 4, 5});
  auto out = zeros<int>(6);
  st::copy(device(), md::mdspan<const int, matrix>(in.data(), 2, 3),
           md::mdspan<int, matrix, md::layout_left>(out.data(), 2, 3));
  EXPECT_EQ(out.read(), (ints{0, 3, 1, 4, 2, 5}));
}

}  // namespace
}  // namespace tests
