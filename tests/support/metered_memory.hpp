// A memory resource that counts what it lends, and can be made to refuse.
#pragma once

#include <map>
#include <new>

#include "device.hpp"

namespace tests {

class metered_memory {
 public:
  index_t held = 0;
  index_t most = 0;
  int refusal = -1;  ///< Allocations until one fails.

  /// Its memory comes from `ex`, and so is ordered on that stream.
  explicit metered_memory(const st::default_executor& ex = device()) : ex_(ex) {}

  st::default_executor executor() { return ex_.with_memory(*this); }

  void* allocate(std::size_t bytes, std::size_t /*alignment*/) {
    if (refusal-- == 0) throw std::bad_alloc();
    most = std::max(most, held += static_cast<index_t>(bytes));
    st::buffer<std::byte> memory(ex_, bytes);
    void* const address = memory.data();
    lent_.emplace(address, std::move(memory));
    return address;
  }

  void deallocate(void* address, std::size_t bytes, std::size_t /*alignment*/) {
    EXPECT_EQ(lent_.at(address).size(), static_cast<index_t>(bytes));
    held -= static_cast<index_t>(bytes);
    lent_.erase(address);
  }

 private:
  st::default_executor ex_;
  std::map<void*, st::buffer<std::byte>> lent_;
};

}  // namespace tests
