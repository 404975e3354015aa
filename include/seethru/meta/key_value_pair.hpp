// A value with its key or position.
#pragma once

#include <seethru/meta/tuple_like.hpp>

namespace seethru {

template <class Key, class Value>
struct key_value_pair {
  Key key;
  Value value;

  using key_type = Key;
  using value_type = Value;

  static constexpr bool is_seethru_tuple = true;
  template <std::size_t Nth, class Self>
  SEETHRU_INLINE static constexpr auto&& element(Self&& self) {
    if constexpr (Nth == 0) {
      return std::forward<Self>(self).key;
    } else {
      return std::forward<Self>(self).value;
    }
  }
};

template <class Key, class Value>
SEETHRU_GUIDE key_value_pair(Key, Value) -> key_value_pair<Key, Value>;

}  // namespace seethru

template <class Key, class Value>
struct SEETHRU_STD::tuple_size<seethru::key_value_pair<Key, Value>>
    : SEETHRU_STD::integral_constant<SEETHRU_STD::size_t, 2> {};
template <SEETHRU_STD::size_t Nth, class Key, class Value>
struct SEETHRU_STD::tuple_element<Nth, seethru::key_value_pair<Key, Value>>
    : SEETHRU_STD::conditional<Nth == 0, Key, Value> {};
