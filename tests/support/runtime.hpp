// The CUDA or HIP runtime, which differ here only by their prefix.
#pragma once

#include <stdexcept>

#include "device.hpp"

#if SEETHRU_DEFAULT_CUDA
#define GPU(name) cuda##name
#elif SEETHRU_DEFAULT_HIP
#define GPU(name) hip##name
#endif

namespace tests {

#ifdef GPU
inline void check(GPU(Error_t) status) {
  if (status != GPU(Success)) throw std::runtime_error(GPU(GetErrorString)(status));
}

/// An executor that waits for no other, where the back end has such a thing.
class own_executor : public st::default_executor {
 public:
  own_executor() : st::default_executor(new_stream()) {}
  own_executor(const own_executor&) = delete;
  own_executor& operator=(const own_executor&) = delete;
  ~own_executor() { static_cast<void>(GPU(StreamDestroy)(stream())); }

 private:
  static GPU(Stream_t) new_stream() {
    GPU(Stream_t) made = nullptr;
    check(GPU(StreamCreateWithFlags)(&made, GPU(StreamNonBlocking)));
    return made;
  }
};
#else
using own_executor = st::default_executor;
#endif

}  // namespace tests
