// A texture binding with an owner.
#pragma once

#include <cstdint>
#include <utility>

#include <seethru/backend/executor.hpp>
#include <seethru/backend/owned_memory.hpp>
#include <seethru/iterator/texture_cache.hpp>

namespace seethru {

/// Reads `size` elements at `pointer` through the texture cache. It may be destroyed while calls that use it
/// are queued on its executor.
template <detail::plain_bytes T>
class texture {
 public:
  using value_type = T;
  using iterator = texture_cache_iterator<T>;

  texture() = default;

  /// Naming the back end keeps this apart from the same constructor in a file with other flags.
  template <executor Executor, class Backend = typename Executor::backend_type>
  texture(const Executor& ex, const T* pointer, integer auto size) : size_(detail::to_index(size)) {
    detail::require(0 <= size_ && size_ <= INT64_MAX / static_cast<index_t>(sizeof(T)),
                    "texture: the size is negative or too large", ": it is ", size_);
    first_.bind_texture(pointer, size_ * sizeof(T));
    const auto binding = detail::source_of(first_).origin.binding;
    binding_ = backend_of(ex).own(binding);
  }

  texture(const texture&) = delete;
  texture& operator=(const texture&) = delete;
  texture(texture&& other) noexcept { *this = std::move(other); }
  texture& operator=(texture&& other) noexcept {
    binding_ = std::move(other.binding_);
    first_ = std::exchange(other.first_, {});
    size_ = std::exchange(other.size_, 0);
    return *this;
  }
  ~texture() = default;

  index_t size() const { return size_; }
  iterator begin() const { return first_; }
  iterator end() const { return first_ + size_; }

 private:
  detail::owned_memory binding_;
  iterator first_;
  index_t size_ = 0;
};

}  // namespace seethru
