// What the CPU's peers share. No file in this folder includes seethru.
//
// Peers add floats in double: one float a thread stops growing long before these jobs end.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "flat/jobs.hpp"
#include "harness/registry.hpp"
#include "nd/jobs.hpp"
#include "ordered/jobs.hpp"

namespace bench::cpu {

template <class Operands, class Spell>
void add_peer(column place, const char* description, Spell spell) {
  add_spelling<Operands>(place, description, [=](const Operands& job) { return [=] { spell(job); }; });
}

template <class T>
using total_t = std::conditional_t<std::is_integral_v<T>, T, double>;

struct best_so_far {
  index_t position;
  float value;

  static best_so_far better(best_so_far a, best_so_far b) { return b.value > a.value ? b : a; }
};

struct statistics {
  float minimum;
  float maximum;
  double sum;

  static statistics of(float x) { return {x, x, x}; }
  static statistics joined(statistics a, statistics b) {
    return {std::min(a.minimum, b.minimum), std::max(a.maximum, b.maximum), a.sum + b.sum};
  }
  void store(const flat::stats_f32& job) const {
    *job.minimum = minimum;
    *job.maximum = maximum;
    *job.sum = static_cast<float>(sum);
  }
};

}  // namespace bench::cpu
