// The little that host threads need of each other. `<atomic>` and `<mutex>` would add a tenth to a file's
// build time.
#pragma once

#include <sched.h>

#include <seethru/platform/config.hpp>

namespace seethru::detail {

/// Returns the count before.
inline index_t count_up(index_t& counter) { return __atomic_fetch_add(&counter, 1, __ATOMIC_RELAXED); }

/// For waits that are short and rare.
class thread_flag {
 public:
  void raise() { __atomic_store_n(&is_up_, true, __ATOMIC_RELEASE); }
  void await() const {
    while (!__atomic_load_n(&is_up_, __ATOMIC_ACQUIRE)) sched_yield();
  }

 private:
  bool is_up_ = false;
};

/// Holds a flag while it lives.
class thread_lock {  // NOLINT(*-special-member-functions): it is never moved
 public:
  explicit thread_lock(bool& is_held) : is_held_(&is_held) {
    while (__atomic_exchange_n(is_held_, true, __ATOMIC_ACQUIRE)) sched_yield();
  }
  thread_lock(const thread_lock&) = delete;
  ~thread_lock() { __atomic_store_n(is_held_, false, __ATOMIC_RELEASE); }

 private:
  bool* is_held_;
};

}  // namespace seethru::detail
