// Kernels that are compiled at run time. Run it from the project's root, where it finds the headers.
#include <nvrtc.h>

#include <filesystem>

#include "support/device.hpp"

namespace tests {
namespace {

/// PTX, or nothing and a failure if NVRTC has anything to say.
std::string compile(const std::string& source) {
  const char* const options[] = {"-std=c++20", "-default-device",         "-device-int128",
                                 "-Iinclude",  "-I" SEETHRU_CUDA_HEADERS, "-I" SEETHRU_CUDA_HEADERS "/cccl"};
  nvrtcProgram program = nullptr;
  nvrtcCreateProgram(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr);
  const bool compiled = nvrtcCompileProgram(program, std::size(options), options) == NVRTC_SUCCESS;
  const auto text_of = [&](auto get_size, auto get_text) {
    std::size_t size = 1;
    get_size(program, &size);
    std::vector<char> text(size);
    get_text(program, text.data());
    return std::string(text.data());
  };
  EXPECT_EQ(text_of(nvrtcGetProgramLogSize, nvrtcGetProgramLog), "");
  std::string ptx = compiled ? text_of(nvrtcGetPTXSize, nvrtcGetPTX) : "";
  nvrtcDestroyProgram(&program);
  return ptx;
}

TEST(Nvrtc, CompilesTheDeviceOnlyFolders) {
  std::string source;
  for (const std::string folder : {"thread", "warp", "block", "grid", "kernel"}) {
    for (const auto& header : std::filesystem::directory_iterator("include/seethru/gpu/" + folder))
      source += "#include <seethru/gpu/" + folder + "/" + header.path().filename().string() + ">\n";
  }
  // The library's own kernels, for the sum, the scan and the transpose of an array.
  source += R"(
    #include <seethru/backend/stream/block.hpp>
    #include <seethru/reducer/arithmetic.hpp>
    #include <seethru/reducer/compose.hpp>
    #include <seethru/reducer/exponentials.hpp>
    #include <seethru/reducer/scanning.hpp>
    #include <seethru/reducer/variance.hpp>
    #include <seethru/reducer/where.hpp>
    using namespace seethru::detail;
    using in = operand<memory<const float>, 0, use::read>;
    using out = operand<memory<float>, 0, use::write>;
    using copying = node<assign_kind<use::write>, no_function, out, operand<memory<const float>, 1, use::read>>;
    using adding = sum_reducer::operation<float, device_only>;
    using statistics = joint_operation<cuda::std::index_sequence<0, 1>, variance_reducer<0>::operation<float, device_only>,
                                       logsumexp_reducer::operation<float, device_only>>;
    using scan = scan_work<false, inclusive, tile_loader<in, 1, loader_style<>>, tile_loader<out, 1, loader_style<>>>;
    template <class... Kernels>
    __global__ void run(Kernels... kernels) { (kernels(stream_block{0}), ...); }
    template __global__ void run(each_kernel<copying, shifted_access, 1>, each_box_kernel<copying>,
                                 reduce_kernel<in, adding, constructed_at, aligned_access, 1>,
                                 reduce_kernel<in, statistics, constructed_at, aligned_access, 1>,
                                 ordered_kernel<flagged_pass<no_heads, scanning<adding>, scan>>);
  )";
  EXPECT_NE(compile(source).find("ld.global.v4"), std::string::npos);
}

const char* const users_kernel = R"(
  #include <seethru/iterators.hpp>
  #include <seethru/meta.hpp>
  #include <seethru/views.hpp>
  namespace st = seethru;

  using input = decltype(st::map(st::plus<>{}, st::strided_view<int, 2>{}, st::dense_view<int>{}));

  extern "C" __global__ void combine(input in, st::strided_iterator<int*> out) {
    const int i = threadIdx.x;
    const auto [row, position] = st::zip(in.flip(0).reshape(in.size()), st::iota(in.size()))(i);
    int total = st::patches<2, 2>(st::pad(st::roll(in, 1, 0), {1, 1}, {0, 0}))(0, i % 2)(0, 0);
    st::static_for<0, 3>([&](auto k) { total += k * st::make_counting_iterator(row)[k]; });
    out[i] = 100 * total + static_cast<int>(position);
  }
)";

TEST(Nvrtc, CompilesAKernelOnViews) {
  EXPECT_NE(compile(users_kernel).find(".entry combine"), std::string::npos);
}

using NvrtcOnDevice = needs_device;

TEST_F(NvrtcOnDevice, AKernelTakesAViewFromTheHost) {
  device_array<int> matrix({0, 1, 2, 3, 4, 5});
  device_array<int> row({10, 20});
  auto out = zeros<int>(12);
  auto in = st::map(st::plus<>{}, matrix.view().reshape(2, 3).transpose(), row.view());
  auto every_second = st::make_strided_iterator(out.data(), 2);

  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  const std::string ptx = compile(users_kernel);
  ASSERT_EQ(cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
            cudaSuccess);
  ASSERT_EQ(cudaLibraryGetKernel(&kernel, library, "combine"), cudaSuccess);
  void* arguments[] = {&in, &every_second};
  ASSERT_EQ(cudaLaunchKernel(kernel, 1, 6, arguments, 0, device().stream()), cudaSuccess);

  const ints sums{12, 25, 11, 24, 10, 23};
  EXPECT_EQ(out.read(), tabulate<int>(12, [&](index_t k) {
              return k % 2 != 0 ? 0 : 100 * (3 * sums[k / 2] + 5) + k / 2;
            }));
  cudaLibraryUnload(library);
}

}  // namespace
}  // namespace tests
