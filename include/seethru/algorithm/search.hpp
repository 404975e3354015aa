// lower_bound and upper_bound. They only enqueue.
#pragma once

#include <type_traits>
#include <utility>

#include <seethru/algorithm/ordering.hpp>

namespace seethru::detail {

/// `sorted` and `needles` have one element type.
template <bool Upper, class Backend, class Sorted, class Needles, class Out, class Order>
void search_view(const Backend& backend, const Sorted& sorted, const Needles& needles, const Out& out,
                 const Order& order) {
  const char* const algorithm = Upper ? "upper_bound" : "lower_bound";
  detail::check_output_size(algorithm, "out", out, needles.size(), "one for each needle");
  call_trace trace(algorithm, Backend::name);
  auto comparison = detail::comparison_for<Sorted, Backend>(order, trace);
  if (needles.empty()) return trace.print("none", needles.shape(), 0);

  const auto search_into = [&](const auto& to) {
    auto entries = detail::input_table(sorted);
    auto wanted = detail::input_table(needles);
    auto answers = detail::output_table(algorithm, to);
    const auto launch = [&] {
      const search_job<Upper, decltype(entries.template sited<Backend>()),
                       decltype(wanted.template sited<Backend>()),
                       decltype(answers.template sited<Backend>()), decltype(comparison)>
          job{entries.template sited<Backend>(), sorted.size(),
              wanted.template sited<Backend>(),  needles.size(),
              answers.template sited<Backend>(), comparison};
      trace.print("search", needles.shape(), sizeof(typename decltype(job)::key));
      detail::launch_search(backend, job);
    };
    detail::launch_on_tables(backend, algorithm, trace, launch, entries, wanted, answers);
  };
  detail::write_safely(backend, algorithm, {needles.size(), false}, detail::reading_views(sorted, needles),
                       search_into, detail::receiving<index_t>(out));
}

template <bool Upper, class Backend, class Sorted, class Needles, class Out, class Order>
void find_bounds(const Backend& backend, const Sorted& sorted, const Needles& needles, const Out& out,
                 const Order& order) {
  using element = common_element_t<Sorted, Needles>;
  static_assert(!std::is_void_v<element>,
                "seethru: the sorted input and the needles must have a common type");
  if constexpr (!std::is_void_v<element> && accepts<Backend, Out, const index_t&>())
    detail::search_view<Upper>(backend, detail::converted_to<element>(sorted),
                               detail::converted_to<element>(needles), out, order);
}

namespace no_adl::inline SEETHRU_BUILD {

/// For each needle, writes the row-major position of the first element of `sorted` that does not come before
/// it. They are compared as their common type.
template <viewable Sorted, viewable Needles, viewable Out, sort_order Order = natural_order<false>>
void lower_bound(const executor auto& ex, Sorted&& sorted, Needles&& needles, Out&& out, Order order = {}) {
  detail::find_bounds<false>(backend_of(ex), seethru::view(std::forward<Sorted>(sorted)),
                             seethru::view(std::forward<Needles>(needles)),
                             seethru::view(std::forward<Out>(out)), order);
}

/// The same for the first that comes after it.
template <viewable Sorted, viewable Needles, viewable Out, sort_order Order = natural_order<false>>
void upper_bound(const executor auto& ex, Sorted&& sorted, Needles&& needles, Out&& out, Order order = {}) {
  detail::find_bounds<true>(backend_of(ex), seethru::view(std::forward<Sorted>(sorted)),
                            seethru::view(std::forward<Needles>(needles)),
                            seethru::view(std::forward<Out>(out)), order);
}

}  // namespace no_adl::inline SEETHRU_BUILD
}  // namespace seethru::detail
