// `top_k` as its kernels and loops see it. Only keys and ranks are kept; the chosen are read again at the
// end.
#pragma once

#include <seethru/program/carriers.hpp>
#include <seethru/source/survey.hpp>

namespace seethru::detail {

/// `Keys` is a carrier, and the outputs are flat sources.
template <class Keys, class Groups, class Out, class Positions>
struct top_k_job {
  using key = typename Keys::part;
  using record = detail::record<key, index_t>;  ///< The value is a rank.
  static constexpr int bits = Keys::bits;
  static constexpr bool is_invertible = false;
  static constexpr int element_bytes = sizeof(source_value_t<decltype(Keys::source)>);

  Keys keys;
  Groups groups;
  index_t k;
  Out out;
  Positions positions;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE record read(const sort_place& at) const { return record::of(keys.read(at), at.rank); }

  /// Of equal keys the earlier comes first, so records may be gathered in any order.
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE bool less(const record& a, const record& b) const {
    const bool is_earlier = *a.value < *b.value;
    const auto x = a.key;
    const auto y = b.key;
    return keys.less(*(is_earlier ? y : x), *(is_earlier ? x : y)) != is_earlier;
  }
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE radix_key_t<bits> radix(const record& x) const { return keys.radix(*x.key); }

  /// Makes the element of that rank a group's choice number `j`. A bad order may have left any rank.
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void give(index_t group, index_t j, index_t rank) const {
    const sort_place at = groups.place(group, clamped(rank, 0, groups.length - 1));
    if constexpr (!summary_of<Out>::fits_any_shape)
      detail::assign(out.at((group * k) + j), detail::read(keys.source, at.position));
    detail::assign(positions.at((group * k) + j), at.rank);
  }
};

}  // namespace seethru::detail
