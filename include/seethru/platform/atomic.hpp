// Relaxed atomic operations on numbers, with one spelling for every back end.
#pragma once

#include <seethru/platform/intrinsics.hpp>

#if SEETHRU_HAS_SYCL
#include <sycl/sycl.hpp>
#endif

namespace seethru::detail {

template <class T>
concept atomic_number =
    std::is_arithmetic_v<T> && std::same_as<T, std::remove_cv_t<T>> && (sizeof(T) == 4 || sizeof(T) == 8);

/// The types that CUDA's and HIP's functions take for a `T`'s bits, and for its value.
// NOLINTBEGIN(google-runtime-int)
template <class T>
using atomic_bits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
template <class T>
using atomic_integer = std::conditional_t<std::is_signed_v<T>,
                                          std::conditional_t<sizeof(T) == 4, int, long long>, atomic_bits<T>>;
// NOLINTEND(google-runtime-int)

template <class To, class From>
SEETHRU_INLINE To with_bits_of(From from) {
  To to = 0;
  detail::copy_bytes(&to, &from, sizeof(to));
  return to;
}

#if SEETHRU_HAS_SYCL
template <class T>
using relaxed_ref = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;
#endif

template <class T>
SEETHRU_INLINE T load_atomically(T& x) {
#if SEETHRU_NVIDIA_PASS
  return const_cast<volatile T&>(x);
#elif SEETHRU_HAS_SYCL
  return detail::with_bits_of<T>(relaxed_ref<atomic_bits<T>>(reinterpret_cast<atomic_bits<T>&>(x)).load());
#else
  T value = 0;
  __atomic_load(&x, &value, __ATOMIC_RELAXED);
  return value;
#endif
}

/// Stores `desired` if `x` has the bits of `expected`, and returns what it had.
template <class T>
SEETHRU_INLINE T exchange_if_same(T& x, T expected, T desired) {
#if SEETHRU_DEVICE_PASS || SEETHRU_HAS_SYCL
  using bits = atomic_bits<T>;
  auto seen = detail::with_bits_of<bits>(expected);
#if SEETHRU_HAS_SYCL
  relaxed_ref<bits>(reinterpret_cast<bits&>(x))
      .compare_exchange_strong(seen, detail::with_bits_of<bits>(desired));
#else
  seen = atomicCAS(reinterpret_cast<bits*>(&x), seen, detail::with_bits_of<bits>(desired));
#endif
  return detail::with_bits_of<T>(seen);
#else
  __atomic_compare_exchange(&x, &expected, &desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
#endif
}

/// Replaces `x` by `next(x)`, and returns what it had. It compares bits, since a NaN never equals itself.
template <class T, class Next>
SEETHRU_INLINE T update_atomically(T& x, const Next& next) {
  const auto bits_of = [](T value) { return detail::with_bits_of<atomic_bits<T>>(value); };
  for (T old = detail::load_atomically(x);;) {
    const T desired = next(old);
    if (bits_of(desired) == bits_of(old)) return old;
    const T seen = detail::exchange_if_same(x, old, desired);
    if (bits_of(seen) == bits_of(old)) return old;
    old = seen;
  }
}

template <class T>
SEETHRU_INLINE T add_atomically(T& x, T amount) {
#if SEETHRU_DEVICE_PASS || SEETHRU_HAS_SYCL
  using added = std::conditional_t<std::integral<T>, atomic_bits<T>, T>;
#if SEETHRU_HAS_SYCL
  return static_cast<T>(
      relaxed_ref<added>(reinterpret_cast<added&>(x)).fetch_add(static_cast<added>(amount)));
#else
  return static_cast<T>(atomicAdd(reinterpret_cast<added*>(&x), static_cast<added>(amount)));
#endif
#else
  if constexpr (std::integral<T>) {
    return __atomic_fetch_add(&x, amount, __ATOMIC_RELAXED);
  } else {
    return detail::update_atomically(x, [=](T old) { return old + amount; });
  }
#endif
}

/// The same for global memory, without the old value. In a kernel that has a fence, nvcc would ask for that
/// even though it is not used, which costs a fifth of the speed.
template <class T>
SEETHRU_INLINE void add_without_reply(T& x, T amount) {
#if SEETHRU_NVIDIA_PASS
  const auto place = __cvta_generic_to_global(&x);
  if constexpr (std::same_as<T, float>) {
    asm volatile("red.global.add.f32 [%0], %1;" ::"l"(place), "f"(amount) : "memory");
  } else if constexpr (std::same_as<T, double>) {
    asm volatile("red.global.add.f64 [%0], %1;" ::"l"(place), "d"(amount) : "memory");
  } else if constexpr (sizeof(T) == 4) {
    asm volatile("red.global.add.u32 [%0], %1;" ::"l"(place), "r"(amount) : "memory");
  } else {
    asm volatile("red.global.add.u64 [%0], %1;" ::"l"(place), "l"(amount) : "memory");
  }
#else
  detail::add_atomically(x, amount);
#endif
}

template <bool Max, class T>
SEETHRU_INLINE T keep_extreme_atomically(T& x, T offer) {
#if SEETHRU_NVIDIA_PASS
  if constexpr (std::integral<T>) {
    auto* const place = reinterpret_cast<atomic_integer<T>*>(&x);
    const auto same = static_cast<atomic_integer<T>>(offer);
    return static_cast<T>(Max ? atomicMax(place, same) : atomicMin(place, same));
  } else
#endif
  {
    return detail::update_atomically(x, [=](T old) {
      const bool is_nan = old != old;  // NOLINT(misc-redundant-expression)
      return is_nan || (Max ? offer <= old : offer >= old) ? old : offer;
    });
  }
}

template <class From, class To>
concept converts_by_cast = requires(const From& from) { static_cast<To>(from); };

namespace no_adl {

/// Each of these converts its other arguments to the type of `x`, and returns the value that `x` had. They
/// order no other access. Integers wrap.
template <atomic_number T, converts_by_cast<T> Amount>
SEETHRU_INLINE T atomic_add(T& x, const Amount& amount) {
  return detail::add_atomically(x, static_cast<T>(amount));
}

/// A NaN wins.
template <atomic_number T, converts_by_cast<T> Offer>
SEETHRU_INLINE T atomic_min(T& x, const Offer& offer) {
  return detail::keep_extreme_atomically<false>(x, static_cast<T>(offer));
}

template <atomic_number T, converts_by_cast<T> Offer>
SEETHRU_INLINE T atomic_max(T& x, const Offer& offer) {
  return detail::keep_extreme_atomically<true>(x, static_cast<T>(offer));
}

/// Stores `desired` if `x` has the bits of `expected`.
template <atomic_number T, converts_by_cast<T> Expected, converts_by_cast<T> Desired>
SEETHRU_INLINE T atomic_compare_exchange(T& x, const Expected& expected, const Desired& desired) {
  return detail::exchange_if_same(x, static_cast<T>(expected), static_cast<T>(desired));
}

}  // namespace no_adl
}  // namespace seethru::detail
