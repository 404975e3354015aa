// A warp's results for one round, in shared memory: lanes put neighbours there, and others take them.
#pragma once

#include <seethru/gpu/thread/lanes.hpp>
#include <seethru/tuning/kernels.hpp>

namespace seethru::detail {

/// Of shared memory for each thread. It is 0 where a vector's results are too large to exchange.
template <class T, int VectorSize>
inline constexpr int exchange_bytes = VectorSize * sizeof(T) <= kernel_tuning::exchange_bytes
                                          ? static_cast<int>(16 * ceil_div(VectorSize * sizeof(T), 16))
                                          : 0;

/// `shared` is the warp's own. A warp barrier must come between setting and reading.
template <class T>
class warp_exchange {
 public:
  SEETHRU_DEVICE explicit warp_exchange(void* shared) : elements_(static_cast<raw<T>*>(shared)) {}

  SEETHRU_DEVICE const T& operator[](int k) const { return *reinterpret_cast<const T*>(place(k)); }
  SEETHRU_DEVICE void set(int k, const T& value) const { ::new (static_cast<void*>(place(k))) T(value); }

 private:
  /// Places are swizzled within each 32, so that lanes a power of two apart meet in no bank.
  SEETHRU_DEVICE raw<T>* place(int k) const {
    const auto bits = static_cast<unsigned>(k);
    return elements_ + (bits ^ (bits / 32));
  }

  raw<T>* elements_;
};

}  // namespace seethru::detail
