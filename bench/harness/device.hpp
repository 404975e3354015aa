// The device, driven directly through its vendor's runtime. Making data, checking results and timing share
// no code with the library, so a fault there cannot hide itself, and peers need none of its headers. The one
// exception is `atomic_add`, which makes the right answers of sums by index; the library's tests check it.
//
// Each back end defines BENCH_FN, bench::half and, in bench::device:
//   backend, name(), is_gpu()       what is being measured
//   queue()                         the stream or queue that all work goes to (not on the CPU)
//   allocate(bytes)                 shared ownership of memory aligned to at least 256 bytes
//   copy(to, from, bytes)           enqueues a copy within the device
//   read(to_host, from, bytes)      waits, and copies to the host
//   write(to, from_host, bytes)     copies from the host, and waits
//   for_each_index(n, f)            enqueues f(i) for each i in [0, n), in any order
//   seconds(work)                   the time from an idle device until what `work` enqueues is done
#pragma once

#if defined(__CUDACC__) || defined(__HIP__)
#include "harness/device_gpu.hpp"
#elif defined(SYCL_LANGUAGE_VERSION)
#include "harness/device_sycl.hpp"
#else
#include "harness/device_cpu.hpp"
#endif
