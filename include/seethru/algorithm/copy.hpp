// copy, fill, transform and for_each. They only enqueue.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include <seethru/algorithm/deferred.hpp>
#include <seethru/algorithm/kernels.hpp>
#include <seethru/program/actions.hpp>

namespace seethru {

namespace detail {

/// Runs `action` at every position, in whatever order suits memory.
template <bool GuardsOverlap, class Backend, class Action, int Rank>
void at_each_position(const Backend& backend, const char* algorithm, const Action& action,
                      const shape<Rank>& extents) {
  using call_type = call<Backend, Action, Rank>;
  call_type each(backend, algorithm, action, extents);
  if (detail::product_of(extents) == 0) return each.trace.print("none", extents, 0);

  each.template run<GuardsOverlap>([&](const auto& program) {
    each.work.follow_memory();
    detail::launch_each<call_type::most_axes>(backend, program, each.work, each.trace);
  });
}

template <class F, class Element>
concept takes_either_way = std::is_invocable_v<F&, Element> || std::is_invocable_v<F&, Element&>;

template <class Backend, class In, class Out>
void copy_view(const Backend& backend, const char* algorithm, const In& in, const Out& out) {
  const auto extents = [&] {
    if constexpr (summary_of<typename Out::source_type>::fits_any_shape) {
      return in.shape();
    } else {
      return out.shape();
    }
  }();
  using value = read_t<typename In::source_type>;
  if constexpr (accepts<Backend, Out, value>()) {
    if (!detail::broadcasts_to(in.shape(), extents))
      fail(algorithm, ": in has shape ", in.shape(), ", which does not broadcast to out's ", extents);
    detail::check_no_repeated_output(algorithm, out);
    const auto from = detail::make_view(detail::broadcast_source(in, extents), extents);
    const auto copy_to = [&](const auto& to) {
      const auto action = detail::assigning<value>(detail::broadcast_source(to, extents), from.source());
      detail::at_each_position<true>(backend, algorithm, action, extents);
    };
    detail::write_safely(backend, algorithm, {from.size(), true}, detail::reading_views(from), copy_to,
                         detail::receiving<value>(out));
  }
}

}  // namespace detail

inline namespace SEETHRU_BUILD {

/// `in` broadcasts to `out`'s shape, and converts as by assignment. They may overlap.
template <viewable In, viewable Out>
void copy(const executor auto& ex, In&& in, Out&& out) {
  detail::copy_view(backend_of(ex), "copy", seethru::view(std::forward<In>(in)),
                    seethru::view(std::forward<Out>(out)));
}

template <viewable Out, std::copy_constructible T>
void fill(const executor auto& ex, Out&& out, const T& value) {
  detail::copy_view(backend_of(ex), "fill", seethru::repeat(value, 1), seethru::view(std::forward<Out>(out)));
}

/// `copy(ex, map(f, in), out)`.
template <viewable In, viewable Out, detail::takes_elements_of<detail::view_source_t<In>> F>
void transform(const executor auto& ex, In&& in, Out&& out, F f) {
  detail::copy_view(backend_of(ex), "transform", seethru::map(f, std::forward<In>(in)),
                    seethru::view(std::forward<Out>(out)));
}

template <viewable In, viewable Out, class F>
  requires(!detail::takes_elements_of<F, detail::view_source_t<In>>)
void transform(const executor auto&, In&&, Out&&, F f) = delete;  // seethru: f must take one element

/// Calls `f` once for each element, in no order, with a reference that is writable if the view is.
template <viewable In, std::copy_constructible F>
void for_each(const executor auto& ex, In&& in, F f) {
  const auto elements = seethru::view(std::forward<In>(in));
  using element = typename view_t<In>::reference;
  constexpr bool fits = detail::lends_its_element<element> || detail::takes_either_way<F, element>;
  static_assert(fits, "seethru: for_each's function must take one element of in");
  if constexpr (fits) {
    const auto action =
        detail::make_node<detail::call_kind>(detail::hold(f), detail::strided_source(elements));
    detail::at_each_position<false>(backend_of(ex), "for_each", action, elements.shape());
  }
}

}  // namespace SEETHRU_BUILD
}  // namespace seethru
