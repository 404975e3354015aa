// The part of the standard library that kernels may use. NVRTC has no standard headers, so there `std` means
// libcu++ inside our namespace.
#pragma once

// IWYU pragma: begin_exports
#ifdef __CUDACC_RTC__
#include <cuda/std/array>
#include <cuda/std/concepts>
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/iterator>
#include <cuda/std/limits>
#include <cuda/std/ranges>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>
#include <cuda/std/utility>

#define SEETHRU_STD cuda::std

namespace seethru {
namespace std = ::cuda::std;
}
#else
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <new>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

// For specialisations, which stand outside our namespace.
#define SEETHRU_STD std
#endif
// IWYU pragma: end_exports
