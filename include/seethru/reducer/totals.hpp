// Running totals of partial results, for kernels.
#pragma once

#include <seethru/meta/maybe.hpp>
#include <seethru/reducer/reducer.hpp>

namespace seethru::detail {

/// A `maybe` that compilers keep in whole registers, where they would take byte storage apart.
template <class T>
class plain_maybe {
 public:
  SEETHRU_INLINE explicit operator bool() const { return full_ != 0; }
  SEETHRU_INLINE const T& operator*() const { return value_; }
  SEETHRU_INLINE void emplace(const T& value) {
    value_ = value;
    full_ = 1;
  }
  SEETHRU_INLINE void reset() { full_ = 0; }

 private:
  T value_{};
  int full_ = 0;
};

template <class T>
using register_maybe =
    std::conditional_t<std::is_trivial_v<T> && std::is_copy_assignable_v<T>, plain_maybe<T>, maybe<T>>;

template <class Operation>
using total_of = register_maybe<typename Operation::partial>;

/// Puts `next` after what `total` holds.
template <class Operation>
SEETHRU_INLINE void append(const Operation& op, total_of<Operation>& total,
                           const typename Operation::partial& next) {
  if (total) {
    total.emplace(op.combine(*total, next));
  } else {
    total.emplace(next);
  }
}

template <class Operation>
SEETHRU_INLINE void append(const Operation& op, total_of<Operation>& total, const total_of<Operation>& next) {
  if (next) detail::append(op, total, *next);
}

/// A total kept as a tree of `Levels` levels, so that rounding errors grow with its depth and not its length.
template <class Operation, int Levels>
class cascade {
  static constexpr unsigned level_size = 64;

 public:
  template <class Next>
  SEETHRU_INLINE void add(const Operation& op, const Next& next) {
    detail::append(op, levels_[0], next);
    unsigned count = ++count_;
    SEETHRU_UNROLL
    for (int level = 0; level + 1 < Levels; ++level, count /= level_size) {
      if (count % level_size != 0) break;
      carry(op, level);
    }
  }

  SEETHRU_INLINE total_of<Operation> total(const Operation& op) {
    SEETHRU_UNROLL
    for (int level = 0; level + 1 < Levels; ++level) carry(op, level);
    return levels_[Levels - 1];
  }

 private:
  SEETHRU_INLINE void carry(const Operation& op, int level) {
    detail::append(op, levels_[level + 1], levels_[level]);
    levels_[level].reset();
  }

  total_of<Operation> levels_[Levels];
  unsigned count_ = 0;
};

}  // namespace seethru::detail
