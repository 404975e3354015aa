// What dlpack_test.py calls. Each function returns null, or the message of an error.
#include <seethru/interop/dlpack.hpp>
#include <seethru/seethru.hpp>

#include <complex>

#include "message_of.hpp"

namespace st = seethru;

// NOLINTBEGIN(misc-use-internal-linkage)
extern "C" const char* widen(const DLManagedTensorVersioned* in, const DLManagedTensorVersioned* out) {
  return message_of([&] {
    st::copy(st::cpu_executor{}, st::from_dlpack<const float, 4>(in), st::from_dlpack<double, 4>(out));
  });
}

/// Reads a tensor of the older kind, after moving part of its address into its byte offset, and dropping its
/// strides.
extern "C" const char* read_after_offset(const DLManagedTensor* in, int* second) {
  DLTensor tensor = in->dl_tensor;
  tensor.data = static_cast<char*>(tensor.data) - 24;
  tensor.byte_offset += 24;
  tensor.strides = nullptr;
  return message_of([&] { *second = st::from_dlpack<const int, 2>(tensor)(1, 0); });
}

extern "C" const char* check_types(const DLManagedTensorVersioned* flags,
                                   const DLManagedTensorVersioned* halves,
                                   const DLManagedTensorVersioned* complex,
                                   const DLManagedTensorVersioned* bytes) {
  return message_of([&] {
    st::from_dlpack<bool, 1>(flags);
    st::from_dlpack<st::half, 1>(halves);
    st::from_dlpack<std::complex<double>, 1>(complex);
    st::from_dlpack<std::uint8_t, 1>(bytes);
  });
}
// NOLINTEND(misc-use-internal-linkage)
