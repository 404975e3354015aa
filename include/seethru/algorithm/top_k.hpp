// top_k and kth. They only enqueue.
#pragma once

#include <type_traits>
#include <utility>

#include <seethru/algorithm/ordering.hpp>
#include <seethru/program/top_k_job.hpp>

namespace seethru::detail {

template <class Backend, class Groups, class Out, class Positions, class Order>
void choose_first(const Backend& backend, const Groups& groups, index_t k, const Out& out,
                  const Positions& positions, const Order& order) {
  const char* const algorithm = "top_k";
  const auto in = detail::elements_of(groups);
  using in_type = std::remove_const_t<decltype(in)>;
  using element = typename in_type::value_type;
  if constexpr (accepts<Backend, Out, const element&>() && accepts<Backend, Positions, const index_t&>()) {
    auto even = detail::even_groups_of(groups);
    require(0 <= k && k <= even.length, "top_k: k must be from 0 to the size of a group", ": it is ", k,
            ", and a group has ", even.length);
    detail::check_output_size(algorithm, "out", out, even.count * k, "k for each group");
    detail::check_output_size(algorithm, "positions", positions, even.count * k, "k for each group");
    call_trace trace(algorithm, Backend::name);
    const auto comparison = detail::comparison_for<in_type, Backend>(order, trace);
    if (even.count * k == 0) return trace.print("none", in.shape(), 0);

    const auto choose_into = [&](const auto& to, const auto& positions_to) {
      auto from = detail::input_table(in);
      auto chosen = detail::output_table(algorithm, to);
      auto places = detail::output_table(algorithm, positions_to);
      const auto launch = [&] {
        auto keys = detail::carrier_of<false>(from.template sited<Backend>(), in.size(), comparison);
        const top_k_job<decltype(keys), decltype(even), decltype(chosen.template sited<Backend>()),
                        decltype(places.template sited<Backend>())>
            job{keys, even, k, chosen.template sited<Backend>(), places.template sited<Backend>()};
        trace.print(detail::launch_top_k(backend, job), in.shape(), sizeof(typename decltype(keys)::part));
      };
      detail::launch_on_tables(backend, algorithm, trace, launch, from, chosen, places);
    };
    detail::write_safely(backend, algorithm, {even.count * k, false}, detail::reading_views(in), choose_into,
                         detail::receiving<element>(out), detail::receiving<index_t>(positions));
  }
}

template <class Backend, class Groups, class Out, class Order>
void choose_one(const Backend& backend, const Groups& groups, index_t k, const Out& out, const Order& order) {
  const char* const algorithm = "kth";
  const auto in = detail::elements_of(groups);
  using in_type = std::remove_const_t<decltype(in)>;
  using element = typename in_type::value_type;
  if constexpr (accepts<Backend, Out, const element&>()) {
    const auto even = detail::even_groups_of(groups);
    require(0 <= k && k < even.length, "kth: k must be a position in a group", ": it is ", k,
            ", and a group has ", even.length);
    detail::check_output_size(algorithm, "out", out, even.count, "one for each group");
    call_trace trace(algorithm, Backend::name);
    const auto comparison = detail::comparison_for<in_type, Backend>(order, trace);
    if (even.count == 0) return trace.print("none", in.shape(), 0);

    const auto choose_into = [&](const auto& to) {
      auto from = detail::input_table(in);
      auto chosen = detail::output_table(algorithm, to);
      const auto launch = [&] {
        auto keys = detail::carrier_of<true>(from.template sited<Backend>(), in.size(), comparison);
        const sort_job<decltype(keys), no_carrier, decltype(chosen.template sited<Backend>()), valueless,
                       one_rank>
            job{keys, {}, chosen.template sited<Backend>(), {}, {k}};
        trace.print(detail::launch_kth(backend, job, even), in.shape(),
                    sizeof(typename decltype(keys)::part));
      };
      detail::launch_on_tables(backend, algorithm, trace, launch, from, chosen);
    };
    detail::write_safely(backend, algorithm, {even.count, false}, detail::reading_views(in), choose_into,
                         detail::receiving<element>(out));
  }
}

namespace no_adl::inline SEETHRU_BUILD {

/// Writes the first `k` of each group, and their positions in it, as `sort` and `argsort` would give them.
/// One group follows another, even where they are columns.
template <even_grouping Groups, viewable Out, viewable Positions, sort_order Order = natural_order<true>>
void top_k(const executor auto& ex, Groups&& groups, integer auto k, Out&& out, Positions&& positions,
           Order order = {}) {
  detail::choose_first(backend_of(ex), detail::as_groups(std::forward<Groups>(groups)), detail::as_index(k),
                       seethru::view(std::forward<Out>(out)),
                       seethru::view(std::forward<Positions>(positions)), order);
}

/// Writes the element that `sort` would put at position `k` of each group.
template <even_grouping Groups, viewable Out, sort_order Order = natural_order<false>>
void kth(const executor auto& ex, Groups&& groups, integer auto k, Out&& out, Order order = {}) {
  detail::choose_one(backend_of(ex), detail::as_groups(std::forward<Groups>(groups)), detail::as_index(k),
                     seethru::view(std::forward<Out>(out)), order);
}

template <executor E, even_grouping Groups, integer K, viewable Out, sort_order... Order>
void top_k(E, const Groups&, K, const Out&,
           const Order&...) = delete;  // seethru: pass positions too, or discard

template <executor E, grouping Groups, class... Rest>
  requires(!even_grouping<Groups>)
void top_k(E, const Groups&, const Rest&...) = delete;  // seethru: a segment may be shorter than k; sort them

template <executor E, grouping Groups, class... Rest>
  requires(!even_grouping<Groups>)
void kth(E, const Groups&, const Rest&...) = delete;  // seethru: a segment may be shorter than k; sort them

}  // namespace no_adl::inline SEETHRU_BUILD
}  // namespace seethru::detail
