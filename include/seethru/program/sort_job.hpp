// A sort as its kernels and loops see it. Such a job has:
//
//   record                  its type, from records.hpp
//   read(place)             the input's record
//   write(place, record)    takes the record that ends there
//   wants(first, end)       false if it would drop the records of all those ranks
//
// It is also a comparison of its records, as in order/order.hpp.
#pragma once

#include <seethru/program/carriers.hpp>
#include <seethru/source/survey.hpp>

namespace seethru::detail {

/// Each element goes to its place.
struct all_ranks {
  SEETHRU_INLINE static bool wants(index_t /*first*/, index_t /*end*/) { return true; }
  SEETHRU_INLINE static index_t target(const sort_place& at) { return at.position; }
};

/// Each group gives one element.
struct one_rank {
  index_t k;

  SEETHRU_INLINE bool wants(index_t first, index_t end) const { return first <= k && k < end; }
  SEETHRU_INLINE static index_t target(const sort_place& at) { return at.group; }
};

/// `Keys` and `Values` are carriers, and the outputs are flat sources.
template <class Keys, class Values, class KeysOut, class ValuesOut, class Ranks = all_ranks>
struct sort_job {
  using record = detail::record<typename Keys::part, typename Values::part>;
  static constexpr bool has_values = !std::is_same_v<typename Values::part, valueless>;
  static constexpr int bits = Keys::bits;
  static constexpr bool is_invertible = Keys::is_invertible && !has_values;

  Keys keys;
  Values values;
  KeysOut keys_out;
  ValuesOut values_out;
  Ranks ranks;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE record read(const sort_place& at) const {
    return record::of(keys.read(at), values.read(at));
  }

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void write([[maybe_unused]] const sort_place& at,
                            [[maybe_unused]] const record& sorted) const {
    if (!wants(at.rank, at.rank + 1)) return;
    if constexpr (!summary_of<KeysOut>::fits_any_shape)
      detail::assign(keys_out.at(ranks.target(at)), keys.element(*sorted.key));
    if constexpr (has_values) detail::assign(values_out.at(ranks.target(at)), values.element(*sorted.value));
  }
  SEETHRU_INLINE bool wants(index_t first, index_t end) const { return ranks.wants(first, end); }

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE bool less(const record& a, const record& b) const { return keys.less(*a.key, *b.key); }
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE radix_key_t<bits> radix(const record& x) const { return keys.radix(*x.key); }
  SEETHRU_INLINE bool is_exact(const record& x) const { return keys.is_exact(*x.key); }
  SEETHRU_INLINE record inverse(radix_key_t<bits> key) const { return record::of(keys.inverse(key)); }
};

/// Two flat sources of one element type, one after the other.
template <class A, class B>
struct one_after_another {
  using reference = std::conditional_t<std::is_same_v<read_t<A>, read_t<B>>, read_t<A>, source_value_t<A>>;

  A a;
  B b;
  index_t a_size;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE reference at(index_t position) const {
    if (position < a_size) return detail::read(a, position);
    return detail::read(b, position - a_size);
  }
};

}  // namespace seethru::detail
