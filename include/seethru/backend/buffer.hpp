// Memory on an executor's device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <seethru/backend/scratch.hpp>
#include <seethru/meta/reference.hpp>

namespace seethru {

/// Owns uninitialised elements. It may be destroyed while calls that use it are queued on its executor.
template <detail::plain_bytes T>
class buffer {
  static_assert(alignof(T) <= detail::allocation_alignment,
                "seethru: a buffer's elements may need at most 256-byte alignment");

 public:
  using value_type = T;

  buffer() = default;

  /// Naming the back end keeps this apart from the same constructor in a file with other flags.
  template <executor Executor, class Backend = typename Executor::backend_type>
  buffer(const Executor& ex, integer auto size) : size_(detail::to_index(size)) {
    detail::require(0 <= size_ && size_ <= INT64_MAX / static_cast<index_t>(sizeof(T)),
                    "buffer: the size is negative or too large", ": it is ", size_, " elements of ",
                    sizeof(T), " bytes");
    if (size_ == 0) return;
    memory_ = detail::try_allocate(backend_of(ex), size_ * sizeof(T));
    detail::require(static_cast<bool>(memory_), "buffer: out of memory", " on ", ex.name, ", for ", size_,
                    " elements of ", sizeof(T), " bytes");
  }

  buffer(const buffer&) = delete;
  buffer& operator=(const buffer&) = delete;
  buffer(buffer&& other) noexcept : memory_(std::move(other.memory_)), size_(std::exchange(other.size_, 0)) {}
  buffer& operator=(buffer&& other) noexcept {
    memory_ = std::move(other.memory_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }
  ~buffer() = default;

  index_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return reinterpret_cast<T*>(memory_.get()); }
  const T* data() const { return reinterpret_cast<const T*>(memory_.get()); }
  T* begin() { return data(); }
  const T* begin() const { return data(); }
  T* end() { return data() + size_; }
  const T* end() const { return data() + size_; }
  /// For code that can reach the memory: the host, on the CPU executor.
  T& operator[](integer auto i) { return data()[i]; }
  const T& operator[](integer auto i) const { return data()[i]; }

 private:
  detail::owned_memory memory_;
  index_t size_ = 0;
};

}  // namespace seethru
