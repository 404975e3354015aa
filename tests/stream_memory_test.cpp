// What the vendors' documents allow a runtime to do, played by a stand-in for its table of calls.
#include <seethru/backend/stream/memory.hpp>

#include <array>
#include <map>
#include <memory>

#include "support/checks.hpp"

namespace tests {
namespace {

/// Device 0 has pools, and device 1 has none. Both may reach plain host memory.
struct stand_in_state {
  struct block {
    int device;
    bool is_pinned;
  };

  int current = 0;
  std::uint64_t capture = 0;
  bool pool_is_fragmented = false;
  int pools = 0;
  int pending_error = 0;
  int bound_textures = 0;
  std::map<const void*, block> live;
  std::vector<std::unique_ptr<std::array<char, 4096>>> storage;  ///< Never freed, so no address comes twice.

  int add(void*& address, bool is_pinned) {
    address = storage.emplace_back(std::make_unique<std::array<char, 4096>>()).get();
    live[address] = {current, is_pinned};
    return 0;
  }

  int remove(void* address) {
    EXPECT_EQ(capture, 0U) << "this would spoil the capture";
    EXPECT_TRUE(live.contains(address) && live[address].device == current) << "not this device's to free";
    live.erase(address);
    return 0;
  }

  void reset() {
    std::erase_if(live, [&](const auto& entry) { return entry.second.device == current; });
    pools = 0;
  }
} runtime;

struct stand_in {
  using status = int;
  using stream = void*;
  using event = void*;
  using pool = void*;
  using capture_mode = int;
  static constexpr const char* name = "stand-in";
  static constexpr status success = 0;
  static constexpr status out_of_memory = 2;
  static constexpr capture_mode relaxed_capture = 1;

  template <class T>
  static status give(T& place, std::type_identity_t<T> value) {
    place = value;
    return success;
  }

  static const char* describe(status) { return "refused"; }
  static status last_error() { return runtime.pending_error; }
  static void forget_error() { runtime.pending_error = 0; }
  static status count_devices(int& count) { return give(count, 2); }
  static status current_device(int& device) { return give(device, runtime.current); }
  static status set_device(int device) { return give(runtime.current, device); }
  static status wait(stream) { return success; }
  static status capture_of(stream, std::uint64_t& capture) { return give(capture, runtime.capture); }
  static status swap_capture_mode(capture_mode&) { return success; }
  static status ask(st::detail::device_facts& facts, int device) {
    return give(facts, {{}, true, device == 0});
  }
  static status create_pool(pool& created, int device) {
    ++runtime.pools;
    return device == 0 ? give(created, &runtime) : 801;
  }
  static status trim(pool) { return give(runtime.pool_is_fragmented, false); }
  static status allocate(void*& address, std::size_t, pool, stream) {
    EXPECT_EQ(runtime.pools, 1);
    return runtime.pool_is_fragmented ? out_of_memory : runtime.add(address, false);
  }
  static status allocate_in_graph(void*& address, std::size_t, stream) {
    return runtime.current == 0 ? runtime.add(address, false) : 801;
  }
  static status allocate_unordered(void*& address, std::size_t) { return runtime.add(address, false); }
  static status allocate_pinned(void*& address, std::size_t) { return runtime.add(address, true); }
  static status release(void* address, stream) {
    return runtime.current == 0 ? runtime.remove(address) : 801;
  }
  static status release_unordered(void* address) { return runtime.remove(address); }
  static status zero(void*, std::size_t, stream) { return success; }
  static status copy(void*, const void*, std::size_t, stream) { return success; }
  static bool identify(stream, std::uint64_t& id) { return give(id, 1) == success; }
  static bool graph_holds(stream, const void*) { return false; }
  static status record_new(event& marker, stream) {
    return runtime.capture == 0 ? give(marker, &runtime) : 900;
  }
  static status query(event) { return success; }
  static status destroy(event) { return success; }
  static void unbind(st::detail::texture_binding) { --runtime.bound_textures; }

  static st::detail::pointer_facts locate(const void* address) {
    const auto found = runtime.live.find(address);
    if (found == runtime.live.end()) return {};
    return {true, found->second.is_pinned,
            found->second.is_pinned || found->second.device == runtime.current};
  }
};

class StreamMemory : public testing::Test {
 protected:
  void SetUp() override { runtime.current = 0; }

  /// The pinned memory that a waiting call would use.
  void* mailbox() const {
    void* used = nullptr;
    int result = 0;
    memory.fetch(&result, sizeof(result), [&](void* address) { used = address; });
    return used;
  }

  st::detail::stream_memory<stand_in> memory;
};

TEST_F(StreamMemory, NeedsNoPools) {
  runtime.current = 1;
  const void* address = memory.allocate(8).get();
  EXPECT_NE(address, nullptr);
  EXPECT_FALSE(runtime.live.contains(address));
  EXPECT_TRUE(memory.standing_workspace(1'024));
  memory.trim();

  runtime.capture = 5;
  address = memory.allocate(8).get();
  runtime.capture = 0;
  memory.trim();
  EXPECT_TRUE(runtime.live.contains(address)) << "the graph may be replayed";
}

TEST_F(StreamMemory, StartsAfreshAfterAReset) {
  auto from_before = memory.allocate(8);
  mailbox();
  memory.standing_workspace(1'024);
  runtime.reset();
  EXPECT_TRUE(runtime.live.contains(memory.standing_workspace(1'024).get()));
  EXPECT_TRUE(runtime.live.contains(mailbox()));
  EXPECT_TRUE(memory.allocate(8));
  from_before = {};
}

TEST_F(StreamMemory, RefusesAnotherDevicesMemory) {
  const auto on_first = memory.allocate(8);
  EXPECT_TRUE(memory.reaches(on_first.get()));
  runtime.current = 1;
  EXPECT_FALSE(memory.reaches(on_first.get()));
  EXPECT_TRUE(memory.reaches(&runtime));
}

TEST_F(StreamMemory, TrimsAFragmentedPoolAndTriesAgain) {
  runtime.pool_is_fragmented = true;
  EXPECT_TRUE(memory.allocate(8));
}

TEST_F(StreamMemory, FreesOnTheDeviceThatAllocated) {
  auto on_first = memory.allocate(8);
  const void* const address = on_first.get();
  runtime.current = 1;
  on_first = {};
  EXPECT_FALSE(runtime.live.contains(address));
  EXPECT_EQ(runtime.current, 1);
}

TEST_F(StreamMemory, FreesAfterACaptureWhatWasLetGoDuringIt) {
  auto from_before = memory.allocate(8);
  const void* const address = from_before.get();
  auto texture = memory.own({&runtime});
  runtime.bound_textures = 1;
  runtime.capture = 5;
  from_before = texture = {};
  EXPECT_TRUE(runtime.live.contains(address));
  EXPECT_EQ(runtime.bound_textures, 1);
  runtime.capture = 0;
  memory.wait();
  EXPECT_FALSE(runtime.live.contains(address));
  EXPECT_EQ(runtime.bound_textures, 0);
}

TEST_F(StreamMemory, LeavesTheUsersErrorPending) {
  runtime.pending_error = 101;
  runtime.pool_is_fragmented = true;
  EXPECT_TRUE(memory.allocate(8));
  EXPECT_EQ(std::exchange(runtime.pending_error, 0), 101);
}

}  // namespace
}  // namespace tests
