// Registers seethru's spellings of a job. Only the files that hold those spellings include the library.
#pragma once

#include <seethru/seethru.hpp>

#include <type_traits>

#include "harness/device.hpp"
#include "harness/registry.hpp"

namespace bench {

namespace st = seethru;
using executor = st::default_executor;

static_assert(std::is_same_v<half, st::half>);

inline executor make_executor() {
#if SEETHRU_DEFAULT_CPU
  return executor();
#else
  return executor(device::queue());
#endif
}

// A spelling either does the job, and is timed whole, or prepares something and returns the launcher.
template <class Operands, class Result>
auto preparing(Result (*spell)(executor, const Operands&)) {
  return [=](const Operands& job) -> launcher {
    const executor ex = make_executor();
    if constexpr (std::is_void_v<Result>) {
      return [=] { spell(ex, job); };
    } else {
      return spell(ex, job);
    }
  };
}

template <class Operands, class Result = void>
void add_misaligned(Result (*views)(executor, const Operands&)) {
  add_spelling<Operands>(column::misaligned, "views of misaligned arrays", preparing(views));
}

// A job with a spelling through iterators also runs on misaligned arrays.
template <class Operands, class Result = void>
void add(Result (*views)(executor, const Operands&),
         Result (*iterators)(executor, const Operands&) = nullptr) {
  add_spelling<Operands>(column::view, "views", preparing(views));
  if (iterators == nullptr) return;
  add_spelling<Operands>(column::iterators, "iterator factories", preparing(iterators));
  add_misaligned(views);
}

// Both columns from one spelling.
template <class Operands>
void add_with_misaligned(void (*views)(executor, const Operands&)) {
  add(views);
  add_misaligned(views);
}

// Turns a function of two arguments into a function of a zip iterator's element.
template <class F>
struct on_pair {
  F f;

  template <class Pair>
  SEETHRU_FN auto operator()(const Pair& pair) const {
    return f(st::get<0>(pair), st::get<1>(pair));
  }
};

// The iterator spelling of a job that reads one plain array: the least that goes through a factory.
template <class T>
auto through_iterator(const T* array, index_t n) {
  return st::view(st::make_transform_iterator(array, st::identity{}), n);
}

}  // namespace bench
