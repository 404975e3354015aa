// Finds a value's bin among even ones on [low, high). Each kind gives the bin's number, or -1 outside. Where
// it `is_quick`, `quickly` gives the same in fewer instructions.
#pragma once

#include <cmath>

#include <seethru/platform/half.hpp>
#include <seethru/platform/intrinsics.hpp>
#include <seethru/view/shape.hpp>

namespace seethru::detail {

/// `a < b` by value, whatever their signs and widths.
template <built_in_integer A, built_in_integer B>
constexpr bool is_below(A a, B b) {
  const bool a_is_negative = std::numeric_limits<A>::is_signed && static_cast<__int128_t>(a) < 0;
  const bool b_is_negative = std::numeric_limits<B>::is_signed && static_cast<__int128_t>(b) < 0;
  return a_is_negative != b_is_negative ? a_is_negative
                                        : static_cast<__uint128_t>(a) < static_cast<__uint128_t>(b);
}

/// Exact: `(x - low) * bins / (high - low)`, by a reciprocal with twice the bits of the span, rounded up.
template <built_in_integer T>
class integer_bins {
  using word = std::uint64_t;
  static constexpr bool is_short = sizeof(T) <= 2;  ///< One word with 48 bits of fraction is then exact.

 public:
  template <built_in_integer Low, built_in_integer High>
  integer_bins(Low low, High high, index_t bins) : low_(static_cast<word>(low)) {
    require(detail::is_below(low, high), "histogram: low must be less than high", ": they are ", low, " and ",
            high);
    const __uint128_t whole_span = static_cast<__uint128_t>(high) - static_cast<__uint128_t>(low);
    require(whole_span <= UINT64_MAX && !(detail::is_below(low, 0) && detail::is_below(UINT64_MAX, high)),
            "histogram: high - low must be below 2^64");
    const auto span = static_cast<word>(whole_span);

    constexpr T least = std::numeric_limits<T>::lowest();
    constexpr T most = std::numeric_limits<T>::max();
    if (!detail::is_below(most, low) && detail::is_below(least, high)) {
      first_ = detail::is_below(low, least) ? least : static_cast<T>(low);
      last_ = detail::is_below(most, high) ? most : static_cast<T>(static_cast<__uint128_t>(high) - 1);
    }

    is_narrow_ = span <= word{1} << 32U;
    whole_ = static_cast<word>(bins) / span;
    word rest = static_cast<word>(bins) % span;
    upper_ = next_digit(rest, span);
    if (!is_narrow_) lower_ = next_digit(rest, span);
    if (rest != 0 && (is_narrow_ || ++lower_ == 0)) ++upper_;
    is_quick = is_narrow_ && (is_short ? first_ <= last_ && bins <= 1 << 16 : bins <= INT32_MAX);
    if (is_short && is_quick) {
      const auto fixed = [&](word past) {
        return static_cast<word>(((static_cast<__uint128_t>(past * bins) << 48U) + span - 1) / span);
      };
      short_step_ = fixed(1);
      short_start_ = fixed(static_cast<word>(first_) - low_);
    }
  }

  bool is_quick;

  SEETHRU_INLINE int quickly(T x) const {
    if constexpr (is_short) {
      const auto later = static_cast<std::uint32_t>(x - first_);
      const auto bin = static_cast<int>(((later * short_step_) + short_start_) >> 48U);
      return later <= static_cast<std::uint32_t>(last_ - first_) ? bin : -1;
    }
    const std::uint32_t past = static_cast<std::uint32_t>(x) - static_cast<std::uint32_t>(low_);
    const word high = (past * (upper_ >> 32U)) + multiply_high(past, static_cast<std::uint32_t>(upper_));
    const std::uint32_t bin =
        (past * static_cast<std::uint32_t>(whole_)) + static_cast<std::uint32_t>(high >> 32U);
    return x < first_ || last_ < x ? -1 : static_cast<int>(bin);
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
  word short_step_ = 0;
  word short_start_ = 0;
};

/// The same formula for elements of type `T`. Which of them lie inside is exact. Only the two differences are
/// rounded, so long as `Real` counts the bins exactly.
template <class T, std::floating_point Real>
class real_bins {
  /// Integers stay as they are, since a `Real` may not tell neighbours apart.
  using compared = std::conditional_t<built_in_integer<T>, T, Real>;
  using limits = std::numeric_limits<compared>;

 public:
  real_bins(long double low, long double high, index_t bins)
      : bins_(static_cast<Real>(bins)), last_bin_(bins - 1) {
    require(low < high && std::isfinite(low) && std::isfinite(high),
            "histogram: low must be less than high, and both finite", ": they are ", low, " and ", high);
    if (!std::isfinite(static_cast<Real>(high - low) * bins_)) shrink_ = static_cast<Real>(0x1p-66);
    span_ = static_cast<Real>((high * shrink_) - (low * shrink_));
    if constexpr (built_in_integer<T>) {
      find_integers(low, high);
    } else {
      anchor_ = first_ = rounded_up(low);
      last_ = std::nextafter(rounded_up(high), -limits::infinity());
    }
    low_past_anchor_ = static_cast<Real>((low - static_cast<long double>(anchor_)) * shrink_);
    is_quick = first_ <= last_ && bins <= 1 << 20 && shrink_ == 1 && span_ > static_cast<Real>(0x1p-60) &&
               span_ < static_cast<Real>(0x1p60);
    if (is_quick) scale_ = bins_ / span_;
  }

  bool is_quick;

  /// A product finds the nearest edge, and one test the side of it. There is no branch, so a CPU can
  /// vectorise it.
  SEETHRU_INLINE int quickly(const T& element) const {
    const auto x = static_cast<compared>(static_cast<working_t<T>>(element));
    const compared above_first = first_ <= x ? x : first_;
    const compared inside = above_first <= last_ ? above_first : last_;
    const Real past = past_anchor(inside, 1) - low_past_anchor_;
    const auto edge = static_cast<int>((past * scale_) + Real{0.5});
    const unsigned below = is_before(past, static_cast<Real>(edge)) ? 1 : 0;
    // As unsigned, it stays among the bins even if -ffast-math has let a NaN through.
    const unsigned bin = smaller(static_cast<unsigned>(edge) - below, static_cast<unsigned>(last_bin_));
    return static_cast<int>(bin) | (inside == x ? 0 : -1);
  }

  SEETHRU_INLINE index_t operator()(const T& element) const {
    const auto x = static_cast<compared>(static_cast<working_t<T>>(element));
    if (!(first_ <= x && x <= last_)) return -1;
    const Real past = past_anchor(x, shrink_) - low_past_anchor_;
    const Real guess = std::floor(past * bins_ / span_);
    const index_t bin =
        static_cast<index_t>(guess) + (is_before(past, guess + 1) ? 0 : 1) - (is_before(past, guess) ? 1 : 0);
    return smaller(bin, last_bin_);
  }

 private:
  /// Whether `past * bins < edge * span`, exactly: near the edge, neither term of the sum is rounded.
  SEETHRU_INLINE bool is_before(Real past, Real edge) const {
    const Real product = past * bins_;
    return std::fma(-edge, span_, product) + std::fma(past, bins_, -product) < 0;
  }

  static Real rounded_up(long double bound) {
    const auto nearest = static_cast<Real>(bound);
    return nearest < bound ? std::nextafter(nearest, limits::infinity()) : nearest;
  }

  void find_integers(long double low, long double high) {
    const auto least = static_cast<long double>(limits::lowest());
    const long double past_most = std::ldexp(1.0L, limits::digits);
    const long double first = std::fmax(std::ceil(low), least);
    const long double end = std::ceil(high);
    if (first >= std::fmin(end, past_most)) return;
    first_ = static_cast<T>(first);
    last_ = end >= past_most ? limits::max() : static_cast<T>(static_cast<T>(end) - 1);
    anchor_ = static_cast<T>(std::fmax(std::trunc(low), least));
  }

  SEETHRU_INLINE Real past_anchor(compared x, Real shrink) const {
    if constexpr (built_in_integer<T>) {
      using word = std::conditional_t<sizeof(T) <= 4, std::uint32_t, wrapping_integer_t<T>>;
      return static_cast<Real>(static_cast<word>(x) - static_cast<word>(anchor_)) * shrink;
    } else {
      return (x * shrink) - (anchor_ * shrink);
    }
  }

  compared first_ = 1;
  compared last_ = 0;
  compared anchor_ = 0;  ///< Beside `low`, and above no element inside. Differences from it lose no digits.
  Real low_past_anchor_;
  Real bins_;
  Real shrink_ = 1;  ///< A power of two that keeps the products finite.
  Real span_;
  Real scale_ = 0;
  index_t last_bin_;
};

template <class Bound>
long double exact_bound(const Bound& bound) {
  const auto value = static_cast<working_t<Bound>>(bound);
  const auto widened = static_cast<long double>(value);
  if constexpr (built_in_integer<Bound>) {
    require(widened < std::ldexp(1.0L, std::numeric_limits<Bound>::digits) &&
                static_cast<Bound>(widened) == value,
            "histogram: a bound has too many digits for floating point", ": it is about ", value);
  }
  return widened;
}

template <class T>
concept binnable = built_in_arithmetic<working_t<T>>;

/// What a number adds to the choice of a floating-point type.
template <class T>
using real_part_t = std::conditional_t<built_in_integer<T>, float, working_t<T>>;

template <class T, class Low, class High>
auto even_bins(const Low& low, const High& high, index_t bins) {
  if constexpr (built_in_integer<T> && built_in_integer<Low> && built_in_integer<High>) {
    return integer_bins<T>(low, high, bins);
  } else {
    using least = std::conditional_t<built_in_integer<T> && (sizeof(T) > 1), double, float>;
    using real = std::common_type_t<least, real_part_t<T>, real_part_t<Low>, real_part_t<High>>;
    return real_bins<T, real>(detail::exact_bound(low), detail::exact_bound(high), bins);
  }
}

}  // namespace seethru::detail
