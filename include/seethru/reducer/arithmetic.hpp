// sum, product, mean, element_count, any and all.
#pragma once

#include <seethru/platform/number_types.hpp>
#include <seethru/reducer/reducer.hpp>

namespace seethru {
namespace detail {

/// Nothing is assumed of other types' operators, so their operands keep their order.
template <class T>
concept built_in_number = built_in_arithmetic<working_t<T>>;

template <class T>
using wide_integer_t =
    std::conditional_t<std::is_signed_v<T> || std::same_as<T, bool>, std::int64_t, std::uint64_t>;
template <class T>
using total_t = std::conditional_t<std::integral<T> && !integer_128<T>, wide_integer_t<T>, working_t<T>>;
/// Integers are totalled unsigned, so that overflow wraps alike everywhere.
template <class T>
using wrapping_t = std::conditional_t<built_in_integer<T>, wrapping_integer_t<T>, working_t<T>>;
template <class T, class Otherwise>
using short_sum_t = std::conditional_t<std::integral<T> && sizeof(T) <= 2, std::int32_t, Otherwise>;

/// The result for no elements, if a T can be made from it.
template <class T>
T from_number(auto value, const char* reducer_name) {
  if constexpr (std::constructible_from<T, decltype(value)>) {
    return static_cast<T>(value);
  } else {
    fail(reducer_name,
         ": there are no elements, and their type cannot be made from a number; use fold(init, op)");
  }
}

struct sum_reducer : reducer_base {
  template <class T, class Site>
  struct operation
      : joining<plus<>, Site, built_in_number<T>, total_t<T>, wrapping_t<T>, short_sum_t<T, wrapping_t<T>>> {
    static constexpr bool adds = true;

    static total_t<T> empty() {
      if constexpr (std::default_initializable<total_t<T>>) {
        return {};
      } else {
        return from_number<total_t<T>>(0, "sum");
      }
    }
  };

  template <class T, class Site>
  static auto bind() {
    constexpr bool fits = std::invocable<plus<>, working_t<T>, working_t<T>>;
    static_assert(fits,
                  "seethru: sum needs elements that have +; map them to numbers, or use fold(init, op)");
    return unless_refused<fits, operation<T, Site>>{};
  }
};

struct product_reducer : reducer_base {
  template <class T, class Site>
  struct operation : joining<multiplies<>, Site, built_in_number<T>, total_t<T>, wrapping_t<T>> {
    static total_t<T> empty() { return from_number<total_t<T>>(1, "product"); }
  };

  template <class T, class Site>
  static auto bind() {
    constexpr bool fits = std::invocable<multiplies<>, working_t<T>, working_t<T>>;
    static_assert(fits,
                  "seethru: product needs elements that have *; map them to numbers, or use fold(init, op)");
    return unless_refused<fits, operation<T, Site>>{};
  }
};

template <class T>
concept divides_by_itself = requires(const T& total, index_t count) {
  { total / static_cast<T>(count) } -> std::convertible_to<T>;
};

/// A quantity, such as a length, is divided by a plain number: one length over another is no length.
template <class T>
concept has_mean = requires(const T& total) { total + total; } &&
                   (divides_by_itself<T> || requires(const T& total, index_t count) { total / count; });

struct divide_by_count {
  SEETHRU_CALL_OPERATOR(template <divides_by_itself T>, (const T& total, index_t count),
                        static_cast<T>(total / static_cast<T>(count)))
};

struct divide_by_number {
  SEETHRU_CALL_OPERATOR(template <class T>, (const T& total, index_t count), static_cast<T>(total / count))
};

template <class T>
using mean_t = std::conditional_t<built_in_integer<T>, double, working_t<T>>;

struct mean_reducer : reducer_base {
  template <class T, class Site, class Mean = mean_t<T>>
  struct operation : joining<plus<>, Site, built_in_number<T>, Mean, Mean, short_sum_t<T, Mean>> {
    static constexpr bool adds = true;
    static constexpr bool counts = true;

    SEETHRU_ANY_CALLEE
    SEETHRU_INLINE static Mean finish(const Mean& total, index_t count) {
      const std::conditional_t<divides_by_itself<Mean>, divide_by_count, divide_by_number> divide;
      return Site::call(divide, total, count);
    }
    static Mean empty() { return from_number<Mean>(std::numeric_limits<float>::quiet_NaN(), "mean"); }
  };

  template <class T, class Site>
  static auto bind() {
    constexpr bool fits = has_mean<typename operation<T, Site>::result>;
    static_assert(fits,
                  "seethru: mean needs elements that have + and divide by a count; map them to numbers");
    return unless_refused<fits, operation<T, Site>>{};
  }
};

/// Every reduction knows its count, so this one keeps nothing.
struct count_reducer : reducer_base {
  struct operation {
    struct alignas(4) nothing {};  ///< A whole word, so that what holds it is copied in words.
    using accumulator = nothing;
    using partial = nothing;
    using result = index_t;
    static constexpr bool commutes = true;
    static constexpr bool keyed = false;
    static constexpr bool counts = true;
    static constexpr bool adds = false;
    static constexpr bool ignores_elements = true;

    SEETHRU_INLINE static nothing start(const auto& /*x*/) { return {}; }
    SEETHRU_INLINE static void extend(nothing& /*state*/, const auto& /*x*/, int /*k*/) {}
    SEETHRU_INLINE static nothing close(nothing /*state*/, index_t /*key*/, index_t /*step*/) { return {}; }
    SEETHRU_INLINE static nothing combine(nothing /*a*/, nothing /*b*/) { return {}; }
    SEETHRU_INLINE static nothing rebased(nothing /*total*/, index_t /*by*/) { return {}; }
    SEETHRU_INLINE static index_t finish(nothing /*total*/, index_t count) { return count; }
    static index_t empty() { return 0; }
  };

  template <class T, class Site>
  static operation bind() {
    return {};
  }
};

template <class T>
concept is_flag = requires(const T& x) { static_cast<bool>(x); };

template <bool All>
struct logical_reducer : reducer_base {
  struct join {
    SEETHRU_INLINE constexpr bool operator()(bool a, bool b) const {
      return (All ? static_cast<int>(a) & static_cast<int>(b) : static_cast<int>(a) | static_cast<int>(b)) !=
             0;  // needs no branch
    }
  };

  template <class Site>
  struct operation : joining<join, Site, true, bool> {
    static bool empty() { return All; }
  };

  template <class T, class Site>
  static auto bind() {
    constexpr bool fits = is_flag<working_t<T>>;
    static_assert(fits, "seethru: any and all need elements that convert to bool; map them to flags");
    return unless_refused<fits, operation<Site>>{};
  }
};

}  // namespace detail

/// Integers give 64 bits, and wrap; floats of 16 bits or fewer give `float`; others keep their type.
inline constexpr detail::sum_reducer sum;
inline constexpr detail::product_reducer product;
/// Integers give `double`.
inline constexpr detail::mean_reducer mean;
inline constexpr detail::count_reducer element_count;
inline constexpr detail::logical_reducer<false> any;
inline constexpr detail::logical_reducer<true> all;

}  // namespace seethru
