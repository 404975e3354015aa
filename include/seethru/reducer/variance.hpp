// variance and sample_variance. All sums are taken about a pivot that lies among the elements, so that a mean
// far above the spread costs no accuracy.
#pragma once

#include <seethru/reducer/real.hpp>

namespace seethru {
namespace detail {

/// Of `element - pivot`. Where the pivot is an outlier, closing these multiplies their rounding error by up
/// to the count, which is why `longest_pivoted` bounds that.
template <class Real>
struct shifted_sums {
  Real pivot;
  Real sum;
  Real squares;
  Real count;
};

/// The mean is `pivot + offset`, which one `Real` would round by more than a small spread. The count is a
/// float sum of ones: it has that error above 2^24, and saves each `combine` two conversions.
template <class Real>
struct moments {
  Real pivot;
  Real offset;
  Real squares;  ///< Of the distances from the mean.
  Real count;
};

/// It divides by the count less `Lost`.
template <int Lost>
struct variance_reducer : reducer_base {
  template <class Real, class Site>
  struct operation : real_operation<Real, Site> {
    using accumulator = shifted_sums<Real>;
    using partial = moments<Real>;
    using result = Real;
    static constexpr bool pivots = true;

    template <class T>
    SEETHRU_INLINE static accumulator start(const T& x) {
      const Real pivot = operation::real_of(x);
      const Real zero_or_nan = detail::unfused_difference(pivot, pivot);  // an infinity has no variance
      return {pivot, zero_or_nan, zero_or_nan, 1};
    }
    template <class T>
    SEETHRU_INLINE static void extend(accumulator& state, const T& x, int /*k*/) {
      const Real distance = detail::unfused_difference(operation::real_of(x), state.pivot);
      state.sum += distance;
      state.squares += distance * distance;
      state.count += 1;
    }

    /// The first pass finds the mean, which is the pivot of the second.
    SEETHRU_ANY_CALLEE
    template <class Get, class Pass>
    SEETHRU_INLINE static accumulator start_many(const Get& get, const Pass& pass) {
      const auto distance = [&](auto k, Real from) {
        return detail::unfused_difference(operation::real_of(get(k)), from);
      };
      const auto count = static_cast<Real>(pass.count);
      const Real first = operation::real_of(get(0));
      const Real sum = pass([&](auto k) { return distance(k, first); }, plus<>{});
      const Real pivot = first + (sum * (1 / count));
      const Real squares = pass(
          [&](auto k) {
            const Real from_mean = distance(k, pivot);
            return from_mean * from_mean;
          },
          plus<>{});
      return {pivot, sum - (count * detail::unfused_difference(pivot, first)), squares, count};
    }

    SEETHRU_INLINE static partial close(const accumulator& state, index_t /*key*/, index_t /*step*/) {
      const Real offset = detail::quick_quotient(state.sum, state.count);
      const Real squares = state.squares - (state.sum * offset);
      return {state.pivot, offset, detail::blend<Real>(squares < 0, 0, squares), state.count};
    }
    /// The update of Chan, Golub and LeVeque.
    SEETHRU_INLINE static partial combine(const partial& a, const partial& b) {
      const Real count = a.count + b.count;
      const Real gap = detail::unfused_difference(b.pivot, a.pivot) + (b.offset - a.offset);
      const Real shift = gap * detail::quick_quotient(b.count, count);
      return {a.pivot, a.offset + shift, a.squares + (b.squares + (gap * shift * a.count)), count};
    }
    /// The sample variance of one element is 0 / 0.
    SEETHRU_INLINE static result finish(const partial& total, index_t /*count*/) {
      return total.squares / (total.count - Lost);
    }
    static result empty() { return std::numeric_limits<Real>::quiet_NaN(); }
  };

  template <class T, class Site>
  static auto bind() {
    return if_real<operation, T, Site>();
  }
};

}  // namespace detail

/// The squared distances from the mean, over n and over n - 1. Both have the type of `mean`.
inline constexpr detail::variance_reducer<0> variance;
inline constexpr detail::variance_reducer<1> sample_variance;

}  // namespace seethru
