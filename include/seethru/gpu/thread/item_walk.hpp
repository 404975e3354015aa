// From a small running number to a place in a tile. Every thread does this several times a tile, so it must
// cost very little.
#pragma once

#include <cstdint>

#include <seethru/platform/intrinsics.hpp>
#include <seethru/program/program.hpp>

namespace seethru::detail {

/// Counts in a mixed radix, to at most 2^16. It needs no remainders: each digit's quotient is multiplied by
/// what its step adds to a full lap of the digit below.
template <int Count, int MostDigits>
class item_walk {
 public:
  /// Adds a slower digit, with `radix` values: at least 2.
  SEETHRU_PLANNING void add(index_t radix, const offsets<Count>& step) {
    digits_[length_++] = {step.after(lap_, -1),
                          static_cast<std::uint32_t>((index_t{UINT32_MAX} / items_) + 1)};
    lap_ = offsets<Count>{}.after(step, radix);
    items_ *= static_cast<int>(radix);
  }

  SEETHRU_INLINE offsets<Count> after(offsets<Count> at, int item) const {
    const auto number = static_cast<std::uint32_t>(item);
    at.advance(digits_[0].carry, number);
    SEETHRU_UNROLL
    for (int k = 1; k < MostDigits; ++k) {
      if (k > 1 && k >= length_) break;  // a digit that is not there adds nothing
      at.advance(digits_[k].carry, multiply_high(number, digits_[k].inverse));
    }
    return at;
  }

 private:
  struct digit {
    offsets<Count> carry;
    std::uint32_t inverse;  ///< 2^32 over the count of items in all faster digits, rounded up.
  };

  array<digit, MostDigits> digits_{};
  offsets<Count> lap_{};
  int length_ = 0;
  int items_ = 1;
};

}  // namespace seethru::detail
