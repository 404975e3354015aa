// merge. It only enqueues.
#pragma once

#include <type_traits>
#include <utility>

#include <seethru/algorithm/ordering.hpp>

namespace seethru::detail {

/// `a` and `b` have one element type.
template <class Backend, class A, class B, class Out, class Order>
void merge_views(const Backend& backend, const A& a, const B& b, const Out& out, const Order& order) {
  const char* const algorithm = "merge";
  using element = typename A::value_type;
  if constexpr (accepts<Backend, Out, const element&>()) {
    require(a.size() <= largest_index / 2 - b.size(), "merge: the inputs are too large");
    const shape<1> size(a.size() + b.size());
    detail::check_output_size(algorithm, "out", out, size[0], "as a and b have together");
    call_trace trace(algorithm, Backend::name);
    const auto comparison = detail::comparison_for<A, Backend>(order, trace);
    if (size[0] == 0) {
      trace.print("none", size, 0);
      return;
    }

    const auto merge_into = [&](const auto& to) {
      auto first = detail::input_table(a);
      auto second = detail::input_table(b);
      auto merged = detail::output_table(algorithm, to);
      const auto launch = [&] {
        const one_after_another<decltype(first.template sited<Backend>()),
                                decltype(second.template sited<Backend>())>
            both{first.template sited<Backend>(), second.template sited<Backend>(), a.size()};
        auto keys = detail::carrier_of<true>(both, size[0], comparison);
        const sort_job<decltype(keys), no_carrier, decltype(merged.template sited<Backend>()), valueless> job{
            keys, {}, merged.template sited<Backend>(), {}, {}};
        trace.print("merge", size, sizeof(typename decltype(keys)::part));
        detail::launch_merge(backend, job, {0, a.size(), size[0]});
      };
      detail::launch_on_tables(backend, algorithm, trace, launch, first, second, merged);
    };
    detail::write_safely(backend, algorithm, {size[0], false}, detail::reading_views(a, b), merge_into,
                         detail::receiving<element>(out));
  }
}

namespace no_adl::inline SEETHRU_BUILD {

/// Merges two inputs that are sorted in row-major order, as their common type. Of equals, `a`'s come first.
template <viewable A, viewable B, viewable Out, sort_order Order = natural_order<false>>
void merge(const executor auto& ex, A&& a, B&& b, Out&& out, Order order = {}) {
  using element = common_element_t<view_t<A>, view_t<B>>;
  static_assert(!std::is_void_v<element>, "seethru: merge's inputs must have a common type");
  if constexpr (!std::is_void_v<element>) {
    detail::merge_views(backend_of(ex), detail::converted_to<element>(seethru::view(std::forward<A>(a))),
                        detail::converted_to<element>(seethru::view(std::forward<B>(b))),
                        seethru::view(std::forward<Out>(out)), order);
  }
}

}  // namespace no_adl::inline SEETHRU_BUILD
}  // namespace seethru::detail
