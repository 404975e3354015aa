// What CUB's spellings share. No file in this folder includes seethru.
//
// Each job is written through Thrust's iterators, as is usual, and then unwrapped by hand in whichever ways
// might be faster. The unwrapped spellings take liberties that ours cannot: they read arrays as wide words,
// which needs aligned pointers and round sizes, and they fix strides at compile time.
#pragma once

#include <thrust/iterator/zip_iterator.h>
#include <cuda/std/array>
#include <cuda/std/functional>
#include <cuda/std/tuple>

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "flat/jobs.hpp"
#include "harness/registry.hpp"

namespace bench::flat::peer {

template <class Operands, class Prepare>
void add_usual(const char* description, Prepare prepare) {
  add_spelling<Operands>(column::cccl_iterators, description, prepare);
}

template <class Operands, class Prepare>
void add_unwrapped(const char* description, Prepare prepare) {
  add_spelling<Operands>(column::cccl_best, description, prepare);
}

// Makes a launcher of one of CUB's two-phase calls, with its scratch allocated once.
template <class Call>
launcher with_scratch(Call call) {
  std::size_t needed = 0;
  device::check(call(nullptr, needed));
  const auto scratch = device::allocate(std::max<std::size_t>(needed, 1));
  return [=] {
    std::size_t bytes = needed;
    device::check(call(scratch.get(), bytes));
  };
}

// `call(job, scratch, bytes)` is such a call.
template <class Operands, class Call>
void add_two_phase(const char* description, Call call) {
  add_usual<Operands>(description, [=](const Operands& job) {
    return with_scratch([=](void* scratch, std::size_t& bytes) { return call(job, scratch, bytes); });
  });
}

// Turns a function of two arguments into a function of a zip iterator's element.
template <class F>
struct on_pair {
  F f;

  template <class Pair>
  BENCH_FN auto operator()(const Pair& pair) const {
    return f(thrust::get<0>(pair), thrust::get<1>(pair));
  }
};

// A word is a wide integer type that carries several elements, its lanes, in one access.
template <class T, class Word>
inline constexpr int lane_count = sizeof(Word) / sizeof(T);

template <class T, class Word>
using lanes = cuda::std::array<T, lane_count<T, Word>>;

template <class Word, class T>
const Word* as_words(const T* array) {
  return reinterpret_cast<const Word*>(array);
}

template <class Word, class T>
Word* as_words(T* array) {
  return reinterpret_cast<Word*>(array);
}

template <class T, class Word>
BENCH_FN lanes<T, Word> unpack(Word word) {
  lanes<T, Word> elements;
  memcpy(static_cast<void*>(&elements), &word, sizeof(Word));
  return elements;
}

template <class Word, class T, std::size_t N>
BENCH_FN Word pack(cuda::std::array<T, N> elements) {
  static_assert(sizeof(elements) == sizeof(Word));
  Word word;
  memcpy(&word, static_cast<const void*>(&elements), sizeof(Word));
  return word;
}

}  // namespace bench::flat::peer
