// What the library says about its own work.
#include <cstdlib>

#include "support/device.hpp"

namespace tests {
namespace {

/// Runs its statement in a new process, since the environment is read once.
class TraceDeathTest : public needs_device {
 protected:
  void SetUp() override {
    setenv("SEETHRU_TRACE", "1", 1);  // NOLINT(concurrency-mt-unsafe)
    needs_device::SetUp();
  }
  void TearDown() override { unsetenv("SEETHRU_TRACE"); }  // NOLINT(concurrency-mt-unsafe)

  [[noreturn]] static void sum_and_exit(index_t stride) {
    st::buffer<std::uint8_t> bytes(device(), 3 * 4'321);
    st::reduce(device(), st::view(bytes.data(), st::shape{4'321}, st::strides{stride}));
    std::_Exit(0);
  }
};

TEST_F(TraceDeathTest, PrintsOneLineWithTheKernelAndShape) {
  EXPECT_EXIT(sum_and_exit(1), testing::ExitedWithCode(0),
              "^[^\n]*reduce[^\n]*kernel=[^\n]*4321[^\n]*width=[^\n]*\n$");
}

TEST_F(TraceDeathTest, SaysWhyAFasterPathWasNotTaken) {
  EXPECT_EXIT(sum_and_exit(3), testing::ExitedWithCode(0), "stride");
}

}  // namespace
}  // namespace tests
