// Records: what a sort moves for each element. They are plain bytes, whatever the element is.
#pragma once

#include <seethru/meta/bounds.hpp>
#include <seethru/meta/reference.hpp>
#include <seethru/platform/bytes.hpp>

namespace seethru::detail {

/// Holds a `T`, and needs of it neither a default constructor nor an assignment.
template <class T>
class alignas(alignment_of(sizeof(T))) plain {
 public:
  plain() = default;
  SEETHRU_INLINE explicit plain(T value) { detail::copy_bytes(parts_, detail::address_of(value), sizeof(T)); }

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE T operator*() const {
    room place;
    detail::copy_bytes(detail::address_of(place.value), parts_, sizeof(T));
    return place.value;
  }

 private:
  union room {
    char none;
    T value;
    SEETHRU_INLINE room() : none() {}
  };
  using part = unsigned_t<alignment_of(sizeof(T))>;

  part parts_[sizeof(T) / sizeof(part)];
};

template <class T>
  requires std::is_arithmetic_v<T> && (!std::same_as<T, bool>)
class plain<T> {
 public:
  plain() = default;
  SEETHRU_INLINE explicit plain(T value) : value_(value) {}
  SEETHRU_INLINE T operator*() const { return value_; }

 private:
  T value_;
};

/// The value of a record that has only a key.
struct valueless {};

/// Whether a key and its value move in one access. Other pairs are kept in two arrays, to spare the padding.
template <class Key, class Value>
inline constexpr bool moves_as_one =
    sizeof(Key) == sizeof(Value) && alignment_of(2 * sizeof(Key)) == 2 * sizeof(Key);

template <class Key, class Value = valueless>
struct alignas(moves_as_one<Key, Value> ? 2 * sizeof(Key)
                                        : larger(alignof(plain<Key>), alignof(plain<Value>))) record {
  static constexpr int bytes = sizeof(Key) + sizeof(Value);
  static constexpr bool is_split = !moves_as_one<Key, Value>;

  plain<Key> key;
  plain<Value> value;

  SEETHRU_INLINE static record of(const Key& k, const Value& v) { return {plain<Key>(k), plain<Value>(v)}; }
};

template <class Key>
struct record<Key, valueless> {
  static constexpr int bytes = sizeof(Key);
  static constexpr bool is_split = false;

  plain<Key> key;

  SEETHRU_INLINE static record of(const Key& k, valueless /*none*/ = {}) { return {plain<Key>(k)}; }
};

SEETHRU_INLINE constexpr index_t padded_to_access(index_t bytes) { return (bytes + 15) & ~index_t{15}; }

/// Records in memory that is aligned to 16 bytes, which it does not own.
template <class Record>
class record_array {
  using key = decltype(Record::key);

 public:
  record_array() = default;
  SEETHRU_INLINE record_array(void* memory, index_t capacity)
      : keys_(static_cast<unsigned char*>(memory)),
        values_(keys_ + (memory != nullptr ? key_bytes(capacity) : 0)) {}

  /// A multiple of 16.
  SEETHRU_INLINE static constexpr index_t bytes_for(index_t capacity) {
    return key_bytes(capacity) + padded_to_access(capacity * (Record::bytes - index_t{sizeof(key)}));
  }

  SEETHRU_INLINE Record get(std::integral auto i) const {
    if constexpr (Record::is_split) {
      return {reinterpret_cast<key*>(keys_)[i], reinterpret_cast<decltype(Record::value)*>(values_)[i]};
    } else {
      return reinterpret_cast<Record*>(keys_)[i];
    }
  }

  SEETHRU_INLINE void set(std::integral auto i, const Record& given) const {
    if constexpr (Record::is_split) {
      reinterpret_cast<key*>(keys_)[i] = given.key;
      reinterpret_cast<decltype(Record::value)*>(values_)[i] = given.value;
    } else {
      reinterpret_cast<Record*>(keys_)[i] = given;
    }
  }

 private:
  SEETHRU_INLINE static constexpr index_t key_bytes(index_t capacity) {
    return padded_to_access(capacity * index_t{sizeof(key)});
  }

  unsigned char* keys_ = nullptr;
  unsigned char* values_ = nullptr;
};

}  // namespace seethru::detail
