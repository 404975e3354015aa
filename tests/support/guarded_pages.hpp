// Host memory between two pages that fault at any access. CUDA and HIP devices reach it too.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <system_error>

#include "runtime.hpp"

namespace tests {

class guarded_pages {
 public:
  /// At least `bytes` usable bytes, all zero.
  explicit guarded_pages(std::size_t bytes) : usable_((bytes / page_ + 1) * page_) {
    void* mapping = mmap(nullptr, usable_ + 2 * page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
    first_ = static_cast<std::byte*>(mapping) + page_;
    if (mprotect(first_, usable_, PROT_READ | PROT_WRITE) != 0) {
      throw std::system_error(errno, std::generic_category(), "mprotect");
    }
#ifdef GPU
    check(GPU(HostRegister)(first_, usable_, GPU(HostRegisterMapped)));
#endif
  }
  guarded_pages(const guarded_pages&) = delete;
  guarded_pages& operator=(const guarded_pages&) = delete;
  ~guarded_pages() {
#ifdef GPU
    static_cast<void>(GPU(HostUnregister)(first_));
#endif
    munmap(first_ - page_, usable_ + 2 * page_);
  }

  /// Room for `n` elements that touches the guard after them, or else the guard before.
  template <class T>
  T* place(std::ptrdiff_t n, bool at_end) const {
    return reinterpret_cast<T*>(at_end ? first_ + usable_ - n * sizeof(T) : first_);
  }

 private:
  std::size_t page_ = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  std::size_t usable_;
  std::byte* first_ = nullptr;
};

}  // namespace tests
