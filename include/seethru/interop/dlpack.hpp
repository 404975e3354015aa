// Views of DLPack tensors, as NumPy, PyTorch, JAX and CuPy export them. It needs <dlpack/dlpack.h>, 1.0 or
// newer.
#pragma once

#include <dlpack/dlpack.h>

#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>

#include <seethru/platform/half.hpp>
#include <seethru/view/make.hpp>

namespace seethru {
namespace detail {

template <class T>
concept complex_number = std::floating_point<typename T::value_type> && requires(T z) { z.imag(); } &&
                         sizeof(T) == 2 * sizeof(typename T::value_type);

template <class T>
concept dlpack_number = built_in_arithmetic<T> || half_precision<T> || complex_number<T>;

template <class T>
constexpr DLDataType dlpack_type() {
  DLDataTypeCode code = kDLFloat;
  if (built_in_integer<T>) code = std::numeric_limits<T>::is_signed ? kDLInt : kDLUInt;
  if (std::same_as<T, bool>) code = kDLBool;
  if (brain_float<T>) code = kDLBfloat;
  if (complex_number<T>) code = kDLComplex;
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * sizeof(T)), 1};
}

/// As NumPy names it.
inline std::string name_of(DLDataType type) {
  constexpr const char* families[] = {"int", "uint", "float", "handle", "bfloat", "complex"};
  std::string name = "bool";
  if (type.code < kDLBool) name = sentence(families[type.code], type.bits);
  if (type.code > kDLBool) name = sentence("a type of code ", type.code, " and ", type.bits, " bits");
  return type.lanes == 1 ? name : sentence(name, "x", type.lanes);
}

}  // namespace detail

/// A view of the tensor's memory, which must outlive it. A lower rank gets leading extents of 1. Make `T`
/// const to read only.
template <class T, int Rank>
  requires detail::dlpack_number<std::remove_const_t<T>>
strided_view<T, Rank> from_dlpack(const DLTensor& tensor) {
  constexpr DLDataType wanted = detail::dlpack_type<std::remove_const_t<T>>();
  if (const DLDataType type = tensor.dtype;
      type.code != wanted.code || type.bits != wanted.bits || type.lanes != 1)
    detail::fail("from_dlpack: the tensor's type is ", detail::name_of(type), ", but must be ",
                 detail::name_of(wanted));
  if (tensor.ndim < 0 || tensor.ndim > Rank)
    detail::fail("from_dlpack: the tensor's rank is ", tensor.ndim, ", but must be at most ", Rank);

  const int padding = Rank - tensor.ndim;
  shape<Rank> extents;
  for (int k = 0; k < Rank; ++k) extents[k] = k < padding ? 1 : tensor.shape[k - padding];
  strides<Rank> steps = detail::row_major(detail::checked(extents));
  for (int k = padding; k < Rank && tensor.strides != nullptr; ++k) steps[k] = tensor.strides[k - padding];

  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(tensor.data) + tensor.byte_offset;
  if (address % alignof(T) != 0 && detail::product_of(extents) > 0)
    detail::fail("from_dlpack: the tensor's data is not aligned to ", alignof(T), " bytes");
  return seethru::view(reinterpret_cast<T*>(address), extents, steps);  // NOLINT(performance-no-int-to-ptr)
}

/// These leave the tensor's owner as it is, and never call its deleter.
template <class T, int Rank>
  requires detail::dlpack_number<std::remove_const_t<T>>
strided_view<T, Rank> from_dlpack(const DLManagedTensor& tensor) {
  return seethru::from_dlpack<T, Rank>(tensor.dl_tensor);
}

/// Only this form knows whether the tensor is read-only.
template <class T, int Rank>
  requires detail::dlpack_number<std::remove_const_t<T>>
strided_view<T, Rank> from_dlpack(const DLManagedTensorVersioned& tensor) {
  if (tensor.version.major != DLPACK_MAJOR_VERSION) {
    detail::fail("from_dlpack: the tensor's DLPack version is ", tensor.version.major, ", but must be ",
                 DLPACK_MAJOR_VERSION);
  }
  if (!std::is_const_v<T> && (tensor.flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0)
    detail::fail("from_dlpack: the tensor is read-only, so it cannot be an output; make T const to read it");
  return seethru::from_dlpack<T, Rank>(tensor.dl_tensor);
}

template <class T, int Rank, class Tensor>
  requires requires(const Tensor& tensor) { seethru::from_dlpack<T, Rank>(tensor); }
strided_view<T, Rank> from_dlpack(const Tensor* tensor) {
  if (tensor == nullptr) detail::fail("from_dlpack: the pointer to the tensor is null");
  return seethru::from_dlpack<T, Rank>(*tensor);
}

}  // namespace seethru
