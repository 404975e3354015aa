// Questions about a source's type: which leaves it has, how each is used, and what its functions are.
#pragma once

#include <seethru/source/node.hpp>
#include <seethru/source/origins.hpp>
#include <seethru/source/unravelled.hpp>

namespace seethru::detail {

template <class Origin, class Stride, use How, bool InTable>
struct leaf_facts {
  using origin = Origin;
  using stride = Stride;
  static constexpr use how = How;
  static constexpr bool in_table = InTable;
};

template <class... Facts>
struct leaf_list {
  static constexpr int size = sizeof...(Facts);
  template <class... Others>
  SEETHRU_FN leaf_list<Facts..., Others...> operator+(leaf_list<Others...>) const;
};

template <class Source, use How, bool InTable = false>
struct leaves_of;

/// A `leaf_list` of the facts of every leaf.
template <class Source, use How>
using leaves_t = typename leaves_of<Source, How>::type;

template <class Origin, class Stride, use How, bool InTable>
struct leaves_of<leaf<Origin, Stride>, How, InTable> {
  using type = leaf_list<leaf_facts<Origin, Stride, How, InTable>>;
};

template <class Source, use How, bool InTable>
struct leaves_of<table<Source>, How, InTable> : leaves_of<Source, How, true> {};

template <class Kind, class Function, class... Children, use How, bool InTable>
struct leaves_of<node<Kind, Function, Children...>, How, InTable> {
  using parent = node<Kind, Function, Children...>;
  template <std::size_t... Is>
  static auto join(std::index_sequence<Is...>)
      -> decltype((typename leaves_of<Children, parent::template use_of<Is, How>, InTable>::type{} + ...));
  using type = decltype(join(std::index_sequence_for<Children...>{}));
};

template <class Leaves>
struct leaf_summary;
template <class... Facts>
struct leaf_summary<leaf_list<Facts...>> {
  static constexpr bool is_flat = (integer<typename Facts::stride> && ...);
  static constexpr bool has_unravelled = ((is_unravelled<typename Facts::origin> && !Facts::in_table) || ...);
  static constexpr bool has_memory = (is_memory<innermost_t<typename Facts::origin>> || ...);
  static constexpr bool has_foreign = (is_foreign<innermost_t<typename Facts::origin>> || ...);
  static constexpr bool fits_any_shape = (std::same_as<typename Facts::origin, sink<true>> && ...);
};

template <class Source>
using summary_of = leaf_summary<leaves_t<Source, use::read>>;

/// Positions in it are single integers.
template <class Source>
concept flat_source = summary_of<Source>::is_flat;

/// Whether any function in a source or a reducer is one of nvcc's two special kinds of lambda.
template <class T>
struct lambdas_in {
  static constexpr bool device_only = false;
  static constexpr bool wrapped = false;
};
template <template <class...> class Holder, class... Parts>
struct lambdas_in<Holder<Parts...>> {
  static constexpr bool device_only = (lambdas_in<Parts>::device_only || ...);
  static constexpr bool wrapped = (lambdas_in<Parts>::wrapped || ...);
};
template <class F, class Site>
struct lambdas_in<function<F, Site>> {
  static constexpr bool device_only = is_device_lambda<F>;
  static constexpr bool wrapped = is_wrapped_lambda<F>;
};

}  // namespace seethru::detail
