// Which compiler is reading this, and the annotations that differ between compilers.
#pragma once

#include <seethru/platform/std.hpp>

// NVRTC compiles only kernels, and for most purposes is nvcc.
#ifdef __CUDACC_RTC__
#define SEETHRU_NVRTC 1
#else
#define SEETHRU_NVRTC 0
#endif
#if SEETHRU_NVRTC || (defined(__NVCC__) && defined(__CUDACC__))
#define SEETHRU_NVCC 1
#else
#define SEETHRU_NVCC 0
#endif

// The back ends that this compiler can build. HIP's NVIDIA platform has both CUDA and HIP.
#if defined(__CUDACC__) && !defined(__HIP__)
#define SEETHRU_HAS_CUDA 1
#else
#define SEETHRU_HAS_CUDA 0
#endif
#if defined(__HIP__) || (SEETHRU_HAS_CUDA && defined(__HIP_PLATFORM_NVIDIA__))
#define SEETHRU_HAS_HIP 1
#else
#define SEETHRU_HAS_HIP 0
#endif
// AdaptiveCpp defines SYCL_LANGUAGE_VERSION only in its header, which may not have been included yet.
#if defined(__ADAPTIVECPP__) || defined(__ACPP__) || defined(__HIPSYCL__)
#if SEETHRU_HAS_CUDA || SEETHRU_HAS_HIP || !__has_include(<sycl/sycl.hpp>)
#error "seethru: AdaptiveCpp needs its generic or OpenMP target, and its headers on the include path"
#endif
#define SEETHRU_HAS_SYCL 1
#elif defined(SYCL_LANGUAGE_VERSION)
#define SEETHRU_HAS_SYCL 1
#else
#define SEETHRU_HAS_SYCL 0
#endif

// The back end of `default_executor`: exactly one is 1.
#define SEETHRU_DEFAULT_HIP SEETHRU_HAS_HIP
#if SEETHRU_HAS_CUDA && !SEETHRU_HAS_HIP
#define SEETHRU_DEFAULT_CUDA 1
#else
#define SEETHRU_DEFAULT_CUDA 0
#endif
#define SEETHRU_DEFAULT_SYCL SEETHRU_HAS_SYCL
#if SEETHRU_HAS_CUDA || SEETHRU_HAS_HIP || SEETHRU_HAS_SYCL
#define SEETHRU_DEFAULT_CPU 0
#else
#define SEETHRU_DEFAULT_CPU 1
#endif

// The pass that is running: a GPU compiler reads each file once for the host and once for each device.
#if defined(__CUDA_ARCH__) && SEETHRU_HAS_CUDA
#define SEETHRU_NVIDIA_PASS 1
#else
#define SEETHRU_NVIDIA_PASS 0
#endif
#if defined(__HIP_DEVICE_COMPILE__) && defined(__HIP__)
#define SEETHRU_AMD_PASS 1
#else
#define SEETHRU_AMD_PASS 0
#endif
#if SEETHRU_NVIDIA_PASS || SEETHRU_AMD_PASS || defined(__SYCL_DEVICE_ONLY__)
#define SEETHRU_DEVICE_PASS 1
#else
#define SEETHRU_DEVICE_PASS 0
#endif

#if SEETHRU_NVCC && !SEETHRU_NVRTC && !defined(__CUDACC_RELAXED_CONSTEXPR__)
#define SEETHRU_STD_IS_HOST_ONLY 1
#else
#define SEETHRU_STD_IS_HOST_ONLY 0
#endif

#if SEETHRU_HAS_HIP
#include <hip/hip_runtime.h>
#endif

// SEETHRU_FN marks a function or lambda as callable on host and device. The library's own element code is
// also forced inline, since a fragment stays in registers only while no call takes its address.
#if SEETHRU_HAS_CUDA || SEETHRU_HAS_HIP
#define SEETHRU_FN __host__ __device__
#define SEETHRU_INLINE __host__ __device__ __forceinline__
#define SEETHRU_DEVICE __device__ __forceinline__
#elif SEETHRU_DEVICE_PASS
#define SEETHRU_FN
#define SEETHRU_INLINE __attribute__((always_inline)) inline
#define SEETHRU_DEVICE SEETHRU_INLINE
#else
#define SEETHRU_FN
#define SEETHRU_INLINE inline
#define SEETHRU_DEVICE inline
#endif

#define SEETHRU_NO_INLINE __attribute__((noinline))

// For host code that plans a call. Unrolling and vectorising its short loops took half of a file's build
// time. Pass objects that may be empty by value: behind a reference g++ takes them for uninitialised.
#if SEETHRU_NVRTC || (defined(__clang__) && SEETHRU_NVCC)
#define SEETHRU_PLANNING SEETHRU_NO_INLINE
#elif defined(__clang__)
#define SEETHRU_PLANNING SEETHRU_NO_INLINE __attribute__((minsize))
#else
#define SEETHRU_PLANNING SEETHRU_NO_INLINE __attribute__((optimize("O1")))
#endif

// Lets the next template call host-only code without a warning. In a kernel nvcc then drops such a call
// silently, so kernels reach users' code through `device_only` (call.hpp), which refuses it.
#if SEETHRU_NVCC
#define SEETHRU_ANY_CALLEE _Pragma("nv_exec_check_disable")
#else
#define SEETHRU_ANY_CALLEE
#endif

// Older HIP Clang needs deduction guides annotated; newer warns when they are.
#if defined(__HIP__) && __clang_major__ < 22
#define SEETHRU_GUIDE __host__ __device__
#else
#define SEETHRU_GUIDE
#endif

#if SEETHRU_DEVICE_PASS
#define SEETHRU_UNROLL _Pragma("unroll")
#define SEETHRU_UNROLL_BY_FOUR _Pragma("unroll 4")
#define SEETHRU_NO_UNROLL _Pragma("unroll 1")
#else
#define SEETHRU_UNROLL
#define SEETHRU_UNROLL_BY_FOUR
#define SEETHRU_NO_UNROLL
#endif

// For a CPU's loop of a few lanes, which g++ would unroll before it tries to vectorise it, and then fail to.
#if defined(__clang__) || SEETHRU_NVCC
#define SEETHRU_KEEP_LOOP
#else
#define SEETHRU_KEEP_LOOP _Pragma("GCC unroll 1")
#endif

namespace seethru {

/// Sizes, strides and positions.
using index_t = std::int64_t;

/// Holds public functions and no type, so that argument-dependent lookup never finds them in place of a
/// program's own.
namespace detail::no_adl {}
using namespace detail::no_adl;  // NOLINT(google-build-using-namespace)

}  // namespace seethru
