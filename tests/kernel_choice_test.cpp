// Which kernel and access width each kind of call gets on a GPU. Results cannot tell, since a slow kernel is
// right too. The calls are planned for a stand-in with an H100's figures, which notes each launch and runs
// nothing.
// clang-format off
#include <seethru/gpu/launch/each.hpp>
#include <seethru/gpu/launch/group_tables.hpp>
#include <seethru/gpu/launch/histogram.hpp>
#include <seethru/gpu/launch/in_order.hpp>
#include <seethru/gpu/launch/kth.hpp>
#include <seethru/gpu/launch/reduce.hpp>
#include <seethru/gpu/launch/row_segments.hpp>
#include <seethru/gpu/launch/scan_columns.hpp>
#include <seethru/gpu/launch/top_k.hpp>
#include <seethru/gpu/launch/transform_groups.hpp>
// clang-format on

#include <algorithm>
#include <cstdlib>
#include <regex>
#include <source_location>

#include "support/affine.hpp"

namespace tests {
namespace {

struct launch_record {
  std::string kernel;
  std::size_t bytes;
  index_t blocks;
};

std::vector<launch_record>& launches() {
  static std::vector<launch_record> all;
  return all;
}

template <std::size_t ArgumentBytes>
struct stand_in {
  using backend = stand_in;
  using site = st::detail::anywhere;
  static constexpr const char* name = "stand-in";
  static constexpr bool is_gpu = true;
  static constexpr bool blocks_always_progress = true;
  static constexpr std::size_t argument_bytes = ArgumentBytes;

  st::detail::resource_ref resource;

  static st::detail::owned_memory allocate(std::size_t bytes) {
    return st::detail::cpu_backend::allocate(bytes);
  }
  static void copy(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) {}
  static void zero(void* /*address*/, std::size_t /*bytes*/) {}
  static bool reaches(const void* /*address*/) { return true; }

  static st::detail::gpu_limits limits() {
    return {132, 256, 32, 48 << 10, 75 << 10, 113 << 10, &st::detail::hopper_plans};
  }
  static st::detail::owned_memory standing_workspace(std::size_t /*bytes*/) { return {}; }

  template <class Kernel>
  static index_t blocks_at_once(int /*shared_bytes*/) {
    return 132 * Kernel::resident_blocks;
  }

  template <class Kernel>
  static void launch(const Kernel& /*kernel*/, index_t blocks, int /*shared_bytes*/) {
    if (blocks > 0)
      launches().push_back({std::source_location::current().function_name(), sizeof(Kernel), blocks});
  }
};

template <std::size_t ArgumentBytes>
struct stand_in_executor : st::detail::executor_base<stand_in<ArgumentBytes>> {};

class KernelChoice : public testing::Test {
 protected:
  static constexpr index_t side = 2'048;
  static constexpr index_t n = side * side;

  void SetUp() override {
    setenv("SEETHRU_TRACE", "1", 1);  // NOLINT(concurrency-mt-unsafe)
    listen();
  }
  void TearDown() override { testing::internal::GetCapturedStderr(); }

  /// The kernels and the trace's width since the last time, as in "each aligned 16".
  static std::string chosen() {
    const std::string trace = testing::internal::GetCapturedStderr();
    const std::regex kernel(R"(Kernel = \S*?(\w+)_kernel<(?:.*?(\w+)_access)?)");
    std::string text;
    std::smatch found;
    for (const launch_record& launch : launches()) {
      if (!std::regex_search(launch.kernel, found, kernel)) return launch.kernel;
      text += found.str(1) + " " + (found[2].matched ? found.str(2) + " " : "");
    }
    listen();
    return text + (std::regex_search(trace, found, std::regex(R"(width=(\d+))")) ? found.str(1) : trace);
  }

  static void listen() {
    launches().clear();
    testing::internal::CaptureStderr();
  }

  /// Nothing reads or writes it, so it costs no memory.
  template <class T>
  auto array(index_t offset = 0) {
    arrays_.emplace_back(st::cpu_executor{}, (4 * n + offset) * sizeof(T));
    return st::view(reinterpret_cast<T*>(arrays_.back().data()) + offset, n);
  }

  template <class T>
  st::strided_view<T, 2> matrix(index_t rows, index_t columns, index_t pitch) {
    return st::view(array<T>().begin(), st::shape{rows, columns}, st::strides{pitch, 1});
  }

  template <class T>
  st::strided_view<T, 2> square() {
    return matrix<T>(side, side, side);
  }

  static constexpr auto positive = [](auto x) { return x > 0; };

  stand_in_executor<32'700> gpu;  // NOLINT(*-non-private-member-variables-*)

 private:
  std::vector<st::buffer<char>> arrays_;
};

TEST_F(KernelChoice, FlatCopiesAreWideWhereverTheStrideAllows) {
  const auto copy = [&](index_t offset, index_t stride) {
    st::copy(gpu, st::view(array<std::uint8_t>(offset).begin(), st::shape{n / 4}, st::strides{stride}),
             array<std::uint8_t>().slice(0, 0, n / 4));
    return chosen();
  };
  EXPECT_EQ(copy(0, 1), "each aligned 16");
  EXPECT_EQ(copy(3, 1), "each shifted 16");
  EXPECT_EQ(copy(n, -1), "each shifted 16");
  EXPECT_EQ(copy(0, 2), "each shifted 16");
  EXPECT_EQ(copy(0, 3), "each element 1");
}

TEST_F(KernelChoice, CompositionsKeepTheirWidth) {
  st::copy(gpu, st::map(st::plus<>{}, array<float>(1), array<float>(1)), array<float>(1));
  EXPECT_EQ(chosen(), "each aligned 16");
  st::reduce_into(gpu, st::masked(array<float>(), array<std::uint8_t>()), array<float>().slice(0, 0, 1));
  EXPECT_EQ(chosen(), "reduce aligned 16");
  st::for_each(gpu, array<float>(), [](float& x) { x = 0; });
  EXPECT_EQ(chosen(), "each element 4");
}

TEST_F(KernelChoice, CopiesUseBoxTilesForCrossedAxesAndShortRows) {
  st::copy(gpu, square<float>().transpose(), square<float>());
  EXPECT_EQ(chosen(), "each_box 16");
  st::copy(gpu, matrix<float>(n / 4, 3, 4), matrix<float>(n / 4, 3, 3));
  EXPECT_EQ(chosen(), "each_box 16");
  st::copy(gpu, matrix<float>(side, side, side + 4), square<float>());
  EXPECT_EQ(chosen(), "each aligned 16");
  st::copy(gpu, matrix<float>(8, 8, 8).transpose(), matrix<float>(8, 8, 8));
  EXPECT_EQ(chosen(), "each element 4");
}

TEST_F(KernelChoice, OnlyShiftedBoxesOfOneArrayGoInBands) {
  const auto add = [&](auto... boxes) {
    st::copy(gpu, st::map([](auto... x) { return (x + ...); }, boxes...), matrix<float>(side, side, side));
    return chosen();
  };
  const auto padded = matrix<float>(side + 2, side + 4, side + 4);
  const auto at = [&](int y, int x) { return padded.box({y, x}, {side, side}); };
  EXPECT_EQ(add(at(0, 0), at(1, 1), at(2, 0)), "each_band 4");
  EXPECT_EQ(add(at(0, 0), square<float>(), square<float>()), "each aligned 16");
}

TEST_F(KernelChoice, RearrangementsKeepTheirWidth) {
  const auto padded = st::pad(matrix<float>(side - 2, side - 2, side), {1, 1}, {1, 1}, st::border::reflect);
  st::copy(gpu, padded, square<float>());
  EXPECT_EQ(chosen(), "each aligned 16");
  st::copy(gpu, padded.transpose(), square<float>());
  EXPECT_EQ(chosen(), "each_box 16");
  st::inclusive_scan(gpu, padded, square<float>());
  EXPECT_EQ(chosen(), "ordered 16");
  const auto chosen_rows = array<int>().slice(0, 0, side);
  st::copy(gpu, square<float>(), st::take(square<float>(), chosen_rows));
  EXPECT_EQ(chosen(), "each aligned 16");
  st::copy(gpu, st::take(square<float>(), chosen_rows, 1), square<float>());
  EXPECT_EQ(chosen(), "each element 4");
}

TEST_F(KernelChoice, PatchesAndOverlappingWindowsGoInHaloTiles) {
  const auto first = [](const auto& patch) { return patch[0]; };
  const auto pixels = array<std::uint8_t>().reshape(side, -1, 4);
  const auto padded = st::pad(pixels, {2, 2, 0}, {2, 2, 0});
  st::copy(gpu, st::map(first, st::patches<5, 5, 1>(padded)), array<float>().reshape(pixels.shape()));
  EXPECT_EQ(chosen(), "each_patch 16");
  st::copy(gpu, st::map(first, st::patches<3, 3, 3>(array<float>().reshape(64, 256, -1))), st::discard);
  EXPECT_EQ(chosen(), "each_patch 16");
  const auto sum = [&](std::array<int, 2> sizes, std::array<int, 2> steps) {
    st::reduce_into(gpu, st::along(st::windows(square<float>(), sizes, steps), 2, 3), st::discard);
    return chosen();
  };
  EXPECT_EQ(sum({5, 5}, {1, 1}), "reduce_windows 16");
  EXPECT_EQ(sum({3, 3}, {2, 2}), "reduce_windows 16");
  EXPECT_EQ(sum({1, 1'000}, {1, 1}), "reduce_windows 16");
  EXPECT_EQ(sum({9, 1}, {1, 1}), "reduce_windows 16");
  EXPECT_EQ(sum({2, 2}, {2, 2}), "reduce_boxes 16");
  st::reduce_into(gpu, st::along(st::map(st::multiplies{}, st::windows(square<float>(), {9}), 2.0F), 2),
                  st::discard);
  EXPECT_EQ(chosen(), "reduce_windows 16");
}

TEST_F(KernelChoice, ReductionsUseBoxTilesForColumnsAndShortRows) {
  const auto sum = [&](auto in, int axis) {
    st::reduce_into(gpu, st::along(in, axis), array<float>().slice(0, 0, in.shape()[1 - axis]));
    EXPECT_GE(launches().back().blocks, 132) << "some processors have no block";
    return chosen();
  };
  EXPECT_EQ(sum(square<float>(), 1), "reduce aligned 16");
  EXPECT_EQ(sum(matrix<float>(2, n / 2, n / 2), 1), "reduce aligned 16");
  EXPECT_EQ(sum(square<float>(), 0), "reduce_boxes 16");
  EXPECT_EQ(sum(matrix<float>(n / 3, 3, 3), 1), "reduce_boxes 16");
  EXPECT_EQ(sum(matrix<float>(n / 3, 3, 3), 0), "reduce_boxes 16");
}

TEST_F(KernelChoice, AFoldThatKeepsOrderIsWideToo) {
  st::reduce_into(gpu, st::map(make_affine{}, array<std::uint32_t>()), array<affine>().slice(0, 0, 1),
                  st::fold(compose{}));
  EXPECT_EQ(chosen(), "reduce aligned 16");
  st::reduce_into(gpu, st::along(matrix<affine>(n / 8, 3, 3), 1), array<affine>().slice(0, 0, n / 8),
                  st::fold(compose{}));
  EXPECT_EQ(chosen(), "reduce_boxes 16");
  // Groups of one element have no reduced axis to tell them by.
  st::reduce_into(gpu, st::along(matrix<affine>(n / 8, 3, 4).reshape(n / 8, 3, 1), 2),
                  array<affine>().slice(0, 0, n / 8 * 3), st::fold(compose{}));
  EXPECT_EQ(chosen(), "reduce_boxes 16");
}

TEST_F(KernelChoice, PassesInOrderAreOneWideLaunch) {
  const auto count = array<index_t>().slice(0, 0, 1);
  st::inclusive_scan(gpu, array<float>(1), array<float>(2));
  EXPECT_EQ(chosen(), "ordered 16");
  st::inclusive_scan(gpu, array<float>(1).flip(0), array<float>(2).flip(0));
  EXPECT_EQ(chosen(), "ordered 16");
  st::inclusive_scan(gpu, st::along(square<float>(), 1), square<float>());
  EXPECT_EQ(chosen(), "ordered 16");
  st::select_if_into(gpu, array<std::int8_t>(), positive, array<std::int8_t>(), count);
  EXPECT_EQ(chosen(), "ordered 16");
  st::reduce_by_key_into(gpu, array<int>(), array<float>(), array<int>(), array<float>(), count);
  EXPECT_EQ(chosen(), "ordered 16");
}

TEST_F(KernelChoice, SegmentsColumnsAndHistogramsHaveKernelsOfTheirOwn) {
  st::reduce_into(gpu, st::segments(array<float>(), array<int>()), array<float>().slice(0, 1, n));
  EXPECT_EQ(chosen(), "ordered 16");
  st::inclusive_scan(gpu, st::along(matrix<float>(64, n / 64, n / 64), 0), array<float>());
  EXPECT_EQ(chosen(), "column 4");
  st::inclusive_scan(gpu, st::along(matrix<float>(n / 64, 64, 64), 0), array<float>());
  EXPECT_EQ(chosen(), "strip 4");
  st::histogram(gpu, array<std::uint8_t>(), 0, 256, array<int>().slice(0, 0, 256));
  EXPECT_EQ(chosen(), "histogram 16");
  st::histogram(gpu, array<std::uint8_t>(), 0, 256, array<int>().slice(0, 0, 10'000));
  EXPECT_EQ(chosen(), "histogram index 16");
}

TEST_F(KernelChoice, GroupsAreReducedAndTransformedInOneKernel) {
  const auto centre = [&](index_t columns, int axis, index_t offset = 0) {
    const index_t rows = n / columns;
    const auto in = array<float>(offset).slice(0, 0, rows * columns).reshape(rows, columns);
    st::transform_groups(gpu, st::along(in, axis), matrix<float>(rows, columns, columns), st::sum,
                         st::minus{});
    return chosen();
  };
  EXPECT_EQ(centre(32, 1), "transform_rows aligned 16");
  EXPECT_EQ(centre(1'001, 1), "transform_rows aligned 16");
  EXPECT_EQ(centre(1'000, 1, 1), "transform_rows shifted 16");
  EXPECT_EQ(centre(10, 1), "transform_boxes 16");
  EXPECT_EQ(centre(n / 64, 0), "transform_boxes 16");
  EXPECT_EQ(centre(8'192, 0), "transform_rows element 4");
}

TEST_F(KernelChoice, AValueForEachRowLeavesAHeavyTransformAligned) {
  const auto rows = [&] { return matrix<float>(side, side, side); };
  const auto total = [](float a, float b, float c, float d, float e) { return a + b + c + d + e; };
  const auto terms = st::map(total, rows(), rows(), rows(), rows(), matrix<float>(side, 1, 1));
  st::transform_groups(gpu, st::along(terms, 1), rows(), st::sum, st::minus{});
  EXPECT_EQ(chosen(), "transform_rows aligned 16");
}

TEST_F(KernelChoice, SortsGoByNetworkRadixOrMerging) {
  const auto sorting = [&](index_t columns) {
    st::sort(gpu, st::along(array<float>().reshape(-1, columns), 1), array<float>());
    return chosen();
  };
  EXPECT_EQ(sorting(128), "sort_rows 4");
  EXPECT_EQ(sorting(2'048), "sort_rows 4");
  EXPECT_EQ(sorting(8'192), "sort_tiles index merge 4");
  EXPECT_EQ(sorting(n), "radix_count radix_pass radix_pass radix_pass radix_pass 4");
  const auto pairs = st::zip(array<std::uint8_t>(), array<std::int8_t>());
  st::argsort(gpu, pairs, array<int>(), st::descending);
  EXPECT_EQ(chosen(), "radix_count radix_pass radix_pass 6");
}

TEST_F(KernelChoice, ChoicesSortLittle) {
  const auto choosing = [&](index_t columns, index_t k) {
    st::top_k(gpu, st::along(array<float>().reshape(-1, columns), 1), k, st::discard, st::discard);
    return chosen();
  };
  EXPECT_EQ(choosing(256, 8), "top_k_rows 4");
  EXPECT_EQ(choosing(131'072, 50), "heats heats top_k 4");
  st::kth(gpu, array<float>(), n / 2, st::discard);
  EXPECT_EQ(chosen(), "kth kth kth kth kth 4");
}

TEST_F(KernelChoice, GroupsByIndexGoByTablesAtomicsOrSorting) {
  const auto first_kernel = [&](index_t groups, auto reducer) {
    st::reduce_into(gpu, st::by_index(array<float>(), array<int>(), groups),
                    array<float>().slice(0, 0, groups), reducer);
    const std::string all = chosen();
    return all.substr(0, all.find(' '));
  };
  EXPECT_EQ(first_kernel(8, st::sum), "group_tables");
  EXPECT_EQ(first_kernel(1'000, st::sum), "group_tables");
  EXPECT_EQ(first_kernel(100'000, st::sum), "radix_count");
  EXPECT_EQ(first_kernel(8, st::any_order(st::sum)), "group_tables");
  EXPECT_EQ(first_kernel(1'000, st::any_order(st::sum)), "histogram");
  EXPECT_EQ(first_kernel(100'000, st::element_count), "histogram");
}

TEST_F(KernelChoice, ManyRowsShareABlock) {
  for (const index_t columns : {600, 1'024, 1'160}) {
    const index_t rows = 4 * n / columns;
    st::reduce_into(gpu, st::along(matrix<float>(rows, columns, columns), 1),
                    array<float>().slice(0, 0, rows));
    EXPECT_LE(launches().back().blocks, rows / 4) << columns << " columns";
  }
}

TEST_F(KernelChoice, TheTraceSaysWhatGoesAnElementAtATime) {
  const auto says_so = [] {
    const std::string trace = testing::internal::GetCapturedStderr();
    listen();
    return trace.find("an element at a time") != std::string::npos;
  };
  st::copy(gpu, array<float>(1), array<float>());
  EXPECT_FALSE(says_so());
  st::copy(gpu, st::gather(array<float>(), array<int>()), array<float>());
  EXPECT_TRUE(says_so());
  st::copy(gpu, array<float>().slice(0, 0, n, 4), array<float>().slice(0, 0, n / 4));
  EXPECT_TRUE(says_so());
}

TEST_F(KernelChoice, TilesFitInTheArgumentsOfIntelsDevices) {
  const stand_in_executor<1'920> intel;
  const auto a = square<float>();
  const auto expect_fitting = [](const char* kernel) {
    EXPECT_TRUE(
        std::ranges::all_of(launches(), [](const launch_record& launch) { return launch.bytes <= 1'920; }));
    EXPECT_NE(launches().back().kernel.find(kernel), std::string::npos) << launches().back().kernel;
  };
  const auto add = [](auto... x) { return (x + ...); };
  st::copy(intel, st::map(add, a, a, a, a, a, a, a.transpose()), square<float>());
  expect_fitting("each_box_kernel");
  st::reduce_into(intel, st::along(st::map(add, a, a, a, a), 0), array<float>().slice(0, 0, side));
  expect_fitting("reduce_boxes_kernel");
}

}  // namespace
}  // namespace tests
