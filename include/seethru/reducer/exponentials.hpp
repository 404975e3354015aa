// logsumexp and max_and_sum_exp. Exponentials are taken of distances below the maximum, so none overflows.
#pragma once

#include <seethru/meta/tuple.hpp>
#include <seethru/reducer/real.hpp>

namespace seethru {
namespace detail {

/// `sum` is that of `exp(element - max)` while `max` is finite. Where `max` is -infinity it is some finite
/// number, which a greater maximum multiplies by 0.
template <class Real>
struct scaled_sum {
  Real max;
  Real sum;
};

struct take_greater_or_nan {
  template <class Real>
  SEETHRU_INLINE Real operator()(Real a, Real b) const {
    return detail::greater_or_nan(a, b);
  }
};

template <class Real, class Site>
struct summing_exponentials : real_operation<Real, Site> {
  using base = real_operation<Real, Site>;
  using accumulator = scaled_sum<Real>;
  using partial = scaled_sum<Real>;
  static constexpr bool speculates = true;
  static constexpr Real infinity = std::numeric_limits<Real>::infinity();

  template <class T>
  SEETHRU_INLINE static accumulator start(const T& x) {
    return {base::real_of(x), 1};
  }
  template <class T>
  SEETHRU_INLINE static void extend(accumulator& state, const T& x, int /*k*/) {
    state = combine(state, start(x));
  }

  /// The maximum is subtracted before the change to base 2. One fused instruction for both would be wrong by
  /// the rounding of `max * log2(e)`, which under a mask of -1e9 is a factor of up to 2^64.
  SEETHRU_ANY_CALLEE
  template <class Get, class Pass>
  SEETHRU_INLINE static accumulator start_many(const Get& get, const Pass& pass) {
    const Real max = pass([&](auto k) { return base::real_of(get(k)); }, take_greater_or_nan{});
    const Real top = max == -infinity ? 0 : max;
    const auto term = [&](auto k) {
      return detail::decay(detail::unfused_difference(base::real_of(get(k)), top));
    };
    return {max, pass(term, plus<>{})};
  }

  SEETHRU_INLINE static partial close(const accumulator& state, index_t /*key*/, index_t /*step*/) {
    return state;
  }
  /// Only the sum with the lower maximum is rescaled, which takes one exponential.
  SEETHRU_INLINE static partial combine(const partial& a, const partial& b) {
    const bool rises = b.max > a.max;
    const Real higher = detail::blend(rises, b.sum, a.sum);
    const Real lower = detail::blend(rises, a.sum, b.sum);
    return {detail::greater_or_nan(a.max, b.max), higher + (lower * detail::decay_between(a.max, b.max))};
  }
};

struct logsumexp_reducer : reducer_base {
  template <class Real, class Site>
  struct operation : summing_exponentials<Real, Site> {
    using result = Real;

    SEETHRU_INLINE static result finish(const scaled_sum<Real>& total, index_t /*count*/) {
      return total.max < operation::infinity ? total.max + detail::logarithm(total.sum) : total.max;
    }
    static result empty() { return -operation::infinity; }
  };

  template <class T, class Site>
  static auto bind() {
    return if_real<operation, T, Site>();
  }
};

struct max_and_sum_exp_reducer : reducer_base {
  template <class Real, class Site>
  struct operation : summing_exponentials<Real, Site> {
    using result = tuple<Real, Real>;

    SEETHRU_INLINE static result finish(const scaled_sum<Real>& total, index_t /*count*/) {
      return result(total.max, total.max == -operation::infinity ? Real{0} : total.sum);
    }
    static result empty() { return result(-operation::infinity, Real{0}); }
  };

  template <class T, class Site>
  static auto bind() {
    return if_real<operation, T, Site>();
  }
};

}  // namespace detail

/// The logarithm of the sum of the exponentials, in the type of `mean`. A NaN wins.
inline constexpr detail::logsumexp_reducer logsumexp;
/// `tuple{m, s}` in the type of `mean`: the maximum, and the sum of `exp(element - m)`, as a softmax needs.
inline constexpr detail::max_and_sum_exp_reducer max_and_sum_exp;

}  // namespace seethru
