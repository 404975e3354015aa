// Executors, buffers, transfers and textures.
#include <span>
#include <thread>
#include <utility>

#include "support/metered_memory.hpp"

namespace tests {
namespace {

using Executor = needs_device;
using Buffer = needs_device;
using Download = needs_device;
using Texture = needs_device;

static_assert(SEETHRU_DEFAULT_CPU + SEETHRU_DEFAULT_CUDA + SEETHRU_DEFAULT_HIP + SEETHRU_DEFAULT_SYCL == 1);
static_assert(std::ranges::contiguous_range<st::buffer<int>>);
static_assert(std::is_nothrow_move_constructible_v<st::buffer<int>>);
static_assert(!std::is_copy_constructible_v<st::buffer<int>> &&
              !std::is_copy_constructible_v<st::texture<int>>);

/// The one reduction of this file.
index_t total(const int* first, index_t n) { return st::reduce(device(), st::view(first, n)); }

TEST(NoDevice, IsAnError) {
  if (st::default_executor::available()) GTEST_SKIP() << "there is a device";
  EXPECT_TRUE(refuses([] { st::buffer<int>(st::default_executor{}, 1); }, {"device"}));
}

TEST_F(Executor, NamesItsDevice) { EXPECT_FALSE(device().device_name().empty()); }

TEST_F(Executor, WorksAfterTrim) {
  const auto ones = st::upload(device(), ints(300'007, 1));
  EXPECT_EQ(total(ones.data(), 300'007), 300'007);
  device().trim();
  EXPECT_EQ(total(ones.data(), 300'007), 300'007);
}

TEST_F(Executor, IsSharedByThreads) {
  constexpr index_t n = 100'003;
  constexpr int calls = 25;
  std::vector<index_t> totals(4);
  std::vector<std::thread> threads;
  threads.reserve(totals.size());
  for (int t = 0; t < 4; ++t) {
    threads.emplace_back([&totals, t] {
      for (int call = 0; call < calls; ++call)
        totals[t] += total(st::upload(device(), ints(n, t + 1)).data(), n);
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(totals, tabulate<index_t>(4, [](index_t t) { return calls * n * (t + 1); }));
}

TEST_F(Executor, ReadsHostMemoryOrRefusesItAndStillWorks) {
  const ints on_host{1, 2, 3};
  try {
    EXPECT_EQ(total(on_host.data(), 3), 6);
  } catch (const st::error& error) {
    EXPECT_FALSE(SEETHRU_DEFAULT_CPU);
    EXPECT_NE(std::string(error.what()).find("reach"), std::string::npos) << error.what();
  }
  EXPECT_EQ(total(st::upload(device(), on_host).data(), 3), 6);
}

TEST_F(Executor, RefusesAnyPartOfANullArray) {
  int* const null = nullptr;
  const auto matrix = st::view(null, 4, 4);
  EXPECT_TRUE(refuses([&] { total(null, 4); }, {"null"}));
  EXPECT_TRUE(refuses([&] { st::fill(device(), matrix.box({1, 1}, {2, 2}), 0); }, {"null"}));
  EXPECT_TRUE(refuses([&] { st::fill(device(), matrix.flip(0).slice(0, 0, 2), 0); }, {"null"}));
  EXPECT_TRUE(refuses([&] { st::download(device(), matrix); }, {"null"}));
  EXPECT_TRUE(refuses([&] { st::upload(device(), matrix); }, {"null"}));
}

TEST_F(Executor, TakesBuffersAndScratchFromAResource) {
  metered_memory memory;
  static_assert(is<decltype(device().with_memory(memory)), st::default_executor>);
  {
    const auto ones = st::upload(memory.executor(), ints(1'200'011, 1));
    EXPECT_EQ(memory.held, 4'800'256);
    EXPECT_EQ(st::reduce(memory.executor(), st::view(ones.data(), ones.size())), 1'200'011);
    EXPECT_GT(memory.most, memory.held) << "the sum's scratch";
    EXPECT_EQ(memory.held, 4'800'256);
  }
  EXPECT_EQ(memory.held, 0);
}

struct careless_resource {
  int* address;

  void* allocate(std::size_t bytes, std::size_t /*alignment*/) const {
    if (bytes == 256) throw std::invalid_argument("over quota");
    if (bytes == 512) throw 7;  // NOLINT(*-exception-baseclass)
    return address;
  }
  static void deallocate(void* /*address*/, std::size_t /*bytes*/, std::size_t /*alignment*/) {}
};

TEST_F(Executor, ReportsAResourcesFailures) {
  alignas(256) int aligned[2] = {};
  careless_resource resource{nullptr};
  const auto allocate = [&](int bytes) {
    return [&, bytes] { st::buffer<char>(device().with_memory(resource), bytes); };
  };
  EXPECT_TRUE(refuses(allocate(1), {"over quota"}));
  EXPECT_TRUE(refuses(allocate(257), {"unknown type"}));
  EXPECT_TRUE(refuses(allocate(513), {"out of memory"}));
  resource.address = aligned + 1;
  EXPECT_TRUE(refuses(allocate(513), {"alignment"}));
}

TEST_F(Buffer, RoundTrips) {
  const ints values = random_objects<int>(50'021);
  const auto buffer = st::upload(device(), values);
  static_assert(is<decltype(buffer), const st::buffer<int>>);
  EXPECT_EQ(std::ssize(buffer), 50'021);
  EXPECT_EQ(buffer.end(), buffer.data() + 50'021);
  EXPECT_TRUE(same(st::download(device(), buffer), values));
  EXPECT_EQ(st::download(device(), st::upload(device(), {1, 2, 3})), (ints{1, 2, 3}));
  EXPECT_EQ(st::download(device(), st::upload(device(), std::span(values).first(1))), ints{values[0]});
}

TEST_F(Buffer, UploadIsDoneWithItsSourceOnReturn) {
  ints values(1'200'011, 1);
  const auto buffer = st::upload(device(), values);
  std::fill(values.begin(), values.end(), 0);
  EXPECT_EQ(total(buffer.data(), 1'200'011), 1'200'011);
}

TEST_F(Buffer, MayBeEmpty) {
  const st::buffer<int> empty(device(), 0);
  EXPECT_EQ(empty.begin(), empty.end());
  EXPECT_EQ(st::download(device(), empty), ints{});
  EXPECT_EQ(std::ssize(st::upload(device(), ints{})), 0);
}

TEST_F(Buffer, MovesItsMemory) {
  auto a = st::upload(device(), {1, 2});
  const int* memory = a.data();
  auto b = std::move(a);
  auto c = st::upload(device(), {3});
  c = std::move(b);
  EXPECT_EQ(c.data(), memory);
  EXPECT_EQ(st::download(device(), c), (ints{1, 2}));
}

TEST_F(Buffer, RefusesImpossibleSizes) {
  EXPECT_TRUE(refuses([] { st::buffer<int>(device(), -3); }, {"-3"}));
  EXPECT_TRUE(refuses([] { st::buffer<int>(device(), index_t{1} << 62); }, {"4611686018427387904"}));
#ifndef __SANITIZE_ADDRESS__  // AddressSanitizer stops the program at such a request.
  EXPECT_TRUE(refuses([] { st::buffer<char>(device(), index_t{1} << 55); }, {"36028797018963968"}));
#endif
  EXPECT_EQ(total(st::upload(device(), {1, 2, 3}).data(), 3), 6);
}

TEST_F(Buffer, MayBeDestroyedWithCallsQueued) {
  constexpr index_t n = 1'200'011;
  st::buffer<int> out(device(), 8 * n);
  for (int part = 0; part < 8; ++part) {
    st::buffer<int> temporary(device(), n);
    st::fill(device(), temporary, part);
    st::copy(device(), temporary, st::view(out.data() + part * n, n));
  }
  EXPECT_TRUE(same(st::download(device(), out), tabulate<int>(8 * n, [](index_t i) { return i / n; })));
}

TEST_F(Download, GivesTuplesForAZipInTheViewsOrder) {
  const auto values = st::upload(device(), {5, 6, 7});
  const auto pairs = st::download(device(), st::zip(values, st::iota(3)).flip(0));
  using pair = st::tuple<int, index_t>;
  static_assert(is<decltype(pairs), const std::vector<pair>>);
  EXPECT_TRUE(pairs == (std::vector<pair>{{7, 2}, {6, 1}, {5, 0}}));
}

TEST_F(Download, GivesBytesForBool) {
  EXPECT_EQ(st::download(device(), st::repeat(true, 3)), (std::vector<std::uint8_t>{1, 1, 1}));
}

template <class T>
std::vector<T> fetch(st::texture_cache_iterator<T> first, index_t n) {
  return st::download(device(), st::view(first, n));
}

TEST_F(Texture, BindsAtAnyAddress) {
  const ints values = random_objects<int>(5'003);
  auto pooled = st::upload(device(), values);
  for (const index_t skip : {0, 1, 3, 128, 5'002, 5'003}) {
    const st::texture<int> texture(device(), pooled.data() + skip, 5'003 - skip);
    EXPECT_TRUE(same(fetch<int>(texture.begin(), 5'003 - skip), ints(values.begin() + skip, values.end())))
        << "from element " << skip;
  }
}

TEST_F(Texture, IteratorBindsAndRebinds) {
  device_array<int> values({0, 1, 2, 3});
  st::texture_cache_iterator<int> it;
  it.bind_texture(values.data() + 1, 3 * sizeof(int));
  EXPECT_EQ(fetch(it, 3), (ints{1, 2, 3}));
  it.unbind_texture();
  it.bind_texture(values.data(), 4 * sizeof(int), 2);
  EXPECT_EQ(fetch(it, 2), (ints{2, 3}));
  it.unbind_texture();
  it.bind_texture(values.data());
  EXPECT_EQ(fetch(it, 4), (ints{0, 1, 2, 3}));
  it.unbind_texture();
}

TEST_F(Texture, ReadsElementsOfAnOddSize) {
  using element = st::array<std::int16_t, 3>;
  const auto values = random_objects<element>(777);
  device_array<element> array(values, 1);
  const st::texture<element> texture(device(), array.data(), 777);
  EXPECT_TRUE(same(fetch<element>(texture.begin(), 777), values));
}

TEST_F(Texture, ReadsBeyondTheSizeOfATextureUnit) {
  constexpr index_t n = index_t{1} << 30;
  st::buffer<int> values(device(), n);  // Only the end is touched, so a host commits few pages.
  const auto ending = st::upload(device(), {1, 2, 3});
  st::copy(device(), ending, st::view(values.data() + n - 3, 3));
  const st::texture<int> texture(device(), values.data(), n);
  EXPECT_EQ(fetch<int>(texture.end() - 3, 3), (ints{1, 2, 3}));
}

TEST_F(Texture, MayBeDestroyedWithCallsQueued) {
  constexpr index_t n = 1'200'011;
  const ints values = random_objects<int>(n);
  auto in = st::upload(device(), values);
  st::buffer<int> out(device(), n);
  for (int call = 0; call < 8; ++call) {
    const st::texture<int> texture(device(), in.data(), n);
    st::copy(device(), st::view(texture.begin(), n), out);
  }
  EXPECT_TRUE(same(st::download(device(), out), values));
}

}  // namespace
}  // namespace tests
