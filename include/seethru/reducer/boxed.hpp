// Keeps the builds of kernels short where a reducer's values are large.
#pragma once

#include <seethru/platform/bytes.hpp>
#include <seethru/reducer/reducer.hpp>

namespace seethru::detail {

template <class T>
inline constexpr bool is_bulky = sizeof(T) > 128;

/// Calls `step()`, which is compiled once however often it is called.
template <class Step>
SEETHRU_NO_INLINE SEETHRU_FN void out_of_line(const Step& step) {
  step();
}

/// A T's bytes, in as few members as can be. A GPU's compiler writes out every copy a member at a time.
template <class T>
struct __attribute__((aligned(alignof(T) > 16 ? alignof(T) : 16), may_alias)) box {
  std::uint64_t words[(sizeof(T) + 7) / 8];

  SEETHRU_INLINE void* place() { return words; }
  SEETHRU_INLINE T& operator*() { return *reinterpret_cast<T*>(words); }
  SEETHRU_INLINE const T& operator*() const { return *reinterpret_cast<const T*>(words); }
};

/// `Operation` with its values in boxes, and each of its steps compiled once.
template <reducing Operation>
struct boxed {
  using accumulator = box<typename Operation::accumulator>;
  using partial = box<typename Operation::partial>;
  using result = typename Operation::result;
  static constexpr bool commutes = Operation::commutes;
  static constexpr bool keyed = Operation::keyed;
  static constexpr bool counts = Operation::counts;
  static constexpr bool adds = false;
  static constexpr bool pivots = pivoting<Operation>;

  Operation op;

  template <class T>
  SEETHRU_INLINE accumulator start(const T& x) const {
    return made<accumulator>([&] { return op.start(x); });
  }
  template <class T>
  SEETHRU_INLINE void extend(accumulator& state, const T& x, int k) const {
    detail::out_of_line([&] { op.extend(*state, x, k); });
  }
  SEETHRU_INLINE partial close(const accumulator& state, index_t key, index_t step) const {
    return made<partial>([&] { return op.close(*state, key, step); });
  }
  SEETHRU_INLINE partial combine(const partial& a, const partial& b) const {
    return made<partial>([&] { return op.combine(*a, *b); });
  }
  SEETHRU_INLINE partial rebased(const partial& total, index_t by) const {
    if constexpr (keyed) {
      return made<partial>([&] { return op.rebased(*total, by); });
    } else {
      return total;
    }
  }
  SEETHRU_INLINE result finish(const partial& total, index_t count) const {
    return *made<box<result>>([&] { return op.finish(*total, count); });
  }
  empty_t<Operation> empty() const { return op.empty(); }
  SEETHRU_INLINE result finish_empty(const empty_t<Operation>& none) const {
    return *made<box<result>>([&] { return detail::finish_empty(op, none); });
  }

 private:
  template <class Box, class Make>
  SEETHRU_INLINE static Box made(const Make& make) {
    Box made;
    detail::out_of_line([&] { ::new (made.place()) std::remove_cvref_t<decltype(*made)>(make()); });
    return made;
  }
};

/// The operation that a back end's kernels use for a reducer, on elements of type `T`.
template <class Site, class T, class Reducer>
auto operation_for(const Reducer& reducer) {
  using operation = operation_t<Reducer, T, Site>;
  if constexpr (!std::is_same_v<Site, anywhere> && is_bulky<typename operation::partial> &&
                plain_bytes<typename operation::partial> && plain_bytes<typename operation::result>) {
    return boxed<operation>{reducer.template bind<T, Site>()};
  } else {
    return reducer.template bind<T, Site>();
  }
}

}  // namespace seethru::detail
