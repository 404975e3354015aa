// Shared ownership of an address. It stands in for `std::shared_ptr`, whose header takes longer to compile
// than a third of the library.
#pragma once

#include <cstddef>
#include <new>
#include <utility>

#include <seethru/platform/error.hpp>

namespace seethru::detail {

class owned_memory {  // NOLINT(*-special-member-functions): one assignment serves both
 public:
  owned_memory() = default;
  /// The last owner calls `release()`.
  template <class Release>
  owned_memory(void* address, const Release& release) : address_(static_cast<std::byte*>(address)) {
    owners_ = new (std::nothrow) releasing<Release>(release);
    if (owners_ != nullptr) return;
    release();
    fail("out of memory on the host");
  }
  owned_memory(const owned_memory& other) : address_(other.address_), owners_(other.owners_) {
    if (owners_ != nullptr) __atomic_add_fetch(&owners_->count, 1, __ATOMIC_RELAXED);
  }
  owned_memory(owned_memory&& other) noexcept
      : address_(std::exchange(other.address_, nullptr)), owners_(std::exchange(other.owners_, nullptr)) {}
  owned_memory& operator=(owned_memory other) noexcept {
    std::swap(address_, other.address_);
    std::swap(owners_, other.owners_);
    return *this;
  }
  ~owned_memory() {
    if (owners_ != nullptr) leave(owners_);
  }

  std::byte* get() const { return address_; }
  bool is_shared() const {
    return owners_ != nullptr && __atomic_load_n(&owners_->count, __ATOMIC_ACQUIRE) > 1;
  }
  explicit operator bool() const { return address_ != nullptr; }

 private:
  // NOLINTBEGIN(*-special-member-functions): they are never copied
  struct owners {
    long count = 1;
    virtual ~owners() = default;
  };
  template <class Release>
  struct releasing final : owners {
    Release release;
    explicit releasing(const Release& how) : release(how) {}
    ~releasing() override { release(); }  // NOLINT(*-exception-escape): a release reports no errors
  };
  // NOLINTEND(*-special-member-functions)

  SEETHRU_PLANNING static void leave(owners* all) {
    if (__atomic_sub_fetch(&all->count, 1, __ATOMIC_ACQ_REL) == 0) delete all;
  }

  std::byte* address_ = nullptr;
  owners* owners_ = nullptr;
};

}  // namespace seethru::detail
