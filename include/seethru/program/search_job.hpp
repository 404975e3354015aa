// `lower_bound` and `upper_bound` as their kernels and loops see them.
#pragma once

#include <seethru/program/carriers.hpp>

namespace seethru::detail {

/// Advances `Count` binary searches side by side, so that their loads overlap. Search `k` has one of so many
/// `answers`, from `found[k]` on. `passes(k, i)` says whether it lies beyond entry `i`.
SEETHRU_ANY_CALLEE
template <int Count, class Index, class Passes>
SEETHRU_INLINE void search_together(Index (&found)[Count], Index answers, const Passes& passes) {
  SEETHRU_NO_UNROLL
  while (answers > 1) {
    const Index half = answers >> 1;
    SEETHRU_UNROLL
    for (int k = 0; k < Count; ++k) {
      // A CPU's compiler would make a branch of the choice.
      const Index next = found[k] + half;
      const bool is_beyond = passes(k, next - 1);
      if constexpr (SEETHRU_DEVICE_PASS != 0) {
        found[k] = is_beyond ? next : found[k];
      } else {
        found[k] += half & -static_cast<Index>(is_beyond);
      }
    }
    answers -= half;
  }
}

/// The answers of some needles lie from `low` to `high`, both included.
struct answer_range {
  index_t low;
  index_t high;
};

/// The inputs are flat sources of one element type. A key is an element, or its radix key.
template <bool Upper, class Sorted, class Needles, class Out, class Comparison>
struct search_job {
  using element = source_value_t<Sorted>;
  static constexpr bool has_radix_keys = Comparison::bits > 0;
  using key = std::conditional_t<has_radix_keys, radix_key_t<Comparison::bits>, element>;
  /// Larger keys are not copied, and each needle is then looked for alone.
  static constexpr bool keeps_keys = carried_whole<key, largest_carried_value>;

  Sorted sorted;
  index_t size;
  Needles needles;
  index_t count;
  Out out;
  Comparison comparison;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE decltype(auto) entry(index_t i) const { return key_of(sorted, i); }
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE decltype(auto) needle(index_t i) const { return key_of(needles, i); }

  /// Whether a needle's answer lies beyond an entry.
  SEETHRU_INLINE bool passes(const key& wanted, const key& met) const {
    return Upper ? !less(wanted, met) : less(met, wanted);
  }

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE index_t answer_for(index_t i) const {
    const key& wanted = needle(i);
    index_t found[1] = {0};
    detail::search_together(found, size + 1,
                            [&](int /*k*/, index_t at) { return passes(wanted, entry(at)); });
    return found[0];
  }

  /// Whether the answers of all the `wanted` are in a range. Sorted needles have a narrow one.
  SEETHRU_ANY_CALLEE
  template <int Count>
  SEETHRU_INLINE bool are_within(const plain<key> (&wanted)[Count], const answer_range& range) const {
    const key before = entry(larger(range.low - 1, 0));
    const key after = entry(smaller(range.high, size - 1));
    bool are_later = true;
    bool are_earlier = true;
    SEETHRU_UNROLL
    for (int k = 0; k < Count; ++k) {
      are_later = are_later && passes(*wanted[k], before);
      are_earlier = are_earlier && !passes(*wanted[k], after);
    }
    return range.low <= range.high && (range.low == 0 || are_later) && (range.high == size || are_earlier);
  }

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void give(index_t i, const index_t& answer) const { detail::assign(out.at(i), answer); }

  /// All the work for one needle.
  SEETHRU_INLINE void operator()(index_t i) const { give(i, answer_for(i)); }

 private:
  SEETHRU_ANY_CALLEE
  template <class Source>
  SEETHRU_INLINE decltype(auto) key_of(const Source& source, index_t i) const {
    if constexpr (has_radix_keys) {
      return comparison.radix(detail::read(source, i));
    } else {
      return detail::read(source, i);
    }
  }

  SEETHRU_INLINE bool less(const key& a, const key& b) const {
    if constexpr (has_radix_keys) {
      return a < b;
    } else {
      return comparison.less(a, b);
    }
  }
};

}  // namespace seethru::detail
