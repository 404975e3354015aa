// Streams, graphs and device faults, on CUDA and HIP.
#include <cstdlib>
#include <thread>

#include "support/guarded_pages.hpp"
#include "support/own_kernel.hpp"
#include "support/runtime.hpp"

namespace tests {
namespace {

/// An executor on a stream of its own, which does not synchronise with the default stream.
class Stream : public needs_device {
 protected:
  void SetUp() override {
    needs_device::SetUp();
    if (!IsSkipped()) check(GPU(StreamCreateWithFlags)(&stream, GPU(StreamNonBlocking)));
  }

  void TearDown() override {
    if (graph_ != nullptr) check(GPU(GraphExecDestroy)(graph_));
    if (stream != nullptr) check(GPU(StreamDestroy)(stream));
  }

  st::default_executor executor() const { return st::default_executor(stream); }

  /// Records `calls` without running them. Any wait among them fails the capture.
  void capture(const std::function<void()>& calls) {
    GPU(Graph_t) recorded = nullptr;
    check(GPU(StreamBeginCapture)(stream, GPU(StreamCaptureModeGlobal)));
    EXPECT_NO_THROW(calls());
    check(GPU(StreamEndCapture)(stream, &recorded));
    check(GPU(GraphInstantiateWithFlags)(&graph_, recorded, 0));
    check(GPU(GraphDestroy)(recorded));
  }

  void replay() { check(GPU(GraphLaunch)(graph_, stream)); }

  GPU(Stream_t) stream = nullptr;

 private:
  GPU(GraphExec_t) graph_ = nullptr;
};

constexpr index_t n = 1'200'011;

TEST_F(Stream, CallsAreCapturedAndReplayedOnNewData) {
  const auto ex = executor();
  EXPECT_EQ(ex.stream(), stream);
  st::buffer<index_t> values(ex, n);
  st::buffer<index_t> total(ex, 1);
  const auto shift_and_sum = [&] {
    // The copy overlaps and the sum has many blocks, so both need scratch memory.
    st::copy(ex, st::view(values.data(), n - 1), st::view(values.data() + 1, n - 1));
    st::reduce_into(ex, values, total);
  };
  shift_and_sum();  // A kernel's first use may wait.
  ex.wait();

  capture(shift_and_sum);
  for (const index_t step : {1, 2, 5}) {
    auto fresh = st::upload(ex, tabulate<index_t>(n, [&](index_t i) { return i * step; }));
    st::copy(ex, fresh, values);
    replay();
    EXPECT_EQ(st::download(ex, total)[0], step * (n - 1) * (n - 2) / 2);
    ex.trim();  // The graph must not lose its scratch memory to this.
  }
}

struct is_even {
  SEETHRU_FN bool operator()(index_t x) const { return x % 2 == 0; }
};

struct stir {
  SEETHRU_FN unsigned operator()(unsigned x, std::uint64_t total, unsigned more = 0) const {
    return 3 * x + static_cast<unsigned>(total >> 1) + more;
  }
};

// A kernel may start before the last has ended. Each of these reads what the last wrote, and writes what it
// read.
TEST_F(Stream, ShortCallsSeeEachOthersResults) {
  static constexpr index_t side = 384;
  const auto step = [](const auto& ex, unsigned* elements, unsigned* totals, const auto& read_back) {
    const auto matrix = st::view(elements, side, side);
    st::reduce_into(ex, st::along(matrix, 1), st::view(totals, side));
    st::copy(ex, st::map(stir{}, matrix, st::view(totals, side), st::view(read_back, side)), matrix);
    st::transform_groups(ex, st::along(matrix, 1), matrix, st::sum, stir{});
  };
  auto expected = random_values<unsigned>(side * side, 0, 1 << 30);
  std::vector<unsigned> totals(side);
  const auto ex = executor();
  auto matrix = st::upload(ex, expected);
  st::buffer<unsigned> vector(ex, side);
  const st::texture<unsigned> texture(ex, vector.data(), side);
  const auto steps = [&] {
    for (int k = 0; k < 50; ++k) step(ex, matrix.data(), vector.data(), texture.begin());
  };
  steps();
  capture(steps);
  replay();
  for (int k = 0; k < 100; ++k) step(st::cpu_executor{}, expected.data(), totals.data(), totals.data());
  EXPECT_TRUE(same(st::download(ex, matrix), expected));
}

TEST_F(Stream, ASelectionsCountEndsASegmentInTheSameGraph) {
  const auto ex = executor();
  st::buffer<index_t> values(ex, n);
  st::buffer<index_t> evens(ex, n);
  auto offsets = st::upload(ex, std::vector<index_t>{0, 0});
  st::buffer<index_t> total(ex, 1);
  const auto sum_evens = [&] {
    st::select_if_into(ex, values, is_even{}, evens, st::view(offsets.data() + 1, 1));
    st::reduce_into(ex, st::segments(evens, offsets), total);
  };
  sum_evens();
  ex.wait();

  capture(sum_evens);
  for (const index_t step : {1, 2, 3}) {
    auto fresh = st::upload(ex, tabulate<index_t>(n, [&](index_t i) { return i * step; }));
    st::copy(ex, fresh, values);
    replay();
    EXPECT_EQ(st::download(ex, total)[0], step == 2 ? n * (n - 1) : step * (n / 2) * (n / 2 + 1));
  }
}

TEST_F(Stream, ABufferMayBeMadeDuringCapture) {
  const auto ex = executor();
  st::buffer<index_t> total(ex, 1);
  const auto sum_of_sums = [&] {
    st::buffer<index_t> sums(ex, 1'000);
    st::inclusive_scan(ex, st::iota(1'000), sums);
    st::reduce_into(ex, sums, total);
  };
  sum_of_sums();
  st::fill(ex, total, index_t{0});
  ex.wait();
  capture(sum_of_sums);
  replay();
  replay();
  EXPECT_EQ(st::download(ex, total)[0], index_t{999} * 1'000 * 1'001 / 6);
}

TEST_F(Stream, BuffersAndTexturesMayBeDestroyedDuringCapture) {
  const auto ex = executor();
  st::buffer<index_t> total(ex, 1);
  st::fill(ex, total, index_t{0});
  const auto unused_bytes = [&] {
    ex.trim();
    device().trim();
    std::size_t unused = 0;
    std::size_t all = 0;
    check(GPU(MemGetInfo)(&unused, &all));
    return static_cast<index_t>(unused);
  };
  constexpr index_t bytes = index_t{1} << 30;
  st::buffer<char> own(ex, bytes);
  st::buffer<char> of_default_stream(device(), bytes);
  st::texture<char> texture(ex, own.data(), 1'000);
  const index_t before = unused_bytes();
  capture([&] {
    texture = {};
    own = {};
    of_default_stream = {};
    st::fill(ex, total, index_t{7});
  });
  replay();
  EXPECT_EQ(st::download(ex, total)[0], 7);
  // Other programs may be using the device, so its free memory is only compared in a run of this test alone.
  if (testing::UnitTest::GetInstance()->test_to_run_count() == 1)
    EXPECT_GT(unused_bytes() - before, 3 * bytes / 2);
  EXPECT_EQ(GPU(GetLastError)(), GPU(Success));
}

TEST_F(Stream, TheUsersPendingErrorStaysPending) {
  const auto ex = executor();
  auto values = st::upload(ex, std::vector<index_t>(n, 1));
  st::buffer<index_t> total(ex, 1);

  const auto theirs = GPU(SetDevice)(-1);
  for (const index_t size : {index_t{0}, n}) const st::texture<index_t> texture(ex, values.data(), size);
  st::reduce_into(ex, values, total);
  EXPECT_EQ(st::download(ex, total)[0], n);
  EXPECT_NE(theirs, GPU(Success));
  EXPECT_EQ(GPU(GetLastError)(), theirs);
}

TEST_F(Stream, ANewThreadReachesEveryKindOfMemory) {
  const auto ex = executor();
  auto values = st::upload(ex, std::vector<index_t>(n, 1));
  const guarded_pages pinned(8);
  auto* const total = pinned.place<index_t>(1, false);
  std::thread([&] { EXPECT_NO_THROW(st::reduce_into(ex, values, st::view(total, 1))); }).join();
  ex.wait();
  EXPECT_EQ(*total, n);
}

TEST_F(Stream, TwoStreamsShareNoScratchMemory) {
  constexpr index_t calls = 50;
  const auto ex = executor();
  auto ones = st::upload(ex, std::vector<index_t>(n, 1));
  auto twos = st::upload(device(), std::vector<index_t>(n, 2));
  st::buffer<index_t> of_ones(ex, calls);
  st::buffer<index_t> of_twos(device(), calls);
  for (index_t call = 0; call < calls; ++call) {
    st::reduce_into(ex, ones, st::view(of_ones.data() + call, 1));
    st::reduce_into(device(), twos, st::view(of_twos.data() + call, 1));
  }
  EXPECT_TRUE(same(st::download(ex, of_ones), std::vector<index_t>(calls, n)));
  EXPECT_TRUE(same(st::download(device(), of_twos), std::vector<index_t>(calls, 2 * n)));
}

// On AMD the runtime itself ends the program at a trap.
#ifdef __NVCC__
struct trap {
  __device__ void operator()(int) const { __trap(); }
};

/// A fault spoils the device for its process, so this runs in one of its own.
[[noreturn]] void exit_with_0_if_wait_throws() {
  launch_own_kernel(1, trap{});
  std::_Exit(refuses([] { device().wait(); }, {}) ? 0 : 1);
}

using DeviceFaultDeathTest = needs_device;

TEST_F(DeviceFaultDeathTest, IsThrownByTheNextWait) {
  EXPECT_EXIT(exit_with_0_if_wait_throws(), testing::ExitedWithCode(0), "");
}
#endif

}  // namespace
}  // namespace tests
