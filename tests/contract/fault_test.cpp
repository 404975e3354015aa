// Running out of memory, sharing a device, and getting the same bits every time.
#include <atomic>
#include <thread>

#include "../support/metered_memory.hpp"
#include "calls.hpp"

namespace tests {
namespace {

using Faults = needs_device;
using Repeatability = needs_device;

/// Enough for many tiles, and on a GPU for several rounds of them.
index_t size() { return device_is_gpu() ? 6'000 * 1'024 : 100 * 1'024; }

TEST_F(Faults, ACallWithoutMemoryWritesAndLeaksNothing) {
  float_calls calls(device(), size());
  int refusals = 0;
  for (int kind = 0; kind < float_calls::kinds; ++kind) {
    SCOPED_TRACE(kind);
    const std::vector<float> expected = result_of(calls, kind);
    st::fill(device(), calls.out(), 0.0F);
    for (int allowed = 0;; ++allowed, ++refusals) {
      metered_memory account;
      account.refusal = allowed;
      const bool refused = refuses([&] { calls.run(account.executor(), kind); }, {"out of memory"});
      EXPECT_EQ(account.held, 0);
      ASSERT_TRUE(same(st::download(device(), calls.out()), refused ? std::vector<float>(size()) : expected));
      if (!refused) break;
    }
  }
  EXPECT_GE(refusals, SEETHRU_DEFAULT_CPU ? 5 : 7);
}

TEST_F(Faults, ScratchIsUnderOnePercentAndGrowsNoFasterThanTheInput) {
  if (!device_is_gpu()) GTEST_SKIP() << "it is a GPU's that is scarce";
  float_calls small(device(), size());
  float_calls large(device(), 10 * size());
  for (int kind = 0; kind < float_calls::overlapping; ++kind) {
    metered_memory of_small;
    metered_memory of_large;
    small.run(of_small.executor(), kind);
    large.run(of_large.executor(), kind);
    EXPECT_LT(of_small.most, size() * 4 / 100) << "kind " << kind;
    EXPECT_LT(of_large.most, 10 * size() * 4 / 100) << "kind " << kind;
    // Its scratch steps up once, where short last parts begin. The planner's tests bound it at every size.
    if (kind == float_calls::column_sum) continue;
    // A pass that has a block for every tile may make them twice as long.
    EXPECT_LE(of_large.most, 2 * 10 * of_small.most + 4'096) << "kind " << kind;
  }
}

TEST_F(Faults, EightThreadsShareAnExecutor) {
  float_calls alone(device(), size());
  const auto expected = tabulate<std::vector<float>>(
      float_calls::kinds, [&](index_t kind) { return result_of(alone, static_cast<int>(kind)); });
  std::vector<std::thread> threads(8);
  for (int t = 0; t < 8; ++t) {
    threads[t] = std::thread([&, t] {
      float_calls own(device(), size());
      for (int kind = t; kind < t + (SEETHRU_DEFAULT_SYCL ? 2 : 8); ++kind)
        EXPECT_TRUE(same(result_of(own, kind % 8), expected[kind % 8])) << "kind " << kind % 8;
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST_F(Faults, ThreadsOnOneExecutorKeepTheirOwnSegments) {
  const index_t calls = device_is_gpu() ? 500 : 3;
  const auto ones = st::upload(device(), std::vector<float>(size(), 1));
  std::vector<std::thread> threads(8);
  for (int t = 0; t < 8; ++t) {
    threads[t] = std::thread([&, middle = (t + 1) * static_cast<int>(size()) / 9] {
      const auto offsets = st::upload(device(), {0, middle, static_cast<int>(size())});
      st::buffer<float> sums(device(), 2 * calls);
      for (index_t call = 0; call < calls; ++call)
        st::reduce_into(device(), st::segments(ones, offsets), st::view(sums.data() + 2 * call, 2));
      const auto length = [&](index_t k) { return k % 2 == 0 ? middle : size() - middle; };
      EXPECT_TRUE(same(st::download(device(), sums), tabulate<float>(2 * calls, length)));
    });
  }
  for (std::thread& thread : threads) thread.join();
}

struct bits_differ {
  SEETHRU_FN bool operator()(std::uint32_t a, std::uint32_t b) const { return a != b; }
};

st::dense_view<std::uint32_t> bits(st::buffer<float>& values) {
  return st::view(reinterpret_cast<std::uint32_t*>(values.data()), values.size());
}

/// Half of the runs have another thread's calls beside them.
TEST_F(Repeatability, EveryRunGivesTheSameBits) {
  const int runs = SEETHRU_DEFAULT_SYCL && !device_is_gpu() ? 2 : 1'000;
  float_calls calls(device(), size());
  float_calls others(device(), size());
  for (const int kind :
       {0, 1, 2, 3, 4, 5, 7, 8, 9, float_calls::first_sort, float_calls::first_by_index, 18, 19}) {
    auto first = st::upload(device(), result_of(calls, kind));
    index_t changes = 0;
    const auto repeat = [&] {
      for (int run = 0; run < runs / 2; ++run) {
        calls.run(device(), kind);
        changes += st::reduce(device(), st::map(bits_differ{}, bits(first), bits(calls.out())));
      }
    };
    repeat();
    std::atomic<bool> done = false;
    std::thread load([&] {
      const own_executor ex;
      for (int turn = 0; !done; ++turn, ex.wait()) others.run(ex, turn % float_calls::kinds);
    });
    repeat();
    done = true;
    load.join();
    EXPECT_EQ(changes, 0) << "kind " << kind;
  }
}

#ifdef GPU
TEST_F(Faults, AFullDeviceIsAnErrorThatPasses) {
  float_calls calls(device(), size());
  const std::vector<float> expected = result_of(calls, float_calls::overlapping);
  std::size_t unused = 0;
  std::size_t total = 0;
  check(GPU(MemGetInfo)(&unused, &total));
  EXPECT_TRUE(refuses([&] { st::buffer<char>(device(), total + 1); }, {"out of memory"}));
  {
    // Reversing it in place takes as much again.
    st::buffer<float> most(device(), unused / 4 * 6 / 10);
    EXPECT_TRUE(
        refuses([&] { st::copy(device(), st::view(most).flip(0), most); }, {"out of memory", "scratch"}));
  }
  device().trim();
  EXPECT_EQ(GPU(GetLastError)(), GPU(Success));
  EXPECT_TRUE(same(result_of(calls, float_calls::overlapping), expected));
}

TEST_F(Faults, ManyStreamsRunAtOnce) {
  constexpr int streams = 80;  // more than get a workspace of their own
  const std::vector<own_executor> executors(streams);
  std::vector<float_calls> calls;
  calls.reserve(streams);
  for (int k = 0; k < streams; ++k) calls.emplace_back(device(), 500 * 1'024);
  for (int round = 0; round < 20; ++round) {
    for (int k = 0; k < streams; ++k) calls[k].run(executors[k], k % 7);
  }
  for (int k = 0; k < streams; ++k) {
    const std::vector<float> found = st::download(executors[k], calls[k].out());
    EXPECT_TRUE(same(found, result_of(calls[k], k % 7))) << "stream " << k;
    executors[k].trim();
  }
}

__global__ void occupy(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

TEST_F(Faults, AScanRunsBesideAKernelThatFillsTheCard) {
  float_calls calls(device(), size());
  const std::vector<float> expected = result_of(calls, 4);
  const own_executor other;
  const int processors = backend_of(device()).limits().processors;
  // From leaving room for a block or two, to coming in many waves.
  for (const int blocks : {2 * processors - 1, 2 * processors, 40 * processors}) {
    occupy<<<blocks, 1'024, 0, other.stream()>>>(blocks > 2 * processors ? 200'000 : 20'000'000);
    EXPECT_TRUE(same(result_of(calls, 4), expected)) << blocks << " blocks";
    other.wait();
  }
}

/// Hands out each byte once, so it needs no order.
struct arena {
  st::buffer<std::byte> memory{device(), 256 << 20};
  std::size_t used = 0;

  void* allocate(std::size_t bytes, std::size_t alignment) {
    return memory.data() + std::exchange(used, used + (bytes + alignment - 1) / alignment * alignment);
  }
  static void deallocate(void* /*address*/, std::size_t /*bytes*/, std::size_t /*alignment*/) {}
};

TEST_F(Faults, AGraphWithTheCallersMemoryIsClonedNestedAndInstantiatedTwice) {
  const own_executor ex;
  arena memory;
  float_calls calls(ex, size());
  device().wait();
  const auto run_all = [&](const st::default_executor& on) {
    for (const int kind : {5, 4, float_calls::overlapping, 3, 6, 1, 2, 0}) calls.run(on, kind);
  };
  run_all(ex);
  const std::vector<float> expected = st::download(ex, calls.out());

  GPU(Graph_t) recorded = nullptr;
  GPU(Graph_t) clone = nullptr;
  GPU(Graph_t) outer = nullptr;
  GPU(GraphNode_t) nested = nullptr;
  check(GPU(StreamBeginCapture)(ex.stream(), GPU(StreamCaptureModeGlobal)));
  run_all(ex.with_memory(memory));
  check(GPU(StreamEndCapture)(ex.stream(), &recorded));
  check(GPU(GraphClone)(&clone, recorded));
  check(GPU(GraphCreate)(&outer, 0));
  check(GPU(GraphAddChildGraphNode)(&nested, outer, nullptr, 0, recorded));

  std::vector<GPU(GraphExec_t)> instances;
  for (GPU(Graph_t) graph : {recorded, recorded, clone, outer})
    check(GPU(GraphInstantiateWithFlags)(&instances.emplace_back(), graph, 0));
  for (GPU(GraphExec_t) instance : instances) {
    st::fill(ex, calls.out(), 0.0F);
    check(GPU(GraphLaunch)(instance, ex.stream()));
    EXPECT_TRUE(same(st::download(ex, calls.out()), expected));
    check(GPU(GraphExecDestroy)(instance));
  }
  for (GPU(Graph_t) graph : {recorded, clone, outer}) check(GPU(GraphDestroy)(graph));
}

/// Replays the calls of those `kinds` on new data each time, beside the same calls made directly.
void expect_replays(std::initializer_list<int> kinds, int replays) {
  const own_executor ex;
  float_calls replayed(ex, size());
  float_calls direct(ex, size());
  const auto run_all = [&](float_calls& calls) {
    for (const int kind : kinds) calls.run(ex, kind);
  };
  run_all(replayed);  // A kernel's first use may wait.
  GPU(Graph_t) recorded = nullptr;
  GPU(GraphExec_t) graph = nullptr;
  check(GPU(StreamBeginCapture)(ex.stream(), GPU(StreamCaptureModeGlobal)));
  run_all(replayed);
  check(GPU(StreamEndCapture)(ex.stream(), &recorded));
  check(GPU(GraphInstantiateWithFlags)(&graph, recorded, 0));
  for (int replay = 0; replay < replays && !testing::Test::HasFailure(); ++replay) {
    for (float_calls* calls : {&replayed, &direct})
      st::fill(ex, st::view(calls->in().data() + replay, 5'000), static_cast<float>(replay) / 9);
    check(GPU(GraphLaunch)(graph, ex.stream()));
    run_all(direct);
    EXPECT_EQ(st::reduce(ex, st::map(bits_differ{}, bits(replayed.out()), bits(direct.out()))), 0)
        << "replay " << replay;
  }
  check(GPU(GraphExecDestroy)(graph));
  check(GPU(GraphDestroy)(recorded));
}

TEST_F(Faults, AGraphIsReplayedAThousandTimesOnNewData) {
  // Each leaves some of its results in place.
  expect_replays({4, float_calls::overlapping, 3, 6, 1, 2, 0}, 1'000);
}

TEST_F(Faults, TransformsSortsAndGroupsByIndexAreReplayedOnNewData) {
  for (int kind = 7; kind < float_calls::kinds; ++kind) expect_replays({kind}, 20);
}
#endif

}  // namespace
}  // namespace tests
