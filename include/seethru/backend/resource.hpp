// A caller's allocator, which takes the place of a back end's own.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include <seethru/backend/owned_memory.hpp>

namespace seethru {

/// Has `allocate` and `deallocate` as a `std::pmr::memory_resource` does.
template <class T>
concept memory_resource = requires(T& resource, void* address, std::size_t size) {
  { resource.allocate(size, size) } -> std::convertible_to<void*>;
  resource.deallocate(address, size, size);
};

namespace detail {

inline constexpr std::size_t allocation_alignment = 256;

/// Refers to a `memory_resource` of any type, or to none.
class resource_ref {
 public:
  resource_ref() = default;

  template <memory_resource Resource>
  explicit resource_ref(Resource& resource)
      : resource_(__builtin_addressof(resource)), allocate_(&allocate_from<Resource>) {}

  explicit operator bool() const { return resource_ != nullptr; }

  /// Null if the resource returns null. Whatever it throws becomes an `error`.
  owned_memory allocate(std::size_t bytes) const {
    // The standard library's pools align only sizes that are multiples of the alignment.
    return allocate_(resource_, bytes + (-bytes % allocation_alignment));
  }

 private:
  template <class Resource>
  SEETHRU_PLANNING static owned_memory allocate_from(const void* erased, std::size_t bytes) {
    auto* const resource = static_cast<Resource*>(const_cast<void*>(erased));  // NOLINT(*-const-cast)
    const auto allocate = [&]() -> void* { return resource->allocate(bytes, allocation_alignment); };
    void* const address = detail::attempt(allocate, [&](const char* cause) -> void* {
      fail("out of memory: the memory resource refused ", bytes, " bytes: ", cause);
    });
    if (address == nullptr) return {};

    // Memory goes back in destructors, from which nothing can be thrown.
    const owned_memory memory(address, [resource, address, bytes] {
      detail::attempt([&] { resource->deallocate(address, bytes, allocation_alignment); },
                      [](const char* /*cause*/) {});
    });
    require(reinterpret_cast<std::uintptr_t>(address) % allocation_alignment == 0,
            "the memory resource ignored the alignment that it was asked for", ": ", allocation_alignment,
            " bytes");
    return memory;
  }

  const void* resource_ = nullptr;
  owned_memory (*allocate_)(const void*, std::size_t) = nullptr;
};

}  // namespace detail
}  // namespace seethru
