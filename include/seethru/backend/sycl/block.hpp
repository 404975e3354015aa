// A work-group as a block, and the one SYCL kernel.
#pragma once

#include <sycl/sycl.hpp>

#include <cstdint>
#include <type_traits>

#include <seethru/backend/executor.hpp>
#include <seethru/platform/intrinsics.hpp>

namespace seethru::detail {

struct sycl_block {
  static constexpr int own_bytes = 16;  ///< Of the local memory, before the kernel's.

  sycl::nd_item<1> item;
  index_t first_block;
  unsigned char* local_memory;

  /// Counted by sub-group, since SYCL does not promise that one holds consecutive work-items.
  SEETHRU_DEVICE int thread() const {
    const sycl::sub_group warp = item.get_sub_group();
    return (static_cast<int>(warp.get_group_linear_id()) * warp_size()) +
           static_cast<int>(warp.get_local_linear_id());
  }
  SEETHRU_DEVICE int size() const { return static_cast<int>(item.get_local_range(0)); }
  SEETHRU_DEVICE index_t index() const { return first_block + static_cast<index_t>(item.get_group(0)); }
  SEETHRU_DEVICE int warp_size() const {
    return static_cast<int>(item.get_sub_group().get_max_local_range()[0]);
  }
  SEETHRU_DEVICE void barrier() const { sycl::group_barrier(item.get_group()); }
  /// On DPC++'s CPU device `any_of_group` leaves the stack misaligned, and a later shuffle then crashes.
  SEETHRU_DEVICE bool barrier_or(bool vote) const {
    auto* const votes = reinterpret_cast<unsigned*>(local_memory);
    barrier();
    if (thread() == 0) *votes = 0;
    barrier();
    if (vote) set_shared(votes, 1);
    barrier();
    return *votes != 0;
  }
  SEETHRU_DEVICE void warp_barrier() const { sycl::group_barrier(item.get_sub_group()); }
  SEETHRU_DEVICE unsigned char* shared() const { return local_memory + own_bytes; }

  SEETHRU_DEVICE std::uint32_t shuffle(std::uint32_t word, int lane) const {
    return sycl::select_from_group(item.get_sub_group(), word, lane);
  }

  SEETHRU_DEVICE std::uint64_t ballot(bool vote) const {
    const sycl::sub_group warp = item.get_sub_group();
    return sycl::reduce_over_group(warp, std::uint64_t{vote ? 1U : 0U} << warp.get_local_linear_id(),
                                   sycl::bit_or<std::uint64_t>{});
  }

  SEETHRU_DEVICE static void start_copy(void* to, const void* from) {
    detail::copy_bytes(__builtin_assume_aligned(to, 16), __builtin_assume_aligned(from, 16), 16);
  }
  SEETHRU_DEVICE static void finish_copies() {}
  SEETHRU_DEVICE static void await_earlier_kernels() {}

  /// Every device has release fences, but not every one has release atomics.
  SEETHRU_DEVICE static unsigned take_ticket(unsigned* counter) {
    sycl::atomic_fence(sycl::memory_order::release, sycl::memory_scope::device);
    return add_global(counter, 1);
  }
  SEETHRU_DEVICE static void fence() {
    sycl::atomic_fence(sycl::memory_order::acq_rel, sycl::memory_scope::device);
  }

  SEETHRU_DEVICE static void set_shared(unsigned* word, unsigned bits) { in_local(*word).fetch_or(bits); }
  SEETHRU_DEVICE static void set_global(unsigned* word, unsigned bits) { in_global(*word).fetch_or(bits); }
  SEETHRU_DEVICE static unsigned add_shared(unsigned* counter, unsigned amount) {
    return in_local(*counter).fetch_add(amount);
  }
  SEETHRU_DEVICE static unsigned add_global(unsigned* counter, unsigned amount) {
    return in_global(*counter).fetch_add(amount);
  }

  SEETHRU_DEVICE static void store_relaxed(unsigned* word, unsigned value) { in_global(*word).store(value); }
  SEETHRU_DEVICE static unsigned load_relaxed(unsigned* word) { return in_global(*word).load(); }

  /// In halves, each with a flag, since not every device has 64-bit atomics.
  SEETHRU_DEVICE static void post(std::uint64_t* slot, std::uint32_t word) {
    auto* const halves = reinterpret_cast<unsigned*>(slot);
    in_global(halves[0]).store(word | 1U);
    in_global(halves[1]).store(word | 2U);
  }
  SEETHRU_DEVICE static bool peek(std::uint64_t* slot, std::uint32_t& word) {
    auto* const halves = reinterpret_cast<unsigned*>(slot);
    const unsigned upper = in_global(halves[0]).load();
    const unsigned lowest = in_global(halves[1]).load();
    word = (upper & ~1U) | (lowest & 1U);
    return upper != 0 && lowest != 0;
  }
  SEETHRU_DEVICE static void pause(int /*nanoseconds*/) {}

 private:
  using in_local = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                                    sycl::access::address_space::local_space>;
  using in_global = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                     sycl::access::address_space::global_space>;
};

#ifdef SEETHRU_SYCL_SUB_GROUP_SIZE
#define SEETHRU_SUB_GROUP [[sycl::reqd_sub_group_size(SEETHRU_SYCL_SUB_GROUP_SIZE)]]
#else
#define SEETHRU_SUB_GROUP
#endif

/// Vouches for a kernel's arguments, whose parts are all copied as bytes though some, like `std::pair`, are
/// not trivially copyable.
template <class Kernel>
struct copied_as_bytes {
  static_assert(
      std::is_trivially_destructible_v<Kernel>,
      "seethru: a function or value that owns memory cannot go to a GPU; capture pointers or views");
  Kernel kernel;
};

template <class Kernel>
struct run_kernel {
  copied_as_bytes<Kernel> arguments;
  index_t first_block;
  sycl::local_accessor<sycl::uint4> local_memory;

  SEETHRU_SUB_GROUP void operator()(sycl::nd_item<1> item) const {
    arguments.kernel(sycl_block{item, first_block, reinterpret_cast<unsigned char*>(&local_memory[0])});
  }
};

#undef SEETHRU_SUB_GROUP

}  // namespace seethru::detail

template <class Kernel>
struct sycl::is_device_copyable<seethru::detail::copied_as_bytes<Kernel>> : std::true_type {};
