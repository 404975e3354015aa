// Sorts by index, as jobs of the kind in sort_job.hpp. Elements that are left out get the key after the last
// group's, and so come last.
#pragma once

#include <seethru/program/carriers.hpp>
#include <seethru/program/group_tables.hpp>
#include <seethru/program/rearranged.hpp>

namespace seethru::detail {

/// `Indices` is a flat source.
template <class Indices>
struct index_keys {
  static constexpr int bits = 32;
  static constexpr bool is_invertible = false;

  Indices indices;
  std::uint32_t groups;

  SEETHRU_INLINE std::uint32_t key_at(index_t position) const {
    const index_t index = detail::to_index(detail::read(indices, position));
    return is_within<index_t>(index, groups) ? static_cast<std::uint32_t>(index) : groups;
  }
  SEETHRU_INLINE static bool wants(index_t /*first*/, index_t /*end*/) { return true; }
};

struct sorted_keys {
  std::uint32_t* keys;

  SEETHRU_INLINE index_t key(index_t number) const { return keys[number]; }
};

/// Moves the values that a carrier reads to the flat source `Out`, but for those that are left out.
template <class Indices, class Values, class Out>
struct bucket_job : index_keys<Indices> {
  using record = detail::record<std::uint32_t, typename Values::part>;

  /// Where that does no harm, a load need not wait for the key's.
  static constexpr bool reads_all = source_traits<decltype(Values::source)>::is_inert;

  Values values;
  sorted_keys keys_out;
  Out out;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE record read(const sort_place& at) const {
    record made{plain<std::uint32_t>(this->key_at(at.position)), {}};
    if (reads_all || *made.key < this->groups) made.value = plain<typename Values::part>(values.read(at));
    return made;
  }
  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void write(const sort_place& at, const record& sorted) const {
    keys_out.keys[at.position] = *sorted.key;
    if (*sorted.key < this->groups) detail::assign(out.at(at.position), values.element(*sorted.value));
  }
  SEETHRU_INLINE static std::uint32_t radix(const record& x) { return *x.key; }
  SEETHRU_INLINE static bool less(const record& a, const record& b) { return radix(a) < radix(b); }
};

/// Each word has a key, and above that a member's position.
struct sorted_members {
  std::uint64_t* words;
  int key_bits;

  SEETHRU_INLINE std::uint32_t key_in(std::uint64_t word) const {
    return static_cast<std::uint32_t>(word) & (~0U >> (32 - key_bits));
  }
  SEETHRU_INLINE index_t key(index_t number) const { return key_in(words[number]); }
  SEETHRU_INLINE index_t row(index_t number) const { return static_cast<index_t>(words[number] >> key_bits); }
};

/// Makes those words.
template <class Indices>
struct member_job : index_keys<Indices> {
  using record = detail::record<std::uint64_t>;

  sorted_members out;

  SEETHRU_INLINE record read(const sort_place& at) const {
    return record::of((static_cast<std::uint64_t>(at.position) << out.key_bits) | this->key_at(at.position));
  }
  SEETHRU_INLINE void write(const sort_place& at, const record& sorted) const {
    out.words[at.position] = *sorted.key;
  }
  SEETHRU_INLINE std::uint32_t radix(const record& x) const { return out.key_in(*x.key); }
  SEETHRU_INLINE bool less(const record& a, const record& b) const { return radix(a) < radix(b); }
};

/// The number of the first of `size` sorted keys that is at least `key`.
template <class Sorted>
SEETHRU_INLINE index_t first_with_key(const Sorted& sorted, index_t size, index_t key) {
  index_t found = 0;
  for (index_t answers = size + 1; answers > 1; answers -= answers / 2)
    found += sorted.key(found + (answers / 2) - 1) < key ? answers / 2 : 0;
  return found;
}

}  // namespace seethru::detail
