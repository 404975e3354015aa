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
//   blocks_always_progress    a block that has started runs on while another spins; else ask
//   blocks_progress()
//
// A kernel has `resident_blocks`, the fewest that should fit on a processor, which bounds its registers.
// A warp is a power of two of consecutive threads, at most 64. The kernel's `block` has:
//
//   thread(), size(), index(), warp_size(), barrier(), shared()
//   shuffle(word, lane), ballot(vote), warp_barrier()    the whole warp must come here
//   start_copy(shared, global), finish_copies()
//   take_ticket(counter), acquire()               these order other memory
//   set_shared(word, bits), add_shared(counter, amount), add_global(counter, amount)    atomic, and do not
//   post(slot, word), peek(slot, word)            a zeroed slot takes one word; peek says if it has come
//   pause()                                       between one peek and the next
#pragma once

#include <cstddef>
#include <type_traits>

#include <seethru/backend/resource.hpp>

namespace seethru {

namespace detail {

inline constexpr int preferred_block_size = 256;
/// AMD and SYCL count a launch's threads in 32 bits, so a larger grid goes in several launches.
inline constexpr index_t blocks_per_launch = index_t{1} << 22;

struct gpu_limits {
  int processors = 1;
  int block_size = preferred_block_size;  ///< A power of two.
  int narrowest_warp = 32;
  int shared_bytes = 0;
  int large_shared_bytes = 0;  ///< For a kernel that asks `blocks_at_once` first. Three such blocks may fit.
  std::size_t argument_bytes = 4096;

  bool operator==(const gpu_limits&) const = default;
};

template <class Backend>
class executor_base {
 public:
  using backend_type = Backend;
  static constexpr const char* name = Backend::name;

  /// Whether there is a device to run on. Never throws.
  static bool available() { return Backend::available(); }
  auto device_name() const { return backend_.device_name(); }
  /// Returns when every earlier call has finished, and throws if one faulted.
  void wait() const { backend_.wait(); }
  /// Waits, then hands the unused part of the memory pool back to the system.
  void trim() const { backend_.trim(); }

  friend const Backend& backend_of(const executor_base& executor) { return executor.backend_; }

 protected:
  executor_base() = default;
  explicit executor_base(const Backend& backend) : backend_(backend) {}

  template <class Executor>
  static Executor drawing_on(Executor copy, resource_ref resource) {
    static_cast<executor_base&>(copy).backend_.resource = resource;
    return copy;
  }

 private:
  Backend backend_;
};

}  // namespace detail

template <class T>
concept executor = std::is_base_of_v<detail::executor_base<typename T::backend_type>, T>;

}  // namespace seethru
