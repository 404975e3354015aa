// Follows an assignment through zips, masks and output functions, to the stores that reach memory.
#pragma once

#include <seethru/source/either_reference.hpp>

namespace seethru::detail {

/// These are assigned a part at a time, and have nothing but their parts.
template <class T>
concept plain_tuple = own_tuple<T> || is_std_pair<T> || is_std_container<T>;

template <template <class, class> class Test, class Target, class Value>
consteval bool each_store();

template <template <class, class> class Test, class Target, class Value, std::size_t... Is>
consteval bool each_store_of_parts(std::index_sequence<Is...> /*indices*/) {
  return (each_store<Test, element_t<Is, Target&>, element_t<Is, const Value&>>() && ...);
}

template <template <class, class> class Test, class Value, class... Targets>
consteval bool each_store_of_either(std::type_identity<either_reference<Targets...>> /*target*/) {
  return (each_store<Test, Targets, argument_t<const Value&>>() && ...);
}

/// Whether `Test<T, V>::value` holds for each `T& = V` that `assign(Target, Value)` comes down to.
template <template <class, class> class Test, class Target, class Value>
consteval bool each_store() {
  using stored = std::remove_cvref_t<Target>;
  using given = std::remove_cvref_t<Value>;
  constexpr bool goes_by_parts =
      tuple_like<stored> && (proxy<stored> || plain_tuple<stored> || assigned_by_element<stored, Value>);
  if constexpr (requires { typename stored::template passes_on<given>; }) {
    return each_store<Test, typename stored::target_type, typename stored::template passes_on<given>>();
  } else if constexpr (is_either_reference<stored>) {
    return each_store_of_either<Test, given>(std::type_identity<stored>{});
  } else if constexpr (goes_by_parts && tuple_like<given>) {
    if constexpr (size_of_tuple<stored> == size_of_tuple<given>) {
      return each_store_of_parts<Test, std::remove_reference_t<Target>, given>(indices_of<stored>{}) &&
             (proxy<stored> || plain_tuple<stored> || Test<stored, void>::value);
    } else {
      return Test<stored, Value>::value;
    }
  } else if constexpr (proxy<stored> && tuple_like<stored>) {
    return each_store<Test, Target, value_t<stored>>();
  } else if constexpr (proxy<stored>) {
    return true;
  } else {
    return Test<stored, Value>::value;
  }
}

/// `Value` is `void` where only the parts that `get` shows are assigned.
template <class T, class Value>
struct overwrites
    : std::bool_constant<!std::is_class_v<T> || half_precision<T> || half_pair<T> ||
                         narrows_explicitly<T&, Value> || std::is_trivially_assignable_v<T&, Value>> {};

/// Whether the result depends on `Value` alone, and not on what the target held or where it lies. Only then
/// may a kernel assign to a register that it has not loaded.
template <class Target, class Value>
concept overwrites_whole = each_store<overwrites, Target, Value>();

/// nvcc drops a host-only assignment from `assign` silently. Naming it in a device function makes that an
/// error.
template <class T, class Value>
SEETHRU_DEVICE constexpr auto name_assignment([[maybe_unused]] T& target, [[maybe_unused]] Value&& value) {
  if constexpr (narrows_explicitly<T&, Value>) {
    target = static_cast<T>(value);
  } else if constexpr (!assigned_as_bytes<T, Value> && std::is_assignable_v<T&, Value>) {
    target = std::forward<Value>(value);
  }
  return std::true_type{};
}

template <class T, class Value>
struct runs_on_device : std::true_type {};

template <class T, class Value>
  requires(SEETHRU_NVCC != 0 && !std::is_void_v<Value>)
struct runs_on_device<T, Value>
    : decltype(detail::name_assignment<T, Value>(std::declval<T&>(), std::declval<Value>())) {};

}  // namespace seethru::detail
