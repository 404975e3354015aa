// min, max, argmin and argmax.
#pragma once

#include <seethru/meta/key_value_pair.hpp>
#include <seethru/reducer/nan.hpp>
#include <seethru/reducer/reducer.hpp>

namespace seethru {
namespace detail {

/// Whether `a` is strictly more extreme than `b`, or either is a NaN.
template <bool Max, class Site, class T>
SEETHRU_INLINE bool exceeds(const T& a, const T& b) {
  if constexpr (std::floating_point<T>) {
    return !(Max ? a <= b : a >= b);
  } else {
    const function<less<>, Site> is_less{};
    return (Max ? is_less(b, a) : is_less(a, b)) || detail::is_nan<Site>(a) || detail::is_nan<Site>(b);
  }
}

/// Whether `a` is strictly more extreme than `b`. A NaN beats every number.
template <bool Max, class Site, class T>
SEETHRU_INLINE bool beats(const T& a, const T& b) {
  const bool is_past = detail::exceeds<Max, Site>(a, b);
  const bool against_number = !detail::is_nan<Site>(b);
  return is_past && against_number;
}

template <bool Max, class T>
T extreme_of_nothing() {
  using limits = std::numeric_limits<working_t<T>>;
  if constexpr (limits::has_infinity) {
    return static_cast<T>(Max ? -limits::infinity() : limits::infinity());
  } else if constexpr (limits::is_specialized) {
    return Max ? limits::lowest() : limits::max();
  } else if constexpr (std::default_initializable<T>) {
    return T{};
  } else {
    fail(Max ? "max" : "min", ": there are no elements, and their type has no limit and no default value");
  }
}

template <class T, class Operation>
auto if_ordered() {
  constexpr bool fits = std::invocable<less<>, const working_t<T>&, const working_t<T>&>;
  static_assert(fits,
                "seethru: extremes need elements that have <; use on(f, max) to compare a part of each");
  return unless_refused<fits, Operation>{};
}

template <bool Max>
struct extreme_reducer : reducer_base {
  template <class Site>
  struct join {
    template <class T>
    SEETHRU_INLINE T operator()(const T& a, const T& b) const {
      if constexpr (std::same_as<T, float> && has_extreme_or_nan) {
        return detail::extreme_or_nan<Max>(a, b);
      } else if constexpr (std::floating_point<T> && !SEETHRU_DEVICE_PASS) {
        // In this form a CPU needs no branch on which is the greater.
        const bool is_past = Max ? b > a : b < a;
        const T extreme = is_past ? b : a;
        return detail::is_nan(b) ? b : extreme;
      } else {
        return detail::beats<Max, Site>(b, a) ? b : a;
      }
    }
  };

  // Equal values of other types may be told apart, so the first is kept.
  template <class T, class Site>
  struct operation : joining<join<Site>, Site, built_in_arithmetic<working_t<T>>, T, working_t<T>> {
    static T empty() { return extreme_of_nothing<Max, T>(); }
  };

  template <class T, class Site>
  static auto bind() {
    return if_ordered<T, operation<T, Site>>();
  }
};

template <bool Max>
struct extreme_position_reducer : reducer_base {
  template <class T, class Site>
  struct operation {
    using compared = working_t<T>;
    using of_values = typename extreme_reducer<Max>::template operation<T, Site>;
    struct best_so_far {
      int key;
      compared value;
    };
    /// On a GPU a NaN is known from the elements, so no test waits for the last choice.
    struct with_nan : best_so_far {
      int is_nan = detail::is_nan<Site>(this->value) ? 1 : 0;  ///< A whole word, so that it is copied as one.
    };
    static constexpr bool tracks_nan = !std::is_same_v<Site, anywhere>;
    using accumulator = std::conditional_t<tracks_nan, with_nan, best_so_far>;
    using partial = key_value_pair<index_t, compared>;
    using result = key_value_pair<index_t, T>;
    static constexpr bool commutes = true;
    static constexpr bool keyed = true;
    static constexpr bool counts = false;
    static constexpr bool adds = false;

    SEETHRU_INLINE static accumulator start(const T& x) {
      return {best_so_far{0, detail::convert<compared, Site>(x)}};
    }
    SEETHRU_INLINE static void extend(accumulator& best, const T& x, int k) {
      const accumulator next = start(x);
      if constexpr (tracks_nan) {
        if (detail::exceeds<Max, Site>(next.value, best.value) && best.is_nan == 0) take(best, next, k);
        best.is_nan = best.is_nan != 0 || next.is_nan != 0 ? 1 : 0;
      } else if constexpr (std::is_arithmetic_v<compared>) {
        // A CPU guesses well that there is no NaN, but not which is the greater, so that takes no branch.
        if (detail::is_nan(next.value) && !detail::is_nan(best.value)) [[unlikely]]
          return take(best, next, k);
        const bool is_past = Max ? next.value > best.value : next.value < best.value;
        best.key ^= (best.key ^ k) & -static_cast<int>(is_past);
        best.value = is_past ? next.value : best.value;
      } else if (detail::beats<Max, Site>(next.value, best.value)) {
        take(best, next, k);
      }
    }
    static void extend_in_lane(accumulator& best, const T& x, int k) {
      const compared value = start(x).value;
      const bool wins = (static_cast<int>(detail::exceeds<Max, Site>(value, best.value)) &
                         static_cast<int>(!detail::is_nan(best.value))) != 0;
      best = {wins ? k : best.key, wins ? value : best.value};
    }
    SEETHRU_INLINE static void take(accumulator& best, const accumulator& next, int k) {
      best.key = k;
      detail::replace(best.value, next.value);
    }

    SEETHRU_INLINE static partial close(const accumulator& best, index_t key, index_t step) {
      return {key + (best.key * step), best.value};
    }
    SEETHRU_INLINE static partial combine(const partial& a, const partial& b) {
      const bool a_wins = detail::beats<Max, Site>(a.value, b.value);
      const bool b_wins = detail::beats<Max, Site>(b.value, a.value);
      const bool takes_b = b_wins || (!a_wins && b.key < a.key);
      return {takes_b ? b.key : a.key, takes_b ? compared(b.value) : compared(a.value)};
    }
    SEETHRU_INLINE static partial rebased(const partial& best, index_t by) {
      return {best.key + by, best.value};
    }
    SEETHRU_INLINE static result finish(const partial& best, index_t /*count*/) {
      return {best.key, detail::convert<T, Site>(best.value)};
    }
    static result empty() { return {-1, extreme_of_nothing<Max, T>()}; }
  };

  template <class T, class Site>
  static auto bind() {
    return if_ordered<T, operation<T, Site>>();
  }
};

}  // namespace detail

/// A NaN wins.
inline constexpr detail::extreme_reducer<false> min;
inline constexpr detail::extreme_reducer<true> max;
/// `key_value_pair{position in the group, value}` of the first NaN, else of the first of equals.
inline constexpr detail::extreme_position_reducer<false> argmin;
inline constexpr detail::extreme_position_reducer<true> argmax;

}  // namespace seethru
