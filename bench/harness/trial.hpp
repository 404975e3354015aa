// The memory of one job, and what its outputs must hold after a run.
#pragma once

#include <any>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/device.hpp"

namespace bench {

// What an output holds before a checked run: one pattern in every byte.
template <class T>
struct poison {
  BENCH_FN T operator()(index_t /*position*/) const {
    T value{};
    for (std::size_t k = 0; k < sizeof(T); ++k) reinterpret_cast<unsigned char*>(&value)[k] = 0xe5;
    return value;
  }
};

template <class T>
BENCH_FN bool same_bytes(const T& a, const T& b) {
  for (std::size_t k = 0; k < sizeof(T); ++k)
    if (reinterpret_cast<const char*>(&a)[k] != reinterpret_cast<const char*>(&b)[k]) return false;
  return true;
}

// Function objects, since nvcc's wrapper of a lambda crashes when two files instantiate the same one.
template <class T, class Values>
struct store_element {
  T* array;
  Values values;
  BENCH_FN void operator()(index_t i) const { array[i] = static_cast<T>(values(i)); }
};

template <class T, class Values>
struct check_element {
  const T* array;
  Values expected;
  index_t* wrong;
  BENCH_FN void operator()(index_t i) const {
    if (!same_bytes(array[i], static_cast<T>(expected(i)))) *wrong = i;  // Any one of them will do.
  }
};

template <class T, class Step>
struct following {
  const T* array;
  Step step;
  BENCH_FN T operator()(index_t i) const { return static_cast<T>(step(array, i)); }
};

// An element itself if it is near enough to the expected value, and otherwise that value.
template <class T, class Values>
struct nearly {
  const T* array;
  Values expected;
  float tolerance;
  float floor;
  BENCH_FN T operator()(index_t i) const {
    const float wanted = expected(i);
    const bool is_near =
        fabsf(static_cast<float>(array[i]) - wanted) <= tolerance * fmaxf(fabsf(wanted), floor);
    return is_near ? array[i] : static_cast<T>(wanted);
  }
};

template <class T, class Values>
void generate(T* array, index_t n, Values values) {
  device::for_each_index(n, store_element<T, Values>{array, values});
}

template <class T>
T read_one(const T* element) {
  T value{};
  device::read(&value, element, sizeof(T));
  return value;
}

// Throws unless array[i] is expected(i) throughout.
template <class T, class Values>
void require_elements(const T* array, index_t n, Values expected, const std::string& what) {
  const auto memory = device::allocate(sizeof(index_t));
  auto* const wrong = static_cast<index_t*>(memory.get());
  generate(wrong, 1, poison<index_t>{});  // negative
  device::for_each_index(n, check_element<T, Values>{array, expected, wrong});
  if (const index_t position = read_one(wrong); position >= 0)
    throw std::runtime_error(what + " is wrong at element " + std::to_string(position));
}

inline void require_near(double found, double expected, double tolerance) {
  if (!(std::abs(found - expected) <= tolerance * std::abs(expected)))
    throw std::runtime_error("the result is " + std::to_string(found) + ", not " + std::to_string(expected));
}

enum class layout : std::uint8_t {
  aligned,
  misaligned,  // The k-th array starts k elements past alignment, counting from 1.
};

// A job's set-up asks a trial for each operand, giving values as functions of the position.
class trial {
 public:
  // Frees all operands, for a new set-up of the same job.
  void restart(layout new_layout) {
    layout_ = new_layout;
    arrays_ = 0;
    bytes_moved_ = 0;
    resets_.clear();
    checks_.clear();
    memory_.clear();
  }

  template <class T, class Values>
  const T* input(index_t n, Values values) {
    T* const array = allocate_array<T>(n);
    generate(array, n, values);
    return array;
  }

  // An input of which the job reads only `read` elements.
  template <class T, class Values>
  const T* input(index_t n, Values values, index_t read) {
    bytes_moved_ -= (n - read) * index_t{sizeof(T)};
    return input<T>(n, values);
  }

  // An array that starts as poison, and must end as `expected`.
  template <class T, class Values>
  T* output(index_t n, Values expected) {
    return watched(allocate_array<T>(n), n, poison<T>{}, expected);
  }

  // The same, to within `tolerance` times the larger of each expected value and `floor`.
  template <class T, class Values>
  T* output_near(index_t n, Values expected, float tolerance, float floor = 0) {
    T* const array = allocate_array<T>(n);
    return watched(array, n, poison<T>{}, nearly<T, Values>{array, expected, tolerance, floor});
  }

  // An output in which element i must be `step(the output, i)`, as in a scan.
  template <class T, class Step>
  T* recurrence(index_t n, Step step) {
    T* const array = allocate_array<T>(n);
    return watched(array, n, poison<T>{}, following<T, Step>{array, step});
  }

  // An array that is read and written. One run must turn `before` into `after`.
  template <class T, class Before, class After>
  T* in_place(index_t n, Before before, After after) {
    bytes_moved_ += n * index_t{sizeof(T)};
    return watched(allocate_array<T>(n), n, before, after);
  }

  // One number on the device, within a relative tolerance of `expected`.
  template <class T>
  T* result(double expected, double tolerance = 0) {
    T* const number = allocate<T>(1);
    resets_.emplace_back([=] { generate(number, 1, poison<T>{}); });
    checks_.emplace_back([=] { require_near(static_cast<double>(read_one(number)), expected, tolerance); });
    return number;
  }

  // One object on the device, exactly `expected`.
  template <class T>
  T* exact_result(T expected) {
    T* const object = allocate<T>(1);
    resets_.emplace_back([=] { generate(object, 1, poison<T>{}); });
    checks_.emplace_back([=] {
      if (!(read_one(object) == expected)) throw std::runtime_error("the result is wrong");
    });
    return object;
  }

  // The same as result(), on the host.
  float* host_result(double expected, double tolerance) {
    const auto number = std::make_shared<float>();
    resets_.emplace_back([=] { *number = std::numeric_limits<float>::quiet_NaN(); });
    checks_.emplace_back([=] { require_near(static_cast<double>(*number), expected, tolerance); });
    return number.get();
  }

  // The job's one right answer. It is the same in every layout, so `compute` is called only once.
  template <class Compute>
  auto answer(Compute compute) {
    if (!answer_.has_value()) answer_ = compute();
    return std::any_cast<decltype(compute())>(answer_);
  }

  // Resets the outputs, runs `work` once, and throws if any is wrong.
  void verify(const std::function<void()>& work) const {
    reset();
    work();
    for (const auto& check : checks_) check();
  }

  void reset() const {
    for (const auto& reset_output : resets_) reset_output();
  }

  // Memory that is no operand of the job.
  template <class T>
  T* allocate(index_t n) {
    memory_.push_back(device::allocate(static_cast<std::size_t>(n) * sizeof(T)));
    return static_cast<T*>(memory_.back().get());
  }

  // Each input read once, and each output written once.
  [[nodiscard]] index_t bytes_moved() const { return bytes_moved_; }

 private:
  // Elements on each side of an output that must stay poisoned. A multiple of 256 keeps the alignment.
  static constexpr index_t margin = 512;

  template <class T>
  T* allocate_array(index_t n) {
    const index_t lead = margin + (layout_ == layout::misaligned ? ++arrays_ : 0);
    bytes_moved_ += n * index_t{sizeof(T)};
    return allocate<T>(lead + n + margin) + lead;
  }

  template <class T, class Before, class After>
  T* watched(T* array, index_t n, Before before, After after) {
    resets_.emplace_back([=] {
      generate(array - margin, margin, poison<T>{});
      generate(array, n, before);
      generate(array + n, margin, poison<T>{});
    });
    checks_.emplace_back([=] {
      require_elements(array - margin, margin, poison<T>{}, "the margin before an output");
      require_elements(array, n, after, "an output");
      require_elements(array + n, margin, poison<T>{}, "the margin after an output");
    });
    return array;
  }

  layout layout_ = layout::aligned;
  index_t arrays_ = 0;
  index_t bytes_moved_ = 0;
  std::any answer_;
  std::vector<std::shared_ptr<void>> memory_;
  std::vector<std::function<void()>> resets_;
  std::vector<std::function<void()>> checks_;
};

}  // namespace bench
