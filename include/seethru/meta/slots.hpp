// Bare storage for values of mixed types: cheap to compile, and laid out alike on host and device.
#pragma once

#include <seethru/platform/config.hpp>

namespace seethru::detail {

template <std::size_t Nth, class T>
struct slot {
  T value;
};

template <class Indices, class... Ts>
struct indexed_slots;
template <std::size_t... Is, class... Ts>
struct indexed_slots<std::index_sequence<Is...>, Ts...> : slot<Is, Ts>... {
  using indices = std::index_sequence<Is...>;
};

template <class... Ts>
using slots = indexed_slots<std::index_sequence_for<Ts...>, Ts...>;

template <std::size_t Nth, class T>
SEETHRU_INLINE constexpr T& slot_at(slot<Nth, T>& holder) {
  return holder.value;
}
template <std::size_t Nth, class T>
SEETHRU_INLINE constexpr const T& slot_at(const slot<Nth, T>& holder) {
  return holder.value;
}

template <std::size_t Nth, class T>
SEETHRU_FN std::type_identity<T> slot_type(const slot<Nth, T>*);

template <std::size_t Nth, class... Ts>
using nth_t = typename decltype(detail::slot_type<Nth>(static_cast<slots<Ts...>*>(nullptr)))::type;

}  // namespace seethru::detail
