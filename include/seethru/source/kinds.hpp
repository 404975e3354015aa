// The kinds of node. Each gives, from its function and its children's reference types:
//   reference   the type of an element
//   use_of      how a child is used, given how the node is
//   at          the element
#pragma once

#include <seethru/meta/key_value_pair.hpp>
#include <seethru/meta/pick.hpp>
#include <seethru/meta/tuple.hpp>
#include <seethru/platform/intrinsics.hpp>
#include <seethru/source/node.hpp>
#include <seethru/source/proxies.hpp>

namespace seethru::detail {

/// Defaults: children are used as the node is, and the kind is the same under every use.
template <class Kind>
struct plain_kind {
  static constexpr bool rearranges = false;

  template <use How>
  using under = Kind;

  template <class Function, class... References>
  SEETHRU_FN static constexpr use use_of(std::size_t /*child*/, use how) {
    return how;
  }
};

struct zip_kind : plain_kind<zip_kind> {
  template <class Function, class... References>
  using reference = tuple<References...>;

  template <class Reference, class Position, class... Children>
  SEETHRU_INLINE static constexpr Reference at(no_function /*f*/, const Position& position,
                                               const Children&... children) {
    return Reference(children.at(position)...);
  }
};

template <class T>
concept mutable_lvalue = std::is_lvalue_reference_v<T> && !std::is_const_v<std::remove_reference_t<T>>;

/// What a map hands on of its function's result: never a reference into a temporary argument.
template <class Function, class... Args>
consteval auto map_reference_type() {
  using result = std::invoke_result_t<const Function&, Args...>;
  using plain = std::remove_cvref_t<result>;
  static_assert(!std::is_void_v<result>,
                "seethru: a mapped function must return a value; for effects use for_each");
  if constexpr ((refers_only<Args> && ...)) {
    return std::type_identity<
        std::conditional_t<std::is_lvalue_reference_v<result> && !proxy<plain>, result, plain>>{};
  } else if constexpr (mutable_lvalue<result> && !proxy<plain>) {
    // If it stays mutable when the temporaries are const, it is not inside them.
    constexpr bool outside =
        requires { requires mutable_lvalue<std::invoke_result_t<const Function&, const Args...>>; };
    return std::type_identity<std::conditional_t<outside, result, plain>>{};
  } else {
    return std::type_identity<value_t<result>>{};
  }
}

/// It returns a reference, but is known not to mind a copy.
template <class Function>
inline constexpr bool is_identity = false;
template <class Site>
inline constexpr bool is_identity<function<identity<>, Site>> = true;

struct map_kind : plain_kind<map_kind> {
  template <class Function, class... References>
  using reference = typename decltype(map_reference_type<Function, argument_t<References>...>())::type;

  template <class Function, class... References>
  SEETHRU_FN static constexpr use use_of(std::size_t /*child*/, use how) {
    if (is_identity<Function>) return how;
    return reference_like<std::invoke_result_t<const Function&, argument_t<References>...>> ? exactly(how)
                                                                                            : only_read(how);
  }

  SEETHRU_ANY_CALLEE
  template <class Reference, class Function, class Position, class... Children>
  SEETHRU_INLINE static constexpr Reference at(const Function& f, const Position& position,
                                               const Children&... children) {
    return f(static_cast<argument_t<reference_t<Children>>>(children.at(position))...);
  }
};

/// The function of `arg_index` and `enumerate`.
template <class Key, class Value>
struct pair_with_key {
  SEETHRU_ANY_CALLEE
  template <class Element>
  SEETHRU_INLINE constexpr key_value_pair<Key, Value> operator()(const Element& element, index_t key) const {
    return {static_cast<Key>(key), static_cast<Value>(element)};
  }
};

/// Unlike a map that returns a pick, this is known to work on a copy, so whole elements can be loaded wide.
template <index_t... Is>
struct pick_kind : plain_kind<pick_kind<Is...>> {
  template <class Whole>
  using picks = decltype(seethru::pick<Is...>(std::declval<argument_t<Whole>>()));

  template <class Function, class Whole>
  using reference =
      std::conditional_t<reference_like<argument_t<Whole>>, picks<Whole>, value_t<picks<Whole>>>;

  template <class Function, class Whole>
  SEETHRU_FN static constexpr use use_of(std::size_t /*child*/, use how) {
    return writes(how) ? exactly(how) : how;
  }

  template <class Reference, class Position, class Child>
  SEETHRU_INLINE static constexpr Reference at(no_function /*f*/, const Position& position,
                                               const Child& child) {
    return seethru::pick<Is...>(static_cast<argument_t<reference_t<Child>>>(child.at(position)));
  }
};

/// Children: the data, `otherwise`, and the test unless the data is its own test. The function is the
/// predicate. With `Exact`, rejected data is not even loaded.
template <bool Exact, bool Writable = true>
struct mask_kind : plain_kind<mask_kind<Exact, Writable>> {
  // A proxy for a fragment's element would hold its address, and so push the fragment out of registers.
  template <use How>
  using under = mask_kind<Exact, Writable && writes(How)>;

  template <class Function, class Data, class... Rest>
  using reference = std::conditional_t<Writable && (mutable_lvalue<Data> || proxy<Data>),
                                       masked_reference<Data>, value_t<Data>>;

  template <class Function, class... References>
  SEETHRU_FN static constexpr use use_of(std::size_t child, use how) {
    if (child > 0) return only_read(how);
    return Exact || writes(how) || is_exact(how) ? exactly(how) : use::read_if;
  }

  SEETHRU_ANY_CALLEE
  template <class Reference, class Function, class Position, class Data, class Otherwise, class... Test>
  SEETHRU_INLINE static constexpr Reference at(const Function& keeps, const Position& position,
                                               const Data& data, const Otherwise& otherwise,
                                               const Test&... test) {
    using value = source_value_t<Data>;
    bool kept = false;
    if constexpr (sizeof...(Test) == 0) {
      kept = detail::passes(keeps, static_cast<argument_t<reference_t<Data>>>(data.at(position)));
    } else {
      kept = detail::passes(keeps, static_cast<argument_t<reference_t<Test>>>(test.at(position))...);
    }
    auto fallback = static_cast<value>(otherwise.at(position));
    detail::keep_in_register(fallback);
    if (!kept) return Reference(fallback);
    if constexpr (value_proxy<Reference>) {
      return Reference(data.at(position), fallback);
    } else {
      return detail::read(data, position);
    }
  }
};

/// Children: the indices, and a table of the data.
struct gather_kind : plain_kind<gather_kind> {
  template <class Function, class Index, class Data>
  using reference = Data;

  template <class Function, class Index, class Data>
  SEETHRU_FN static constexpr use use_of(std::size_t child, use how) {
    return child == 0 ? only_read(how) : exactly(how);
  }

  template <class Reference, class Position, class Indices, class Table>
  SEETHRU_INLINE static constexpr Reference at(no_function /*f*/, const Position& position,
                                               const Indices& indices, const Table& data) {
    return data.at(detail::to_index(detail::read(indices, position)));
  }
};

/// Elements are `Writer`s (proxies.hpp) of the function and the child's element.
template <template <class, class> class Writer>
struct output_kind : plain_kind<output_kind<Writer>> {
  template <class Function, class Target>
  using reference = Writer<Function, Target>;

  template <class Reference, class Function, class Position, class Child>
  SEETHRU_INLINE static constexpr Reference at(const Function& f, const Position& position,
                                               const Child& child) {
    return {f, child.at(position)};
  }
};

/// `f` can be called with the elements of these sources, and the host can see what it returns.
template <class F, class... Sources>
concept takes_elements_of =
    shows_result_type<F>::value && std::is_invocable_v<F&, argument_t<reference_t<Sources>>...>;

template <class Predicate, class Source>
concept tests_elements_of =
    shows_result_type<Predicate>::value && predicate_of<Predicate, argument_t<reference_t<Source>>>;

template <class Source>
concept source_of_indices = integer<source_value_t<Source>>;

template <class F, class... Sources>
using map_node = node<map_kind, function<F>, Sources...>;

}  // namespace seethru::detail
