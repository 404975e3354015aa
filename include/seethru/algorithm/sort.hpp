// sort, argsort and sort_by_key. They only enqueue.
#pragma once

#include <type_traits>
#include <utility>

#include <seethru/algorithm/ordering.hpp>
#include <seethru/algorithm/staging.hpp>

namespace seethru::detail {

/// Whether the `side_table`s that are written are known to share no memory with the others. Other libraries'
/// iterators might.
template <class... Tables>
SEETHRU_PLANNING bool are_apart(Tables... tables) {
  memory_map<(leaves_t<decltype(tables.elements), use::read>::size + ...)> map;
  (map.template add_table<Tables::how>(tables.elements), ...);
  for (const mapped_leaf& input : map.leaves()) {
    for (const mapped_leaf& output : map.leaves()) {
      if (!input.written && output.written && input.spans_meet(output)) return false;
    }
  }
  return !(summary_of<decltype(tables.elements)>::has_foreign || ...);
}

/// As the values of a sort, they stand for each element's rank. No more of it is carried than the output
/// holds.
template <class Index>
struct former_ranks {};

/// One call, once its outputs are known to be safe to write.
template <class Backend, class Comparison>
struct sort_call {
  const Backend& backend;
  const char* algorithm;
  call_trace& trace;
  Comparison comparison;

  /// `values` is a view, `former_ranks` or a `valueless`.
  template <class Groups, class Values, class KeysOut, class ValuesOut>
  void run(const Groups& groups, const Values& values, const KeysOut& keys_out,
           const ValuesOut& values_out) const {
    auto keys = detail::input_table(detail::elements_of(groups));
    auto carried = detail::input_table(view_or_none(values));
    auto offsets = detail::input_table(offsets_of(groups));
    auto keys_to = detail::output_table(algorithm, keys_out);
    auto values_to = detail::output_table(algorithm, values_out);
    keys.is_positional = carried.is_positional = keys_to.is_positional = values_to.is_positional = true;

    const auto launch = [&] {
      const auto keys_held =
          detail::stage<!is_discard<KeysOut>, largest_carried_key>(backend, keys, comparison);
      const auto values_held = hold_values(values, carried);
      const sort_job<decltype(*keys_held), std::remove_cvref_t<decltype(*values_held)>,
                     decltype(keys_to.template sited<Backend>()),
                     decltype(values_to.template sited<Backend>())>
          job{*keys_held,
              *values_held,
              keys_to.template sited<Backend>(),
              values_to.template sited<Backend>(),
              {}};
      const auto sorted = sorted_groups(groups, offsets);
      const char* const kernel =
          detail::launch_sort(backend, job, sorted, detail::are_apart(keys, carried, keys_to, values_to));
      trace.print(kernel, detail::elements_of(groups).shape(), decltype(job)::record::bytes);
    };
    detail::launch_on_tables(backend, algorithm, trace, launch, keys, carried, offsets, keys_to, values_to);
  }

  template <class Values>
  static auto view_or_none([[maybe_unused]] const Values& values) {
    if constexpr (is_view<Values>) {
      return values;
    } else {
      return seethru::iota(0);
    }
  }

  template <class Groups>
  static auto offsets_of([[maybe_unused]] const Groups& groups) {
    if constexpr (is_groups<Groups, segment_groups>) {
      return groups.offsets;
    } else {
      return seethru::iota(0);
    }
  }

 private:
  template <viewable Values, class Table>
  auto hold_values(const Values& /*values*/, const Table& table) const {
    return detail::stage<true, largest_carried_value>(backend, table, no_comparison{});
  }
  template <class Index, class Table>
  static held<rank_carrier<Index>> hold_values(former_ranks<Index> /*values*/, const Table& /*none*/) {
    return {};
  }
  template <class Table>
  static held<no_carrier> hold_values(valueless /*values*/, const Table& /*none*/) {
    return {};
  }

  template <class Groups, class Table>
  static auto sorted_groups(const Groups& groups, [[maybe_unused]] const Table& offsets) {
    if constexpr (is_groups<Groups, segment_groups>) {
      using sited = decltype(offsets.template sited<Backend>());
      return ragged_groups<sited>{offsets.template sited<Backend>(), offsets.elements.size - 1,
                                  groups.elements.size()};
    } else {
      return detail::even_groups_of(groups);
    }
  }
};

/// `Value` is what `values_out` receives.
template <class Value, class Backend, class Groups, class Values, class KeysOut, class ValuesOut, class Order>
void sort_groups(const Backend& backend, const char* algorithm, const Groups& groups, const Values& values,
                 const KeysOut& keys_out, const ValuesOut& values_out, const Order& order) {
  const auto keys = detail::elements_of(groups);
  using keys_type = std::remove_const_t<decltype(keys)>;
  using key = typename keys_type::value_type;
  constexpr bool has_axis = is_groups<Groups, row_segment_groups>;
  static_assert(!has_axis, "seethru: a sort takes segments without an axis");
  if constexpr (!has_axis && accepts<Backend, KeysOut, const key&>() &&
                accepts<Backend, ValuesOut, const Value&>()) {
    const char* const why = "one for each of in";
    detail::check_output_size(algorithm, is_view<Values> ? "keys_out" : "out", keys_out, keys.size(), why);
    detail::check_output_size(algorithm, is_view<Values> ? "values_out" : "out", values_out, keys.size(),
                              why);
    call_trace trace(algorithm, Backend::name);
    auto comparison = detail::comparison_for<keys_type, Backend>(order, trace);
    using call_type = sort_call<Backend, decltype(comparison)>;
    if (keys.empty() || call_type::offsets_of(groups).size() == 1)
      return trace.print("none", keys.shape(), 0);

    const call_type call{backend, algorithm, trace, comparison};
    // Offsets are read at other positions than those that are written.
    detail::write_safely(
        backend, algorithm, {keys.size(), even_grouping<Groups>},
        detail::reading_views(keys, call_type::view_or_none(values), call_type::offsets_of(groups)),
        [&](const auto& keys_to, const auto& values_to) { call.run(groups, values, keys_to, values_to); },
        detail::receiving<key>(keys_out), detail::receiving<Value>(values_out));
  }
}

template <class Keys, class Values>
void check_same_shape(const Keys& keys, const Values& values) {
  bool is_same = Keys::rank == Values::rank;
  for (int k = 0; is_same && k < Keys::rank; ++k) is_same = keys.shape()[k] == values.shape()[k];
  if (!is_same)
    fail("sort_by_key: values has shape ", values.shape(), ", but must have the keys' ", keys.shape());
}

namespace no_adl::inline SEETHRU_BUILD {

/// Sorts each group into its own positions of `out`, which may have any shape of the input's size, and may be
/// the input. It is stable.
template <grouping Groups, viewable Out, sort_order Order = natural_order<false>>
void sort(const executor auto& ex, Groups&& groups, Out&& out, Order order = {}) {
  detail::sort_groups<valueless>(backend_of(ex), "sort", detail::as_groups(std::forward<Groups>(groups)),
                                 valueless{}, seethru::view(std::forward<Out>(out)), discard, order);
}

/// Writes instead each sorted element's former position in its group.
template <grouping Groups, viewable Out, sort_order Order = natural_order<false>>
void argsort(const executor auto& ex, Groups&& groups, Out&& out, Order order = {}) {
  using stored = view_value_t<Out>;
  using rank = std::conditional_t<std::integral<stored> && sizeof(stored) <= 4 && !std::same_as<stored, bool>,
                                  std::uint32_t, index_t>;
  detail::sort_groups<index_t>(backend_of(ex), "argsort", detail::as_groups(std::forward<Groups>(groups)),
                               former_ranks<rank>{}, discard, seethru::view(std::forward<Out>(out)), order);
}

/// Sorts the keys in `groups`, and moves with each the element of `values`, which has their shape.
template <grouping Groups, viewable Values, viewable KeysOut, viewable ValuesOut,
          sort_order Order = natural_order<false>>
void sort_by_key(const executor auto& ex, Groups&& groups, Values&& values, KeysOut&& keys_out,
                 ValuesOut&& values_out, Order order = {}) {
  const auto keys = detail::as_groups(std::forward<Groups>(groups));
  const auto carried = seethru::view(std::forward<Values>(values));
  detail::check_same_shape(detail::elements_of(keys), carried);
  detail::sort_groups<view_value_t<Values>>(backend_of(ex), "sort_by_key", keys, carried,
                                            seethru::view(std::forward<KeysOut>(keys_out)),
                                            seethru::view(std::forward<ValuesOut>(values_out)), order);
}

template <executor E, like_an_input In, sort_order... Order>
void sort(E, const In&, const Order&...) = delete;  // seethru: pass out as well, which may be the input

template <executor E, std::input_or_output_iterator It, class... Rest>
void sort(E, It, It,
          const Rest&...) = delete;  // seethru: pass views, such as view(first, last), and then out

}  // namespace no_adl::inline SEETHRU_BUILD
}  // namespace seethru::detail
