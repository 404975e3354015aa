// Division by a value known only at run time, as one multiplication and a shift.
#pragma once

#include <seethru/platform/intrinsics.hpp>

namespace seethru::detail {

/// Exact for dividends and divisors below 2^(bits - 1), by Granlund and Montgomery's round-up method.
template <std::unsigned_integral Word>
class divisor {
  static constexpr unsigned bits = 8 * sizeof(Word);

 public:
  divisor() = default;

  /// A divisor of 0 acts as 1: an empty axis has no positions to divide.
  SEETHRU_FN constexpr explicit divisor(index_t value)
      : value_(value > 0 ? static_cast<Word>(value) : 1), magic_(0) {
    while ((Word{1} << shift_) < value_) ++shift_;
    if ((Word{1} << shift_) == value_) {
      magic_ = Word{1} << (bits - 1);
      return;
    }
    // floor(2^(bits - 1 + shift) / value) + 1. Not every device has a wider type, so kernels use long
    // division.
#if defined(__SIZEOF_INT128__) && !SEETHRU_DEVICE_PASS
    magic_ = static_cast<Word>((__uint128_t{1} << (bits - 1 + shift_)) / value_);
#else
    Word remainder = Word{1} << shift_;
    for (unsigned bit = 0; bit < bits; ++bit, remainder *= 2) {
      magic_ = (magic_ * 2) + (remainder >= value_ ? 1 : 0);
      if (remainder >= value_) remainder -= value_;
    }
#endif
    ++magic_;
  }

  SEETHRU_INLINE constexpr Word value() const { return value_; }
  SEETHRU_INLINE constexpr Word quotient(Word dividend) const {
    return multiply_high(static_cast<Word>(dividend * 2), magic_) >> shift_;
  }

  /// The same in fewer instructions, where the divisor is below 2^31 too.
  SEETHRU_INLINE constexpr std::uint32_t narrow_quotient(std::uint32_t dividend) const
    requires(bits == 64)
  {
    return multiply_high(dividend * 2, static_cast<std::uint32_t>(magic_ >> 32U) + 1) >> shift_;
  }

  /// Returns the remainder, and leaves the quotient in `dividend`.
  SEETHRU_INLINE constexpr Word split(Word& dividend) const {
    const Word whole = dividend;
    dividend = quotient(whole);
    return whole - (dividend * value_);
  }

 private:
  Word value_ = 1;
  Word magic_ = (Word{1} << (bits - 1)) + 1;
  unsigned shift_ = 0;
};

}  // namespace seethru::detail
