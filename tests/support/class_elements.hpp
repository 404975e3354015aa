// Elements that are classes, as users and other libraries write them.
#pragma once

#include "checks.hpp"

namespace tests {

/// Assigning a number sets the grey, and keeps the alpha.
struct pixel {
  std::uint8_t grey;
  std::uint8_t alpha;

  SEETHRU_FN pixel& operator=(int value) {
    grey = static_cast<std::uint8_t>(value);
    return *this;
  }
};

/// Even its copy assignment keeps a part.
struct labelled {
  int value = 0;
  int label = 0;

  labelled() = default;
  SEETHRU_FN labelled(int given, int name) : value(given), label(name) {}
  labelled(const labelled&) = default;
  ~labelled() = default;
  SEETHRU_FN labelled& operator=(const labelled& other) {  // NOLINT(*-self-assignment, cert-oop54-cpp)
    value = other.value;
    return *this;
  }
};

/// A 16-bit float with explicit conversions and no operators, as the 8-bit ones have.
class short_float {
 public:
  short_float() = default;
  SEETHRU_FN explicit short_float(float value)
      : bits_(static_cast<std::uint16_t>(__builtin_bit_cast(std::uint32_t, value) >> 16U)) {}
  SEETHRU_FN explicit operator float() const {
    return __builtin_bit_cast(float, std::uint32_t{bits_} << 16U);
  }

 private:
  std::uint16_t bits_;
};

/// A quantity, which is divided by plain numbers only.
class metres {
 public:
  metres() = default;
  SEETHRU_FN explicit metres(float value) : value_(value) {}
  SEETHRU_FN float count() const { return value_; }
  SEETHRU_FN metres operator+(metres other) const { return metres(value_ + other.value_); }
  SEETHRU_FN metres operator/(index_t parts) const { return metres(value_ / static_cast<float>(parts)); }
  SEETHRU_FN bool operator<(metres other) const { return value_ < other.value_; }
  SEETHRU_FN bool operator==(metres other) const { return value_ == other.value_; }

 private:
  float value_;
};

}  // namespace tests
