// What an executor is: a cheap handle round a back end, which the algorithms reach through `backend_of`.
//
// Every back end has these, each ordered with the executor's other calls:
//
//   resource                  the caller's allocator, if there is one; `try_allocate` prefers it
//   allocate(bytes)           aligned to 256 bytes; null if there is not enough. Its last owner may go while
//                             queued calls still use it
//   copy(to, from, bytes)     between host and device in any direction; the host waits before it uses either
//   fetch(host, bytes, launch)  calls `launch(address)`, waits, and brings what it wrote there to the host
//   wait(), zero(address, bytes)
//   reaches(address)          false only where the device is known not to
//   own(texture_binding)      an owner, after which it is unbound once the queued calls are done
//
// A GPU's also has:
//
//   limits(), blocks_at_once<Kernel>(shared_bytes), standing_workspace(bytes)
//   launch(kernel, blocks, shared_bytes), which runs `kernel(block)` on every thread
//   argument_bytes            the largest kernel that `launch` takes
//   blocks_always_progress    a block that has started runs on while another spins; if that is not known at
//                             compile time, `blocks_progress()` says
//
// A kernel has `resident_blocks`, the fewest that should fit on a processor, which bounds its registers. Its
// `block` is a `thread_block` (gpu/thread/lanes.hpp).
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include <seethru/backend/resource.hpp>
#include <seethru/tuning/kernels.hpp>
#include <seethru/tuning/plans.hpp>

namespace seethru {

namespace detail {

/// AMD and SYCL count a launch's threads in 32 bits, so a larger grid goes in several launches.
inline constexpr index_t blocks_per_launch = index_t{1} << 22;

struct gpu_limits {
  static constexpr int large_blocks = 3;  ///< That fit on a processor with `large_shared_bytes` each.

  int processors = 1;
  int block_size = preferred_block_size;  ///< A power of two.
  int narrowest_warp = 32;
  int shared_bytes = 0;
  int large_shared_bytes = 0;  ///< For a kernel that asks `blocks_at_once` first.
  int most_shared_bytes = 0;   ///< The same, where only two blocks need fit.
  const plan_tuning* tuning = &generic_plans;
  bool starts_blocks_in_order = false;  ///< If so, a block may wait for those with lower numbers.

  bool operator==(const gpu_limits&) const = default;
};

/// `State` is the same under all compiler flags, so that files can pass executors to each other. Its
/// `backend` is not, and the members are templates of that, so that each file's own flags decide what they
/// do.
template <class State>
class executor_base {
 public:
  using backend_type = typename State::backend;
  using state_type = State;
  static constexpr const char* name = backend_type::name;

  /// Whether there is a device to run on. Never throws.
  template <class Backend = backend_type>
  static bool available() {
    return Backend::available();
  }
  template <class Backend = backend_type>
  auto device_name() const {
    return Backend(state_).device_name();
  }

  /// Returns when every earlier call has finished, and throws if one faulted.
  template <class Backend = backend_type>
  void wait() const {
    Backend(state_).wait();
  }

  /// Waits, then hands the unused part of the memory pool back to the system.
  template <class Backend = backend_type>
  void trim() const {
    Backend(state_).trim();
  }

  template <std::derived_from<executor_base> Executor, class Backend = backend_type>
  friend Backend backend_of(const Executor& executor) {
    return Backend(static_cast<const executor_base&>(executor).state_);
  }

 protected:
  executor_base() = default;
  explicit executor_base(const State& state) : state_(state) {}

  const State& state() const { return state_; }

  template <class Executor>
  static Executor drawing_on(Executor copy, resource_ref resource) {
    static_cast<executor_base&>(copy).state_.resource = resource;
    return copy;
  }

 private:
  State state_;
};

}  // namespace detail

template <class T>
concept executor = std::is_base_of_v<detail::executor_base<typename T::state_type>, T>;

}  // namespace seethru
