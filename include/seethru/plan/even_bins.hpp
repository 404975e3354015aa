// Finds a value's bin among even ones on [low, high). Each kind gives the bin's number, or -1 outside.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include <seethru/platform/error.hpp>
#include <seethru/platform/half.hpp>
#include <seethru/platform/intrinsics.hpp>
#include <seethru/view/shape.hpp>

namespace seethru::detail {

/// A standard integer type that holds every `T`.
template <std::integral T>
using widest_t = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;

/// Exact: `(x - low) * bins / (high - low)`, by a reciprocal with twice the bits of the span, rounded up.
template <std::integral T>
class integer_bins {
  using word = std::uint64_t;

 public:
  template <std::integral Low, std::integral High>
  integer_bins(Low low, High high, index_t bins) : low_(static_cast<word>(low)) {
    const widest_t<Low> from = low;
    const widest_t<High> to = high;
    require(std::cmp_less(from, to), "histogram: low must be less than high", ": they are ", from, " and ",
            to);
    const word span = static_cast<word>(to) - low_;
    require(std::cmp_greater_equal(from, 0) || std::cmp_less(to, 0) || span > static_cast<word>(to),
            "histogram: high - low must be below 2^64");

    const widest_t<T> least = std::numeric_limits<T>::lowest();
    const widest_t<T> most = std::numeric_limits<T>::max();
    if (std::cmp_less_equal(from, most) && std::cmp_greater(to, least)) {
      first_ = std::cmp_less(from, least) ? static_cast<T>(least) : static_cast<T>(from);
      last_ = std::cmp_greater(to, most) ? static_cast<T>(most) : static_cast<T>(to - 1);
    }

    is_narrow_ = span <= word{1} << 32U;
    whole_ = static_cast<word>(bins) / span;
    word rest = static_cast<word>(bins) % span;
    upper_ = next_digit(rest, span);
    if (!is_narrow_) lower_ = next_digit(rest, span);
    if (rest != 0 && (is_narrow_ || ++lower_ == 0)) ++upper_;
  }

  SEETHRU_INLINE index_t operator()(T x) const {
    if (x < first_ || last_ < x) return -1;
    const word past = static_cast<word>(x) - low_;
    if (is_narrow_) {
      const word small = static_cast<std::uint32_t>(past);
      return static_cast<index_t>((small * whole_) + multiply_high(small, upper_));
    }
    const word middle = past * upper_;
    const word carry = middle + multiply_high(past, lower_) < middle ? 1 : 0;
    return static_cast<index_t>((past * whole_) + multiply_high(past, upper_) + carry);
  }

 private:
  /// The next 64 bits of a long division.
  static word next_digit(word& rest, word span) {
    const __uint128_t dividend = static_cast<__uint128_t>(rest) << 64U;
    const auto digit = static_cast<word>(dividend / span);
    rest = 0 - (digit * span);
    return digit;
  }

  T first_ = 1;
  T last_ = 0;
  bool is_narrow_;
  word low_;
  word whole_;
  word upper_;
  word lower_ = 0;
};

/// The same formula. Only the two differences are rounded, so long as `Real` counts the bins exactly.
template <std::floating_point Real>
class real_bins {
 public:
  real_bins(Real low, Real high, index_t bins)
      : low_(low), high_(high), bins_(static_cast<Real>(bins)), last_(bins - 1) {
    require(low < high && std::isfinite(low) && std::isfinite(high),
            "histogram: low must be less than high, and both finite", ": they are ", low, " and ", high);
    if (!std::isfinite((high - low) * bins_)) shrink_ = static_cast<Real>(0x1p-66);
    span_ = (high * shrink_) - (low * shrink_);
  }

  template <class T>
  SEETHRU_INLINE index_t operator()(const T& element) const {
    const auto x = static_cast<Real>(static_cast<working_t<T>>(element));
    if (!(low_ <= x && x < high_)) return -1;
    const Real past = (x * shrink_) - (low_ * shrink_);
    const Real product = past * bins_;
    const Real guess = std::floor(product / span_);
    const Real remainder = std::fma(-guess, span_, product) + std::fma(past, bins_, -product);
    const index_t bin = static_cast<index_t>(guess) + (remainder >= span_ ? 1 : 0) - (remainder < 0 ? 1 : 0);
    return smaller(bin, last_);
  }

 private:
  Real low_;
  Real high_;
  Real bins_;
  Real shrink_ = 1;  ///< A power of two that keeps the products finite.
  Real span_;
  index_t last_;
};

/// Bytes are counted by value, and only those totals are put in bins.
template <class T>
inline constexpr bool is_counted_by_value = std::integral<T> && sizeof(T) == 1 && !std::same_as<T, bool>;

template <class T>
concept binnable = std::is_arithmetic_v<working_t<T>>;

template <class T, class Low, class High>
auto even_bins(const Low& low, const High& high, index_t bins) {
  if constexpr (std::integral<T> && std::integral<Low> && std::integral<High>) {
    return integer_bins<T>(low, high, bins);
  } else {
    using least = std::conditional_t<std::integral<T> && (sizeof(T) > 1), double, float>;
    using real = std::common_type_t<least, working_t<T>, working_t<Low>, working_t<High>>;
    return real_bins<real>(static_cast<real>(static_cast<working_t<Low>>(low)),
                           static_cast<real>(static_cast<working_t<High>>(high)), bins);
  }
}

}  // namespace seethru::detail
