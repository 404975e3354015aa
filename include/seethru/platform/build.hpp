// Keeps apart the code of files that are built with different flags.
//
// A linker keeps one copy of each inline function, so a file built without OpenMP could otherwise take the
// threads from every other. Code that depends on a flag stands in an inline namespace named after it. Public
// types stay outside, so that such files can still pass executors, buffers and views to each other.
#pragma once

#include <seethru/platform/config.hpp>

// For code that asserts. Kernels are named after it, so it must be the same in the host's and device's
// passes.
#ifdef NDEBUG
#define SEETHRU_CHECKS no_assertions
#else
#define SEETHRU_CHECKS with_assertions
#endif

#if SEETHRU_HAS_HIP
#define SEETHRU_RUNTIME hip
#elif SEETHRU_HAS_CUDA
#define SEETHRU_RUNTIME cuda
#elif SEETHRU_HAS_SYCL
#define SEETHRU_RUNTIME sycl
#else
#define SEETHRU_RUNTIME host
#endif

#ifdef _OPENMP
#define SEETHRU_THREADS openmp
#else
#define SEETHRU_THREADS serial
#endif

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) || defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
#define SEETHRU_DEFAULT_STREAM per_thread
#else
#define SEETHRU_DEFAULT_STREAM legacy
#endif

#define SEETHRU_PASTE_FLAGS(a, b, c, d) a##_##b##_##c##_##d
#define SEETHRU_JOIN_FLAGS(a, b, c, d) SEETHRU_PASTE_FLAGS(a, b, c, d)

// For the back ends and the public algorithms. All between them is a template of its back end.
#define SEETHRU_BUILD \
  SEETHRU_JOIN_FLAGS(SEETHRU_RUNTIME, SEETHRU_THREADS, SEETHRU_DEFAULT_STREAM, SEETHRU_CHECKS)
